"""What a replay may do, and what it did."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from processor.archive.federation.records import (
    MonthRecord,
)
from processor.jobs.same_report import ChangedName, ReportState
from processor.model.decisions import Amendment
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable


class ReplayMode(Enum):
    """What a replay may do to the reports."""

    DRY_RUN = auto()
    ADD = auto()
    REPLACE = auto()


UNCHANGED_STATES = (ReportState.SAME, ReportState.RESTATED)


@dataclass(frozen=True)
class ReplayedMonth:
    """A month that has just been made, and how it compares with its published report."""

    period: Month
    report_path: Path
    state: ReportState
    differences: DifferencesTable
    changed_names: list[ChangedName]
    problems: list[Problem]
    summary: Summary
    record: MonthRecord  # This describes the report that was just made.
    is_equivalent: bool  # The published report says all the same, in whatever form.


@dataclass(frozen=True)
class ReplayResult:
    """The months that a replay made, and what it did with them."""

    months: list[ReplayedMonth]
    # This is False for a dry run, or if a report would have been replaced without permission.
    is_published: bool
    backup_folder: Path | None = None  # It holds the reports that were replaced.
    rules_file: Path | None = None  # This is the folder's own file, if its rules were used.
    # By these, later files correct earlier months.
    amendments: list[Amendment] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # These are about the folder itself.
    status_before: FolderStatus | None = None

    @property
    def held_back_months(self) -> list[Month]:
        """Returns the new months that were made but not published."""
        if self.is_published:
            return []
        return [month.period for month in self.months if month.state is ReportState.NEW]

    @property
    def changed_names(self) -> list[Phrase]:
        """Returns each name that the replay spells otherwise than a published report, once."""
        names = dict.fromkeys(name for month in self.months for name in month.changed_names)
        return [phrase("replay.name_change", old=name.old, new=name.new) for name in names]

    @property
    def problems(self) -> list[Problem]:
        """Returns the folder's warnings, and then the months' problems.

        A month that stands as published gives only its persistent problems. A problem that is about
        no file comes once, however many months have it.
        """
        problems_by_key: dict[object, Problem] = {}
        for month in self.months:
            for problem in month.problems:
                if month.state in UNCHANGED_STATES and not problem.is_persistent:
                    continue
                is_general = not problem.location.file and "wanted" not in problem.details
                key = (problem.code, problem.details.get("type")) if is_general else id(problem)
                problems_by_key[key] = problem
        return [*self.warnings, *problems_by_key.values()]
