"""Applies the officer's decisions to games, finds matches, and checks for games that look wrong."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    factorize,
    group_rows,
    mask_of_rows,
    min_by_group,
    ranks_from_order,
    split_by_key,
    take_or_default,
)
from processor.model.codes import PLAYED, SET_ASIDE_STATUSES, WIN, GameStatus
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import Pairings
from processor.model.locations import Location
from processor.model.problems import Problems
from processor.model.resolved import (
    DatedGames,
    Event,
    Games,
    IdentifiedPlayers,
    map_events,
    round_sort_key,
)
from processor.resolve.answers.game_finder import FoundGames, GameFinder
from processor.resolve.answers.targets import applies_to_file, decision_key
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resources import setting

_MAX_ROUND_CLASHES_REPORTED = 300


def played_entry_mask(games: Pairings, entry_count: int) -> Array:
    """Marks the entries that have a game which could be rated."""
    is_played = games.status == PLAYED
    entries = np.concatenate([games.white[is_played], games.black[is_played]])
    return mask_of_rows(entries, entry_count)


def round_positions(event_numbers: Array, rounds: Array) -> Array:
    """Returns the place of each game's round among its event's rounds, counting from 0."""
    codes, names = factorize(rounds)
    order = sorted(range(len(names)), key=lambda code: round_sort_key(names[code]))
    ranks = ranks_from_order(np.array(order, int))[codes]
    _, positions = np.unique(
        event_numbers.astype(np.int64) * len(names) + ranks, return_inverse=True
    )
    first_positions = min_by_group(event_numbers, positions, int(event_numbers.max(initial=0)) + 1)
    positions_in_event: Array = positions - first_positions[event_numbers]
    return positions_in_event


def locate_game(events: list[Event], games: DatedGames, game: int) -> Location:
    """Returns the location of the cell that holds White's result. An added game has no cell."""
    event = events[int(games.event[game])]
    if games.is_added[game]:
        return Location(event.location.file).with_events(event.number, game=game)
    cell = event.origin.cell_location(
        int(games.white_row[game]), int(games.white_column[game]), games.file[game]
    )
    return cell.with_events(event.number, game=game)


class _GameEditor:
    """Holds copies of the columns that decisions can change."""

    def __init__(self, games: DatedGames) -> None:
        self.games = games
        self.status = games.status.copy()
        self.reason = np.full(len(games), "", object)
        self.white_score = games.white_score.copy()
        self.black_score = games.black_score.copy()
        self.result_override = np.zeros(len(games), int)
        self.is_left_out_by_hand = np.zeros(len(games), bool)

    def leave_out(self, rows_or_mask: Array, reason: str) -> None:
        self.status[rows_or_mask] = GameStatus.EXCLUDED
        self.reason[rows_or_mask] = reason

    def set_result(self, found_games: FoundGames, decision: Decision, decision_number: int) -> None:
        """Gives the decision's score to its player. A game that is left out stays left out."""
        rows = found_games.rows
        score = round(float(decision.value) * WIN)
        self.white_score[rows] = np.where(found_games.is_white, score, WIN - score)
        self.black_score[rows] = WIN - self.white_score[rows]
        self.result_override[rows] = decision_number
        included_rows = rows[self.status[rows] != GameStatus.EXCLUDED]
        self.status[included_rows] = PLAYED
        self.reason[included_rows] = decision.reason

    def to_games(self, player_by_entry: Array) -> Games:
        games = self.games
        return replace(
            Games.from_table(games),
            status=self.status,
            reason=self.reason,
            white_score=self.white_score,
            black_score=self.black_score,
            white_player=take_or_default(player_by_entry, games.white, NO_ROW),
            black_player=take_or_default(player_by_entry, games.black, NO_ROW),
            result_override=self.result_override,
            is_left_out_by_hand=self.is_left_out_by_hand,
            white_score_in_file=games.white_score,
            black_score_in_file=games.black_score,
            status_in_file=games.status,
        )


