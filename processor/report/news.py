"""Makes the top lists for the public, and finds who has reached the rating for a title."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.report.fields import ReportColumn
from processor.model.report.public import PublicList, PublicTop, TitlesTable
from processor.report.top_lists import Category, select_top_rows
from processor.resources import load_config
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks


def public_top_table(
    rating_list: PublicList, birth_years: Array, period: Month, alphabet: Alphabet
) -> PublicTop:
    """Returns the officer's top lists, followed by each club's and each region's.

    `birth_years` has one for each row of the list. A 0 keeps the player out of the age groups.
    """
    local_categories = [
        *_local_categories(rating_list, PublicList.club, alphabet),
        *_local_categories(rating_list, PublicList.region, alphabet),
    ]
    top = select_top_rows(replace(rating_list, birth_year=birth_years), period, local_categories)
    top_players = PublicTop.from_table(rating_list.rows(top.rows))
    return replace(top_players, category=top.categories, rank=top.ranks)


def _local_categories(
    rating_list: PublicList, column: ReportColumn, alphabet: Alphabet
) -> Iterator[Category]:
    """Yields the clubs or the regions, whichever the `column` holds, in alphabetical order."""
    names = rating_list[column]
    rows = np.flatnonzero(names != "")
    group_by_row, first_rows = group_rows(names[rows])
    group_order = alphabetical_ranks(names[rows[first_rows]], np.arange(len(first_rows)), alphabet)
    for member_rows in split_by_key(group_order[group_by_row], rows):
        name = phrase(f"category.{column.name}", name=names[member_rows[0]])
        yield Category(name, column.name, member_rows, is_local=True)


def titles_table(rating_list: PublicList) -> TitlesTable:
    """Returns who has reached a title's rating on this list, under FIDE's rules.

    A player is shown with the highest open title, and the highest women's title, that they have
    not got yet.
    """
    rules = load_config("titles.toml")
    has_played = (rating_list.type == STANDARD) & (rating_list.games > 0)
    players = rating_list.rows(has_played & (rating_list.total_games >= rules["games"]))
    old_ratings = np.where(np.isnan(players.change), 0, players.rating - players.change)
    # A rating is not reached until it rests on enough games.
    old_ratings[players.total_games - players.games < rules["games"]] = 0

    may_gain_open_title = ~np.isin(players.title, rules["higher"])
    has_higher_title = np.isin(players.title, [*rules["higher"], *rules["higher_for_women"]])
    may_gain_womens_title = (players.sex == "F") & ~has_higher_title
    return TitlesTable.concat(
        [
            *_find_new_titles(players, old_ratings, may_gain_open_title, rules["open"]),
            *_find_new_titles(players, old_ratings, may_gain_womens_title, rules["women"]),
        ]
    )


def _find_new_titles(
    players: PublicList, old_ratings: Array, is_eligible: Array, rating_by_title: dict[str, int]
) -> list[TitlesTable]:
    """Returns, for each title, who has just reached it. The titles are given highest first."""
    tables = []
    for title, title_rating in rating_by_title.items():
        is_eligible = is_eligible & (players.title != title)
        has_reached = is_eligible & (players.rating >= title_rating)
        candidates = players.rows(has_reached & (old_ratings < title_rating))
        tables.append(replace(TitlesTable.from_table(candidates), title=title))
        is_eligible = is_eligible & ~has_reached
    return tables
