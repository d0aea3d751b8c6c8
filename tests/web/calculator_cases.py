"""Invents rules, players and games for the site's calculator, and has the engine rate them."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import tomli_w

from processor.engine.period import rate_period
from processor.model.codes import NOT_GIVEN, PLAYED, RATING_TYPES, STANDARD, GameStatus
from processor.model.inputs import ListFacts, PendingGames
from processor.model.months import Month
from processor.model.ratings import OpeningState, Sides
from processor.model.rules.k_table import find_unreachable_steps
from processor.rules.blocks import parse_k_steps
from processor.rules.files import parse_rules

METHODS = ("dp", "linear", "half-points", "start")
MID_MONTH = 15


@dataclass
class Case:
    """One player's month. A rating of 0 is none."""

    rating: int
    standard_rating: int
    k: int
    typed_k: int | None
    total_games: int
    peak: int
    age: int
    pending: list = field(default_factory=list)  # Each is [list, opponent's rating, score].
    had_zero: bool = False
    # Each is {day, isMatch, games}, and a game is {rating, standard_rating, score}.
    events: list = field(default_factory=list)


def _invent_steps(random):
    limits_by_condition = {
        "rating_under": (1500, 1800),
        "rating_from": (1700, 2100),
        "peak_under": (1900, 2300),
        "peak_from": (2000, 2400),
        "games_under": (8, 30),
        "age_to": (12, 18),
    }
    while True:
        steps = [{"k": k} for k in random.sample(range(8, 61), random.randint(1, 5))]
        for step in steps[:-1]:
            for condition in random.sample(list(limits_by_condition), random.randint(1, 2)):
                step[condition] = random.choice(limits_by_condition[condition])
        if not find_unreachable_steps(parse_k_steps(steps)):
            return steps


def _invent_blocks(random, method):
    first_rating = {
        "method": method,
        "games": random.randint(1, 7),
        "periods": random.choice([1, 2, 6, 26]),
        "draws": random.randint(0, 3),
        "draw_rating": random.randint(1200, 1900),
        "maximum": random.choice([1400, 1700, 2300]),  # The lowest is at or just over a floor.
        "dp": [0, *sorted(random.sample(range(1, 800), 50))],
    }
    first_rating |= {
        "dp": {},
        "linear": {"per_game": random.randint(200, 500)},
        "half-points": {"per_half_point": random.randint(5, 40)},
        "start": {"rating": random.randint(1400, 1600)},
    }[method]
    return {
        "floor": {
            "rating": random.choice([1000, 1399, 1400]),
            "below": random.choice(["drop", "hold"]),
        },
        "expected_score": {"largest_gaps": sorted(random.sample(range(800), 50))},
        "gap_cap": {"gap": random.randint(200, 800), "exempt_from": random.choice([0, 1800, 2300])},
        "gap_exclusion": {"gap": random.choice([0, 300, 550]), "above": random.choice([0, 2000])},
        "k": {"period_limit": random.choice([0, 120, 700]), "steps": _invent_steps(random)},
        "first_rating": first_rating,
        "standard_start": {"applies": random.random() < 0.6},
    }


def invent_rules(random, latest, method):
    """Returns rules that may change within the latest list's month, and on the next list."""
    document = {}
    days = [date(2020, 1, 1), latest.first_day.replace(day=MID_MONTH), latest.next.first_day]
    for rating_type in RATING_TYPES:
        for day in days:
            for section, block in _invent_blocks(random, method).items():
                if day == days[0] or random.random() < 0.3:
                    scope = {"from": day, "types": [rating_type]}
                    document.setdefault(section, []).append(scope | block)
    return parse_rules(tomli_w.dumps({"format": 2, "name": "Invented", **document}))


