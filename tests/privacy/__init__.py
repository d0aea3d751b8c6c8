"""Tests of what the public files must never hold."""
