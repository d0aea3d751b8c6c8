"""Makes the top lists that a federation publishes beside the full one, of active players only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, argsort_by_keys
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import ListTable, TopTable
from processor.report.ratings import ranks_of_sorted
from processor.resources import load_config, setting


class TopRows(NamedTuple):
    """The rows of a rating list that are on the top lists, each with its category and rank."""

    rows: Array
    categories: list[Phrase]
    ranks: Array


class Category(NamedTuple):
    """Those who could be on one top list, of any rating type."""

    name: Phrase
    length_key: str  # This is a key under [top_lists.lengths] in the settings.
    rows: Array  # These are rows of the rating list.
    ranked_by: str = ListTable.rating.name  # This names a column of the rating list.
    is_local: bool = False  # It is a club or a region.


def _list_categories(players: ListTable, period: Month) -> Iterator[Category]:
    """Yields the categories. Of two age groups with the same list, the narrower one is kept."""
    settings = load_config("settings.toml")["ready_lists"]
    birth_years = fill_blanks(players.birth_year, 0)
    has_age = birth_years > 0
    ages = period.year - birth_years
    is_female = players.sex == "F"
    yield Category(phrase("category.overall"), "overall", np.flatnonzero(players.rating > 0))
    yield Category(phrase("category.women"), "women", np.flatnonzero(is_female))
    for key, may_be_in in (("juniors", has_age), ("girls", has_age & is_female)):
        for age in sorted(settings["junior_ages"]):
            rows = np.flatnonzero(may_be_in & (ages <= age))
            yield Category(phrase(f"category.{key}", age=age), key, rows)
    for age in sorted(settings["senior_ages"], reverse=True):
        rows = np.flatnonzero(has_age & (ages >= age))
        yield Category(phrase("category.seniors", age=age), "seniors", rows)
    for key, column in (("gains", ListTable.change), ("most_games", ListTable.games)):
        rows = np.flatnonzero(players[column] > 0)
        yield Category(phrase(f"category.{key}"), key, rows, column.name)


def top_table(players: ListTable, period: Month) -> TopTable:
    top = select_top_rows(players, period)
    top_players = TopTable.from_table(players.rows(top.rows))
    return replace(top_players, category=top.categories, rank=top.ranks)


def select_top_rows(
    players: ListTable, period: Month, local_categories: Sequence[Category] = ()
) -> TopRows:
    """Picks the players of every top list."""
    categories = [*_list_categories(players, period), *local_categories]
    top_lists = [
        top_list
        for rating_type in RATING_TYPES
        for top_list in _top_lists_of_type(players, rating_type, categories)
    ]
    # These begin with an empty array, since numpy cannot concatenate an empty list.
    return TopRows(
        rows=np.concatenate([np.arange(0), *(top_list.rows for top_list in top_lists)]),
        categories=[name for top_list in top_lists for name in top_list.categories],
        ranks=np.concatenate([np.arange(0), *(top_list.ranks for top_list in top_lists)]),
    )


def _top_lists_of_type(
    players: ListTable, rating_type: str, categories: list[Category]
) -> Iterator[TopRows]:
    """Yields each category's list, unless it only repeats an earlier one.

    It does so if the category has the very same players, or the same leaders. People look for their
    club or region by name, so one is left out only if it is everyone, or is another over again.
    """
    is_active = (players.type == rating_type) & ~players.inactive
    active_count = int(is_active.sum())
    lengths = _list_lengths(active_count)
    columns = {category.ranked_by for category in categories}
    figures_by_column = {column: fill_blanks(getattr(players, column), 0) for column in columns}
    earlier_members = set()
    earlier_leaders = set()
    for category in categories:
        figures = figures_by_column[category.ranked_by]
        rows = category.rows[is_active[category.rows]]
        rows = rows[argsort_by_keys(-figures[rows])]
        ranks = ranks_of_sorted(figures[rows])
        count = _count_leaders(ranks, lengths[category.length_key])
        is_apart = category.is_local and len(rows) < active_count
        members = (category.ranked_by, is_apart, rows.tobytes())
        leaders = (category.ranked_by, rows[:count].tobytes())
        has_same_leaders = leaders in earlier_leaders and not category.is_local
        if members not in earlier_members and not has_same_leaders:
            yield TopRows(rows[:count], [category.name] * count, ranks[:count])
        earlier_members.add(members)
        earlier_leaders.add(leaders)


def _list_lengths(active_count: int) -> dict[str, int]:
    """Returns the length of each kind of top list, for a type with so many active players."""
    settings = load_config("settings.toml")["top_lists"]
    step = sum(active_count >= size for size in settings["from_players"]) - 1
    return {key: lengths[step] for key, lengths in settings["lengths"].items()}


def _count_leaders(ranks: Array, length: int) -> int:
    """Those who tie for the last place are all in, or all out if they would swamp the list."""
    top_ranks = ranks[ranks <= length]
    if 100 * len(top_ranks) > setting("top_lists", "with_ties_percent") * length:
        top_ranks = top_ranks[top_ranks < top_ranks[-1]]
    return len(top_ranks)
