"""Which column of an event's table holds its players' ratings."""

import re
from datetime import date

from processor.loaders.context import ReaderContext
from processor.loaders.tables.section import OTHER_RATING, PREFERRED_RATING, SIDES, Section
from processor.model.codes import RATING_TYPES, STANDARD
from processor.resources import setting

_RATING = re.compile(r"(\d{3,4})(?: ?[A-Z*])?")
_PLAIN_RATINGS = {"rating", *RATING_TYPES, *(f"{side}_rating" for side in SIDES)}
_NO_RATING = re.compile(r"[0-]*")


def use_type_column_as_rating(section: Section) -> None:
    """Papi heads the ratings of a rapid event `Rapide`."""
    kinds = [kind for kind in RATING_TYPES if kind in section.fields]
    if len(kinds) > 1 and section.details.type in kinds:
        kinds = [section.details.type]
    if len(kinds) != 1 or section.find_column("rating", PREFERRED_RATING) is not None:
        return
    if _look_like_ratings(section.sample_cells(section.fields.index(kinds[0])), is_said=True):
        section.fields = ["rating" if name == kinds[0] else name for name in section.fields]
        # Any event may be seeded by standard ratings.
        section.details.rating_column_type = "" if kinds[0] == STANDARD else kinds[0]


def report_unused_ratings(
    section: Section, context: ReaderContext, *, has_rating_column: bool
) -> None:
    """`beside_one` says that another column was understood, so that this is only for the record."""
    tell = context.problems.note if has_rating_column else context.problems.warn
    printed = (
        section.sample_cells(section.fields.index("rating")) if "rating" in section.fields else []
    )
    if not context.uses_national_ratings and any(
        cell.endswith("N") and cell[0].isdigit() for cell in printed
    ):
        context.problems.note("ratings-marked-national", section.location)
    if has_rating_column and warn_of_possible_national_ratings(section, context):
        return
    for column, name in enumerate(section.fields):
        header = section.sheet.text(section.header_row, column)
        is_other = name.endswith(OTHER_RATING)
        if (name not in ("", *RATING_TYPES) and not is_other) or (is_other and has_rating_column):
            continue
        if _may_be_ratings(section, column, context, is_said=is_other):
            whose = (
                "rating-column-fide" if context.uses_national_ratings else "rating-column-national"
            )
            code = whose if is_other else "rating-column-unknown"
            if not _is_told(section, header, context):
                tell(code, section.sheet.location_at(section.header_row, column), header=header)


def warn_of_possible_national_ratings(section: Section, context: ReaderContext) -> bool:
    """National ratings count, but a plain column was read, and one that we do not know may be the right one."""
    if not context.uses_national_ratings or any(
        name.endswith(PREFERRED_RATING) for name in section.fields
    ):
        return False
    headers = [
        section.sheet.text(section.header_row, column) for column in range(len(section.fields))
    ]
    used = [at for at, name in enumerate(section.fields) if name in _PLAIN_RATINGS]
    unknown = [
        at
        for at, name in enumerate(section.fields)
        if not name and _may_be_ratings(section, at, context)
    ]
    for column in unknown if used else ():
        if not _is_told(section, headers[column], context):
            where = section.sheet.location_at(section.header_row, column)
            context.problems.warn(
                "rating-column-maybe-national", where, header=headers[column], used=headers[used[0]]
            )
    return bool(used and unknown)


def _is_told(section: Section, header: str, context: ReaderContext) -> bool:
    """A pairing sheet has a column twice in every round."""
    told = (own for own in context.problems if own.code.startswith("rating-column"))
    return any(
        (own.location.file, own.details["header"]) == (section.location.file, header)
        for own in told
    )


def _may_be_ratings(
    section: Section, column: int, context: ReaderContext, is_said: bool = False
) -> bool:
    header, vocabulary = section.sheet.text(section.header_row, column), context.vocabulary
    is_known = vocabulary.round_number(header) or vocabulary.has_meaning(
        re.sub(r"\d", "", header), "other_figures"
    )
    return not is_known and _look_like_ratings(section.sample_cells(column), is_said)


def _look_like_ratings(cells: list[str], is_said: bool) -> bool:
    filled = [cell for cell in cells if not _NO_RATING.fullmatch(cell)]
    numbers = [int(found[1]) for cell in filled if (found := _RATING.fullmatch(cell))]
    least, most = (setting("plausible", name) for name in ("usual_rating", "highest_rating"))
    likely = [number for number in numbers if is_said or least <= number <= most]
    years = range(setting("plausible", "earliest_birth_year"), date.today().year + 1)
    return 2 * len(likely) > len(filled) and (
        is_said or not all(number in years for number in numbers)
    )
