"""Removes from a published month all that must stay private. docs/publishing.md lists it."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from processor.model.arrays import Array, map_distinct, object_array
from processor.model.codes import KCondition, KReason
from processor.model.federation import BirthDisplay, Register, RegisterEntry
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportTable, blank_zeros, fill_blanks
from processor.model.report.public import (
    STAND_IN_DIGITS,
    PersonalTables,
    PublicList,
    UncensoredMonth,
)
from processor.model.report.tables import EventsTable, GamesTable, PlayerTable
from processor.model.resolved import EventStatus
from processor.resources import load_config
from processor.text.names.folding import folded_words, name_key

_Table = TypeVar("_Table", bound=ReportTable)
_EventNumbers = dict[tuple[str, str], str]  # The key is an event's file and its name.


def age_groups(birth_years: Array, period: Month) -> Array:
    """Returns the narrowest of the top lists' age groups that each player is in, or a blank."""
    settings = load_config("settings.toml")["ready_lists"]

    def age_group(birth_year: int) -> str:
        if not birth_year:
            return ""
        age = period.year - birth_year
        for limit in sorted(settings["junior_ages"]):
            if age <= limit:
                return f"U{limit}"
        for limit in sorted(settings["senior_ages"], reverse=True):
            if age >= limit:
                return f"{limit}+"
        return ""

    return map_distinct(birth_years, age_group)


@dataclass(frozen=True)
class PrivacySettings:
    """What a federation keeps private, and the words that the public sees in its place."""

    birth_display: BirthDisplay
    register: Register
    hidden_name: str  # This is shown for a hidden opponent.
    unnamed_event: str  # This is shown for an event that has only its file's name.

    @property
    def hidden_players(self) -> list[RegisterEntry]:
        return [player for player in self.register.values() if player.hidden]

    @property
    def hidden_ids(self) -> set[str]:
        return {
            player_id
            for player in self.hidden_players
            for player_id in (player.id, *player.other_ids)
        }

    def with_names_of(self, players: Players) -> "PrivacySettings":
        """Returns the settings with the names that a report has for the hidden players.

        An event may be named for one of those, even if the register has since corrected it.
        """
        names_by_id = dict(zip(players.id, players.name, strict=True))
        register = {
            player.id: replace(player, aliases=(*player.aliases, names_by_id.get(player.id, "")))
            for player in self.hidden_players
        }
        return replace(self, register=register)


def _make_public_ids(players: Players) -> dict[str, str]:
    """Returns an ID made from the player's name, for each ID that is also a national one."""
    public_ids = {}
    namesake_counts: Counter[str] = Counter()
    for row in np.flatnonzero(players.id == players.national_id).tolist():
        key = name_key(players.name[row])
        namesake_counts[key] += 1
        numbered_name = f"{key}|{namesake_counts[key]}"
        digest = hashlib.sha256(numbered_name.encode("utf-8", "replace")).hexdigest()
        number = int(digest, 16) % 10**STAND_IN_DIGITS
        public_ids[players.id[row]] = f"P{number:0{STAND_IN_DIGITS}}"
    return public_ids


def _number_events(events: EventsTable) -> _EventNumbers:
    """Numbers the events, so that they can be told apart without the names of their files."""
    keys = dict.fromkeys(zip(events.file, events.event, strict=True))
    return {key: str(number) for number, key in enumerate(keys, 1)}


def _look_up_event_numbers(table: EventsTable | GamesTable, event_numbers: _EventNumbers) -> Array:
    """Returns the number of each row's event, or a blank if the event is not public."""
    keys = zip(table.file, table.event, strict=True)
    return object_array(event_numbers.get(key, "") for key in keys)


