"""FIDE's rules, worked game by game, slowly and plainly.

It shares no code or numbers with the program. A month is the number that `month_index` returns,
and a period is the month of the list that is being made.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import NamedTuple

TYPES = ("standard", "rapid", "blitz")
HALF = Fraction(1, 2)

# This is table 8.1.2, given by the smallest gap of each row.
_GAP_TEXT = """
    0 4 11 18 26 33 40 47 54 62 69 77 84 92 99 107 114 122 130 138 146 154 163 171 180 189 198 207
    216 226 236 246 257 268 279 291 303 316 329 345 358 375 392 412 433 457 485 518 560 620 736"""
GAP_THRESHOLDS = [int(gap) for gap in _GAP_TEXT.split()]

# This is table 8.1.1, from p = 1.00 down to .50.
_DP_TEXT = """
    800 677 589 538 501 470 444 422 401 383 366 351 336 322 309 296 284 273 262 251 240 230 220 211
    202 193 184 175 166 158 149 141 133 125 117 110 102 95 87 80 72 65 57 50 43 36 29 21 14 7 0"""
DP_TABLE = [int(dp) for dp in _DP_TEXT.split()]

SCORES_BY_RESULT = {
    "1-0": (1, 0),
    "1/2-1/2": (HALF, HALF),
    "0-1": (0, 1),
    "0-0": (0, 0),
    "1/2-0": (HALF, 0),
}

RATING_FLOOR = 1400
GAP_CAP = 400
GAP_CAP_EXEMPT_RATING = 2650
GAP_CAP_EXEMPTION_START = date(2025, 10, 1)
K_TIMES_GAMES_LIMIT = 700
FIRST_RATING_GAMES = 5
FIRST_RATING_MAXIMUM = 2200
IMAGINED_DRAWS = 2
IMAGINED_OPPONENT_RATING = 1800
PENDING_MONTHS = 26
INACTIVE_MONTHS = 12
LONGEST_SHORT_EVENT_DAYS = 30


@dataclass
class Game:
    """One game between two IDs. In a bye, `black` is None."""

    round: int
    white: str
    black: str | None
    result: str
    day: date | None = None


@dataclass
class Event:
    name: str
    type: str
    start: date | None
    games: list[Game]
    end: date | None = None
    match: bool = False


@dataclass
class ReferenceTrackRecord:
    """A player's past in one rating type. `games` counts only those of the latest period."""

    total_games: int = 0
    peak: int = 0
    last_game_month: int = 0
    games: int = 0


class ListEntry(NamedTuple):
    rating: int
    k: int


class Side(NamedTuple):
    """One player's half of a game."""

    player: str
    opponent: str
    score: Fraction


class Verdict(NamedTuple):
    """What becomes of a side. A counted one has a gap and K, and a pending one an opponent."""

    status: str
    gap: int | None = None
    k: int | None = None
    opponent_rating: int | None = None


class CountedGame(NamedTuple):
    k: int
    score_above_expected: Fraction


class PendingGame(NamedTuple):
    """An unrated player's game against a rated one, kept towards a first rating."""

    period: int
    event_name: str
    opponent_rating: int
    score: Fraction
    is_disregarded: bool = False


def month_index(year, month_of_year):
    return year * 12 + month_of_year - 1


