"""Our best guess at what a table is, from its headers and then from its cells."""

import re
from collections import Counter
from functools import cached_property
from itertools import combinations, pairwise

from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.events.two_sides import assign_columns_to_sides
from processor.loaders.lessons.contents import (
    CellKind,
    cell_kind,
    column_kind,
    sample_columns,
    sheet_width,
)
from processor.loaders.lessons.shapes import BareTable
from processor.loaders.registry import TABLE_READERS
from processor.loaders.tables.details import EventDetails
from processor.loaders.tables.finder import find_tables
from processor.loaders.tables.hidden_games import find_grid_columns, find_round_columns
from processor.loaders.tables.section import MAX_NOTE_CELLS, NAME_FIELDS, SIDES, Section
from processor.model.codes import RATING_TYPES
from processor.model.lessons.lesson import (
    BLACK_SCORE,
    BY_HEADER,
    FIELDS_BY_KIND,
    REPEATABLE_FIELDS,
    ROUND_CELL,
    ROUND_PART,
    UNUSED,
    TableKind,
)
from processor.resources import setting
from processor.text.names.folding import folded_words
from processor.text.vocabulary import Vocabulary

_TEXT_KINDS = (CellKind.WORDS, CellKind.CODE, CellKind.BLANK, CellKind.OTHER)
_SMALL_KINDS = (CellKind.NUMBER, CellKind.SCORE)


def looks_like_data(sheet: Sheet, row: int, vocabulary: Vocabulary) -> bool:
    """Says whether a row is like those under it, and so is a game or a player and no header."""
    header = sheet.rows[row]
    rows_below = range(row + 1, len(sheet.rows))[: setting("lessons", "sampled_rows")]
    # The header may stand again further down, perhaps in another order.
    header_texts = set(map(cell_text, header))
    other_rows = [
        below for below in rows_below if set(map(cell_text, sheet.rows[below])) != header_texts
    ]
    columns = sample_columns(sheet, other_rows, len(header))
    texts = dict(sheet.filled_cells(row))
    # Rounds and opponents may be headed 1, 2, 3.
    numbers = [re.sub(r"[.,]0?$", "", text) for text in texts.values() if text[:1].isdigit()]
    are_counted = any(pair == ("1", "2") for pair in pairwise(numbers)) and "0" not in numbers
    for column, text in texts.items():
        kind = cell_kind(text, vocabulary)
        kind_below = column_kind(columns[column], vocabulary)
        if kind is CellKind.WORDS:
            is_name = " " in text and any(text in cells for cells in columns)
            if is_name or text in columns[column]:
                return True
        elif kind in _SMALL_KINDS:
            if kind_below in _SMALL_KINDS and not are_counted:
                return True
        elif kind not in _TEXT_KINDS and kind is kind_below:
            return True
    return False


def looks_like_two_players(sheet: Sheet, row: int, vocabulary: Vocabulary) -> bool:
    """Says whether a row has two different names, such as `Ann Alder`, and no word of a header."""
    names = [text for _, text in sheet.filled_cells(row) if " " in text and text.istitle()]
    words = [word for name in names for word in folded_words(name)]
    has_header_word = any(word.isdigit() or vocabulary.field_for_header(word) for word in words)
    return len(names) >= len(SIDES) and len(set(words)) == len(words) and not has_header_word


