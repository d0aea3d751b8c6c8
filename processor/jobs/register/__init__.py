"""The register of people: who is in it, adding and editing them, and its spreadsheet."""
