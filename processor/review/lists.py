"""Finds lists that were needed and not supplied, and files whose ratings differ from the list's."""

from collections import defaultdict

import numpy as np

from processor.model.codes import (
    NOT_GIVEN,
    RATED_EVENT_STATUSES,
    STANDARD,
    GameStatus,
    RatingSource,
)
from processor.model.months import Month, nearest_known_month
from processor.model.phrase import type_phrase
from processor.model.problems import Problems
from processor.model.ratings import RatingLists
from processor.model.resolved import RatedMonth, map_events
from processor.rules.editions import Rules


def check_lists_in_force(month: RatedMonth, problems: Problems) -> None:
    """Warns where another month's list had to stand in for the one in force."""
    period = month.resolved.period
    supplied_months_by_type = {
        rating_type: [list_month for list_month in rated_type.lists if list_month < period]
        for rating_type, rated_type in month.by_type.items()
    }
    for rating_type in month.by_type:
        _warn_of_missing_lists(month, rating_type, supplied_months_by_type, problems)
        latest_month = max(supplied_months_by_type[rating_type])
        latest_of_any_type = max(max(months) for months in supplied_months_by_type.values())
        if latest_month < latest_of_any_type:
            problems.warn(
                "list-behind",
                type=type_phrase(rating_type),
                month=latest_month,
                previous=period.previous,
            )


def check_lists_can_grow(month: RatedMonth, problems: Problems) -> None:
    """Warns, as a list starts from zero, if nobody has a rating by which others could earn one."""
    for rating_type, rated_type in month.by_type.items():
        # The count includes the new list.
        starts_now = month.resolved.is_from_zero and len(rated_type.lists) == 2
        statuses = rated_type.sides.status
        played_statuses = statuses[np.isin(statuses, RATED_EVENT_STATUSES)]
        if starts_now and set(np.unique(played_statuses)) == {GameStatus.BOTH_UNRATED}:
            problems.warn("nobody-rated", type=type_phrase(rating_type))


def _warn_of_missing_lists(
    month: RatedMonth,
    rating_type: str,
    supplied_months_by_type: dict[str, list[Month]],
    problems: Problems,
) -> None:
    """Warns of each missing list that this type's games need, which may be a standard list."""
    events = month.resolved.events
    rated_type = month.by_type[rating_type]
    sides = rated_type.sides
    is_played = np.isin(sides.status, RATED_EVENT_STATUSES)
    needs_a_list = is_played & (sides.source != RatingSource.PRINTED)
    masks_by_list_type = {rating_type: needs_a_list}
    if rating_type != STANDARD:
        masks_by_list_type[STANDARD] = needs_a_list & (sides.source == RatingSource.STANDARD)

    for list_type, needs_this_type in masks_by_list_type.items():
        for needed_month in map(Month, np.unique(sides.list_in_force[needs_this_type])):
            supplied_months = supplied_months_by_type[list_type]
            if needed_month in supplied_months:
                continue
            if list_type != rating_type and needed_month not in rated_type.lists:
                # The games' own type lacks this month too, which has been reported already.
                continue
            needs_this_list = needs_this_type & (sides.list_in_force == needed_month)
            event_numbers = np.unique(sides.event[needs_this_list])
            is_past = needed_month < month.resolved.period
            # A federation that began from zero has no other list to give.
            report = problems.note if is_past and month.resolved.is_from_zero else problems.warn
            report(
                "list-not-supplied" if is_past else "list-not-yet",
                type=type_phrase(list_type),
                wanted=needed_month,
                used=nearest_known_month(supplied_months, needed_month),
                names=sorted(events[number].name for number in event_numbers),
            )


def check_printed_ratings(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    """Notes the players whose rating in an event's file is not the one on the list in force."""
    events = month.resolved.events
    period = month.resolved.period
    identified = month.resolved.identified
    entries = identified.entries
    player_by_entry = identified.player_by_entry
    earlier_lists = _lists_before_period(month)
    event_types = map_events(events, lambda event: "" if event.is_left_out else event.type, object)
    start_months = map_events(
        events, lambda event: Month.from_date(event.effective_start(period)), np.int32
    )
    type_by_entry = event_types[entries.event]
    month_by_entry = start_months[entries.event]
    is_comparable = (entries.rating != NOT_GIVEN) & ~identified.is_guest[player_by_entry]

    mismatches_by_event: dict[int, set[str]] = defaultdict(set)
    for rating_type in month.by_type:
        edition = rules.edition_for_list(rating_type, period)
        rows = np.flatnonzero((type_by_entry == rating_type) & is_comparable)
        list_ratings, is_from_standard = earlier_lists.effective_ratings(
            rating_type, month_by_entry[rows], player_by_entry[rows], edition.standard_start.applies
        )
        printed_ratings = entries.rating[rows]
        # A printed rating under the floor means that the player is unrated. That is no mismatch if
        # they only have a standard rating standing in for this type.
        differs = np.where(
            printed_ratings >= edition.floor.rating,
            printed_ratings != list_ratings,
            (list_ratings > 0) & ~is_from_standard,
        )
        mismatches = zip(rows[differs].tolist(), list_ratings[differs].tolist(), strict=True)
        for row, list_rating in mismatches:
            name = identified.players.name[player_by_entry[row]]
            mismatch = f"{name} ({entries.rating[row]} / {list_rating})"
            mismatches_by_event[int(entries.event[row])].add(mismatch)

    for number, names in sorted(mismatches_by_event.items()):
        event = events[number]
        problems.note("printed-rating", event.location, name=event.name, names=sorted(names))


def _lists_before_period(month: RatedMonth) -> RatingLists:
    lists_by_type = {}
    for rating_type, rated_type in month.by_type.items():
        lists_by_type[rating_type] = {
            list_month: rating_list
            for list_month, rating_list in rated_type.lists.items()
            if list_month < month.resolved.period
        }
    return RatingLists(lists_by_type)
