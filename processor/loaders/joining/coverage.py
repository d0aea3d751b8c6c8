"""Reports events that have no games, and files that hold only part of one."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from processor.loaders.joining.rounds import is_from_pairing_sheets
from processor.model.arrays import NO_ROW, group_rows
from processor.model.inputs import (
    Check,
    Entries,
    Pairings,
    SourceFormat,
    WrittenGames,
)
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problems
from processor.resources import setting


def report_events_without_games(games: WrittenGames, problems: Problems) -> None:
    """Reports each event with no games, such as a table of players before its first round."""
    has_opponent = games.pairings.black != NO_ROW
    events_with_games = set(np.unique(games.pairings.event[has_opponent]).tolist())
    files_with_games = {games.events[number].location.file for number in events_with_games}
    files_with_errors = {problem.location.file for problem in problems.errors}
    for number, event in enumerate(games.events):
        file = event.location.file
        if number in events_with_games or event.origin.is_hand_compiled:
            continue
        if file in files_with_errors:
            continue
        location = event.location.with_events(number)
        seems = phrase("seems.no_results")
        if file in files_with_games:
            problems.warn("sheet-without-games", location, seems=seems)
        else:
            problems.error("no-games", location, seems=seems)


def check_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    """Warns of each event that seems to lack some rounds or games.

    Returns the games, with a mark on each event whose stated number of rounds could be checked.
    """
    events = list(games.events)
    rounds_by_event = _find_numbered_rounds(games)
    for number, event in enumerate(games.events):
        source_format = event.origin.source_format
        comes_in_rounds = is_from_pairing_sheets(event) and source_format is not SourceFormat.EXPORT
        if not (comes_in_rounds or event.round_count):
            continue
        rounds = rounds_by_event[number]
        if rounds and event.round_count:
            events[number] = event.with_checks(Check.ROUNDS)
        sign = _sign_of_missing_rounds(rounds, event.round_count)
        if not sign and source_format is SourceFormat.PGN:
            pairings = games.pairings.rows(np.flatnonzero(games.pairings.event == number))
            sign = _sign_of_missing_games(pairings, games.entries)
        if sign:
            location = event.location.with_events(number)
            problems.warn("part-of-event", location, name=event.name, sign=sign)
    return replace(games, events=events)


def _find_numbered_rounds(games: WrittenGames) -> list[set[int]]:
    """Returns each event's rounds. Copies with one name and start have theirs in common."""
    rounds_by_key: dict[Hashable, set[int]] = defaultdict(set)
    rounds_by_event = [
        rounds_by_key[(event.name, event.start.text) if event.start else number]
        for number, event in enumerate(games.events)
    ]
    if not any(event.round_count or is_from_pairing_sheets(event) for event in games.events):
        return rounds_by_event
    pairings = games.pairings
    has_opponent = pairings.black != NO_ROW
    event_numbers = pairings.event[has_opponent]
    round_names = pairings.round[has_opponent]
    _, first_rows = group_rows(event_numbers, round_names)
    for number, name in zip(event_numbers[first_rows], round_names[first_rows], strict=True):
        if name.isascii() and name.isdigit():
            rounds_by_event[number].add(int(name))
    return rounds_by_event


def _sign_of_missing_rounds(rounds: set[int], stated_count: int) -> Phrase | None:
    if not rounds or stated_count == 1:
        return None
    if len(rounds) == 1:
        return phrase("sign.one_round", round=min(rounds))
    last_round = min(max(*rounds, stated_count), setting("limits", "rounds"))
    if len(rounds) >= last_round:
        return None
    missing_rounds = set(range(1, last_round + 1)) - rounds
    return phrase("sign.rounds", rounds=sorted(missing_rounds))


def _is_knockout(pairings: Pairings, entries: Entries) -> bool:
    """Says whether the field only narrows from round to round."""
    players_by_round: dict[int, set[str]] = defaultdict(set)
    for round_name, *sides in zip(pairings.round, pairings.white, pairings.black, strict=True):
        number, _, _ = round_name.partition(".")
        if not (number.isascii() and number.isdigit()):
            return False
        players_by_round[int(number)].update(entries.name[side] for side in sides if side != NO_ROW)
    fields = [players_by_round[number] for number in sorted(players_by_round)]
    # The seeded players may join in the second round.
    narrows = all(later < earlier for earlier, later in pairwise(fields[1:]))
    return len(fields) > 1 and narrows and len(fields[-1]) < len(fields[0])


def _sign_of_missing_games(pairings: Pairings, entries: Entries) -> Phrase | None:
    """A broadcast has only the top boards, where most players appear just now and then."""
    sides = (*pairings.white, *pairings.black)
    game_count_by_name = Counter(entries.name[entry] for entry in sides if entry != NO_ROW)
    game_counts = list(game_count_by_name.values())
    most_games = max(len(set(pairings.round)), *game_counts, 1)
    if most_games == 1:
        return phrase("sign.one_game")
    if _is_knockout(pairings, entries):
        return None
    possible_games = most_games * len(game_counts)
    if 100 * sum(game_counts) >= setting("companions", "seats_percent") * possible_games:
        return None
    short_player_count = sum(1 for game_count in game_counts if game_count < most_games)
    return phrase("sign.games", count=short_player_count, players=len(game_counts), most=most_games)
