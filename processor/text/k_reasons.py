"""The reason for a K, from its code to words."""

from dataclasses import asdict
from functools import cache

from processor.model.codes import KReason
from processor.model.rules.k_table import KLadder
from processor.text.language import Language

_NAMED_REASONS = {reason.code for reason in KReason}


@cache
def format_k_reason(code: str, ladder: KLadder | None, say: Language) -> str:
    """Returns the words for a reason's code.

    A named reason quotes the ladder's numbers. Any other code holds its own, as in `age-to-18`.
    """
    if code in _NAMED_REASONS:
        ladder_numbers = asdict(ladder) if ladder else {}
        return say(f"k_reason.{code}", **ladder_numbers)
    conditions = (condition.rpartition("-") for condition in code.split())
    return ", ".join(say(f"k_condition.{name}", number=number) for name, _, number in conditions)
