"""The warnings that need the engine's figures. What draws one is rated all the same."""
