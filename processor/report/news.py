"""Makes the top lists for the public, and finds who has reached the rating for a title."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.report.fields import ReportColumn
from processor.model.report.public import PublicList, PublicTop, TitlesTable
from processor.report.ratings import ranks_of_sorted
from processor.report.top_lists import select_top_rows
from processor.resources import load_config, setting
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks


def public_top_table(
    rating_list: PublicList, birth_years: Array, period: Month, alphabet: Alphabet
) -> PublicTop:
    """Returns the officer's top lists, followed by each club's and each region's.

    `birth_years` has one for each row of the list. A 0 keeps the player out of the age groups.
    """
    top = select_top_rows(replace(rating_list, birth_year=birth_years), period)
    top_players = PublicTop.from_table(rating_list.rows(top.rows))
    return PublicTop.concat(
        [
            replace(top_players, category=top.categories, rank=top.ranks),
            _local_top_table(rating_list, PublicList.club, alphabet),
            _local_top_table(rating_list, PublicList.region, alphabet),
        ]
    )


def _local_top_table(
    rating_list: PublicList, column: ReportColumn, alphabet: Alphabet
) -> PublicTop:
    """Returns the best active players of each club or region, whichever the `column` holds."""
    names = rating_list[column]
    rows = np.flatnonzero(~rating_list.inactive & (names != ""))
    # A club has one top list for each rating type, and the clubs come in alphabetical order.
    group_by_row, first_rows = group_rows(names[rows], rating_list.type[rows])
    group_order = alphabetical_ranks(names[rows[first_rows]], np.arange(len(first_rows)), alphabet)
    # These begin with an empty array, since numpy cannot concatenate an empty list.
    top_rows = [np.arange(0)]
    top_ranks = [np.arange(0)]
    for member_rows in split_by_key(group_order[group_by_row], rows):
        ranks = ranks_of_sorted(rating_list.rating[member_rows])
        is_top = ranks <= setting("ready_lists", "of_a_club")
        top_rows.append(member_rows[is_top])
        top_ranks.append(ranks[is_top])
    players = rating_list.rows(np.concatenate(top_rows))
    categories = [phrase(f"category.{column.name}", name=name) for name in players[column]]
    ranks = np.concatenate(top_ranks)
    return replace(PublicTop.from_table(players), category=categories, rank=ranks)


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
