"""Removes from a published month all that must stay private."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from processor.model.arrays import Array, group_rows, map_distinct, object_array
from processor.model.codes import KCondition, KReason
from processor.model.federation import BirthDisplay
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportTable, blank_zeros, fill_blanks
from processor.model.report.privacy import PublicEvent, bare_id
from processor.model.report.public import (
    PersonalTables,
    PublicList,
    UncensoredMonth,
)
from processor.model.report.standings import EventNumbers, Standings, StandingsTable
from processor.model.report.tables import EventsTable, FirstGamesTable, GamesTable, PlayerTable
from processor.report.event_numbers import number_by_position
from processor.report.privacy.event_names import EventNames
from processor.report.privacy.search import sought_numbers
from processor.report.privacy.settings import PrivacySettings
from processor.report.privacy.standings import withhold_players
from processor.report.standings import select_rated_events
from processor.resources import load_config
from processor.text.names.index import NameIndex

_Table = TypeVar("_Table", bound=ReportTable)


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


def _look_up_event_numbers(
    table: EventsTable | GamesTable | StandingsTable, event_numbers: EventNumbers
) -> Array:
    """Returns the number of each row's event, or a blank if the event is not public."""
    keys = zip(table.file, table.event, strict=True)
    return object_array(str(event_numbers.get(key, "")) for key in keys)


def _discreet_order(games: ReportTable, is_hidden: Array) -> Array:
    """Returns the rows with the hidden opponents last among a player's games of one round.

    An event without rounds is in the opponents' alphabetical order, which would hint at a name.
    """
    if not is_hidden.any():
        return np.arange(len(games))
    round_columns = (GamesTable.id, GamesTable.type, GamesTable.event, GamesTable.round)
    rounds, _ = group_rows(*(games[column] for column in round_columns))
    runs = np.cumsum(np.diff(rounds, prepend=0) != 0)
    shown_columns = (GamesTable.score, GamesTable.opponent_rating)
    shown_figures = (np.where(is_hidden, games[column], 0) for column in shown_columns)
    return np.lexsort((*shown_figures, is_hidden, runs))


def _names_by_id(month: UncensoredMonth) -> dict[str, str]:
    """Returns everyone whom the month could name: its players first, and then its guests."""
    games = month.tables.games
    earlier_games = month.tables.first_rating_games
    players = dict(zip(month.players.id, month.players.name, strict=True))
    guests = dict(zip(earlier_games.opponent_id, earlier_games.opponent_name, strict=True))
    guests.update(zip(games.opponent_id, games.opponent_name, strict=True))
    guests.update(zip(games.id, games.name, strict=True))
    guests.pop("", None)
    return players | {
        guest_id: name for guest_id, name in guests.items() if guest_id not in players
    }


def with_names_of(privacy: PrivacySettings, players: Players) -> PrivacySettings:
    """Returns the settings with the names that a report has for the hidden players.

    An event may be named for one of those, even if the register has since corrected it.
    """
    if not privacy.hidden_players:
        return privacy
    names_by_id = dict(zip(players.id, players.name, strict=True))
    hidden_players = {
        player_id: (*names, *filter(None, [names_by_id.get(player_id)]))
        for player_id, names in privacy.hidden_players.items()
    }
    return replace(privacy, hidden_players=hidden_players)


def expand_ids(
    bare_ids: Collection[str], known_ids: Iterable[str], former_ids: Mapping[str, str]
) -> set[str]:
    """Returns the known IDs that have these bare forms, with all their players' other IDs."""
    all_ids = (*known_ids, *former_ids, *former_ids.values())
    ids = {player_id for player_id in all_ids if bare_id(player_id) in bare_ids}
    ids |= {new_id for old_id, new_id in former_ids.items() if old_id in ids}
    return ids | {old_id for old_id, new_id in former_ids.items() if new_id in ids}


