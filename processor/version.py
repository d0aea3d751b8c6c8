"""The program's version."""

__version__ = "3.0.0"
