"""Says who is in which team, from a file's list of teams or from the boards of its matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from processor.loaders.collector import Collector
from processor.model.arrays import Array, object_array
from processor.model.inputs import Entries
from processor.model.report.trf_extras import TrfExtras
from processor.model.table import Columns

_LONGEST_NAME = 100


class WrittenTeam(NamedTuple):
    name: str
    start_numbers: list[int]  # These are its players', in the order of the boards.


class _Seat(NamedTuple):
    player: int
    team: str
    board: int


@dataclass(frozen=True)
class TeamBoards:
    """The teams and the board of each game in a table. A team that is not known is blank."""

    teams_by_side: dict[str, list[str]]
    boards: list[int]

    @property
    def team_names(self) -> list[str]:
        matches = zip(*self.teams_by_side.values(), strict=True)
        return [team for match in matches for team in match]

    def entry_columns(self, side: str, player_by_game: Array, player_count: int) -> Columns:
        """Returns columns of Entries, with a row for each player on this side of the boards."""
        seats = map(_Seat, player_by_game.tolist(), self.teams_by_side[side], self.boards)
        return _seat_columns(seats, player_count)


def clean_team_name(name: str) -> str:
    return " ".join(name.split())[:_LONGEST_NAME]


def mark_team_event(into: Collector, event: int, team_names: Iterable[str] = ()) -> None:
    written_event = into.events[event]
    addition = TrfExtras(is_team_event=True, teams=tuple(filter(None, team_names)))
    into.events[event] = replace(written_event, extras=written_event.extras.filled_from(addition))


def collect_teams(
    teams: Sequence[WrittenTeam], start_numbers: list[int], event: int, into: Collector
) -> Columns:
    """Gives the event its teams, and returns columns of Entries for the players so numbered."""
    names = _number_namesakes([clean_team_name(team.name) for team in teams])
    mark_team_event(into, event, names)
    player_by_number = {number: player for player, number in enumerate(start_numbers)}
    seats = [
        _Seat(player_by_number[number], name, board)
        for name, team in zip(names, teams, strict=True)
        for board, number in enumerate(team.start_numbers, 1)
        if number in player_by_number
    ]
    return _seat_columns(seats, len(start_numbers))


def _number_namesakes(names: list[str]) -> list[str]:
    """Keeps apart the teams whose names were cut to the same letters: `Kale`, `Kale (2)`."""
    counts: Counter[str] = Counter()
    distinct_names = []
    for name in names:
        counts[name] += 1
        distinct_names.append(f"{name} ({counts[name]})" if name and counts[name] > 1 else name)
    return distinct_names


def _seat_columns(seats: Iterable[_Seat], player_count: int) -> Columns:
    teams_by_player: dict[int, dict[str, None]] = defaultdict(dict)
    boards = np.zeros(player_count, int)
    for player, team, board in seats:
        if team:
            teams_by_player[player][team] = None
            boards[player] = boards[player] or board
    teams = object_array("\n".join(teams_by_player[player]) for player in range(player_count))
    return {Entries.teams: teams, Entries.board: boards}


def find_matches(
    rounds: list[str], white_teams: list[str], black_teams: list[str]
) -> TeamBoards | None:
    """Returns the boards, if each team meets just one other in a round, and on several boards.

    Programs also write a player's club or country as their team, in an individual event.
    """
    white_teams = list(map(clean_team_name, white_teams))
    black_teams = list(map(clean_team_name, black_teams))
    opponent_by_team: dict[tuple[str, str], str] = {}
    game_counts: Counter[tuple[str, str]] = Counter()
    boards = []
    for round_name, white, black in zip(rounds, white_teams, black_teams, strict=True):
        if white and black:
            for team, opponent in ((white, black), (black, white)):
                first_opponent = opponent_by_team.setdefault((round_name, team), opponent)
                if opponent == team or opponent != first_opponent:
                    return None
        game_counts.update((round_name, team) for team in (white, black) if team)
        boards.append(game_counts[round_name, white or black])
    if not opponent_by_team or max(boards) < 2:
        return None
    return TeamBoards({"white": white_teams, "black": black_teams}, boards)
