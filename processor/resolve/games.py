"""Games as the officer's decisions leave them, matches, and games that look wrong once the players are known."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    group_rows,
    mask_of_rows,
    split_by_key,
    take_or_default,
)
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.decisions import DecisionKind
from processor.model.inputs import Pairings
from processor.model.locations import Location
from processor.model.problems import Problems
from processor.model.resolved import Event, Games, IdentifiedPlayers, map_events
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import applies_to_file, decision_key
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resources import setting

_MOST_TOLD = 300


def played_entry_mask(games: Pairings, entries: int) -> Array:
    """By entry: whether they have a game that could be rated."""
    played = games.status == PLAYED
    return mask_of_rows(np.concatenate([games.white[played], games.black[played]]), entries)


def locate_game(events: list[Event], games: Pairings, game: int) -> Location:
    event = events[int(games.event[game])]
    cell = event.origin.cell_location(
        int(games.white_row[game]), int(games.white_column[game]), games.file[game]
    )
    return cell.with_events(event.number, game=game)


def apply_game_decisions(
    schedule: Schedule, field: IdentifiedPlayers, context: MonthContext
) -> tuple[Games, dict[str, list[int]]]:
    """Returns the games as the answers leave them, and by each answer's key the games that it is about."""
    games = schedule.games
    decisions = context.decisions
    status = games.status.copy()
    reason = np.full(len(games), "", object)
    white_score = games.white_score.copy()
    black_score = games.black_score.copy()
    hand_result = np.zeros(len(games), int)
    hand_left_out = np.zeros(len(games), bool)
    for event in [event for event in schedule.events if event.is_left_out]:
        rows = games.event == event.number
        status[rows], reason[rows] = GameStatus.EXCLUDED, event.decisions.reason
    joined = {file for event in schedule.events for file in event.origin.joined_files}
    for decision in decisions.of_kind(DecisionKind.LEAVE_OUT_EVENT):
        if files := [
            file for file in joined if applies_to_file(decision, file)
        ]:  # such as one round's
            rows = np.isin(games.file, files)
            status[rows], reason[rows] = GameStatus.EXCLUDED, decision.reason

    finder = GameFinder(schedule.events, games, field, decisions.canonical_id)
    answered = {}
    leaving_out = decisions.of_kind(DecisionKind.LEAVE_OUT_GAME, DecisionKind.LEAVE_OUT_PLAYER)
    for number, decision in enumerate((*decisions.of_kind(DecisionKind.RESULT), *leaving_out), 1):
        found = finder.find(decision)
        rows = found.rows
        meant = np.unique(
            field.player_by_entry[np.where(found.is_white, games.white[rows], games.black[rows])]
        )
        if np.count_nonzero(~field.is_guest[meant]) > 1:
            context.problems.error("decision-namesakes", decision.location, name=decision.name)
        if not len(rows):
            continue
        decisions.mark_used(decision)
        answered[decision_key(decision)] = rows.tolist()
        if decision.kind is not DecisionKind.RESULT:
            status[rows] = GameStatus.EXCLUDED
            reason[rows] = decision.reason
            hand_left_out[rows] |= bool(decision.game)
        elif len(rows) > 1 or (games.black[rows] == NO_ROW).any():
            context.problems.error("decision-which-game", decision.location, count=len(rows))
        else:
            score = round(float(decision.value) * WIN)
            white_score[rows] = np.where(found.is_white, score, WIN - score)
            black_score[rows] = WIN - white_score[rows]
            hand_result[rows] = number
            rows = rows[status[rows] != GameStatus.EXCLUDED]
            status[rows] = PLAYED
            reason[rows] = decision.reason
    seated = replace(
        Games.from_table(games),
        status=status,
        reason=reason,
        white_score=white_score,
        black_score=black_score,
        white_player=take_or_default(field.player_by_entry, games.white, NO_ROW),
        black_player=take_or_default(field.player_by_entry, games.black, NO_ROW),
        result_override=hand_result,
        is_left_out_by_hand=hand_left_out,
        white_score_in_file=games.white_score,
        black_score_in_file=games.black_score,
        status_in_file=games.status,
    )
    return replace(
        seated, is_match=_in_matches(schedule.events, seated, len(field.players))
    ), answered


