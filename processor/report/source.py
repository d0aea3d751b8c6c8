"""Gathers what the tables of a report have in common: names, orders and the games' sides."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from processor.model.arrays import Array, argsort_texts, map_distinct, min_by_group, object_array
from processor.model.codes import CodedEnum, GameStatus
from processor.model.inputs import PendingGames, PlayerRows
from processor.model.ratings import RatedSides, RatedType
from processor.model.report.month import PlayerOrder
from processor.model.resolved import RatedMonth, map_events
from processor.model.table import PooledTexts
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks

_PlayerRows = TypeVar("_PlayerRows", bound=PlayerRows)
_MAX_ROUND_DIGITS = 3
# A game that the report does not show gets this, which is higher than any real status.
_NOT_SHOWN = len(GameStatus)


def enum_code_column(values: Array, enum_class: type[CodedEnum]) -> PooledTexts:
    """Returns the codes of these members of the enum, with a blank for its member `NONE`."""
    codes = object_array("" if member.name == "NONE" else member.code for member in enum_class)
    return PooledTexts(codes, values)


def _round_number(round_name: str) -> int:
    """Returns the number by which a round is sorted, so that round 10 comes after round 9."""
    is_number = round_name.isdecimal() and len(round_name) <= _MAX_ROUND_DIGITS
    return int(round_name) if is_number else 0


class ReportSource:
    """A rated month, with the arrays that several of its tables need."""

    def __init__(self, month: RatedMonth, alphabet: Alphabet) -> None:
        self.resolved = month.resolved
        self.by_type = month.by_type
        self.period = month.resolved.period
        self.events = month.resolved.events
        self.games = month.resolved.games
        self.players = month.resolved.identified.players
        self.event_names = map_events(self.events, lambda event: event.name, object)
        id_order = argsort_texts(self.players.id.tolist())
        name_rank = alphabetical_ranks(self.players.name, id_order, alphabet)
        self.player_order = PlayerOrder(by_id=id_order, name_rank=name_rank)
        self.sides = RatedSides.concat([rated_type.sides for rated_type in self.by_type.values()])
        self.round_number_by_game = map_distinct(self.games.round, _round_number, np.int32)
        # Each game is counted once, under the lower status of its two sides.
        self.status_by_game = min_by_group(
            self.sides.game, self.sides.status, len(self.games), default=_NOT_SHOWN
        )
        self.pending_games = {
            rating_type: self._name_pending_games(rated_type)
            for rating_type, rated_type in self.by_type.items()
        }

    def published_rows(self, table: _PlayerRows) -> _PlayerRows:
        """Returns the rows of the players who are published, in order of name."""
        rows = np.flatnonzero(self.resolved.membership.is_published[table.player])
        name_ranks = self.player_order.name_rank[table.player[rows]]
        return table.rows(rows[np.argsort(name_ranks, kind="stable")])

    def _name_pending_games(self, rated_type: RatedType) -> PendingGames:
        """Returns the pending games in order, with this period's events and opponents named."""
        pending = rated_type.pending
        sides = rated_type.sides.rows(rated_type.pending_side_rows)
        earlier_count = len(pending) - len(sides)
        earlier_games = pending.rows(np.argsort(pending.period[:earlier_count], kind="stable"))
        new_games = replace(
            pending.rows(np.arange(earlier_count, len(pending))),
            event=self.event_names[sides.event],
            round=self.games.round[sides.game],
            opponent_id=self.players.id[sides.opponent],
            opponent_name=self.players.name[sides.opponent],
        )
        # The last key is the first to decide: event, round, opponent and then score.
        sort_keys = (
            sides.score,
            self.player_order.name_rank[sides.opponent],
            self.round_number_by_game[sides.game],
            sides.event_order,
        )
        return PendingGames.concat([earlier_games, new_games.rows(np.lexsort(sort_keys))])
