"""Workbooks, CSV files and the terminal. They show figures and never compute them."""
