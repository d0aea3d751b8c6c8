"""Turns the bytes of a file, an upload or an archive into text or grids of cells.

The cells keep their true addresses, so that a message can point at one.
"""
