"""Numbers and dates an event's rounds for FIDE's report, and checks the dates."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, group_rows
from processor.model.months import date_from_number
from processor.model.problems import Problems
from processor.model.report.trf import TrfSupplement
from processor.model.resolved import Event, Games, round_name_order
from processor.resources import setting

_PLAIN_ROUND_NUMBER = re.compile(r"[1-9][0-9]{0,2}")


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
    return {name: number for number, name in enumerate(sorted(names, key=round_name_order), 1)}


def _has_two_games_in_a_round(games: Games) -> bool:
    """Says whether any player has two games in one round."""
    round_by_side = np.tile(games.round, 2)
    player_by_side = np.concatenate([games.white_player, games.black_player])
    _, distinct_sides = group_rows(round_by_side, player_by_side)
    return len(distinct_sides) < len(player_by_side)


def date_rounds(
    event: Event,
    games: Games,
    number_by_round: dict[str, int],
    played_rounds: list[int],
    supplement: TrfSupplement,
) -> dict[int, date]:
    """Returns the date of each round that has one, by the round's number.

    It is the date that the officer gave, or else the first day on which a game of the round was
    played, or else the event's only day.
    """
    only_day = event.start if event.is_end_stated and event.start == event.end else None
    date_by_number = dict.fromkeys(played_rounds, only_day) if only_day else {}
    for round_name, number in number_by_round.items():
        days = games.date[(games.round == round_name) & (games.date > 0)]
        if len(days) and (day := date_from_number(int(days.min()))):
            date_by_number[number] = day

    # Some programs date every game with the event's first day.
    days_of_rounds = {date_by_number.get(number) for number in played_rounds}
    all_on_first_day = len(set(number_by_round.values())) > 1 and days_of_rounds == {event.start}
    if all_on_first_day and event.is_end_stated and not only_day:
        date_by_number = {}

    officer_dates = supplement.round_dates
    all_rounds = range(1, max(played_rounds, default=0) + 1)
    dated_rounds = played_rounds if len(officer_dates) == len(played_rounds) else all_rounds
    for number, day in zip(dated_rounds, officer_dates, strict=False):
        if day and number in played_rounds:
            date_by_number[number] = day
    return date_by_number


@dataclass(frozen=True)
class Calendar:
    """An event's days. A round never moves a start or an end that the event states."""

    event: Event
    date_by_round: dict[int, date]
    today: date

    @property
    def _past_days(self) -> list[date]:
        return [day for day in self.date_by_round.values() if day <= self.today]

    @property
    def start(self) -> date | None:
        return self.event.start or min(self._past_days, default=None)

    @property
    def end(self) -> date | None:
        if self.event.is_end_stated and self.event.end:
            return self.event.end
        days = [day for day in (self.event.end, *self._past_days) if day and day <= self.today]
        return max(days, default=self.start)

    @property
    def span_of_rounds(self) -> tuple[date | None, date | None]:
        """Returns the first and the last of the rounds' dates that lie within the event's."""
        start = self.start or date.min
        end = self.end or date.max
        days = [day for day in self.date_by_round.values() if start <= day <= end]
        return min(days, default=self.start), max(days, default=self.end)

    def _rounds_dated(self, is_wrong: Callable[[date], bool]) -> list[int]:
        return sorted(number for number, day in self.date_by_round.items() if is_wrong(day))

    def check(self, played_rounds: list[int], problems: Problems) -> None:
        """Checks that every round has a date within the event's, and that they are in order."""
        location = self.event.location
        start = self.start or date.min
        end = self.end if self.event.is_end_stated and self.end else date.max
        undated_rounds = [number for number in played_rounds if number not in self.date_by_round]
        early_rounds = self._rounds_dated(lambda day: day < start)
        late_rounds = self._rounds_dated(lambda day: day > end)
        future_rounds = self._rounds_dated(lambda day: self.today < day <= end)
        if undated_rounds:
            problems.error("trf-round-dates", location, rounds=undated_rounds)
        if early_rounds:
            problems.error("trf-round-early", location, **_about(early_rounds), start=start)
        if late_rounds:
            problems.error("trf-round-late", location, **_about(late_rounds), end=end)
        if future_rounds:
            problems.error("trf-round-future", location, **_about(future_rounds))
        days = [day for _, day in sorted(self.date_by_round.items())]
        if days != sorted(days) and not (early_rounds or late_rounds or future_rounds):
            problems.warn("trf-round-order", location)


def _about(rounds: list[int]) -> dict[str, Any]:
    return {"rounds": rounds, "count": len(rounds)}


def check_date_count(
    event: Event,
    supplement: TrfSupplement,
    played_rounds: list[int],
    round_count: int,
    problems: Problems,
) -> None:
    """Checks that any dates of the officer's are for the report's rounds, or for all from 1."""
    officer_dates = supplement.round_dates
    if not played_rounds or len(officer_dates) in (0, round_count):
        return
    last_round = played_rounds[-1]
    if len(officer_dates) < last_round or any(officer_dates[last_round:]):
        date_count = sum(1 for day in officer_dates if day)
        problems.error("trf-round-count", event.location, given=date_count, count=round_count)
