"""What every loader is given, and where it puts what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from processor.arrays import Array, distinct, objects
from processor.language import text
from processor.loaders.grid import cell_text
from processor.loaders.values import Unreadable
from processor.loaders.vocabulary import Vocabulary
from processor.problems import Problems, Where
from processor.records import Event, Games, WrittenDate
from processor.tables import ENTRIES, GAMES, Schema, make

_LOCATED = 300  # unreadable cells of one column that are named one by one


@dataclass
class Context:
    vocabulary: Vocabulary
    problems: Problems = field(default_factory=Problems)
    encoding: str | None = None
    language: str = "en"

    def bad_cell(self, where: Where, cell: Any, expected: str) -> None:
        shown = cell_text(cell)[:80]
        code = "bad-cell" if shown else "empty-cell"
        self.problems.error(code, where, value=shown, expected=text(f"expected.{expected}"))

    def parse(
        self,
        cells: Sequence[Any] | Array,
        parser: Callable[[Any], Any],
        locate: Callable[[int], Where],
        blank: Any,
        dtype: Any = object,
    ) -> Array:
        """A column's values, each different cell parsed once. An unreadable one is reported, and left blank."""
        codes, found = distinct(cells)
        values, unreadable = [], {}
        for number, cell in enumerate(found):
            try:
                values.append(parser(cell))
            except Unreadable as fault:
                values.append(blank)
                unreadable[number] = fault.expected
        if unreadable:
            bad = np.flatnonzero(np.isin(codes, list(unreadable))).tolist()
            for at in bad[:_LOCATED]:
                self.bad_cell(locate(at), cells[at], unreadable[codes[at]])
            if rest := bad[_LOCATED:]:
                first = locate(rest[0])
                events = tuple({event for at in rest for event in locate(at).events})
                self.problems.error("more-bad-cells", Where(first.file, first.place, events), count=len(rest))
        parsed: Array = (objects(values) if dtype is object else np.array(values, dtype))[codes]
        return parsed


class _Chunks:
    """Columns gathered from many files, to become one DataFrame at the end."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.size = 0
        self._chunks: list[tuple[int, dict[str, Any]]] = []

    def add(self, size: int, **columns: Any) -> None:
        self._chunks.append((size, columns))
        self.size += size

    def add_records(self, records: list[dict[str, Any]], **common: Any) -> None:
        names = {name for record in records for name in record}
        self.add(len(records), **common, **{n: [r.get(n, self.schema[n][1]) for r in records] for n in names})

    def columns(self) -> dict[str, Array]:
        whole = {name: np.empty(self.size, dtype) for name, (dtype, _) in self.schema.items()}
        start = 0
        for size, columns in self._chunks:
            for name, (_, blank) in self.schema.items():
                values = columns.get(name, blank)
                if isinstance(values, str):
                    whole[name][start : start + size].fill(values)
                else:
                    whole[name][start : start + size] = values
            start += size
        return whole


class Collector:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.dates: list[WrittenDate] = []
        self.entries = _Chunks(ENTRIES)
        self.games = _Chunks(GAMES)

    def add_event(self, event: Event) -> int:
        self.events.append(event)
        return len(self.events) - 1

    def add_date(self, written: WrittenDate | None) -> int:
        if written is None:
            return -1
        self.dates.append(written)
        return len(self.dates) - 1

    def finish(self) -> Games:
        entries, games = make(ENTRIES, **self.entries.columns()), make(GAMES, **self.games.columns())
        return Games(self.events, entries, games, self.dates)
