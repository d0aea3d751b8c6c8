"""The stored formats that say what is private, and what the public sees in its place."""
