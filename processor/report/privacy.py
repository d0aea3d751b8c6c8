"""Takes out of a published month all that must not go out. docs/publishing.md lists it."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from processor.model.arrays import Array, map_distinct, object_array
from processor.model.codes import KCondition, KReason
from processor.model.federation import BirthDisplay, Register
from processor.model.months import Month
from processor.model.report.fields import ReportTable, blank_zeros, fill_blanks
from processor.model.report.public import PersonalTables, UncensoredMonth
from processor.model.report.tables import GamesTable, PlayerTable
from processor.model.resolved import EventStatus
from processor.resources import load_config
from processor.text.names.folding import folded_words, name_key

_Table = TypeVar("_Table", bound=ReportTable)


def age_groups(birth_year: Array, period: Month) -> Array:
    """The narrowest of the top lists' groups that each player is in."""
    sizes = load_config("settings.toml")["ready_lists"]

    def group(born: int) -> str:
        age = period.year - born
        juniors = [f"U{limit}" for limit in sorted(sizes["junior_ages"]) if age <= limit]
        seniors = [
            f"{limit}+" for limit in sorted(sizes["senior_ages"], reverse=True) if age >= limit
        ]
        return next(iter(juniors + seniors), "") if born else ""

    return map_distinct(birth_year, group)


@dataclass(frozen=True)
class PrivacySettings:
    birth_display: BirthDisplay
    register: Register
    hidden_name: str  # what stands for a hidden opponent
    unnamed_event: str

    @property
    def hidden(self) -> list[str]:
        return sorted(
            known
            for own in self.register.values()
            if own.hidden
            for known in (own.id, *own.other_ids)
        )


class Censor:
    """For one month."""

    def __init__(self, month: UncensoredMonth, privacy: PrivacySettings) -> None:
        self.month, self.privacy, people = month, privacy, month.players
        hidden = set(privacy.hidden)
        self.hidden = hidden | {old for old, new in month.former_ids.items() if new in hidden}
        names = [*people.name[self._is_hidden(people.id)]]
        names += [
            name
            for own in privacy.register.values()
            if own.hidden
            for name in (own.name, *own.other_names)
        ]
        self.hidden_names = [set(folded_words(name)) for name in names if folded_words(name)]
        # Where a list's IDs are the national ones, the public has one that is made from the name.
        self.stand_ins: dict[str, str] = {}
        namesakes: Counter[str] = Counter()
        for row in np.flatnonzero(people.id == people.national_id).tolist():
            namesakes[key := name_key(people.name[row])] += 1
            digest = hashlib.sha256(
                f"{key}|{namesakes[key]}".encode("utf-8", "replace")
            ).hexdigest()
            self.stand_ins[people.id[row]] = f"P{int(digest, 16) % 10**10:010}"

    def _is_hidden(self, ids: Array) -> Array:
        return np.fromiter(map(self.hidden.__contains__, ids), bool, len(ids))

    def ids(self, ids: Array) -> Array:
        return object_array(self.stand_ins.get(own, own) for own in ids) if self.stand_ins else ids

    def event(self, name: str) -> str:
        """A match may be named for its players, and a file for anything."""
        if name in self.month.unnamed_events:
            return self.privacy.unnamed_event
        for words in [words for words in self.hidden_names if words <= set(folded_words(name))]:
            name = "".join(
                "…" if words & set(folded_words(part)) else part
                for part in re.split(r"(\W+)", name)
            )
        return name

    def censor_player_rows(self, table: _Table) -> _Table:
        """Any table with a row for each player, without the hidden ones."""
        table = table.rows(~self._is_hidden(table[PlayerTable.id]))
        return table.from_columns(
            {
                own: self.ids(values) if own.name == "id" else values
                for own, values in table.present_columns().items()
            },
            len(table),
        )

    def _games(self, table: _Table) -> _Table:
        opponent = table[GamesTable.opponent_id]
        hidden = self._is_hidden(opponent)
        changed = {
            GamesTable.opponent_id.name: np.where(hidden, "", self.ids(opponent)),
            GamesTable.opponent_name.name: np.where(
                hidden, self.privacy.hidden_name, table[GamesTable.opponent_name]
            ),
            GamesTable.event.name: map_distinct(table[GamesTable.event], self.event),
        }
        return self.censor_player_rows(replace(table, **changed))

    def _reasons(self, reasons: Array) -> Array:
        """That someone is a junior tells their age, and a federation's own steps may tell more than an age group."""
        is_telling = (reasons == KReason.JUNIOR.code) & (
            self.privacy.birth_display is BirthDisplay.NONE
        )
        if self.privacy.birth_display is not BirthDisplay.YEAR:
            is_telling |= map_distinct(reasons, lambda reason: KCondition.AGE_TO in reason, bool)
        return np.where(is_telling, KReason.LISTED.code, reasons)

    def censor_month(self) -> UncensoredMonth:
        month, tables, birth = self.month, self.month.tables, self.privacy.birth_display
        events = month.events.rows(
            np.isin(month.events.status, [EventStatus.RATED, EventStatus.CONTINUED])
        )
        # A number stands for each file and name, so that events can still be told apart.
        places = {
            own: str(at)
            for at, own in enumerate(dict.fromkeys(zip(events.file, events.event, strict=True)), 1)
        }
        place = object_array(
            places.get(own, "") for own in zip(tables.games.file, tables.games.event, strict=True)
        )
        games = replace(tables.games, file=place, cell="", reason="").rows(place != "")
        numbers = object_array(places[own] for own in zip(events.file, events.event, strict=True))
        changes = replace(
            tables.changes,
            k_reason=self._reasons(tables.changes.k_reason),
            new_k_reason=self._reasons(tables.changes.new_k_reason),
        )
        born = fill_blanks(month.rating_list.birth_year, 0)
        listed = replace(
            month.rating_list,
            birth_year=blank_zeros(born if birth is BirthDisplay.YEAR else np.zeros_like(born)),
            age_group="" if birth is BirthDisplay.NONE else age_groups(born, month.period),
            k_reason=self._reasons(month.rating_list.k_reason),
        )
        national = set(month.players.national_id)
        people = month.players.rows(~self._is_hidden(month.players.id))
        return UncensoredMonth(
            period=month.period,
            players=replace(
                people,
                id=self.ids(people.id),
                national_id="",
                birth_year=people.birth_year if birth is BirthDisplay.YEAR else 0,
            ),
            rating_list=self.censor_player_rows(listed),
            tables=PersonalTables(
                games=self._games(games),
                changes=self.censor_player_rows(changes),
                first_ratings=self.censor_player_rows(tables.first_ratings),
                pending=self.censor_player_rows(tables.pending),
                first_rating_games=self._games(tables.first_rating_games),
                rule_summaries=tables.rule_summaries,
            ),
            events=replace(
                events, event=map_distinct(events.event, self.event), file=numbers, reason=""
            ),
            unnamed_events=frozenset(),
            former_ids={
                old: self.stand_ins.get(new, new)
                for old, new in month.former_ids.items()
                if new not in self.hidden and old not in national and new not in self.stand_ins
            },
            has_custom_rules=month.has_custom_rules,
        )
