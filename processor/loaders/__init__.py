"""Any file becomes a grid of cells with true addresses; then one module reads each layout."""
