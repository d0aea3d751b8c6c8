"""Checks the points that a pairing sheet prints beside each player against their results."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from processor.loaders.joining.rounds import is_from_pairing_sheets
from processor.model.arrays import NO_ROW, split_by_key
from processor.model.codes import NOT_GIVEN, SCORINGS, GameStatus, Scoring
from processor.model.inputs import Check, WrittenGames
from processor.model.problems import Problems


class _PlayerRound(NamedTuple):
    """One player's line in one round."""

    name: str
    row: int  # This is a row of Pairings.
    score: int
    printed_points: int
    has_result: bool  # A bye has none, since many sheets do not say what it was worth.


class _Step(NamedTuple):
    """A player's lines in two rounds, one after the other."""

    earlier: _PlayerRound
    later: _PlayerRound

    @property
    def gain(self) -> int:
        return self.later.printed_points - self.earlier.printed_points


def check_points_beside_pairings(games: WrittenGames, problems: Problems) -> WrittenGames:
    """Warns where a player's points rise by more or less than their result.

    Returns the games, with a mark on each event that could be checked.
    """
    pairings = games.pairings
    events = list(games.events)
    rows_with_points = np.flatnonzero(pairings.white_points != NOT_GIVEN)
    for rows in split_by_key(pairings.event[rows_with_points], rows_with_points):
        number = int(pairings.event[rows[0]])
        event = events[number]
        steps = _find_steps(games, rows.tolist()) if is_from_pairing_sheets(event) else []
        if not any(step.gain for step in steps):
            continue
        events[number] = event.with_checks(Check.POINTS)
        # Most programs print the points before the round, and some those after it.
        readings = (
            _find_wrong_results(steps, scoring, includes_round)
            for includes_round in (False, True)
            for scoring in SCORINGS
        )
        if wrong_results := min(readings, key=len):
            row = wrong_results[0].row
            cell = event.origin.cell_location(
                int(pairings.white_row[row]), int(pairings.white_column[row]), pairings.file[row]
            )
            names = list(dict.fromkeys(line.name for line in wrong_results))
            problems.warn("totals-disagree", cell.with_events(number), names=names)
    return replace(games, events=events)


def _find_steps(games: WrittenGames, rows: list[int]) -> list[_Step]:
    pairings = games.pairings
    entries = games.entries
    sides = (
        (pairings.white, pairings.white_score, pairings.white_points),
        (pairings.black, pairings.black_score, pairings.black_points),
    )
    lines: dict[tuple[str, int, int], _PlayerRound] = {}
    for row in rows:
        round_name = pairings.round[row]
        if not (round_name.isascii() and round_name.isdigit()):
            continue
        has_result = pairings.status[row] not in (GameStatus.BYE, GameStatus.UNFINISHED)
        for players, scores, points in sides:
            entry = players[row]
            if entry != NO_ROW and points[row] != NOT_GIVEN:
                name = entries.name[entry]
                line = _PlayerRound(name, row, int(scores[row]), int(points[row]), has_result)
                lines[name, int(entries.start_number[entry]), int(round_name)] = line
    return [
        _Step(line, later_line)
        for (name, start_number, round_number), line in lines.items()
        if (later_line := lines.get((name, start_number, round_number + 1)))
    ]


def _find_wrong_results(
    steps: list[_Step], scoring: Scoring, includes_round: bool
) -> list[_PlayerRound]:
    wrong_results = []
    for step in steps:
        line = step.later if includes_round else step.earlier
        if line.has_result and scoring[line.score] != step.gain:
            wrong_results.append(line)
    return wrong_results
