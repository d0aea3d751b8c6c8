"""The tables that users see and store: their columns, and what kind of value each holds.

Names and meanings here are released: add to them, but never rename or remove.
"""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, frame, groups, mapped, objects

FORMAT = 1  # of the carry-over tables

WHOLE = ("int", "signed")
FRACTIONAL = ("score", "decimal", "exact")  # 0.5; 0.64; +3.60


@dataclass(frozen=True)
class Column:
    """`kind` is one of the numeric ones above, flag, date, month, id, word (a fixed code), text (the user's), prose
    (long text), packed (long, but fixed), or `@section` for a code that the workbook shows in that section's words."""

    name: str
    kind: str
    label: str  # its key under [column] in the language files

    @property
    def long(self) -> bool:
        return self.kind in ("prose", "packed")

    @property
    def numeric(self) -> bool:
        return self.kind in WHOLE + FRACTIONAL


def _columns(spec: str) -> dict[str, Column]:
    """From `name[:kind[:label]]`; the kind is int unless given."""
    parts = ([*item.split(":"), "", ""] for item in spec.split())
    return {name: Column(name, kind or "int", label or name) for name, kind, label, *_ in parts}


_WHO = "type:@type id:id name:text"
_DETAILS = "federation:text sex:@sex title:text birth_year"
_OPPONENT = "opponent_id:id opponent_name:text"
_DECISION = "name:text id:id event:text number round:text opponent:text type:{type} value:text reason:text"

TABLES = {
    "list": _columns(
        f"{_WHO} {_DETAILS} rating games k total_games peak inactive:flag rank change:signed period:month guessed:word"
    ),
    "top": _columns(f"type:@type category:text rank id:id name:text {_DETAILS} rating change:signed games"),
    "changes": _columns(
        f"{_WHO} old_rating games score:score expected:decimal k change_exact:exact change:signed new_rating "
        "listed_k k_reason:@k_reason new_k new_k_reason:@k_reason guessed:@guessed:rests_on"
    ),
    "first_ratings": _columns(
        f"{_WHO} games score:score average:decimal dp:signed rating::first_rating opponents_sum p:decimal performance k"
    ),
    "first_games": _columns(f"{_WHO} period:month event:text round:text {_OPPONENT} opponent_rating score:score"),
    "pending": _columns(f"{_WHO} games score:score games_needed estimate disregarded kept_until:month"),
    "games": _columns(
        f"type:@type event:text round:text id:id name:text {_OPPONENT} rating opponent_rating score:score "
        "difference:signed expected:decimal k change:exact status:@status note:@note source:@source list:month "
        "reason:text file:text cell:word"
    ),
    "events": _columns(
        "event:text type:@type start:date end:date file:text players games counted status:@event_status "
        "time_control:text reason:text"
    ),
    "problems": _columns("severity:@severity code:word file:text place:text message:prose"),
    "decisions": _columns(f"decision:@decision {_DECISION.format(type='@type')} since:month"),
    "carry_about": _columns("item:word value:text meaning:prose"),
    "carry_players": _columns(
        "id:id name:text federation:text sex:text title:text birth_year national_id:text check:text"
    ),
    "carry_ratings": _columns(
        "type:word id:id rating k games total_games peak last_game:month inactive:flag guessed:word"
    ),
    "carry_history": _columns("list:month type:word id:id rating k"),
    "carry_pending": _columns(
        "type:word id:id period:month event:text round:text opponent_id:text opponent_name:text opponent_rating "
        "score:score disregarded:flag"
    ),
    "carry_events": _columns(
        "key:word event:text type:word start:date end:date references:word period:month round:text date:date "
        "games:packed:rated_games"
    ),
    "carry_decisions": _columns(f"decision:word {_DECISION.format(type='word')} since:month"),
    # Not parts of a report:
    "questions": _columns(f"decision:@decision {_DECISION.format(type='@type')} question:prose candidates:prose"),
    "compared": _columns("list:word file:text"),
    "differences": _columns(f"{_WHO} finding:@finding rating_a rating_b difference:signed k_a k_b games_a games_b"),
}
CARRIED = tuple(name for name in TABLES if name.startswith("carry_"))
# The details that an officer may correct in a report. `check` tells a corrected row from an untouched one.
EDITABLE = ("name", "federation", "sex", "title", "birth_year")

# Where a sheet shows other columns, or another order, than the CSV file.
SHEET_COLUMNS = {
    "list": "rank id name title federation sex birth_year rating change games k inactive",
    "top": "category rank id name title federation birth_year rating change games",
    "changes": "type id name old_rating games score expected k change_exact change new_rating listed_k k_reason "
    "new_k new_k_reason guessed",
    "first_ratings": "type id name games score opponents_sum average p dp performance rating k",
    "games": "name id type event round opponent_name opponent_id rating opponent_rating difference score expected k "
    "change status note source list reason file cell",
}


def whole(values: Array, blank: Array | None = None) -> Any:
    """A column of whole numbers, blank where `blank` is true."""
    return pd.arrays.IntegerArray(values.astype(np.int32), np.zeros(len(values), bool) if blank is None else blank)


def fraction(values: Array, of: int, blank: Array | None = None) -> Array:
    shown: Array = values / of
    return shown if blank is None else np.where(blank, np.nan, shown)


def table(name: str, /, **columns: Any) -> pd.DataFrame:
    return frame({column: columns[column] for column in TABLES[name]})


def from_rows(name: str, rows: list[dict[str, Any]]) -> pd.DataFrame:
    def values(column: Column) -> Any:
        cells = [row.get(column.name) for row in rows]
        if column.numeric:
            return pd.array(cells, dtype="Int32")
        return np.array(cells if column.kind == "date" else [cell or "" for cell in cells], object)

    return frame({column.name: values(column) for column in TABLES[name].values()})


def numbers(values: "pd.Series[Any]", blank: float = -1) -> Array:
    return values.to_numpy(float, na_value=blank)


def row_checks(details: dict[str, Array]) -> Array:
    """A checksum of each player's EDITABLE details."""
    others = [details[name] for name in EDITABLE if name != "name"]
    group, first = groups(*others)
    seeds = np.array([zlib.crc32("|".join(str(values[row]) for values in others).encode()) for row in first], np.uint32)
    sums = np.fromiter(map(zlib.crc32, map(str.encode, details["name"]), seeds[group].tolist()), ">u4", len(group))
    # The letter keeps a spreadsheet from taking 12e45678 for a number.
    return objects(f"c{sums.tobytes().hex(' ', 4)}".replace(" ", " c").split()[: len(sums)])


def fingerprint(name: str, rows: pd.DataFrame) -> str:
    """Changes with any row's figures or IDs, but not with the order of rows or with names."""
    mixed = np.zeros(len(rows), np.uint64)
    for column in TABLES[name].values():
        if column.kind in ("text", "prose") or column.name in EDITABLE:
            continue
        if column.numeric or column.kind == "flag":
            values = (numbers(rows[column.name]) * 2).astype(np.int64).view(np.uint64)
        else:
            texts = rows[column.name].to_numpy(object)
            if column.kind == "id":  # nearly all different, so there is nothing to save
                values = np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint64, len(texts))
            else:
                values = mapped(texts, lambda value: zlib.crc32(str(value).encode()), np.uint64)
        mixed = (mixed + values) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return f"{len(rows)} rows, x{int(mixed.sum()):016x}"