class SheetGuess:
    """The guesses about one sheet. The context must have no lessons."""

    def __init__(self, sheet: Sheet, context: ReaderContext) -> None:
        self.sheet = sheet
        self.context = context
        self.width = sheet_width(sheet)

    @cached_property
    def known_sections(self) -> dict[int, Section]:
        """Returns the tables that are found without any lesson, by their header's row."""
        parts = find_tables(self.sheet, TABLE_READERS, self.context)
        sections = (part.content for part in parts if isinstance(part.content, Section))
        return {section.header_row: section for section in sections}

    def header_row(self) -> int | None:
        """Returns a known header, of games if possible, or else the first full row of words."""
        sections = self.known_sections
        vocabulary = self.context.vocabulary
        rows_of_games = [
            row
            for row, section in sections.items()
            if section.has_side_columns or section.round_columns(vocabulary)
        ]
        candidates = rows_of_games or list(sections)
        known_row = max(candidates, key=lambda row: len(sections[row].rows), default=None)
        if rows_of_games:
            return known_row
        # Games that we cannot read may stand above their standings.
        if sections and not self._has_table_above(min(sections)):
            return known_row
        first_row = self._first_full_row()
        if first_row is None or looks_like_data(self.sheet, first_row, vocabulary):
            return known_row
        return known_row if looks_like_two_players(self.sheet, first_row, vocabulary) else first_row

    def _has_table_above(self, end_row: int) -> bool:
        fills = [len(self.sheet.filled_cells(row)) for row in range(end_row)]
        return sum(fill > MAX_NOTE_CELLS for fill in fills) > 1

    def _first_full_row(self) -> int | None:
        rows = range(min(len(self.sheet.rows), setting("lessons", "sampled_rows")))
        fills = [len(self.sheet.filled_cells(row)) for row in rows]
        counts = Counter(fill for fill in fills if fill > 1)
        usual_fill = max(counts, key=counts.__getitem__, default=0)
        return next((row for row in rows if fills[row] > max(usual_fill / 2, 1)), None)

    def table(self, header_row: int | None) -> "TableGuess":
        return TableGuess(self, header_row)


