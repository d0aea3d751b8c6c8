"""FIDE's fixed-width text list, sliced with numpy a chunk at a time."""

import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, Source
from processor.loaders.context import ReaderContext
from processor.model.arrays import Array, map_distinct, object_array
from processor.model.codes import STANDARD
from processor.model.inputs import ListFacts, Players
from processor.model.locations import line_location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.table import Columns
from processor.resources import setting

_FACTS = (ListFacts.rating, ListFacts.games, ListFacts.k)

_CHUNK = 2 * MEGABYTE  # small enough to stay in the processor's cache
_BLANK, _ZERO = ord(" "), ord("0")
# Each type's headers for those facts; "" is the type of a single list.
_HEADERS = {
    "standard": ("srtng", "sgm", "sk"),
    "rapid": ("rrtng", "rgm", "rk"),
    "blitz": ("brtng", "bgm", "bk"),
    "": ("rating", "gms", "k"),
}


@dataclass(frozen=True)
class ListChunk:
    """Some of a list's players."""

    positions: Array  # their lines, or their numbers
    players: Columns
    facts_by_type: dict[str, Columns]  # of Listed, by type


def _numbers(block: Array) -> tuple[Array, Array]:
    """Each row's digits as a number, 0 if blank, and whether it has anything else or a gap between digits."""
    value, runs = np.zeros(len(block), np.int32), np.zeros(len(block), np.int8)
    bad, before = np.zeros(len(block), bool), np.zeros(len(block), bool)
    for column in np.ascontiguousarray(block.T):
        figure = column - np.uint8(_ZERO)
        digit = figure <= 9
        bad |= ~digit & (column > _BLANK)
        runs += digit & ~before
        value, before = np.where(digit, value * 10 + figure, value), digit
    return value, bad | (runs > 1)


