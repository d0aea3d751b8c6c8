"""Rewords the language files, as a careless later release might."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from processor.archive.decisions import _kinds_by_word
from processor.resources import language_codes
from processor.text.language import language_texts, translations

# These sections of a language file give the words for stored codes.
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
    """Returns a section's texts by their whole keys."""
    texts = language_texts(language)
    return {key: text for key, text in texts.items() if key.startswith(f"{section}.")}


def altered_wording(language):
    """Returns new words for every text that a report is read by."""
    changes = {
        key: f"{text} (x)"
        for section in SECTIONS
        for key, text in section_texts(language, section).items()
    }
    return changes | {"common.yes": "aye", "common.empty": "All quiet."}


def swapped_wording(language):
    """Returns each text in the words of its neighbour. Texts with blanks get new words instead."""
    changes = altered_wording(language) | {"common.yes": "no"}
    for section in SECTIONS:
        texts_by_key = section_texts(language, section)
        plain_texts = sorted({text for text in texts_by_key.values() if "{" not in text})
        rotated_texts = plain_texts[1:] + plain_texts[:1]
        neighbours = dict(zip(plain_texts, rotated_texts, strict=True))
        for key, text in texts_by_key.items():
            if text in neighbours:
                changes[key] = neighbours[text]
    return changes


def _clear_word_caches():
    translations.cache_clear()
    _kinds_by_word.cache_clear()


@contextmanager
def use_wording(changes_for):
    """Applies the changes that a function gives for each language, until the block ends."""
    with ExitStack() as stack:
        stack.callback(_clear_word_caches)
        for language in language_codes():
            stack.enter_context(patch.dict(language_texts(language), changes_for(language)))
        _clear_word_caches()
        yield
