"""Which games an answer is about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct, mask_of_rows, take_or_default
from processor.model.decisions import GAME_DECISIONS, Decision
from processor.model.inputs import Players
from processor.model.resolved import DatedGames, Event, IdentifiedPlayers, map_events
from processor.resolve.answers.targets import applies_to_event
from processor.text.names.folding import name_key
from processor.text.names.similarity import could_be_same_name


@dataclass(frozen=True)
class FoundGames:
    rows: Array  # of the month's games
    is_white: Array  # for each of them: the answer's player stands in White's place


class GameFinder:
    """`kept_id` gives the ID that stays, of several that are one person's."""

    def __init__(
        self,
        events: Sequence[Event],
        games: DatedGames,
        field: IdentifiedPlayers,
        kept_id: Callable[[str], str] = str,
    ) -> None:
        self.events = events
        self.games = games
        self.field = field
        self.kept_id = kept_id

    @cached_property
    def _identified(self) -> Players:
        return self.field.players.rows(self.field.player_by_entry)

    @cached_property
    def _written_names(self) -> Array:
        return map_distinct(self.field.entries.name, name_key)

    @cached_property
    def _listed_names(self) -> Array:
        return map_distinct(self._identified.name, name_key)

    def players_named(self, name: str, player_id: str) -> Array:
        """Returns this month's players whom a file names so, or else the list does."""
        fits = np.zeros(len(self.field.entries), bool)
        for is_written in (True, False):
            if player_id:
                ids = self.field.entries.id if is_written else self._identified.id
                fits |= ids == self.kept_id(player_id)
            if name and not fits.any():
                names = self._written_names if is_written else self._listed_names
                fits |= names == name_key(name)
        players: Array = np.unique(self.field.player_by_entry[fits])
        return players

    def _entries_of_player(self, name: str, player_id: str) -> Array:
        entries: Array = np.isin(self.field.player_by_entry, self.players_named(name, player_id))
        return entries

    def _entries_written(self, name: str, player_id: str, in_event: Array) -> Array:
        """Finds rows by what the file shows, whoever they have been taken to be."""
        entries = self.field.entries
        within = in_event[entries.event]
        by_name = within & (self._written_names == name_key(name)) & bool(name)
        by_id = within & (entries.id == player_id) & bool(player_id)
        found: Array = next((fits for fits in (by_name & by_id, by_id) if fits.any()), by_name)
        if found.any() or not name:
            return found
        # The arbiter may have mended a spelling. The round and the other player must still fit.
        named = np.flatnonzero(within & (entries.name != "")).tolist()
        respelt = [entry for entry in named if could_be_same_name(name, entries.name[entry])]
        is_one_player = len(set(self._written_names[respelt])) == 1
        return mask_of_rows(np.array(respelt if is_one_player else [], int), len(entries))

    def find(self, decision: Decision) -> FoundGames:
        """Returns every game that fits, or the one that the answer's `game` picks among them."""
        found = self._fitting(decision)
        if not decision.game:
            return found
        chosen = slice(decision.game - 1, decision.game)
        return FoundGames(found.rows[chosen], found.is_white[chosen])

    def _fitting(self, decision: Decision) -> FoundGames:
        games = self.games
        in_event = map_events(self.events, partial(applies_to_event, decision), bool)
        if decision.game:
            player = self._entries_written(decision.name, decision.id, in_event)
            opponent = self._entries_written(decision.opponent, decision.opponent, in_event)
        else:
            player = self._entries_of_player("" if decision.id else decision.name, decision.id)
            opponent = self._entries_of_player(decision.opponent, decision.opponent)

        as_white = take_or_default(player, games.white, False)
        as_black = take_or_default(player, games.black, False)
        if decision.opponent:
            as_white = as_white & take_or_default(opponent, games.black, False)
            as_black = as_black & take_or_default(opponent, games.white, False)
        fits = in_event[games.event] & (as_white | as_black)
        if decision.round:
            # Where the file has no rounds, the opponent is enough.
            rounds = [decision.round, ""] if decision.opponent else [decision.round]
            fits &= np.isin(games.round, rounds)
        rows = np.flatnonzero(fits)
        # Colours and dates give an order that survives sorting the file's rows.
        had_black = games.has_colours[rows] & ~as_white[rows]
        rows = rows[np.lexsort((games.date[rows], had_black))]
        return FoundGames(rows, as_white[rows])

    def pin_to_game(self, decision: Decision, row: int | None = None) -> Decision:
        """Returns an answer about one game with that game's players as the file writes them.

        Who those players are taken to be may change; what the file shows does not.
        `row` is the game, if the caller knows which.
        """
        if decision.kind not in GAME_DECISIONS or decision.game:
            return decision
        found = (
            self.find(decision) if row is None else FoundGames(np.array([row]), np.array([True]))
        )
        if len(found.rows) != 1 or self.games.black[found.rows[0]] == NO_ROW:
            return decision
        row = int(found.rows[0])
        sides = [int(self.games.white[row]), int(self.games.black[row])]
        player, opponent = sides if found.is_white[0] else sides[::-1]
        entries = self.field.entries
        written = replace(
            decision,
            name=entries.name[player],
            id=entries.id[player],
            opponent=entries.name[opponent] or entries.id[opponent],
            round=self.games.round[row],
            game=1,
        )
        alike = self._fitting(written).rows.tolist()
        return replace(written, game=alike.index(row) + 1) if row in alike else decision
