"""The one owner of what users store: reports with their carry-over, decisions files, and the federation's folder."""
