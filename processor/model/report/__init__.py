"""What users see, as data: the report's tables, its summary, and a player's statement."""
