"""What one cell can mean: a number, a date, a game."""
