"""`replay`: a federation's months in order, each from the report before it."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from processor.archive.content import content_of, is_in_language, recorded_inputs
from processor.archive.folder import FederationFolder, report_name
from processor.archive.saving import Targets, save_report
from processor.archive.stored import Stored, is_report
from processor.jobs.compare import compare_lists
from processor.jobs.month import rate_month, stored_rules
from processor.jobs.reading import open_report, reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.document import Document
from processor.loaders.reader import Holds
from processor.loaders.registry import recognise
from processor.model.decisions import Decision
from processor.model.months import Month
from processor.model.options import GivenList, Options, no_progress
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable
from processor.text.language import Language
from processor.writers.atomic import turn_at


class ReportState(StrEnum):
    """A report just made, against the published one."""

    NEW = "new"
    SAME = "same"
    RESTATED = "restated"  # the same, but from files that have been saved again, or in another language
    DIFFERS = "differs"
    DETAILS = "details"  # it differs, but in no rating
    UNREADABLE = "unreadable"  # the published one


_UNCHANGED = (ReportState.SAME, ReportState.RESTATED)


@dataclass(frozen=True)
class Made:
    period: Month
    target: Path
    state: ReportState
    differences: DifferencesTable
    problems: list[Problem]
    summary: Summary


@dataclass(frozen=True)
class Replayed:
    months: list[Made]
    published: bool  # False if that would have replaced a report, without leave to
    kept: Path | None = None  # the folder with the reports that were replaced
    rules: Path | None = None  # the folder's own, if they were used

    @property
    def held_back(self) -> list[Month]:
        return [month.period for month in self.months if month.state is ReportState.NEW and not self.published]

    @property
    def problems(self) -> list[Problem]:
        """Nothing of a month that stands as published; and what is about no file of its month, only the last time."""
        found: dict[object, Problem] = {}
        for month in [month for month in self.months if month.state not in _UNCHANGED]:
            for problem in month.problems:
                is_standing = not problem.where.file and "wanted" not in problem.details
                found[(problem.code, problem.details.get("type")) if is_standing else id(problem)] = problem
        return list(found.values())


def replay_folder(path: Path, options: Options, start: Month | None = None, may_replace: bool = False) -> Replayed:
    """Every report is first made in a temporary folder, so that a failure in any month leaves them all."""
    folder = FederationFolder(path)
    months = folder.months(start)
    with turn_at(path), tempfile.TemporaryDirectory() as scratch:
        replay = _Replay(folder, replace(options, rules=options.rules or folder.rules), Path(scratch))
        made = replay.run(months, start or months[0])
        own_rules = None if options.rules else folder.rules
        if not may_replace and any(month.state not in (*_UNCHANGED, ReportState.NEW) for month in made):
            return Replayed(made, published=False, rules=own_rules)
        untouched = (ReportState.SAME,) if may_replace else _UNCHANGED
        fresh = {month.period: replay.fresh(month.period) for month in made if month.state not in untouched}
        return Replayed(made, published=True, kept=folder.publish(fresh, replay.amended), rules=own_rules)


class _Replay:
    def __init__(self, folder: FederationFolder, options: Options, scratch: Path) -> None:
        self.folder, self.options, self.scratch = folder, options, scratch
        self.made: dict[Month, Made] = {}
        self.amended: dict[Month, list[Decision]] = defaultdict(list)

    def fresh(self, period: Month) -> Path:
        return self.scratch / report_name(period)

    def run(self, months: list[Month], start: Month) -> list[Made]:
        """A sending that corrects an earlier month sends it back to that month."""
        period = start
        while period <= months[-1]:
            self.options.progress(phrase("progress.month", period=period))
            try:
                self.made[period] = self._make(period, is_first=period == months[0])
                period = period.next
            except Refusal as refused:
                period = self._amend(refused, period, months)
        return [self.made[period] for period in sorted(self.made)]

    def _amend(self, refused: Refusal, period: Month, months: list[Month]) -> Month:
        errors = [problem for problem in refused.problems if problem.is_error]
        needed = [own for problem in errors for own in problem.amendments]
        is_new = any(own.decision not in self.amended.get(own.period, ()) for own in needed)
        if not (
            is_new and all(problem.amendments for problem in errors) and {own.period for own in needed} <= {*months}
        ):
            stopped = refusal("replay-stopped", month=period)
            raise Refusal(*(self._within(own, period) for own in refused.problems), *stopped.problems) from refused
        for own in needed:
            if own.decision not in self.amended[own.period]:
                self.amended[own.period].append(own.decision)
        return min(own.period for own in needed)

    def _within(self, problem: Problem, period: Month) -> Problem:
        file = f"{period}/{problem.where.file}".rstrip("/")
        is_here = problem.where.file and (self.folder.path / file).exists()
        return replace(problem, where=replace(problem.where, file=file)) if is_here else problem

    def _make(self, period: Month, is_first: bool) -> Made:
        notes, target = Problems(), self.folder.report(period)
        if is_first:
            lists = list(self.options.lists) or _opening_lists(self.folder, self.options, notes)
        else:
            lists = [
                GivenList(
                    self.fresh(period.previous) if period.previous in self.made else self.folder.report(period.previous)
                )
            ]
        published = self._published(target)
        options = replace(
            self.options,
            period=period,
            lists=lists,
            events=[self.folder.events(period)],
            amendments=[replace(own, period=period) for own in self.amended.get(period, ())],
            adopt_companions=True,
            progress=no_progress,
        )
        report = rate_month(options, None if options.rules or not published else stored_rules(published))
        save_report(report, Targets(workbook=self.fresh(period)), Language(options.lang))
        state, differences = self._against(published, target, self.fresh(period))
        problems = [*(self._within(problem, period) for problem in report.problems), *notes]
        return Made(period, target, state, differences, problems, report.summary)

    def _published(self, target: Path) -> Stored | None:
        try:
            return open_report(target, self.options)
        except Refusal:
            return None

    def _against(self, published: Stored | None, target: Path, fresh: Path) -> tuple[ReportState, DifferencesTable]:
        if not published:
            return ReportState.UNREADABLE if target.exists() else ReportState.NEW, DifferencesTable()
        made = open_report(fresh, self.options)
        try:
            differences = compare_lists(target, fresh, self.options).differences
            if len(differences) or content_of(published) != content_of(made):
                return ReportState.DIFFERS if len(differences) else ReportState.DETAILS, differences
        except Refusal:
            return ReportState.UNREADABLE, DifferencesTable()
        earlier = report_name(made.period.previous)  # whose bytes may differ, and do not matter
        one, other = (recorded_inputs(own) | {earlier: ""} for own in (published, made))
        as_it_was = one == other and is_in_language(published, self.options.lang)
        return ReportState.SAME if as_it_was else ReportState.RESTATED, differences


def _opening_lists(folder: FederationFolder, options: Options, problems: Problems) -> list[GivenList]:
    """The lists that lie beside the month folders. One whose name begins with a month is that month's."""
    found, context = [], reading_context(options)
    for path in folder.loose_files():
        try:
            document = Document(source_of(path, context), context)
            is_list = is_report(document) or bool(recognise(document, context).holding(Holds.RATINGS))
        except Refusal as refused:
            is_list = refused.problems[0].code != "no-games"  # a damaged list must stop the run
        if is_list:
            found.append(GivenList(path, Month.parse(path.name[: len("2026-01")])))
        else:
            problems.warn("replay-passed-over", Where(path.name))
    if not found:
        raise refusal("no-opening-list", Where(str(folder.path)))
    return found
