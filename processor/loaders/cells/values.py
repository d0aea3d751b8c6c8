"""One cell as an ID, a rating, a year and so on. A cell that is no such thing raises Unreadable."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from typing import Any

from processor.loaders.cells.dates import possible_dates
from processor.loaders.containers.grid import cell_text
from processor.model.codes import DRAW, NOT_GIVEN, WIN, Guess
from processor.model.inputs import Entries, ListFacts, Players
from processor.model.months import Month
from processor.model.table import Column
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric
from processor.text.vocabulary import Vocabulary

IMPOSSIBLE_YEAR = -2  # a birth year that cannot be right
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"⁄": "/"})
_ERROR = re.compile(r"#(N/A|[A-ZÀ-Ž/0]+[!?]|YOK|NV)|Err:\d+")
_LONGEST_TEXT = setting("limits", "text_length")
_OLD_TITLES = {
    "G": "GM",
    "M": "IM",
    "I": "IM",
    "F": "FM",
    "C": "CM",
    "WG": "WGM",
    "WM": "WIM",
    "WI": "WIM",
    "WF": "WFM",
    "WC": "WCM",
}


class UnreadableCell(Exception):
    def __init__(self, expected: str) -> None:
        self.expected = expected  # a key under [expected] in the language files


def normalise_symbols(cell: Any) -> str:
    """A cell of figures and signs in its plainest spelling: lower case, ASCII dashes, and ½ for a half."""
    words = cell_text(cell)
    if not words.isascii():
        words = (
            unicodedata.normalize("NFKC", words.replace("½", "\0"))
            .translate(_DASHES)
            .replace("\0", "½")
        )
    return re.sub(r"1/2|(?<![0-9])0?[.,]50?(?![0-9])", "½", words.lower())


def parse_text(cell: Any) -> str:
    written = cell_text(cell)
    if len(written) > _LONGEST_TEXT:
        raise UnreadableCell("short_text")
    if written[:1] in "#E" and _ERROR.fullmatch(written):
        raise UnreadableCell("text")
    return written


def _without_exponent(written: str) -> str:
    """1.85E+03 is 1850."""
    found = re.fullmatch(r"([1-9])(?:[.,]([0-9]+?)0*)?[eE]\+?0?([0-9])", written)
    digits = (found[2] or "").rstrip("0") if found else ""
    return (
        found[1] + digits.ljust(int(found[3]), "0")
        if found and len(digits) <= int(found[3])
        else written
    )


def whole_number(cell: Any, expected: str, most: int = 1_000_000) -> int:
    """NOT_GIVEN for a blank."""
    written = _without_exponent(unicodedata.normalize("NFKC", cell_text(cell)).removeprefix("="))
    if not written.translate(_DASHES).strip("-"):
        return NOT_GIVEN
    if not isinstance(cell, float) and re.fullmatch(r"[1-9][., '][0-9]{3}", written):
        written = written[0] + written[2:]
    found = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{0,2})?", written)
    if not found or int(found[1]) > most:
        raise UnreadableCell(expected)
    return int(found[1])


def parse_player_id(cell: Any) -> str:
    written = parse_text(cell)
    if not (written.isascii() and written.isdigit()):
        written = re.sub(r"^=?([0-9]+)(?:[.,]0)?$", r"\1", unicodedata.normalize("NFKC", written))
        # Excel shortens a long number to 1.23E+07, and its last digits are gone.
        number = re.fullmatch(r"[0-9]+[.,]([0-9]+)(?:[eE]\+?([0-9]+))?", written)
        if not isinstance(cell, str | int | float) or (
            number and len(number[1]) < int(number[2] or 99)
        ):
            raise UnreadableCell("id")
        written = _without_exponent(written) if number else written
    return written if written.strip("0-") else ""


def parse_round_name(cell: Any, vocabulary: Vocabulary) -> str:
    written = parse_text(cell).removesuffix(".0")
    return (
        written
        if re.fullmatch(r"\d+[.,-]\d+", written)
        else str(vocabulary.round_number(written) or written)
    )


def parse_half_points(cell: Any) -> int | None:
    """A total such as 4.5, 4,5, 4½ or Swiss-Manager's 4x; None if it is none."""
    found = re.fullmatch(r"([0-9]{0,3}) ?(?:(½|x|[.,]50?)|[.,]00?)?", normalise_symbols(cell))
    if not found or not found[0]:
        return None
    return WIN * int(found[1] or 0) + (DRAW if found[2] else 0)


def parse_start_number(cell: Any) -> int:
    """0 for none. Chess-Results numbers a bye -1, and a player who is not paired -2."""
    return 0 if re.fullmatch(r"-\d(?:[.,]0)?", normalise_symbols(cell)) else parse_count(cell)


def parse_count(cell: Any) -> int:
    return max(whole_number(cell, "count"), 0)


