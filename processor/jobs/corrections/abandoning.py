"""The two ways to leave the published lists as they are: undo a change, or let it hold from the next list."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from processor.archive.federation.digests import file_digests
from processor.archive.federation.folder import RULES_FILE
from processor.archive.federation.month_folder import MonthFolder, files_in, unused_path
from processor.archive.federation.records import MonthRecord
from processor.jobs.corrections.register import add_or_merge_row, hide_players, save_register
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.own_rules import current_rules
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.federation.status import folder_status, possible_ids
from processor.jobs.month import parse_recorded_rules
from processor.model.federation import (
    PLAYER_DETAILS,
    FolderStatus,
    RegisterEntry,
    StaleCauseKind,
    build_register,
    rows_in_force,
)
from processor.model.months import Month
from processor.model.options import FIDE_RULES, Upload
from processor.model.problems import Refusal
from processor.rules.amending import spliced_rules_text
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, load_rules, parse_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

_OF_THE_REGISTER = (StaleCauseKind.REGISTER, StaleCauseKind.DETAILS)
_OF_FILES = (StaleCauseKind.FILE, StaleCauseKind.ANSWERS)


def _records(federation: Federation) -> dict[Month, MonthRecord]:
    records = {
        month: federation.month_record(month) for month in federation.folder.published_months()
    }
    return {month: record for month, record in records.items() if record}


def _months_with_files_changed(status: FolderStatus) -> list[Month]:
    return [
        month
        for month, causes in status.stale_months.items()
        if any(cause.kind in _OF_FILES for cause in causes)
    ]


def _has_copy(federation: Federation, period: Month) -> bool:
    """The app keeps a copy of a month before it changes it. Nothing does if it is changed by hand."""
    copy = MonthFolder(federation.folder, period).snapshot_dir
    record = federation.month_record(period)
    return copy.is_dir() and record is not None and file_digests(files_in(copy)) == record.files


def can_abandon(federation: Federation, status: FolderStatus) -> bool:
    """Says whether abandoning would undo anything."""
    has_files = any(_has_copy(federation, month) for month in _months_with_files_changed(status))
    return (
        has_files
        or status.has_cause(StaleCauseKind.RULES, StaleCauseKind.SETTING)
        or bool(_players_changed(status))
    )


def can_abandon_all(federation: Federation, status: FolderStatus) -> bool:
    has_files = all(_has_copy(federation, month) for month in _months_with_files_changed(status))
    return has_files and not status.has_cause(
        StaleCauseKind.OPENING_LIST, StaleCauseKind.REPORT, StaleCauseKind.REPORT_EDITED
    )


def abandon_corrections(federation: Federation) -> bool:
    """Puts files, answers, register, rules and settings back as the lists were made with them.

    Says whether there was anything to put back. What is taken out goes to `kept/`, and a hidden player stays hidden.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        status = folder_status(federation)
        if not can_abandon(federation, status):
            return False
        for month in _months_with_files_changed(status):
            if _has_copy(federation, month):
                MonthFolder(federation.folder, month).restore_snapshot()
        if players := _players_changed(status):
            _keep_register(federation)
            save_register(
                federation,
                hide_players(
                    _rows_as_published(federation, players), federation.no_longer_hidden_ids()
                ),
            )
        records = _records(federation)
        settings = {
            cause.name: records[months[-1]].settings[cause.name]
            for cause, months in status.months_by_cause.items()
            if cause.kind is StaleCauseKind.SETTING
        }
        rules = None
        if status.has_cause(StaleCauseKind.RULES):
            name, published = _rules_as_published(federation)
            settings |= {"rules": name} if name else {}
            rules = None if name else Upload(RULES_FILE, published.text.encode())
        if settings or rules:
            change_settings(federation.folder.path, settings, rules)
        return True


def can_defer_to_next_list(federation: Federation, status: FolderStatus) -> bool:
    """A detail that was deleted cannot be given a date, nor can the choice of a file's rating column."""
    with suppress(Refusal):
        if status.has_cause(StaleCauseKind.RULES):
            _, published = _rules_as_published(federation)
            if published.printed_rating is not current_rules(federation).printed_rating:
                return False
        if players := _players_changed(status):
            return _says_the_same(federation, _rows_from_next(federation, status, players))
        return status.has_cause(StaleCauseKind.RULES)
    return False


