"""Checking a month before the lists that lead up to it are published."""
