"""A federation's whole folder as one zip, and a new folder from such a zip."""
