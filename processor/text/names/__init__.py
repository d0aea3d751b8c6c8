"""Players' names: folding them for matching, comparing them, finding them and sorting them."""
