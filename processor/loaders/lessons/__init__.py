"""Applies the officer's lessons to tables, and guesses what a new lesson should say."""
