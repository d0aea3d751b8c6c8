"""Bringing in past events: from folders and zips, to their months, to every list."""
