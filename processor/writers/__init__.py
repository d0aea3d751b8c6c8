"""Workbooks, CSV files and FIDE's text layout. They show figures and never compute them."""
