"""Decides which column of an event's table holds its players' ratings."""

import re
from datetime import date

from processor.loaders.context import ReaderContext
from processor.loaders.tables.section import OTHER_RATING, PREFERRED_RATING, SIDES, Section
from processor.model.codes import RATING_TYPES, STANDARD
from processor.resources import setting

_RATING = re.compile(r"(\d{3,4})(?: ?[A-Z*])?")  # A mark may follow the number, as in "1850 F".
_NO_RATING = re.compile(r"[0-]*")
# These fields do not say whether their ratings are FIDE's or national.
_PLAIN_RATING_FIELDS = {"rating", *RATING_TYPES, *(f"{side}_rating" for side in SIDES)}


def use_type_column_as_rating(section: Section) -> None:
    """Takes a column that is headed with a type as the ratings, if the table has no others.

    Papi heads the ratings of a rapid event `Rapide`.
    """
    rating_types = [rating_type for rating_type in RATING_TYPES if rating_type in section.fields]
    if section.details.type in rating_types:
        rating_types = [section.details.type]
    if len(rating_types) != 1 or section.find_column("rating", PREFERRED_RATING) is not None:
        return
    rating_type = rating_types[0]
    cells = section.sample_cells(section.fields.index(rating_type))
    if _look_like_ratings(cells, is_headed_as_rating=True):
        section.fields = ["rating" if field == rating_type else field for field in section.fields]
        # Any event may be seeded by standard ratings.
        section.details.rating_column_type = "" if rating_type == STANDARD else rating_type


def report_unused_ratings(
    section: Section, context: ReaderContext, *, has_rating_column: bool
) -> None:
    """Warns of columns that seem to hold ratings, and are not read.

    `has_rating_column` says that another column was understood, so that this is only a note.
    """
    if not context.uses_national_ratings and _has_ratings_marked_national(section):
        context.problems.note("ratings-marked-national", section.location)
    if has_rating_column and warn_of_possible_national_ratings(section, context):
        return
    report = context.problems.note if has_rating_column else context.problems.warn
    for column, field in enumerate(section.fields):
        is_other_rating = field.endswith(OTHER_RATING)
        if is_other_rating and not has_rating_column:
            uses_national = context.uses_national_ratings
            code = "rating-column-fide" if uses_national else "rating-column-national"
        elif field in ("", *RATING_TYPES):
            code = "rating-column-unknown"
        else:
            continue
        if not may_hold_ratings(section, column, context, is_headed_as_rating=is_other_rating):
            continue
        header = section.header_text(column)
        if not _is_already_reported(section, header, context):
            report(code, section.header_location(column), header=header)


def _has_ratings_marked_national(section: Section) -> bool:
    column = section.find_column("rating")
    if column is None:
        return False
    return any(cell.endswith("N") and cell[0].isdigit() for cell in section.sample_cells(column))


def warn_of_possible_national_ratings(section: Section, context: ReaderContext) -> bool:
    """Warns of unknown columns that may hold the national ratings, and says whether there are any.

    This matters when national ratings count, but a column with a plain header was read.
    """
    fields = section.fields
    has_preferred_rating = any(field.endswith(PREFERRED_RATING) for field in fields)
    if not context.uses_national_ratings or has_preferred_rating:
        return False
    plain_columns = [column for column, field in enumerate(fields) if field in _PLAIN_RATING_FIELDS]
    if not plain_columns:
        return False
    used_header = section.header_text(plain_columns[0])
    unknown_columns = [
        column
        for column, field in enumerate(fields)
        if not field and may_hold_ratings(section, column, context)
    ]
    for column in unknown_columns:
        header = section.header_text(column)
        if not _is_already_reported(section, header, context):
            location = section.header_location(column)
            context.problems.warn(
                "rating-column-maybe-national", location, header=header, used=used_header
            )
    return bool(unknown_columns)


def _is_already_reported(section: Section, header: str, context: ReaderContext) -> bool:
    """Says whether the file has a problem with this header. Pairings have it twice in a round."""
    return any(
        problem.location.file == section.location.file and problem.details["header"] == header
        for problem in context.problems
        if problem.code.startswith("rating-column")
    )


def may_hold_ratings(
    section: Section, column: int, context: ReaderContext, is_headed_as_rating: bool = False
) -> bool:
    vocabulary = context.vocabulary
    header = section.header_text(column)
    header_words = re.sub(r"\d", "", header)
    if vocabulary.round_number(header) or vocabulary.has_meaning(header_words, "other_figures"):
        return False
    return _look_like_ratings(section.sample_cells(column), is_headed_as_rating)


def _look_like_ratings(cells: list[str], is_headed_as_rating: bool) -> bool:
    """Says whether most of the filled cells could be ratings.

    Unless the header says that they are, they must be of a usual size, and not all be years.
    """
    filled_cells = [cell for cell in cells if not _NO_RATING.fullmatch(cell)]
    numbers = [int(match[1]) for match in map(_RATING.fullmatch, filled_cells) if match]
    if not is_headed_as_rating:
        years = range(setting("plausible", "earliest_birth_year"), date.today().year + 1)
        if all(number in years for number in numbers):
            return False
        lowest = setting("plausible", "usual_rating")
        highest = setting("plausible", "highest_rating")
        numbers = [number for number in numbers if lowest <= number <= highest]
    return len(numbers) > len(filled_cells) / 2
