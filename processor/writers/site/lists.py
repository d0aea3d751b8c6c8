"""Makes a month's rating lists as the site loads them."""

from collections import defaultdict
from typing import Any

import numpy as np

from processor.model.arrays import Array, factorize, map_distinct, split_by_key
from processor.model.codes import RATING_TYPES
from processor.model.report.fields import fill_blanks
from processor.model.report.public import PublicList
from processor.resources import load_config, setting


def split_by_type(rating_list: PublicList) -> dict[str, PublicList]:
    """Returns the list of each rating type in which anyone is rated."""
    return {
        rating_type: rating_list.rows(rating_list.type == rating_type)
        for rating_type in RATING_TYPES
        if rating_type in rating_list.type
    }


def age_filters() -> dict[str, list[str]]:
    """Returns the age groups that each age filter takes in: U12 has U10, and 50+ has 65+."""
    settings = load_config("settings.toml")["ready_lists"]
    juniors = [f"U{age}" for age in sorted(settings["junior_ages"])]
    seniors = [f"{age}+" for age in sorted(settings["senior_ages"])]
    groups_by_filter = {group: juniors[: place + 1] for place, group in enumerate(juniors)}
    return groups_by_filter | {group: seniors[place:] for place, group in enumerate(seniors)}


def list_rows(rating_list: PublicList) -> list[tuple[Any, ...]]:
    """Returns the rows without names and clubs, which all the months' lists share."""
    columns = (
        rating_list.id,
        fill_blanks(rating_list.rank, 0).tolist(),
        fill_blanks(rating_list.rating, 0).tolist(),
        fill_blanks(rating_list.change, 0).tolist(),
        fill_blanks(rating_list.games, 0).tolist(),
        rating_list.inactive.astype(int).tolist(),
        rating_list.age_group,
        rating_list.title,
    )
    return list(zip(*columns, strict=True))


def places_by_id(rating_list: PublicList) -> dict[str, list[tuple[dict[str, str], int, int]]]:
    """Returns each active player's places on one type's list, as filters, rank and count.

    The groups are all the active players, the women, the player's age group and their club.
    """
    active = rating_list.rows(~rating_list.inactive)
    is_woman = active.sex == "F"
    everyone = np.arange(len(active))
    # Each group has its filters, its rows, and the rows of those whose own group it is.
    groups = [({}, everyone, everyone), ({"sex": "F"}, everyone[is_woman], everyone[is_woman])]
    for age, age_groups in age_filters().items():
        is_member = map_distinct(active.age_group, age_groups.__contains__, bool)
        is_own = active.age_group == age
        groups.append(({"age": age}, everyone[is_member], everyone[is_own]))
        women = (everyone[is_member & is_woman], everyone[is_own & is_woman])
        groups.append(({"age": age, "sex": "F"}, *women))
    club_numbers, _ = factorize(active.club)
    for rows in split_by_key(club_numbers, everyone):
        if club := active.club[rows[0]]:
            groups.append(({"club": club}, rows, rows))

    places = defaultdict(list)
    weakness = -fill_blanks(active.rating, 0)
    for filters, rows, own_rows in groups:
        ranks = np.searchsorted(np.sort(weakness[rows]), weakness[own_rows]) + 1
        for player_id, rank in zip(active.id[own_rows], ranks.tolist(), strict=True):
            places[player_id].append((filters, rank, len(rows)))
    return places


def leader_boards(rating_list: PublicList) -> list[dict[str, Any]]:
    """Returns the front page's top lists of one type. Each is the head of a filtered list."""
    is_woman = rating_list.sex == "F"
    oldest_juniors = f"U{max(load_config('settings.toml')['ready_lists']['junior_ages'])}"
    is_junior = np.isin(rating_list.age_group, age_filters()[oldest_juniors])
    boards = [
        _board("leaders", rating_list, np.ones(len(rating_list), bool), {}),
        _board("top_women", rating_list, is_woman, {"sex": "F"}),
        _board("top_juniors", rating_list, is_junior, {"age": oldest_juniors}),
    ]
    return [board for board in boards if board["rows"]]


def _board(
    name: str, rating_list: PublicList, is_member: Array, filters: dict[str, str]
) -> dict[str, Any]:
    rows = np.flatnonzero(is_member & ~rating_list.inactive)
    top = rating_list.rows(rows[: setting("ready_lists", "on_front_page")])
    return {
        "name": name,
        "filters": filters,
        "rows": list_rows(top),
        "details": list(zip(top.name, top.sex, top.club, top.region, strict=True)),
    }
