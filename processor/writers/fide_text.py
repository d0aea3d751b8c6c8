"""The new list in FIDE's combined fixed-width layout, which pairing programs import."""

from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, group_rows, mask_of_rows
from processor.model.codes import NOT_GIVEN, STANDARD
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import ListTable
from processor.text.names.folding import to_ascii

_HEADERS = {
    "standard": ("SRtng", "SGm", "SK"),
    "rapid": ("RRtng", "RGm", "Rk"),
    "blitz": ("BRtng", "BGm", "BK"),
}


class _FixedColumn(NamedTuple):
    header: str
    width: int
    cells: list[str]


def write_fide_list(listed: ListTable, path: Path) -> None:
    """ASCII, like FIDE's, since programs count its bytes. A column is widened rather than cut a value short."""
    columns = _columns(listed)
    widths = [max(own.width, max(map(len, own.cells), default=0) + 1) for own in columns]
    rows = sorted(
        zip(*(own.cells for own in columns), strict=True), key=itemgetter(1, 0)
    )  # by name, then ID
    with path.open("w", encoding="ascii", newline="\r\n") as file:
        for row in ([own.header for own in columns], *rows):
            file.write("".join(map(str.ljust, row, widths)) + "\n")


def _columns(listed: ListTable) -> list[_FixedColumn]:
    player, first = group_rows(listed.id)
    players, blank = listed.rows(first), [""] * len(first)

    def texts_of(values: Array) -> list[str]:
        return [to_ascii(value) for value in values.tolist()]

    def of_type(values: Array, kind: str) -> list[str]:
        found, rows = np.full(len(first), NOT_GIVEN), listed.type == kind
        found[player[rows]] = fill_blanks(values)[rows]
        return ["" if value == NOT_GIVEN else str(value) for value in found.tolist()]

    titles = texts_of(players.title)
    columns = [
        _FixedColumn("ID Number", 15, texts_of(players.id)),
        _FixedColumn("Name", 61, texts_of(players.name)),
        _FixedColumn("Fed", 4, texts_of(players.federation)),
        _FixedColumn("Sex", 4, texts_of(players.sex)),
        _FixedColumn("Tit", 5, titles),
        _FixedColumn("WTit", 5, [title if title.startswith("W") else "" for title in titles]),
        _FixedColumn("OTit", 15, blank),
        _FixedColumn("FOA", 4, blank),
    ]
    for kind, (rating, games, k) in _HEADERS.items():
        columns.append(_FixedColumn(rating, 6, of_type(listed.rating, kind)))
        columns.append(_FixedColumn(games, 4, of_type(listed.games, kind)))
        columns.append(_FixedColumn(k, 3, of_type(listed.k, kind)))
    inactive = mask_of_rows(player[listed.inactive & (listed.type == STANDARD)], len(first))
    flags = np.char.add(np.where(players.sex == "F", "w", ""), np.where(inactive, "i", ""))
    born = [str(year or "0000") for year in fill_blanks(players.birth_year, 0).tolist()]
    return [*columns, _FixedColumn("B-day", 6, born), _FixedColumn("Flag", 4, flags.tolist())]
