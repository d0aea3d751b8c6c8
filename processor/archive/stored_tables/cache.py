"""Keeps some tables of a month's report in a form that is quick to load.

It is a cache of the reports: delete it, and it is made again.
"""

import io
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from processor.model.arrays import Array, factorize, object_array
from processor.model.months import Month
from processor.model.problems import Refusal
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.table import Columns
from processor.version import __version__
from processor.writers.atomic import write_atomically

_Table = TypeVar("_Table", bound=ReportTable)

_DAMAGE_ERRORS = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class TableCache:
    """One month's tables of texts and numbers. They last until its report changes.

    A file has an array for each column. For texts, that has positions in a list of distinct ones.
    """

    cache_dir: Path
    period: Month
    report_digest: str

    @property
    def _source(self) -> str:
        return f"{__version__} {self.report_digest}"

    def _path_of(self, table_class: type[ReportTable]) -> Path:
        return self.cache_dir / "tables" / f"{self.period}-{table_class.file_stem}.npz"

    def load(self, table_class: type[_Table], columns: Sequence[ReportColumn]) -> _Table | None:
        """Returns None if the file is missing or damaged, or is of another report."""
        with suppress(*_DAMAGE_ERRORS), self._path_of(table_class).open("rb") as file:
            arrays = np.load(file)
            if _from_json(arrays["source"]) != self._source:
                return None
            values: Columns = {column: _load_column(arrays, column) for column in columns}
            return table_class.from_columns(values, len(values[columns[0]]))
        return None

    def save(self, table: ReportTable, columns: Sequence[ReportColumn]) -> None:
        arrays: dict[str, Any] = {"source": _to_json(self._source)}
        for column in columns:
            values = table[column]
            if column.unit.dtype is object:
                positions, texts = factorize(values)
                values = positions.astype(np.int32)
                arrays[f"{column.name}.texts"] = _to_json(texts)
            arrays[f"{column.name}.values"] = values
        content = io.BytesIO()
        np.savez(content, **arrays)
        # A folder that cannot be written to can still be read.
        with suppress(OSError, Refusal):
            write_atomically(self._path_of(type(table)), content.getvalue())


def _load_column(arrays: Any, column: ReportColumn) -> Array:
    values: Array = arrays[f"{column.name}.values"]
    if column.unit.dtype is object:
        return object_array(_from_json(arrays[f"{column.name}.texts"])).take(values)
    return values


def _to_json(value: object) -> Array:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _from_json(content: Array) -> Any:
    return json.loads(content.tobytes())
