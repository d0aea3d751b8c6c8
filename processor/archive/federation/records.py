"""Each published month's record of what it was made from. docs/folder.md describes the format."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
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
from processor.model.federation import (
    RegisterEntry,
    RegisterRows,
    SoughtNames,
    build_register,
    rows_in_force,
)
from processor.model.inputs import FileRole, Players
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal

RECORD_FORMAT = 2  # Format 1 had no `lessons` or `names`.
_CACHED_RECORDS = 256
_DETAILS_IN_A_REPORT = (
    "name",
    "birth_year",
    "sex",
    "title",
    "federation",
    "club",
    "region",
    "national_id",
)


@dataclass(frozen=True)
class MonthRecord:
    """What a published month was made from. The fields are the keys of its JSON file."""

    # The SHA-256 of each of the month's files of events and answers, by name.
    files: dict[str, str]
    # The same for the lists that it started from. It is None if a command named them.
    opening: dict[str, str] | None
    rules_text: str  # This is blank for FIDE's rules.
    rules_checksum: str
    rules_from_folder: bool  # If not, they came from a command or from the report before.
    settings: dict[str, str]
    settings_used: list[str]
    register: RegisterRows  # The rows that were in force.
    players: str  # Every ID that the month knew, as `join_ids` writes them.
    report: str  # The report's SHA-256.
    figures: str  # The report's `figures_digest`.
    follows: str  # The report's `previous_figures_digest`.
    # The program's version, language and options. It is blank if the report may differ in form.
    made_by: str
    # The facts of the lessons by which its tables were read. A lesson that was in force, and fitted
    # none of them, has a blank.
    lessons: dict[str, str] = field(default_factory=dict)
    # This is None for a month from before the register could make a player known.
    names: SoughtNames | None = None

    @cached_property
    def known_ids(self) -> frozenset[str]:
        return frozenset(self.players.split("\n"))


def join_ids(ids: Iterable[str]) -> str:
    """Returns the IDs as one text.

    As lists, 36 months of 50,000 IDs would take over 100 MB of memory.
    """
    return "\n".join(sorted(set(ids) - {""}))


def format_record_json(record: MonthRecord) -> bytes:
    content = {key.name: getattr(record, key.name) for key in fields(record)}
    content["register"] = [_register_entry_to_json(entry) for entry in record.register]
    content["names"] = record.names and asdict(record.names)
    content["format"] = RECORD_FORMAT
    return json.dumps(content, indent=1, sort_keys=True).encode()


def _register_entry_to_json(entry: RegisterEntry) -> dict[str, Any]:
    values = dict(vars(entry))
    values["since"] = str(entry.since or "")
    return {name: value for name, value in values.items() if value}


def _register_entry_from_json(values: dict[str, Any]) -> RegisterEntry:
    typed_values: dict[str, Any] = {
        "aliases": tuple(values.get("aliases", ())),
        "duplicates": tuple(values.get("duplicates", ())),
        "since": Month.parse(values.get("since", "")),
    }
    return RegisterEntry(**(values | typed_values))


def read_record(path: Path) -> MonthRecord | None:
    """Returns None if the record is missing or damaged. The report then stands in for it."""
    if not path.is_file():
        return None
    return _read_cached_record(path, file_digest(path))


@lru_cache(_CACHED_RECORDS)
def _read_cached_record(path: Path, _digest: str) -> MonthRecord | None:
    """Reads a record. The digest is in the cache's key, so that a changed file is read again."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        content = json.loads(path.read_bytes())
        version = content.pop("format")
        if version > RECORD_FORMAT:
            raise refusal("newer-format", Location(path.name), found=version, known=RECORD_FORMAT)
        content["register"] = tuple(map(_register_entry_from_json, content["register"]))
        if names := content.get("names"):
            content["names"] = SoughtNames(**names)
        return MonthRecord(**content)
    return None


def record_from_report(
    report: StoredReport, month_files: Collection[str], register_rows: RegisterRows, is_first: bool
) -> MonthRecord:
    """Works out a record for a month that was published before there were any.

    A report names its files and holds its rules. It is taken to have been made with whatever in
    the register it does not contradict. It knows no setting but the federation's code.
    """
    previous_report_name = report_name(report.period.previous)
    file_digests = {}
    opening_digests = {}
    for name, (role, digest) in read_recorded_inputs(report).items():
        is_month_file = name in month_files
        is_previous_report = name == previous_report_name and not is_month_file
        if is_first and role is FileRole.LIST and not is_month_file:
            opening_digests[name] = digest
        elif role not in (FileRole.RULES, FileRole.VOCABULARY) and not is_previous_report:
            file_digests[name] = digest
    players = Players.from_table(report.read_table(CarriedPlayers))
    return MonthRecord(
        files=file_digests,
        opening=opening_digests,
        rules_text=read_rules_text(report),
        rules_checksum=report.rules_checksum,
        rules_from_folder=False,
        settings={"code": report.federation},
        settings_used=["code", "type", "unlisted", "encoding", "encoding_language"],
        register=_drop_contradictions(rows_in_force(register_rows, report.period), players),
        players=join_ids([*players.id.tolist(), *read_merged_ids(report)]),
        report=file_digest(Path(report.source.path or "")),
        figures=report.figures_digest,
        follows=report.previous_figures_digest,
        made_by="",
    )


def _drop_contradictions(entries: RegisterRows, players: Players) -> RegisterRows:
    """Returns the register's entries without the cells that a report's players contradict."""
    if not entries:
        return ()
    player_rows_by_id = {player_id: row for row, player_id in enumerate(players.id.tolist())}
    register = build_register(entries)
    consistent_entries = []
    for entry in entries:
        # The register gives these IDs to this player, but the report has them as other players.
        separate_ids = {other_id for other_id in entry.other_ids if other_id in player_rows_by_id}
        if separate_ids.intersection(entry.duplicates):
            continue
        blanks: dict[str, Any] = {}
        if entry.id in player_rows_by_id and entry.id in register:
            player_row = player_rows_by_id[entry.id]
            for detail, value in register[entry.id].corrections(_DETAILS_IN_A_REPORT).items():
                if getattr(players, detail)[player_row] != value:
                    blanks[detail] = getattr(RegisterEntry, detail)  # The default is a blank.
        if entry.fide_id in separate_ids:
            blanks["fide_id"] = ""
        aliases = tuple(alias for alias in entry.aliases if alias not in separate_ids)
        consistent_entries.append(replace(entry, **blanks, aliases=aliases))
    return tuple(entry for entry in consistent_entries if not entry.is_empty)
