"""Top lists for the public, and who has reached a title's rating."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.report.public import PublicList, PublicTop, TitlesTable
from processor.report.ratings import ranks_of_sorted
from processor.report.top_lists import select_top_rows
from processor.resources import load_config, setting
from processor.text.names.collation import Alphabet, alphabetical_ranks


def public_top_table(
    listed: PublicList, born: Array, period: Month, alphabet: Alphabet
) -> PublicTop:
    """The officer's top lists, and then each club's and region's. `born` is by row; 0 keeps one out of the ages."""
    rows, names, rank = select_top_rows(replace(listed, birth_year=born), period)
    parts = [replace(PublicTop.from_table(listed.rows(rows)), category=names, rank=rank)]
    for column in (PublicList.club, PublicList.region):
        rows = np.flatnonzero(~listed.inactive & (listed[column] != ""))
        group, first = group_rows(listed[column][rows], listed.type[rows])
        place = alphabetical_ranks(listed[column][rows[first]], np.arange(len(first)), alphabet)[
            group
        ]
        chosen, ranked = [np.arange(0)], [np.arange(0)]
        for own in split_by_key(place, rows):
            rank = ranks_of_sorted(listed.rating[own])
            chosen.append(own[rank <= setting("ready_lists", "of_a_club")])
            ranked.append(rank[: len(chosen[-1])])
        members = listed.rows(np.concatenate(chosen))
        names = [phrase(f"category.{column.name}", name=name) for name in members[column]]
        parts.append(
            replace(PublicTop.from_table(members), category=names, rank=np.concatenate(ranked))
        )
    return PublicTop.concat(parts)


def titles_table(listed: PublicList) -> TitlesTable:
    """On this list, under FIDE's rules: the highest title of each kind that a player has not got yet."""
    rules = load_config("titles.toml")
    players = listed.rows(
        (listed.type == STANDARD) & (listed.games > 0) & (listed.total_games >= rules["games"])
    )
    before = np.where(np.isnan(players.change), 0, players.rating - players.change)
    before[players.total_games - players.games < rules["games"]] = 0
    parts = []
    for kind, higher, may in (
        ("open", rules["higher"], True),
        ("women", [*rules["higher"], *rules["higher_for_women"]], players.sex == "F"),
    ):
        settled = np.isin(players.title, higher)
        for title, rating in rules[kind].items():
            settled |= players.title == title
            reached = may & ~settled & (players.rating >= rating)
            parts.append(
                replace(
                    TitlesTable.from_table(players.rows(reached & (before < rating))), title=title
                )
            )
            settled |= reached
    return TitlesTable.concat(parts)
