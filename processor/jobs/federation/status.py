"""The one account of a folder: which lists are published, which are open, and which are stale and why."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from processor.archive.carry_in import read_report_as_list
from processor.archive.carry_tables import CarriedPlayers, row_checksums
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import (
    ANSWERS_FILE,
    REGISTER_FILES,
    SETTINGS_FILE,
    month_in_name,
    report_name,
)
from processor.archive.federation.hidden import hidden_ids_path
from processor.archive.federation.records import MonthRecord
from processor.jobs.federation.accounting import find_folder_problems
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.month import parse_recorded_rules
from processor.jobs.reading import open_report
from processor.model.codes import STANDARD
from processor.model.federation import (
    PLAYER_DETAILS,
    FolderStatus,
    RegisterEntry,
    StaleCause,
    StaleCauseKind,
    build_register,
    rows_in_force,
)
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.resolve.decisions import is_local_id, make_local_id
from processor.text.digest import short_digest
from processor.text.names.folding import name_key
from processor.text.vocabulary import load_vocabulary
from processor.version import __version__

_ONLY_SHOWN = {"name", "sex", "title", "club", "region", "national_id"}  # no rating rests on these
_OF_ALL_MONTHS = (
    StaleCauseKind.REGISTER,
    StaleCauseKind.DETAILS,
    StaleCauseKind.RULES,
    StaleCauseKind.SETTING,
)
_REMEMBERED = 8
_statuses: dict[tuple[Path, str], FolderStatus] = {}


def folder_digest(federation: Federation) -> str:
    """Returns a digest of everything that any list rests on. A page that confirms something sends it back."""
    folder = federation.folder
    months = folder.months()
    paths = [
        folder.settings_path,
        hidden_ids_path(folder),
        federation.options.rules,
        federation.rules_file,
        *folder.loose_files(),
    ]
    paths += [
        path for month in months for path in (folder.report_path(month), folder.record_path(month))
    ]
    contents = [(path.name, content_digest(path)) for path in paths if path and path.exists()]
    files = [federation.month_digests(month) for month in months]
    return short_digest(
        (
            federation.options_text,
            federation.override_rows,
            months,
            folder.months_with_folders(),
            contents,
            files,
        )
    )


def folder_status(federation: Federation) -> FolderStatus:
    """Compares each published month's record with the folder as it is now."""
    federation = federation.fresh_copy()
    key = federation.folder.path.absolute(), folder_digest(federation)
    if not (status := _statuses.get(key)):
        if len(_statuses) >= _REMEMBERED:
            _statuses.clear()
        status = _statuses[key] = _status(federation)
    return status


def _status(federation: Federation) -> FolderStatus:
    months = federation.folder.months()
    published = federation.folder.published_months()
    changed: dict[Month, list[StaleCause]] = {}
    first_unsettled = None
    for month in months:
        causes = (
            list(_causes(federation, month, is_first=month == months[0]))
            if month in published
            else []
        )
        # The register, the rules or a setting may explain the earlier list and this one alike.
        shared = {cause for cause in causes if cause.kind in _OF_ALL_MONTHS}
        if (
            first_unsettled
            and month in published
            and shared.isdisjoint(changed.get(first_unsettled, ()))
        ):
            causes.append(StaleCause(StaleCauseKind.EARLIER_LIST, str(first_unsettled)))
        if causes:
            changed[month] = causes
        if causes or month not in published:
            first_unsettled = first_unsettled or month
    open_months = [month for month in months if month not in published]
    return FolderStatus(published, open_months, changed, find_folder_problems(federation))


def build_signature(federation: Federation) -> str:
    return f"{__version__} {federation.options.lang} {short_digest(federation.options_text)}"


def is_reproducible(federation: Federation, period: Month) -> bool:
    """Says whether making an unchanged month again is sure to give its very report.

    A month that is not stale may still differ in form: it may be in another language, or another release's.
    """
    record = federation.month_record(period)
    if not record or record.made_by != build_signature(federation):
        return False
    is_first = period == federation.folder.months()[0]
    return (
        record.report == file_digest(federation.folder.report_path(period))
        and record.settings == federation.rating_settings
        and record.register == rows_in_force(federation.register_rows, period)
        and record.opening == (federation.opening_digests() if is_first else {})
    )


def _causes(federation: Federation, period: Month, *, is_first: bool) -> Iterator[StaleCause]:
    record = federation.month_record(period)
    if not record or not _is_in_chain(federation, period, record, is_first=is_first):
        yield StaleCause(StaleCauseKind.REPORT, report_name(period))
    if not record:
        return
    if _report_now(federation, period).has_edited_details:
        yield StaleCause(StaleCauseKind.REPORT_EDITED, report_name(period))
    files = federation.month_digests(period)
    for name in sorted(files.keys() | record.files.keys()):
        if files.get(name) != record.files.get(name):
            kind = StaleCauseKind.ANSWERS if name == ANSWERS_FILE else StaleCauseKind.FILE
            yield StaleCause(kind, name, file_change=_how(name, record.files, files))
    if record.opening is not None:
        now = federation.opening_digests() if is_first else {}
        for name in _other_lists(record.opening, now):
            yield StaleCause(
                StaleCauseKind.OPENING_LIST, name, file_change=_how(name, record.opening, now)
            )
    if not has_same_rules(federation, period, record):
        named = federation.options.rules or federation.rules_file
        yield StaleCause(
            StaleCauseKind.RULES, named.name if named and named.suffix else SETTINGS_FILE
        )
    for key in record.settings_used:
        blank = STANDARD if key == "type" else ""
        if (record.settings[key] or blank) != (federation.rating_settings[key] or blank):
            yield StaleCause(StaleCauseKind.SETTING, key)
    yield from _register_causes(federation, period, record)


