"""A federation's own rules, worked game by game from the manual's description.

It extends the reference for FIDE's rules, and likewise shares nothing with the program.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from tests.support.reference import (
    GAP_CAP_EXEMPT_RATING,
    GAP_CAP_EXEMPTION_START,
    HALF,
    TYPES,
    ListEntry,
    ReferenceFederation,
    ReferenceTrackRecord,
    dp_for,
    first_day,
    round_half_up,
)

# These apply wherever the federation's rules file is silent.
FIDE_RULES_BY_SECTION = {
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
LINEAR_POINTS_PER_WIN = 400
POINTS_PER_HALF_POINT = 20


def k_from_steps(steps, rating, peak, games, age):
    """Returns the K of the first step whose conditions the player meets."""
    conditions = {
        "rating_under": lambda limit: rating < limit,
        "rating_from": lambda limit: rating >= limit,
        "peak_under": lambda limit: peak < limit,
        "peak_from": lambda limit: peak >= limit,
        "games_under": lambda limit: games < limit,
        "age_to": lambda limit: age <= limit,
    }

    def applies(step):
        return all(conditions[name](limit) for name, limit in step.items() if name != "k")

    return next(step["k"] for step in steps if applies(step))


def first_rating(games, rule):
    """Returns the rating that pending games earn, held to the rule's maximum."""
    draws = rule["draws"]
    game_count = len(games) + draws
    rating_sum = sum(game.opponent_rating for game in games) + draws * rule["draw_rating"]
    average = Fraction(rating_sum, game_count)
    score = sum(game.score for game in games) + draws * HALF
    wins_less_losses = 2 * score - game_count

    if rule["method"] == "linear":
        adjustment = LINEAR_POINTS_PER_WIN * wins_less_losses / game_count
    elif rule["method"] == "half-points" and wins_less_losses > 0:
        # Each win more than the losses is half a point above an even score.
        adjustment = POINTS_PER_HALF_POINT * wins_less_losses
    else:
        adjustment = dp_for(score, game_count)
    return min(round_half_up(average + adjustment), rule["maximum"])


@dataclass
class CustomRulesFederation(ReferenceFederation):
    # This holds the dated blocks of each section, as the rules file has them.
    blocks: dict = field(default_factory=dict)

    def rule(self, section, rating_type, day):
        """Returns a section's values on a day: FIDE's, overlaid by the latest block in force."""
        fide_values = dict(FIDE_RULES_BY_SECTION[section])
        if section == "gap_cap" and rating_type == "standard" and day >= GAP_CAP_EXEMPTION_START:
            fide_values["exempt_from"] = GAP_CAP_EXEMPT_RATING
        if section == "standard_start":
            fide_values["applies"] = rating_type != "standard"
        blocks_so_far = [
            block
            for block in self.blocks.get(section, [])
            if block["from"] <= day and rating_type in block.get("types", TYPES)
        ]
        latest_block = max(blocks_so_far, key=lambda block: block["from"], default={})
        return fide_values | latest_block

    def _entry_for_period(self, rating_type, month, player, period):
        """Returns the rating and K at which a player counts on a month's list, or None.

        An unlisted player is treated by the rules of `period`, the list that is being made.
        """
        entry = self.list_entry(rating_type, month, player)
        if entry:
            return entry
        day = first_day(period)
        standard = self.list_entry("standard", month, player)
        first_rating_rule = self.rule("first_rating", rating_type, day)
        if standard and self.rule("standard_start", rating_type, day)["applies"]:
            rating = standard.rating
        elif first_rating_rule["method"] == "start":
            rating = first_rating_rule["rating"]
        else:
            return None
        steps = self.rule("k", rating_type, day)["steps"]
        age = month // 12 - self.birth_years[player]
        return ListEntry(rating, k_from_steps(steps, rating, peak=rating, games=0, age=age))

    def _capped_gap(self, rating_type, start, rating, opponent_rating):
        cap = self.rule("gap_cap", rating_type, start)
        gap = rating - opponent_rating
        if cap["exempt_from"] and rating >= cap["exempt_from"]:
            return gap
        return max(-cap["gap"], min(cap["gap"], gap))

    def _make_list(self, rating_type, period, events):
        day = first_day(period)
        floor_rule = self.rule("floor", rating_type, day)
        k_rule = self.rule("k", rating_type, day)
        first_rating_rule = self.rule("first_rating", rating_type, day)
        floor = floor_rule["rating"]

        counted_games, new_pending_games = self._collect_games(rating_type, period, events)
        ratings = self._apply_changes(rating_type, period, counted_games, k_rule["period_limit"])
        if floor_rule["below"] == "hold":
            ratings = {player: max(rating, floor) for player, rating in ratings.items()}

        if first_rating_rule["method"] == "start":
            self.pending[rating_type].clear()
        self._expire_pending_games(rating_type, period, first_rating_rule["periods"])
        for player, new_games in new_pending_games.items():
            games = self._add_pending_games(rating_type, player, new_games)
            if not games or len(games) < first_rating_rule["games"]:
                continue
            rating = first_rating(games, first_rating_rule)
            if rating >= floor:
                ratings[player] = rating
                self._close_pending_games(rating_type, player, len(games))
        return self._list_from_ratings(rating_type, period, ratings, floor, k_rule["steps"])

    def _list_from_ratings(self, rating_type, period, ratings, floor, k_steps):
        """Drops the players who are under the floor, and gives each of the others a K."""
        track_records = self.track_records[rating_type]
        new_list = {}
        for player, rating in ratings.items():
            if rating < floor:
                track_records[player] = ReferenceTrackRecord(peak=track_records[player].peak)
                continue
            record = self._update_track_record(rating_type, period, player, rating)
            age = period // 12 - self.birth_years[player]
            k = k_from_steps(k_steps, rating, record.peak, record.total_games, age)
            new_list[player] = ListEntry(rating, k)
        return new_list
