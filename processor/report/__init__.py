"""The engine's figures as the tables that users see, in no language."""
