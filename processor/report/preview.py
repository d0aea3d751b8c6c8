"""Each event as it was read, for the officer to hold against the arbiter's file."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import NO_ROW, group_rows, sum_by_group
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.decisions import Person
from processor.model.inputs import Players
from processor.model.report.preview import (
    CellPreview,
    CrosstablePreview,
    EventPreview,
    GamePreview,
    RowPreview,
)
from processor.model.resolved import Games, ResolvedMonth

_SCORES = ("0", "½", "1")
_FORFEITS = ("-", "=", "+")


def preview_events(month: ResolvedMonth) -> list[EventPreview]:
    games, field, size = month.games, month.identified, len(month.events)
    players = np.bincount(
        field.entries.event[group_rows(field.entries.event, field.player_by_entry)[1]],
        minlength=size,
    )
    unplayed = np.isin(
        games.status, [GameStatus.FORFEIT, GameStatus.BYE, GameStatus.UNFINISHED]
    ) | (games.black == NO_ROW)
    played = sum_by_group(games.event, ~unplayed, size)
    repeated = sum_by_group(games.event, games.status == GameStatus.ALREADY_RATED, size)
    return [
        EventPreview(
            number=own.number,
            address=own.address,
            name=own.name,
            type=own.type,
            start=own.start,
            end=own.end,
            time_control=own.time_control,
            players=int(players[own.number]),
            games=int(played[own.number]),
            repeated_games=int(repeated[own.number]),
            is_left_out=own.is_left_out,
            reason=own.decisions.reason,
        )
        for own in month.events
    ]


def _person(players: Players, row: int, rating: int = 0) -> Person:
    return Person(
        players.name[row],
        players.id[row],
        players.federation[row],
        int(players.birth_year[row]),
        rating,
    )


def _sign(score: int, status: int) -> str:
    if status == GameStatus.UNFINISHED:
        return "*"
    return _FORFEITS[score] if status == GameStatus.FORFEIT else _SCORES[score]


def format_result(white_score: int, black_score: int, status: int) -> str:
    between = "/" if status == GameStatus.FORFEIT else "-"
    return between.join(_sign(score, status) for score in (white_score, black_score))


def format_result_in_file(games: Games, row: int) -> str:
    return format_result(
        games.white_score_in_file[row], games.black_score_in_file[row], games.status_in_file[row]
    )


def preview_crosstable(month: ResolvedMonth, event: int) -> CrosstablePreview:
    field, games = month.identified, month.games
    entries = np.flatnonzero(field.entries.event == event)
    entries = entries[np.argsort(field.entries.start_number[entries], kind="stable")]
    entries = entries[group_rows(field.player_by_entry[entries])[1]].tolist()
    number = {
        int(field.player_by_entry[entry]): int(field.entries.start_number[entry]) or at
        for at, entry in enumerate(entries, 1)
    }

    cells: dict[int, dict[str, list[CellPreview]]] = defaultdict(lambda: defaultdict(list))
    scores: dict[int, int] = defaultdict(int)
    listed = []
    for game in np.flatnonzero((games.event == event) & (games.white != NO_ROW)).tolist():
        white, black, status = (
            int(own[game]) for own in (games.white_player, games.black_player, games.status)
        )
        sides = [
            (white, black, "w", games.white_score[game]),
            (black, white, "b", games.black_score[game]),
        ]
        is_changed = bool(games.result_override[game] or games.is_left_out_by_hand[game])
        for player, opponent, colour, score in [side for side in sides if side[0] != NO_ROW]:
            met = (
                "-"
                if opponent == NO_ROW
                else f"{number[opponent]}{colour if games.has_colours[game] else ':'}"
            )
            # Without rounds, a player's games simply follow one another.
            column = games.round[game] or str(len(cells[player]) + 1)
            cells[player][column].append(CellPreview(met + _sign(score, status), game, is_changed))
            scores[player] += int(score)
        white_score = games.white_score[game]
        listed.append(
            GamePreview(
                row=game,
                round=games.round[game],
                white=_person(field.players, white),
                black=None if black == NO_ROW else _person(field.players, black),
                result=_sign(white_score, status)
                if black == NO_ROW
                else format_result(white_score, games.black_score[game], status),
                status="" if status == PLAYED else GameStatus(status).code,
                reason=games.reason[game],
                result_in_file=format_result_in_file(games, game)
                if games.result_override[game]
                else "",
            )
        )

    rounds = sorted(
        {name for own in cells.values() for name in own}, key=lambda name: (len(name), name)
    )
    rows = [
        RowPreview(
            number=number[player],
            person_in_file=_person(field.entries, entry, max(int(field.entries.rating[entry]), 0)),
            matched_person=None if field.is_guest[player] else _person(field.players, player),
            cells=[cells[player].get(name, []) for name in rounds],
            score=scores[player] / WIN,
        )
        for entry, player in zip(entries, field.player_by_entry[entries].tolist(), strict=True)
    ]
    return CrosstablePreview(
        rounds, rows, sorted(listed, key=lambda game: (len(game.round), game.round))
    )
