"""Works out the reports over several lists from their history, and rates nothing."""
