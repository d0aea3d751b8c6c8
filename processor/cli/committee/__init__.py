"""The commands that report on several lists."""
