"""The lists that a federation publishes beside the full one, of active players only."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from processor.arrays import Array, col, frame
from processor.language import Language
from processor.layouts import TABLES, numbers, whole
from processor.months import year_of
from processor.resources import config
from processor.results.ratings import ranks
from processor.rules import TYPES


def _categories(players: pd.DataFrame, period: int, say: Language) -> Iterator[tuple[str, int, Array, Array]]:
    """Each list's name, size, members, and the figure by which it is ranked."""
    sizes = config("settings.toml")["ready_lists"]
    rating, change, games, born = (numbers(players[name], 0) for name in ("rating", "change", "games", "birth_year"))
    age = year_of(period) - born
    yield say("category.overall"), sizes["overall"], rating > 0, rating
    yield say("category.women"), sizes["women"], col(players, "sex") == "F", rating
    for limit in sizes["junior_ages"]:
        yield say("category.juniors", age=limit), sizes["juniors"], (born > 0) & (age <= limit), rating
    for limit in sizes["senior_ages"]:
        yield say("category.seniors", age=limit), sizes["seniors"], (born > 0) & (age >= limit), rating
    yield say("category.gains"), sizes["gains"], change > 0, change
    yield say("category.most_games"), sizes["most_games"], games > 0, games


def ready_lists(players: pd.DataFrame, period: int, say: Language) -> pd.DataFrame:
    """Players who tie for the last place are all in."""
    categories = list(_categories(players, period, say))
    chosen, names, places = [], [], []
    for kind in TYPES:
        active = (col(players, "type") == kind) & ~col(players, "inactive")
        for name, size, members, figure in categories:
            rows = np.flatnonzero(active & members)
            rows = rows[np.argsort(-figure[rows], kind="stable")]
            rank = ranks(figure[rows])
            chosen.append(rows[rank <= size])
            places.append(rank[rank <= size])
            names += [name] * len(chosen[-1])
    shown = players.take(np.concatenate(chosen)).reset_index(drop=True)
    own = {"category": np.array(names, object), "rank": whole(np.concatenate(places))}
    return frame({name: own[name] if name in own else shown[name] for name in TABLES["top"]})
