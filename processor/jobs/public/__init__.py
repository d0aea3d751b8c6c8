"""Makes the files that the public may see, from the stored reports alone."""
