"""The page on which the officer teaches a table, and the list of what has been taught."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.status import folder_status
from processor.jobs.lessons import files, keeping
from processor.jobs.lessons.teaching import Teacher, likeliest_sheet
from processor.model.lessons.lesson import (
    READ_BY_LESSON,
    UNUSED,
    TableKind,
    can_be_taught,
    field_phrase,
    is_unknown_result,
    possible_meanings,
)
from processor.model.lessons.trial import Marking
from processor.model.locations import Location, column_letters
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, condense_problems
from processor.web.pages.corrections import redirect_after_edit
from processor.web.request_context import (
    current_federation,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("lessons")
pages.add_app_template_global(field_phrase)

_NO_HEADER = "none"


class TeachingLink(NamedTuple):
    """A link to the teaching page for one table."""

    file: str
    sheet: str
    reason: str  # It is "unread", "results", "unseen" or "taught".
    is_urgent: bool  # The month cannot go on without it.


@pages.app_template_global()
def teaching_links(problems: Iterable[Problem]) -> list[TeachingLink]:
    """Returns a link for each sheet that a lesson has read, or that one might make readable."""
    reasons_by_table: dict[tuple[str, str], set[str]] = {}
    urgent_tables = set()
    for problem in problems:
        if problem.code in READ_BY_LESSON:
            reason = "taught" if problem.code == "read-by-lesson" else "unseen"
        elif can_be_taught(problem) and problem.location.file:
            reason = "results" if is_unknown_result(problem) else "unread"
        else:
            continue
        table = (problem.location.file, _sheet_of(problem.location))
        reasons_by_table.setdefault(table, set()).add(reason)
        if problem.is_error:
            urgent_tables.add(table)
    urgency = ("unread", "results", "unseen", "taught")
    return [
        TeachingLink(*table, min(reasons, key=urgency.index), table in urgent_tables)
        for table, reasons in reasons_by_table.items()
    ]


def _sheet_of(location: Location) -> str:
    """Returns the sheet in a place such as `Games!F12` or `Games`, or a blank for `F12`."""
    place = location.place
    return re.sub(r"(^|!)[A-Z]{1,3}\d+$", "", place) if isinstance(place, str) else ""


def _open_teacher() -> Teacher:
    period = Month.parse(request_value("period")) or None
    name = request.values.get("name", "")
    file = files.open_table_file(current_federation(), name, period, bool(request_value("waiting")))
    sheet_names = [sheet.name for sheet in file.sheets]
    sheet_name = request.values.get("sheet", "")
    index = sheet_names.index(sheet_name) if sheet_name in sheet_names else likeliest_sheet(file)
    return Teacher(file, index)


def _header_row(teacher: Teacher, parameter: str) -> int | None:
    if request_value(parameter) == _NO_HEADER:
        return None
    row = request.values.get(parameter, type=int)
    if row is None or row not in range(len(teacher.sheet.rows)):
        return teacher.likeliest_header_row()
    return row


def _kind(parameter: str) -> TableKind | None:
    value = request_value(parameter)
    return TableKind(value) if value in list(TableKind) else None


def _requested_marking(teacher: Teacher) -> Marking:
    """Returns the form's choices, with new guesses where a choice above them has changed.

    The form also sends the header and the kind that it was shown with, as `was-header` and
    `was-kind`. What the officer has chosen outlasts a slip in marking the header.
    """
    header_row = _header_row(teacher, "header")
    kind = _kind("kind")
    is_list = not teacher.file.period
    fields = request.values.getlist("field")
    if not kind or len(fields) != teacher.guess.width:
        return teacher.propose(header_row, TableKind.LIST if is_list else None)
    words = request.values.getlist("word")
    meanings = dict(zip(words, request.values.getlist("meaning"), strict=False))
    marking = Marking(teacher.sheet_index, header_row, kind, tuple(fields), meanings)
    old_header_row = _header_row(teacher, "was-header")
    if kind is not (_kind("was-kind") or kind):
        marking = replace(teacher.propose(header_row, kind), meanings={})
    elif header_row != old_header_row and "was-header" in request.values:
        old_guess = teacher.propose(old_header_row, kind)
        if marking.fields == old_guess.fields:
            is_kind_guessed = not is_list and teacher.propose(old_header_row).kind is kind
            marking = teacher.propose(header_row, None if is_kind_guessed else kind)
            marking = replace(marking, meanings=marking.meanings | meanings)
    pairs = zip(marking.fields, teacher.field_choices(marking), strict=True)
    allowed_fields = tuple(field if field in choices else UNUSED for field, choices in pairs)
    return replace(marking, fields=allowed_fields)


def _render_teaching_page(teacher: Teacher, marking: Marking) -> str:
    trial = teacher.try_marking(marking)
    shown_rows = teacher.shown_rows(marking.header_row, all_rows=bool(request_value("more")))
    return render_template(
        "teach.html",
        file=teacher.file,
        sheet=teacher.sheet,
        marking=marking,
        trial=trial,
        shown_rows=shown_rows,
        has_more_rows=max(shown_rows, default=0) + 1 < len(teacher.sheet.rows),
        field_choices=teacher.field_choices(marking),
        problems=condense_problems(trial.problems),
        kinds=list(TableKind) if teacher.file.period else [TableKind.LIST],
        back_url=_back_url(teacher.file.period),
        months_read=keeping.months_read_by(current_federation(), trial.lesson),
        possible_meanings=possible_meanings,
        column_letters=column_letters,
        NO_HEADER=_NO_HEADER,
    )


def _back_url(period: Month | None) -> str:
    return url_for("month.files", period=period) if period else url_for("federation.home")


@pages.get("/teach")
def teach() -> ResponseReturnValue:
    teacher = _open_teacher()
    return _render_teaching_page(teacher, _requested_marking(teacher))


@pages.post("/teach")
def save() -> ResponseReturnValue:
    """Saves the lesson. A form that has faults, or whose preview is out of date, is shown again."""
    federation = current_federation()
    teacher = _open_teacher()
    marking = _requested_marking(teacher)
    trial = teacher.try_marking(marking)
    if not trial.can_be_saved or list(marking.fields) != request.form.getlist("field"):
        return _render_teaching_page(teacher, marking), 409
    stale_before = folder_status(federation).stale_months
    name = teacher.file.source.name
    keeping.save_lesson(federation, trial.lesson, teacher.file.period, trial.mistaken_ids)
    if request_value("waiting"):
        files.adopt_waiting_list(federation, name)
    notice = phrase("lesson.saved", name=name)
    return redirect_after_edit(stale_before, _back_url(teacher.file.period), notice)


@pages.post("/waiting-list")
def drop_waiting_list() -> ResponseReturnValue:
    files.drop_waiting_list(current_federation())
    return redirect_to(url_for("federation.home"))


@pages.get("/lessons")
def overview() -> ResponseReturnValue:
    federation = current_federation()
    lessons = federation.lessons[::-1]
    return render_template(
        "lessons.html",
        lessons=lessons,
        months_by_id={lesson.id: keeping.months_read_by(federation, lesson) for lesson in lessons},
        lesson_key=keeping.lesson_key,
    )


@pages.post("/lessons/<any(forget, restore):action>")
def forget_or_restore(action: str) -> ResponseReturnValue:
    federation = current_federation()
    stale_before = folder_status(federation).stale_months
    is_forgotten = action == "forget"
    keeping.set_forgotten(federation, request_value("key"), is_forgotten)
    notice = phrase("lesson.forgotten" if is_forgotten else "lesson.restored")
    return redirect_after_edit(stale_before, url_for(".overview"), notice)
