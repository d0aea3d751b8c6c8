"""The last check before a file goes out: its texts are searched for private values."""

import csv
import html
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from processor.model.locations import NOWHERE
from processor.model.problems import Problem, Refusal, Severity
from processor.model.report.privacy import PublicEvent
from processor.report.privacy.censor import Censor
from processor.report.privacy.search import Find, Lookalikes, PrivateValues
from processor.report.privacy.settings import PrivacySettings

NAME_FOUND = "hidden-name-in-public"
ID_FOUND = "private-id-in-public"
FIND_CODES = (NAME_FOUND, ID_FOUND)

_JSON_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"')
_JSON_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")
_MARKUP_TEXT = re.compile(r">([^<]+)<")
_COLUMN_GAP = re.compile(r"\s{2,}|\n")
_TEXT_PARTS_OF_WORKBOOK = ("xl/worksheets/", "xl/sharedStrings.xml", "docProps/")


def read_texts(path: Path) -> set[str]:
    """Returns each cell or sentence of a public file. A picture or a script of ours has none."""
    match path.suffix:
        case ".xlsx":
            with zipfile.ZipFile(path) as workbook:
                parts = [
                    workbook.read(name).decode("utf-8", "replace")
                    for name in workbook.namelist()
                    if name.startswith(_TEXT_PARTS_OF_WORKBOOK)
                ]
            return _texts_in_markup("".join(parts))
        case ".html":
            return _texts_in_markup(_read(path))
        case ".csv":
            return {cell for row in csv.reader(_read(path).splitlines()) for cell in row}
        case ".txt":
            return set(_COLUMN_GAP.split(_read(path)))
        case ".js" if "data" in path.parts:
            return _texts_in_script(_read(path))
    return set()


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _texts_in_script(script: str) -> set[str]:
    if "\\" not in script:
        # With nothing escaped, every quotation mark opens or closes a string.
        return set(script.split('"')[1::2])
    strings = set(_JSON_STRING.findall(script))
    return {text for string in strings for text in _JSON_ESCAPE.split(string)}


def _texts_in_markup(markup: str) -> set[str]:
    return set(map(html.unescape, set(_MARKUP_TEXT.findall(markup))))


class CensorNotes(NamedTuple):
    """What censoring a month showed. It is kept as JSON, so that it is not worked out again."""

    events: list[PublicEvent]
    hidden_ids: list[str]  # The month has these hidden players.
    lookalikes: Lookalikes

    @classmethod
    def from_json(cls, values: Iterable[Any]) -> "CensorNotes":
        events, hidden_ids, lookalikes = values
        return cls([PublicEvent(*event) for event in events], hidden_ids, Lookalikes(*lookalikes))


class Audit:
    """Gathers the private values of the months that are censored, and searches files for them."""

    def __init__(self, privacy: PrivacySettings) -> None:
        self.values = PrivateValues(privacy.public_names)
        hidden_names = (name for names in privacy.hidden_players.values() for name in names)
        self.values.add([*privacy.national_ids, *privacy.hidden_players], hidden_names)

    def watch(self, censor: Censor) -> CensorNotes:
        """Learns of the private values that only this month has, such as an old spelling."""
        hidden_names = (name for names in censor.hidden_names_by_id.values() for name in names)
        self.values.add(censor.private_ids, hidden_names)
        lookalikes = self.values.find_lookalikes(censor.public_names_by_id)
        self.values.allow(lookalikes)
        return CensorNotes(censor.review_events(), censor.hidden_ids_present, lookalikes)

    def has_find(self, path: Path) -> bool:
        return any(self.values.search(read_texts(path)))

    def check(self, paths: Iterable[Path]) -> None:
        """Refuses if any of the files holds a private value."""
        if self.values.is_empty:
            return
        texts: set[str] = set()
        for path in paths:
            texts |= read_texts(path)
        if finds := list(self.values.search(texts)):
            raise Refusal(*_problems_for(finds))


def _problems_for(finds: list[Find]) -> Iterator[Problem]:
    """Yields an error for each value, with the shortest text that holds it, which is its source."""
    longest_first = sorted(finds, key=lambda find: (len(find.text), find), reverse=True)
    for find in {find.value: find for find in longest_first}.values():
        code = NAME_FOUND if find.is_name else ID_FOUND
        yield Problem(Severity.ERROR, code, NOWHERE, {"text": find.text, "value": find.value})