class CaseMaker:
    """Invents months whose figures lie at, just under or just over the limits of the rules."""

    def __init__(self, random, rules, rating_type, latest):
        self.random = random
        self.rating_type = rating_type
        self.latest = latest
        days = (latest.first_day, latest.next.first_day)
        self.editions = [rules.edition_on(rating_type, day) for day in days]
        self.steps = [step for edition in self.editions for step in edition.k.steps]
        self.floor = self.editions[0].floor.rating

    def _near(self, *limits):
        return self.random.choice([limit for limit in limits if limit]) + self.random.randint(-1, 1)

    def _invent_rating(self):
        random = self.random
        edition = random.choice(self.editions)
        step = random.choice(self.steps)
        limit = self._near(
            edition.floor.rating + random.choice([0, 10]),
            edition.gap_cap.exempt_from,
            edition.gap_exclusion.above,
            *(step.rating_from, step.rating_under, step.peak_from, step.peak_under),
            random.randint(self.floor, 2800),
        )
        return max(limit, self.floor)

    def _invent_game(self, own_rating, scores):
        random = self.random
        edition = self.editions[0]
        gap = self._near(
            edition.gap_cap.gap,
            edition.gap_exclusion.gap,
            random.choice(edition.expected_score.largest_gaps),
        )
        rating = max(own_rating + random.choice([gap, -gap]), self.floor)
        rating, standard_rating = self._place(rating, unrated_share=0.15)
        return {
            "rating": rating,
            "standard_rating": standard_rating,
            "score": random.choice(scores),
        }

    def _place(self, rating, unrated_share):
        """Returns a rating of this type, and a standard one."""
        own_rating = 0 if self.random.random() < unrated_share else rating
        if self.rating_type == STANDARD:
            return own_rating, own_rating
        other_rating = rating + 100 if own_rating else rating
        return own_rating, self.random.choice([0, 0, other_rating])

    def invent(self):
        random = self.random
        level = self._invent_rating()
        rating, standard_rating = self._place(level, unrated_share=0.55)
        games_limit = self._near(3, *(step.games_under for step in self.steps))
        case = Case(
            rating=rating,
            standard_rating=standard_rating,
            k=random.choice(self.editions[0].k.steps).k if rating else 0,
            typed_k=random.choice([None, None, None, random.randint(1, 100)]),
            total_games=max(games_limit - random.randint(0, 4), 0) if rating else 0,
            peak=max(rating, random.choice([0, self._invent_rating()])) if rating else 0,
            age=self._near(40, *(step.age_to for step in self.steps)),
        )
        if not rating:
            self._invent_past(case, level)
        for day in sorted(random.choices([1, MID_MONTH - 1, MID_MONTH], k=random.randint(1, 3))):
            scores = random.choice([[0], [2], [0, 1, 2], [0, 1, 2]])
            count = random.choice([0, 1, 1, 2, 3, 4, 5, 17])
            games = [self._invent_game(level, scores) for _ in range(count)]
            case.events.append({"day": day, "isMatch": random.random() < 0.1, "games": games})
        return case

    def _invent_past(self, case, level):
        random = self.random
        first_rating = self.editions[1].first_rating
        for _ in range(random.choice([0, 0, 1, first_rating.games - 1, first_rating.games])):
            waited = max(self._near(1, first_rating.periods), 1)
            case.pending.append([self.latest.next - waited, level, random.randint(0, 2)])
        case.had_zero = not case.pending and random.random() < 0.2


def _list_facts(cases, opponents, rating_type):
    """Returns the lists, which have the cases' players and then an opponent for each game."""

    def column(name, opponent_value):
        return [getattr(case, name) for case in cases] + [opponent_value] * len(opponents)

    def ratings(name):
        return [getattr(case, name) for case in cases] + [game[name] for game in opponents]

    facts = ListFacts(
        rating=ratings("rating"),
        k=column("k", NOT_GIVEN),
        total_games=column("total_games", 0),
        peak=column("peak", 0),
    )
    return {STANDARD: ListFacts(rating=ratings("standard_rating")), rating_type: facts}


def _pending_games(cases, rating_type, latest):
    rows = []
    for player, case in enumerate(cases):
        rows += [(player, *game, False) for game in case.pending]
        if case.had_zero:
            rows.append((player, latest, 1500, 0, True))
    player, period, opponent_rating, score, disregarded = map(list, zip(*rows, strict=True))
    return PendingGames(
        player=player,
        type=RATING_TYPES.index(rating_type),
        period=period,
        opponent_rating=opponent_rating,
        score=score,
        disregarded=disregarded,
    )


def rate_by_engine(cases, rules, rating_type, latest: Month):
    """Returns what the engine makes of each case."""
    rows = [
        (player, order, event, game)
        for player, case in enumerate(cases)
        for order, event in enumerate(case.events)
        for game in event["games"]
    ]
    players, orders, events, games = map(list, zip(*rows, strict=True))
    days = [latest.first_day.replace(day=event["day"]).toordinal() for event in events]
    sides = Sides(
        player=players,
        opponent=len(cases) + np.arange(len(games)),
        type=RATING_TYPES.index(rating_type),
        score=[game["score"] for game in games],
        status=PLAYED,
        event_order=orders,
        start=days,
        end=days,
        is_match=[event["isMatch"] for event in events],
    )
    facts_by_type = _list_facts(cases, games, rating_type)
    typed_ks = {player: case.typed_k for player, case in enumerate(cases) if case.typed_k}
    opening = OpeningState(
        birth_year=np.array([latest.year - case.age for case in cases] + [0] * len(games)),
        lists={list_type: {latest: facts} for list_type, facts in facts_by_type.items()},
        pending=_pending_games(cases, rating_type, latest),
        decided_k={rating_type: typed_ks},
    )
    rated = rate_period(opening, sides, latest.next, rules)[rating_type]

    new_list = rated.new_list
    outcomes = [
        {"rating": int(new_list.rating[player]), "k": int(new_list.k[player]), "games": []}
        for player in range(len(cases))
    ]
    for player, status, change in zip(players, rated.sides.status, rated.sides.change, strict=True):
        outcomes[player]["games"].append([GameStatus(status).code, int(change)])
    first = rated.first_ratings
    borrows_standard = rules.edition_for_list(rating_type, latest.next).standard_start.applies
    for row in np.flatnonzero(first.games):
        # Whoever has come to play at a standard rating can add nothing to their pending games.
        if borrows_standard and cases[first.player[row]].standard_rating:
            continue
        figures = (first.games, first.performance, first.rating, first.games_needed)
        outcomes[first.player[row]]["first"] = [int(column[row]) for column in figures]
    return outcomes
