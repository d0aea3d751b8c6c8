"""How the figures are cut into files, and found again by `assets/site.js`."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from processor.model.report.fields import ReportColumn, ReportTable
from processor.text.figures import format_column
from processor.text.language import Language

ASSETS_FOLDER = Path(__file__).parent / "assets"


def shard_number(player_id: str, shards: int) -> int:
    return zlib.crc32(player_id.encode("utf-8", "replace")) % shards


def write_data_script(site: Path, name: str, data: Any) -> Path:
    """A host may send a script in any encoding, but one that begins with UTF-8's mark is read as that."""
    path = site / "data" / f"{name}.js"
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f'received("{name}",{text});\n', encoding="utf-8-sig", errors="replace")
    return path


def format_rows(
    table: ReportTable, columns: Sequence[ReportColumn], say: Language
) -> list[tuple[str, ...]]:
    return list(zip(*(format_column(table, column, say) for column in columns), strict=True))


def column_headers(columns: Sequence[ReportColumn], say: Language) -> list[tuple[str, bool]]:
    """Each column's header, and whether it holds figures."""
    return [(say(f"column.{column.heading}"), column.is_numeric) for column in columns]
