"""Numbers and dates an event's rounds for FIDE's report, and checks the dates."""

import re
from datetime import date

import numpy as np

from processor.model.arrays import NO_ROW, group_rows
from processor.model.months import date_from_number
from processor.model.problems import Problems
from processor.model.report.trf import TrfSupplement
from processor.model.resolved import Event, Games
from processor.resources import setting

_PLAIN_ROUND_NUMBER = re.compile(r"[1-9][0-9]{0,2}")
_NUMBER_IN_ROUND_NAME = re.compile(r"[0-9]{1,6}")


def number_rounds(games: Games) -> dict[str, int]:
    """Returns each round's number by its name. Rounds such as 3.1 are numbered in order.

    The result is empty unless every game has a round, and nobody has two games in one round.
    """
    paired_games = games.rows(games.black != NO_ROW)
    if not all(paired_games.round) or _has_two_games_in_a_round(paired_games):
        return {}
    names = set(games.round) - {""}
    max_rounds = setting("limits", "rounds")
    if all(_PLAIN_ROUND_NUMBER.fullmatch(name) and int(name) <= max_rounds for name in names):
        return {name: int(name) for name in names}
    return {name: number for number, name in enumerate(sorted(names, key=_round_sort_key), 1)}


def _has_two_games_in_a_round(games: Games) -> bool:
    """Says whether any player has two games in one round."""
    round_by_side = np.tile(games.round, 2)
    player_by_side = np.concatenate([games.white_player, games.black_player])
    _, distinct_sides = group_rows(round_by_side, player_by_side)
    return len(distinct_sides) < len(player_by_side)


def _round_sort_key(round_name: str) -> tuple[list[int], str]:
    return [int(number) for number in _NUMBER_IN_ROUND_NAME.findall(round_name)], round_name


def date_rounds(
    event: Event, games: Games, number_by_round: dict[str, int], supplement: TrfSupplement
) -> list[date | None]:
    """Returns the date of each round, from round 1.

    It is the date that the officer gave, or else the first day on which a game of the round was
    played, or else the event's only day.
    """
    only_day = event.start if event.is_end_stated and event.start == event.end else None
    date_by_number: dict[int, date | None] = dict.fromkeys(number_by_round.values(), only_day)
    for round_name, number in number_by_round.items():
        days = games.date[(games.round == round_name) & (games.date > 0)]
        if len(days):
            date_by_number[number] = date_from_number(int(days.min()))

    # Some programs date every game with the event's first day.
    all_on_first_day = len(date_by_number) > 1 and set(date_by_number.values()) == {event.start}
    if all_on_first_day and event.is_end_stated and not only_day:
        date_by_number = {}

    for number, day in enumerate(supplement.round_dates, 1):
        if day:
            date_by_number[number] = day
    last_round = max(number_by_round.values(), default=0)
    return [date_by_number.get(number) for number in range(1, last_round + 1)]


def check_round_dates(
    event: Event,
    round_numbers: set[int],
    round_dates: list[date | None],
    start: date | None,
    problems: Problems,
) -> None:
    """Checks that every round has a date, that none is before the start, and their order."""
    undated_rounds = sorted(number for number in round_numbers if not round_dates[number - 1])
    known_dates = [day for day in round_dates if day]
    if undated_rounds:
        problems.error("trf-round-dates", event.location, rounds=undated_rounds)
    elif start and any(day < start for day in known_dates):
        problems.error("trf-round-early", event.location, start=start)
    elif known_dates != sorted(known_dates):
        problems.warn("trf-round-order", event.location)


def check_date_count(
    event: Event, supplement: TrfSupplement, round_count: int, problems: Problems
) -> None:
    """Checks that an officer who gives the rounds' dates gives as many as there are rounds."""
    officer_dates = supplement.round_dates
    has_too_few = 0 < len(officer_dates) < round_count
    has_too_many = round_count > 0 and any(officer_dates[round_count:])
    if has_too_few or has_too_many:
        date_count = sum(1 for day in officer_dates if day)
        problems.error("trf-round-count", event.location, given=date_count, count=round_count)
