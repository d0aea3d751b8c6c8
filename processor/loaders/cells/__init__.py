"""Parses single cells: numbers, dates and games."""
