"""Finds the file, event or game that each of the officer's decisions points at."""