class Censor:
    """Removes what is private from one month.

    If the month is from a replaced report, `present_ids` are those that the latest list knows.
    """

    def __init__(
        self,
        month: UncensoredMonth,
        privacy: PrivacySettings,
        event_numbers: EventNumbers | None = None,
        present_ids: Collection[str] | None = None,
    ) -> None:
        self._month = month
        self._present_ids = present_ids
        self._event_numbers = event_numbers or number_by_position(month.events)
        self._privacy = privacy
        self._names_by_id = _names_by_id(month)
        self.hidden_names_by_id = self._find_hidden_players()
        self._national_ids = privacy.national_ids.union(month.players.national_id) - {""}
        self._stand_ins_by_id = self._give_stand_ins()
        self._event_names = EventNames(
            month, privacy, self.hidden_names_by_id, sought_numbers(self.private_ids)
        )

    def _find_hidden_players(self) -> dict[str, set[str]]:
        """Returns every ID of every hidden player, with all the names that go with it."""
        month = self._month
        hidden_names_by_id = {
            player_id: set(names) for player_id, names in self._privacy.hidden_players.items()
        }
        if not hidden_names_by_id:
            return {}
        bare_ids = set(map(bare_id, hidden_names_by_id))
        hidden_ids = expand_ids(bare_ids, self._names_by_id, month.former_ids)
        for player_id in sorted(hidden_ids):
            names = hidden_names_by_id.setdefault(player_id, set())
            names.update(filter(None, [self._names_by_id.get(player_id)]))

        for stranger_id in self._find_like_named_strangers(hidden_names_by_id):
            hidden_names_by_id.setdefault(stranger_id, set()).add(self._names_by_id[stranger_id])
        return hidden_names_by_id

    def _find_like_named_strangers(self, hidden_names_by_id: dict[str, set[str]]) -> list[str]:
        """Returns those who are none of today's players, and whose names could be a hidden one.

        They are the guests, whose IDs differ from file to file, and anyone whom only a replaced
        list has. Only a player's ID tells them from a namesake.
        """
        month = self._month
        player_ids = {*month.players.id, *month.former_ids}
        if self._present_ids is not None:
            player_ids.intersection_update(self._present_ids)
        shown_ids = set(map(bare_id, self._privacy.shown_ids))
        other_ids = sorted(self._names_by_id.keys() - player_ids)
        stranger_ids = [other_id for other_id in other_ids if bare_id(other_id) not in shown_ids]
        index = NameIndex([self._names_by_id[stranger_id] for stranger_id in stranger_ids])
        hidden_names = {name for names in hidden_names_by_id.values() for name in names}
        rows = chain.from_iterable(index.find_alike(hidden_names).values())
        return [stranger_ids[row] for row in sorted(set(rows))]

    def _give_stand_ins(self) -> dict[str, str]:
        """Returns the stand-in for each of the month's private IDs, a former one included."""
        privacy = self._privacy

        def is_private(player_id: str) -> bool:
            return privacy.id_policy.is_private(player_id, self._national_ids)

        private_ids = list(filter(is_private, self._names_by_id))
        privacy.stand_ins.add(
            (player_id, self._names_by_id[player_id]) for player_id in private_ids
        )
        private_ids += filter(is_private, self._month.former_ids)
        # A former ID without a stand-in has never been in public.
        return {player_id: privacy.stand_ins.by_id.get(player_id, "") for player_id in private_ids}

    @property
    def private_ids(self) -> set[str]:
        """Returns all the IDs that may not go out, national ones included."""
        return {*self._national_ids, *self._stand_ins_by_id, *self.hidden_names_by_id}

    @property
    def public_names_by_id(self) -> dict[str, str]:
        """Returns everyone who may be named, under the ID that the public sees."""
        return {
            self._stand_ins_by_id.get(player_id, player_id): name
            for player_id, name in self._names_by_id.items()
            if player_id not in self.hidden_names_by_id
        }

    @property
    def hidden_ids_present(self) -> list[str]:
        return [
            player_id for player_id in self.hidden_names_by_id if player_id in self._names_by_id
        ]

    def review_events(self) -> list[PublicEvent]:
        """Returns what becomes of the name of each of the month's events."""
        return list(map(self._event_names.review, dict.fromkeys(self._rated_events().event)))

    def public_event_name(self, name: str, period: str) -> str:
        return self._event_names.shown_name(name, period)

    def _rated_events(self) -> EventsTable:
        return select_rated_events(self._month.events)

    def censor_month(self) -> UncensoredMonth:
        month = self._month
        events = self._rated_events()
        event_numbers = self._event_numbers
        public_events = replace(
            events,
            event=map_distinct(events.event, self._event_names.shown_name),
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

    def censor_standings(self, standings: Standings) -> Standings:
        """Keeps the hidden players' rows, so that places and points still add up."""
        is_hidden = self._is_hidden(standings.table.id)
        standings = withhold_players(standings, is_hidden, self._privacy.hidden_name)
        table = replace(
            standings.table,
            id=self._public_ids(standings.table.id),
            event=self._censor_event_names(standings.table),
            file=_look_up_event_numbers(standings.table, self._event_numbers),
        )
        return replace(standings, table=table)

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

    def _censor_personal_tables(self, event_numbers: EventNumbers) -> PersonalTables:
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
            GamesTable.event.name: self._censor_event_names(games),
        }
        order = _discreet_order(games, is_hidden)
        return self.censor_player_rows(replace(games, **new_columns).rows(order))

    def _censor_former_ids(self) -> dict[str, str]:
        """Returns the changes of ID as the public saw them. A hidden player has none."""
        public_pairs = (
            (self._stand_ins_by_id.get(old_id, old_id), self._stand_ins_by_id.get(new_id, new_id))
            for old_id, new_id in self._month.former_ids.items()
            if new_id not in self.hidden_names_by_id and new_id in self._names_by_id
        )
        return {old_id: new_id for old_id, new_id in public_pairs if old_id}

    def _censor_event_names(self, games: ReportTable) -> Array:
        """Returns the public name of each row's event, which may be of an earlier list."""
        if isinstance(games, FirstGamesTable):
            return object_array(map(self._event_names.shown_name, games.event, games.period))
        return map_distinct(games[GamesTable.event], self._event_names.shown_name)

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
        return np.fromiter(map(self.hidden_names_by_id.__contains__, ids), bool, len(ids))

    def _public_ids(self, ids: Array) -> Array:
        if not self._stand_ins_by_id:
            return ids
        return object_array(self._stand_ins_by_id.get(player_id, player_id) for player_id in ids)
