"""Reads FIDE's fixed-width text list, slicing it with numpy a chunk at a time.

A chunk's lines become a matrix with a row for each line and a byte for each character, so that
each of the list's columns is a slice of it.
"""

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
from processor.loaders.context import MAX_REPORTED_ROWS, ReaderContext
from processor.model.arrays import Array, map_distinct, object_array
from processor.model.codes import STANDARD
from processor.model.inputs import ListFacts, Players
from processor.model.locations import Location, line_location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.model.table import Columns
from processor.resources import setting

_CHUNK_LENGTH = 2 * MEGABYTE  # So small a chunk stays in the CPU's cache.
_MAX_LINE_WIDTH = 400
_LAST_COLUMN_OVERHANG = 4  # The last column may reach this far past its header.
_SHORT_CELL_BYTES = 8  # So many bytes fit in one 64-bit number.
_SPACE = ord(" ")
_ZERO = ord("0")
_SINGLE_LIST = ""  # A single list's headers do not name its type.
_HEADERS_BY_TYPE = {
    "standard": {ListFacts.rating: "srtng", ListFacts.games: "sgm", ListFacts.k: "sk"},
    "rapid": {ListFacts.rating: "rrtng", ListFacts.games: "rgm", ListFacts.k: "rk"},
    "blitz": {ListFacts.rating: "brtng", ListFacts.games: "bgm", ListFacts.k: "bk"},
    _SINGLE_LIST: {ListFacts.rating: "rating", ListFacts.games: "gms", ListFacts.k: "k"},
}


@dataclass(frozen=True)
class ListChunk:
    """Some of a list's players."""

    positions: Array  # Their lines in a text list, or their numbers in an XML list.
    players: Columns
    facts_by_type: dict[str, Columns]  # These are columns of ListFacts.


def _parse_numbers(cells: Array) -> tuple[Array, Array]:
    """Returns each row's digits as a number, with 0 for a blank, and a mask of the faulty rows.

    A row is faulty if it has anything but digits and spaces, or a gap between its digits.
    """
    numbers = np.zeros(len(cells), np.int32)
    digit_runs = np.zeros(len(cells), np.int8)
    has_other_character = np.zeros(len(cells), bool)
    follows_digit = np.zeros(len(cells), bool)
    for characters in np.ascontiguousarray(cells.T):
        # The subtraction wraps round, so a character before "0" also gives more than 9.
        digits = characters - np.uint8(_ZERO)
        is_digit = digits <= 9
        has_other_character |= ~is_digit & (characters > _SPACE)
        digit_runs += is_digit & ~follows_digit
        numbers = np.where(is_digit, numbers * 10 + digits, numbers)
        follows_digit = is_digit
    return numbers, has_other_character | (digit_runs > 1)


