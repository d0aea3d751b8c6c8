"""Builds the lines of an event's players, and its teams, for the report to FIDE."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from processor.model.arrays import group_rows
from processor.model.report.trf import EntryPlace, TrfPlayer, TrfTeam
from processor.model.report.trf_extras import TrfExtras, complete_scoring
from processor.model.resolved import Event, Games, ResolvedMonth
from processor.report.trf.players import ReportedPlayer
from processor.report.trf.results import spell_results
from processor.report.trf.teams import list_teams


@dataclass(frozen=True)
class TrfStandings:
    players: list[TrfPlayer]  # They are in order of starting rank.
    teams: list[TrfTeam]
    is_as_written: bool  # The starting ranks, rounds and results are those of its own TRF file.


@dataclass(frozen=True)
class EventField:
    """The players of an event, or only those who have a game in the part that is reported."""

    month: ResolvedMonth
    event: Event
    extras: TrfExtras
    games: Games
    is_part: bool

    @property
    def _entries(self) -> list[int]:
        identified = self.month.identified
        rows = np.flatnonzero(identified.entries.event == self.event.number)
        if self.is_part:
            players = np.concatenate([self.games.white_player, self.games.black_player])
            rows = rows[np.isin(identified.player_by_entry[rows], players)]
        return list(rows.tolist())

    @property
    def first_entries(self) -> list[int]:
        """Returns one entry for each player."""
        rows = np.array(self._entries, int)
        _, first_rows = group_rows(self.month.identified.player_by_entry[rows])
        return list(rows[first_rows].tolist())

    def standings(
        self,
        players: list[ReportedPlayer],
        number_by_round: dict[str, int],
        round_numbers: list[int],
    ) -> TrfStandings:
        """`players` has a player for each of `first_entries`."""
        entries = self.month.identified.entries
        player_by_entry = self.month.identified.player_by_entry
        first_entries = self.first_entries
        order = _starting_order(players, entries.start_number[first_entries].tolist())
        entry_by_number = {number: first_entries[row] for number, row in enumerate(order, 1)}
        number_by_player = {
            int(player_by_entry[entry]): number for number, entry in entry_by_number.items()
        }
        results = spell_results(
            self.games,
            number_by_round,
            round_numbers,
            number_by_player,
            {number: entries.trf_signs[entry] for number, entry in entry_by_number.items()},
            self.extras.is_team_event,
        )
        scoring = self.extras.source.scoring or complete_scoring({})
        lines = [
            TrfPlayer(
                number=number,
                person=players[row].person,
                title=players[row].title,
                games=results.games_by_number[number],
                points=results.points(number, scoring),
                rank=int(entries.trf_rank[first_entries[row]]),
                place=EntryPlace.of(entries, first_entries[row]),
            )
            for number, row in enumerate(order, 1)
        ]
        is_whole = not self.is_part and round_numbers == list(range(1, len(round_numbers) + 1))
        has_written_results = is_whole and results.are_as_written
        # The file's own ranks have its tie-breaks in them.
        if not (has_written_results and self._are_ranks_sound(lines)):
            lines = _rank_by_points(lines)

        all_entries = self._entries
        numbers = [number_by_player[player] for player in player_by_entry[all_entries].tolist()]
        teams = list_teams(self.extras, entries.rows(np.array(all_entries, int)), numbers)
        has_written_numbers = (
            self.extras.source.file == self.event.location.file
            and entries.start_number[all_entries].tolist() == numbers
        )
        return TrfStandings(lines, teams, has_written_results and has_written_numbers)

    def _are_ranks_sound(self, lines: list[TrfPlayer]) -> bool:
        """Programs rank the players of a team event in other ways than by their points."""
        points = [line.points for line in sorted(lines, key=lambda line: (line.rank, line.points))]
        follow_points = points == sorted(points, reverse=True)
        return all(line.rank for line in lines) and (follow_points or self.extras.is_team_event)


def _starting_order(players: list[ReportedPlayer], start_numbers: list[int]) -> list[int]:
    """Returns the file's own order if it has one, or else the order of a pairing program."""
    indexes = range(len(players))
    is_numbered = len(set(start_numbers) - {0}) == len(start_numbers)
    if is_numbered:
        return sorted(indexes, key=lambda index: start_numbers[index])
    persons = [player.person for player in players]
    return sorted(indexes, key=lambda index: (-persons[index].rating, persons[index].name))


def _rank_by_points(lines: list[TrfPlayer]) -> list[TrfPlayer]:
    """Players with equal points share a rank."""
    rank_by_points: dict[Decimal, int] = {}
    for rank, points in enumerate(sorted((line.points for line in lines), reverse=True), 1):
        rank_by_points.setdefault(points, rank)
    return [replace(line, rank=rank_by_points[line.points]) for line in lines]
