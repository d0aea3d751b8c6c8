"""Compares a report that has just been made again with the published one."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from processor.archive.carry_in import read_rules_text, read_spellings
from processor.archive.carry_tables import CarriedSpellings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import report_name
from processor.archive.federation.report_content import (
    carry_same_decisions_and_games,
    comparable_content,
    ids_with_changed_details,
    is_in_language,
    read_recorded_inputs,
)
from processor.archive.statements import read_merged_ids, read_names_by_id
from processor.archive.stored_report import StoredReport
from processor.jobs.compare import compare_lists
from processor.jobs.month import rules_of_report
from processor.jobs.reading import open_report
from processor.model.inputs import FileRole
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.tables import DifferencesTable


class ReportState(StrEnum):
    """How a report that has just been made compares with the published one."""

    NEW = "new"
    SAME = "same"
    # It is the same but for its language, the register's details, or files that were saved again.
    RESTATED = "restated"
    DIFFERS = "differs"
    DETAILS = "details"  # It differs, but in no rating.
    UNREADABLE = "unreadable"  # The published report cannot be read.


class ChangedName(NamedTuple):
    old: str
    new: str


@dataclass(frozen=True)
class ReportChange:
    state: ReportState
    differences: DifferencesTable = field(default_factory=DifferencesTable)
    is_equivalent: bool = False  # The published report says the same things, in whatever form.
    changed_names: list[ChangedName] = field(default_factory=list)


def compare_reports(
    published_path: Path, new_path: Path, registered_ids: Collection[str], options: Options
) -> ReportChange:
    """Says how the new report differs from the published one, which need not exist."""
    if not published_path.exists():
        return ReportChange(ReportState.NEW)
    if file_digest(published_path) == file_digest(new_path):
        return ReportChange(ReportState.SAME, is_equivalent=True)

    new_report = open_report(new_path, options)
    try:
        old_report = open_report(published_path, options)
        former_ids = read_merged_ids(new_report)
        differences = compare_lists(published_path, new_path, options, former_ids).differences
        edited_ids = ids_with_changed_details(old_report, new_report)
        changed_names = _find_changed_names(old_report, new_report) if edited_ids else []
        respelt_ids = _ids_named_by_files(old_report, new_report)
        has_same_content = comparable_content(old_report) == comparable_content(new_report)
        is_same = has_same_content and _have_same_rules(old_report, new_report)
        is_equivalent = not edited_ids and carry_same_decisions_and_games(old_report, new_report)
    except Refusal:
        return ReportChange(ReportState.UNREADABLE)
    if len(differences):
        return ReportChange(ReportState.DIFFERS, differences, changed_names=changed_names)
    if not is_same or not (edited_ids - respelt_ids).issubset(registered_ids):
        return ReportChange(ReportState.DETAILS, changed_names=changed_names)

    has_same_form = (
        _comparable_inputs(old_report) == _comparable_inputs(new_report)
        and old_report.previous_figures_digest in ("", new_report.previous_figures_digest)
        and is_in_language(old_report, options.lang)
    )
    state = ReportState.SAME if is_equivalent and has_same_form else ReportState.RESTATED
    return ReportChange(state, is_equivalent=is_equivalent)


def _ids_named_by_files(old_report: StoredReport, new_report: StoredReport) -> set[str]:
    """Returns whose names may differ only because the old report's release completed none."""
    if CarriedSpellings.file_stem in old_report.metadata:
        return set()
    return set(read_spellings(new_report).id)


def _find_changed_names(old_report: StoredReport, new_report: StoredReport) -> list[ChangedName]:
    old_names = read_names_by_id(old_report)
    return [
        ChangedName(old_names[player_id], name)
        for player_id, name in read_names_by_id(new_report).items()
        if old_names.get(player_id, name) != name
    ]


def _have_same_rules(old_report: StoredReport, new_report: StoredReport) -> bool:
    """Says whether the rules agree up to this month. A change that begins later does not count."""
    if old_report.rules_checksum == new_report.rules_checksum:
        return True
    are_old_rules_lost = old_report.rules_checksum and not read_rules_text(old_report)
    if are_old_rules_lost:
        return False
    return rules_of_report(old_report).agree_until(rules_of_report(new_report), new_report.period)


def _comparable_inputs(report: StoredReport) -> dict[str, tuple[FileRole, str]]:
    """Returns the role and checksum of each file that the report was made from.

    The previous report and the rules are left out, since they are compared by what they say.
    """
    previous_report_name = report_name(report.period.previous)
    return {
        name: (role, checksum)
        for name, (role, checksum) in read_recorded_inputs(report).items()
        if name != previous_report_name and role is not FileRole.RULES
    }
