"""Makes one event of what came in several tables or files."""
