"""Simulated pools, whose players' true strengths are set here."""

from dataclasses import dataclass

import numpy as np

from processor.model.committee.history import History, NewRatings, People, PlayedSides
from processor.model.committee.requests import Span
from processor.model.months import Month

SPAN = Span(Month.parse("2026-01"), Month.parse("2026-12"))


def expected_scores(gaps):
    return 1 / (1 + 10 ** (-gaps / 400))


def play(rng, strengths, white, black):
    """Returns White's half points. A quarter of the games between equals are drawn."""
    expected = expected_scores(strengths[white] - strengths[black])
    half_draw_chance = np.minimum(expected, 1 - expected) / 4
    luck = rng.random(len(white))
    return (luck < expected - half_draw_chance).astype(int) + (luck < expected + half_draw_chance)


@dataclass
class Pool:
    """A quarter of the players are juniors, and a tenth are newcomers. Some play far more."""

    players: int = 200
    games: int = 2500
    # Each player's strength differs from their rating by about so much, either way.
    rating_error: int = 0
    junior_bias: int = 0
    newcomer_bias: int = 0
    true_share_of_gaps: float = 1
    yearly_drift: int = 0

    def history(self, rng):
        count = self.players
        ratings = rng.normal(1800, 180, count).round()
        is_junior = np.arange(count) % 4 == 0
        newcomers = np.arange(1, count, 10)
        strengths = 1800 + (ratings - 1800) * self.true_share_of_gaps
        strengths += rng.normal(0, self.rating_error, count) + self.junior_bias * is_junior
        strengths[newcomers] += self.newcomer_bias

        activity = rng.gamma(2, size=count)
        white, black = rng.choice(count, (2, self.games), p=activity / activity.sum())
        white, black = white[white != black], black[white != black]
        scores = play(rng, strengths, white, black)
        players = np.concatenate([white, black])
        opponents = np.concatenate([black, white])
        sides = PlayedSides(
            period=int(SPAN.last),
            player=players,
            opponent=opponents,
            rating=ratings[players],
            opponent_rating=ratings[opponents],
            score=np.concatenate([scores, 2 - scores]),
            expected=(100 * expected_scores(ratings[players] - ratings[opponents])).round(),
            is_counted=True,
        )
        last_ratings = ratings + rng.normal(self.yearly_drift, 40, count).round()
        return History(
            months=SPAN.months,
            types=["standard"],
            people=People(birth_year=np.where(is_junior, 2012, 1980), is_listed=True),
            sides=sides,
            new_ratings=NewRatings(player=newcomers, period=int(SPAN.first), games=5),
            ratings_by_list={
                SPAN.first.previous: ratings.astype(int)[None],
                SPAN.last: last_ratings.astype(int)[None],
            },
        )
