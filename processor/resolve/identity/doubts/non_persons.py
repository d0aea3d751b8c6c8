"""Asks about newcomers who look like no person: byes, teams, and names behind a start number."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    group_rows,
    map_distinct,
    mask_of_rows,
    split_by_key,
)
from processor.model.codes import LOSS, PLAYED, WIN
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.phrase import phrase
from processor.model.resolved import Games, map_events
from processor.resolve.identity.doubts.teams import reject_team_tables
from processor.resolve.identity.roster import Roster
from processor.resolve.identity.written_names import (
    is_team_name,
    strip_start_number,
    without_personal_details,
)
from processor.resources import setting
from processor.text.names.folding import folded_words, name_key, vocabulary_words

_EXAMPLE_NAMES = 3


def ask_about_non_persons(roster: Roster, games: Games, has_played: Array) -> Array:
    """Asks once for each cause, and returns a mask of the entries that the questions are about."""
    entries = roster.entries
    has_people = map_events(roster.events, lambda event: event.decisions.has_people, bool)
    is_newcomer = roster.player_of_entry >= roster.listed_count
    is_open = is_newcomer & ~roster.is_decided & ~has_people[entries.event] & (entries.name != "")
    is_in_team_table = np.isin(entries.event, list(reject_team_tables(roster, is_open)))
    rows = np.flatnonzero(is_open & has_played & ~roster.is_left_out & ~is_in_team_table)

    names = entries.name[rows]
    is_numbered = map_distinct(names, strip_start_number) != names
    numbered_rows = rows[is_numbered]
    _ask_about_numbers(roster, numbered_rows)

    rows = without_personal_details(entries, rows[~is_numbered])
    is_team = map_distinct(entries.name[rows], is_team_name, bool)
    team_rows = rows[is_team]
    lone_teams = _ask_about_teams(roster, team_rows)

    sign_by_entry = _find_byes(roster, games, rows[~is_team & (entries.rating[rows] <= 0)])
    _ask_about_names(roster, sign_by_entry | dict.fromkeys(lone_teams, "team"))
    asked_rows = np.array([*numbered_rows, *team_rows, *sign_by_entry], int)
    is_asked: Array = is_in_team_table | mask_of_rows(asked_rows, len(entries))
    return is_asked


def _distinct_names(roster: Roster, rows: Iterable[int]) -> list[str]:
    return list(dict.fromkeys(roster.entries.name[list(rows)].tolist()))


def _ask_about_numbers(roster: Roster, rows: Array) -> None:
    """Asks once for each file, since all its names were written or read in the same way."""
    rows_by_file = defaultdict(list)
    for entry in rows.tolist():
        rows_by_file[roster.event_of(entry).location.file].append(entry)
    for file, file_rows in rows_by_file.items():
        names = _distinct_names(roster, file_rows)
        question = Question(
            (DecisionKind.DROP_NUMBERS, DecisionKind.PEOPLE, DecisionKind.LEAVE_OUT_EVENT),
            event=file,
            suggestion=Suggestion(DecisionKind.DROP_NUMBERS),
        )
        roster.context.problems.error(
            "numbered-names",
            roster.locate(file_rows),
            question,
            count=len(names),
            names=names[:_EXAMPLE_NAMES],
        )


def _ask_about_teams(roster: Roster, rows: Array) -> list[int]:
    """Asks about each event with several teams among its people, and returns the other entries."""
    lone_teams = []
    for event_rows in split_by_key(roster.entries.event[rows], rows):
        names = _distinct_names(roster, event_rows)
        if len(names) == 1:
            lone_teams += event_rows.tolist()
            continue
        event = roster.event_of(event_rows[0])
        roster.context.problems.error(
            "teams-among-players",
            roster.locate(event_rows.tolist()),
            Question(
                (DecisionKind.NOT_A_PLAYER, DecisionKind.PEOPLE, DecisionKind.LEAVE_OUT_EVENT),
                event=event.unique_name,
                suggestion=Suggestion(DecisionKind.NOT_A_PLAYER),
            ),
            name=event.name,
            names=names,
        )
    return lone_teams


def _ask_about_names(roster: Roster, sign_by_entry: dict[int, str]) -> None:
    """Asks once for each name, in however many events it stands."""
    entries_by_key = defaultdict(list)
    for entry in sign_by_entry:
        entries_by_key[name_key(roster.entries.name[entry])].append(entry)
    for entries in entries_by_key.values():
        name = roster.entries.name[entries[0]]
        question = Question(
            (DecisionKind.NOT_A_PLAYER, DecisionKind.NEW_PLAYER),
            name=name,
            suggestion=Suggestion(DecisionKind.NOT_A_PLAYER),
            event_name=roster.event_of(entries[0]).name,
        )
        sign = phrase(f"sign.{sign_by_entry[entries[0]]}")
        location = roster.locate(entries)
        roster.context.problems.error("not-a-person", location, question, name=name, sign=sign)


def _find_byes(roster: Roster, games: Games, rows: Array) -> dict[int, str]:
    """Returns the entries among `rows` that may be byes, each with the key of what shows it."""
    if not len(rows):
        return {}
    entries = roster.entries
    is_game = (games.status == PLAYED) & (games.white != NO_ROW) & (games.black != NO_ROW)
    game_rows = np.flatnonzero(is_game & np.isin(games.event, entries.event[rows]))
    games_by_event = {
        games.event[event_rows[0]]: event_rows
        for event_rows in split_by_key(games.event[game_rows], game_rows)
    }
    # Whoever may be a listed player is asked about as such.
    entries_in_doubt = {doubt.entry for doubt in roster.doubts}
    sign_by_entry = {}
    for event_entries in split_by_key(entries.event[rows], rows):
        event_number = entries.event[event_entries[0]]
        if event_number not in games_by_event:
            continue
        field = _Field(roster, games, games_by_event[event_number])
        for entry in event_entries.tolist():
            if entry not in entries_in_doubt and (sign := field.sign_of_bye(entry)):
                sign_by_entry[entry] = sign
    return sign_by_entry


class _Field:
    """One event's played games, side by side, among which a bye stands out."""

    def __init__(self, roster: Roster, games: Games, rows: Array) -> None:
        self.roster = roster
        self.entry = np.concatenate([games.white[rows], games.black[rows]])
        self.player = roster.player_of_entry[self.entry]
        self.opponent = np.roll(self.player, len(rows))
        self.round = np.tile(games.round[rows], 2)
        self.scores_by_player = defaultdict(list)
        scores = np.concatenate([games.white_score[rows], games.black_score[rows]])
        for player, score in zip(self.player.tolist(), scores.tolist(), strict=True):
            self.scores_by_player[player].append(score)

    def sign_of_bye(self, entry: int) -> str:
        """Returns the key of what makes an entry look like a bye, or a blank if nothing does."""
        name = self.roster.entries.name[entry]
        is_bye_word = list(map(_is_bye_word, folded_words(name)))
        if all(is_bye_word):
            return "bye_wording"
        player = int(self.roster.player_of_entry[entry])
        scores = self.scores_by_player[player]
        # A file may give a round that was sat out as a lone 0, and the "opponent" then wins it.
        if WIN in scores and not (name.islower() and self._is_written_oddly(name, player)):
            return ""
        if any(is_bye_word):
            return "bye_wording"
        if self._players_twice_in_a_round == {player}:
            return "twice_in_a_round"
        if len(scores) < setting("matching", "bye_losses") or set(scores) != {LOSS}:
            return ""
        # A beginner may lose every game and have no rating or ID, so the name must be odd too.
        is_odd_one_out = self._unknown_players == {player} and self._is_written_oddly(name, player)
        return "always_loses" if is_odd_one_out or self._unnumbered_players == {player} else ""

    @cached_property
    def _players_twice_in_a_round(self) -> set[int]:
        """Returns those who meet two opponents in one round."""
        sides = np.flatnonzero(self.round != "")
        _, firsts = group_rows(self.player[sides], self.round[sides], self.opponent[sides])
        sides = sides[firsts]
        groups, _ = group_rows(self.player[sides], self.round[sides])
        return set(self.player[sides[np.bincount(groups)[groups] > 1]].tolist())

    @cached_property
    def _unnumbered_players(self) -> set[int]:
        return set(self.player[self.roster.entries.start_number[self.entry] == 0].tolist())

    @cached_property
    def _unknown_players(self) -> set[int]:
        """Returns those who are on no list, and have neither a rating nor an ID."""
        entries = self.roster.entries
        is_bare = (entries.rating[self.entry] <= 0) & (entries.id[self.entry] == "")
        return set(self.player[is_bare & (self.player >= self.roster.listed_count)].tolist())

    @cached_property
    def _players_by_shape(self) -> dict[tuple[bool, ...], set[int]]:
        players_by_shape = defaultdict(set)
        for entry in np.unique(self.entry).tolist():
            shape = _shape_of(self.roster.entries.name[entry])
            players_by_shape[shape].add(int(self.roster.player_of_entry[entry]))
        return players_by_shape

    def _is_written_oddly(self, name: str, player: int) -> bool:
        """Says whether nobody else's name is written in the same way."""
        return self._players_by_shape[_shape_of(name)] == {player}


def _is_bye_word(word: str) -> bool:
    return word in vocabulary_words("bye") or word in vocabulary_words("no_player")


def _shape_of(name: str) -> tuple[bool, ...]:
    """Returns how a name is written: with a comma, in one word, or partly in small letters."""
    words = name.split()
    return "," in name, len(words) == 1, any(word.islower() for word in words)
