"""`replay`: a federation's months in order, each from the report before it."""

import filecmp
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pandas as pd

from processor import pipeline
from processor.jobs.compare import compare, read_side
from processor.loaders.contents import of_file
from processor.loaders.context import Context
from processor.loaders.sources import is_hidden, single
from processor.loaders.vocabulary import Vocabulary
from processor.months import month_text, parse_month
from processor.options import Options, Table
from processor.problems import Problem, Problems, Refusal, Where, refusal
from processor.writers.atomic import Output
from processor.writers.outputs import report_name, write_outputs
from processor.writers.terminal import summary_lines

REPORTS, REPLACED = "reports", "replaced"


@dataclass(frozen=True)
class Made:
    period: int
    fresh: Path  # the new report, not yet published
    target: Path
    state: str  # new, same, differs, or unreadable (the published one)
    differences: pd.DataFrame | None
    problems: list[Problem]
    summary: list[str]

    @property
    def outdated(self) -> bool:
        return self.state in ("differs", "unreadable")


def _published(folder: Path, period: int) -> Path:
    """Where the officer keeps a month's report, or else where it is to go."""
    places = [folder / REPORTS, folder, folder / month_text(period)]
    return next((place for place in places if (place / report_name(period)).exists()), places[0]) / report_name(period)


def _months(folder: Path, start: int) -> list[int]:
    if not folder.is_dir():
        raise refusal("not-found", Where(str(folder)))
    months = sorted(month for path in folder.iterdir() if path.is_dir() and (month := parse_month(path.name)))
    if not months or (start and start not in months):
        raise refusal("no-month-folders", Where(str(folder)), month=month_text(start) or "2026-01")
    if missing := sorted(set(range(months[0], months[-1])) - set(months)):
        raise refusal("month-missing", Where(str(folder)), months=list(map(month_text, missing)))
    return months


def _opening_lists(folder: Path, months: list[int], options: Options, problems: Problems) -> list[tuple[int, Table]]:
    """The lists that lie beside the month folders. One whose name begins with a month is that month's."""
    found: list[tuple[int, Table]] = []
    context = Context(Vocabulary(options.vocabulary), encoding=options.encoding, language=options.lang)
    published = {report_name(month) for month in months}
    for path in sorted(folder.iterdir()):
        ours = path.name in (*published, REPORTS) or (path.is_dir() and parse_month(path.name))
        if ours or is_hidden(path) or path.suffix.lower() in (".md", ".toml"):
            continue
        try:
            contents = of_file(single(path, context), context)
            is_list = contents.kind in ("report", "fide_list") or bool(contents.having("list"))
        except Refusal as refused:
            is_list = refused.problems[0].code != "no-games"  # a damaged list must stop the run
        if is_list:
            found.append((parse_month(path.name[:7]) or 0, path))
        else:
            problems.warn("replay-passed-over", Where(path.name))
    if not found:
        raise refusal("no-opening-list", Where(str(folder)))
    return found


def _against_published(fresh: Path, target: Path, options: Options) -> tuple[str, pd.DataFrame | None]:
    if not target.exists():
        return "new", None
    if filecmp.cmp(fresh, target, shallow=False):
        return "same", None
    try:
        published, new = (read_side(path, options, Problems()) for path in (target, fresh))
        return "differs", compare(published, new, options.federation).differences
    except Refusal:
        return "unreadable", None


@contextmanager
def make_all(
    folder: Path, start: int, options: Options, watching: AbstractContextManager[Callable[..., None]]
) -> Iterator[list[Made]]:
    """Makes every report in a temporary folder. Nothing in `folder` is touched."""
    months, notes = _months(folder, start), Problems()
    if start > months[0]:
        lists: list[tuple[int, Table]] = [(0, _published(folder, start - 1))]
    else:
        lists = list(options.lists) or _opening_lists(folder, months, options, notes)
    made: list[Made] = []
    with tempfile.TemporaryDirectory() as scratch:
        with watching as progress:
            for period in [month for month in months if month >= start]:
                progress("month", period=month_text(period))
                made.append(_make(folder, replace(options, lists=lists, period=period), Path(scratch)))
                lists = [(0, made[-1].fresh)]
        made[0].problems.extend(notes)
        yield made


def _make(folder: Path, options: Options, scratch: Path) -> Made:
    period = options.period
    try:
        results = pipeline.rate(replace(options, events=[folder / month_text(period)], adopt_companions=True))
    except Refusal as refused:
        stopped = Problem("error", "replay-stopped", Where(), {"month": month_text(period)})
        raise Refusal(*(_within(problem, period, folder) for problem in refused.problems), stopped) from refused
    fresh, target = scratch / report_name(period), _published(folder, period)
    write_outputs(results, fresh)
    problems = [_within(problem, period, folder) for problem in results.month.problems]
    return Made(period, fresh, target, *_against_published(fresh, target, options), problems, summary_lines(results))


def _within(problem: Problem, period: int, folder: Path) -> Problem:
    file = f"{month_text(period)}/{problem.where.file}".rstrip("/")
    return replace(problem, where=replace(problem.where, file=file)) if (folder / file).exists() else problem


def publish(folder: Path, made: list[Made]) -> Path | None:
    """Puts all the reports in place or none. Gives the folder that keeps the ones replaced."""
    outdated = [month for month in made if month.outdated]
    kept = next(path for number in count(1) if not (path := folder / REPORTS / REPLACED / str(number)).exists())
    with Output() as output:
        for month in outdated:
            shutil.copyfile(month.target, output.file(kept / month.target.name))
        for month in made:
            if month.state != "same":
                shutil.copyfile(month.fresh, output.file(month.target))
    return kept if outdated else None
