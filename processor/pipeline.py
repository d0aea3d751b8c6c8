"""A period from files to tables: loaders, checks, engine, results. Writing them is the caller's choice."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from processor.checks.dates import read
from processor.language import Language
from processor.loaders.context import Context
from processor.loaders.inputs import load_inputs
from processor.loaders.vocabulary import Vocabulary
from processor.month import Job, Month, work_out
from processor.options import Options
from processor.problems import Problem
from processor.results import Results, tabulate
from processor.results.agreement import same_ratings
from processor.rules import load_rules


def rate(options: Options) -> Results:
    """Raises Refusal, with every problem found, if any is an error."""
    with collector_paused():
        job, month = check(options)
        month.problems.stop_on_errors()
        options.progress("tables")
        return tabulate(job, month, Language(options.lang))


def check(options: Options) -> tuple[Job, Month]:
    rules = load_rules(options.rules)
    context = Context(Vocabulary(options.vocabulary), encoding=options.encoding, language=options.lang)
    inputs = load_inputs(options, context)
    if not inputs.event_files and not context.problems.errors:
        (context.problems.warn if inputs.lists else context.problems.error)("no-events")
    job = Job(options, rules, context.vocabulary, inputs, context.problems.found)
    options.progress("rating")
    month = _with_dates_checked(job, frozenset())
    return job, _without_invalid(job, month) if options.skip_invalid else month


@contextmanager
def collector_paused() -> Iterator[None]:
    """A run makes millions of cells and no cycles; looking for them would take a third of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _with_dates_checked(job: Job, skipped: frozenset[int]) -> Month:
    """A date that reads two ways is an error only if rating it the other way gives something else."""
    month = work_out(job, skipped)
    others = {file: doubt.readings[1:] for file, doubt in month.doubts.items()}
    last = {file: readings[-1] for file, readings in others.items() if readings}
    # One run with every file read the other way usually shows that nothing depends on it.
    harmless = (
        len(last) > 1 and max(map(len, others.values())) == 1 and same_ratings(month, work_out(job, skipped, last))
    )
    for file, doubt in month.doubts.items():
        where, taken = (
            replace(doubt.example.where, events=doubt.events, game=-1),
            read(doubt.example, doubt.readings[0]),
        )
        matters = (
            r for r in others[file] if not harmless and not same_ratings(month, work_out(job, skipped, {file: r}))
        )
        if other := next(matters, None):
            ask = {"decision": "start", "event": job.inputs.games.events[doubt.events[0]].name}
            month.problems.error(
                "date-two-ways", where, ask, value=doubt.example.text, one=taken, other=read(doubt.example, other)
            )
        else:
            month.problems.warn("date-doubtful", where, value=doubt.example.text, taken=taken)
    return month


def _without_invalid(job: Job, month: Month) -> Month:
    """--skip-invalid: leaves out each event with an error, until none is left or an error is not an event's."""
    skipped: set[int] = set()
    causes: list[Problem] = []
    events = job.inputs.games.events
    while errors := month.problems.errors:
        if any(not error.where.events and error.where.file not in job.inputs.event_files for error in errors):
            break
        files = {error.where.file for error in errors if not error.where.events}
        skipped |= {n for error in errors for n in error.where.events} | {
            n for n, e in enumerate(events) if e.where.file in files
        }
        causes += errors
        job = replace(job, read_problems=[p for p in job.read_problems if p.where.events or p.where.file not in files])
        month = _with_dates_checked(job, frozenset(skipped))
    if len(skipped) == len(events):
        month.problems.found += causes  # nothing sound is left to rate
    else:
        month.problems.found += [replace(cause, severity="warning", skipped=True) for cause in causes]
    return month
