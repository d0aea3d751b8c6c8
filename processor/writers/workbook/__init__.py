"""Writes Excel workbooks. Importing any of these modules loads openpyxl, which is slow."""
