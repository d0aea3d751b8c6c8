"""Works out which player each entry of an event is."""
