"""Changes to a folder's lessons. What is replaced or forgotten can be brought back."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from processor.archive.federation.lessons import format_lessons_toml
from processor.jobs.federation.federation import Federation
from processor.jobs.lessons.staleness import changed_lessons
from processor.jobs.replaying.records import write_missing_records
from processor.model.lessons.lesson import Lesson, Lessons, lesson_id_of_fact
from processor.model.months import Month
from processor.model.problems import refusal
from processor.text.digest import short_digest
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically


def lesson_key(lesson: Lesson) -> str:
    """Returns what tells one version of a lesson from the others."""
    return short_digest(replace(lesson, is_forgotten=False))


def _write_lessons(federation: Federation, lessons: Iterable[Lesson]) -> None:
    write_missing_records(federation)
    write_atomically(federation.folder.lessons_path, format_lessons_toml(dict.fromkeys(lessons)))


def with_lesson(lessons: Lessons, new_lesson: Lesson) -> Lessons:
    """Returns the lessons with this one in force, and its earlier version forgotten.

    A version that says nothing but what the new one says is dropped. A table without a header has
    been seen under one lesson at most.
    """
    kept_lessons = []
    for lesson in lessons:
        if lesson.id != new_lesson.id:
            seen = tuple(seen for seen in lesson.seen_tables if seen not in new_lesson.seen_tables)
            kept_lessons.append(replace(lesson, seen_tables=seen))
        elif not lesson.facts.items() <= new_lesson.facts.items():
            kept_lessons.append(replace(lesson, is_forgotten=True))
    return (*kept_lessons, replace(new_lesson, is_forgotten=False))


def save_lesson(
    federation: Federation, lesson: Lesson, period: Month | None, mistaken_ids: Iterable[str] = ()
) -> None:
    """Saves a lesson that was taught on a file of this month, or else on an opening list.

    It holds from that month on, so that the lists before it stay as they were published. The
    mistaken lessons would read the same table instead, and are forgotten.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        published_months = federation.folder.published_months()
        since = period if period and published_months and published_months[0] < period else None
        for earlier in federation.lessons:
            if earlier.id == lesson.id and not earlier.is_forgotten:
                since = earlier.since and since and min(earlier.since, since)
            elif earlier.id == lesson.id and since:
                # A lesson that is taught again also serves the lists that were made by it.
                since = min([since, *months_read_by(federation, lesson)])
        lessons = reduce(_without, mistaken_ids, federation.lessons)
        _write_lessons(federation, with_lesson(lessons, replace(lesson, since=since)))


def months_read_by(federation: Federation, lesson: Lesson) -> list[Month]:
    """Returns the published lists that were made with some version of a lesson."""
    months = federation.folder.published_months()
    records = zip(months, map(federation.month_record, months), strict=True)
    return [month for month, record in records if record and record.lessons.get(lesson.id)]


def set_forgotten(federation: Federation, key: str, is_forgotten: bool) -> None:
    """Forgets the lesson that has this key, or brings it back in place of any other version."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        lessons = federation.lessons
        lesson = next((lesson for lesson in lessons if lesson_key(lesson) == key), None)
        if not lesson:
            raise refusal("out-of-date")
        lessons = _without(lessons, lesson.id) if is_forgotten else with_lesson(lessons, lesson)
        _write_lessons(federation, lessons)


def _without(lessons: Lessons, lesson_id: str) -> Lessons:
    return tuple(
        replace(lesson, is_forgotten=True) if lesson.id == lesson_id else lesson
        for lesson in lessons
    )


def restore_published_lessons(federation: Federation) -> None:
    """Brings back the versions that the published lists were made with, where they are kept."""
    federation = federation.fresh_copy()
    recorded_facts: dict[str, str] = {}
    changed_ids: set[str] = set()
    for month in federation.folder.published_months():
        if record := federation.month_record(month):
            recorded_facts |= {fact: value for fact, value in record.lessons.items() if value}
            changed_ids.update(changed_lessons(federation, month, record))
    lessons = federation.lessons
    for lesson_id in sorted(changed_ids):
        facts = {item for item in recorded_facts.items() if lesson_id_of_fact(item[0]) == lesson_id}
        versions = [lesson for lesson in lessons if facts <= lesson.facts.items()]
        if not facts:
            lessons = _without(lessons, lesson_id)
        elif versions:
            months = months_read_by(federation, versions[-1])
            is_dated = months[0] > federation.folder.months()[0]
            since = months[0] if is_dated else None
            lessons = with_lesson(lessons, replace(versions[-1], since=since))
    if lessons != federation.lessons:
        _write_lessons(federation, lessons)
