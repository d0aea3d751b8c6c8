"""The one owner of what users store.

That is the reports with their carry-over, the decisions files, and the federation's folder.
"""
