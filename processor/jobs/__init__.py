"""The work of the commands other than `rate` and `check`, built on the same pipeline and stored tables."""
