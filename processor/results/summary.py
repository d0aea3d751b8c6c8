"""The figures of the first sheet and of the terminal's summary."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from processor.arrays import col
from processor.checks.opening import type_numbers
from processor.layouts import numbers
from processor.resources import setting
from processor.results.view import View
from processor.rules import TYPES
from processor.tables import Status

Counts = dict[str, list[int]]  # a count for each of the report's types


@dataclass(frozen=True)
class Summary:
    types: list[str]
    federation: str
    figures: Counts
    games: Counts  # by status; each game once, so that they add up to the games read
    rating_bands: Counts
    change_bands: Counts
    left_out: list[str]
    dropped: list[str]


def summarise(view: View, tables: dict[str, pd.DataFrame]) -> Summary:
    types = list(view.by_type)
    of_type = {
        name: [col(tables[name], "type") == kind for kind in types]
        for name in ("list", "changes", "events", "first_ratings", "pending")
    }

    def count(name: str, chosen: object = True) -> list[int]:
        return [int((rows & chosen).sum()) for rows in of_type[name]]

    status = col(tables["events"], "status")
    dropped = tables["changes"]["new_rating"].isna().to_numpy()
    figures = {
        "events": count("events", np.isin(status, ["rated", "continued"])),
        "rated_players": count("list"),
        "changed": count("changes"),
        "first_ratings": count("first_ratings"),
        "pending": count("pending"),
        "dropped": count("changes", dropped),
    }
    game_type = type_numbers(view.events)[col(view.ratings.games.games, "event")]
    by_type = [np.bincount(view.game_status[game_type == TYPES.index(kind)], minlength=len(Status)) for kind in types]
    games = {own.code: [int(counts[own]) for counts in by_type] for own in Status}

    width = setting("charts", "rating_band")
    band = numbers(tables["list"]["rating"]).astype(int) // width
    bands = range(band.min(), band.max() + 1) if len(band) else range(0)
    rating_bands = {f"{number * width}": count("list", band == number) for number in bands}

    width, each_side = setting("charts", "change_band"), setting("charts", "change_bands")
    change = numbers(tables["changes"]["change"]).astype(int)
    band = np.sign(change) * np.minimum(-(-abs(change) // width), each_side)
    change_bands = {
        _change_label(n, width, each_side): count("changes", band == n) for n in range(-each_side, each_side + 1)
    }
    return Summary(
        types,
        view.ratings.publication.federation,
        figures,
        games,
        rating_bands,
        change_bands,
        left_out=col(tables["events"], "event")[np.isin(status, ["skipped", "excluded"])].tolist(),
        dropped=col(tables["changes"], "name")[dropped].tolist(),
    )


def _change_label(band: int, width: int, last: int) -> str:
    near, far = int(np.sign(band)) * ((abs(band) - 1) * width + 1), band * width
    if abs(band) == last:
        return f"{'≥' if band > 0 else '≤'} {near:+}"
    return f"{min(near, far):+}…{max(near, far):+}" if band else "0"
