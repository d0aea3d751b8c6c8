"""Reads and writes the files that a federation's folder keeps."""
