"""The officer's recorded answers."""

import re
from functools import cache
from typing import Any

from processor.language import everywhere, text
from processor.loaders.context import Context
from processor.loaders.dates import readings
from processor.loaders.sections import Section
from processor.loaders.values import Unreadable, Values, player_id, round_name, whole_number, words
from processor.names import squeezed
from processor.problems import refusal
from processor.records import Decision

FORMAT = 1
# Each decision, and the cells it needs. "player" is a name or an ID.
KINDS = {
    "is": ("name", "id"),
    "new-player": ("player",),
    "guest": ("player",),
    "same-person": ("id", "value"),
    "type": ("event", "value"),
    "start": ("event", "value"),
    "end": ("event", "value"),
    "time-control": ("event", "value"),
    "match": ("event",),
    "approve-time-control": ("event",),
    "separate-event": ("event",),
    "leave-out-event": ("event", "reason"),
    "leave-out-game": ("event", "player", "reason"),
    "leave-out-player": ("player", "reason"),
    "rating": ("player", "value"),
    "k": ("player", "value"),
}


@cache
def _kinds() -> dict[str, str]:
    return {squeezed(word): k for k in KINDS for word in (k, *everywhere(f"decision.{k}"))}


def read_decisions(section: Section, context: Context) -> list[Decision]:
    sheet, values = section.sheet, Values(context.vocabulary)
    for row in range(section.header + 1):
        version = re.search(r"\(format (\d+)\)", " ".join(line for _, line in sheet.filled(row)))
        if version and int(version[1]) > FORMAT:
            raise refusal("newer-format", sheet.at(row), found=version[1], known=FORMAT)
    columns = {name: section.find(name) for name in ("decision", "name", "event", "number", "round", "opponent")}
    columns |= {name: section.find(name) for name in ("type", "value", "reason")} | {
        "id": section.find("id", "fide_id")
    }
    parsers = {
        "id": player_id,
        "number": lambda cell: max(whole_number(cell, "count"), 0),
        "round": lambda cell: round_name(cell, context.vocabulary),
        "type": values.type,
    }
    found = []
    for row in section.rows:
        if sheet.text(row, 0) in everywhere("common.empty"):
            continue
        field = "decision"
        said: dict[str, Any] = {}
        try:
            for field, column in columns.items():
                said[field] = parsers.get(field, words)(sheet.cell(row, column))
            written, field = said.pop("decision"), "decision"
            if not written and not (said["name"] and said["id"]):
                continue  # a question not yet answered
            if not (kind := _kinds().get(squeezed(written or "is"))):
                raise Unreadable("decision")
            field = "value"
            said["value"] = _value(kind, sheet.cell(row, columns["value"]), values)
        except Unreadable as fault:
            context.bad_cell(sheet.at(row, columns[field] or 0), sheet.cell(row, columns[field]), fault.expected)
            continue
        given = said | {"player": said["name"] or said["id"]}
        lacking = [name for name in KINDS[kind] if not given[name]]
        if kind == "leave-out-game" and not (said["round"] or said["opponent"]):
            lacking.append("round")
        where = sheet.at(row, columns["decision"] or 0)
        if lacking:
            column_names = [text(f"column.{'name' if name == 'player' else name}") for name in lacking]
            context.problems.error(
                "decision-incomplete", where, decision=text(f"decision.{kind}"), columns=column_names
            )
        else:
            found.append(Decision(kind, where, **said))
    return found


def _value(kind: str, cell: object, values: Values) -> str:
    """In the plain form that the checks read: a type's code, an ISO date, a whole number."""
    written = words(cell)
    if not written:
        return ""
    if kind in ("start", "end"):
        days = readings(cell, values.vocabulary)
        if "dmy" in days and re.fullmatch(r"\d+\.\d+\.\d{4}", written):
            days = {"dmy": days["dmy"]}
        if len(set(days.values())) != 1:
            raise Unreadable("plain_date")
        return days.popitem()[1].isoformat()
    if kind in ("rating", "guest"):
        return str(max(values.rating(cell), 0))
    if kind == "k":
        if not (k := values.of("k")(cell)):
            raise Unreadable("k")
        return str(k)
    return values.type(cell) if kind == "type" else player_id(cell) if kind == "same-person" else written
