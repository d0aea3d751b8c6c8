"""Puts the month's events in order, and says which of two copies of an event is the first."""

import re

import numpy as np

from processor.model.arrays import Array, ranks_from_order
from processor.model.months import Month, day_number
from processor.model.resolved import Event
from processor.resolve.repeats.submissions import Submissions

# This matches the address of an event in a numbered copy of a file, such as `a (2).xlsx`,
# `a (2).xlsx #3` or `a (2).zip/b.trf`.
_NUMBERED_COPY = re.compile(r"(?P<stem>.*) \((?P<number>\d{1,4})\)(?P<rest>\.\w+(?:/.*| #\d+)?)")


def copy_order(address: str) -> tuple[str, int]:
    """Returns a sort key that puts `a.xlsx` before `a (2).xlsx`.

    That is how a second file of one name is saved.
    """
    if match := _NUMBERED_COPY.fullmatch(address):
        return match["stem"] + match["rest"], int(match["number"])
    return address, 0


def make_event_keys(events: list[Event], period: Month) -> list[str]:
    """Returns a key such as 2026-01/00007 for each event, numbered in order of start.

    The keys also decide which of a player's events is the first.
    """

    def start_order(event: Event) -> tuple[object, ...]:
        return (
            event.effective_start(period),
            day_number(event.end),
            event.name,
            event.type,
            event.location.file,
            event.origin.addresses.sheet,
        )

    events_in_order = sorted(events, key=start_order)
    position_by_event = {
        event.number: position for position, event in enumerate(events_in_order, start=1)
    }
    return [f"{period}/{position_by_event[event.number]:05}" for event in events]


def rank_submissions(events: list[Event], submissions: Submissions) -> Array:
    """Returns each submission's rank. Of two copies, the one with the lower rank is the first.

    What was rated before comes first, and then the copy that says the most.
    """

    def precedence(index: int) -> tuple[object, ...]:
        submission = submissions.all[index]
        return (
            submission.is_left_out,
            submission.may_be_excerpt,
            not submission.start,
            -submissions.game_counts[index],
            not submission.name,
            submission.start,
            copy_order(events[index].address),
        )

    indexes = range(len(submissions.all))
    remembered = [index for index in indexes if submissions.all[index].memory_key]
    this_month = [index for index in indexes if not submissions.all[index].memory_key]
    order = remembered + sorted(this_month, key=precedence)
    return ranks_from_order(np.array(order, int))
