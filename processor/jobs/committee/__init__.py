"""Makes the reports over several lists from the stored months. Nothing is rated again."""
