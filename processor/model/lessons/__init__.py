"""What the officer has taught about tables, and what the app shows while they teach."""
