"""Finds the tables on a sheet, and reads what all their layouts share."""
