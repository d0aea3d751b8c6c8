"""Tests of the reports over several lists."""
