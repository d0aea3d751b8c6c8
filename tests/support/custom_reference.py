"""A federation's own rules, worked game by game from the manual's description. Nothing is shared with the program."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from tests.support.reference import (
    DP_TABLE,
    HALF,
    SCORES_BY_RESULT,
    TYPES,
    ReferenceFederation,
    ReferenceTrackRecord,
    expected_score,
    month_index,
)

FIDE = {
    "floor": {"rating": 1400, "below": "drop"},
    "gap_cap": {"gap": 400, "exempt_from": 0},
    "k": {
        "period_limit": 700,
        "steps": [
            {"k": 10, "peak_from": 2400},
            {"k": 40, "age_to": 18, "peak_under": 2300},
            {"k": 40, "games_under": 30},
            {"k": 20},
        ],
    },
    "first_rating": {
        "method": "dp",
        "games": 5,
        "draws": 2,
        "draw_rating": 1800,
        "maximum": 2200,
        "periods": 26,
    },
    "standard_start": {},
}


def first_day(period):
    return date(period // 12, period % 12 + 1, 1)


def k_from_steps(steps, rating, peak, games, age):
    tests = {
        "rating_under": lambda n: rating < n,
        "rating_from": lambda n: rating >= n,
        "peak_under": lambda n: peak < n,
        "peak_from": lambda n: peak >= n,
        "games_under": lambda n: games < n,
        "age_to": lambda n: age <= n,
    }
    return next(
        step["k"]
        for step in steps
        if all(tests[name](n) for name, n in step.items() if name != "k")
    )


def first_rating(games, rule):
    n = len(games) + rule["draws"]
    average = Fraction(sum(rating for rating, _ in games) + rule["draws"] * rule["draw_rating"], n)
    score = sum(own for _, own in games) + rule["draws"] * HALF
    p = math.floor(100 * score / n + HALF)
    added = DP_TABLE[100 - p] if p >= 50 else -DP_TABLE[p]
    if rule["method"] == "linear":
        added = 400 * (2 * score - n) / n
    elif rule["method"] == "half-points" and score > n * HALF:
        added = 20 * (score - n * HALF) / HALF
    return min(math.floor(average + added + HALF), rule["maximum"])


@dataclass
class CustomRulesFederation(ReferenceFederation):
    blocks: dict = field(default_factory=dict)  # by section, as in the file

    def rule(self, section, kind, day):
        fides = dict(FIDE[section])
        if section == "gap_cap" and kind == "standard" and day >= date(2025, 10, 1):
            fides["exempt_from"] = 2650
        if section == "standard_start":
            fides["applies"] = kind != "standard"
        own = [
            b
            for b in self.blocks.get(section, [])
            if b["from"] <= day and kind in b.get("types", TYPES)
        ]
        return fides | max(own, key=lambda block: block["from"], default={})

    def counts_as(self, kind, wanted, player, period):
        """Rating and K on a list, or None; under the rules of the list that is being made."""

        def listed(of_type):
            earlier = [known for known in self.lists[of_type] if known <= wanted]
            return self.lists[of_type][max(earlier) if earlier else min(self.lists[of_type])].get(
                player
            )

        if listed(kind):
            return listed(kind)
        today, rating = first_day(period), None
        if self.rule("standard_start", kind, today)["applies"] and listed("standard"):
            rating = listed("standard")[0]
        elif self.rule("first_rating", kind, today)["method"] == "start":
            rating = self.rule("first_rating", kind, today)["rating"]
        steps = self.rule("k", kind, today)["steps"]
        return rating and (
            rating,
            k_from_steps(steps, rating, rating, 0, wanted // 12 - self.born[player]),
        )

    def _side(self, kind, period, event, game, player, opponent):
        day = game.day if (event.end - event.start).days + 1 > 30 else event.start
        in_force, other = (
            self.counts_as(kind, month_index(day.year, day.month), own, period)
            for own in (player, opponent)
        )
        previous = self.counts_as(kind, period - 1, player, period)
        own = in_force or previous
        if event.match and not (in_force and other):
            return "not-rated", None, None
        if not other:
            return "unrated-opponent" if previous else "both-unrated", None, None
        limited = kind != "standard" and event.start >= date(2024, 12, 1)
        if limited and own and abs(own[0] - other[0]) >= 600 and max(own[0], other[0]) > 2600:
            return "rating-gap", None, None
        if not previous:
            return "pending", other[0], None
        cap, gap = self.rule("gap_cap", kind, event.start), own[0] - other[0]
        is_exempt = cap["exempt_from"] and own[0] >= cap["exempt_from"]
        return "counted", gap if is_exempt else max(-cap["gap"], min(cap["gap"], gap)), own[1]

    def _rate_type(self, kind, period, events):
        floor, k_rule, first = (
            self.rule(name, kind, first_day(period)) for name in ("floor", "k", "first_rating")
        )
        counted, fresh = defaultdict(list), defaultdict(list)
        for event in sorted(events, key=lambda own: (own.start, own.end, own.name)):
            for game in [game for game in event.games if game.result in SCORES_BY_RESULT]:
                sides = zip(
                    (game.white, game.black),
                    (game.black, game.white),
                    SCORES_BY_RESULT[game.result],
                    strict=True,
                )
                for player, opponent, score in sides:
                    status, figure, k = self._side(kind, period, event, game, player, opponent)
                    self.statuses.append(status)
                    if status == "counted":
                        counted[player].append((k, score - expected_score(figure)))
                    elif status == "pending":
                        fresh[player].append((event.name, figure, score))

        facts, pending = self.facts[kind], self.pending[kind]
        ratings = {player: rating for player, (rating, _) in self.lists[kind][period - 1].items()}
        for own in facts.values():
            own.games = 0
        for player, games in counted.items():
            most = k_rule["period_limit"] // len(games) if k_rule["period_limit"] else math.inf
            exact = sum(min(k, most) * surplus for k, surplus in games)
            old = self.counts_as(kind, period - 1, player, period)[0]
            ratings[player] = old + math.floor(abs(exact) + HALF) * (1 if exact > 0 else -1)
            facts[player].peak, facts[player].games = max(facts[player].peak, old), len(games)
            self.changes[kind, player] = (len(games), exact)
            pending.pop(player, None)
        if floor["below"] == "hold":
            ratings = {player: max(rating, floor["rating"]) for player, rating in ratings.items()}
        if first["method"] == "start":
            pending.clear()
        for player in list(pending):
            pending[player] = [
                game for game in pending[player] if period - game[0] < first["periods"]
            ]
        for player, games in fresh.items():
            opening = games[0][0]
            zero = not pending[player] and not any(
                score for name, _, score in games if name == opening
            )
            added = [
                (period, rating, score, zero and name == opening) for name, rating, score in games
            ]
            pending[player] += added
            counting = [
                (rating, score)
                for _, rating, score, disregarded in pending[player]
                if not disregarded
            ]
            is_due = not all(game[3] for game in added) and len(counting) >= first["games"]
            if is_due and first_rating(counting, first) >= floor["rating"]:
                ratings[player], facts[player].games = first_rating(counting, first), len(counting)
                del pending[player]
        return self._new_list(ratings, facts, period, floor["rating"], k_rule["steps"])

    def _new_list(self, ratings, facts, period, floor, steps):
        new = {}
        for player, rating in ratings.items():
            own = facts[player]
            if rating < floor:
                facts[player] = ReferenceTrackRecord(peak=own.peak)
                continue
            own.total_games, own.peak = own.total_games + own.games, max(own.peak, rating)
            own.last_game = period if own.games else own.last_game
            new[player] = (
                rating,
                k_from_steps(
                    steps, rating, own.peak, own.total_games, period // 12 - self.born[player]
                ),
            )
        return new
