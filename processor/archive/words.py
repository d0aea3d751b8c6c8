"""The words that a stored workbook shows, and the codes that they stand for.

A report is read by its own key. One that has none is read by the words that releases 1.0 and 2.0
wrote, which are frozen in `config/released_words.toml`. No report is read by the language files.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from processor.loaders.containers.grid import cell_text
from processor.loaders.containers.key_sheet import read_key_entries
from processor.loaders.containers.workbooks import Workbook
from processor.model.problems import Refusal
from processor.model.report.key import KEY_SHEET, LANGUAGE_ENTRY, KeyEntry
from processor.resources import load_config
from processor.text.language import translations

_CONDITION_SEPARATOR = ", "  # Release 2.0 joined the conditions for a K with this.


class WorkbookWords:
    """The words for each key, such as `sheet.games` or `status.counted`."""

    def __init__(self, entries: Iterable[KeyEntry]) -> None:
        self._words_by_key: dict[str, set[str]] = defaultdict(set)
        self._codes_by_section_and_words: dict[tuple[str, str], set[str]] = defaultdict(set)
        for key, words in entries:
            section, _, code = key.partition(".")
            if words:
                self._words_by_key[key].add(words)
                self._codes_by_section_and_words[section, words].add(code)

    def words_for(self, key: str) -> frozenset[str]:
        """Returns all the words that may stand for a key."""
        return frozenset(self._words_by_key.get(key, ()))

    def code_for(self, section: str, words: str) -> str | None:
        """Returns the code that the words stand for, or None if there is not exactly one."""
        codes = self._codes_by_section_and_words.get((section, words), set())
        return min(codes) if len(codes) == 1 else None

    def sheet_code(self, title: str) -> str | None:
        """Returns the code of a sheet. A long table goes on in a sheet such as `Games (2)`."""
        first_title = cell_text(re.sub(r" \(\d+\)$", "", title))
        return self.code_for("sheet", cell_text(title)) or self.code_for("sheet", first_title)

    def language(self, titles: Iterable[str]) -> str:
        """Returns the code of the language of the workbook that has these sheets."""
        return min(self.words_for(LANGUAGE_ENTRY), default="")


class ReleasedWords(WorkbookWords):
    """The words of releases 1.0 and 2.0, in all their languages."""

    def __init__(self) -> None:
        self._sections_by_language = load_config("released_words.toml")
        super().__init__(
            (f"{section}.{code}", words)
            for sections in self._sections_by_language.values()
            for section, entries in sections.items()
            for code, wordings in entries.items()
            for words in wordings
        )

    def code_for(self, section: str, words: str) -> str | None:
        """Returns the code that the words stand for. A reason for K may quote any numbers."""
        if section != "k_reason":
            return super().code_for(section, words)
        if code := self._match_template(section, words):
            return code
        parts = words.split(_CONDITION_SEPARATOR)
        conditions = list(filter(None, map(self._condition_code, parts)))
        return " ".join(conditions) if len(conditions) == len(parts) else None

    def language(self, titles: Iterable[str]) -> str:
        """Returns the code of the language in which the first carry-over sheet is named."""
        sheet_titles = set(titles)
        for language, sections in self._sections_by_language.items():
            if sheet_titles.intersection(sections["sheet"]["carry_about"]):
                return language
        return ""

    def _condition_code(self, words: str) -> str | None:
        """Returns a code such as `rating-under-1800`."""
        name = self._match_template("k_condition", words)
        number = re.search(r"\d+", words)
        return f"{name}-{number[0]}" if name and number else None

    def _match_template(self, section: str, words: str) -> str | None:
        """Returns the code whose text gives these words once its blanks are filled with numbers."""
        for (template_section, template), codes in self._codes_by_section_and_words.items():
            if template_section == section and _compile_template(template).fullmatch(words):
                return min(codes)
        return None


@cache
def _compile_template(template: str) -> re.Pattern[str]:
    """Returns a pattern that takes any number for each blank, as in `under {rating}`."""
    fixed_parts = re.split(r"\{\w+\}", template)
    return re.compile(r"\d+".join(map(re.escape, fixed_parts)))


@cache
def released_words() -> ReleasedWords:
    """Returns the frozen words, which are read once."""
    return ReleasedWords()


def read_workbook_words(workbook: Workbook) -> WorkbookWords:
    """Returns the workbook's own key, or the frozen words if it has none that can be read."""
    with suppress(Refusal):
        if KEY_SHEET in workbook.sheet_names:
            entries = read_key_entries(workbook.read_sheet(KEY_SHEET))
            if entries:
                return WorkbookWords(entries)
    return released_words()


def accepted_words(key: str) -> frozenset[str]:
    """Returns what a decisions sheet may show for a key: a released word, or one of today's."""
    return released_words().words_for(key) | translations(key)
