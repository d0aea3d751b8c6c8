"""Words to be put into a language later."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Phrase:
    """A key of the language files, with the details that fill the blanks of its text.

    A detail may itself be a Phrase, or a list of things to name.
    """

    key: str
    details: dict[str, Any] = field(default_factory=dict, hash=False)


def phrase(key: str, /, **details: Any) -> Phrase:
    return Phrase(key, details)


def type_phrase(rating_type: str) -> Phrase:
    return Phrase(f"type.{rating_type}")
