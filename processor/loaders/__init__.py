"""Reads files into events and rating lists.

`registry.py` names every layout, and no other package knows them.
"""
