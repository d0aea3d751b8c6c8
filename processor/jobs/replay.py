"""`replay`: a federation's months in order, each from the report before it."""

import filecmp
import tempfile
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from processor.archive.folder import FederationFolder, report_name
from processor.archive.saving import Targets, save_report
from processor.archive.stored import is_report
from processor.jobs.compare import compare_lists
from processor.jobs.month import rate_month
from processor.jobs.reading import reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.document import Document
from processor.loaders.reader import Holds
from processor.loaders.registry import recognise
from processor.model.months import Month
from processor.model.options import GivenList, Options, no_progress
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable
from processor.text.language import Language


class ReportState(StrEnum):
    """A report just made, against the published one."""

    NEW = "new"
    SAME = "same"
    DIFFERS = "differs"
    DETAILS = "details"  # it differs, but in no rating
    UNREADABLE = "unreadable"  # the published one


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


def replay_folder(path: Path, options: Options, start: Month | None = None, may_replace: bool = False) -> Replayed:
    """Every report is first made in a temporary folder, so that a failure in any month leaves them all."""
    folder, notes = FederationFolder(path), Problems()
    months = folder.months(start)
    if start and start > months[0]:
        lists, months = [GivenList(folder.report(start.previous))], months[months.index(start) :]
    else:
        lists = list(options.lists) or _opening_lists(folder, options, notes)
    made, fresh = [], {}
    with tempfile.TemporaryDirectory() as scratch:
        for period in months:
            options.progress(phrase("progress.month", period=period))
            fresh[period] = Path(scratch) / report_name(period)
            made.append(_make(folder, period, replace(options, lists=lists), fresh[period]))
            lists = [GivenList(fresh[period])]
        made[0].problems.extend(notes)
        changed = [month for month in made if month.state is not ReportState.SAME]
        if not may_replace and any(month.state is not ReportState.NEW for month in changed):
            return Replayed(made, published=False)
        return Replayed(made, published=True, kept=folder.publish({own.period: fresh[own.period] for own in changed}))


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


def _make(folder: FederationFolder, period: Month, options: Options, fresh: Path) -> Made:
    def within(problem: Problem) -> Problem:
        file = f"{period}/{problem.where.file}".rstrip("/")
        return replace(problem, where=replace(problem.where, file=file)) if (folder.path / file).exists() else problem

    options = replace(
        options, period=period, events=[folder.events(period)], adopt_companions=True, progress=no_progress
    )
    try:
        report = rate_month(options)
    except Refusal as refused:
        stopped = refusal("replay-stopped", month=period)
        raise Refusal(*map(within, refused.problems), *stopped.problems) from refused
    save_report(report, Targets(workbook=fresh), Language(options.lang))
    target = folder.report(period)
    state, differences = _against_published(fresh, target, options)
    return Made(period, target, state, differences, list(map(within, report.problems)), report.summary)


def _against_published(fresh: Path, target: Path, options: Options) -> tuple[ReportState, DifferencesTable]:
    if not target.exists():
        return ReportState.NEW, DifferencesTable()
    if filecmp.cmp(fresh, target, shallow=False):
        return ReportState.SAME, DifferencesTable()
    try:
        differences = compare_lists(target, fresh, options).differences
    except Refusal:
        return ReportState.UNREADABLE, DifferencesTable()
    return ReportState.DIFFERS if len(differences) else ReportState.DETAILS, differences