def defer_to_next_list(federation: Federation) -> Month | None:
    """Dates the changes to the register and the rules. Returns the list that they hold from, if there were any."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        status = folder_status(federation)
        if not can_defer_to_next_list(federation, status):
            return None
        since = status.published_months[-1].next
        if players := _players_changed(status):
            _keep_register(federation)
            save_register(federation, _rows_from_next(federation, status, players))
        if status.has_cause(StaleCauseKind.RULES):
            text = spliced_rules_text(
                _rules_as_published(federation)[1], current_rules(federation), since.first_day
            )
            change_settings(federation.folder.path, {}, Upload(RULES_FILE, text.encode()))
        return since


def _keep_register(federation: Federation) -> None:
    folder = federation.folder
    for path in folder.register_paths():
        folder.kept_dir.mkdir(exist_ok=True)
        shutil.copyfile(path, unused_path(folder.kept_dir, path.name))


def _players_changed(status: FolderStatus) -> set[str]:
    return {
        player
        for cause in status.months_by_cause
        if cause.kind in _OF_THE_REGISTER
        for player in cause.players
    }


def _new_cells(before: RegisterEntry, after: RegisterEntry, since: Month | None) -> RegisterEntry:
    """Returns the row that, added to what was said before, says what is said after."""
    same = {
        name: getattr(RegisterEntry, name)
        for name in PLAYER_DETAILS
        if getattr(before, name) == getattr(after, name)
    }
    aliases = tuple(alias for alias in after.aliases if alias not in before.aliases)
    return replace(after, **same, aliases=aliases, hidden=False, since=since)


def _details(
    rows: list[RegisterEntry] | tuple[RegisterEntry, ...], player_id: str
) -> RegisterEntry:
    """Returns what a player's own rows say together, without any merge."""
    theirs = (row for row in rows if row.id == player_id and not row.duplicates)
    return build_register(theirs).get(player_id, RegisterEntry(player_id))


def _rows_as_published(federation: Federation, players: set[str]) -> list[RegisterEntry]:
    """Returns the register with these players' rows as each published list had them."""
    records = _records(federation)
    latest = max(records)
    # A merged duplicate's rows are part of what is said of the player who stays.
    for rows in (federation.register_rows, records[latest].register):
        players = players | {
            other
            for each in build_register(rows).values()
            if each.id in players
            for other in each.duplicates
        }
    restored = [
        row
        for row in federation.register_rows
        if row.id not in players or (row.since or latest) > latest
    ]
    for row in [row for row in federation.register_rows if row.id in players and row.hidden]:
        restored = add_or_merge_row(restored, RegisterEntry(row.id, hidden=True))
    for player_id in sorted(players):
        so_far: RegisterEntry | None = None
        merges: set[tuple[str, ...]] = set()
        for month, record in records.items():
            details = _details(record.register, player_id)
            merged = build_register(record.register).get(player_id, details)
            if record.known_ids.isdisjoint(possible_ids(merged)) and month < latest:
                continue
            since = month if so_far else None
            restored = add_or_merge_row(
                restored, _new_cells(so_far or RegisterEntry(player_id), details, since)
            )
            for row in [row for row in record.register if row.id == player_id and row.duplicates]:
                if row.duplicates not in merges:
                    merges.add(row.duplicates)
                    restored = add_or_merge_row(restored, replace(row, since=since))
            so_far = details
    return restored


def _rows_from_next(
    federation: Federation, status: FolderStatus, players: set[str]
) -> list[RegisterEntry]:
    since = status.published_months[-1].next
    rows = _rows_as_published(federation, players)
    wanted = rows_in_force(federation.register_rows, since)
    for player_id in sorted({row.id for row in wanted if row not in rows}):
        before = _details(rows_in_force(rows, since), player_id)
        rows = add_or_merge_row(rows, _new_cells(before, _details(wanted, player_id), since))
    merges = {(row.id, row.duplicates) for row in rows}
    return rows + [
        replace(row, since=since)
        for row in wanted
        if row.duplicates and (row.id, row.duplicates) not in merges
    ]


def _says_the_same(federation: Federation, rows: list[RegisterEntry]) -> bool:
    def meaning(
        register_rows: list[RegisterEntry] | tuple[RegisterEntry, ...],
    ) -> set[RegisterEntry]:
        players = build_register(row for row in register_rows if not row.is_empty).values()
        return {replace(each, aliases=tuple(sorted(each.aliases))) for each in players}

    return meaning(rows) == meaning(federation.register_rows)


def _rules_as_published(federation: Federation) -> tuple[str, Rules]:
    """Returns rules that every published list agrees with, and the setting that names them if there is one.

    The latest saved file is preferred, since it may also hold changes for lists still to come.
    """
    recorded = {
        month: parse_recorded_rules(
            record.rules_text, record.rules_checksum, federation.folder.report_path(month).name
        )
        for month, record in _records(federation).items()
    }
    files = federation.folder.path.glob(f"{Path(RULES_FILE).stem}*.toml")
    for path in [*sorted(files, key=lambda path: (len(path.name), path.name), reverse=True), None]:
        with suppress(Refusal):
            rules = load_rules(path) if path else fide_rules()
            if all(each.agree_until(rules, month) for month, each in recorded.items()):
                return path.name if path else FIDE_RULES, rules
    rules = recorded[min(recorded)]
    for month, each in recorded.items():
        if not each.agree_until(rules, month):
            rules = parse_rules(spliced_rules_text(rules, each, month.first_day))
    return "", rules
