"""Leaving the published lists as they are, by undoing a change or deferring it to the next list."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from processor.archive.federation.digests import file_digests
from processor.archive.federation.folder import RULES_FILE
from processor.archive.federation.month_folder import MonthFolder, files_in, unused_path
from processor.archive.federation.records import MonthRecord
from processor.jobs.corrections.opening_lists import (
    lists_added_since_published,
    remove_opening_list,
    removed_lists_once_published,
    restore_opening_list,
)
from processor.jobs.corrections.register import add_or_merge_row, hide_players, save_register
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.own_rules import current_rules, saved_rules_paths
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.federation.status import folder_status
from processor.jobs.lessons.keeping import restore_published_lessons
from processor.jobs.month import parse_recorded_rules
from processor.jobs.register.staleness import possible_ids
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

_REGISTER_CAUSES = (StaleCauseKind.REGISTER, StaleCauseKind.DETAILS)
_FILE_CAUSES = (StaleCauseKind.FILE, StaleCauseKind.ANSWERS)


def _records_by_month(federation: Federation) -> dict[Month, MonthRecord]:
    records = {}
    for month in federation.folder.published_months():
        if record := federation.month_record(month):
            records[month] = record
    return records


def _months_with_changed_files(status: FolderStatus) -> list[Month]:
    return [
        month
        for month, causes in status.stale_months.items()
        if any(cause.kind in _FILE_CAUSES for cause in causes)
    ]


def _changed_player_ids(status: FolderStatus) -> set[str]:
    """Returns the IDs of the players whose rows in the register make some list stale."""
    causes = [cause for cause in status.months_by_cause if cause.kind in _REGISTER_CAUSES]
    # Details that the public sees already are no part of a correction.
    return {player_id for cause in causes if not cause.is_shown for player_id in cause.players}


def _has_snapshot(federation: Federation, period: Month) -> bool:
    """Says whether there is a copy of a month's files as they were published.

    The app makes one before it changes a month. A month that is changed by hand has none.
    """
    snapshot_dir = MonthFolder(federation.folder, period).snapshot_dir
    record = federation.month_record(period)
    if not record or not snapshot_dir.is_dir():
        return False
    return file_digests(files_in(snapshot_dir)) == record.files


def can_abandon(federation: Federation, status: FolderStatus) -> bool:
    """Says whether abandoning would undo anything."""
    return (
        any(_has_snapshot(federation, month) for month in _months_with_changed_files(status))
        or status.has_cause(StaleCauseKind.RULES, StaleCauseKind.SETTING, StaleCauseKind.LESSON)
        or bool(_changed_player_ids(status) or _lists_to_put_back(federation))
    )


def _lists_to_put_back(federation: Federation) -> list[str]:
    return [*removed_lists_once_published(federation), *lists_added_since_published(federation)]


def can_abandon_all(federation: Federation, status: FolderStatus) -> bool:
    """Says whether abandoning would undo everything that makes a list stale."""
    if not all(_has_snapshot(federation, month) for month in _months_with_changed_files(status)):
        return False
    changed_lists = [
        cause for cause in status.months_by_cause if cause.kind is StaleCauseKind.OPENING_LIST
    ]
    if len(changed_lists) > len(_lists_to_put_back(federation)):
        return False
    return not status.has_cause(StaleCauseKind.REPORT, StaleCauseKind.REPORT_EDITED)


def abandon_corrections(federation: Federation) -> bool:
    """Puts files, answers, register, rules and settings back as the lists were made with them.

    Says whether there was anything to put back. What is taken out goes to `kept/`, and a hidden
    player stays hidden.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        status = folder_status(federation)
        if not can_abandon(federation, status):
            return False
        for key in removed_lists_once_published(federation):
            restore_opening_list(federation, key)
        for name in lists_added_since_published(federation.fresh_copy()):
            remove_opening_list(federation, name)
        federation = federation.fresh_copy()
        status = folder_status(federation)
        for month in _months_with_changed_files(status):
            if _has_snapshot(federation, month):
                MonthFolder(federation.folder, month).restore_snapshot()
        if player_ids := _changed_player_ids(status):
            back_up_register(federation)
            rows = _rows_as_published(federation, player_ids)
            save_register(federation, hide_players(rows, federation.hiding.lost_ids()))
        _restore_settings_and_rules(federation, status)
        restore_published_lessons(federation)
        return True


