"""Finds the games that a decision is about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct, mask_of_rows, take_or_default
from processor.model.decisions import GAME_DECISIONS, Decision
from processor.model.inputs import Players
from processor.model.problems import Problem
from processor.model.resolved import DatedGames, Event, Games, IdentifiedPlayers, map_events
from processor.resolve.answers.targets import applies_to_event
from processor.text.names.folding import name_key
from processor.text.names.similarity import could_be_same_name

# These errors say only that a game's result is in doubt.
_DOUBTFUL_RESULT_CODES = (
    "unknown-result-code",
    "no-mirror",
    "pgn-two-results",
    "game-in-one-view",
    "results-differ",
)


def is_result_given(problem: Problem, games: Games) -> bool:
    """Says whether the problem is a doubt about a result that the officer has since given."""
    game = problem.location.game
    if problem.code not in _DOUBTFUL_RESULT_CODES or game is None:
        return False
    return bool(games.result_override[game])


@dataclass(frozen=True)
class FoundGames:
    rows: Array  # These are rows of the month's games.
    is_white: Array  # This marks those in which the decision's player stands in White's place.


class GameFinder:
    """Searches a month's games for those that a decision names.

    `canonical_id` gives the ID that stays, of several that are one person's.
    """

    def __init__(
        self,
        events: Sequence[Event],
        games: DatedGames,
        identified: IdentifiedPlayers,
        canonical_id: Callable[[str], str] = str,
    ) -> None:
        self.events = events
        self.games = games
        self.identified = identified
        self.entries = identified.entries
        self.canonical_id = canonical_id

    @cached_property
    def _entry_players(self) -> Players:
        """Returns, for each entry, the player whom it has been taken to be."""
        return self.identified.players.rows(self.identified.player_by_entry)

    @cached_property
    def _written_name_keys(self) -> Array:
        return map_distinct(self.entries.name, name_key)

    @cached_property
    def _listed_name_keys(self) -> Array:
        return map_distinct(self._entry_players.name, name_key)

    def players_named(self, name: str, player_id: str) -> Array:
        """Returns this month's players who have the ID or name, in a file or on the list.

        The name is tried only while nobody has been found.
        """
        is_match = np.zeros(len(self.entries), bool)
        if player_id:
            is_match |= self.entries.id == self.canonical_id(player_id)
        if name and not is_match.any():
            is_match |= self._written_name_keys == name_key(name)
        if player_id:
            is_match |= self._entry_players.id == self.canonical_id(player_id)
        if name and not is_match.any():
            is_match |= self._listed_name_keys == name_key(name)
        players: Array = np.unique(self.identified.player_by_entry[is_match])
        return players

    def _player_entry_mask(self, name: str, player_id: str) -> Array:
        """Marks every entry of the players who have this ID or name."""
        players = self.players_named(name, player_id)
        is_match: Array = np.isin(self.identified.player_by_entry, players)
        return is_match

    def _written_entry_mask(self, name: str, player_id: str, is_named_event: Array) -> Array:
        """Marks entries by what the file shows, whoever they have been taken to be."""
        entries = self.entries
        is_in_event = is_named_event[entries.event]
        has_name: Array = is_in_event & (self._written_name_keys == name_key(name)) & bool(name)
        has_id: Array = is_in_event & (entries.id == player_id) & bool(player_id)
        for is_match in (has_name & has_id, has_id):
            if is_match.any():
                return is_match
        if has_name.any() or not name:
            return has_name
        # The arbiter may have mended a spelling. The round and the other player must still fit.
        named_rows = np.flatnonzero(is_in_event & (entries.name != "")).tolist()
        similar_rows = [row for row in named_rows if could_be_same_name(name, entries.name[row])]
        is_one_player = len(set(self._written_name_keys[similar_rows])) == 1
        return mask_of_rows(np.array(similar_rows if is_one_player else [], int), len(entries))

    def find(self, decision: Decision) -> FoundGames:
        """Returns every game that fits, or the one that the decision's `game` picks among them."""
        games = self._find_all(decision)
        if not decision.game:
            return games
        position = slice(decision.game - 1, decision.game)
        return FoundGames(games.rows[position], games.is_white[position])

    def _find_all(self, decision: Decision) -> FoundGames:
        games = self.games
        opponent = decision.opponent  # This may be a name or an ID.
        is_named_event = map_events(self.events, partial(applies_to_event, decision), bool)
        if decision.game:
            is_player = self._written_entry_mask(decision.name, decision.id, is_named_event)
            is_opponent = self._written_entry_mask(opponent, opponent, is_named_event)
        else:
            is_player = self._player_entry_mask("" if decision.id else decision.name, decision.id)
            is_opponent = self._player_entry_mask(opponent, opponent)

        is_white = take_or_default(is_player, games.white, False)
        is_black = take_or_default(is_player, games.black, False)
        if opponent:
            is_white = is_white & take_or_default(is_opponent, games.black, False)
            is_black = is_black & take_or_default(is_opponent, games.white, False)
        is_match = is_named_event[games.event] & (is_white | is_black)
        if decision.round:
            # Where the file has no rounds, the opponent is enough.
            rounds = [decision.round, ""] if opponent else [decision.round]
            is_match &= np.isin(games.round, rounds)
        rows = np.flatnonzero(is_match)
        # Colours and dates give an order that survives sorting the file's rows.
        had_black = games.has_colours[rows] & ~is_white[rows]
        rows = rows[np.lexsort((games.date[rows], had_black))]
        return FoundGames(rows, is_white[rows])

    def pin_to_game(self, decision: Decision, row: int | None = None) -> Decision:
        """Returns a decision about one game with that game's players as the file writes them.

        Who those players are taken to be may change; what the file shows does not.
        `row` is the game, if the caller knows which. The decision's player is then White.
        """
        if decision.kind not in GAME_DECISIONS or decision.game or decision.adds_game:
            return decision
        is_white = True
        if row is None:
            found_games = self.find(decision)
            if len(found_games.rows) != 1:
                return decision
            row = int(found_games.rows[0])
            is_white = bool(found_games.is_white[0])
        white = int(self.games.white[row])
        black = int(self.games.black[row])
        if black == NO_ROW:
            return decision

        player = white if is_white else black
        opponent = black if is_white else white
        pinned_decision = replace(
            decision,
            name=self.entries.name[player],
            id=self.entries.id[player],
            opponent=self.entries.name[opponent] or self.entries.id[opponent],
            round=self.games.round[row],
            game=1,
        )
        matching_rows = self._find_all(pinned_decision).rows.tolist()
        if row not in matching_rows:
            return decision
        return replace(pinned_decision, game=matching_rows.index(row) + 1)
