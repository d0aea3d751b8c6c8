"""Writes the website, which is a few fixed files and the figures.

The figures are written as scripts, since a page that is opened from disk may load nothing else.
"""
