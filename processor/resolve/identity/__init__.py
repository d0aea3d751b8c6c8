"""Which player each row of an event is."""
