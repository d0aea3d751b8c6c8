"""Picks out of an edition of the rules what a report keeps of it."""

from processor.model.rules.summary import FirstRatingMethod, RuleSummary
from processor.rules.editions import Edition


def summarise_rules(edition: Edition) -> RuleSummary:
    first_rating = edition.first_rating
    method = first_rating.method
    is_linear = method is FirstRatingMethod.LINEAR
    is_by_half_points = method is FirstRatingMethod.HALF_POINTS
    return RuleSummary(
        k_steps=edition.k.steps,
        k_ladder=edition.k.ladder,
        period_limit=edition.k.period_limit,
        floor=edition.floor.rating,
        below_floor=edition.floor.below,
        first_rating_method=method,
        first_rating_games=first_rating.games,
        imagined_draws=first_rating.draws,
        draw_rating=first_rating.draw_rating,
        first_rating_maximum=first_rating.maximum,
        per_game=first_rating.per_game if is_linear else 0,
        per_half_point=first_rating.per_half_point if is_by_half_points else 0,
        starting_rating=first_rating.starting_rating,
    )
