"""Compares two views of what may be one event, game by game."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from processor.loaders.joining.draft import EventsDraft, references_match
from processor.loaders.joining.people import (
    Entrant,
    fill_missing_details,
    group_into_entrants,
    match_entrants,
    names_are_compatible,
)
from processor.loaders.joining.view_games import ViewGame, read_view_games
from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, GameStatus
from processor.model.inputs import Check, Entries, Pairings, SourceFormat
from processor.model.problems import Problems


class _Twins(NamedTuple):
    """One game, as the first view has it and as the second has it."""

    first: ViewGame
    second: ViewGame

    @property
    def is_either_unfinished(self) -> bool:
        return GameStatus.UNFINISHED in (self.first.status, self.second.status)

    @property
    def results_are_equal(self) -> bool:
        has_same_status = self.first.status == self.second.status
        return has_same_status and self.first.score_by_player == self.second.score_by_player

    @property
    def results_agree(self) -> bool:
        """A game that one view shows as played may be forfeited or not rated in the other."""
        if self.is_either_unfinished:
            return True
        if self.first.score_by_player != self.second.score_by_player:
            return False
        statuses = {self.first.status, self.second.status}
        return len(statuses) == 1 or PLAYED in statuses

    @property
    def statuses_conflict(self) -> bool:
        return self.first.status != self.second.status and not self.is_either_unfinished

    @property
    def rounds_conflict(self) -> bool:
        both_have_rounds = bool(self.first.round and self.second.round)
        return both_have_rounds and self.first.round != self.second.round

    @property
    def dates_conflict(self) -> bool:
        first_dates = self.first.possible_dates
        second_dates = self.second.possible_dates
        return bool(first_dates and second_dates) and first_dates.isdisjoint(second_dates)


class ViewComparison:
    """Matches the players and games of two events in a draft, and can merge the two."""

    def __init__(self, draft: EventsDraft, first: int, second: int) -> None:
        self.draft = draft
        self.first_event_number = first
        self.second_event_number = second
        self._first_entrants = group_into_entrants(draft.entries, draft.entry_rows_of(first))
        self._second_entrants = group_into_entrants(draft.entries, draft.entry_rows_of(second))
        self._first_by_second = match_entrants(self._first_entrants, self._second_entrants)
        self._compare_games()
        if further_matches := self._match_entrants_by_opponents():
            self._first_by_second |= further_matches
            self._compare_games()

    def _compare_games(self) -> None:
        """Finds the games that both views have, and the new ones that only the second has."""
        self._player_by_entry = {
            entry: self._first_by_second.get(entrant, entrant)
            for entrant in (*self._first_entrants, *self._second_entrants)
            for entry in entrant.entry_rows
        }
        self._first_games = self._read_games(self.first_event_number)
        self._second_games = self._read_games(self.second_event_number)
        self._twins_by_second_row = _find_twins(
            _without_byes(self._first_games), _without_byes(self._second_games)
        )
        self._first_game_by_round_and_player = {
            (game.round, player): game
            for game in self._first_games
            for player in game.players
            if player
        }
        self._first_has_rounds = all(game.round for game in _without_byes(self._first_games))
        self._new_games = [
            game
            for game in self._second_games
            if game.row not in self._twins_by_second_row
            # A bye or a pairing that was changed before it was played contradicts nothing.
            and (game.has_result or self._fits_into_first(game))
        ]

    def _read_games(self, event: int) -> list[ViewGame]:
        return read_view_games(self.draft, self.draft.game_rows_of(event), self._player_by_entry)

    def _fits_into_first(self, game: ViewGame) -> bool:
        """Says whether the first view shows both players to be free in the game's round."""
        if not self._first_has_rounds or not game.round:
            return False
        return not any(
            (game.round, player) in self._first_game_by_round_and_player for player in game.players
        )

    def _match_entrants_by_opponents(self) -> dict[Entrant, Entrant]:
        """Matches a name that one view abbreviates, by its having the same opponents by round."""
        unmatched_entrants = set(self._second_entrants) - self._first_by_second.keys()
        candidates_by_entrant: dict[Entrant, set[Entrant | None]] = defaultdict(set)
        for game in self._second_games:
            if game.black is None or not game.round:
                continue
            for player, opponent in ((game.white, game.black), (game.black, game.white)):
                first_game = self._first_game_by_round_and_player.get((game.round, opponent))
                if player in unmatched_entrants and first_game:
                    candidates_by_entrant[player] |= first_game.players - {opponent}
        sole_candidates = {}
        for entrant, (candidate, *further_candidates) in candidates_by_entrant.items():
            if candidate and not further_candidates:
                sole_candidates[entrant] = candidate
        claim_counts = Counter([*self._first_by_second.values(), *sole_candidates.values()])
        return {
            entrant: candidate
            for entrant, candidate in sole_candidates.items()
            if claim_counts[candidate] == 1 and names_are_compatible(entrant, candidate)
        }

    @property
    def _share_most_games(self) -> bool:
        """Says whether at least half of the smaller view's games are in the other too."""
        first_count = len(_without_byes(self._first_games))
        second_count = len(_without_byes(self._second_games))
        shared_count = len(self._twins_by_second_row)
        return shared_count > 0 and 2 * shared_count >= min(first_count, second_count)

    @property
    def is_same_event(self) -> bool:
        """A name alone does not show it, since a club's evenings all have the same one."""
        events = self.draft.events
        if references_match(events[self.first_event_number], events[self.second_event_number]):
            return True
        all_dates_conflict = all(
            twins.dates_conflict for twins in self._twins_by_second_row.values()
        )
        return self._share_most_games and not all_dates_conflict

    @property
    def games_agree(self) -> bool:
        if not all(map(self._fits_into_first, self._new_games)):
            return False
        return all(twins.results_agree for twins in self._twins_by_second_row.values())

    @property
    def second_adds_no_games(self) -> bool:
        return all(game.is_bye for game in self._new_games)

    def first_has_result_for(self, second_row: int) -> bool:
        """Says whether the first view has a result for this row. One that is no game needs none."""
        twins = self._twins_by_second_row.get(second_row)
        return twins is None or twins.first.status != GameStatus.UNFINISHED

    def share_player_details(self) -> None:
        """Gives each view the details of its players that only the other has.

        Even two views that disagree then show the same people, so that the question to the officer
        is only about the games.
        """
        entries = self.draft.entries
        names = entries[Entries.name]
        for second, first in self._first_by_second.items():
            fill_missing_details(entries, first, entries, second)
            fill_missing_details(entries, second, entries, first)
            names[second.entry_rows] = names[first.entry_rows[0]]

    def merge(self, problems: Problems) -> None:
        """Makes the second view part of the first."""
        second_event = self.draft.events[self.second_event_number]
        all_twins = self._twins_by_second_row.values()
        for twins in all_twins:
            self._complete_first_game(twins)
        if unplayed_games := [twins.first for twins in all_twins if twins.statuses_conflict]:
            location = second_event.location.with_events(self.first_event_number)
            names = [game.label for game in unplayed_games]
            problems.warn("played-in-one-view", location, names=names)
        is_pgn = second_event.origin.source_format is SourceFormat.PGN
        if is_pgn and 2 * len(all_twins) < len(self._first_games):
            # A few games may be a play-off, whose time control is not the event's.
            second_event = replace(second_event, type="", time_control="")
            self.draft.events[self.second_event_number] = second_event
        self._keep_only_new_games()
        self._keep_only_new_entrants()
        self.draft.join(self.second_event_number, into=self.first_event_number)
        if not all(twins.is_either_unfinished for twins in all_twins):
            self.draft.add_checks(self.first_event_number, Check.SECOND_VIEW)

    def _complete_first_game(self, twins: _Twins) -> None:
        """Adds to the first view's game what only the second's says.

        If just one of them says that the game was played, then it was not.
        """
        pairings = self.draft.pairings
        first, second = twins
        has_colours = pairings[Pairings.has_colours]
        if has_colours[second.row] and not has_colours[first.row]:
            has_colours[first.row] = True
            if second.white is not first.white:
                self.draft.swap_sides(first.row)
        for column in (Pairings.round, Pairings.written_date):
            if pairings[column][first.row] == column.unit.blank:
                pairings[column][first.row] = pairings[column][second.row]
        can_be_overruled = first.status in (GameStatus.UNFINISHED, PLAYED)
        if can_be_overruled and second.status != GameStatus.UNFINISHED:
            white = self._player_by_entry[pairings[Pairings.white][first.row]]
            black = self._player_by_entry[pairings[Pairings.black][first.row]]
            pairings[Pairings.status][first.row] = second.status
            pairings[Pairings.white_score][first.row] = second.score_by_player[white]
            pairings[Pairings.black_score][first.row] = second.score_by_player[black]

    def _keep_only_new_games(self) -> None:
        """Drops the second view's other games, and points the new ones at the first's players."""
        pairings = self.draft.pairings
        second_rows = {game.row for game in self._second_games}
        new_rows = {game.row for game in self._new_games}
        pairings[Pairings.event][sorted(second_rows - new_rows)] = NO_ROW
        for game in self._new_games:
            pairings[Pairings.white][game.row] = game.white.entry_rows[0]
            pairings[Pairings.black][game.row] = game.black.entry_rows[0] if game.black else NO_ROW

    def _keep_only_new_entrants(self) -> None:
        """Drops the second view's entrants, except the unmatched ones who play a new game."""
        entries = self.draft.entries
        players_of_new_games = {player for game in self._new_games for player in game.players}
        used_start_numbers = {entrant.start_number for entrant in self._first_entrants}
        for entrant in self._second_entrants:
            if entrant not in players_of_new_games:
                entries[Entries.event][entrant.entry_rows] = NO_ROW
            elif entrant.start_number in used_start_numbers:
                entries[Entries.start_number][entrant.entry_rows] = 0


def _without_byes(games: list[ViewGame]) -> list[ViewGame]:
    return [game for game in games if not game.is_bye]


def _find_twins(first_games: list[ViewGame], second_games: list[ViewGame]) -> dict[int, _Twins]:
    """Pairs games of the same players and round, and returns them by the second game's row.

    Without rounds, a game may fit several. So games with equal results are paired first.
    """
    unpaired_by_players = defaultdict(list)
    for game in first_games:
        unpaired_by_players[game.players].append(game)
    twins_by_second_row = {}
    for needs_equal_results in (True, False):
        for second in second_games:
            if second.row in twins_by_second_row:
                continue
            candidates = unpaired_by_players[second.players]
            for first in candidates:
                twins = _Twins(first, second)
                if twins.rounds_conflict or (needs_equal_results and not twins.results_are_equal):
                    continue
                candidates.remove(first)
                twins_by_second_row[second.row] = twins
                break
    return twins_by_second_row
