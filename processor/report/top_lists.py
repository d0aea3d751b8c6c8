"""Makes the top lists that a federation publishes beside the full one, of active players only."""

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


class TopRows(NamedTuple):
    """The rows of a rating list that are on the top lists, each with its category and rank."""

    rows: Array
    categories: list[Phrase]
    ranks: Array


class _Category(NamedTuple):
    """One top list. Both arrays have a value for each row of the rating list."""

    name: Phrase
    size: int
    is_member: Array
    ranked_by: Array


def _list_categories(players: ListTable, period: Month) -> Iterator[_Category]:
    settings = load_config("settings.toml")["ready_lists"]
    ratings = fill_blanks(players.rating, 0)
    changes = fill_blanks(players.change, 0)
    games = fill_blanks(players.games, 0)
    birth_years = fill_blanks(players.birth_year, 0)
    ages = period.year - birth_years
    yield _Category(phrase("category.overall"), settings["overall"], ratings > 0, ratings)
    yield _Category(phrase("category.women"), settings["women"], players.sex == "F", ratings)
    for age in settings["junior_ages"]:
        name = phrase("category.juniors", age=age)
        is_junior = (birth_years > 0) & (ages <= age)
        yield _Category(name, settings["juniors"], is_junior, ratings)
    for age in settings["senior_ages"]:
        name = phrase("category.seniors", age=age)
        is_senior = (birth_years > 0) & (ages >= age)
        yield _Category(name, settings["seniors"], is_senior, ratings)
    yield _Category(phrase("category.gains"), settings["gains"], changes > 0, changes)
    yield _Category(phrase("category.most_games"), settings["most_games"], games > 0, games)


def top_table(players: ListTable, period: Month) -> TopTable:
    top = select_top_rows(players, period)
    top_players = TopTable.from_table(players.rows(top.rows))
    return replace(top_players, category=top.categories, rank=top.ranks)


def select_top_rows(players: ListTable, period: Month) -> TopRows:
    """Picks the players of every top list. Those who tie for the last place are all in."""
    categories = list(_list_categories(players, period))
    top_rows = []
    top_ranks = []
    category_names = []
    for rating_type in RATING_TYPES:
        is_active = (players.type == rating_type) & ~players.inactive
        for category in categories:
            rows = np.flatnonzero(is_active & category.is_member)
            rows = rows[np.argsort(-category.ranked_by[rows], kind="stable")]
            ranks = ranks_of_sorted(category.ranked_by[rows])
            is_top = ranks <= category.size
            top_rows.append(rows[is_top])
            top_ranks.append(ranks[is_top])
            category_names += [category.name] * len(top_rows[-1])
    return TopRows(np.concatenate(top_rows), category_names, np.concatenate(top_ranks))
