"""Works out what a federation keeps private, and checks the public files against it."""
