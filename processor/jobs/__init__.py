"""One function for each use of the program.

They return data, print nothing, and share no state between calls.
"""
