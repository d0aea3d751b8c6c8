"""An event's report for FIDE, and what FIDE would object to in it. Nothing is made up."""
