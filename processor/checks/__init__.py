"""Between reading and rating: which month, who is who, what was rated before, and what looks wrong."""
