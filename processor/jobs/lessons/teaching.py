"""Proposes a marking for a table, makes a lesson of a marking, and tries it on the file."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from processor.jobs.lessons.files import TableFile
from processor.jobs.lessons.preview import read_taught_tables
from processor.loaders.containers.grid import MAX_QUOTED_LENGTH, Sheet, cell_text
from processor.loaders.lessons.applying import (
    find_matches,
    find_table_rows,
    prepare_row,
    result_columns,
)
from processor.loaders.lessons.guessing import SheetGuess
from processor.loaders.lessons.shapes import BareTable, Match, columns_by_header, match_nearest
from processor.loaders.lessons.slips import find_doubts, find_faults, holds_names
from processor.loaders.lessons.words import result_word
from processor.loaders.tables.section import NO_HEADER_ROW
from processor.model.lessons.lesson import (
    BY_HEADER,
    FIELDS_BY_KIND,
    UNUSED,
    Lesson,
    TableKind,
    is_unknown_result,
    possible_meanings,
)
from processor.model.lessons.trial import Marking, ResultWord, Trial
from processor.model.locations import column_letters
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems
from processor.resources import setting
from processor.text.digest import short_digest

_ID_LENGTH = 8


def likeliest_sheet(file: TableFile) -> int:
    """Returns the sheet that a lesson reads, or else the longest."""
    sheets = file.sheets

    def rank(index: int) -> tuple[bool, int]:
        return bool(find_matches(sheets[index], file.context)), len(sheets[index].rows)

    return max(range(len(sheets)), key=rank)


class Teacher:
    """The work of the teaching page on one sheet of a file."""

    def __init__(self, file: TableFile, sheet_index: int) -> None:
        self.file = file
        self.sheet_index = sheet_index
        self.sheet: Sheet = file.sheets[sheet_index]
        self.context = file.context
        self.vocabulary = file.context.vocabulary
        self.guess = SheetGuess(self.sheet, replace(file.context, lessons=(), problems=Problems()))

    @cached_property
    def _matches(self) -> dict[int, Match]:
        return find_matches(self.sheet, self.context)

    def _match_at(self, header_row: int | None) -> Match | None:
        return self._matches.get(NO_HEADER_ROW if header_row is None else header_row)

    def likeliest_header_row(self) -> int | None:
        row = min(self._matches) if self._matches else self.guess.header_row()
        return None if row == NO_HEADER_ROW else row

    def propose(self, header_row: int | None, kind: TableKind | None = None) -> Marking:
        """Returns what the table's lesson says, or one much like it, or else our best guess."""
        width = self.guess.width
        match = self._match_at(header_row)
        if not match and header_row is not None:
            match = match_nearest(self.sheet.rows[header_row], width, self.context.lessons)
        guess = self.guess.table(header_row)
        if match and kind in (None, match.lesson.kind):
            taught_fields = [*match.fields, *[UNUSED] * width]
            fields = [
                taught or (UNUSED if guessed in taught_fields else guessed)
                for taught, guessed in zip(
                    taught_fields, guess.fields(match.lesson.kind), strict=False
                )
            ]
            meanings = dict(match.lesson.results)
            return Marking(self.sheet_index, header_row, match.lesson.kind, tuple(fields), meanings)
        kind = kind or guess.kind()
        return Marking(self.sheet_index, header_row, kind, tuple(guess.fields(kind)))

    def field_choices(self, marking: Marking) -> list[list[str]]:
        """Returns what each column can be. A header may have a meaning that is not on offer."""
        choices = FIELDS_BY_KIND[marking.kind]
        header_fields = self.guess.table(marking.header_row).header_fields(marking.kind)
        likely_fields = self.propose(marking.header_row, marking.kind).fields
        return [
            [UNUSED, BY_HEADER, *choices]
            if likely_field == BY_HEADER or header_field not in ("", *choices)
            else [UNUSED, *choices]
            for header_field, likely_field in zip(header_fields, likely_fields, strict=True)
        ]

    def shown_rows(self, header_row: int | None, all_rows: bool) -> dict[int, list[str]]:
        """Returns the texts of the sheet's first rows that are not blank, by row."""
        last_header = max(header_row or 0, self.likeliest_header_row() or 0)
        rows_below = setting("lessons", "sampled_rows" if all_rows else "shown_rows")
        rows = range(min(len(self.sheet.rows), last_header + 1 + rows_below))
        columns = range(self.guess.width)
        return {
            row: [self.sheet.text(row, column)[:MAX_QUOTED_LENGTH] for column in columns]
            for row in rows
            if self.sheet.filled_cells(row)
        }

    def try_marking(self, marking: Marking) -> Trial:
        """Reads the table by a marking, as the month would."""
        guess = self.guess.table(marking.header_row)
        lesson = self._make_lesson(marking)
        if faults := find_faults(marking, self.guess, guess):
            return Trial(lesson, faults)
        match_by_row = find_matches(self.sheet, replace(self.context, lessons=(lesson,)))
        if not match_by_row:
            return Trial(lesson, [phrase("lesson.nothing_read")])

        # A first reading, with no word taught, shows which words need a meaning.
        read_rows, problems = read_taught_tables(self.sheet, lesson, self.context)
        earlier_meanings = self._earlier_meanings(lesson)
        unknown_words = {*earlier_meanings, *marking.meanings, *self._unknown(lesson, problems)}
        words = self._find_words(match_by_row, unknown_words)
        names = {name for word in words for name in word.example_players}
        are_names = any(result_word(lesson.kind, name) in unknown_words for name in names)
        if are_names or len(words) > setting("lessons", "most_words"):
            letters = list(map(column_letters, result_columns(marking.fields)))
            return Trial(lesson, [phrase("lesson.not_results", letters=letters)])

        meanings = earlier_meanings | {word.word: marking.meanings.get(word.word) for word in words}
        results = tuple(
            (word, meaning)
            for word, meaning in sorted(meanings.items())
            if meaning and meaning in possible_meanings(lesson.kind, word)
        )
        if results:
            lesson = replace(lesson, results=results)
            read_rows, problems = read_taught_tables(self.sheet, lesson, self.context)
            # A reader names only so many unreadable cells at a time.
            words = self._find_words(match_by_row, unknown_words | self._unknown(lesson, problems))
        doubts = list(find_doubts(marking, self.guess, guess))
        trial = Trial(lesson, [], doubts, words, read_rows)
        if trial.open_words:
            return trial
        faults = [] if read_rows.rated_count else [phrase("lesson.nothing_read")]
        matches = self._matches.values() if marking.header_row is None else ()
        mistaken_ids = frozenset(match.lesson.id for match in matches if match.lesson.has_header)
        return replace(trial, faults=faults, problems=problems, mistaken_ids=mistaken_ids)

    def _make_lesson(self, marking: Marking) -> Lesson:
        """Returns a lesson without result words. If it corrects another, it has that one's ID."""
        seen_tables: tuple[str, ...] = ()
        earlier = match.lesson if (match := self._match_at(marking.header_row)) else None
        if marking.header_row is None:
            table = BareTable(self.sheet, self.vocabulary)
            columns = table.taught_columns(marking.fields)
            seen_tables = (table.digest,)
            fields = [column.field for column in columns]
            for lesson in table.fitting_lessons(self.context.lessons):
                if lesson.kind is marking.kind and lesson.fields[: len(fields)] == fields:
                    seen_tables = tuple(dict.fromkeys(lesson.seen_tables + seen_tables))
                    return replace(lesson, results=(), seen_tables=seen_tables)
            # Another table's columns may rightly be in another order, so its lesson stays.
            if earlier and earlier.seen_tables != seen_tables:
                earlier = None
        else:
            columns = columns_by_header(self.sheet.rows[marking.header_row], marking.fields)
        shape = (sorted({column.mark for column in columns}), seen_tables)
        return Lesson(
            id=earlier.id if earlier else short_digest(shape)[:_ID_LENGTH],
            kind=marking.kind,
            has_header=marking.header_row is not None,
            columns=columns,
            taught_on=earlier.taught_on if earlier else self.file.source.name,
            seen_tables=seen_tables,
        )

    def _earlier_meanings(self, new_lesson: Lesson) -> dict[str, str]:
        """Returns the words that the lesson has learnt, perhaps from other files."""
        for lesson in self.context.lessons:
            if lesson.id == new_lesson.id and lesson.kind is new_lesson.kind:
                return dict(lesson.results)
        return {}

    def _unknown(self, lesson: Lesson, problems: list[Problem]) -> set[str]:
        cells = (problem.details["value"] for problem in problems if is_unknown_result(problem))
        return {result_word(lesson.kind, cell) for cell in cells} - {""}

    def _find_words(self, match_by_row: dict[int, Match], words: set[str]) -> list[ResultWord]:
        """Returns those of the words that stand among the results, in the order of the rows."""
        if not words:
            return []
        counts: Counter[str] = Counter()
        examples: dict[str, tuple[str, list[str]]] = {}
        for header_row, rows in find_table_rows(self.sheet, match_by_row, self.vocabulary).items():
            match = match_by_row[header_row]
            columns = result_columns(match.fields)
            for row in rows:
                cells = prepare_row(self.sheet, row, match, self.vocabulary)
                for cell in (cells[column] for column in columns if column < len(cells)):
                    word = result_word(match.lesson.kind, cell)
                    if word in words:
                        counts[word] += 1
                        examples.setdefault(word, (cell_text(cell), self._names(row, match)))
        return [ResultWord(word, count, *examples[word]) for word, count in counts.items()]

    def _names(self, row: int, match: Match) -> list[str]:
        columns = [column for column, field in enumerate(match.fields) if holds_names(field)]
        # White comes first, wherever the column is.
        columns.sort(key=lambda column: match.fields[column].startswith("black"))
        return [name for column in columns if (name := self.sheet.text(row, column))]
