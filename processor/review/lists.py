"""Lists that were needed and not supplied, and files that print other ratings than the list."""

from collections import defaultdict

import numpy as np

from processor.model.codes import NOT_GIVEN, STANDARD, GameStatus, RatingSource
from processor.model.months import Month, nearest_known_month
from processor.model.phrase import type_phrase
from processor.model.problems import Problems
from processor.model.ratings import RatingLists
from processor.model.resolved import RatedMonth, map_events
from processor.rules.editions import Rules


def check_lists_in_force(month: RatedMonth, problems: Problems) -> None:
    events, period = month.resolved.events, month.resolved.period
    supplied = {
        kind: [own for own in rated.lists if own < period] for kind, rated in month.by_type.items()
    }
    for kind, rated in month.by_type.items():
        sides = rated.sides
        used = (sides.status <= GameStatus.RATING_GAP) & (sides.source != RatingSource.PRINTED)
        needs = {kind: used}
        needs.setdefault(STANDARD, used & (sides.source == RatingSource.STANDARD))
        for of_type, rows in needs.items():
            for wanted in map(Month, np.unique(sides.list_in_force[rows])):
                # A month that this type lacks too has been told of already.
                if wanted not in supplied[of_type] and (of_type == kind or wanted in rated.lists):
                    numbers = np.unique(sides.event[rows & (sides.list_in_force == wanted)])
                    problems.warn(
                        "list-not-supplied" if wanted < period else "list-not-yet",
                        type=type_phrase(of_type),
                        wanted=wanted,
                        used=nearest_known_month(supplied[of_type], wanted),
                        names=sorted(events[number].name for number in numbers),
                    )
        if max(supplied[kind]) < max(map(max, supplied.values())):
            problems.warn(
                "list-behind",
                type=type_phrase(kind),
                month=max(supplied[kind]),
                previous=period.previous,
            )


def check_printed_ratings(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    events, period, field = month.resolved.events, month.resolved.period, month.resolved.identified
    event, printed = field.entries.event, field.entries.rating
    lists = RatingLists(
        {
            kind: {m: own for m, own in rated.lists.items() if m < period}
            for kind, rated in month.by_type.items()
        }
    )
    kinds = map_events(events, lambda own: "" if own.is_left_out else own.type, object)[event]
    months = map_events(events, lambda own: Month.from_date(own.effective_start(period)), np.int32)[
        event
    ]
    found: dict[int, set[str]] = defaultdict(set)
    for kind in month.by_type:
        edition = rules.edition_for_list(kind, period)
        rows = np.flatnonzero(
            (kinds == kind) & (printed != NOT_GIVEN) & ~field.is_guest[field.player_by_entry]
        )
        listed, borrowed = lists.effective_ratings(
            kind, months[rows], field.player_by_entry[rows], edition.standard_start.applies
        )
        differs = np.where(
            printed[rows] >= edition.floor.rating, printed[rows] != listed, (listed > 0) & ~borrowed
        )
        for entry, rating in zip(rows[differs].tolist(), listed[differs].tolist(), strict=True):
            found[int(event[entry])].add(
                f"{field.players.name[field.player_by_entry[entry]]} ({printed[entry]} / {rating})"
            )
    for number, differing in sorted(found.items()):
        problems.note(
            "printed-rating",
            events[number].location,
            name=events[number].name,
            names=sorted(differing),
        )
