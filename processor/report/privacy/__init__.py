"""Keeps what is private out of the public files. docs/privacy.md says what that is."""