def apply_game_decisions(
    schedule: Schedule,
    identified: IdentifiedPlayers,
    added_rows: dict[Decision, int],
    context: MonthContext,
) -> tuple[Games, dict[str, list[int]]]:
    """Returns the games as the decisions leave them, and each decision's games by its key.

    `added_rows` has the game of each decision that adds one.
    """
    games = schedule.games
    decisions = context.decisions
    editor = _GameEditor(games)
    _leave_out_events_and_files(editor, schedule.events, context)

    finder = GameFinder(schedule.events, games, identified, decisions.canonical_id)
    games_by_decision = {decision_key(decision): [row] for decision, row in added_rows.items()}
    game_decisions = [
        *decisions.of_kind(DecisionKind.RESULT),
        *decisions.of_kind(DecisionKind.LEAVE_OUT_GAME, DecisionKind.LEAVE_OUT_PLAYER),
    ]
    for decision_number, decision in enumerate(game_decisions, start=1):
        found_games = finder.find(decision)
        rows = found_games.rows
        if not len(rows):
            continue
        named_entries = np.where(found_games.is_white, games.white[rows], games.black[rows])
        named_players = np.unique(identified.player_by_entry[named_entries])
        if np.count_nonzero(~identified.is_guest[named_players]) > 1:
            context.problems.error("decision-namesakes", decision.location, name=decision.name)
        decisions.mark_used(decision)
        games_by_decision[decision_key(decision)] = rows.tolist()
        if decision.kind is not DecisionKind.RESULT:
            editor.leave_out(rows, decision.reason)
            if decision.game:
                editor.is_left_out_by_hand[rows] = True
        elif len(rows) > 1 or (games.black[rows] == NO_ROW).any():
            context.problems.error("decision-which-game", decision.location, count=len(rows))
        else:
            editor.set_result(found_games, decision, decision_number)

    edited_games = editor.to_games(identified.player_by_entry)
    is_match = _match_game_mask(schedule.events, edited_games, len(identified.players))
    return replace(edited_games, is_match=is_match), games_by_decision


def _leave_out_events_and_files(
    editor: _GameEditor, events: list[Event], context: MonthContext
) -> None:
    for event in events:
        if event.is_left_out:
            editor.leave_out(editor.games.event == event.number, event.decisions.reason)
    # A decision may leave out just one of an event's files, such as one round's.
    joined_files = {file for event in events for file in event.origin.joined_files}
    for decision in context.decisions.of_kind(DecisionKind.LEAVE_OUT_EVENT):
        files = [file for file in joined_files if applies_to_file(decision, file)]
        if files:
            editor.leave_out(np.isin(editor.games.file, files), decision.reason)


def _match_game_mask(events: list[Event], games: Games, player_count: int) -> Array:
    """Marks the games that belong to a match, by the officer's word or else by their pairings."""
    looks_like_match = mask_of_rows(_find_match_games(games, player_count), len(games))
    has_decision = map_events(events, lambda event: event.decisions.is_match is not None, bool)
    is_declared_match = map_events(events, lambda event: bool(event.decisions.is_match), bool)
    return np.where(has_decision[games.event], is_declared_match[games.event], looks_like_match)


def _find_match_games(games: Games, player_count: int) -> Array:
    """Returns the games of two players who meet several times in an event, and meet nobody else."""
    rows = np.flatnonzero((games.black_player != NO_ROW) & (games.status != GameStatus.BYE))
    event_numbers = games.event[rows].astype(np.int64)
    # A participant is one player in one event. White's sides come first, and then Black's.
    participants, _ = group_rows(
        np.tile(event_numbers * player_count, 2)
        + np.concatenate([games.white_player[rows], games.black_player[rows]])
    )
    white, black = np.split(participants, 2)
    pairs, _ = group_rows(np.minimum(white, black) * len(participants) + np.maximum(white, black))
    meeting_counts = np.bincount(pairs)[pairs]
    game_count_by_participant = np.bincount(participants)

    is_whole_event = meeting_counts == np.bincount(event_numbers)[event_numbers]
    meetings_needed = np.where(
        is_whole_event,
        setting("matching", "match_games"),
        setting("matching", "match_games_within"),
    )
    is_match = meeting_counts >= meetings_needed
    is_match &= meeting_counts == game_count_by_participant[white]
    is_match &= meeting_counts == game_count_by_participant[black]
    match_rows: Array = rows[is_match]
    return match_rows


