"""How a report that has just been made again compares with the published one."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from processor.archive.carry_in import read_rules_text
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import report_name
from processor.archive.federation.report_content import (
    carry_same_decisions_and_games,
    comparable_content,
    ids_with_changed_details,
    is_in_language,
    read_recorded_inputs,
)
from processor.archive.stored_report import StoredReport
from processor.jobs.compare import compare_lists
from processor.jobs.month import rules_of_report
from processor.jobs.reading import open_report
from processor.model.inputs import FileRole
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.tables import DifferencesTable


class ReportState(StrEnum):
    """A report just made, against the published one."""

    NEW = "new"
    SAME = "same"
    RESTATED = "restated"  # the same, but for its language, the register's details, or files that were saved again
    DIFFERS = "differs"
    DETAILS = "details"  # it differs, but in no rating
    UNREADABLE = "unreadable"  # the published one


def _under_one_rules(published: StoredReport, made: StoredReport) -> bool:
    """A change from a later month on is none to this one."""
    if published.rules_checksum == made.rules_checksum:
        return True
    is_known = not published.rules_checksum or bool(read_rules_text(published))
    return is_known and rules_of_report(published).agree_until(rules_of_report(made), made.period)


@dataclass(frozen=True)
class ReportChange:
    state: ReportState
    differences: DifferencesTable = field(default_factory=DifferencesTable)
    is_equivalent: bool = False  # the published report says all the same, in whatever form


def compare_reports(
    target: Path, fresh: Path, registered: Collection[str], options: Options
) -> ReportChange:
    """`target` is where the published report is, if there is one. `registered` are the IDs in the register."""
    if not target.exists():
        return ReportChange(ReportState.NEW)
    if file_digest(target) == file_digest(fresh):
        return ReportChange(ReportState.SAME, is_equivalent=True)
    made = open_report(fresh, options)
    try:
        published = open_report(target, options)
        differences = compare_lists(target, fresh, options).differences
        corrected = ids_with_changed_details(published, made)
        is_same = comparable_content(published) == comparable_content(made) and _under_one_rules(
            published, made
        )
        is_equivalent = not corrected and carry_same_decisions_and_games(published, made)
    except Refusal:
        return ReportChange(ReportState.UNREADABLE)
    if len(differences):
        return ReportChange(ReportState.DIFFERS, differences)
    if not is_same or not corrected.issubset(registered):
        return ReportChange(ReportState.DETAILS)
    has_same_form = (
        _files_named(published) == _files_named(made)
        and published.previous_figures_digest in ("", made.previous_figures_digest)
        and is_in_language(published, options.lang)
    )
    state = ReportState.SAME if is_equivalent and has_same_form else ReportState.RESTATED
    return ReportChange(state, is_equivalent=is_equivalent)


def _files_named(stored: StoredReport) -> dict[str, tuple[FileRole, str]]:
    """Leaves out the report before it and the rules, which are compared by what they say."""
    earlier = report_name(stored.period.previous)
    inputs = read_recorded_inputs(stored).items()
    return {
        name: (role, checksum)
        for name, (role, checksum) in inputs
        if name != earlier and role is not FileRole.RULES
    }
