"""A federation's folder, and what it keeps."""
