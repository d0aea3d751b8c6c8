"""The warnings that need the engine's figures. A game that draws a warning is still rated."""
