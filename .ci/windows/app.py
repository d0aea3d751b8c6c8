"""The entry point of "Rating Processor", the program to double-click."""

from processor.cli.double_click import main

main()
