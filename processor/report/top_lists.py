"""The lists that a federation publishes beside the full one, of active players only."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import ListTable, TopTable
from processor.report.ratings import ranks_of_sorted
from processor.resources import load_config


class _Category(NamedTuple):
    name: Phrase
    size: int
    members: Array
    figure: Array  # by which it is ranked


def _categories(players: ListTable, period: Month) -> Iterator[_Category]:
    sizes = load_config("settings.toml")["ready_lists"]
    rating, change, games, born = (
        fill_blanks(values, 0)
        for values in (players.rating, players.change, players.games, players.birth_year)
    )
    age = period.year - born
    yield _Category(phrase("category.overall"), sizes["overall"], rating > 0, rating)
    yield _Category(phrase("category.women"), sizes["women"], players.sex == "F", rating)
    for limit in sizes["junior_ages"]:
        yield _Category(
            phrase("category.juniors", age=limit),
            sizes["juniors"],
            (born > 0) & (age <= limit),
            rating,
        )
    for limit in sizes["senior_ages"]:
        yield _Category(
            phrase("category.seniors", age=limit),
            sizes["seniors"],
            (born > 0) & (age >= limit),
            rating,
        )
    yield _Category(phrase("category.gains"), sizes["gains"], change > 0, change)
    yield _Category(phrase("category.most_games"), sizes["most_games"], games > 0, games)


def top_table(players: ListTable, period: Month) -> TopTable:
    rows, names, rank = select_top_rows(players, period)
    return replace(TopTable.from_table(players.rows(rows)), category=names, rank=rank)


def select_top_rows(players: ListTable, period: Month) -> tuple[Array, list[Phrase], Array]:
    """The rows, their categories and their ranks. Players who tie for the last place are all in."""
    categories = list(_categories(players, period))
    chosen, names, ranked = [], [], []
    for kind in RATING_TYPES:
        active = (players.type == kind) & ~players.inactive
        for category in categories:
            rows = np.flatnonzero(active & category.members)
            rows = rows[np.argsort(-category.figure[rows], kind="stable")]
            rank = ranks_of_sorted(category.figure[rows])
            chosen.append(rows[rank <= category.size])
            ranked.append(rank[rank <= category.size])
            names += [category.name] * len(chosen[-1])
    return np.concatenate(chosen), names, np.concatenate(ranked)