def _in_matches(events: list[Event], games: Games, players: int) -> Array:
    """By game. Two people who meet only each other, several times, play a match."""
    rows = np.flatnonzero((games.black_player != NO_ROW) & (games.status != GameStatus.BYE))
    event = games.event[rows].astype(np.int64)
    seat, _ = group_rows(
        np.tile(event * players, 2)
        + np.concatenate([games.white_player[rows], games.black_player[rows]])
    )
    white, black = np.split(seat, 2)
    pair, _ = group_rows(np.minimum(white, black) * len(seat) + np.maximum(white, black))
    meetings, of_seat = np.bincount(pair)[pair], np.bincount(seat)
    alone = meetings == np.bincount(event)[event]
    fewest = np.where(
        alone, setting("matching", "match_games"), setting("matching", "match_games_within")
    )
    found = mask_of_rows(
        rows[(meetings == of_seat[white]) & (meetings == of_seat[black]) & (meetings >= fewest)],
        len(games),
    )
    decided = map_events(events, lambda own: own.decisions.is_match is not None, bool)[games.event]
    return np.where(
        decided,
        map_events(events, lambda own: bool(own.decisions.is_match), bool)[games.event],
        found,
    )


def check_games(
    events: list[Event], games: Games, field: IdentifiedPlayers, problems: Problems
) -> None:
    white, black = games.white_player, games.black_player
    live = (games.status < GameStatus.EXCLUDED) & (black != NO_ROW)  # nor already rated
    errors = problems.errors
    told = np.isin(
        np.arange(len(games)),
        [error.location.game for error in errors if error.location.game is not None],
    )
    told |= np.isin(
        games.event,
        [n for error in errors if error.code == "table-cut" for n in error.location.events],
    )

    for game in np.flatnonzero(live & (white == black)).tolist():
        problems.error(
            "plays-self", locate_game(events, games, game), name=field.label(white[game])
        )

    def warn_by_event(code: str, chosen: Array) -> None:
        for own in split_by_key(games.event[chosen], np.flatnonzero(chosen)):
            pairs = [
                f"{field.label(white[game])} - {field.label(black[game])}" for game in own.tolist()
            ]
            problems.warn(
                code,
                replace(locate_game(events, games, own[0]), game=None),
                count=len(own),
                names=pairs,
            )

    warn_by_event("unfinished", live & (games.status == GameStatus.UNFINISHED) & ~told)
    warn_by_event(
        "odd-result",
        live & (games.status == PLAYED) & (games.white_score + games.black_score != WIN),
    )
    _check_rounds(events, games, field, problems)


def _check_rounds(
    events: list[Event], games: Games, field: IdentifiedPlayers, problems: Problems
) -> None:
    """Nobody has two games in one round."""
    mirrored = map_events(events, lambda event: event.origin.is_mirrored, bool)[games.event]
    paired = (games.status == PLAYED) & (games.white_player != games.black_player)
    rows = np.flatnonzero(paired & ~mirrored & (games.round != ""))
    in_round, _ = group_rows(games.event[rows], games.round[rows])
    # A seat for White and then one for Black, game by game.
    game, player = (
        np.repeat(rows, 2),
        np.column_stack([games.white_player[rows], games.black_player[rows]]).ravel(),
    )
    seat, first = group_rows(np.repeat(in_round, 2) * len(field.players) + player)
    told = set()
    for at in np.flatnonzero(first[seat] != np.arange(len(seat)))[:_MOST_TOLD].tolist():
        here, other = int(game[at]), int(game[first[seat[at]]])
        if (
            here,
            other,
        ) not in told:  # a repeated row is told once, and not for each of its players
            told.add((here, other))
            tell = (
                problems.warn
                if events[games.event[here]].origin.is_hand_compiled
                else problems.error
            )
            where, other_place = (
                locate_game(events, games, here),
                locate_game(events, games, other).place,
            )
            tell(
                "two-in-a-round",
                where,
                name=field.label(player[at]),
                round=games.round[here],
                other=other_place,
            )
