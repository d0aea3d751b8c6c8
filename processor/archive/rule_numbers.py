"""The stored form of a `RuleSummary`: named whole numbers, such as `floor=1400 draws=2`.

The released formats hold nothing but numbers. So they store a method, or a floor that holds, as
the number that only it has. Nothing outside this module knows that.
"""

from dataclasses import asdict, fields

from processor.model.rules.k_table import KLadder, KStep
from processor.model.rules.summary import BelowFloor, FirstRatingMethod, RuleSummary
from processor.rules.blocks import k_steps_as_dicts

RuleNumbers = dict[str, int]

_HELD_FLOOR_KEY = "held_at"
_KEYS_BY_METHOD = {
    FirstRatingMethod.LINEAR: "per_game",
    FirstRatingMethod.HALF_POINTS: "per_half_point",
    FirstRatingMethod.START: "start",
}


def pack_rule_summary(rules: RuleSummary) -> RuleNumbers:
    numbers = asdict(rules.k_ladder) if rules.k_ladder else _pack_k_steps(rules.k_steps)
    numbers["period_limit"] = rules.period_limit
    numbers["first_games"] = rules.first_rating_games
    numbers["draws"] = rules.imagined_draws
    numbers["draw_rating"] = rules.draw_rating
    numbers["maximum"] = rules.first_rating_maximum
    numbers["floor"] = rules.floor
    if rules.below_floor is BelowFloor.HOLD:
        numbers[_HELD_FLOOR_KEY] = rules.floor
    if method_key := _KEYS_BY_METHOD.get(rules.first_rating_method):
        numbers[method_key] = rules.per_game or rules.per_half_point or rules.starting_rating
    return numbers


def unpack_rule_summary(numbers: RuleNumbers) -> RuleSummary:
    """Returns the rules that the numbers stand for. Raises KeyError if a number is missing."""
    ladder = _unpack_k_ladder(numbers)
    methods = (method for method, key in _KEYS_BY_METHOD.items() if key in numbers)
    return RuleSummary(
        k_steps=ladder.steps if ladder else _unpack_k_steps(numbers),
        k_ladder=ladder,
        period_limit=numbers["period_limit"],
        floor=numbers["floor"],
        below_floor=BelowFloor.HOLD if _HELD_FLOOR_KEY in numbers else BelowFloor.DROP,
        first_rating_method=next(methods, FirstRatingMethod.DP),
        first_rating_games=numbers["first_games"],
        imagined_draws=numbers["draws"],
        draw_rating=numbers["draw_rating"],
        first_rating_maximum=numbers["maximum"],
        per_game=numbers.get("per_game", 0),
        per_half_point=numbers.get("per_half_point", 0),
        starting_rating=numbers.get("start", 0),
    )


def _pack_k_steps(steps: tuple[KStep, ...]) -> RuleNumbers:
    return {
        f"step{position}_{key}": number
        for position, step in enumerate(k_steps_as_dicts(steps), 1)
        for key, number in step.items()
    }


def _unpack_k_ladder(numbers: RuleNumbers) -> KLadder | None:
    """Returns None if the rules give K as a table of steps instead."""
    if "step1_k" in numbers:
        return None
    return KLadder(**{field.name: numbers[field.name] for field in fields(KLadder)})


def _unpack_k_steps(numbers: RuleNumbers) -> tuple[KStep, ...]:
    keys = [field.name for field in fields(KStep)]
    steps = []
    position = 1
    while f"step{position}_k" in numbers:
        steps.append(KStep(**{key: numbers.get(f"step{position}_{key}", 0) for key in keys}))
        position += 1
    return tuple(steps)
