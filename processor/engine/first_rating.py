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


def dp_for_score(p: Array, dp_table: tuple[int, ...]) -> Array:
    """Returns dp from table 8.1.1 for the fractional score `p`, which is in hundredths."""
    over_half = p - HUNDREDTHS_PER_POINT // 2
    dp: Array = np.sign(over_half) * np.array(dp_table)[np.abs(over_half)]
    return dp


def drop_expired_games(pending: PendingGames, rules: TypeRules) -> PendingGames:
    """Returns the games that are still recent enough to count towards a first rating (7.1.4)."""
    periods_waited = int(rules.period) - pending.period
    return pending.rows(periods_waited < rules.current.first_rating.periods)


def disregard_first_zero(
    sides: RatedSides, earlier_games: PendingGames, player_count: int
) -> RatedSides:
    """Disregards a zero score in a player's first event (8.2.1)."""
    has_earlier_games = mask_of_rows(earlier_games.player, player_count)
    is_pending = sides.status == GameStatus.PENDING
    debut_rows = np.flatnonzero(is_pending & ~has_earlier_games[sides.player])
    player = sides.player[debut_rows]
    event_order = sides.event_order[debut_rows]
    is_first_event = event_order == min_by_group(player, event_order, player_count)[player]

    first_event_rows = debut_rows[is_first_event]
    player = player[is_first_event]
    has_scored = sum_by_group(player, sides.score[first_event_rows], player_count) > 0
    status = sides.status.copy()
    status[first_event_rows[~has_scored[player]]] = GameStatus.DISREGARDED
    return replace(sides, status=status)


def _total_gain(
    p: Array, wins_less_losses: Array, games_with_draws: Array, first_rating: FirstRating
) -> Array:
    """Returns what the score adds to Ra, times the number of games so that it is a whole number.

    Wins less losses is also the number of half points over 50%.
    """
    # 8.2.3: Ru = Ra + dp.
    gain_by_table: Array = dp_for_score(p, first_rating.dp) * games_with_draws
    if first_rating.method is FirstRatingMethod.LINEAR:
        return first_rating.per_game * wins_less_losses
    if first_rating.method is FirstRatingMethod.HALF_POINTS:
        gain_by_half_points = first_rating.per_half_point * wins_less_losses * games_with_draws
        return np.where(wins_less_losses > 0, gain_by_half_points, gain_by_table)
    return gain_by_table


def compute_first_ratings(pending: PendingGames, rules: TypeRules) -> FirstRatings:
    """Works out a rating for each player with pending games, and says whether it is published."""
    first_rating = rules.current.first_rating
    players, group_by_game = np.unique(pending.player, return_inverse=True)
    player_count = len(players)

    counting_games = pending.rows(~pending.disregarded)
    group = group_by_game[~pending.disregarded]
    games = np.bincount(group, minlength=player_count)
    score = sum_by_group(group, counting_games.score, player_count)
    opponents_sum = sum_by_group(group, counting_games.opponent_rating, player_count)
    new_games = sum_by_group(group, counting_games.period == rules.period, player_count)
    oldest_period = min_by_group(group, counting_games.period, player_count)

    # 8.2.2: hypothetical draws join the games.
    games_with_draws = np.maximum(games + first_rating.draws, 1)
    score_with_draws = score + first_rating.draws * DRAW
    ratings_sum = opponents_sum + first_rating.draws * first_rating.draw_rating
    p = divide_half_up(score_with_draws * HUNDREDTHS_PER_POINT, games_with_draws * WIN)

    wins_less_losses = score - games * DRAW
    total_gain = _total_gain(p, wins_less_losses, games_with_draws, first_rating)
    performance = divide_half_up(ratings_sum + total_gain, games_with_draws)
    rating = np.minimum(performance, first_rating.maximum)
    # Under any method, dp is what the score adds to the rounded Ra.
    dp = performance - divide_half_up(ratings_sum, games_with_draws)

    # 7.1.4: a rating is published once it rests on enough games, if it reaches the floor.
    has_enough_games = games >= first_rating.games
    is_published = (new_games > 0) & has_enough_games & (rating >= rules.current.floor.rating)
    return FirstRatings(
        player=players,
        games=games,
        score=score,
        opponents_sum=opponents_sum,
        average=divide_half_up(ratings_sum * HUNDREDTHS_PER_POINT, games_with_draws),
        p=p,
        dp=dp,
        performance=performance,
        rating=rating,
        games_needed=np.maximum(first_rating.games - games, 0),
        disregarded=sum_by_group(group_by_game, pending.disregarded, player_count),
        kept_until=np.where(games > 0, oldest_period + first_rating.periods - 1, 0),
        is_published=is_published,
    )
