"""The parts of `jobs/federation/replay.py`."""
