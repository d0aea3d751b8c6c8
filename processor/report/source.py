"""What all the tables of a report are cut from."""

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
from processor.text.names.collation import Alphabet, alphabetical_ranks

_OfPlayers = TypeVar("_OfPlayers", bound=PlayerRows)
_LONGEST_ROUND = 3  # digits


def enum_code_column(values: Array, kind: type[CodedEnum]) -> PooledTexts:
    return PooledTexts(
        object_array("" if member.name == "NONE" else member.code for member in kind), values
    )


class ReportSource:
    def __init__(self, month: RatedMonth, alphabet: Alphabet) -> None:
        resolved = month.resolved
        self.resolved, self.by_type, self.period = resolved, month.by_type, resolved.period
        self.events, self.games, self.players = (
            resolved.events,
            resolved.games,
            resolved.identified.players,
        )
        self.event_names = map_events(self.events, lambda event: event.name, object)
        by_id = argsort_texts(self.players.id.tolist())
        self.player_order = PlayerOrder(
            by_id, alphabetical_ranks(self.players.name, by_id, alphabet)
        )
        self.sides = RatedSides.concat([rated.sides for rated in self.by_type.values()])
        # By game: round 10 comes after round 9.
        self.round_order = map_distinct(
            self.games.round,
            lambda name: int(name) if name.isdecimal() and len(name) <= _LONGEST_ROUND else 0,
            np.int32,
        )
        # Each game once, under the first status of its two sides; one more than any status if it is not shown.
        self.game_status = min_by_group(
            self.sides.game, self.sides.status, len(self.games), default=len(GameStatus)
        )
        self.pending_games = {
            kind: self._pending_games(rated) for kind, rated in self.by_type.items()
        }

    def published_rows(self, table: _OfPlayers) -> _OfPlayers:
        """The rows of the players who are published, in order of name."""
        rows = np.flatnonzero(self.resolved.membership.is_published[table.player])
        return table.rows(
            rows[np.argsort(self.player_order.name_rank[table.player[rows]], kind="stable")]
        )

    def _pending_games(self, rated: RatedType) -> PendingGames:
        """The engine's pending games, with this period's events and opponents named and in order."""
        sides = rated.sides.rows(rated.pending_sides)
        count = len(rated.pending) - len(sides)
        earlier = rated.pending.rows(np.argsort(rated.pending.period[:count], kind="stable"))
        fresh = replace(
            rated.pending.rows(np.arange(count, len(rated.pending))),
            event=self.event_names[sides.event],
            round=self.games.round[sides.game],
            opponent_id=self.players.id[sides.opponent],
            opponent_name=self.players.name[sides.opponent],
        )
        order = np.lexsort(
            (
                sides.score,
                self.player_order.name_rank[sides.opponent],
                self.round_order[sides.game],
                sides.event_order,
            )
        )
        return PendingGames.concat([earlier, fresh.rows(order)])
