"""A reader for each layout of a rating list."""
