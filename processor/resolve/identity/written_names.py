"""Knows the names that are not simply a person's, and applies the decisions about them."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct, take_or_default
from processor.model.codes import LOSS, GameStatus
from processor.model.decisions import DecisionKind
from processor.model.inputs import Entries, Players
from processor.model.resolved import map_events
from processor.resolve.answers.targets import applies_to_event
from processor.resolve.decisions import Decisions
from processor.resolve.events import Schedule
from processor.text.names.folding import (
    folded_words,
    name_key,
    strip_title_and_club,
    vocabulary_words,
)
from processor.text.names.index import NameIndex

# This matches the start of `12 Alder,Ann`, `12. Alder`, `(12) Alder` and `12Alder`, but not of
# `1/2 bye` or `2nd team`.
_START_NUMBER = re.compile(r"[#(\[]?\d{1,4}(?:[\s.:)\]-]+(?=[^\W\d])|(?=[^\W\da-z][^\W\dA-Z]))")
_MAX_INITIALS = 3


def strip_start_number(name: str) -> str:
    """Turns `12 Alder,Ann` into `Alder,Ann`."""
    match = _START_NUMBER.match(name)
    return name[match.end() :] if match else name


def has_team_word(words: list[str]) -> bool:
    return any(word in vocabulary_words("teams") or word.endswith("spor") for word in words)


def is_team_name(name: str) -> bool:
    """Says whether a name has a word such as "Club", apart from a player's club in brackets.

    Initials count only as `SK` and not as `Sk`, which is short for Sheikh.
    """
    words = strip_title_and_club(name).split()
    words = [word for word in words if len(word) > _MAX_INITIALS or not word.istitle()]
    return has_team_word(folded_words(" ".join(words)))


def without_personal_details(entries: Entries, rows: Array) -> Array:
    """Returns those of the rows that have no ID, no year of birth and no comma in the name."""
    has_details = (entries.id[rows] != "") | (entries.national_id[rows] != "")
    rows = rows[~has_details & (entries.birth_year[rows] == 0)]
    bare_rows: Array = rows[map_distinct(entries.name[rows], lambda name: "," not in name, bool)]
    return bare_rows


def apply_name_decisions(schedule: Schedule, listed: Players, decisions: Decisions) -> Schedule:
    """Takes the numbers off the names, and removes whoever is no player, where that is decided."""
    entries = schedule.entries
    is_numbered = map_events(schedule.events, lambda event: event.decisions.drops_numbers, bool)
    if is_numbered.any():
        rows = np.flatnonzero(is_numbered[entries.event])
        names = entries.name.copy()
        names[rows] = map_distinct(names[rows], strip_start_number)
        schedule = replace(schedule, entries=replace(entries, name=names))
    is_bye = _find_non_players(schedule, listed, decisions)
    return _turn_into_byes(schedule, is_bye) if is_bye.any() else schedule


def _find_non_players(schedule: Schedule, listed: Players, decisions: Decisions) -> Array:
    """Marks the entries that a decision says are no players. Whoever has an ID stays one."""
    entries = schedule.entries
    is_bye = np.zeros(len(entries), bool)
    rulings = list(decisions.of_kind(DecisionKind.NOT_A_PLAYER))
    if not rulings:
        return is_bye
    rows_without_id = np.flatnonzero(entries.id == "")
    keys = map_distinct(entries.name[rows_without_id], name_key)
    for decision in rulings:
        is_named_event = map_events(schedule.events, partial(applies_to_event, decision), bool)
        is_in_event = is_named_event[entries.event[rows_without_id]]
        if decision.name:
            rows = rows_without_id[is_in_event & (keys == name_key(decision.name))]
        else:
            rows = _find_unlisted_teams(entries, rows_without_id[is_in_event], listed)
        if len(rows):
            decisions.mark_used(decision)
            is_bye[rows] = True
    return is_bye


def _find_unlisted_teams(entries: Entries, rows: Array, listed: Players) -> Array:
    rows = without_personal_details(entries, rows)
    rows = rows[map_distinct(entries.name[rows], is_team_name, bool)]
    if not len(rows):
        return rows
    names = entries.name[rows]
    namesakes_by_name = NameIndex(listed.name).find_namesakes(names)
    team_rows: Array = rows[map_distinct(names, lambda name: not namesakes_by_name[name], bool)]
    return team_rows


def _turn_into_byes(schedule: Schedule, is_bye: Array) -> Schedule:
    """Removes these entries. Their opponents keep their scores, and stand in White's place."""
    games = schedule.games
    new_entries = np.where(is_bye, NO_ROW, np.cumsum(~is_bye) - 1).astype(games.white.dtype)
    white = take_or_default(new_entries, games.white, NO_ROW)
    black = take_or_default(new_entries, games.black, NO_ROW)
    white_is_bye = take_or_default(is_bye, games.white, False)
    has_bye = white_is_bye | take_or_default(is_bye, games.black, False)
    games = replace(
        games,
        white=np.where(white_is_bye, black, white),
        black=np.where(has_bye, NO_ROW, black),
        white_score=np.where(white_is_bye, games.black_score, games.white_score),
        black_score=np.where(has_bye, LOSS, games.black_score),
        status=np.where(has_bye, GameStatus.BYE, games.status).astype(games.status.dtype),
        white_row=np.where(white_is_bye, games.black_row, games.white_row),
        white_column=np.where(white_is_bye, games.black_column, games.white_column),
    )
    return replace(schedule, entries=schedule.entries.rows(~is_bye), games=games)