def _restore_settings_and_rules(federation: Federation, status: FolderStatus) -> None:
    records = _records_by_month(federation)
    changes = {}
    for cause, months in status.months_by_cause.items():
        if cause.kind is StaleCauseKind.SETTING:
            changes[cause.name] = records[months[-1]].settings.get(cause.name, "")
    rules_upload = None
    if status.has_cause(StaleCauseKind.RULES):
        published_rules = _rules_as_published(federation)
        if published_rules.setting:
            changes["rules"] = published_rules.setting
        else:
            rules_upload = Upload(RULES_FILE, published_rules.rules.text.encode())
    if changes or rules_upload:
        change_settings(federation.folder.path, changes, rules=rules_upload)


def can_defer_to_next_list(federation: Federation, status: FolderStatus) -> bool:
    """Says whether there are changes to the register or the rules, and all can be given a date.

    A detail that was deleted cannot be given one, nor can the choice of a file's rating column.
    """
    with suppress(Refusal):
        if status.has_cause(StaleCauseKind.RULES):
            old_rules = _rules_as_published(federation).rules
            if old_rules.printed_rating is not current_rules(federation).printed_rating:
                return False
        if player_ids := _changed_player_ids(status):
            dated_rows = _rows_with_changes_deferred(federation, status, player_ids)
            return _comparable_entries(dated_rows) == _comparable_entries(federation.register_rows)
        return status.has_cause(StaleCauseKind.RULES)
    return False


def defer_to_next_list(federation: Federation) -> Month | None:
    """Dates the changes to the register and the rules, so that they hold from the next list.

    Returns that list's month, or None if there was nothing that could be dated.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        status = folder_status(federation)
        if not can_defer_to_next_list(federation, status):
            return None
        since = status.published_months[-1].next
        if player_ids := _changed_player_ids(status):
            back_up_register(federation)
            save_register(federation, _rows_with_changes_deferred(federation, status, player_ids))
        if status.has_cause(StaleCauseKind.RULES):
            old_rules = _rules_as_published(federation).rules
            text = spliced_rules_text(old_rules, current_rules(federation), since.first_day)
            change_settings(federation.folder.path, {}, rules=Upload(RULES_FILE, text.encode()))
        return since


def back_up_register(federation: Federation) -> None:
    folder = federation.folder
    for path in folder.register_paths():
        folder.kept_dir.mkdir(exist_ok=True)
        shutil.copyfile(path, unused_path(folder.kept_dir, path.name))


def _difference_row(old: RegisterEntry, new: RegisterEntry, since: Month | None) -> RegisterEntry:
    """Returns the row that turns a player's old details into the new ones."""
    blank_cells = {
        name: getattr(RegisterEntry, name)
        for name in PLAYER_DETAILS
        if getattr(old, name) == getattr(new, name)
    }
    new_aliases = tuple(alias for alias in new.aliases if alias not in old.aliases)
    return replace(new, **blank_cells, aliases=new_aliases, hidden=False, since=since)


def _unmerged_details(rows: Iterable[RegisterEntry], player_id: str) -> RegisterEntry:
    """Returns what a player's own rows say together, without any merge."""
    player_rows = (row for row in rows if row.id == player_id and not row.duplicates)
    return build_register(player_rows).get(player_id, RegisterEntry(player_id))


def _add_merged_duplicates(player_ids: set[str], rows: Iterable[RegisterEntry]) -> set[str]:
    """Returns the IDs, with those of the duplicates that the rows merge into these players."""
    players = [player for player in build_register(rows).values() if player.id in player_ids]
    return player_ids | {duplicate_id for player in players for duplicate_id in player.duplicates}


def _rows_as_published(federation: Federation, player_ids: set[str]) -> list[RegisterEntry]:
    """Returns the register with these players' rows as each published list had them."""
    records = _records_by_month(federation)
    latest_month = max(records)
    # A merged duplicate's rows are part of what is said of the player who stays.
    player_ids = _add_merged_duplicates(player_ids, federation.register_rows)
    player_ids = _add_merged_duplicates(player_ids, records[latest_month].register)

    # Other players' rows stay, and so do rows that are dated for a list still to come.
    rows = [
        row
        for row in federation.register_rows
        if row.id not in player_ids or (row.since and row.since > latest_month)
    ]
    hidden_ids = [row.id for row in federation.register_rows if row.id in player_ids and row.hidden]
    rows = hide_players(rows, hidden_ids)
    # No record says who is a member, since that changes no report.
    for row in federation.register_rows:
        if row.id in player_ids and row.member:
            rows = add_or_merge_row(rows, RegisterEntry(row.id, since=row.since, member=row.member))
    for player_id in sorted(player_ids):
        for row in _recorded_rows(records, player_id):
            rows = add_or_merge_row(rows, row)
    return rows


