"""The pages of the reports over several lists."""
