"""The new list in FIDE's combined fixed-width layout, which pairing programs import."""

from pathlib import Path

import numpy as np
import pandas as pd

from processor.arrays import Array, col, distinct
from processor.layouts import numbers
from processor.rules import TYPES

_WIDTHS = {"ID Number": 15, "Name": 61, "Fed": 4, "Sex": 4, "Tit": 5, "WTit": 5, "OTit": 15, "FOA": 4}
_OF_TYPE = {"standard": ("SRtng", "SGm", "SK"), "rapid": ("RRtng", "RGm", "Rk"), "blitz": ("BRtng", "BGm", "BK")}
_CONTROLS = dict.fromkeys(range(32), " ")


def write_fide_list(players: pd.DataFrame, path: Path) -> None:
    """A column is widened, header and all, rather than cut a value short. UTF-8, counted in letters."""
    player, ids = distinct(col(players, "id"))
    first = np.unique(player, return_index=True)[1]

    def detail(name: str) -> list[str]:
        return [value.translate(_CONTROLS) for value in col(players, name)[first].tolist()]

    def figure(name: str, rows: Array) -> list[str]:
        values = np.full(len(ids), -1)
        values[player[rows]] = numbers(players[name])[rows]
        return ["" if value < 0 else str(value) for value in values.tolist()]

    titles, sexes, blank = detail("title"), detail("sex"), [""] * len(ids)
    womens = [title if title.startswith("W") else "" for title in titles]
    columns = dict(
        zip(
            _WIDTHS,
            (detail("id"), detail("name"), detail("federation"), sexes, titles, womens, blank, blank),
            strict=True,
        )
    )
    widths = dict(_WIDTHS)
    for kind in TYPES:
        rows = col(players, "type") == kind
        for header, name, width in zip(_OF_TYPE[kind], ("rating", "games", "k"), (6, 4, 3), strict=True):
            columns[header], widths[header] = figure(name, rows), width
    inactive = figure("inactive", col(players, "type") == "standard")
    columns["B-day"] = [year or "0000" for year in figure("birth_year", np.ones(len(player), bool))]
    columns["Flag"] = ["w" * (sex == "F") + "i" * (flag == "1") for sex, flag in zip(sexes, inactive, strict=True)]
    widths |= {"B-day": 6, "Flag": 4}
    line = "".join(
        f"{{:<{max(widths[name], max(map(len, values), default=0) + 1)}}}" for name, values in columns.items()
    )
    with path.open("w", encoding="utf-8", errors="replace", newline="\r\n") as file:
        file.write(line.format(*columns) + "\n")
        file.writelines(
            line.format(*row) + "\n" for row in sorted(zip(*columns.values(), strict=True), key=lambda row: row[1::-1])
        )
