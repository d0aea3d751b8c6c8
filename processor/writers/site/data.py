"""Cuts the site's figures into files, in the way that `assets/site/data.js` finds them again.

Players and events are spread over several files, called shards, so that a page loads only one.
"""

import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from processor.model.report.fields import ReportColumn, ReportTable
from processor.text.figures import format_column
from processor.text.language import Language


def shard_number(key: str, shard_count: int) -> int:
    """Returns the shard that holds a player's ID or an event's key."""
    return zlib.crc32(key.encode("utf-8", "replace")) % shard_count


def write_data_script(site_folder: Path, name: str, data: Any) -> Path:
    """Writes the data as a script that hands it to the page, and returns the script's path."""
    path = site_folder / "data" / f"{name}.js"
    path.parent.mkdir(parents=True, exist_ok=True)
    # A host may declare any encoding, but a script that begins with UTF-8's mark is read as UTF-8.
    path.write_bytes(f'received("{name}",'.encode("utf-8-sig") + _to_json(data) + b");\n")
    return path


def _to_json(data: Any) -> bytes:
    """Returns compact JSON in UTF-8. Pydantic writes it in a quarter of the time that json does."""
    try:
        return to_json(data)
    except ValueError:
        # A text may hold half of a surrogate pair, which UTF-8 has no bytes for.
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return text.encode("utf-8", "replace")


def files_checksum(paths: Iterable[Path]) -> int:
    checksum = 0
    for path in paths:
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum


def format_rows(
    table: ReportTable, columns: Sequence[ReportColumn], say: Language
) -> list[tuple[str, ...]]:
    cells_by_column = [format_column(table, column, say) for column in columns]
    return list(zip(*cells_by_column, strict=True))


def column_headers(columns: Sequence[ReportColumn], say: Language) -> list[tuple[str, bool, str]]:
    """Returns each column's header, whether it holds figures, and its name."""
    return [(say(f"column.{column.heading}"), column.is_numeric, column.name) for column in columns]
