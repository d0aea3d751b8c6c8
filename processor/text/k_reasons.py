"""The reason for a K, from its code to words."""

from collections.abc import Mapping

from processor.model.codes import KReason
from processor.text.language import Language

_NAMED = {own.code for own in KReason}
_BETWEEN = ", "


def format_k_reason(code: str, numbers: Mapping[str, object], say: Language) -> str:
    """`numbers` are the report's, which a named reason quotes."""
    if code in _NAMED:
        return say(f"k_reason.{code}", **numbers)
    conditions = (part.rpartition("-") for part in code.split())
    return _BETWEEN.join(
        say(f"k_condition.{name}", number=number) for name, _, number in conditions
    )
