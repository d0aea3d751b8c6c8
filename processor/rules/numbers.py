"""The numbers that a report keeps of its rules, for its explanations to quote."""

from dataclasses import asdict, fields
from itertools import count, takewhile

from processor.model.report.month import RuleNumbers
from processor.rules.blocks import k_steps_as_dicts
from processor.rules.editions import BelowFloor, Edition, FirstRatingMethod
from processor.rules.k_table import KLadder, KStep, KTable


def rule_numbers(rules: Edition) -> RuleNumbers:
    """A method or a choice that is not FIDE's shows by the presence of its number."""
    first, k = rules.first_rating, rules.k
    steps = {
        f"step{at}_{key}": n
        for at, step in enumerate(k_steps_as_dicts(k.steps), 1)
        for key, n in step.items()
    }
    numbers = (asdict(k.ladder) if k.ladder else steps) | {
        "period_limit": k.period_limit,
        "first_games": first.games,
        "draws": first.draws,
        "draw_rating": first.draw_rating,
        "maximum": first.maximum,
        "floor": rules.floor.rating,
    }
    numbers |= {"held_at": rules.floor.rating} if rules.floor.below is BelowFloor.HOLD else {}
    of_method = {
        FirstRatingMethod.DP: {},
        FirstRatingMethod.LINEAR: {"per_game": first.per_game},
        FirstRatingMethod.HALF_POINTS: {"per_half_point": first.per_half_point},
        FirstRatingMethod.START: {"start": first.rating},
    }
    return numbers | of_method[first.method]


def k_table_from_numbers(numbers: RuleNumbers) -> KTable:
    if "top" in numbers:
        steps = KLadder(**{own.name: numbers[own.name] for own in fields(KLadder)}).steps
    else:
        places = takewhile(lambda at: f"step{at}_k" in numbers, count(1))
        steps = tuple(
            KStep(*(numbers.get(f"step{at}_{own.name}", 0) for own in fields(KStep)))
            for at in places
        )
    return KTable(steps, numbers["period_limit"], max(step.games_under for step in steps))
