"""Writes a list in FIDE's combined fixed-width layout, which pairing programs import."""

from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from processor.model.arrays import Array, group_rows, map_distinct, mask_of_rows
from processor.model.codes import NOT_GIVEN, STANDARD
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import ListTable
from processor.text.names.folding import to_ascii

_ID_COLUMN = 0
_NAME_COLUMN = 1


class _TypeHeaders(NamedTuple):
    rating: str
    games: str
    k: str


_HEADERS_BY_TYPE = {
    "standard": _TypeHeaders("SRtng", "SGm", "SK"),
    "rapid": _TypeHeaders("RRtng", "RGm", "Rk"),
    "blitz": _TypeHeaders("BRtng", "BGm", "BK"),
}


class _FixedColumn(NamedTuple):
    header: str
    usual_width: int
    cells: list[str]

    def width(self) -> int:
        """Returns FIDE's width, or a greater one if that would cut a value short."""
        longest_cell = max(map(len, self.cells), default=0)
        return max(self.usual_width, longest_cell + 1)


def write_fide_list(rating_list: ListTable, path: Path) -> None:
    """Writes a line for each player. It is in ASCII like FIDE's, since programs count its bytes."""
    columns = _make_columns(rating_list)
    headers = tuple(column.header for column in columns)
    line_format = "".join(f"%-{column.width()}s" for column in columns) + "\r\n"
    rows = list(zip(*(column.cells for column in columns), strict=True))
    rows.sort(key=itemgetter(_NAME_COLUMN, _ID_COLUMN))
    with path.open("w", encoding="ascii", newline="") as file:
        file.writelines(line_format % row for row in (headers, *rows))


def _ascii_cells(texts: Array) -> list[str]:
    cells: list[str] = texts.tolist()
    all_text = "".join(cells)
    is_plain = all_text.isascii() and all_text.isprintable()
    return cells if is_plain else _format_cells(texts, to_ascii)


def _format_cells(values: Array, format_value: Callable[[Any], str]) -> list[str]:
    cells: list[str] = map_distinct(values, format_value).tolist()
    return cells


def _format_figure(figure: int) -> str:
    return "" if figure == NOT_GIVEN else str(figure)


def _make_columns(rating_list: ListTable) -> list[_FixedColumn]:
    """Returns the columns. Our list has a row for each type, and FIDE's has them side by side."""
    player_by_row, first_rows = group_rows(rating_list.id)
    players = rating_list.rows(first_rows)

    def figure_cells(figures: Array, is_of_type: Array) -> list[str]:
        figure_by_player = np.full(len(players), NOT_GIVEN)
        figure_by_player[player_by_row[is_of_type]] = fill_blanks(figures)[is_of_type]
        return _format_cells(figure_by_player, _format_figure)

    titles = _ascii_cells(players.title)
    blanks = [""] * len(players)
    columns = [
        _FixedColumn("ID Number", 15, _ascii_cells(players.id)),
        _FixedColumn("Name", 61, _ascii_cells(players.name)),
        _FixedColumn("Fed", 4, _ascii_cells(players.federation)),
        _FixedColumn("Sex", 4, _ascii_cells(players.sex)),
        _FixedColumn("Tit", 5, titles),
        _FixedColumn("WTit", 5, [title if title.startswith("W") else "" for title in titles]),
        _FixedColumn("OTit", 15, blanks),
        _FixedColumn("FOA", 4, blanks),
    ]
    for rating_type, headers in _HEADERS_BY_TYPE.items():
        is_of_type = rating_list.type == rating_type
        columns += [
            _FixedColumn(headers.rating, 6, figure_cells(rating_list.rating, is_of_type)),
            _FixedColumn(headers.games, 4, figure_cells(rating_list.games, is_of_type)),
            _FixedColumn(headers.k, 3, figure_cells(rating_list.k, is_of_type)),
        ]

    birth_years = _format_cells(
        fill_blanks(players.birth_year, 0), lambda year: str(year or "0000")
    )
    inactive_players = player_by_row[rating_list.inactive & (rating_list.type == STANDARD)]
    is_inactive = mask_of_rows(inactive_players, len(players))
    flags = np.char.add(np.where(players.sex == "F", "w", ""), np.where(is_inactive, "i", ""))
    columns.append(_FixedColumn("B-day", 6, birth_years))
    columns.append(_FixedColumn("Flag", 4, flags.tolist()))
    return columns
