"""Runs the command line for `python -m processor`."""

from processor.cli import main

main(prog_name="rating-processor")
