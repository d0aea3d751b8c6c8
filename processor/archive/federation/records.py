"""Each published month's record of what it was made from. docs/folder.md describes the format."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from processor.archive.carry_in import read_rules_text
from processor.archive.carry_tables import CarriedPlayers
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import report_name
from processor.archive.federation.report_content import read_recorded_inputs
from processor.archive.statements import read_merged_ids
from processor.archive.stored_report import StoredReport
from processor.model.federation import RegisterEntry, RegisterRows, build_register, rows_in_force
from processor.model.inputs import FileRole, Players
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal

RECORD_FORMAT = 1
_IN_A_REPORT = ("name", "birth_year", "sex", "title", "federation", "club", "region", "national_id")


@dataclass(frozen=True)
class MonthRecord:
    files: dict[str, str]  # the month's events and answers, each with its SHA-256
    opening: dict[str, str] | None  # the lists that it started from; None if a command named them
    rules_text: str  # blank for FIDE's
    rules_checksum: str
    rules_from_folder: bool  # else they came from a command, or from the report before
    settings: dict[str, str]
    settings_used: list[str]
    register: RegisterRows  # those in force
    players: str  # every ID that the month knew; see `join_ids`
    report: str  # the report's SHA-256
    figures: str  # as in the report
    follows: str
    made_by: (
        str  # the program's version, language and options; blank if the report may differ in form
    )

    @cached_property
    def known_ids(self) -> frozenset[str]:
        return frozenset(self.players.split("\n"))


def join_ids(ids: Iterable[str]) -> str:
    """Returns the IDs as one text. As lists, 36 months of 50,000 IDs would take over 100 MB of memory."""
    return "\n".join(sorted(set(ids) - {""}))


def format_record_json(record: MonthRecord) -> bytes:
    content = {item.name: getattr(record, item.name) for item in fields(record)}
    content["register"] = [_row_json(row) for row in record.register]
    return json.dumps({"format": RECORD_FORMAT} | content, indent=1, sort_keys=True).encode()


def _row_json(row: RegisterEntry) -> dict[str, Any]:
    cells = asdict(row) | {"since": str(row.since or "")}
    return {name: value for name, value in cells.items() if value}


def _row(cells: dict[str, Any]) -> RegisterEntry:
    converted: dict[str, Any] = {
        name: tuple(cells.get(name, ())) for name in ("aliases", "duplicates")
    }
    converted["since"] = Month.parse(cells.get("since", ""))
    return RegisterEntry(**cells | converted)


def read_record(path: Path) -> MonthRecord | None:
    """Returns None if it is missing or damaged; the report then stands in for it."""
    return _parsed(path, file_digest(path)) if path.is_file() else None


@lru_cache(1 << 8)
def _parsed(path: Path, _digest: str) -> MonthRecord | None:
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        content = json.loads(path.read_bytes())
        if (version := content.pop("format")) > RECORD_FORMAT:
            raise refusal("newer-format", Location(path.name), found=version, known=RECORD_FORMAT)
        content["settings"].setdefault("encoding", "")  # The earliest records had no such setting.
        return MonthRecord(**content | {"register": tuple(map(_row, content["register"]))})
    return None


def record_from_report(
    stored: StoredReport, month_files: Collection[str], rows: RegisterRows, is_first: bool
) -> MonthRecord:
    """Works out a record for a month that was published before there were any.

    A report names its files and holds its rules. Of the register's `rows`, it is taken to have been
    made with whatever it bears out. It knows no setting but the federation's code.
    """
    previous = report_name(stored.period.previous)
    files = {}
    opening = {}
    for name, (role, checksum) in read_recorded_inputs(stored).items():
        if is_first and role is FileRole.LIST and name not in month_files:
            opening[name] = checksum
        elif role not in (FileRole.RULES, FileRole.VOCABULARY) and (
            name != previous or name in month_files
        ):
            files[name] = checksum
    people = Players.from_table(stored.read_table(CarriedPlayers))
    return MonthRecord(
        files=files,
        opening=opening,
        rules_text=read_rules_text(stored),
        rules_checksum=stored.rules_checksum,
        rules_from_folder=False,
        settings={"code": stored.federation},
        settings_used=["code", "type", "unlisted"],
        register=_borne_out(rows_in_force(rows, stored.period), people),
        players=join_ids([*people.id.tolist(), *read_merged_ids(stored)]),
        report=file_digest(Path(stored.source.path or "")),
        figures=stored.figures_digest,
        follows=stored.previous_figures_digest,
        made_by="",
    )


def _borne_out(rows: RegisterRows, people: Players) -> RegisterRows:
    """Returns the rows without the cells that the report's players contradict."""
    place = {player_id: at for at, player_id in enumerate(people.id.tolist())} if rows else {}
    register = build_register(rows)
    found = []
    for row in rows:
        said = (
            register[row.id].corrections(_IN_A_REPORT)
            if row.id in place and row.id in register
            else {}
        )
        other = [
            name for name, value in said.items() if getattr(people, name)[place[row.id]] != value
        ]
        apart = {player_id for player_id in row.other_ids if player_id in place}
        if apart & {*row.duplicates}:
            continue
        blanks: dict[str, Any] = {name: getattr(RegisterEntry, name) for name in other}
        blanks |= {"fide_id": ""} if row.fide_id in apart else {}
        aliases = tuple(alias for alias in row.aliases if alias not in apart)
        found.append(replace(row, **blanks, aliases=aliases))
    return tuple(row for row in found if not row.is_empty)
