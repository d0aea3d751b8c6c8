"""What the app shows of a month in the making. Nothing here reads or changes a file."""
