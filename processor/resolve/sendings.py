"""Whether two sendings are one event, by their games. docs/decisions.md has the table."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from processor.model.codes import PLAYED, Status
from processor.resources import setting


@dataclass(frozen=True)
class Sending:
    """One sending of an event: a file of this month, or all that earlier months rated of it."""

    name: str  # "" if it has none of its own
    type: str
    start: int
    end: int
    references: frozenset[str]
    shown: str
    key: str = ""  # of a remembered event


class Met(NamedTuple):
    row: int
    low: int  # the two players, in order of number
    high: int
    result: tuple[int, int, int]  # status, and their scores
    white: int  # −1 if unknown
    round: str
    date: int
    period: int  # 0 for this month


def apart(one: Sending, other: Sending) -> bool:
    """Of different types, or on dates that do not meet."""
    if one.type != other.type:
        return True
    if one.references & other.references or not (one.start and other.start):
        return False
    return one.start > other.end or other.start > one.end


def match_games(new: list[Met], old: list[Met], by_date: bool) -> list[tuple[Met, Met]]:
    """Each game with at most one earlier game of the same two players: those with the same result first."""
    waiting = defaultdict(list)
    for game in old:
        waiting[game.low, game.high].append(game)

    def fits(game: Met, before: Met) -> bool:
        if game.round and before.round:
            return game.round == before.round
        if by_date and game.date and before.date:
            return game.date == before.date
        return game.white == before.white or -1 in (game.white, before.white)

    matched: dict[Met, Met] = {}
    for exact in (True, False):
        for game in new:
            options = waiting[game.low, game.high] if game not in matched else []
            before = next((b for b in options if fits(game, b) and not (exact and differs(game, b))), None)
            if before:
                options.remove(before)
                matched[game] = before
    return list(matched.items())


def differs(game: Met, before: Met) -> bool:
    statuses = {game.result[0], before.result[0]}
    return game.result != before.result and PLAYED in statuses and Status.EXCLUDED not in statuses


def replaced_games(new: list[Met], old: list[Met], matched: list[tuple[Met, Met]]) -> list[tuple[Met, Met]]:
    """New games of someone who was rated against another opponent in that round, or the same one in another round."""
    known = {game for pair in matched for game in pair}
    gone = [game for game in old if game not in known and game.round and game.result[0] == PLAYED]
    seats = {(game.round, player): game for game in gone for player in (game.low, game.high)}
    fresh = [game for game in new if game not in known and game.result[0] == PLAYED]
    return [(g, before) for g in fresh if (before := seats.get((g.round, g.low)) or seats.get((g.round, g.high)))]


def judge(
    ours: Sending,
    theirs: Sending,
    new: list[Met],
    old: list[Met],
    matched: list[tuple[Met, Met]],
    changed: int,
) -> str:
    """same, question (an error), alike (rated, with a warning), or "" for two events."""
    shared = len(matched)
    common = {game.round for game in new} & {game.round for game in old}
    by_round = all(game.round for game in (*new, *old))
    base = min(sum(1 for game in games if game.round in common or not by_round) for games in (new, old))
    one_name = bool(ours.name) and ours.name == theirs.name
    large = len({(game.low, game.high) for game, _ in matched}) >= setting("repeats", "large_pairings")
    nearly_all = 100 * shared >= setting("repeats", "renamed_percent") * base
    few_changed = 100 * changed <= setting("repeats", "changed_percent") * shared
    if not shared:
        return ""
    if apart(ours, theirs):
        alike = large and nearly_all and not changed
        return "" if not alike else "question" if one_name or ours.references & theirs.references else "alike"
    if ours.references & theirs.references:
        return "same"
    if one_name and 100 * shared >= setting("repeats", "shared_percent") * base:
        return "same"
    if not nearly_all:
        return ""
    if large and few_changed:
        return "same"
    whole = shared == min(len(new), len(old))
    two_numbers = bool(ours.references and theirs.references)
    telling = shared >= setting("repeats", "telling_games")
    if whole and not changed and not two_numbers and (telling or not (ours.name and theirs.name)):
        return "same"
    return "alike" if whole and (not changed or (telling and changed == 1)) else ""