def _how(name: str, before: Collection[str], now: Collection[str]) -> str:
    if name not in before:
        return "added"
    return "changed" if name in now else "removed"


def _is_in_chain(
    federation: Federation, period: Month, record: MonthRecord, *, is_first: bool
) -> bool:
    """Says whether the report is the recorded one, and was made from the report that stands before it."""
    if _report_now(federation, period).figures != record.figures:
        return False
    before = (
        None if is_first or not record.follows else _report_now(federation, period.previous).figures
    )
    return before in (None, record.follows)


@dataclass(frozen=True)
class _ReportNow:
    figures: str | None  # None if it cannot be read, or its ratings were typed over
    has_edited_details: bool = False


def _report_now(federation: Federation, period: Month) -> _ReportNow:
    """A report that Excel has saved again has other bytes, and so is read to see what it says."""
    if not (record := federation.month_record(period)):
        return _ReportNow(None)
    path = federation.folder.report_path(period)
    return (
        _ReportNow(record.figures)
        if file_digest(path) == record.report
        else _read_again(path, file_digest(path))
    )


@lru_cache(1 << 8)
def _read_again(path: Path, _digest: str) -> _ReportNow:
    with suppress(Refusal):
        stored = open_report(path, Options())
        checks = stored.read_table(CarriedPlayers).check
        return _ReportNow(
            stored.figures_digest,
            bool((row_checksums(read_report_as_list(stored).players) != checks).any()),
        )
    return _ReportNow(None)


def _other_lists(before: dict[str, str], now: dict[str, str]) -> list[str]:
    """A list may be renamed, so long as its name gives the same month and type."""

    def names_by_meaning(lists: dict[str, str]) -> dict[object, str]:
        vocabulary = load_vocabulary()
        return {
            (month_in_name(name), vocabulary.find_rating_type(name), content): name
            for name, content in lists.items()
        }

    old = names_by_meaning(before)
    new = names_by_meaning(now)
    return sorted(
        {name for meaning, name in (old | new).items() if (meaning in old) != (meaning in new)}
    )


def has_same_rules(federation: Federation, period: Month, record: MonthRecord) -> bool:
    """A change from a later list on is none to this one."""
    try:
        rules = federation.rules_for(period)
        if rules.checksum == record.rules_checksum:
            return True
        return parse_recorded_rules(record.rules_text, record.rules_checksum, "").agree_until(
            rules, period
        )
    except Refusal:
        # A faulty file is a change. A report too old to hold its rules is none.
        return not (federation.options.rules or federation.rules_file)


def _register_causes(
    federation: Federation, period: Month, record: MonthRecord
) -> Iterator[StaleCause]:
    name = next((path.name for path in federation.folder.register_paths()), REGISTER_FILES[0])
    try:
        rows = rows_in_force(federation.register_rows, period)
    except Refusal:
        yield StaleCause(StaleCauseKind.REGISTER, name)
        return
    if rows == record.register:
        return
    before = build_register(record.register)
    now = build_register(rows)
    found: dict[StaleCauseKind, dict[str, set[str]]] = defaultdict(dict)
    for player_id in sorted(before.keys() | now.keys()):
        old = before.get(player_id) or RegisterEntry(player_id)
        new = now.get(player_id) or RegisterEntry(player_id)
        differing = _differing_cells(old, new) if old != new else set()
        if differing and not record.known_ids.isdisjoint([*possible_ids(old), *possible_ids(new)]):
            found[StaleCauseKind.DETAILS if differing <= _ONLY_SHOWN else StaleCauseKind.REGISTER][
                player_id
            ] = differing
    for kind, players in found.items():
        yield StaleCause(kind, name, tuple(players), tuple(sorted(set().union(*players.values()))))


def _differing_cells(old: RegisterEntry, new: RegisterEntry) -> set[str]:
    cells = {name for name in PLAYER_DETAILS if getattr(old, name) != getattr(new, name)}
    if {*old.duplicates} != {*new.duplicates}:
        return {"duplicates"}  # and with them, whatever the merge filled in
    return cells if {*old.aliases} == {*new.aliases} else cells | {"aliases"}


def possible_ids(player: RegisterEntry) -> list[str]:
    """Returns every ID under which a month may know this player, also as a newcomer of one of their names."""
    names = filter(None, (player.name, *player.other_names)) if is_local_id(player.id) else ()
    return [player.id, *player.other_ids, *(make_local_id("L", name_key(name)) for name in names)]
