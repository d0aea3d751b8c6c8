"""Builds an event's report for FIDE, and finds what FIDE would object to. Nothing is made up."""