def check_games(
    events: list[Event],
    games: Games,
    identified: IdentifiedPlayers,
    may_be_no_person: Array,
    problems: Problems,
) -> None:
    """Reports the games that look wrong, now that their players are known.

    `may_be_no_person` marks the entries that are asked about as such.
    """
    white = games.white_player
    black = games.black_player
    is_to_be_rated = ~np.isin(games.status, SET_ASIDE_STATUSES) & (black != NO_ROW)
    has_error = _games_with_errors_mask(games, problems)

    for game in np.flatnonzero(is_to_be_rated & (white == black)).tolist():
        name = identified.label(white[game])
        problems.error("plays-self", locate_game(events, games, game), name=name)

    def warn_once_per_event(code: str, is_affected: Array) -> None:
        for rows in split_by_key(games.event[is_affected], np.flatnonzero(is_affected)):
            pairings = [
                f"{identified.label(white[game])} - {identified.label(black[game])}"
                for game in rows.tolist()
            ]
            location = replace(locate_game(events, games, rows[0]), game=None)
            problems.warn(code, location, count=len(rows), names=pairings)

    is_unfinished = games.status == GameStatus.UNFINISHED
    warn_once_per_event("unfinished", is_to_be_rated & is_unfinished & ~has_error)
    has_odd_result = (games.status == PLAYED) & (games.white_score + games.black_score != WIN)
    warn_once_per_event("odd-result", is_to_be_rated & has_odd_result)
    _check_one_game_per_round(events, games, identified, may_be_no_person, problems)


def _games_with_errors_mask(games: Games, problems: Problems) -> Array:
    """Marks the games that already have an error, or whose table is reported as cut short."""
    faulty_games = []
    cut_events: list[int] = []
    for error in problems.errors:
        if error.location.game is not None:
            faulty_games.append(error.location.game)
        if error.code == "table-cut":
            cut_events += error.location.events
    return np.isin(np.arange(len(games)), faulty_games) | np.isin(games.event, cut_events)


def _check_one_game_per_round(
    events: list[Event],
    games: Games,
    identified: IdentifiedPlayers,
    may_be_no_person: Array,
    problems: Problems,
) -> None:
    is_mirrored = map_events(events, lambda event: event.origin.is_mirrored, bool)[games.event]
    is_played = (games.status == PLAYED) & (games.white_player != games.black_player)
    # An added game's round has been checked already.
    rows = np.flatnonzero(is_played & ~is_mirrored & ~games.is_added & (games.round != ""))
    rounds, _ = group_rows(games.event[rows], games.round[rows])
    # Each game has two sides in turn: White's, and then Black's.
    game_by_side = np.repeat(rows, 2)
    player_by_side = np.column_stack([games.white_player[rows], games.black_player[rows]]).ravel()
    entry_by_side = np.column_stack([games.white[rows], games.black[rows]]).ravel()
    # A group holds one player's sides in one round, so any side but its first is a clash. Whoever
    # entered again plays the early rounds twice, but under another number.
    groups, first_sides = group_rows(
        np.repeat(rounds, 2) * len(identified.players) + player_by_side,
        identified.entries.start_number[entry_by_side],
    )
    is_clash = first_sides[groups] != np.arange(len(groups))
    clashing_sides = np.flatnonzero(is_clash & ~may_be_no_person[entry_by_side])

    reported_pairs = set()
    for side in clashing_sides[:_MAX_ROUND_CLASHES_REPORTED].tolist():
        game = int(game_by_side[side])
        earlier_game = int(game_by_side[first_sides[groups[side]]])
        # A repeated row is reported once, and not for each of its players.
        if (game, earlier_game) in reported_pairs:
            continue
        reported_pairs.add((game, earlier_game))
        is_hand_compiled = events[games.event[game]].origin.is_hand_compiled
        report = problems.warn if is_hand_compiled else problems.error
        report(
            "two-in-a-round",
            locate_game(events, games, game),
            name=identified.label(player_by_side[side]),
            round=games.round[game],
            other=locate_game(events, games, earlier_game).place,
        )
