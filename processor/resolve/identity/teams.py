"""A table of teams looks just like a crosstable, but for its names."""

import re

import numpy as np

from processor.model.arrays import split_by
from processor.model.decisions import Answer, Question, Suggestion
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names import known_words, words_of

_NUMBERED = re.compile(r"\d+|[ivx]+|[a-f]")
_FEWEST = 2


def refuse_teams(roster: Roster) -> set[int]:
    """Gives the events refused."""
    entries, refused = roster.entries, set()
    strangers = np.flatnonzero((roster.player >= roster.listed) & ~roster.decided & (entries.name != ""))
    sizes = np.bincount(entries.event, minlength=len(roster.events))
    for rows in split_by(entries.event[strangers], strangers):
        event = roster.event_of(rows[0])
        names = {name: words_of(name) for name in entries.name[rows].tolist() if "," not in name}
        clubs = [name for name, words in names.items() if not known_words("teams").isdisjoint(words)]
        numbered = [name for name, words in names.items() if len(words) > 1 and _NUMBERED.fullmatch(words[-1])]
        like_teams = np.count_nonzero(np.isin(entries.name[rows], clubs + numbered))
        if len(clubs) >= _FEWEST and 100 * like_teams >= setting("matching", "team_percent") * sizes[event.number]:
            ask = Question((Answer.LEAVE_OUT_EVENT,), event=event.handle, suggestion=Suggestion(Answer.LEAVE_OUT_EVENT))
            roster.context.problems.error("teams-not-players", event.where, ask, name=event.name, names=clubs[:3])
            refused.add(event.number)
    return refused
