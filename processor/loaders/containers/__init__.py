"""Bytes from a file, an upload or an archive, as text or as grids of cells with their true addresses."""
