"""Keeps some tables of each month's report in a form that is quick to load.

It is a cache of the reports: delete it, and it is made again.
"""

import io
import json
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from processor.model.arrays import Array, factorize, object_array
from processor.model.months import Month
from processor.model.problems import Refusal
from processor.model.report.fields import ReportTable
from processor.model.table import Column, Columns
from processor.version import __version__
from processor.writers.atomic import write_atomically

_Table = TypeVar("_Table", bound=ReportTable)

_TEXTS = "texts"  # This entry has the source and each column's distinct texts, as JSON.
_DAMAGE_ERRORS = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class TableCache:
    """One month's tables, which hold texts and numbers. They last until its report changes."""

    cache_dir: Path
    period: Month
    report_digest: str

    def load(self, table_class: type[_Table], read: Callable[[], _Table]) -> _Table:
        """Returns the kept table, or else reads it and keeps it."""
        path = self.cache_dir / "tables" / f"{self.period}-{table_class.file_stem}.npz"
        source = f"{__version__} {self.report_digest}"
        with suppress(*_DAMAGE_ERRORS), path.open("rb") as file:
            arrays = np.load(file)
            notes = json.loads(arrays[_TEXTS].tobytes())
            if notes["source"] == source:
                return _unpack(table_class, arrays, notes["texts"])
        table = read()
        # A folder that cannot be written to can still be reported on.
        with suppress(OSError, Refusal):
            write_atomically(path, _pack(table, source))
        return table


def _entry_of(column: Column) -> str:
    return f"column_{column.name}"


def _pack(table: ReportTable, source: str) -> bytes:
    arrays: dict[str, Any] = {}
    texts = {}
    for column in table.present_columns():
        arrays[_entry_of(column)] = table[column]
        if column.unit.dtype is object:
            codes, texts[column.name] = factorize(table[column])
            arrays[_entry_of(column)] = codes.astype(np.int32)
    notes = json.dumps({"source": source, "texts": texts}).encode()
    arrays[_TEXTS] = np.frombuffer(notes, np.uint8)
    content = io.BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


def _unpack(table_class: type[_Table], arrays: Any, texts: dict[str, list[str]]) -> _Table:
    columns: Columns = {}
    for column in table_class.report_columns():
        if _entry_of(column) in arrays:
            values: Array = arrays[_entry_of(column)]
            is_text = column.name in texts
            columns[column] = object_array(texts[column.name])[values] if is_text else values
    return table_class.from_columns(columns, max(map(len, columns.values()), default=0))
