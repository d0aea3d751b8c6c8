"""`replay`: a federation's months in order, each from the report before it."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from pathlib import Path

from processor.archive.carry_in import rules_text
from processor.archive.decisions import decisions_csv
from processor.archive.federation.content import content_of, is_in_language, other_details, recorded_inputs
from processor.archive.federation.folder import report_name
from processor.archive.federation.kept import MonthFolder
from processor.archive.saving import Targets, save_report
from processor.archive.stored import Stored
from processor.jobs.compare import compare_lists
from processor.jobs.federation.opened import Federation
from processor.jobs.month import rate_month, stored_rules
from processor.jobs.reading import open_report
from processor.model.decisions import Decision
from processor.model.months import Month
from processor.model.options import GivenList, Options, Upload, no_progress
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
    RESTATED = "restated"  # the same, but for its language, the register's details, or files that were saved again
    DIFFERS = "differs"
    DETAILS = "details"  # it differs, but in no rating
    UNREADABLE = "unreadable"  # the published one


class Leave(Enum):
    """What a replay may do to the reports."""

    LOOK = auto()
    ADD = auto()
    REPLACE = auto()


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
    federation = Federation.at(path, options)
    months = federation.folder.months()
    if not months or (start and start not in months):
        raise refusal("no-month-folders", Where(str(path)), month=start or "2026-01")
    return replay(federation, start or months[0], months[-1], Leave.REPLACE if may_replace else Leave.ADD)


def replay(
    federation: Federation, start: Month, end: Month, leave: Leave, also: dict[Path, bytes] | None = None
) -> Replayed:
    """Every report is first made in a temporary folder, so that a failure in any month leaves them all.

    `also` are files to be written together with the reports.
    """
    with turn_at(federation.folder.path), tempfile.TemporaryDirectory() as scratch:
        run = _Replay(federation, Path(scratch))
        made = run.run(start, end)
        own_rules = None if federation.given.rules or federation.settings.rules else federation.own_rules
        would_replace = any(month.state not in (*_UNCHANGED, ReportState.NEW) for month in made)
        if leave is Leave.LOOK or (would_replace and leave is Leave.ADD):
            return Replayed(made, published=False, rules=own_rules)
        untouched = (ReportState.SAME,) if leave is Leave.REPLACE else _UNCHANGED
        fresh = {month.period: run.fresh(month.period) for month in made if month.state not in untouched}
        amended = {federation.folder.corrections(period): decisions_csv(own) for period, own in run.amended.items()}
        kept = federation.folder.publish(fresh, amended | (also or {}))
        for period in fresh:
            MonthFolder(federation.folder, period).forget_as_published()
        return Replayed(made, published=True, kept=kept, rules=own_rules)


def _under_one_rules(published: Stored, made: Stored) -> bool:
    """A change from a later month on is none to this one."""
    if published.rules_checksum == made.rules_checksum:
        return True
    is_known = not published.rules_checksum or bool(rules_text(published))
    return is_known and stored_rules(published).agree_until(stored_rules(made), made.period)


class _Replay:
    def __init__(self, federation: Federation, scratch: Path) -> None:
        self.federation, self.folder, self.options = federation, federation.folder, federation.given
        self.scratch = scratch
        self.made: dict[Month, Made] = {}
        self.amended: dict[Month, list[Decision]] = defaultdict(list)

    def fresh(self, period: Month) -> Path:
        return self.scratch / report_name(period)

    def run(self, start: Month, end: Month) -> list[Made]:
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

    def _make(self, period: Month, is_last: bool) -> Made:
        federation, notes, target = self.federation, Problems(), self.folder.report(period)
        is_chained = period.previous in self.made
        lists = [GivenList(self.fresh(period.previous))] if is_chained else federation.lists_before(period, notes)
        options = replace(federation.month_options(period, lists), progress=no_progress)
        if amendments := self.amended.get(period):
            # Under the name that it will be published with, so that the report's record of its files is true.
            options = replace(
                options, decisions=[Upload(self.folder.corrections(period).name, decisions_csv(amendments))]
            )
        report = rate_month(options, federation.rules_as_published(period))
        save_report(report, Targets(workbook=self.fresh(period)), Language(options.lang))
        state, differences = self._against(federation.published(period), target, self.fresh(period))
        problems = [*(self._within(problem, period) for problem in report.problems), *notes]
        if is_last:
            problems += federation.register_problems(report.month.resolved.field.players.id)
        return Made(period, target, state, differences, problems, report.summary)

    def _against(self, published: Stored | None, target: Path, fresh: Path) -> tuple[ReportState, DifferencesTable]:
        if not published:
            return ReportState.UNREADABLE if target.exists() else ReportState.NEW, DifferencesTable()
        made = open_report(fresh, self.options)
        try:
            differences = compare_lists(target, fresh, self.options).differences
            corrected = other_details(published, made)
            is_same = content_of(published) == content_of(made) and _under_one_rules(published, made)
            if len(differences) or corrected - {*self.federation.register} or not is_same:
                return ReportState.DIFFERS if len(differences) else ReportState.DETAILS, differences
        except Refusal:
            return ReportState.UNREADABLE, DifferencesTable()
        earlier = report_name(made.period.previous)  # whose bytes may differ, and do not matter
        one, other = (recorded_inputs(own) | {earlier: None} for own in (published, made))
        as_it_was = one == other and not corrected and is_in_language(published, self.options.lang)
        is_in_chain = published.follows in ("", made.follows)
        return ReportState.SAME if as_it_was and is_in_chain else ReportState.RESTATED, differences
