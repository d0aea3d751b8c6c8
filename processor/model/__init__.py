"""The data that the stages hand each other. Nothing here reads a file or knows a language."""
