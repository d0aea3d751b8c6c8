"""Parses one cell as an ID, a rating, a year and so on.

A parser raises UnreadableCell if the cell is no such thing.
"""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any

from processor.loaders.cells.dates import EXCEL_EPOCH, possible_dates
from processor.loaders.containers.grid import cell_text
from processor.model.codes import DRAW, NOT_GIVEN, WIN, Guess
from processor.model.inputs import Entries, ListFacts, Players
from processor.model.months import Month
from processor.model.table import Column
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric
from processor.text.vocabulary import Vocabulary

IMPOSSIBLE_YEAR = -2  # This stands for a birth year that cannot be right.
_ASCII_PUNCTUATION = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"⁄": "/"})
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-ZÀ-Ž/0]+[!?]|YOK|NV)|Err:\d+")
_MAX_TEXT_LENGTH = setting("limits", "text_length")
# A bare year in a cell that is formatted as a date shows as a day of this year.
_YEAR_OF_BARE_YEARS = 1905
# A fraction without an exponent, such as 12.5, is no ID either.
_MORE_DECIMALS_THAN_ANY_NUMBER = 99
_TITLE_BY_OLD_CODE = {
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
        self.expected = expected  # A key under [expected] in the language files.


def normalise_symbols(cell: Any) -> str:
    """Returns a cell of figures and signs in lower case, with ASCII dashes and ½ for a half."""
    text = cell_text(cell)
    if not text.isascii():
        # NFKC would take ½ apart, so a NUL stands in for it meanwhile.
        text = unicodedata.normalize("NFKC", text.replace("½", "\0"))
        text = text.translate(_ASCII_PUNCTUATION).replace("\0", "½")
    return re.sub(r"1/2|(?<![0-9])0?[.,]50?(?![0-9])", "½", text.lower())


def parse_text(cell: Any) -> str:
    """Returns the cell's text, unless it is too long or is an error such as `#REF!`."""
    text = cell_text(cell)
    if len(text) > _MAX_TEXT_LENGTH:
        raise UnreadableCell("short_text")
    if text[:1] in "#E" and _SPREADSHEET_ERROR.fullmatch(text):
        raise UnreadableCell("text")
    return text


def _expand_exponent(text: str) -> str:
    """Turns 1.85E+03 into 1850. Any text that is no such whole number is left as it is."""
    match = re.fullmatch(r"([1-9])(?:[.,]([0-9]+?)0*)?[eE]\+?0?([0-9])", text)
    if not match:
        return text
    first_digit = match[1]
    decimals = (match[2] or "").rstrip("0")
    exponent = int(match[3])
    if len(decimals) > exponent:
        return text
    return first_digit + decimals.ljust(exponent, "0")


def _is_whole_float(cell: Any, maximum: int) -> bool:
    """Says whether a cell is a plain number of a workbook, which needs no look at its text."""
    return isinstance(cell, float) and cell.is_integer() and 0 <= cell <= maximum


def _parse_whole_number(cell: Any, expected: str, maximum: int = 1_000_000) -> int:
    """Returns NOT_GIVEN for a blank or a dash. `expected` is for the message if it is no number."""
    if _is_whole_float(cell, maximum):
        return int(cell)
    text = unicodedata.normalize("NFKC", cell_text(cell)).removeprefix("=")
    text = _expand_exponent(text)
    if not text.translate(_ASCII_PUNCTUATION).strip("-"):
        return NOT_GIVEN
    if not isinstance(cell, float) and re.fullmatch(r"[1-9][., '][0-9]{3}", text):
        text = text[0] + text[2:]  # This drops the thousands separator.
    match = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{0,2})?", text)
    if not match or int(match[1]) > maximum:
        raise UnreadableCell(expected)
    return int(match[1])


