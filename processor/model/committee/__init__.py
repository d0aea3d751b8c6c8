"""The data of the reports over several lists: the season, a selection, and the pool's health."""
