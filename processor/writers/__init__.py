"""Writes workbooks, CSV files, FIDE's formats and the website.

The writers show figures, and never compute them.
"""
