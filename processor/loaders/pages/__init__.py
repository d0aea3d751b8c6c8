"""Web pages and other printed tables, written out as the rows that an export would have."""
