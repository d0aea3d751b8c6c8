"""Words: the languages we write, the vocabulary we read, and people's names."""
