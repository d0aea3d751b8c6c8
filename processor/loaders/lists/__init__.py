"""Each layout of a rating list has a reader here."""
