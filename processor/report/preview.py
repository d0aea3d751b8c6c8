"""Shows each event as it was read, so that the officer can compare it with the arbiter's file."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import NO_ROW, group_rows, sum_by_group
from processor.model.codes import PLAYED, SCORE_SYMBOLS, SET_ASIDE_STATUSES, WIN, GameStatus
from processor.model.decisions import Person
from processor.model.inputs import Players
from processor.model.report.preview import (
    CellPreview,
    CrosstablePreview,
    EventPreview,
    GamePreview,
    RowPreview,
)
from processor.model.resolved import Games, IdentifiedPlayers, ResolvedMonth, round_name_order
from processor.report.events import count_players_by_event

# The index is the player's half points.
_FORFEIT_SYMBOLS = ("-", "=", "+")

_UNPLAYED_STATUSES = [GameStatus.FORFEIT, GameStatus.BYE, GameStatus.UNFINISHED]


def preview_events(month: ResolvedMonth) -> list[EventPreview]:
    games = month.games
    event_count = len(month.events)
    player_counts = count_players_by_event(month)
    is_set_aside = np.isin(games.status, SET_ASIDE_STATUSES)
    statuses = np.where(is_set_aside, games.status_in_file, games.status)
    is_unplayed = np.isin(statuses, _UNPLAYED_STATUSES) | (games.black == NO_ROW)
    played_counts = sum_by_group(games.event, ~is_unplayed, event_count)
    is_repeat = (games.status == GameStatus.ALREADY_RATED) & ~is_unplayed
    repeat_counts = sum_by_group(games.event, is_repeat, event_count)
    return [
        EventPreview(
            number=event.number,
            address=event.address,
            name=event.name,
            type=event.type,
            start=event.start,
            end=event.end,
            time_control=event.time_control,
            players=int(player_counts[event.number]),
            games=int(played_counts[event.number]),
            repeated_games=int(repeat_counts[event.number]),
            is_left_out=event.is_left_out,
            reason=event.decisions.reason,
            check_codes=event.origin.check_codes,
        )
        for event in month.events
    ]


def _format_score(score: int, status: int) -> str:
    if status == GameStatus.UNFINISHED:
        return "*"
    return _FORFEIT_SYMBOLS[score] if status == GameStatus.FORFEIT else SCORE_SYMBOLS[score]


def format_result(white_score: int, black_score: int, status: int) -> str:
    """Returns a result such as `1-0`, or `+/-` for a forfeit. The scores are in half points."""
    separator = "/" if status == GameStatus.FORFEIT else "-"
    return _format_score(white_score, status) + separator + _format_score(black_score, status)


def format_result_in_file(games: Games, row: int) -> str:
    """Returns a game's result as its file has it, before any decision changed it."""
    return format_result(
        games.white_score_in_file[row], games.black_score_in_file[row], games.status_in_file[row]
    )


def preview_crosstable(month: ResolvedMonth, event_number: int) -> CrosstablePreview:
    identified = month.identified
    games = month.games
    entry_by_player = _entry_by_player(identified, event_number)
    number_by_player = {}
    number = 0
    for player, entry in entry_by_player.items():
        number = int(identified.entries.start_number[entry]) or number + 1
        number_by_player[player] = number
    game_rows = np.flatnonzero((games.event == event_number) & (games.white != NO_ROW)).tolist()
    grid = _ResultGrid(games, number_by_player)
    for game in game_rows:
        grid.add_game(game)

    rounds = grid.round_names()
    rows = []
    for player, entry in entry_by_player.items():
        printed_rating = max(int(identified.entries.rating[entry]), 0)
        is_guest = identified.is_guest[player]
        rows.append(
            RowPreview(
                number=number_by_player[player],
                person_in_file=_make_person(identified.entries, entry, printed_rating),
                matched_person=None if is_guest else _make_person(identified.players, player),
                cells=[grid.cells_by_player[player].get(name, []) for name in rounds],
                score=grid.score_by_player[player] / WIN,
            )
        )
    game_previews = [_preview_game(month, game) for game in game_rows]
    game_previews.sort(key=lambda game: round_name_order(game.round))
    return CrosstablePreview(rounds, rows, game_previews)


def _entry_by_player(identified: IdentifiedPlayers, event_number: int) -> dict[int, int]:
    """Returns each player's first entry in the event, in order of start number."""
    entries = np.flatnonzero(identified.entries.event == event_number)
    numbers = identified.entries.start_number[entries]
    entries = entries[np.lexsort((numbers, numbers == 0))]
    _, first_rows = group_rows(identified.player_by_entry[entries])
    entries = entries[first_rows]
    return dict(zip(identified.player_by_entry[entries].tolist(), entries.tolist(), strict=True))


class _ResultGrid:
    """Collects a crosstable's cells, by player and then by round, and each player's half points."""

    def __init__(self, games: Games, number_by_player: dict[int, int]) -> None:
        self._games = games
        self._number_by_player = number_by_player
        self.cells_by_player: dict[int, dict[str, list[CellPreview]]] = defaultdict(dict)
        self.score_by_player: dict[int, int] = defaultdict(int)

    def add_game(self, game: int) -> None:
        games = self._games
        white = int(games.white_player[game])
        black = int(games.black_player[game])
        if white != NO_ROW:
            self._add_side(game, white, black, "w", int(games.white_score[game]))
        if black != NO_ROW:
            self._add_side(game, black, white, "b", int(games.black_score[game]))

    def _add_side(self, game: int, player: int, opponent: int, colour: str, score: int) -> None:
        games = self._games
        if opponent == NO_ROW:
            pairing = "-"
        else:
            separator = colour if games.has_colours[game] else ":"
            pairing = f"{self._number_by_player[opponent]}{separator}"
        cell = CellPreview(
            text=pairing + _format_score(score, int(games.status[game])),
            game=game,
            is_changed=bool(
                games.result_override[game]
                or games.is_left_out_by_hand[game]
                or games.is_added[game]
            ),
        )
        cells_by_round = self.cells_by_player[player]
        # Without rounds, a player's games simply follow one another.
        round_name = games.round[game] or str(len(cells_by_round) + 1)
        cells_by_round.setdefault(round_name, []).append(cell)
        self.score_by_player[player] += score

    def round_names(self) -> list[str]:
        names = {name for cells in self.cells_by_player.values() for name in cells}
        return sorted(names, key=round_name_order)


def _preview_game(month: ResolvedMonth, game: int) -> GamePreview:
    games = month.games
    players = month.identified.players
    black = int(games.black_player[game])
    status = int(games.status[game])
    if black == NO_ROW:
        result = _format_score(games.white_score[game], status)
    else:
        result = format_result(games.white_score[game], games.black_score[game], status)
    return GamePreview(
        row=game,
        round=games.round[game],
        white=_make_person(players, int(games.white_player[game])),
        black=None if black == NO_ROW else _make_person(players, black),
        result=result,
        status="" if status == PLAYED else GameStatus(status).code,
        reason=games.reason[game],
        result_in_file=format_result_in_file(games, game) if games.result_override[game] else "",
        is_added=bool(games.is_added[game]),
    )


def _make_person(players: Players, row: int, rating: int = 0) -> Person:
    return Person(
        name=players.name[row],
        id=players.id[row],
        federation=players.federation[row],
        birth_year=int(players.birth_year[row]),
        rating=rating,
    )
