"""Says which tables have the shape that a lesson was taught on.

A table with a header is known by all its headers, in any order and on any row. A table without one
is known by the kind of cells in each column, in order.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.lessons.contents import CellKind, column_kind, sample_columns, sheet_width
from processor.loaders.lessons.words import result_word
from processor.loaders.tables.finder import FULLY_SEARCHED_ROWS
from processor.loaders.tables.section import is_note_row
from processor.model.inputs import SourceFormat
from processor.model.lessons.lesson import ROUND_CELL, ROUND_PART, UNUSED, Lesson, TaughtColumn
from processor.resources import setting
from processor.text.digest import short_digest
from processor.text.names.folding import fold_alphanumeric
from processor.text.vocabulary import Vocabulary

_MARK_LENGTH = 8
_ROUND_FIELDS = (ROUND_CELL, ROUND_PART)
_SMALL_NUMBERS = {CellKind.SCORE, CellKind.NUMBER}


class Match(NamedTuple):
    """A lesson, and the field that it gives each column of one table."""

    lesson: Lesson
    fields: list[str]


class _Heading(NamedTuple):
    """What tells a column from the others, wherever it stands."""

    text: str
    # A blank or repeated header is known by its distance from the last one that is neither.
    anchor: str = ""
    distance: int = 0

    def mark(self, field: str = "") -> str:
        """A round's mark leaves out its number, since the next event may have more rounds."""
        if field in _ROUND_FIELDS:
            patterns = (re.sub(r"\d+", "#", text) for text in (self.text, self.anchor))
            return short_digest(("round", *patterns, self.distance))[:_MARK_LENGTH]
        return short_digest(tuple(self))[:_MARK_LENGTH]


@lru_cache(maxsize=4096)
def _fold_header(text: str) -> str:
    return fold_alphanumeric(re.sub(r"^(\d+)[.,]0$", r"\1", text)) or text


def _headings(cells: Sequence[Any], width: int) -> list[_Heading]:
    texts = [_fold_header(cell_text(cell)) for cell in cells[:width]]
    texts += [""] * (width - len(texts))
    counts = Counter(texts)
    anchor = ""
    anchor_column = next((column for column, text in enumerate(texts) if text), 0)
    headings = []
    for column, text in enumerate(texts):
        if text and counts[text] == 1:
            anchor = text
            anchor_column = column
            headings.append(_Heading(text))
        else:
            headings.append(_Heading(text, anchor, column - anchor_column))
    return headings


def columns_by_header(cells: Sequence[Any], fields: Sequence[str]) -> tuple[TaughtColumn, ...]:
    """Returns a lesson's columns for a header. One with neither header nor use is left out."""
    headings = _headings(cells, len(fields))
    return tuple(
        TaughtColumn(heading.mark(field), field)
        for heading, field in zip(headings, fields, strict=True)
        if heading.text or field != UNUSED
    )


def _match_header(cells: Sequence[Any], width: int, lesson: Lesson) -> Match | None:
    """The row must have every column of the lesson, and no header besides."""
    field_by_mark = {column.mark: column.field for column in lesson.columns}
    fields = []
    marks_found = set()
    for heading in _headings(cells, max(width, len(cells))):
        mark = heading.mark()
        if mark not in field_by_mark:
            mark = heading.mark(ROUND_CELL)
        if heading.text and mark not in field_by_mark:
            return None
        marks_found.add(mark)
        fields.append(field_by_mark.get(mark, UNUSED))
    if not marks_found >= field_by_mark.keys():
        return None
    # A row of a text file that runs past its header must still be noticed.
    while len(fields) > len(cells) and fields[-1] == UNUSED:
        fields.pop()
    return Match(lesson, fields)


def match_nearest(cells: Sequence[Any], width: int, lessons: Sequence[Lesson]) -> Match | None:
    """Returns the lesson that knows most of a header, with a blank for each column that is new.

    It is never applied. It is only where the officer starts when a table has gained a column.
    """
    headings = _headings(cells, width)
    matches = []
    for lesson in lessons:
        field_by_mark = {column.mark: column.field for column in lesson.columns}
        fields = [
            field_by_mark.get(heading.mark()) or field_by_mark.get(heading.mark(ROUND_CELL), "")
            for heading in headings
        ]
        if 2 * fields.count("") < width:
            matches.append(Match(lesson, fields))
    return min(matches, key=lambda match: match.fields.count(""), default=None)


