"""A reader for each layout in which an event's games come."""
