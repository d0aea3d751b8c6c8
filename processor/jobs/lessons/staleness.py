"""Which lessons bore on a published month, and whether the folder's lessons still say the same."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from processor.archive.federation.folder import LESSONS_FILE
from processor.archive.federation.records import MonthRecord
from processor.jobs.federation.federation import Federation
from processor.jobs.month_inputs import read_inputs
from processor.model.federation import StaleCause, StaleCauseKind
from processor.model.lessons.lesson import (
    Lessons,
    facts_used,
    lesson_id_of_fact,
    lessons_in_force,
)
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problem
from processor.rules.files import fide_rules
from processor.text.digest import short_digest


def lessons_for_record(
    federation: Federation, period: Month, problems: Iterable[Problem]
) -> dict[str, str]:
    """Returns `MonthRecord.lessons` for a month that was made with these problems."""
    idle_lessons = {lesson.id: "" for lesson in lessons_in_force(federation.lessons, period)}
    return idle_lessons | facts_used(problems)


def changed_lessons(federation: Federation, period: Month, record: MonthRecord) -> dict[str, str]:
    """Returns "added", "changed" or "removed" by ID, for the lessons that bear on a month."""
    lessons = lessons_in_force(federation.lessons, period)
    facts = {fact: value for lesson in lessons for fact, value in lesson.facts.items()}
    change_by_id = {}
    for fact, value in record.lessons.items():
        lesson_id = lesson_id_of_fact(fact)
        if value and facts.get(fact) != value:
            change_by_id[lesson_id] = "changed" if lesson_id in facts else "removed"
    # The month never met these. That is rare, since the app dates a lesson from the open month.
    new_lessons = tuple(lesson for lesson in lessons if lesson.id not in record.lessons)
    if new_lessons:
        is_first = period == federation.folder.months()[0]
        opening_digests = federation.opening_digests() if is_first else {}
        digest = short_digest((federation.month_digests(period), opening_digests))
        fitting_ids = _find_fitting_ids(federation.folder.path, period, new_lessons, digest)
        change_by_id |= dict.fromkeys(fitting_ids, "added")
    return change_by_id


@lru_cache(maxsize=256)
def _find_fitting_ids(path: Path, period: Month, lessons: Lessons, _digest: str) -> list[str]:
    """Reads a month's files. The digest is in the cache's key, so that a change is noticed."""
    federation = Federation.at(path)
    is_first = period == federation.folder.months()[0]
    lists = federation.opening_lists() if is_first else []
    options: Options = replace(federation.month_options(period, lists), lessons=lessons)
    facts = facts_used(read_inputs(options, fide_rules()).problems)
    return sorted(set(map(lesson_id_of_fact, facts)))


def lesson_causes(
    federation: Federation, period: Month, record: MonthRecord
) -> Iterator[StaleCause]:
    name_by_id = {lesson.id: lesson.taught_on for lesson in federation.lessons}
    for lesson_id, change in sorted(changed_lessons(federation, period, record).items()):
        name = name_by_id.get(lesson_id) or LESSONS_FILE
        yield StaleCause(StaleCauseKind.LESSON, name, file_change=change)