def first_day(month):
    return date(month // 12, month % 12 + 1, 1)


def expected_score(gap):
    row = max(row for row, threshold in enumerate(GAP_THRESHOLDS) if abs(gap) >= threshold)
    return HALF + Fraction(row if gap > 0 else -row, 100)


def round_half_up(number):
    return math.floor(number + HALF)


def round_half_away_from_zero(number):
    magnitude = round_half_up(abs(number))
    return magnitude if number > 0 else -magnitude


def dp_for(score, game_count):
    percentage = round_half_up(100 * Fraction(score, game_count))
    return DP_TABLE[100 - percentage] if percentage >= 50 else -DP_TABLE[percentage]


def first_rating(games):
    """Returns the rating that pending games earn, before the floor and the maximum apply."""
    game_count = len(games) + IMAGINED_DRAWS
    rating_sum = sum(game.opponent_rating for game in games)
    average = Fraction(rating_sum + IMAGINED_DRAWS * IMAGINED_OPPONENT_RATING, game_count)
    score = sum(game.score for game in games) + IMAGINED_DRAWS * HALF
    return round_half_up(average + dp_for(score, game_count))


def k_for(track_record, birth_year, year):
    if track_record.peak >= 2400:
        return 10
    if birth_year and year - birth_year <= 18 and track_record.peak < 2300:
        return 40
    return 40 if track_record.total_games < 30 else 20


def played_sides(game):
    """Returns both sides of a game that was played, and none of a bye or an unplayed game."""
    if game.black is None or game.result not in SCORES_BY_RESULT:
        return []
    white_score, black_score = SCORES_BY_RESULT[game.result]
    return [Side(game.white, game.black, white_score), Side(game.black, game.white, black_score)]


def event_start(event, period):
    """Returns the event's first day. An undated event starts on the day of the previous list."""
    return event.start or first_day(period - 1)


def month_in_force(event, game, period):
    """Returns the month whose list rates a game. Only a long event goes by the game's own day."""
    day = event_start(event, period)
    if event.start and game.day:
        length_in_days = (event.end - event.start).days + 1
        if length_in_days > LONGEST_SHORT_EVENT_DAYS:
            day = game.day
    return month_index(day.year, day.month)


def is_gap_too_wide(rating_type, start, rating, opponent_rating):
    """Tells whether a rapid or blitz game goes unrated because of the gap between the players."""
    if rating_type == "standard" or start < date(2024, 12, 1):
        return False
    return abs(rating - opponent_rating) >= 600 and max(rating, opponent_rating) > 2600


def disregard_opening_zero(new_games):
    """Marks the games of a player's very first event as disregarded, if they scored nothing."""
    first_event = new_games[0].event_name
    if any(game.score for game in new_games if game.event_name == first_event):
        return new_games
    return [game._replace(is_disregarded=game.event_name == first_event) for game in new_games]


def without_disregarded(games):
    return [game for game in games if not game.is_disregarded]


def _empty_lists():
    return {rating_type: {} for rating_type in TYPES}


def _empty_track_records():
    return {rating_type: defaultdict(ReferenceTrackRecord) for rating_type in TYPES}


def _empty_pending_games():
    return {rating_type: defaultdict(list) for rating_type in TYPES}


@dataclass
class ReferenceFederation:
    """A federation's players and lists, to which `rate` adds one period at a time."""

    # This holds each player's birth year, by ID.
    birth_years: dict[str, int]
    # `lists[rating_type][month][player]` is a ListEntry.
    lists: dict = field(default_factory=_empty_lists)
    # These two are keyed by rating type, and then by ID.
    track_records: dict = field(default_factory=_empty_track_records)
    pending: dict = field(default_factory=_empty_pending_games)
    # For the latest period, `changes[rating_type, player]` is (games, exact change).
    changes: dict = field(default_factory=dict)
    # This holds the status of each side that was played in the latest period.
    statuses: list = field(default_factory=list)

    def rate(self, period, events):
        self.changes = {}
        self.statuses = []
        new_lists = {}
        for rating_type in TYPES:
            events_of_type = [event for event in events if event.type == rating_type]
            new_lists[rating_type] = self._make_list(rating_type, period, events_of_type)
        for rating_type in TYPES:
            self.lists[rating_type][period] = new_lists[rating_type]

    def list_rows(self, period):
        """Returns (rating, K, games, total games, peak, is inactive) by rating type and ID."""
        rows = {}
        for rating_type in TYPES:
            for player, (rating, k) in self.lists[rating_type][period].items():
                record = self.track_records[rating_type][player]
                is_inactive = period - record.last_game_month >= INACTIVE_MONTHS
                history = (record.games, record.total_games, record.peak, is_inactive)
                rows[rating_type, player] = (rating, k, *history)
        return rows

    def pending_totals(self):
        """Returns the number of pending games and their score, by rating type and ID."""
        totals = {}
        for rating_type in TYPES:
            for player, games in self.pending[rating_type].items():
                if games:
                    scores = [game.score for game in without_disregarded(games)]
                    totals[rating_type, player] = (len(scores), sum(scores))
        return totals

    def list_entry(self, rating_type, month, player):
        """Returns a player's entry on the list in force in a month, or None.

        The earliest list stands in for any month before it.
        """
        lists_by_month = self.lists[rating_type]
        months_so_far = [list_month for list_month in lists_by_month if list_month <= month]
        list_month = max(months_so_far, default=min(lists_by_month))
        return lists_by_month[list_month].get(player)

    def entry_or_standard_entry(self, rating_type, month, player):
        """Returns the rating and K at which a player counts, or None.

        A rapid or blitz player without a rating counts at their standard one.
        """
        entry = self.list_entry(rating_type, month, player)
        if entry or rating_type == "standard":
            return entry
        standard = self.list_entry("standard", month, player)
        if not standard:
            return None
        return ListEntry(standard.rating, 10 if standard.rating >= 2400 else 40)

    def _entry_for_period(self, rating_type, month, player, period):
        """Returns the entry that counts under a period's rules. FIDE's are the same in all."""
        return self.entry_or_standard_entry(rating_type, month, player)

    def _capped_gap(self, rating_type, start, rating, opponent_rating):
        gap = rating - opponent_rating
        has_exemption = rating_type == "standard" and start >= GAP_CAP_EXEMPTION_START
        if has_exemption and rating >= GAP_CAP_EXEMPT_RATING:
            return gap
        return max(-GAP_CAP, min(GAP_CAP, gap))

    def _judge_side(self, rating_type, period, event, game, side):
        month = month_in_force(event, game, period)
        entry_in_force = self._entry_for_period(rating_type, month, side.player, period)
        opponent = self._entry_for_period(rating_type, month, side.opponent, period)
        previous_entry = self._entry_for_period(rating_type, period - 1, side.player, period)
        entry = entry_in_force or previous_entry
        start = event_start(event, period)

        if event.match and not (entry_in_force and opponent):
            return Verdict("not-rated")
        if not opponent:
            return Verdict("unrated-opponent" if previous_entry else "both-unrated")
        if entry and is_gap_too_wide(rating_type, start, entry.rating, opponent.rating):
            return Verdict("rating-gap")
        if not previous_entry:
            return Verdict("pending", opponent_rating=opponent.rating)
        gap = self._capped_gap(rating_type, start, entry.rating, opponent.rating)
        return Verdict("counted", gap=gap, k=entry.k)

    def _collect_games(self, rating_type, period, events):
        """Returns the counted games and the new pending games, each by player."""

        def playing_order(event):
            return event_start(event, period), event.end or event.start or date.min, event.name

        counted_games = defaultdict(list)
        new_pending_games = defaultdict(list)
        for event in sorted(events, key=playing_order):
            for game in event.games:
                for side in played_sides(game):
                    verdict = self._judge_side(rating_type, period, event, game, side)
                    self.statuses.append(verdict.status)
                    if verdict.status == "counted":
                        surplus = side.score - expected_score(verdict.gap)
                        counted_games[side.player].append(CountedGame(verdict.k, surplus))
                    elif verdict.status == "pending":
                        new_pending_games[side.player].append(
                            PendingGame(period, event.name, verdict.opponent_rating, side.score)
                        )
        return counted_games, new_pending_games

    def _apply_changes(self, rating_type, period, counted_games, k_times_games_limit):
        """Returns the previous list's ratings by player, changed by the counted games."""
        lists_by_month = self.lists[rating_type]
        previous_list = lists_by_month[max(lists_by_month)]
        ratings = {player: entry.rating for player, entry in previous_list.items()}
        track_records = self.track_records[rating_type]
        for record in track_records.values():
            record.games = 0

        for player, games in counted_games.items():
            largest_k = k_times_games_limit // len(games) if k_times_games_limit else math.inf
            exact_change = sum(min(game.k, largest_k) * game.score_above_expected for game in games)
            old_rating = self._entry_for_period(rating_type, period - 1, player, period).rating
            ratings[player] = old_rating + round_half_away_from_zero(exact_change)
            record = track_records[player]
            record.peak = max(record.peak, old_rating)
            record.games = len(games)
            self.changes[rating_type, player] = (len(games), exact_change)
            self.pending[rating_type].pop(player, None)
        return ratings

    def _expire_pending_games(self, rating_type, period, months_kept):
        pending = self.pending[rating_type]
        for player, games in pending.items():
            pending[player] = [game for game in games if period - game.period < months_kept]

    def _add_pending_games(self, rating_type, player, new_games):
        """Stores a player's new pending games, and returns all that count towards a rating.

        It returns none if every new game is disregarded, since no rating is due then.
        """
        games = self.pending[rating_type][player]
        if not games:
            new_games = disregard_opening_zero(new_games)
        games.extend(new_games)
        return without_disregarded(games) if without_disregarded(new_games) else []

    def _close_pending_games(self, rating_type, player, game_count):
        """Records that a player's pending games have earned a first rating."""
        self.track_records[rating_type][player].games = game_count
        del self.pending[rating_type][player]

    def _update_track_record(self, rating_type, period, player, rating):
        """Adds the period to a listed player's track record, and returns the record."""
        record = self.track_records[rating_type][player]
        record.total_games += record.games
        record.peak = max(record.peak, rating)
        if record.games:
            record.last_game_month = period
        return record

    def _make_list(self, rating_type, period, events):
        counted_games, new_pending_games = self._collect_games(rating_type, period, events)
        ratings = self._apply_changes(rating_type, period, counted_games, K_TIMES_GAMES_LIMIT)

        self._expire_pending_games(rating_type, period, PENDING_MONTHS)
        for player, new_games in new_pending_games.items():
            games = self._add_pending_games(rating_type, player, new_games)
            if len(games) >= FIRST_RATING_GAMES and first_rating(games) >= RATING_FLOOR:
                ratings[player] = min(first_rating(games), FIRST_RATING_MAXIMUM)
                self._close_pending_games(rating_type, player, len(games))

        new_list = {}
        for player, rating in ratings.items():
            if rating < RATING_FLOOR:
                self.track_records[rating_type][player].total_games = 0
                continue
            record = self._update_track_record(rating_type, period, player, rating)
            k = k_for(record, self.birth_years.get(player), year=period // 12)
            new_list[player] = ListEntry(rating, k)
        return new_list
