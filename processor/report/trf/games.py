"""Chooses the games of an event's report for FIDE, leaving out what an earlier report had."""

from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct
from processor.model.codes import PLAYED, SET_ASIDE_STATUSES, GameStatus
from processor.model.months import Month, parse_month_number
from processor.model.problems import Problems
from processor.model.resolved import Event, Games, ResolvedMonth


@dataclass(frozen=True)
class EventGames:
    """An event's games, each with the status that it has for FIDE."""

    games: Games
    periods: Array  # For each game this has the list that took it in, which may be this month's.
    period: Month

    @property
    def _is_paired(self) -> Array:
        is_paired: Array = self.games.black != NO_ROW
        return is_paired

    @property
    def _is_from_earlier_part(self) -> Array:
        latest_period = self.periods[self._is_paired].max(initial=0)
        is_earlier: Array = self._is_paired & (self.periods < latest_period)
        return is_earlier

    @property
    def is_continued(self) -> bool:
        return bool(self._is_from_earlier_part.any())

    def latest_part(self) -> "EventGames":
        """Returns the games of the latest list. No list remembers a bye, so it goes by round."""
        is_earlier = self._is_from_earlier_part
        earlier_rounds = set(self.games.round[is_earlier])
        is_in_earlier_round = map_distinct(self.games.round, earlier_rounds.__contains__, bool)
        is_kept = np.where(self._is_paired, ~is_earlier, ~is_in_earlier_round)
        return replace(self, games=self.games.rows(is_kept), periods=self.periods[is_kept])

    def warn_of_earlier_part(self, event: Event, rounds: list[int], problems: Problems) -> None:
        periods = self.periods[self._is_from_earlier_part]
        details = {"count": len(periods), "months": _distinct_months(periods), "rounds": rounds}
        problems.warn("trf-new-rounds", event.location, **details)

    def warn_of_repeats(self, event: Event, problems: Problems) -> None:
        periods = self.periods[self._is_paired & (self.periods != self.period)]
        if len(periods):
            months = _distinct_months(periods)
            problems.warn("trf-repeats", event.location, count=len(periods), months=months)


def _distinct_months(periods: Array) -> list[Month]:
    return [Month(period) for period in np.unique(periods).tolist()]


def select_games(month: ResolvedMonth, event: Event) -> EventGames:
    """A game that our own lists have rated is still FIDE's to rate. One left out is not."""
    games = month.games.rows((month.games.event == event.number) & (month.games.white != NO_ROW))
    written_statuses = games.status_in_file
    is_excluded = games.status == GameStatus.EXCLUDED
    is_repeat = games.status == GameStatus.ALREADY_RATED
    statuses = np.where(is_excluded | is_repeat, written_statuses, games.status)
    statuses[is_excluded & (written_statuses == PLAYED)] = GameStatus.NOT_RATED
    earlier_periods = _find_earlier_periods(games)
    periods = np.where(earlier_periods > 0, earlier_periods, int(month.period))
    is_pasted_twice = is_repeat & (games.reason == event.location.file)
    reported_games = replace(games, status=statuses).rows(~is_pasted_twice)
    return EventGames(reported_games, periods[~is_pasted_twice], month.period)


def _find_earlier_periods(games: Games) -> Array:
    """Returns the earlier list that took each game in, or 0 if none did."""
    # A repeat's reason says where it was rated before: on an earlier list, or in some file.
    is_repeat = np.isin(games.status, SET_ASIDE_STATUSES) & games.is_in_other_submission
    periods: Array = map_distinct(games.reason, parse_month_number, int) * is_repeat
    # One that the officer left out has their reason instead, and so goes with its round.
    is_left_out = is_repeat & (games.status == GameStatus.EXCLUDED) & (periods == 0)
    for game in np.flatnonzero(is_left_out).tolist():
        periods[game] = periods[games.round == games.round[game]].max()
        if not periods[game] and games.duplicate_row[game] == NO_ROW:
            periods[game] = periods.max()
    return periods


def check_games(month: ResolvedMonth, event: Event, games: Games, problems: Problems) -> None:
    """Checks that every game has its colours and a result."""
    colourless_count = np.count_nonzero((games.status == PLAYED) & ~games.has_colours)
    if colourless_count:
        problems.error("trf-no-colours", event.location, count=colourless_count)
    is_unfinished = (games.status == GameStatus.UNFINISHED) & (games.black != NO_ROW)
    label = month.identified.label
    pairings = [
        f"{label(games.white_player[game])} - {label(games.black_player[game])}"
        for game in np.flatnonzero(is_unfinished).tolist()
    ]
    if pairings:
        problems.error("trf-unfinished", event.location, names=pairings)
