"""Games that the officer types in: a whole event, or one game that an event lacks."""