def match_headers(sheet: Sheet, lessons: Sequence[Lesson]) -> dict[int, Match]:
    """Returns the rows that are the header of some lesson, from the top down."""
    lessons = [lesson for lesson in lessons if lesson.has_header]
    if not lessons:
        return {}
    width = sheet_width(sheet)
    match_by_row: dict[int, Match] = {}
    for row, cells in enumerate(sheet.rows[:FULLY_SEARCHED_ROWS]):
        matches = (_match_header(cells, width, lesson) for lesson in lessons)
        if match := next(filter(None, matches), None):
            match_by_row[row] = match
    if match_by_row:
        last_row = max(match_by_row)
        for row in range(FULLY_SEARCHED_ROWS, len(sheet.rows)):
            if sheet.rows[row] == sheet.rows[last_row]:
                match_by_row[row] = match_by_row[last_row]
    return match_by_row


@dataclass(frozen=True)
class BareTable:
    """A sheet that is taken as one table without a header."""

    sheet: Sheet
    vocabulary: Vocabulary

    @cached_property
    def first_row(self) -> int:
        """Only lines of text may stand above the table, so that no game is ever passed over."""
        rows = range(len(self.sheet.rows))
        table_rows = (row for row in rows if not is_note_row(self.sheet, row, self.vocabulary))
        return next(table_rows, len(rows))

    @cached_property
    def _rows(self) -> list[int]:
        sheet = self.sheet
        rows = range(self.first_row, len(sheet.rows))[: setting("lessons", "sampled_rows")]
        return [row for row in rows if len(sheet.filled_cells(row)) > 1]

    @cached_property
    def _usual_length(self) -> int:
        lengths = Counter(len(self.sheet.rows[row]) for row in self._rows)
        return max(sorted(lengths, reverse=True), key=lengths.__getitem__, default=0)

    @cached_property
    def columns(self) -> list[list[str]]:
        """Returns a sample of each column. On a page, rows of another length are another table."""
        sheet = self.sheet
        if sheet.medium is not SourceFormat.PAGE:
            return sample_columns(sheet, self._rows, sheet_width(sheet))
        rows = [row for row in self._rows if len(sheet.rows[row]) == self._usual_length]
        return sample_columns(sheet, rows, self._usual_length)

    @cached_property
    def kinds(self) -> list[CellKind]:
        return [column_kind(texts, self.vocabulary) for texts in self.columns]

    @property
    def _margin(self) -> int:
        """Returns the number of empty columns on the table's left."""
        return next((column for column, texts in enumerate(self.columns) if any(texts)), 0)

    @cached_property
    def digest(self) -> str:
        rows = (self.sheet.filled_cells(row) for row in range(self.first_row, len(self.sheet.rows)))
        return short_digest([cells for cells in rows if cells])

    def taught_columns(self, fields: Sequence[str]) -> tuple[TaughtColumn, ...]:
        columns = map(TaughtColumn, map(str, self.kinds), fields)
        return tuple(columns)[self._margin :]

    def fitting_lessons(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        return [lesson for lesson in lessons if not lesson.has_header and self._fits(lesson)]

    def match(self, lessons: Sequence[Lesson]) -> Match | None:
        """Of several lessons that fit, it takes none, unless one was seen to read this table."""
        candidates = self.fitting_lessons(lessons)
        if len(candidates) > 1:
            candidates = [lesson for lesson in candidates if self.digest in lesson.seen_tables]
        if len(candidates) != 1:
            return None
        fields = [UNUSED] * self._margin + candidates[0].fields
        return Match(candidates[0], fields + [UNUSED] * (self._usual_length - len(fields)))

    def _fits(self, lesson: Lesson) -> bool:
        columns = range(self._margin, len(self.kinds))
        if not columns or len(columns) > len(lesson.columns):
            return False
        # Only the last columns that are not used may be missing, as when nobody has a remark.
        if set(lesson.fields[len(columns) :]) - {UNUSED}:
            return False
        pairs = zip(columns, lesson.columns, strict=False)
        return all(self._column_fits(column, taught, lesson) for column, taught in pairs)

    def _column_fits(self, column: int, taught: TaughtColumn, lesson: Lesson) -> bool:
        kinds = {self.kinds[column], taught.mark}
        if len(kinds) == 1:
            return True
        if taught.field in ("result", *_ROUND_FIELDS):
            words = [result_word(lesson.kind, text) for text in self.columns[column] if text]
            return not dict(lesson.results).keys().isdisjoint(words)
        is_idle = taught.field == UNUSED and CellKind.BLANK in kinds
        return is_idle or kinds <= _SMALL_NUMBERS
