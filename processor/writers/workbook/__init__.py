"""Excel workbooks. Importing any of this loads openpyxl, which is slow."""