class FideTextList:
    def __init__(self, header: str, source: Source, context: ReaderContext) -> None:
        self.source, self.context, self.values = source, context, CellParsers(context.vocabulary)
        self.month: Month | None = None
        words = list(re.finditer(r"ID Number|[!-~]+", header, re.IGNORECASE))
        ends = [word.start() for word in words[1:]] + [len(header) + 4]
        self.spans: dict[str, slice] = {}
        for word, end in zip(words, ends, strict=True):
            name = word[0].lower()
            if re.fullmatch(r"[a-z]{3}\d\d", name):
                try:
                    self.month, name = Month(self.values.parse_month(name)), "rating"
                except UnreadableCell as error:
                    raise refusal(
                        "missing-column",
                        line_location(source.name, 1),
                        column=phrase("column.rating"),
                    ) from error
            self.spans[name] = slice(word.start(), end)
        self.width = ends[-1]
        self.types = {kind: names for kind, names in _HEADERS.items() if names[0] in self.spans}
        if not self.types or self.width > 400:
            raise refusal(
                "missing-column", line_location(source.name, 1), column=phrase("column.rating")
            )
        numeric = [name for names in self.types.values() for name in names] + ["b-day"]
        self.numeric = [name for name in numeric if name in self.spans]

    def read(self, file: IO[bytes], encoding: str) -> list[ListChunk]:
        chunks, number = [], 1
        with io.TextIOWrapper(file, encoding) as stream:
            while content := stream.read(_CHUNK):
                content += stream.readline(setting("limits", "line_length") + 1)
                lines = unicodedata.normalize("NFC", content.replace("\xa0", " ")).split("\n")
                check_limit(
                    "line_length", max(map(len, lines)), line_location(self.source.name, number)
                )
                check_limit("rows", number + len(lines), self.source.location)
                if not lines[-1].strip("\x1a "):
                    lines.pop()
                elif len(lines[-1]) <= self.spans[self.numeric[-1]].start:
                    raise refusal(
                        "damaged-file", line_location(self.source.name, number + len(lines) - 1)
                    )
                chunks.append(self._chunk(lines, number))
                number += len(lines)
        return [chunk for chunk in chunks if len(chunk.positions)]

    def _matrix(self, lines: list[str]) -> Array:
        """A byte for each character, so that a letter outside ASCII shifts nothing."""
        try:
            fixed = np.array(lines, f"S{self.width}")
        except UnicodeEncodeError:
            fixed = np.array([line.encode("ascii", "replace") for line in lines], f"S{self.width}")
        return fixed.view(np.uint8).reshape(len(lines), self.width)

    def _realigned(self, line: str) -> str:
        """A long OTit pushes the rest of its line along; the true shift leaves every number at its column's start."""
        edge = self.spans["otit"].stop
        end = edge + len(line[edge:].partition(" ")[0])
        for shift in range(end - edge + 1, -1, -1):
            moved = line[: edge - 1] + " " + line[edge + shift :]
            cells = [moved[self.spans[name]] for name in self.numeric]
            if all(re.fullmatch(r"\d* *", cell) for cell in cells) and re.fullmatch(
                r"(\d{4}|0) *", cells[-1]
            ):
                return moved
        return line[:edge] + "?" * self.width

    def _chunk(self, lines: list[str], first: int) -> ListChunk:
        matrix = self._matrix(lines)
        is_header = np.isin(matrix[:, 0], list(b"Ii"))
        kept = np.flatnonzero((matrix > _BLANK).any(axis=1) & ~is_header)
        if len(kept) < len(lines):
            lines, matrix = [lines[row] for row in kept.tolist()], matrix[kept]
        if "otit" in self.spans:
            for row in np.flatnonzero(matrix[:, self.spans["otit"].stop - 1] > _BLANK).tolist():
                matrix[row] = self._matrix([self._realigned(lines[row])])[0]

        def short(name: str, parser: Callable[[str], Any], dtype: Any = object) -> Array:
            """A column of at most 8 letters. Taken as one number, each different cell is decoded once."""
            block = np.zeros((len(matrix), 8), np.uint8)
            cells = matrix[:, self.spans.get(name, slice(0))][:, :8]
            block[:, : cells.shape[1]] = cells
            return map_distinct(
                block.view("<u8")[:, 0],
                lambda word: parser(word.to_bytes(8, "little").decode().strip("\0 ")),
                dtype,
            )

        numbers, bad = {}, _numbers(matrix[:, self.spans["id number"]])[1]
        for name in self.numeric:
            numbers[name], faulty = _numbers(matrix[:, self.spans[name]])
            bad |= faulty
        facts: dict[str, Columns] = {}
        for kind, names in self.types.items():
            facts[kind] = {
                fact: numbers[name]
                for fact, name in zip(_FACTS, names, strict=True)
                if name in numbers
            }
            bad |= facts[kind][ListFacts.rating] > setting("plausible", "highest_rating")
            bad |= facts[kind].get(ListFacts.k, 0) > setting("plausible", "highest_k")
            if "flag" in self.spans and kind in (
                "",
                STANDARD,
            ):  # a combined list's flag describes standard only
                facts[kind][ListFacts.inactive] = short(
                    "flag", lambda flag: "i" in flag.lower(), np.int32
                )
        for row in np.flatnonzero(bad)[:100].tolist():
            self.context.problems.error(
                "bad-list-line", line_location(self.source.name, first + int(kept[row]))
            )
        title, born = (
            short("tit", self.values.parse_title),
            numbers.get("b-day", np.zeros(len(lines), np.int32)),
        )
        id_span, name_span = self.spans["id number"], self.spans["name"]
        players = {
            Players.id: object_array([line[id_span].strip() for line in lines]),
            Players.name: object_array([line[name_span].strip() for line in lines]),
            Players.federation: short("fed", str.upper),
            Players.sex: short("sex", self.values.parse_sex),
            Players.title: np.where(title != "", title, short("wtit", self.values.parse_title)),
            Players.birth_year: born,
        }
        return ListChunk(first + kept, players, facts)
