"""Every reader is given a context: the vocabulary, the settings and a place for problems."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from processor.loaders.cells.values import UnreadableCell
from processor.loaders.containers.grid import MAX_QUOTED_LENGTH, cell_text
from processor.loaders.containers.sources import Source
from processor.model.arrays import Array, factorize, object_array
from processor.model.inputs import CodePageFile
from processor.model.lessons.lesson import Lessons
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problems, Refusal
from processor.model.table import Unit
from processor.resources import setting
from processor.text.vocabulary import Vocabulary

# This many unreadable cells of a column are named one by one. The rest are only counted.
_MAX_REPORTED_CELLS = 300
# A list's reader reports at most this many faulty rows at a time.
MAX_REPORTED_ROWS = 100


@dataclass
class ReaderContext:
    vocabulary: Vocabulary
    problems: Problems = field(default_factory=Problems)
    # Text that is not Unicode is read in the first of these three that says anything.
    code_page_by_file: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    likely_code_pages: tuple[str, ...] = ("cp1252",)
    # These are the files that have been read in a code page so far.
    code_page_files: dict[str, CodePageFile] = field(default_factory=dict)
    # Where a table says which ratings it has, national ones count, and not FIDE's.
    uses_national_ratings: bool = False
    lessons: Lessons = ()
    # A page's tables are kept even if nothing says what they are, for the officer to look at.
    keeps_every_table: bool = False

    def report_bad_cell(self, location: Location, cell: Any, expected: str) -> None:
        """Reports an error. `expected` is a key under [expected] in the language files."""
        text = cell_text(cell)[:MAX_QUOTED_LENGTH]
        code = "bad-cell" if text else "empty-cell"
        expectation = phrase(f"expected.{expected}", limit=setting("limits", "text_length"))
        self.problems.error(code, location, value=text, expected=expectation)

    def parse_column(
        self,
        cells: Sequence[Any] | Array,
        parser: Callable[[Any], Any],
        locate: Callable[[int], Location],
        unit: Unit,
    ) -> Array:
        """Returns a column's values, parsing each distinct cell once.

        An unreadable cell is reported, and left blank. `locate` takes an index into `cells`.
        """
        codes, distinct_cells = factorize(cells)
        values = []
        expected_by_code = {}
        for code, cell in enumerate(distinct_cells):
            try:
                values.append(parser(cell))
            except UnreadableCell as error:
                values.append(unit.blank)
                expected_by_code[code] = error.expected
        if expected_by_code:
            bad_rows = np.flatnonzero(np.isin(codes, list(expected_by_code))).tolist()
            for row in bad_rows[:_MAX_REPORTED_CELLS]:
                self.report_bad_cell(locate(row), cells[row], expected_by_code[codes[row]])
            if remaining_rows := bad_rows[_MAX_REPORTED_CELLS:]:
                self._report_more_bad_cells(remaining_rows, locate)
        value_array = object_array(values) if unit.dtype is object else np.array(values, unit.dtype)
        column: Array = value_array[codes]
        return column

    def _report_more_bad_cells(self, rows: list[int], locate: Callable[[int], Location]) -> None:
        first_cell = locate(rows[0])
        events = tuple({event for row in rows for event in locate(row).events})
        location = Location(first_cell.file, first_cell.place, events)
        self.problems.error("more-bad-cells", location, count=len(rows))


@contextmanager
def report_file_errors(source: Source, context: ReaderContext) -> Iterator[None]:
    """Reports whatever stops the reading of one file, so that the run can go on to the next."""
    try:
        yield
    except Refusal as error:
        context.problems.items += error.problems
    except FileNotFoundError:
        context.problems.error("not-found", source.location)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        context.problems.error("damaged-file", source.location)
    except OSError as error:
        context.problems.error("cannot-open", source.location, cause=error.strerror or error)
    except MemoryError:
        context.problems.error("out-of-memory", source.location)
