"""What every reader is given."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from processor.loaders.cells.values import UnreadableCell
from processor.loaders.containers.grid import cell_text
from processor.loaders.containers.sources import Source
from processor.model.arrays import Array, factorize, object_array
from processor.model.inputs import CodePageFile
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problems, Refusal
from processor.model.table import Unit
from processor.resources import setting
from processor.text.vocabulary import Vocabulary

_LOCATED = 300  # unreadable cells of one column that are named one by one


@dataclass
class ReaderContext:
    vocabulary: Vocabulary
    problems: Problems = field(default_factory=Problems)
    # Text that is not Unicode is read in the first of these three that says anything.
    code_page_by_file: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    likely_code_pages: tuple[str, ...] = ("cp1252",)
    code_page_files: dict[str, CodePageFile] = field(default_factory=dict)  # Those read so far.
    uses_national_ratings: bool = (
        False  # those count, and not FIDE's, where a table says which it has
    )

    def chosen_code_page(self, source: Source) -> str | None:
        """Returns the code page that the officer has named for this file, or for all."""
        return self.code_page_by_file.get(source.name, self.encoding)

    def report_bad_cell(self, where: Location, cell: Any, expected: str) -> None:
        shown = cell_text(cell)[:80]
        code = "bad-cell" if shown else "empty-cell"
        wanted = phrase(f"expected.{expected}", limit=setting("limits", "text_length"))
        self.problems.error(code, where, value=shown, expected=wanted)

    def parse_column(
        self,
        cells: Sequence[Any] | Array,
        parser: Callable[[Any], Any],
        locate: Callable[[int], Location],
        unit: Unit,
    ) -> Array:
        """A column's values, each different cell parsed once. An unreadable one is reported, and left blank."""
        codes, found = factorize(cells)
        values, unreadable = [], {}
        for number, cell in enumerate(found):
            try:
                values.append(parser(cell))
            except UnreadableCell as fault:
                values.append(unit.blank)
                unreadable[number] = fault.expected
        if unreadable:
            bad = np.flatnonzero(np.isin(codes, list(unreadable))).tolist()
            for at in bad[:_LOCATED]:
                self.report_bad_cell(locate(at), cells[at], unreadable[codes[at]])
            if rest := bad[_LOCATED:]:
                first = locate(rest[0])
                events = tuple({event for at in rest for event in locate(at).events})
                self.problems.error(
                    "more-bad-cells", Location(first.file, first.place, events), count=len(rest)
                )
        parsed: Array = (
            object_array(values) if unit.dtype is object else np.array(values, unit.dtype)
        )[codes]
        return parsed


@contextmanager
def report_file_errors(source: Source, context: ReaderContext) -> Iterator[None]:
    """Whatever stops one file is noted, and the run goes on to the next."""
    try:
        yield
    except Refusal as refused:
        context.problems.items += refused.problems
    except FileNotFoundError:
        context.problems.error("not-found", source.location)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        context.problems.error("damaged-file", source.location)
    except OSError as error:
        context.problems.error("cannot-open", source.location, cause=error.strerror or error)
    except MemoryError:
        context.problems.error("out-of-memory", source.location)