class FideTextList:
    """The reader of one text list, whose columns start where the words of its header do."""

    def __init__(self, header_line: str, source: Source, context: ReaderContext) -> None:
        self.source = source
        self.context = context
        self.month: Month | None = None
        self._parsers = CellParsers(context.vocabulary)
        self._width = len(header_line) + _LAST_COLUMN_OVERHANG
        self._span_by_header: dict[str, slice] = {}
        self._read_header_line(header_line)
        self._rating_types = [
            rating_type
            for rating_type, headers in _HEADERS_BY_TYPE.items()
            if headers[ListFacts.rating] in self._span_by_header
        ]
        if not self._rating_types or self._width > _MAX_LINE_WIDTH:
            raise self._missing_rating_error()
        fact_headers = [
            header
            for rating_type in self._rating_types
            for header in _HEADERS_BY_TYPE[rating_type].values()
        ]
        self._numeric_headers = [
            header for header in (*fact_headers, "b-day") if header in self._span_by_header
        ]

    def _read_header_line(self, header_line: str) -> None:
        """Finds each column's span, and the month with which a single list heads its ratings."""
        words = list(re.finditer(r"ID Number|[!-~]+", header_line, re.IGNORECASE))
        ends = [word.start() for word in words[1:]] + [self._width]
        for word, end in zip(words, ends, strict=True):
            header = word[0].lower()
            if re.fullmatch(r"[a-z]{3}\d\d", header):
                try:
                    self.month = Month(self._parsers.parse_month(header))
                except UnreadableCell as error:
                    raise self._missing_rating_error() from error
                header = "rating"
            self._span_by_header[header] = slice(word.start(), end)

    def _missing_rating_error(self) -> Refusal:
        return refusal("missing-column", self._locate(1), column=phrase("column.rating"))

    def _locate(self, line_number: int) -> Location:
        return line_location(self.source.name, line_number)

    def read(self, file: IO[bytes], encoding: str) -> list[ListChunk]:
        chunks = []
        first_line = 1
        with io.TextIOWrapper(file, encoding) as stream:
            while text := stream.read(_CHUNK_LENGTH):
                # A chunk runs on to the end of its last line.
                text += stream.readline(setting("limits", "line_length") + 1)
                lines = self._split_lines(text, first_line)
                chunks.append(self._parse_chunk(lines, first_line))
                first_line += len(lines)
        return [chunk for chunk in chunks if len(chunk.positions)]

    def _split_lines(self, text: str, first_line: int) -> list[str]:
        """Returns a chunk's lines. Raises Refusal past a limit, or if the last one is cut short."""
        lines = unicodedata.normalize("NFC", text.replace("\xa0", " ")).split("\n")
        check_limit("line_length", max(map(len, lines)), self._locate(first_line))
        check_limit("rows", first_line + len(lines), self.source.location)
        last_number_span = self._span_by_header[self._numeric_headers[-1]]
        if not lines[-1].strip("\x1a "):
            lines.pop()
        elif len(lines[-1]) <= last_number_span.start:
            raise refusal("damaged-file", self._locate(first_line + len(lines) - 1))
        return lines

    def _parse_chunk(self, lines: list[str], first_line: int) -> ListChunk:
        matrix = self._to_matrix(lines)
        is_header = np.isin(matrix[:, 0], list(b"Ii"))
        is_filled = (matrix > _SPACE).any(axis=1)
        player_rows = np.flatnonzero(is_filled & ~is_header)
        if len(player_rows) < len(lines):
            lines = [lines[row] for row in player_rows.tolist()]
            matrix = matrix[player_rows]
        line_numbers = first_line + player_rows
        self._realign_rows(matrix, lines)

        _, is_faulty = _parse_numbers(matrix[:, self._span_by_header["id number"]])
        numbers_by_header = {}
        for header in self._numeric_headers:
            numbers, is_faulty_cell = _parse_numbers(matrix[:, self._span_by_header[header]])
            numbers_by_header[header] = numbers
            is_faulty |= is_faulty_cell
        facts_by_type = {}
        for rating_type in self._rating_types:
            facts = self._parse_facts(rating_type, matrix, numbers_by_header)
            is_faulty |= facts[ListFacts.rating] > setting("plausible", "highest_rating")
            is_faulty |= facts.get(ListFacts.k, 0) > setting("plausible", "highest_k")
            facts_by_type[rating_type] = facts
        for line_number in line_numbers[is_faulty][:MAX_REPORTED_ROWS].tolist():
            self.context.problems.error("bad-list-line", self._locate(line_number))

        birth_years = numbers_by_header.get("b-day", np.zeros(len(lines), np.int32))
        players = self._parse_players(lines, matrix, birth_years)
        return ListChunk(line_numbers, players, facts_by_type)

    def _to_matrix(self, lines: list[str]) -> Array:
        """Returns one byte for each character, so that a letter outside ASCII shifts nothing."""
        dtype = f"S{self._width}"
        try:
            padded_lines = np.array(lines, dtype)
        except UnicodeEncodeError:
            padded_lines = np.array([line.encode("ascii", "replace") for line in lines], dtype)
        return padded_lines.view(np.uint8).reshape(len(lines), self._width)

    def _realign_rows(self, matrix: Array, lines: list[str]) -> None:
        """Mends the rows in which long other titles (OTit) have pushed the rest along."""
        if "otit" not in self._span_by_header:
            return
        last_characters = matrix[:, self._span_by_header["otit"].stop - 1]
        for row in np.flatnonzero(last_characters > _SPACE).tolist():
            matrix[row] = self._to_matrix([self._realign_line(lines[row])])[0]

    def _realign_line(self, line: str) -> str:
        """Cuts a long OTit short. The true shift leaves every number at its column's start.

        If no shift does, the rest becomes question marks, so that the line is reported.
        """
        column_end = self._span_by_header["otit"].stop
        overflow, _, _ = line[column_end:].partition(" ")
        for shift in range(len(overflow) + 1, -1, -1):
            shifted_line = line[: column_end - 1] + " " + line[column_end + shift :]
            cells = [shifted_line[self._span_by_header[header]] for header in self._numeric_headers]
            is_aligned = all(re.fullmatch(r"\d* *", cell) for cell in cells)
            # The last number is the birth year.
            if is_aligned and re.fullmatch(r"(\d{4}|0) *", cells[-1]):
                return shifted_line
        return line[:column_end] + "?" * self._width

    def _parse_facts(
        self, rating_type: str, matrix: Array, numbers_by_header: dict[str, Array]
    ) -> Columns:
        facts: Columns = {
            column: numbers_by_header[header]
            for column, header in _HEADERS_BY_TYPE[rating_type].items()
            if header in numbers_by_header
        }
        # A combined list's flag describes the standard rating only.
        if "flag" in self._span_by_header and rating_type in (_SINGLE_LIST, STANDARD):
            facts[ListFacts.inactive] = self._parse_short_column(
                matrix, "flag", lambda flag: "i" in flag.lower(), np.int32
            )
        return facts

    def _parse_players(self, lines: list[str], matrix: Array, birth_years: Array) -> Columns:
        id_span = self._span_by_header["id number"]
        name_span = self._span_by_header["name"]
        titles = self._parse_short_column(matrix, "tit", self._parsers.parse_title)
        womens_titles = self._parse_short_column(matrix, "wtit", self._parsers.parse_title)
        return {
            Players.id: object_array([line[id_span].strip() for line in lines]),
            Players.name: object_array([line[name_span].strip() for line in lines]),
            Players.federation: self._parse_short_column(matrix, "fed", str.upper),
            Players.sex: self._parse_short_column(matrix, "sex", self._parsers.parse_sex),
            Players.title: np.where(titles != "", titles, womens_titles),
            Players.birth_year: birth_years,
        }

    def _parse_short_column(
        self, matrix: Array, header: str, parser: Callable[[str], Any], dtype: Any = object
    ) -> Array:
        """Parses a column of at most 8 letters. A column that the list lacks is taken as blank.

        Each cell's bytes are taken as one number, so that each distinct cell is decoded once.
        """
        span = self._span_by_header.get(header, slice(0))
        cells = matrix[:, span][:, :_SHORT_CELL_BYTES]
        padded_cells = np.zeros((len(matrix), _SHORT_CELL_BYTES), np.uint8)
        padded_cells[:, : cells.shape[1]] = cells
        packed_cells = padded_cells.view("<u8")[:, 0]

        def parse_packed_cell(packed_cell: int) -> Any:
            text = packed_cell.to_bytes(_SHORT_CELL_BYTES, "little").decode()
            return parser(text.strip("\0 "))

        return map_distinct(packed_cells, parse_packed_cell, dtype)
