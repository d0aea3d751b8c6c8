"""What each of the officer's answers points at."""
