"""Turns the sheets and CSV files of a stored report back into tables, for `StoredReport`."""
