"""Stops a list from being taken as empty because its names or ratings were not understood."""

import re

from processor.loaders.context import ReaderContext
from processor.loaders.tables.ratings import may_hold_ratings
from processor.loaders.tables.section import NAME_FIELDS, OTHER_RATING, RATING_FIELDS, Section
from processor.model.phrase import phrase
from processor.resources import setting

# A name has letters, and between them only spaces and a little punctuation.
_NAME = re.compile(r"[^\W\d_]++(?:[ ,.'’\u0300-\u036f-]++[^\W\d_]++){0,7}\.?")
_LONGEST_CODE = 3  # A federation or a title has at most this many letters.


def check_ratings_column(section: Section, rows: list[int], context: ReaderContext) -> bool:
    """Reports a list that gives no ratings, though it seems meant to. Says whether it did.

    A small file may well have none: it adds facts, or a few unrated players, to another list.
    """
    fields = section.fields
    rating_columns = [column for column, field in enumerate(fields) if field in RATING_FIELDS]
    if any(_has_numbers(section, rows, column) for column in rating_columns):
        return False
    for column, field in enumerate(fields):
        if field == OTHER_RATING and _has_numbers(section, rows, column):
            advice = "other_ratings"
        elif not field and may_hold_ratings(section, column, context):
            advice = "unknown_ratings"
        else:
            continue
        _report("list-without-ratings", advice, section, column, context)
        return True
    is_blank = not any(section.sheet.text(row, column) for column in rating_columns for row in rows)
    if rating_columns and is_blank and len(rows) >= setting("plausible", "list_players"):
        _report("list-without-ratings", "blank_ratings", section, rating_columns[0], context)
        return True
    return False


def check_names_column(section: Section, rows: list[int], context: ReaderContext) -> None:
    """Reports a list of ratings whose names seem to be in a column that is not understood."""
    fields = section.fields
    if RATING_FIELDS.isdisjoint(fields) or _has_whole_names(section, rows):
        return
    for column, field in enumerate(fields):
        if not field and _look_like_names(section.sample_cells(column)):
            _report("list-without-names", "unknown_names", section, column, context)
            return


def _report(code: str, advice: str, section: Section, column: int, context: ReaderContext) -> None:
    header = section.header_text(column)
    advice_phrase = phrase(f"list_advice.{advice}", header=header)
    location = section.header_location(column)
    context.problems.error(code, location, header=header, advice=advice_phrase)


def _has_numbers(section: Section, rows: list[int], column: int) -> bool:
    return any(re.search("[1-9]", section.sheet.text(row, column)) for row in rows)


def _has_whole_names(section: Section, rows: list[int]) -> bool:
    """A column of surnames or of given names is half a name, unless it has more than it says."""
    columns = [
        column
        for column, field in enumerate(section.fields)
        if field in NAME_FIELDS and any(section.sheet.text(row, column) for row in rows)
    ]
    if len(columns) != 1:
        return bool(columns)
    names = section.sample_cells(columns[0])
    has_several_words = 2 * sum(" " in name for name in names) > len(names)
    return section.fields[columns[0]] == "name" or has_several_words


def _look_like_names(cells: list[str]) -> bool:
    """Says whether most of the cells could be names, and differ as a club or a town would not."""
    names = {cell for cell in cells if len(cell) > _LONGEST_CODE and _NAME.fullmatch(cell)}
    return len(cells) >= setting("plausible", "list_players") and 2 * len(names) > len(cells)
