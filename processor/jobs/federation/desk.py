"""One month of a federation, checked as `check` would. Its files are read again only when they change."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from processor.archive.federation.folder import ANSWERS, REGISTERS
from processor.archive.federation.kept import MonthFolder, files_in
from processor.jobs.federation.opened import Federation
from processor.jobs.federation.status import stamp_of
from processor.jobs.month import Checked, check_inputs
from processor.jobs.reading import read_inputs, reading_context, with_decisions
from processor.jobs.trf import FideReports
from processor.model.decisions import Answer, Decision
from processor.model.inputs import Inputs
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.problems import Problem, condensed
from processor.model.report.desk import CrosstableRead, EventRead, FileRead
from processor.model.report.month import MonthReport
from processor.report.desk import crosstable_read, events_read
from processor.report.month import make_report
from processor.resolve.answers.targets import names_file
from processor.rules.files import load_rules
from processor.text.digest import digest


def _files_stamp(federation: Federation, period: Month) -> str:
    """Of all that is slow to read."""
    folder = federation.folder
    paths = [path for name, path in MonthFolder(folder, period).files().items() if name != ANSWERS]
    loose = [
        path for path in folder.loose_files() if path.name.lower() not in REGISTERS or not folder.settings.exists()
    ]
    paths += [folder.report(period.previous), *loose, *(own for path in loose for own in files_in(path).values())]
    return digest((period, federation.given.lang, [stamp_of(path) for path in paths if path.exists()]))


def month_stamp(federation: Federation, period: Month) -> str:
    """Changes with anything that the month rests on."""
    folder = federation.folder
    small = [
        folder.events(period) / ANSWERS,
        folder.settings,
        federation.own_rules,
        *folder.registers(),
    ]
    contents = [hashlib.sha256(path.read_bytes()).digest() for path in small if path and path.is_file()]
    return digest((_files_stamp(federation, period), contents))


def _urgency(file: FileRead) -> tuple[bool, bool]:
    """Files to be mended come first, and then those with questions."""
    errors = [problem for problem in file.problems if problem.is_error]
    return all(problem.question for problem in errors), not errors


@dataclass(frozen=True)
class Shelved:
    """A month's files as they were read."""

    stamp: str
    inputs: Inputs


@dataclass(frozen=True)
class WorkedMonth:
    period: Month
    stamp: str
    names: list[str]  # of the files in its folder
    checked: Checked
    shelved: Shelved

    @property
    def errors(self) -> list[Problem]:
        return self.checked.problems.errors

    @cached_property
    def questions(self) -> list[Problem]:
        return [own for own in condensed(self.errors, each_question=True) if own.question or own.amendments]

    @cached_property
    def faults(self) -> list[Problem]:
        """The errors that no answer settles."""
        return condensed(own for own in self.errors if not (own.question or own.amendments))

    @property
    def answers(self) -> list[Decision]:
        return self.checked.job.inputs.decisions

    @property
    def earlier_answers(self) -> list[Decision]:
        """The carried ones that this month used."""
        return (
            [own for own in self.checked.month.resolved.decisions_used if own.carried_over]
            if self.checked.month
            else []
        )

    @cached_property
    def events(self) -> list[EventRead]:
        return events_read(self.checked.month.resolved) if self.checked.month else []

    def crosstable(self, event: EventRead) -> CrosstableRead:
        assert self.checked.month
        return crosstable_read(self.checked.month.resolved, event.number)

    def file_holding(self, file: str) -> str:
        """Of the folder's files, the zip or mail that it came in, or else itself."""
        return next((name for name in map(str, PurePosixPath(file).parents) if name in self.names), file)

    @cached_property
    def files(self) -> list[FileRead]:
        inputs, events, problems = self.checked.job.inputs, defaultdict(list), defaultdict(list)
        for event in self.events:
            events[self.file_holding(inputs.games.events[event.number].where.file)].append(event)
        for problem in condensed(self.checked.problems, each_question=True):
            problems[self.file_holding(problem.where.file)].append(problem)
        roles = {own.name: own.role for own in inputs.files}
        left_out = [own for own in inputs.decisions if own.kind is Answer.LEAVE_OUT_EVENT]
        found = [
            FileRead(
                name, roles.get(name), events[name], problems[name], any(names_file(own, name) for own in left_out)
            )
            for name in self.names
            if name != ANSWERS or any(own.is_error for own in problems[name])
        ]
        return sorted(found, key=_urgency)

    @cached_property
    def for_fide(self) -> FideReports:
        job = self.checked.job
        return FideReports(job.options, job.inputs, rates_as_fide=not job.rules.checksum)

    @cached_property
    def report(self) -> MonthReport | None:
        """None while there are errors."""
        checked = self.checked
        if checked.month is None or self.errors:
            return None
        return make_report(checked.month, checked.job.rules, checked.problems.found, checked.job.inputs.files)


def work_month(
    federation: Federation, period: Month, progress: Progress, shelved: Shelved | None = None
) -> WorkedMonth:
    """`shelved` is used in place of the files, if they are still the same."""
    stamp, files_stamp = month_stamp(federation, period), _files_stamp(federation, period)
    names, answers = list(MonthFolder(federation.folder, period).files()), federation.folder.events(period) / ANSWERS
    options = replace(federation.month_options(period, []), progress=progress)
    rules = federation.rules_as_published(period) or (load_rules(options.rules_file) if options.rules else None)
    files_stamp += rules.printed_rating if rules else ""
    if not shelved or shelved.stamp != files_stamp:
        context = reading_context(options)
        lists = federation.lists_before(period, context.problems)
        shelved = Shelved(files_stamp, read_inputs(replace(options, lists=lists), context, rules, [answers]))
    inputs = with_decisions(shelved.inputs, answers, options) if answers.is_file() else shelved.inputs
    checked = check_inputs(options, inputs, rules)
    if checked.month and period >= max(federation.folder.months(), default=period):
        checked.problems.found += federation.register_problems(checked.month.resolved.field.players.id)
    return WorkedMonth(period, stamp, names, checked, shelved)
