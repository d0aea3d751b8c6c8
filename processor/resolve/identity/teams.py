"""A table of teams looks just like a crosstable, but for its names."""

import re

import numpy as np

from processor.model.arrays import split_by_key
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.folding import folded_words, vocabulary_words

_NUMBERED = re.compile(r"\d+|[ivx]+|[a-f]")
_FEWEST, _MOST_OF_A_TOWN = 2, 3


def _has_team_word(words: list[str]) -> bool:
    return any(word in vocabulary_words("teams") or word.endswith("spor") for word in words)


def _one_word_each(names: dict[str, list[str]]) -> bool:
    return 2 * sum(len(words) == 1 for words in names.values()) > len(names)


def reject_team_tables(roster: Roster) -> set[int]:
    """Gives the events refused."""
    entries, refused = roster.entries, set()
    strangers = np.flatnonzero(
        (roster.player_of_entry >= roster.listed_count) & ~roster.is_decided & (entries.name != "")
    )
    sizes = np.bincount(entries.event, minlength=len(roster.events))
    for rows in split_by_key(entries.event[strangers], strangers):
        event = roster.event_of(rows[0])
        names = {
            name: folded_words(name) for name in entries.name[rows].tolist() if "," not in name
        }
        clubs = [name for name, words in names.items() if _has_team_word(words)]
        numbered = [
            name
            for name, words in names.items()
            if len(words) > 1 and _NUMBERED.fullmatch(words[-1])
        ]
        like_teams = np.count_nonzero(np.isin(entries.name[rows], clubs + numbered))
        # Bursa A, Bursa B and Izmir 1 are teams; Player 1, Player 2 and Player 3 are not.
        towns = {tuple(names[name][:-1]) for name in numbered}
        of_towns = event.origin.is_mirrored and len(towns) >= max(
            _FEWEST, len(numbered) / _MOST_OF_A_TOWN
        )
        titled = event.origin.is_mirrored and not vocabulary_words("team_events").isdisjoint(
            folded_words(event.name)
        )
        titled = titled and len(names) == sizes[event.number]
        enough = 100 * like_teams >= setting("matching", "team_percent") * sizes[event.number]
        if (enough and (len(clubs) >= _FEWEST or of_towns)) or (
            titled and (clubs or _one_word_each(names))
        ):
            ask = Question(
                (DecisionKind.LEAVE_OUT_EVENT,),
                event=event.unique_name,
                suggestion=Suggestion(DecisionKind.LEAVE_OUT_EVENT),
            )
            roster.context.problems.error(
                "teams-not-players", event.location, ask, name=event.name, names=list(names)[:3]
            )
            refused.add(event.number)
    return refused
