"""The `replay` job, which makes a federation's months in order, each from the report before it."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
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
from processor.jobs.lessons.staleness import lessons_for_record
from processor.jobs.month import check_month, rate_month
from processor.jobs.reading import open_report
from processor.jobs.same_report import ChangedName, ReportState, compare_reports
from processor.model.decisions import Amendment, Decision, DecisionKind
from processor.model.federation import FolderStatus, restore_zeros, rows_in_force
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import ListArgument, Options, Upload, no_progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Problems, Refusal, Remedy, RemedyKind, refusal
from processor.model.report.month import MonthReport, Summary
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


_UNCHANGED_STATES = (ReportState.SAME, ReportState.RESTATED)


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
                if month.state in _UNCHANGED_STATES and not problem.is_persistent:
                    continue
                is_general = not problem.location.file and "wanted" not in problem.details
                key = (problem.code, problem.details.get("type")) if is_general else id(problem)
                problems_by_key[key] = problem
        return [*self.warnings, *problems_by_key.values()]


def replay_folder(
    path: Path, options: Options, start: Month | None = None, may_replace: bool = False
) -> ReplayResult:
    """Checks a folder, and makes its months from `start`, or from the first, to the last."""
    federation = Federation.at(path, options)
    with folder_lock(path):
        warnings = check_folder(federation)
        status_before = folder_status(federation)
        months = federation.folder.months()
        if start and start not in months:
            raise refusal("no-month-folders", Location(str(path)), month=start)
        mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
        result = replay(federation, start or months[0], months[-1], mode)
        return replace(result, warnings=warnings, status_before=status_before)


def check_folder(federation: Federation) -> list[Problem]:
    """Refuses a folder in which something is not accounted for. Returns the warnings about it."""
    problems = Problems(problems_for_cli(folder_status(federation)))
    if not federation.folder.months():
        problems.error("no-month-folders", Location(str(federation.folder.path)), month="2026-01")
    problems.stop_on_errors()
    return problems.items


def missing_records(federation: Federation) -> dict[Path, bytes]:
    """Returns the record files that months from an earlier release lack, from their reports."""
    folder = federation.folder
    contents_by_path = {}
    for month in folder.published_months():
        path = folder.record_path(month)
        if read_record(path):
            continue
        if record := federation.month_record(month):
            contents_by_path[path] = format_record_json(record)
    return contents_by_path


def write_missing_records(federation: Federation) -> None:
    """Writes the missing records, so that a change which no report could show is noticed too."""
    federation.folder.publish({}, missing_records(federation))


def replay(
    federation: Federation,
    start: Month,
    end: Month,
    mode: ReplayMode,
    extra_files: dict[Path, bytes] | None = None,
    inspect: Callable[[MonthReport], None] | None = None,
) -> ReplayResult:
    """Makes the months from `start` to `end`, and publishes them if the mode allows it.

    Every report is first made in a temporary folder, so that a failure in any month leaves all the
    published ones as they are. `extra_files` are written together with the reports. `inspect` is
    shown each month as it is made, and again if a later month corrects it.
    """
    federation = federation.fresh_copy()
    with folder_lock(federation.folder.path), tempfile.TemporaryDirectory() as scratch:
        Problems(list(find_missing_months(federation))).stop_on_errors()
        replayer = _Replayer(federation, Path(scratch), inspect)
        months = replayer.make_months(start, end)
        are_rules_named = federation.options.rules or federation.settings.rules
        result = ReplayResult(
            months,
            is_published=False,
            rules_file=None if are_rules_named else federation.rules_file,
            amendments=replayer.amendments(),
        )
        would_replace = any(
            month.state not in (*_UNCHANGED_STATES, ReportState.NEW) for month in months
        )
        if mode is ReplayMode.DRY_RUN or (would_replace and mode is ReplayMode.ADD):
            return result
        backup_folder = replayer.publish(months, mode, extra_files or {})
        return replace(result, is_published=True, backup_folder=backup_folder)


class _Replayer:
    """Makes months in a scratch folder, from which they can then be published."""

    def __init__(
        self, federation: Federation, scratch: Path, inspect: Callable[[MonthReport], None] | None
    ) -> None:
        self.inspect = inspect
        self.federation = federation
        self.folder = federation.folder
        self.options = federation.options
        self.scratch = scratch
        self.months_by_period: dict[Month, ReplayedMonth] = {}
        # These are the decisions by which later submissions correct each month.
        self.corrections_by_period: dict[Month, list[Decision]] = defaultdict(list)
        self.tried_amendments: set[Amendment] = set()

    def make_months(self, start: Month, end: Month) -> list[ReplayedMonth]:
        """Makes the months in order. It goes back to any month that a later submission corrects."""
        folder_months = self.folder.months()
        period = start
        while period <= end:
            self.options.progress(phrase("progress.month", period=period))
            try:
                is_last = period == folder_months[-1]
                self.months_by_period[period] = self._make_month(period, is_last=is_last)
                period = period.next
            except Refusal as error:
                period = self._amend_earlier_months(error, period, folder_months)
        return [self.months_by_period[period] for period in sorted(self.months_by_period)]

    def amendments(self) -> list[Amendment]:
        return [
            Amendment(period, decision)
            for period, decisions in self.corrections_by_period.items()
            for decision in decisions
        ]

    def publish(
        self, months: list[ReplayedMonth], mode: ReplayMode, extra_files: dict[Path, bytes]
    ) -> Path | None:
        """Puts the new reports in place, with their records and corrections.

        Returns the folder that keeps the reports which were replaced, if any were.
        """
        folder = self.folder
        states_to_keep: tuple[ReportState, ...]
        if mode is ReplayMode.REPLACE:
            states_to_keep = (ReportState.SAME,)
            periods_in_doubt = folder.months()
        else:
            states_to_keep = _UNCHANGED_STATES
            periods_in_doubt = list(folder_status(self.federation).stale_months)

        new_reports = {}
        new_records = {}
        for month in months:
            if month.state not in states_to_keep:
                new_reports[month.period] = self._scratch_report(month.period)
                new_records[month.period] = month.record
            elif month.is_equivalent and month.period in periods_in_doubt:
                new_records[month.period] = _record_for_published_report(month)

        contents_by_path = missing_records(self.federation) | extra_files
        for period, record in new_records.items():
            contents_by_path[folder.record_path(period)] = format_record_json(record)
        for period, decisions in self.corrections_by_period.items():
            contents_by_path[folder.next_corrections_path(period)] = format_decisions_csv(decisions)
        backup_folder = folder.publish(new_reports, _drop_unchanged_files(contents_by_path))
        for period in new_records:
            MonthFolder(folder, period).delete_snapshot()
        return backup_folder

    def _scratch_report(self, period: Month) -> Path:
        return self.scratch / report_name(period)

    def _amend_earlier_months(
        self, error: Refusal, period: Month, folder_months: list[Month]
    ) -> Month:
        """Adds the amendments that would settle a month's errors. Returns the month to go back to.

        It stops the replay if an error has no amendment, if an amendment is for a month outside the
        folder, or if they have all been tried.
        """
        errors = [problem for problem in error.problems if problem.is_error]
        amendments = [amendment for problem in errors for amendment in problem.amendments]
        new_amendments = [
            amendment
            for amendment in dict.fromkeys(amendments)
            if amendment not in self.tried_amendments
        ]
        all_have_amendments = all(problem.amendments for problem in errors)
        all_are_in_folder = all(amendment.period in folder_months for amendment in amendments)
        if not (new_amendments and all_have_amendments and all_are_in_folder):
            problems = [self._locate_in_folder(problem, period) for problem in error.problems]
            stop_notice = refusal("replay-stopped", month=period)
            raise Refusal(*problems, *stop_notice.problems) from error

        amended_periods = {amendment.period for amendment in amendments}
        for month in amended_periods:
            decisions = [
                amendment.decision for amendment in new_amendments if amendment.period == month
            ]
            self._add_corrections(month, decisions)
        self.tried_amendments.update(amendments)
        return min(amended_periods)

    def _add_corrections(self, period: Month, decisions: list[Decision]) -> None:
        """Pins decisions to a month's events and games, and keeps them for making it again."""
        check_result = check_month(self._month_options(period), self.federation.rules_for(period))
        events = check_result.job.inputs.games.events
        event_decisions = [pin_to_event(decision, events) for decision in decisions]
        self.corrections_by_period[period] += pin_to_games(event_decisions, check_result)

    def _locate_in_folder(self, problem: Problem, period: Month) -> Problem:
        """Gives a problem its month, and names its file by its path in the federation's folder.

        An error in a loose file that no answer settles gains the remedy of setting the file aside.
        """
        name = problem.location.file
        problem = replace(problem, period=period)
        if name and (self.folder.month_dir(period) / name).exists():
            return replace(problem, location=replace(problem.location, file=f"{period}/{name}"))
        is_unanswerable = problem.is_error and not problem.can_be_answered
        if is_unanswerable and self.folder.path / name in self.folder.loose_files():
            return replace(problem, remedies=(Remedy(RemedyKind.SET_ASIDE, name),))
        return problem

    def _month_options(self, period: Month) -> Options:
        if period.previous in self.months_by_period:
            lists = [ListArgument(self._scratch_report(period.previous))]
        else:
            lists = self.federation.lists_before(period)
        options = replace(self.federation.month_options(period, lists), progress=no_progress)
        if corrections := self.corrections_by_period.get(period):
            # The file has the name that it will be published under, so that the record of the
            # month's files is true.
            name = self.folder.next_corrections_path(period).name
            return replace(options, decisions=[Upload(name, format_decisions_csv(corrections))])
        return options

    def _make_month(self, period: Month, is_last: bool) -> ReplayedMonth:
        federation = self.federation
        options = self._month_options(period)
        # The digests come first, so that a file which changes while it is read leaves the month
        # stale.
        input_digests = self._input_digests(period, options)
        opening_digests = self._opening_digests(period)

        report = rate_month(options, federation.rules_for(period))
        if self.inspect:
            self.inspect(report)
        scratch_path = self._scratch_report(period)
        save_report(report, OutputPaths(workbook=scratch_path), Language(options.lang))
        stored_report = open_report(scratch_path, self.options)
        resolved = report.rated_month.resolved
        known_ids = _known_ids(resolved)
        register_rows = restore_zeros(federation.register_rows, set(known_ids))
        record = MonthRecord(
            files=input_digests,
            opening=opening_digests,
            rules_text=report.rules_text,
            rules_checksum=report.rules_checksum,
            rules_from_folder=bool(federation.rules_file and not self.options.rules),
            settings=federation.rating_settings,
            settings_used=sorted({"code", *resolved.settings_used}),
            register=rows_in_force(register_rows, period),
            players=join_ids(known_ids),
            report=file_digest(scratch_path),
            figures=stored_report.figures_digest,
            follows=stored_report.previous_figures_digest,
            made_by=build_signature(federation),
            lessons=lessons_for_record(federation, period, report.problems),
            names=resolved.sought_names,
        )

        report_path = self.folder.report_path(period)
        change = compare_reports(report_path, scratch_path, federation.register, self.options)
        problems = [self._locate_in_folder(problem, period) for problem in report.problems]
        if is_last:
            problems += federation.register_problems(period, resolved.identified.players.id)
        return ReplayedMonth(
            period=period,
            report_path=report_path,
            state=change.state,
            differences=change.differences,
            changed_names=change.changed_names,
            problems=problems,
            summary=report.summary,
            record=record,
            is_equivalent=change.is_equivalent,
        )

    def _input_digests(self, period: Month, options: Options) -> dict[str, str]:
        """Returns the SHA-256 of the month's files, and of corrections that are not yet on disk."""
        digests = self.federation.month_digests(period)
        for source in options.decisions:
            if isinstance(source, Upload):
                digests[source.name] = sha256(source.content).hexdigest()
        return digests

    def _opening_digests(self, period: Month) -> dict[str, str] | None:
        """Returns the first month's opening lists, or None if the command named them."""
        if period > self.folder.months()[0]:
            return {}
        return None if self.options.lists else self.federation.opening_digests()


def _record_for_published_report(month: ReplayedMonth) -> MonthRecord:
    """Returns a record by which the published report is no longer stale.

    It is for a month in which whatever has changed makes no difference to that report.
    """
    made_by = month.record.made_by if month.state is ReportState.SAME else ""
    return replace(month.record, report=file_digest(month.report_path), made_by=made_by)


def _drop_unchanged_files(contents_by_path: dict[Path, bytes]) -> dict[Path, bytes]:
    return {
        path: content
        for path, content in contents_by_path.items()
        if not path.is_file() or path.read_bytes() != content
    }


def _known_ids(month: ResolvedMonth) -> list[str]:
    """Returns the IDs of the month's players, with those that its files and merges gave them."""
    merged_ids = [
        decision.id
        for decision in month.decisions_to_carry_over
        if decision.kind is DecisionKind.SAME_PERSON
    ]
    identified = month.identified
    return [*identified.players.id.tolist(), *identified.entries.id.tolist(), *merged_ids]