class CellParsers:
    """The parser of each column. All take a cell."""

    def __init__(self, vocabulary: Vocabulary, national_ratings: bool = False) -> None:
        self.vocabulary = vocabulary
        self._unused_marks = "E" if national_ratings else "NE"

    def parser_for(self, column: Column) -> Callable[[Any], Any]:
        parsers: dict[Column, Callable[[Any], Any]] = {
            Players.id: parse_player_id,
            Players.national_id: parse_player_id,
            Players.name: parse_text,
            Players.club: parse_text,
            Players.region: parse_text,
            Players.federation: self.parse_federation,
            Players.sex: self.parse_sex,
            Players.title: self.parse_title,
            Players.birth_year: self.parse_birth_year,
            Entries.rating: self.parse_rating,
            ListFacts.rating: lambda cell: max(
                self.parse_rating(cell), 0
            ),  # a blank is a known, unrated player
            ListFacts.k: self.parse_k,
            ListFacts.games: lambda cell: whole_number(cell, "count"),
            ListFacts.total_games: lambda cell: whole_number(cell, "count"),
            ListFacts.peak: self.parse_rating,
            ListFacts.last_game: self.parse_month,
            ListFacts.inactive: self.parse_flag,
            ListFacts.guesses: self.parse_guesses,
        }
        return parsers[column]

    def parse_federation(self, cell: Any) -> str:
        return fold_alphanumeric(parse_text(cell)).upper()

    def parse_k(self, cell: Any) -> int:
        return max(whole_number(cell, "k", setting("plausible", "highest_k")), 0)

    def parse_rating(self, cell: Any) -> int:
        """0 for unrated; NOT_GIVEN for a blank, or for a rating that Papi marks as estimated, or as national."""
        written = cell_text(cell)
        if self.vocabulary.has_meaning(written, "unrated"):
            return 0
        marked = re.fullmatch(r"([0-9]{3,4}) ?([FRBNE*])", written.upper())
        if marked and marked[2] in self._unused_marks:
            return NOT_GIVEN
        return whole_number(
            marked[1] if marked else cell, "rating", setting("plausible", "highest_rating")
        )

    def parse_birth_year(self, cell: Any) -> int:
        """Only the year is ever kept. 0 if unknown."""
        written = cell_text(cell)
        if not re.search(r"[1-9A-Za-z]", written):
            return 0
        written = re.sub(r"^([12])[.,\s']([0-9]{3})$", r"\1\2", _without_exponent(written))
        found = re.findall(r"(?<![0-9])[0-9]{4}(?![0-9])", written)
        years = set(map(int, found)) or {
            day.year for day in possible_dates(cell, self.vocabulary).values()
        }
        if isinstance(cell, date) and cell.year == 1905:
            # A bare year in a cell formatted as a date shows as a day of 1905.
            years = {cell.toordinal() - date(1899, 12, 30).toordinal()}
        year = years.pop() if len(years) == 1 else 0
        return year if year >= setting("plausible", "earliest_birth_year") else IMPOSSIBLE_YEAR

    def parse_sex(self, cell: Any) -> str:
        written = cell_text(cell)
        if self.vocabulary.has_meaning(written, "female"):
            return "F"
        return "M" if self.vocabulary.has_meaning(written, "male") else ""

    def parse_title(self, cell: Any) -> str:
        written = parse_text(cell).upper()
        return _OLD_TITLES.get(written, written)

    def parse_flag(self, cell: Any) -> int:
        written = cell_text(cell)
        if written.strip("-") and not self.vocabulary.has_meaning(written, "no"):
            if self.vocabulary.has_meaning(written, "yes"):
                return 1
            raise UnreadableCell("flag")
        return 0

    def parse_rating_type(self, cell: Any) -> str:
        written = cell_text(cell)
        kind = self.vocabulary.find_rating_type(written)
        if written and not kind:
            raise UnreadableCell("type")
        return kind

    def parse_month(self, cell: Any) -> int:
        """0 for a blank. A spreadsheet may have turned 2026-01 into a date."""
        written = cell_text(cell)
        months = {
            Month.from_date(day)
            for day in possible_dates(cell, self.vocabulary).values()
            if day.day == 1
        }
        named = re.fullmatch(r"([^\W\d]+)[ .-]?(?:20)?([0-9]{2})", written)
        if named and (number := self.vocabulary.month_number(named[1])):
            written = f"20{named[2]}-{number:02}"
        month = int(Month.parse(written) or (months.pop() if len(months) == 1 else 0))
        if written and not month:
            raise UnreadableCell("month")
        return month

    def parse_guesses(self, cell: Any) -> int:
        names = {guess.code: guess.value for guess in Guess}
        try:
            return sum({names[name] for name in cell_text(cell).split()})
        except KeyError as error:
            raise UnreadableCell("guesses") from error