class Censor:
    """Removes what is private from one month."""

    def __init__(self, month: UncensoredMonth, privacy: PrivacySettings) -> None:
        self._month = month
        self._privacy = privacy
        hidden_ids = privacy.hidden_ids
        # A hidden player's local ID may since have given way to a real one.
        hidden_ids |= {new for old, new in month.former_ids.items() if old in hidden_ids}
        former_ids = {old for old, new in month.former_ids.items() if new in hidden_ids}
        self._hidden_ids = hidden_ids | former_ids
        self._hidden_names = self._find_hidden_names()
        self._public_id_by_id = _make_public_ids(month.players)

    def _find_hidden_names(self) -> list[set[str]]:
        """Returns every name of every hidden player, each as a set of folded words."""
        players = self._month.players
        names = list(players.name[self._is_hidden(players.id)])
        for player in self._privacy.hidden_players:
            names += [player.name, *player.other_names]
        return [set(folded_words(name)) for name in names if folded_words(name)]

    def censor_month(self) -> UncensoredMonth:
        month = self._month
        is_rated = np.isin(month.events.status, [EventStatus.RATED, EventStatus.CONTINUED])
        events = month.events.rows(is_rated)
        event_numbers = _number_events(events)
        public_events = replace(
            events,
            event=map_distinct(events.event, self._censor_event_name),
            file=_look_up_event_numbers(events, event_numbers),
            reason="",
        )
        return UncensoredMonth(
            period=month.period,
            players=self.censor_players(month.players),
            rating_list=self._censor_rating_list(),
            tables=self._censor_personal_tables(event_numbers),
            events=public_events,
            unnamed_events=frozenset(),
            former_ids=self._censor_former_ids(),
            has_custom_rules=month.has_custom_rules,
        )

    def censor_player_rows(self, table: _Table) -> _Table:
        """Drops the hidden players' rows from any table of players, and gives out public IDs."""
        table = table.rows(~self._is_hidden(table[PlayerTable.id]))
        columns = {
            column: self._public_ids(values) if column.name == "id" else values
            for column, values in table.present_columns().items()
        }
        return table.from_columns(columns, len(table))

    def censor_players(self, players: Players) -> Players:
        players = players.rows(~self._is_hidden(players.id))
        shows_birth_year = self._privacy.birth_display is BirthDisplay.YEAR
        return replace(
            players,
            id=self._public_ids(players.id),
            national_id="",
            birth_year=players.birth_year if shows_birth_year else 0,
        )

    def _censor_rating_list(self) -> PublicList:
        rating_list = self._month.rating_list
        shows_birth_year = self._privacy.birth_display is BirthDisplay.YEAR
        shows_age_group = self._privacy.birth_display is not BirthDisplay.NONE
        birth_years = fill_blanks(rating_list.birth_year, 0)
        rating_list = replace(
            rating_list,
            birth_year=blank_zeros(birth_years if shows_birth_year else np.zeros_like(birth_years)),
            age_group=age_groups(birth_years, self._month.period) if shows_age_group else "",
            k_reason=self._censor_k_reasons(rating_list.k_reason),
        )
        return self.censor_player_rows(rating_list)

    def _censor_personal_tables(self, event_numbers: _EventNumbers) -> PersonalTables:
        tables = self._month.tables
        event_by_game = _look_up_event_numbers(tables.games, event_numbers)
        games = replace(tables.games, file=event_by_game, cell="", reason="")
        games = games.rows(event_by_game != "")
        changes = replace(
            tables.changes,
            k_reason=self._censor_k_reasons(tables.changes.k_reason),
            new_k_reason=self._censor_k_reasons(tables.changes.new_k_reason),
        )
        return PersonalTables(
            games=self._censor_games(games),
            changes=self.censor_player_rows(changes),
            first_ratings=self.censor_player_rows(tables.first_ratings),
            pending=self.censor_player_rows(tables.pending),
            first_rating_games=self._censor_games(tables.first_rating_games),
            rule_summaries=tables.rule_summaries,
        )

    def _censor_games(self, games: _Table) -> _Table:
        """Censors any table that has the games' columns for player, opponent and event."""
        opponent_ids = games[GamesTable.opponent_id]
        opponent_names = games[GamesTable.opponent_name]
        is_hidden = self._is_hidden(opponent_ids)
        hidden_name = self._privacy.hidden_name
        new_columns = {
            GamesTable.opponent_id.name: np.where(is_hidden, "", self._public_ids(opponent_ids)),
            GamesTable.opponent_name.name: np.where(is_hidden, hidden_name, opponent_names),
            GamesTable.event.name: map_distinct(games[GamesTable.event], self._censor_event_name),
        }
        return self.censor_player_rows(replace(games, **new_columns))

    def _censor_former_ids(self) -> dict[str, str]:
        """Keeps the changes of ID that involve no hidden player and no national ID."""
        national_ids = set(self._month.players.national_id)
        return {
            old_id: new_id
            for old_id, new_id in self._month.former_ids.items()
            if new_id not in self._hidden_ids
            and old_id not in national_ids
            and new_id not in self._public_id_by_id
        }

    def _censor_event_name(self, event_name: str) -> str:
        """Hides private names: a match may be named for its players, and a file for anything."""
        if event_name in self._month.unnamed_events:
            return self._privacy.unnamed_event
        event_words = set(folded_words(event_name))
        for name_words in self._hidden_names:
            if name_words <= event_words:
                parts = re.split(r"(\W+)", event_name)
                event_name = "".join(
                    "…" if name_words & set(folded_words(part)) else part for part in parts
                )
        return event_name

    def _censor_k_reasons(self, reasons: Array) -> Array:
        """Replaces the reasons for K that say more of a player's age than the federation shows.

        That someone is a junior tells their age, and a step of a federation's own table of K may
        tell more than an age group does.
        """
        birth_display = self._privacy.birth_display
        reveals_age = np.zeros(len(reasons), bool)
        if birth_display is BirthDisplay.NONE:
            reveals_age |= reasons == KReason.JUNIOR.code
        if birth_display is not BirthDisplay.YEAR:
            reveals_age |= map_distinct(reasons, lambda reason: KCondition.AGE_TO in reason, bool)
        return np.where(reveals_age, KReason.LISTED.code, reasons)

    def _is_hidden(self, ids: Array) -> Array:
        return np.fromiter(map(self._hidden_ids.__contains__, ids), bool, len(ids))

    def _public_ids(self, ids: Array) -> Array:
        if not self._public_id_by_id:
            return ids
        return object_array(self._public_id_by_id.get(player_id, player_id) for player_id in ids)