def parse_player_id(cell: Any) -> str:
    """Returns the ID without a spreadsheet's formatting, or "" if it is only zeros or dashes."""
    text = parse_text(cell)
    if not (text.isascii() and text.isdigit()):
        if not isinstance(cell, str | int | float):
            raise UnreadableCell("id")
        text = unicodedata.normalize("NFKC", text)
        text = re.sub(r"^=?([0-9]+)(?:[.,]0)?$", r"\1", text)
        if re.fullmatch(r"[0-9]{1,3}(?:[ ,][0-9]{3}){2,}", text):
            text = re.sub(r"[ ,]", "", text)  # Excel has grouped the thousands.
        if number := re.fullmatch(r"[0-9]+[.,]([0-9]+)(?:[eE]\+?([0-9]+))?", text):
            decimals, exponent = number.groups()
            # Excel shortens a long number to 1.23E+07, and its last digits are gone.
            decimals_needed = int(exponent) if exponent else _MORE_DECIMALS_THAN_ANY_NUMBER
            if len(decimals) < decimals_needed:
                raise UnreadableCell("id")
            text = _expand_exponent(text)
    return text if text.strip("0-") else ""


def parse_round_name(cell: Any, vocabulary: Vocabulary) -> str:
    """Returns "3" for `Round 3`. A name such as `3.1` or `Final` is kept as it is."""
    text = parse_text(cell).removesuffix(".0")
    if re.fullmatch(r"\d+(?:[.,-]\d+)+", text):
        return text
    return str(vocabulary.round_number(text) or text)


def parse_half_points(cell: Any) -> int | None:
    """Parses a total such as 4.5, 4,5, 4½ or Swiss-Manager's 4x. Anything else gives None."""
    return _parse_half_points_text(cell_text(cell))


@lru_cache(maxsize=1024)
def _parse_half_points_text(written_text: str) -> int | None:
    text = normalise_symbols(written_text)
    match = re.fullmatch(r"([0-9]{0,3}) ?(?:(½|x|[.,]50?)|[.,]00?)?", text)
    if not text or not match:
        return None
    whole_points, half = match.groups()
    return WIN * int(whole_points or 0) + (DRAW if half else 0)


def parse_start_number(cell: Any) -> int:
    """Returns 0 if the cell has no start number."""
    # Chess-Results numbers a bye -1, and a player who is not paired -2.
    if re.fullmatch(r"-\d(?:[.,]0)?", normalise_symbols(cell)):
        return 0
    return parse_count(cell)


def parse_count(cell: Any) -> int:
    """Returns 0 for a blank."""
    return max(_parse_whole_number(cell, "count"), 0)


