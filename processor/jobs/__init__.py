"""One function for each use. They return data, print nothing, and share no state between calls."""
