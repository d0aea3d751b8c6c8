"""The tables on a sheet, and what all their layouts share."""
