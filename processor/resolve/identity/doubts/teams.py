"""Recognises a table of teams, which looks just like a crosstable except for its names."""

import re

import numpy as np

from processor.model.arrays import Array, split_by_key
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.resolved import Event
from processor.resolve.identity.roster import Roster
from processor.resolve.identity.written_names import has_team_word
from processor.resources import setting
from processor.text.names.folding import folded_words, vocabulary_words

# This matches the last word of `Izmir 1`, `Ankara II` or `Bursa A`.
_TEAM_NUMBER = re.compile(r"\d+|[ivx]+|[a-f]")
_MIN_CLUBS = 2
_MIN_TOWNS = 2
_MAX_TEAMS_PER_TOWN = 3
_EXAMPLE_NAMES = 3


def reject_team_tables(roster: Roster, is_unknown: Array) -> set[int]:
    """Reports an error for each event that seems to be a table of teams, and returns those.

    `is_unknown` marks the entries that no list and no decision shows to be people.
    """
    entries = roster.entries
    unknown_rows = np.flatnonzero(is_unknown)
    entry_counts = np.bincount(entries.event, minlength=len(roster.events))
    rejected_events = set()
    for rows in split_by_key(entries.event[unknown_rows], unknown_rows):
        event = roster.event_of(rows[0])
        names = entries.name[rows]
        # A name with a comma is a person's.
        words_by_name = {name: folded_words(name) for name in names.tolist() if "," not in name}
        if not _looks_like_teams(event, entry_counts[event.number], names, words_by_name):
            continue
        question = Question(
            (DecisionKind.LEAVE_OUT_EVENT, DecisionKind.PEOPLE),
            event=event.unique_name,
            suggestion=Suggestion(DecisionKind.LEAVE_OUT_EVENT),
        )
        examples = list(words_by_name)[:_EXAMPLE_NAMES]
        roster.context.problems.error(
            "teams-not-players", event.location, question, name=event.name, names=examples
        )
        rejected_events.add(event.number)
    return rejected_events


def _looks_like_teams(
    event: Event, entry_count: int, unknown_names: Array, words_by_name: dict[str, list[str]]
) -> bool:
    """Says whether an event's entries are teams, going by their names or by the event's own."""
    is_crosstable = event.origin.is_mirrored
    club_names = [name for name, words in words_by_name.items() if has_team_word(words)]
    numbered_names = [name for name, words in words_by_name.items() if _ends_in_number(words)]
    team_like_count = np.count_nonzero(np.isin(unknown_names, club_names + numbered_names))
    if 100 * team_like_count >= setting("matching", "team_percent") * entry_count:
        # Bursa A, Bursa B and Izmir 1 are teams; Player 1, Player 2 and Player 3 are not.
        towns = {tuple(words_by_name[name][:-1]) for name in numbered_names}
        towns_needed = max(_MIN_TOWNS, len(numbered_names) / _MAX_TEAMS_PER_TOWN)
        if len(club_names) >= _MIN_CLUBS or (is_crosstable and len(towns) >= towns_needed):
            return True

    could_all_be_teams = len(words_by_name) == entry_count
    if not (is_crosstable and could_all_be_teams and _has_team_event_name(event)):
        return False
    return bool(club_names) or _are_mostly_single_words(words_by_name)


def _ends_in_number(words: list[str]) -> bool:
    return len(words) > 1 and bool(_TEAM_NUMBER.fullmatch(words[-1]))


def _has_team_event_name(event: Event) -> bool:
    return not vocabulary_words("team_events").isdisjoint(folded_words(event.name))


def _are_mostly_single_words(words_by_name: dict[str, list[str]]) -> bool:
    single_words = [words for words in words_by_name.values() if len(words) == 1]
    return 2 * len(single_words) > len(words_by_name)
