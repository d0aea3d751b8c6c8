"""The rating regulations as whole-number array arithmetic: no files, no clock, no loops over games."""
