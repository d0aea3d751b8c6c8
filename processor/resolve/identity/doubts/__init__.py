"""The doubts about who is who: finding them, suggesting answers, and not asking twice."""
