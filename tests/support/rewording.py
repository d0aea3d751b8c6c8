"""Rewords the language files, as a careless later release might."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from processor.archive.decisions import _kinds
from processor.resources import language_codes
from processor.text.language import language_texts, translations

CODED_SECTIONS = (
    "type",
    "sex",
    "status",
    "note",
    "source",
    "k_reason",
    "k_condition",
    "guessed",
    "event_status",
    "severity",
    "decision",
    "role",
)
SECTIONS = ("sheet", "column", *CODED_SECTIONS)


def section_texts(language, section):
    """Returns a section's words by their whole keys."""
    return {
        key: words
        for key, words in language_texts(language).items()
        if key.startswith(f"{section}.")
    }


def altered_wording(language):
    """Returns new words for every text that a report is read by."""
    keys = [key for section in SECTIONS for key in section_texts(language, section)]
    changes = {key: f"{language_texts(language)[key]} (x)" for key in keys}
    return changes | {"common.yes": "aye", "common.empty": "All quiet."}


def swapped_wording(language):
    """Returns each text in the words of its neighbour. Texts with blanks get new words instead."""
    changes = altered_wording(language) | {"common.yes": "no"}
    for section in SECTIONS:
        entries = section_texts(language, section)
        plain = sorted({words for words in entries.values() if "{" not in words})
        neighbour = dict(zip(plain, plain[1:] + plain[:1], strict=True))
        changes |= {key: neighbour[words] for key, words in entries.items() if words in neighbour}
    return changes


def _forget_words():
    translations.cache_clear()
    _kinds.cache_clear()


@contextmanager
def use_wording(changes_for):
    """Applies the changes that a function gives for each language, until the block ends."""
    with ExitStack() as stack:
        stack.callback(_forget_words)
        for language in language_codes():
            stack.enter_context(patch.dict(language_texts(language), changes_for(language)))
        _forget_words()
        yield
