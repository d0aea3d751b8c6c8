"""Reads what only an event's report for FIDE needs: its teams, and its other TRF records."""
