"""The reason for a K, from its code to words and back."""

import re
from collections.abc import Mapping
from functools import cache

from processor.model.codes import Condition, KReason
from processor.resources import languages
from processor.text.language import Language, texts

_NAMED = {own.code for own in KReason}
_BETWEEN = ", "


def reason_words(code: str, numbers: Mapping[str, object], say: Language) -> str:
    """`numbers` are the report's, which a named reason quotes."""
    if code in _NAMED:
        return say(f"k_reason.{code}", **numbers)
    conditions = (part.rpartition("-") for part in code.split())
    return _BETWEEN.join(say(f"k_condition.{name}", number=number) for name, _, number in conditions)


@cache
def _patterns() -> list[tuple[Condition, re.Pattern[str]]]:
    return [
        (own, re.compile(r"(\d+)".join(map(re.escape, texts(code)[f"k_condition.{own}"].split("{number}")))))
        for own in Condition
        for code in languages()
    ]


def conditions_code(words: str) -> str | None:
    """None unless the words are a step's conditions, in any language."""
    parts = words.split(_BETWEEN)
    codes = [f"{name}-{found[1]}" for part in parts for name, own in _patterns() if (found := own.fullmatch(part))]
    return " ".join(codes) if len(codes) == len(parts) else None
