"""The newcomers whom the officer has declared while typing, about whom nothing is asked."""

import numpy as np

from processor.model.decisions import Decision, DecisionKind
from processor.resolve.decisions import Decisions, make_local_id
from processor.resolve.events import Schedule
from processor.resolve.lists import MergedLists
from processor.text.names.folding import name_key


def plain_local_id(name: str) -> str:
    """Returns the ID that a newcomer of this name gets from any file, if they have no namesake."""
    return make_local_id("L", name_key(name))


def declare_newcomers(schedule: Schedule, lists: MergedLists, decisions: Decisions) -> None:
    """Takes each mark of a newcomer for the decision `new player` about that ID in that event.

    It is about the ID, since the event may have a listed namesake too.
    """
    entries = schedule.entries
    rows = np.flatnonzero(entries.is_newcomer)
    marks = zip(entries.event[rows].tolist(), entries.id[rows], strict=True)
    for event_number, player_id in dict.fromkeys(marks):
        if not player_id or decisions.canonical_id(player_id) in lists.id_index:
            continue
        event = schedule.events[event_number]
        decision = Decision(
            DecisionKind.NEW_PLAYER, id=player_id, event=event.address, file=event.location.file
        )
        decisions.in_force.append(decision)
        decisions.mark_used(decision)
