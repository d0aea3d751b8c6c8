"""The entry point of "rating-processor", the program for the command line."""

from processor.cli import main

main(prog_name="rating-processor")
