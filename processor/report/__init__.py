"""Turns the engine's figures into the tables that users see, in no particular language."""