def _recorded_rows(records: dict[Month, MonthRecord], player_id: str) -> Iterator[RegisterEntry]:
    """Yields rows that give a player the details and merges that each list was made with.

    The first list that knew the player gives undated rows. Each later one gives what it changed,
    dated from that list. The latest list counts even if it did not know the player.
    """
    latest_month = max(records)
    previous_details: RegisterEntry | None = None
    seen_merges: set[tuple[str, ...]] = set()
    for month, record in records.items():
        details = _unmerged_details(record.register, player_id)
        merged_details = build_register(record.register).get(player_id, details)
        if record.known_ids.isdisjoint(possible_ids(merged_details)) and month < latest_month:
            continue
        since = month if previous_details else None
        yield _difference_row(previous_details or RegisterEntry(player_id), details, since)
        for row in record.register:
            if row.id == player_id and row.duplicates and row.duplicates not in seen_merges:
                seen_merges.add(row.duplicates)
                yield replace(row, since=since)
        previous_details = details


def _rows_with_changes_deferred(
    federation: Federation, status: FolderStatus, player_ids: set[str]
) -> list[RegisterEntry]:
    """Returns the register as published, with the changes as rows dated from the next list."""
    since = status.published_months[-1].next
    rows = _rows_as_published(federation, player_ids)
    current_rows = rows_in_force(federation.register_rows, since)
    for player_id in sorted({row.id for row in current_rows if row not in rows}):
        old_details = _unmerged_details(rows_in_force(rows, since), player_id)
        new_details = _unmerged_details(current_rows, player_id)
        rows = add_or_merge_row(rows, _difference_row(old_details, new_details, since))
    existing_merges = {(row.id, row.duplicates) for row in rows}
    new_merge_rows = [
        replace(row, since=since)
        for row in current_rows
        if row.duplicates and (row.id, row.duplicates) not in existing_merges
    ]
    return rows + new_merge_rows


def _comparable_entries(rows: Iterable[RegisterEntry]) -> set[RegisterEntry]:
    """Returns what the rows say of each player, whatever the order of their aliases."""
    players = build_register(row for row in rows if not row.is_empty).values()
    return {replace(player, aliases=tuple(sorted(player.aliases))) for player in players}


class _PublishedRules(NamedTuple):
    rules: Rules
    setting: str  # This value of the `rules` setting names them. It is blank if no value does.


def _rules_as_published(federation: Federation) -> _PublishedRules:
    """Returns rules that every published list agrees with.

    The latest saved file is preferred, since it may also hold changes for lists still to come.
    If neither a saved file nor FIDE's rules agree, the lists' own rules are spliced together.
    """
    rules_by_month = {}
    for month, record in _records_by_month(federation).items():
        report_name = federation.folder.report_path(month).name
        rules_by_month[month] = parse_recorded_rules(
            record.rules_text, record.rules_checksum, report_name
        )

    def agrees_with_every_list(candidate: Rules) -> bool:
        return all(rules.agree_until(candidate, month) for month, rules in rules_by_month.items())

    for path in saved_rules_paths(federation):
        with suppress(Refusal):
            saved_rules = load_rules(path)
            if agrees_with_every_list(saved_rules):
                return _PublishedRules(saved_rules, setting=path.name)
    with suppress(Refusal):
        if agrees_with_every_list(fide_rules()):
            return _PublishedRules(fide_rules(), setting=FIDE_RULES)
    return _PublishedRules(_splice_rules(rules_by_month), setting="")


def _splice_rules(rules_by_month: dict[Month, Rules]) -> Rules:
    """Returns the first month's rules, with each later change dated from the month that had it."""
    spliced_rules = rules_by_month[min(rules_by_month)]
    for month, rules in rules_by_month.items():
        if not rules.agree_until(spliced_rules, month):
            spliced_rules = parse_rules(spliced_rules_text(spliced_rules, rules, month.first_day))
    return spliced_rules
