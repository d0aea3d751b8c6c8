"""The rules worked game by game, slowly and plainly. It shares no code or numbers with the program."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

TYPES = ("standard", "rapid", "blitz")
HALF = Fraction(1, 2)
# Table 8.1.2, by the smallest gap of each row.
GAP_THRESHOLDS = """0 4 11 18 26 33 40 47 54 62 69 77 84 92 99 107 114 122 130 138 146 154 163 171 180 189 198 207 216 226 236 246
257 268 279 291 303 316 329 345 358 375 392 412 433 457 485 518 560 620 736"""
GAP_THRESHOLDS = [int(gap) for gap in GAP_THRESHOLDS.split()]
# Table 8.1.1, from p = 1.00 down to .50.
DP_TABLE = """800 677 589 538 501 470 444 422 401 383 366 351 336 322 309 296 284 273 262 251 240 230 220 211 202 193 184 175
166 158 149 141 133 125 117 110 102 95 87 80 72 65 57 50 43 36 29 21 14 7 0"""
DP_TABLE = [int(dp) for dp in DP_TABLE.split()]
SCORES_BY_RESULT = {
    "1-0": (1, 0),
    "1/2-1/2": (HALF, HALF),
    "0-1": (0, 1),
    "0-0": (0, 0),
    "1/2-0": (HALF, 0),
}


@dataclass
class Game:
    round: int
    white: str
    black: str | None  # None: a bye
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
    total_games: int = 0
    peak: int = 0
    last_game: int = 0
    games: int = 0


def month_index(year, number):
    return year * 12 + number - 1


def expected_score(difference):
    row = max(row for row, smallest in enumerate(GAP_THRESHOLDS) if abs(difference) >= smallest)
    return HALF + Fraction(row if difference > 0 else -row, 100)


def first_rating(games):
    """From (opponent's rating, score) pairs, before the limits."""
    n = len(games) + 2
    average = Fraction(sum(rating for rating, _ in games) + 3600, n)
    p = math.floor(100 * Fraction(sum(score for _, score in games) + 1, n) + HALF)
    return math.floor(average + (DP_TABLE[100 - p] if p >= 50 else -DP_TABLE[p]) + HALF)


def k_for(facts, born, year):
    if facts.peak >= 2400:
        return 10
    if born and year - born <= 18 and facts.peak < 2300:
        return 40
    return 40 if facts.total_games < 30 else 20


@dataclass
class ReferenceFederation:
    born: dict[str, int]
    lists: dict = field(
        default_factory=lambda: {kind: {} for kind in TYPES}
    )  # type, month, ID: (rating, K)
    facts: dict = field(
        default_factory=lambda: {kind: defaultdict(ReferenceTrackRecord) for kind in TYPES}
    )
    pending: dict = field(default_factory=lambda: {kind: defaultdict(list) for kind in TYPES})
    changes: dict = field(
        default_factory=dict
    )  # of the last period, by type and ID: (games, exact change)
    statuses: list = field(default_factory=list)

    def on_list(self, kind, wanted, player):
        """Rating and K; a rapid or blitz player without a rating counts at their standard one."""
        earlier = [known for known in self.lists[kind] if known <= wanted]
        listed = self.lists[kind][max(earlier) if earlier else min(self.lists[kind])].get(player)
        if listed or kind == "standard":
            return listed
        standard = self.on_list("standard", wanted, player)
        return standard and (standard[0], 10 if standard[0] >= 2400 else 40)

    def rate(self, period, events):
        self.changes, self.statuses = {}, []
        new = {
            kind: self._rate_type(kind, period, [e for e in events if e.type == kind])
            for kind in TYPES
        }
        for kind in TYPES:
            self.lists[kind][period] = new[kind]

    def _side(self, kind, period, event, game, player, opponent):
        """Status, the two ratings, and K."""
        start = event.start or date((period - 1) // 12, (period - 1) % 12 + 1, 1)
        long = event.start and game.day and (event.end - event.start).days + 1 > 30
        day = game.day if long else start
        in_force = self.on_list(kind, month_index(day.year, day.month), player)
        other = self.on_list(kind, month_index(day.year, day.month), opponent)
        previous = self.on_list(kind, period - 1, player)
        own = in_force or previous
        if event.match and not (in_force and other):
            return "not-rated", None, None
        if not other:
            return "unrated-opponent" if previous else "both-unrated", None, None
        limited = kind != "standard" and start >= date(2024, 12, 1)
        if limited and own and abs(own[0] - other[0]) >= 600 and max(own[0], other[0]) > 2600:
            return "rating-gap", None, None
        if not previous:
            return "pending", other[0], None
        difference = own[0] - other[0]
        if not (kind == "standard" and start >= date(2025, 10, 1) and own[0] >= 2650):
            difference = max(-400, min(400, difference))
        return "counted", difference, own[1]

    def _rate_type(self, kind, period, events):
        counted, fresh = defaultdict(list), defaultdict(list)
        previous_list = date((period - 1) // 12, (period - 1) % 12 + 1, 1)
        for event in sorted(
            events, key=lambda e: (e.start or previous_list, e.end or e.start or date.min, e.name)
        ):
            for game in event.games:
                if game.black is None or game.result not in SCORES_BY_RESULT:
                    continue
                white, black = SCORES_BY_RESULT[game.result]
                for player, opponent, score in (
                    (game.white, game.black, white),
                    (game.black, game.white, black),
                ):
                    status, figure, k = self._side(kind, period, event, game, player, opponent)
                    self.statuses.append(status)
                    if status == "counted":
                        counted[player].append((k, score - expected_score(figure)))
                    elif status == "pending":
                        fresh[player].append((event.name, figure, score))

        facts, pending = self.facts[kind], self.pending[kind]
        ratings = {
            player: rating
            for player, (rating, _) in self.lists[kind][max(self.lists[kind])].items()
        }
        for own in facts.values():
            own.games = 0
        for player, games in counted.items():
            exact = sum(min(k, 700 // len(games)) * surplus for k, surplus in games)
            old = self.on_list(kind, period - 1, player)[0]
            ratings[player] = old + math.floor(abs(exact) + HALF) * (1 if exact > 0 else -1)
            facts[player].peak = max(facts[player].peak, old)
            facts[player].games = len(games)
            self.changes[kind, player] = (len(games), exact)
            pending.pop(player, None)

        for player in list(pending):
            pending[player] = [game for game in pending[player] if period - game[0] < 26]
        for player, games in fresh.items():
            first = games[0][0]
            zero = not pending[player] and not any(
                score for name, _, score in games if name == first
            )
            pending[player] += [
                (period, rating, score, zero and name == first) for name, rating, score in games
            ]
            counting = [
                (rating, score)
                for _, rating, score, disregarded in pending[player]
                if not disregarded
            ]
            added = any(not (zero and name == first) for name, _, _ in games)
            if added and len(counting) >= 5 and first_rating(counting) >= 1400:
                ratings[player] = min(first_rating(counting), 2200)
                facts[player].games = len(counting)
                del pending[player]

        new = {}
        for player, rating in ratings.items():
            own = facts[player]
            if rating < 1400:
                own.total_games = 0
                continue
            own.total_games += own.games
            own.peak = max(own.peak, rating)
            own.last_game = period if own.games else own.last_game
            new[player] = (rating, k_for(own, self.born.get(player), period // 12))
        return new

    def published(self, period):
        """By type and ID: rating, K, games, total games, peak, inactive."""
        return {
            (kind, player): (rating, k, f.games, f.total_games, f.peak, period - f.last_game >= 12)
            for kind in TYPES
            for player, (rating, k) in self.lists[kind][period].items()
            for f in [self.facts[kind][player]]
        }

    def waiting(self):
        """By type and ID: pending games and their score."""
        return {
            (kind, player): (len(counting), sum(counting))
            for kind in TYPES
            for player, games in self.pending[kind].items()
            if games
            for counting in [[score for _, _, score, disregarded in games if not disregarded]]
        }
