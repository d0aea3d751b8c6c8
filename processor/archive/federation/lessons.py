"""Reads and writes `lessons.toml`. docs/folder.md describes the format."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from processor.model.lessons.lesson import (
    FIELDS_BY_KIND,
    REPEATABLE_FIELDS,
    Lesson,
    Lessons,
    TableKind,
    TaughtColumn,
    possible_meanings,
)
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal
from processor.text.toml_files import read_toml

LESSONS_FORMAT = 1
_TYPE_BY_KEY = {
    "id": str,
    "taught_on": str,
    "kind": str,
    "header": bool,
    "from": str,
    "forgotten": bool,
    "seen": list,
    "columns": list,
    "results": dict,
}


class _BadKey(Exception):
    """A key of a lesson is missing, is unknown, or has a value that the program never writes."""


def read_lessons(path: Path) -> Lessons:
    """Returns all the lessons, the forgotten ones too. Raises Refusal if the file is faulty."""
    content = read_toml(path)
    version = content.pop("format", None)
    if isinstance(version, int) and version > LESSONS_FORMAT:
        raise refusal("newer-format", Location(path.name), found=version, known=LESSONS_FORMAT)
    tables = content.pop("lesson", [])
    if version != LESSONS_FORMAT or content or not isinstance(tables, list):
        raise refusal("not-lessons", Location(path.name))
    lessons: list[Lesson] = []
    for number, values in enumerate(tables, 1):
        try:
            lesson = _parse_lesson(values)
            ids_in_use = {earlier.id for earlier in lessons if not earlier.is_forgotten}
            _require(lesson.is_forgotten or lesson.id not in ids_in_use, "id")
        except _BadKey as error:
            raise refusal("bad-lesson", Location(path.name), number=number, key=error) from error
        lessons.append(lesson)
    return tuple(lessons)


def _require(is_sound: object, key: str) -> None:
    if not is_sound:
        raise _BadKey(key)


def _parse_lesson(values: Any) -> Lesson:
    _require(isinstance(values, dict), "lesson")
    for key, value in values.items():
        _require(type(value) is _TYPE_BY_KEY.get(key), key)
    _require(values.get("id", "").isalnum(), "id")
    _require(values.get("kind") in list(TableKind), "kind")
    _require("header" in values, "header")
    kind = TableKind(values["kind"])
    since = Month.parse(values.get("from", ""))
    _require(since or "from" not in values, "from")
    results = values.get("results", {})
    for word, meaning in results.items():
        _require(meaning in possible_meanings(kind, word), "results")
    return Lesson(
        id=values["id"],
        kind=kind,
        has_header=values["header"],
        columns=_parse_columns(values.get("columns", []), kind),
        results=tuple(sorted(results.items())),
        taught_on=values.get("taught_on", ""),
        since=since,
        seen_tables=tuple(map(str, values.get("seen", ()))),
        is_forgotten=values.get("forgotten", False),
    )


def _parse_columns(tables: list[Any], kind: TableKind) -> tuple[TaughtColumn, ...]:
    _require(tables, "columns")
    free_fields = list(FIELDS_BY_KIND[kind])
    columns = []
    for values in tables:
        _require(isinstance(values, dict) and values.keys() == {"mark", "field"}, "columns")
        field = values["field"]
        if field not in (*REPEATABLE_FIELDS, *free_fields):
            raise _BadKey("columns")
        if field not in REPEATABLE_FIELDS:
            free_fields.remove(field)
        columns.append(TaughtColumn(str(values["mark"]), field))
    return tuple(columns)


def format_lessons_toml(lessons: Iterable[Lesson]) -> bytes:
    content = {"format": LESSONS_FORMAT, "lesson": list(map(_lesson_to_toml, lessons))}
    return tomli_w.dumps(content).encode("utf-8", "replace")


def _lesson_to_toml(lesson: Lesson) -> dict[str, Any]:
    values = {
        "id": lesson.id,
        "taught_on": lesson.taught_on,
        "kind": lesson.kind.value,
        "header": lesson.has_header,
        "from": str(lesson.since or ""),
        "forgotten": lesson.is_forgotten,
        "seen": lesson.seen_tables,
        "columns": [{"mark": column.mark, "field": column.field} for column in lesson.columns],
        "results": dict(lesson.results),
    }
    return {key: value for key, value in values.items() if value or key == "header"}
