"""Pending games and first ratings (7.1.4, 8.2)."""

from dataclasses import replace

import numpy as np

from processor.engine.lists import TypeRules
from processor.model.arrays import Array, mask_of_rows, min_by_group, sum_by_group
from processor.model.codes import DRAW, HUNDREDTHS_PER_POINT, WIN, GameStatus
from processor.model.inputs import PendingGames
from processor.model.ratings import FirstRatings, RatedSides
from processor.model.rules.summary import FirstRatingMethod
from processor.rules.editions import FirstRating


def divide_half_up(numerator: Array, denominator: Array) -> Array:
    rounded: Array = (2 * numerator + denominator) // (2 * denominator)
    return rounded


def dp_for_score(p: Array, table: tuple[int, ...]) -> Array:
    """Table 8.1.1."""
    dp: Array = (
        np.sign(p - HUNDREDTHS_PER_POINT // 2)
        * np.array(table)[np.abs(p - HUNDREDTHS_PER_POINT // 2)]
    )
    return dp


def drop_expired_games(pending: PendingGames, rules: TypeRules) -> PendingGames:
    return pending.rows(int(rules.period) - pending.period < rules.current.first_rating.periods)


def disregard_first_zero(sides: RatedSides, earlier: PendingGames, size: int) -> RatedSides:
    """8.2.1: a zero score in a player's first event is disregarded."""
    has_begun = mask_of_rows(earlier.player, size)
    rows = np.flatnonzero((sides.status == GameStatus.PENDING) & ~has_begun[sides.player])
    player, order = sides.player[rows], sides.event_order[rows]
    first = order == min_by_group(player, order, size)[player]
    scored = sum_by_group(player[first], sides.score[rows[first]], size) > 0
    status = sides.status.copy()
    status[rows[first & ~scored[player]]] = GameStatus.DISREGARDED
    return replace(sides, status=status)


def _gained(p: Array, surplus: Array, n: Array, first: FirstRating) -> Array:
    """n times what the score adds to Ra, so that it is whole. `surplus` is in half points over 50%."""
    by_table: Array = dp_for_score(p, first.dp) * n  # 8.2.3
    if first.method is FirstRatingMethod.LINEAR:
        return first.per_game * surplus
    if first.method is FirstRatingMethod.HALF_POINTS:
        return np.where(surplus > 0, first.per_half_point * surplus * n, by_table)
    return by_table


def compute_first_ratings(pending: PendingGames, rules: TypeRules) -> FirstRatings:
    first, floor = rules.current.first_rating, rules.current.floor.rating
    who, of_game = np.unique(pending.player, return_inverse=True)
    counting, group = pending.rows(~pending.disregarded), of_game[~pending.disregarded]
    games = np.bincount(group, minlength=len(who))
    score = sum_by_group(group, counting.score, len(who))
    opponents = sum_by_group(group, counting.opponent_rating, len(who))
    added = sum_by_group(group, counting.period == rules.period, len(who))
    oldest = min_by_group(group, counting.period, len(who))

    # 8.2.2: hypothetical draws join the games.
    n = np.maximum(games + first.draws, 1)
    ratings = opponents + first.draws * first.draw_rating
    p = divide_half_up((score + first.draws * DRAW) * HUNDREDTHS_PER_POINT, n * WIN)
    gained = _gained(p, score - games * DRAW, n, first)
    performance = divide_half_up(ratings + gained, n)
    rating = np.minimum(performance, first.maximum)
    return FirstRatings(
        player=who,
        games=games,
        score=score,
        opponents_sum=opponents,
        average=divide_half_up(ratings * HUNDREDTHS_PER_POINT, n),
        p=p,
        dp=performance
        - divide_half_up(ratings, n),  # under any method, what the score adds to the rounded Ra
        performance=performance,
        rating=rating,
        games_needed=np.maximum(first.games - games, 0),
        disregarded=sum_by_group(of_game, pending.disregarded, len(who)),
        kept_until=np.where(games > 0, oldest + first.periods - 1, 0),
        is_published=(added > 0) & (games >= first.games) & (rating >= floor),
    )