class TableGuess:
    """The guesses about the table under one header, or without any."""

    def __init__(self, sheet_guess: SheetGuess, header_row: int | None) -> None:
        sheet = sheet_guess.sheet
        self._vocabulary = vocabulary = sheet_guess.context.vocabulary
        width = sheet_guess.width
        self._headers = [""] * width
        self._section = None
        if header_row is None:
            columns = BareTable(sheet, vocabulary).columns
            self._columns = columns + [[]] * (width - len(columns))
        else:
            later_headers = (row for row in sheet_guess.known_sections if row > header_row)
            rows = range(header_row + 1, min(later_headers, default=len(sheet.rows)))
            self._headers = [sheet.text(header_row, column) for column in range(width)]
            fields = list(map(vocabulary.field_for_header, self._headers))
            self._section = sheet_guess.known_sections.get(header_row)
            self._section = self._section or Section(
                sheet, header_row, fields, rows, EventDetails()
            )
            self._columns = sample_columns(sheet, self._section.rows, width)
        self.cell_kinds = [column_kind(texts, vocabulary) for texts in self._columns]
        self._is_known = header_row in sheet_guess.known_sections

    def header_fields(self, kind: TableKind) -> list[str]:
        """Returns what the headers alone say of each column, or a blank."""
        width = len(self._headers)
        if not self._section:
            return [""] * width
        section = self._section
        section = Section(
            section.sheet, section.header_row, list(section.fields), section.rows, section.details
        )
        if kind is TableKind.GAMES and (self._is_known or section.fields.count("name") == 2):
            assign_columns_to_sides(section)
        return [*section.fields, *[""] * width][:width]

    def kind(self) -> TableKind:
        fields = self.header_fields(TableKind.GAMES)
        if any(field.startswith(SIDES) for field in fields):
            return TableKind.GAMES
        if CellKind.ROUND in self.cell_kinds:
            return TableKind.CROSSTABLE
        if self._grid_columns:
            return TableKind.GRID
        if self._round_columns:
            return TableKind.CROSSTABLE
        if CellKind.RESULT in self.cell_kinds or self._columns_of_both_sides:
            return TableKind.GAMES
        return TableKind.LIST

    def fields(self, kind: TableKind) -> list[str]:
        fields = []
        for field in self.header_fields(kind):
            is_free = field in FIELDS_BY_KIND[kind] and field not in fields
            fields.append(field if is_free else BY_HEADER if field and self._is_known else UNUSED)
        if kind is TableKind.GAMES:
            self._guess_games(fields)
        elif kind is TableKind.LIST:
            self._guess_player_details(fields)
        else:
            self._guess_rounds(fields, kind)
            self._guess_player_details(fields)
        return [
            field if field in (*FIELDS_BY_KIND[kind], BY_HEADER) else UNUSED for field in fields
        ]

    def _filled(self, column: int) -> list[str]:
        return [text for text in self._columns[column] if text]

    def _free_columns(self, fields: list[str], *kinds: CellKind) -> list[int]:
        columns = enumerate(self.cell_kinds)
        return [column for column, kind in columns if kind in kinds and fields[column] == UNUSED]

    def _name_columns(self, fields: list[str]) -> list[int]:
        """Returns the free columns of words, with those that vary the most first."""
        columns = self._free_columns(fields, CellKind.WORDS)
        return sorted(columns, key=lambda column: -len(set(self._filled(column))))

    @cached_property
    def _columns_of_both_sides(self) -> list[int]:
        """Returns two columns of words that share some, as White's and Black's names do."""
        if self._are_players_numbered:
            return self._numbered_columns
        columns = self._name_columns([UNUSED] * len(self._columns))[:4]
        for first, second in combinations(sorted(columns), 2):
            names = set(self._filled(first))
            if 3 * len(names & set(self._filled(second))) > len(names):
                return [first, second]
        return []

    @cached_property
    def _numbered_columns(self) -> list[int]:
        """Returns the columns whose headers differ only in a number that counts up from 1."""
        columns_by_pattern: dict[str, list[int]] = {}
        for column, header in enumerate(self._headers):
            columns = columns_by_pattern.setdefault(re.sub(r"\d+", "#", header), [])
            if re.findall(r"\d+", header) == [str(len(columns) + 1)]:
                columns.append(column)
        return max(columns_by_pattern.values(), key=len, default=[])

    @cached_property
    def _grid_columns(self) -> list[int]:
        columns = find_grid_columns(self._columns)
        has_rounds = any(self.cell_kinds[column] is CellKind.ROUND for column in columns)
        return [] if has_rounds else columns

    @cached_property
    def _are_players_numbered(self) -> bool:
        """Says whether two columns of names are headed like `Player 1` and `Player 2`."""
        columns = self._numbered_columns
        texts = (text for column in columns for text in self._filled(column))
        are_words = all(self.cell_kinds[column] is CellKind.WORDS for column in columns)
        return (
            len(columns) == len(SIDES)
            and are_words
            and not any(re.search(r"\d", text) for text in texts)
        )

    @cached_property
    def _round_columns(self) -> list[int]:
        """Returns the columns that are headed like rounds, or else that pair the rows."""
        if len(self._numbered_columns) > 1 and not self._are_players_numbered:
            return self._numbered_columns
        return find_round_columns(self._columns)

    def _header_has(self, column: int, meaning: str) -> bool:
        """Says whether a word of the column's header is listed under [words] in the vocabulary."""
        words = folded_words(self._headers[column])
        return any(self._vocabulary.has_meaning(word, meaning) for word in words)

    def side_by_header(self, column: int) -> str:
        """Returns "white" or "black" if a word in the header says so, or else a blank."""
        words = map(self._vocabulary.field_for_header, folded_words(self._headers[column]))
        known_side = next((field for field in words if field in SIDES), "")
        other_sides = (side for side in SIDES if self._header_has(column, f"{side}_side"))
        return known_side or next(other_sides, "")

    def _assign(self, fields: list[str], columns: list[int], *new_fields: str) -> None:
        """Gives the columns these fields in order, but none that the table has already."""
        missing_fields = [field for field in new_fields if field not in fields]
        for column, field in zip(columns, missing_fields, strict=False):
            fields[column] = field

    def _guess_games(self, fields: list[str]) -> None:
        if self._is_known and {*SIDES, "result"} <= set(fields):
            return
        for column in sorted(self._name_columns(fields)):
            if side := self.side_by_header(column):
                self._assign(fields, [column], side)
        sides = [column for column in self._columns_of_both_sides if fields[column] == UNUSED]
        self._assign(fields, sides or sorted(self._name_columns(fields)[:2]), *SIDES)
        self._assign(fields, self._free_columns(fields, CellKind.RESULT), "result")
        self._assign(fields, self._free_columns(fields, CellKind.DATE), "date")
        first_name = next((column for column, field in enumerate(fields) if field in SIDES), 0)
        if "result" not in fields:
            others = self._free_columns(fields, CellKind.SCORE)
            scores = [column for column in others if column > first_name]
            self._assign(fields, scores, "result", BLACK_SCORE)
            others = self._free_columns(fields, CellKind.WORDS, CellKind.CODE, CellKind.OTHER)
            others.sort(key=lambda column: -len(self._filled(column)))
            self._assign(fields, others, "result")
        for kind, detail in ((CellKind.RATING, "rating"), (CellKind.ID, "id")):
            if len(columns := self._free_columns(fields, kind)) == len(SIDES):
                detail = self._id_field(columns[0]) if kind is CellKind.ID else detail
                self._assign(fields, columns, *(f"{side}_{detail}" for side in SIDES))
        rounds = [
            column
            for column in self._free_columns(fields, *_SMALL_KINDS)
            if column < first_name and self._counts_rounds(column)
        ]
        self._assign(fields, rounds, "round")

    def _counts_rounds(self, column: int) -> bool:
        """A round's number never falls from row to row, and several games share it."""
        numbers = [int(text) for text in self._filled(column) if text.isdecimal()]
        return numbers == sorted(numbers) and len(set(numbers)) < len(numbers)

    def _guess_rounds(self, fields: list[str], kind: TableKind) -> None:
        known_columns = self._section.round_columns(self._vocabulary) if self._section else {}
        columns = [*known_columns, *self._round_columns]
        if kind is TableKind.GRID:
            columns = columns or self._grid_columns
        else:
            columns += self._free_columns(fields, CellKind.ROUND)
        for column in columns:
            if column < len(fields):
                fields[column] = ROUND_CELL
        for column in range(1, len(fields)):
            follows_round = fields[column - 1] in (ROUND_CELL, ROUND_PART)
            is_unheaded = self._section and not self._headers[column] and self._filled(column)
            if follows_round and is_unheaded and fields[column] == UNUSED:
                fields[column] = ROUND_PART
        counters = [
            column
            for column in self._free_columns(fields, CellKind.NUMBER)
            if ROUND_CELL not in fields[:column]
            and len(set(self._filled(column))) == len(self._columns[column])
        ]
        if not self._is_known:
            self._assign(fields, counters, "number")

    def _guess_player_details(self, fields: list[str]) -> None:
        """It adds to a known header only what a table cannot do without."""
        if NAME_FIELDS.isdisjoint(fields):
            self._assign(fields, self._name_columns(fields), "name")
        self._guess_other_half_of_name(fields)
        header_fields = self.header_fields(TableKind.LIST)
        has_rating = any(field.endswith(("rating", *RATING_TYPES)) for field in header_fields)
        rating_columns = self._free_columns(fields, CellKind.RATING)
        # Between several, such as old and new ratings, only the officer can choose.
        if not has_rating and len(rating_columns) == 1:
            self._assign(fields, rating_columns, "rating")
        if self._is_known:
            return
        self._assign(fields, self._free_columns(fields, CellKind.YEAR, CellKind.DATE), "birth_year")
        for column in self._free_columns(fields, CellKind.ID):
            if not self._header_has(column, "telephone"):
                self._assign(fields, [column], self._id_field(column))
        for column in self._free_columns(fields, CellKind.CODE):
            field = self._code_field(self._filled(column))
            if field not in REPEATABLE_FIELDS:
                self._assign(fields, [column], field)

    def _guess_other_half_of_name(self, fields: list[str]) -> None:
        """Names of one word each, beside other words that differ as much, are half of the name."""
        if "name" not in fields or "last_name" in fields or "first_name" in fields:
            return
        column = fields.index("name")
        names = self._filled(column)
        if 2 * sum(" " in name for name in names) >= len(names):
            return
        for other in self._name_columns(fields):
            if abs(other - column) == 1 and 2 * len(set(self._filled(other))) > len(names):
                fields[min(column, other)] = "last_name"
                fields[max(column, other)] = "first_name"
                return

    def _id_field(self, column: int) -> str:
        """A very long number may be a citizen's, and so is kept private unless the officer says."""
        is_long = max(map(len, self._filled(column))) >= setting("lessons", "private_id_digits")
        return "national_id" if is_long else "id"

    def _code_field(self, texts: list[str]) -> str:
        has_meaning = self._vocabulary.has_meaning
        if all(has_meaning(text, "titles") for text in texts):
            return "title"
        if all(has_meaning(text, "female") or has_meaning(text, "male") for text in texts):
            return "sex"
        return UNUSED