class CellParsers:
    """The parsers of the columns of players and lists. Each takes one cell."""

    def __init__(self, vocabulary: Vocabulary, uses_national_ratings: bool = False) -> None:
        self.vocabulary = vocabulary
        # Papi marks an estimated rating with E, and a national one with N.
        self._ignored_rating_marks = "E" if uses_national_ratings else "NE"

    def parser_for(self, column: Column) -> Callable[[Any], Any]:
        parser_by_column: dict[Column, Callable[[Any], Any]] = {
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
            # On a list, a blank rating means a known player who is unrated.
            ListFacts.rating: lambda cell: max(self.parse_rating(cell), 0),
            ListFacts.k: self.parse_k,
            ListFacts.games: lambda cell: _parse_whole_number(cell, "count"),
            ListFacts.total_games: lambda cell: _parse_whole_number(cell, "count"),
            ListFacts.peak: self.parse_rating,
            ListFacts.last_game: self.parse_month,
            ListFacts.inactive: self.parse_flag,
            ListFacts.guesses: self.parse_guesses,
        }
        return parser_by_column[column]

    def parse_federation(self, cell: Any) -> str:
        return fold_alphanumeric(parse_text(cell)).upper()

    def parse_k(self, cell: Any) -> int:
        """Returns 0 for a blank."""
        k = _parse_whole_number(cell, "k", maximum=setting("plausible", "highest_k"))
        return max(k, 0)

    def parse_rating(self, cell: Any) -> int:
        """Returns 0 for unrated, which Swiss Master writes `0 *`, and NOT_GIVEN for a blank.

        A rating that Papi marks as estimated is NOT_GIVEN too. So is one marked as national,
        unless national ratings count.
        """
        text = cell_text(cell)
        if self.vocabulary.has_meaning(text, "unrated"):
            return 0
        if marked_rating := re.fullmatch(r"(0|[0-9]{3,4}) ?([FRBNE*])", text.upper()):
            cell, mark = marked_rating.groups()
            if mark in self._ignored_rating_marks:
                return NOT_GIVEN
        return _parse_whole_number(cell, "rating", maximum=setting("plausible", "highest_rating"))

    def parse_birth_year(self, cell: Any) -> int:
        """Returns the year alone, even of a full date: 0 if it is unknown, or IMPOSSIBLE_YEAR."""
        text = cell_text(cell)
        if not re.search(r"[1-9A-Za-z]", text):
            return 0
        text = _expand_exponent(text)
        # A year may have been given a thousands separator: 1,985.
        text = re.sub(r"^([12])[.,\s']([0-9]{3})$", r"\1\2", text)
        # Swiss-Manager runs a date's parts together, with zeros for those it does not know.
        text = re.sub(r"^((?:19|20)[0-9]{2})0000$", r"\1", text)
        four_digit_numbers = re.findall(r"(?<![0-9])[0-9]{4}(?![0-9])", text)
        if isinstance(cell, date) and cell.year == _YEAR_OF_BARE_YEARS:
            years = {cell.toordinal() - EXCEL_EPOCH.toordinal()}
        elif four_digit_numbers:
            years = set(map(int, four_digit_numbers))
        else:
            years = {day.year for day in possible_dates(cell, self.vocabulary).values()}
        year = years.pop() if len(years) == 1 else 0
        return year if year >= setting("plausible", "earliest_birth_year") else IMPOSSIBLE_YEAR

    def parse_typed_birth_year(self, cell: Any) -> int:
        """Returns a year that a person typed, for whom 20012 is a slip and not Excel's day 20012.

        A bare number must be a year, or a date of eight digits.
        """
        year = self.parse_birth_year(cell)
        number = re.fullmatch(r"([0-9]+)(?:[.,][0-9]+)?", _expand_exponent(cell_text(cell)))
        is_slip = number and not re.search(r"\b(?:[0-9]{4}){1,2}\b|^[12][.,][0-9]{3}$", number[0])
        return IMPOSSIBLE_YEAR if year and is_slip else year

    def parse_sex(self, cell: Any) -> str:
        text = cell_text(cell)
        if self.vocabulary.has_meaning(text, "female"):
            return "F"
        return "M" if self.vocabulary.has_meaning(text, "male") else ""

    def parse_title(self, cell: Any) -> str:
        title = parse_text(cell).upper()
        return _TITLE_BY_OLD_CODE.get(title, title)

    def parse_flag(self, cell: Any) -> int:
        """Returns 1 for yes, and 0 for no, a dash or a blank."""
        text = cell_text(cell)
        if not text.strip("-") or self.vocabulary.has_meaning(text, "no"):
            return 0
        if self.vocabulary.has_meaning(text, "yes"):
            return 1
        raise UnreadableCell("flag")

    def parse_rating_type(self, cell: Any) -> str:
        """Returns "" for a blank."""
        text = cell_text(cell)
        rating_type = self.vocabulary.find_rating_type(text)
        if text and not rating_type:
            raise UnreadableCell("type")
        return rating_type

    def parse_month(self, cell: Any) -> int:
        """Returns a `Month` as a number, or 0 for a blank. It reads `2026-01` and `JAN26`."""
        text = cell_text(cell)
        if name_and_year := re.fullmatch(r"([^\W\d]+)[ .-]?(?:20)?([0-9]{2})", text):
            month_name, short_year = name_and_year.groups()
            if month_number := self.vocabulary.month_number(month_name):
                text = f"20{short_year}-{month_number:02}"
        month = int(Month.parse(text) or self._month_of_date(cell))
        if text and not month:
            raise UnreadableCell("month")
        return month

    def _month_of_date(self, cell: Any) -> int:
        """Returns the month that begins on this date, or 0. Spreadsheets turn 2026-01 into one."""
        days = possible_dates(cell, self.vocabulary).values()
        months = {Month.from_date(day) for day in days if day.day == 1}
        return months.pop() if len(months) == 1 else 0

    def parse_guesses(self, cell: Any) -> int:
        """Returns the `Guess` flags whose codes the cell lists."""
        flag_by_code = {guess.code: guess.value for guess in Guess}
        try:
            return sum({flag_by_code[code] for code in cell_text(cell).split()})
        except KeyError as error:
            raise UnreadableCell("guesses") from error
