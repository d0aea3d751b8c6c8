"""Finds the officer's slips in marking a table, before a lesson is made of it."""

from collections import Counter
from collections.abc import Iterator

from processor.loaders.lessons.contents import CellKind
from processor.loaders.lessons.guessing import (
    SheetGuess,
    TableGuess,
    looks_like_data,
    looks_like_two_players,
)
from processor.loaders.tables.section import SIDES
from processor.model.codes import RATING_TYPES
from processor.model.lessons.lesson import (
    BY_HEADER,
    REPEATABLE_FIELDS,
    ROUND_CELL,
    ROUND_PART,
    UNUSED,
    TableKind,
    field_phrase,
)
from processor.model.lessons.trial import Marking
from processor.model.locations import column_letters
from processor.model.phrase import Phrase, phrase

_NAME_KINDS = (CellKind.WORDS, CellKind.CODE, CellKind.OTHER)
_RATING_KINDS = (CellKind.RATING, CellKind.BLANK)
# A column whose field ends in one of these should hold such cells.
_KINDS_BY_FIELD_ENDING = {
    **dict.fromkeys(("rating", "peak", *RATING_TYPES), _RATING_KINDS),
    "birth_year": (CellKind.YEAR, CellKind.DATE, CellKind.BLANK),
    "date": (CellKind.DATE, CellKind.BLANK),
    "id": (CellKind.ID, CellKind.NUMBER, CellKind.OTHER, CellKind.BLANK),
}


def holds_names(field: str) -> bool:
    return field in SIDES or field.endswith("name")


def find_faults(marking: Marking, sheet_guess: SheetGuess, guess: TableGuess) -> list[Phrase]:
    """Returns what makes a marking impossible. A wrong header causes the rest, so comes alone."""
    return list(_header_faults(marking, sheet_guess)) or list(_column_faults(marking, guess))


def _header_faults(marking: Marking, sheet_guess: SheetGuess) -> Iterator[Phrase]:
    sheet = sheet_guess.sheet
    row = marking.header_row
    likely_row = sheet_guess.header_row()
    vocabulary = sheet_guess.context.vocabulary
    if row is None:
        # A row that names a player called White is no header, and looks like the others.
        is_known = likely_row in sheet_guess.known_sections
        if (
            likely_row is not None
            and is_known
            and not looks_like_data(sheet, likely_row, vocabulary)
        ):
            yield phrase("lesson.has_header", row=likely_row + 1)
    elif row in sheet_guess.known_sections:
        return
    elif looks_like_data(sheet, row, vocabulary):
        yield phrase("lesson.header_is_data", row=row + 1)
    elif len(sheet.filled_cells(row)) < 2:
        yield phrase("lesson.header_is_title", row=row + 1)


def _column_faults(marking: Marking, guess: TableGuess) -> Iterator[Phrase]:
    kind = marking.kind
    fields = marking.fields
    for field, count in Counter(fields).items():
        if count > 1 and field not in REPEATABLE_FIELDS:
            letters = [
                column_letters(column) for column, each in enumerate(fields) if each == field
            ]
            yield phrase("lesson.field_twice", field=field_phrase(kind, field), letters=letters)
    for column, field in enumerate(fields):
        details = {"letter": column_letters(column), "field": field_phrase(kind, field)}
        if holds_names(field) and guess.cell_kinds[column] not in _NAME_KINDS:
            yield phrase("lesson.not_names", **details)
        follows_round = column and fields[column - 1] in (ROUND_CELL, ROUND_PART)
        if field == ROUND_PART and not follows_round:
            yield phrase("lesson.part_alone", **details)

    unused_kinds = [
        each for each, field in zip(guess.cell_kinds, fields, strict=True) if field == UNUSED
    ]
    has_second_table = CellKind.RESULT in unused_kinds and unused_kinds.count(CellKind.WORDS) > 1
    if kind is TableKind.GAMES and "result" in fields and has_second_table:
        yield phrase("lesson.side_by_side")

    pairs = zip(fields, guess.header_fields(kind), strict=True)
    given = {header_field if field == BY_HEADER else field for field, header_field in pairs}
    for field in _missing_fields(kind, given):
        yield phrase("lesson.field_missing", field=field_phrase(kind, field))
    for prefix in ("", *(f"{side}_" for side in SIDES)):
        whole_name = prefix.rstrip("_") or "name"
        if {whole_name, f"{prefix}first_name"} <= set(fields):
            yield phrase("lesson.name_twice", field=field_phrase(kind, whole_name))


def _missing_fields(kind: TableKind, given: set[str]) -> Iterator[str]:
    if kind is TableKind.GAMES:
        for side in SIDES:
            has_both_names = {f"{side}_last_name", f"{side}_first_name"} <= given
            if not has_both_names and given.isdisjoint((side, f"{side}_id", f"{side}_fide_id")):
                yield side
        if "result" not in given:
            yield "result"
        return
    if given.isdisjoint(("name", "last_name")):
        yield "name"
    if kind is not TableKind.LIST:
        if ROUND_CELL not in given:
            yield ROUND_CELL
    elif not any(field.endswith(("rating", *RATING_TYPES)) for field in given):
        yield "rating"


def find_doubts(marking: Marking, sheet_guess: SheetGuess, guess: TableGuess) -> Iterator[Phrase]:
    """Yields what is odd about a marking, and may still be right."""
    kind = marking.kind
    likely_row = sheet_guess.header_row()
    if likely_row is not None and marking.header_row not in (
        likely_row,
        *sheet_guess.known_sections,
    ):
        yield phrase("lesson.likely_header", row=likely_row + 1)
    row = marking.header_row
    vocabulary = sheet_guess.context.vocabulary
    if row is not None and looks_like_two_players(sheet_guess.sheet, row, vocabulary):
        yield phrase("lesson.header_is_data", row=row + 1)
    likely_fields = guess.fields(kind)
    header_fields = guess.header_fields(kind)
    for column, field in enumerate(marking.fields):
        details = {"letter": column_letters(column), "field": field_phrase(kind, field)}
        usual_kinds = next(
            (kinds for ending, kinds in _KINDS_BY_FIELD_ENDING.items() if field.endswith(ending)),
            tuple(CellKind),
        )
        side = guess.side_by_header(column) if field in SIDES else ""
        is_swapped = field in SIDES and (side or header_fields[column]) in set(SIDES) - {field}
        if guess.cell_kinds[column] not in usual_kinds or is_swapped:
            yield phrase("lesson.odd_cells", **details)
        elif field == UNUSED and likely_fields[column] == ROUND_CELL:
            yield phrase("lesson.round_unused", letter=column_letters(column))
        elif _is_public_id(field) and not _is_public_id(header_fields[column]):
            yield phrase("lesson.public_id", **details)
        elif field == "white" and not side:
            yield phrase("lesson.side_unsure", **details)


def _is_public_id(field: str) -> bool:
    return field.endswith("id") and not field.endswith("national_id")
