"""Makes months in a scratch folder, and puts them in place."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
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
)
from processor.archive.saving import OutputPaths, save_report
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import pin_to_games
from processor.jobs.federation.status import build_signature, folder_status
from processor.jobs.lessons.staleness import lessons_for_record
from processor.jobs.month import check_month, rate_month
from processor.jobs.reading import open_report
from processor.jobs.replaying.records import missing_records
from processor.jobs.replaying.results import (
    UNCHANGED_STATES,
    ReplayedMonth,
    ReplayMode,
)
from processor.jobs.same_report import ReportState, compare_reports
from processor.model.decisions import Amendment, Decision, DecisionKind
from processor.model.federation import restore_zeros, rows_in_force
from processor.model.months import Month
from processor.model.options import ListArgument, Options, Upload, no_progress
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal, Remedy, RemedyKind, refusal
from processor.model.report.month import MonthReport
from processor.model.resolved import ResolvedMonth
from processor.resolve.answers.targets import pin_to_event
from processor.text.language import Language


class Replayer:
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
            states_to_keep = UNCHANGED_STATES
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
