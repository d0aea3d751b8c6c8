"""Numbers the events of several months, so that one which goes on for several lists is one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

from processor.jobs.committee.months import StoredMonth
from processor.model.arrays import Array, group_rows, object_array
from processor.model.codes import GameStatus
from processor.model.months import Month
from processor.model.report.standings import StandingsTable
from processor.model.report.tables import EventsTable, GamesTable
from processor.model.resolved import EventStatus
from processor.report.standings import select_rated_events

NO_EVENT = 0
# A report knows an event by its file, its name and its type.
_EventKey = tuple[str, str, str]


def _keys_of(table: EventsTable | GamesTable | StandingsTable) -> list[_EventKey]:
    return list(zip(table.file, table.event, table.type, strict=True))


def _sides_of(games: GamesTable) -> list[tuple[object, ...]]:
    return list(zip(games.type, games.round, games.id, games.opponent_id, games.score, strict=True))


class EventNumbering:
    """The months come oldest first. An event that was not rated has no number."""

    def __init__(self, months: Sequence[StoredMonth]) -> None:
        self._months_by_period = {month.period: month for month in months}
        self._numbers: dict[Month, dict[_EventKey, int]] = {}
        self.last_periods: dict[int, Month] = {}  # The key is an event's number.
        unused_numbers = count(NO_EVENT + 1)
        for month in months:
            earlier_numbers = self._find_earlier_parts(month) if month.has_continued_event else {}
            numbers = {
                key: earlier_numbers.get(key) or next(unused_numbers)
                for key in _keys_of(select_rated_events(month.events))
            }
            self._numbers[month.period] = numbers
            self.last_periods |= dict.fromkeys(numbers.values(), month.period)

    def number_rows(self, period: Month, table: GamesTable | StandingsTable) -> Array:
        """Returns the number of each row's event."""
        events, first_rows = group_rows(table.file, table.event, table.type)
        keys = _keys_of(table.rows(first_rows))
        numbers = object_array(self._numbers[period].get(key, NO_EVENT) for key in keys)
        return numbers.astype(int)[events]

    def _find_earlier_parts(self, month: StoredMonth) -> dict[_EventKey, int]:
        """Returns for each continued event the earlier one that has most of its repeated games."""
        games = month.games
        repeats = games.rows(games.status == GameStatus.ALREADY_RATED.code)
        votes: dict[_EventKey, Counter[int]] = defaultdict(Counter)
        # A repeated game's reason is the list that took it in, if that was an earlier one.
        for reason in set(repeats.reason):
            period = Month.parse(reason)
            if not period or period not in self._numbers:
                continue
            old_games = self._months_by_period[period].games
            old_numbers = self.number_rows(period, old_games).tolist()
            numbers_by_side = dict(zip(_sides_of(old_games), old_numbers, strict=True))
            rows = repeats.rows(repeats.reason == reason)
            for key, side in zip(_keys_of(rows), _sides_of(rows), strict=True):
                if number := numbers_by_side.get(side):
                    votes[key][number] += 1
        continued = month.events.rows(month.events.status == EventStatus.CONTINUED)
        return {key: votes[key].most_common(1)[0][0] for key in _keys_of(continued) if votes[key]}
