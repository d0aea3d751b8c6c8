"""The table in a text file whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re

from processor.loaders.containers.grid import Sheet, check_limit
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.model.locations import line_location
from processor.model.problems import refusal

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 100


def parse_delimited_text(
    text: str, source: Source, context: ReaderContext, limit_factor: int = 1
) -> Sheet:
    """`limit_factor` multiplies the limit on the number of cells."""
    separator = _choose_separator(text, context)
    check_limit("cells", text.count(separator), source.location, 2 * limit_factor)
    rows, line_count = _split_rows(text, separator, source)
    check_limit("columns", max(map(len, rows), default=0), source.location)
    if line_count > len(rows):
        _refuse_swallowed_rows(rows, separator, source)
    return Sheet(source, "", rows)


def _choose_separator(text: str, context: ReaderContext) -> str:
    """Returns the one that shows the most headers we know, and failing that the most cells."""
    declared = re.match(r'"?sep=(.)', text)
    if declared and declared[1] in _SEPARATORS:
        return declared[1]
    lines = re.split(r"\r\n?|\n", text[:SNIFF_BYTES])[:_SAMPLE_ROWS]

    def count_headers(cells: list[str]) -> int:
        return sum(1 for cell in cells if context.vocabulary.field_for_header(cell))

    def count_headers_and_cells(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in lines]
        return max(map(count_headers, rows)), sum(map(len, rows))

    return max(_SEPARATORS, key=count_headers_and_cells)


def _split_rows(
    text: str, separator: str, source: Source, strict: bool = True
) -> tuple[list[list[str]], int]:
    """Returns the rows, and the number of lines that they took.

    Only a strict reading notices a quotation mark left open at the end of the file. But it also
    objects to text after a closing mark, which is harmless.
    """
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)
    rows: list[list[str]] = []
    # Equal cells become one object, which saves most of a large table's memory, and so time too.
    intern_cell = dict[str, str]().setdefault
    try:
        rows.extend([*map(intern_cell, cells, cells)] for cells in reader)
    except csv.Error as error:
        if strict and "expected after" in str(error):
            return _split_rows(text, separator, source, strict=False)
        raise refusal("open-quote", line_location(source.name, len(rows) + 1)) from error
    return rows, reader.line_num


def _refuse_swallowed_rows(rows: list[list[str]], separator: str, source: Source) -> None:
    """A quotation mark left open takes the lines after it into its cell."""
    for line, cells in enumerate(rows, 1):
        if any(re.search("[\r\n]", cell) and cell.count(separator) > 1 for cell in cells):
            raise refusal("open-quote", line_location(source.name, line))
