"""Bytes in, events and lists out. `registry.py` names every layout; no other package knows them."""
