"""`replay`: a federation's months in order, each from the report before it."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path

from processor.archive.decisions import format_decisions_csv
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import report_name
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.federation.records import (
    MonthRecord,
    format_record_json,
    join_ids,
    read_record,
)
from processor.archive.saving import OutputPaths, save_report
from processor.jobs.federation.accounting import find_missing_months, problems_for_cli
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import pin_to_games
from processor.jobs.federation.status import build_signature, folder_status
from processor.jobs.month import check_month, rate_month
from processor.jobs.reading import open_report
from processor.jobs.same_report import ReportState, compare_reports
from processor.model.decisions import Amendment, Decision, DecisionKind
from processor.model.federation import FolderStatus, rows_in_force
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import ListArgument, Options, Upload, no_progress
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Refusal, Remedy, RemedyKind, refusal
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable
from processor.model.resolved import ResolvedMonth
from processor.resolve.answers.targets import pin_to_event
from processor.text.language import Language
from processor.writers.atomic import folder_lock


class ReplayMode(Enum):
    """What a replay may do to the reports."""

    DRY_RUN = auto()
    ADD = auto()
    REPLACE = auto()


_UNCHANGED = (ReportState.SAME, ReportState.RESTATED)


@dataclass(frozen=True)
class ReplayedMonth:
    period: Month
    report_path: Path
    state: ReportState
    differences: DifferencesTable
    problems: list[Problem]
    summary: Summary
    record: MonthRecord  # for the report just made
    is_equivalent: bool  # the published report says all the same, in whatever form


@dataclass(frozen=True)
class ReplayResult:
    months: list[ReplayedMonth]
    is_published: bool  # False if that would have replaced a report, without leave to
    backup_folder: Path | None = None  # the folder with the reports that were replaced
    rules_file: Path | None = None  # the folder's own, if they were used
    amendments: list[Amendment] = field(
        default_factory=list
    )  # by which later files correct earlier months
    warnings: list[Problem] = field(default_factory=list)  # about the folder itself
    status_before: FolderStatus | None = None

    @property
    def held_back_months(self) -> list[Month]:
        return [
            month.period
            for month in self.months
            if month.state is ReportState.NEW and not self.is_published
        ]

    @property
    def problems(self) -> list[Problem]:
        """Of a month that stands as published, it gives only what lasts. What is about no file comes once."""
        found: dict[object, Problem] = {}
        for month in self.months:
            for problem in [
                each
                for each in month.problems
                if each.is_persistent or month.state not in _UNCHANGED
            ]:
                is_standing = not problem.location.file and "wanted" not in problem.details
                found[
                    (problem.code, problem.details.get("type")) if is_standing else id(problem)
                ] = problem
        return [*self.warnings, *found.values()]


def replay_folder(
    path: Path, options: Options, start: Month | None = None, may_replace: bool = False
) -> ReplayResult:
    federation = Federation.at(path, options)
    with folder_lock(path):
        warnings = check_folder(federation)
        before = folder_status(federation)
        months = federation.folder.months()
        if start and start not in months:
            raise refusal("no-month-folders", Location(str(path)), month=start)
        mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
        return replace(
            replay(federation, start or months[0], months[-1], mode),
            warnings=warnings,
            status_before=before,
        )


def check_folder(federation: Federation) -> list[Problem]:
    """Refuses a folder in which something is not accounted for. Returns the warnings about it."""
    problems = Problems(problems_for_cli(folder_status(federation)))
    if not federation.folder.months():
        problems.error("no-month-folders", Location(str(federation.folder.path)), month="2026-01")
    problems.stop_on_errors()
    return problems.items


def missing_records(federation: Federation) -> dict[Path, bytes]:
    """Returns the records that months from an earlier release still lack, as their reports give them."""
    folder = federation.folder
    lacking = [
        month for month in folder.published_months() if not read_record(folder.record_path(month))
    ]
    records = {month: federation.month_record(month) for month in lacking}
    return {
        folder.record_path(month): format_record_json(record)
        for month, record in records.items()
        if record
    }


def write_missing_records(federation: Federation) -> None:
    """Writes the missing records, so that a change which no report could show is noticed too."""
    federation.folder.publish({}, missing_records(federation))


def replay(
    federation: Federation,
    start: Month,
    end: Month,
    mode: ReplayMode,
    also: dict[Path, bytes] | None = None,
) -> ReplayResult:
    """Every report is first made in a temporary folder, so that a failure in any month leaves them all.

    `also` are files to be written together with the reports.
    """
    federation = federation.fresh_copy()
    folder = federation.folder
    with folder_lock(folder.path), tempfile.TemporaryDirectory() as scratch:
        Problems(list(find_missing_months(federation))).stop_on_errors()
        run = _Replay(federation, Path(scratch))
        made = run.run(start, end)
        replayed = ReplayResult(
            made,
            is_published=False,
            rules_file=None
            if federation.options.rules or federation.settings.rules
            else federation.rules_file,
            amendments=[
                Amendment(month, each) for month, found in run.amended.items() for each in found
            ],
        )
        would_replace = any(month.state not in (*_UNCHANGED, ReportState.NEW) for month in made)
        if mode is ReplayMode.DRY_RUN or (would_replace and mode is ReplayMode.ADD):
            return replayed
        untouched = (ReportState.SAME,) if mode is ReplayMode.REPLACE else _UNCHANGED
        fresh = {
            month.period: run.fresh(month.period) for month in made if month.state not in untouched
        }
        in_doubt = (
            folder.months()
            if mode is ReplayMode.REPLACE
            else folder_status(federation).stale_months
        )
        settled = [
            month
            for month in made
            if month.period in fresh or (month.is_equivalent and month.period in in_doubt)
        ]
        files = missing_records(federation) | (also or {})
        for month in settled:
            record = month.record if month.period in fresh else _for_the_standing_report(month)
            files[folder.record_path(month.period)] = format_record_json(record)
        files |= {
            folder.next_corrections_path(month): format_decisions_csv(found)
            for month, found in run.amended.items()
        }
        changed = {
            path: content
            for path, content in files.items()
            if not path.is_file() or path.read_bytes() != content
        }
        kept = folder.publish(fresh, changed)
        for month in settled:
            MonthFolder(folder, month.period).delete_snapshot()
        return replace(replayed, is_published=True, backup_folder=kept)


def _for_the_standing_report(month: ReplayedMonth) -> MonthRecord:
    """Whatever has changed makes no difference to the published report, so that is no longer stale."""
    made_by = month.record.made_by if month.state is ReportState.SAME else ""
    return replace(month.record, report=file_digest(month.report_path), made_by=made_by)


class _Replay:
    def __init__(self, federation: Federation, scratch: Path) -> None:
        self.federation, self.folder, self.options = (
            federation,
            federation.folder,
            federation.options,
        )
        self.scratch = scratch
        self.made: dict[Month, ReplayedMonth] = {}
        self.amended: dict[Month, list[Decision]] = defaultdict(list)
        self.tried: set[Amendment] = set()

    def fresh(self, period: Month) -> Path:
        return self.scratch / report_name(period)

    def run(self, start: Month, end: Month) -> list[ReplayedMonth]:
        """A sending that corrects an earlier month sends it back to that month."""
        period, months = start, self.folder.months()
        while period <= end:
            self.options.progress(phrase("progress.month", period=period))
            try:
                self.made[period] = self._make(period, is_last=period == months[-1])
                period = period.next
            except Refusal as refused:
                period = self._amend(refused, period, months)
        return [self.made[period] for period in sorted(self.made)]

    def _amend(self, refused: Refusal, period: Month, months: list[Month]) -> Month:
        errors = [problem for problem in refused.problems if problem.is_error]
        needed = [amendment for problem in errors for amendment in problem.amendments]
        is_new = not self.tried.issuperset(needed)
        can_amend = all(problem.amendments for problem in errors) and all(
            each.period in months for each in needed
        )
        if not (is_new and can_amend):
            stopped = refusal("replay-stopped", month=period)
            raise Refusal(
                *(self._within(own, period) for own in refused.problems), *stopped.problems
            ) from refused
        for month in {amendment.period for amendment in needed}:
            new = [
                each.decision
                for each in dict.fromkeys(needed)
                if each.period == month and each not in self.tried
            ]
            checked = check_month(self._options(month), self.federation.rules_for(month))
            events = checked.job.inputs.games.events
            self.amended[month] += pin_to_games(
                [pin_to_event(decision, events) for decision in new], checked
            )
        self.tried.update(needed)
        return min(amendment.period for amendment in needed)

    def _within(self, problem: Problem, period: Month) -> Problem:
        """Names the problem's file by its path in the federation's folder."""
        name = problem.location.file
        problem = replace(problem, period=period)
        if name and (self.folder.month_dir(period) / name).exists():
            return replace(problem, location=replace(problem.location, file=f"{period}/{name}"))
        if (
            problem.is_error
            and not problem.can_be_answered
            and self.folder.path / name in self.folder.loose_files()
        ):
            return replace(problem, remedies=(Remedy(RemedyKind.SET_ASIDE, name),))
        return problem

    def _options(self, period: Month) -> Options:
        is_chained = period.previous in self.made
        lists = (
            [ListArgument(self.fresh(period.previous))]
            if is_chained
            else self.federation.lists_before(period)
        )
        options = replace(self.federation.month_options(period, lists), progress=no_progress)
        if amendments := self.amended.get(period):
            # Under the name that it will be published with, so that the record of the month's files is true.
            upload = Upload(
                self.folder.next_corrections_path(period).name, format_decisions_csv(amendments)
            )
            return replace(options, decisions=[upload])
        return options

    def _make(self, period: Month, is_last: bool) -> ReplayedMonth:
        federation = self.federation
        options = self._options(period)
        # Taken first, so that a file which changes while it is read leaves the month stale.
        files = federation.month_digests(period)
        files |= {
            each.name: sha256(each.content).hexdigest()
            for each in options.decisions
            if isinstance(each, Upload)
        }
        opening = self._opening(period)
        report = rate_month(options, federation.rules_for(period))
        save_report(report, OutputPaths(workbook=self.fresh(period)), Language(options.lang))
        made = open_report(self.fresh(period), self.options)
        resolved = report.rated_month.resolved
        record = MonthRecord(
            files=files,
            opening=opening,
            rules_text=report.rules_text,
            rules_checksum=report.rules_checksum,
            rules_from_folder=bool(federation.rules_file and not self.options.rules),
            settings=federation.rating_settings,
            settings_used=sorted({"code", *resolved.settings_used}),
            register=rows_in_force(federation.register_rows, period),
            players=join_ids(_ids_known(resolved)),
            report=file_digest(self.fresh(period)),
            figures=made.figures_digest,
            follows=made.previous_figures_digest,
            made_by=build_signature(federation),
        )
        target = self.folder.report_path(period)
        change = compare_reports(target, self.fresh(period), federation.register, self.options)
        problems = [self._within(problem, period) for problem in report.problems]
        if is_last:
            problems += federation.register_problems(period, resolved.identified.players.id)
        return ReplayedMonth(
            period,
            target,
            change.state,
            change.differences,
            problems,
            report.summary,
            record,
            change.is_equivalent,
        )

    def _opening(self, period: Month) -> dict[str, str] | None:
        if period > self.folder.months()[0]:
            return {}
        return None if self.options.lists else self.federation.opening_digests()


def _ids_known(month: ResolvedMonth) -> list[str]:
    """Returns the IDs of the month's players, with those that its files and merges gave them."""
    merged = (
        decision.id
        for decision in month.decisions_carried
        if decision.kind is DecisionKind.SAME_PERSON
    )
    return [*month.identified.players.id.tolist(), *month.identified.entries.id.tolist(), *merged]
