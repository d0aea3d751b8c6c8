"""Makes a draft of each list that is not published yet, from the draft before it.

Drafts are held in memory only. One is made again when anything that it rests on has changed.
"""

import tempfile
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from processor.archive.federation.folder import report_name
from processor.archive.saving import OutputPaths, save_report
from processor.jobs.drafts.assumptions import check_with_assumptions
from processor.jobs.drafts.reading import (
    events_digest,
    lists_digest,
    read_without_answers,
    with_answers,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.month import CheckResult
from processor.jobs.reading import read_list_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.model.decisions import DecisionKind
from processor.model.federation import rows_in_force
from processor.model.inputs import Inputs
from processor.model.months import Month
from processor.model.options import ListArgument, Upload, no_progress
from processor.model.phrase import phrase
from processor.model.problems import Problem, Severity, condense_by_severity, refusal
from processor.report.month import make_report
from processor.text.digest import short_digest
from processor.text.language import Language


@dataclass(frozen=True)
class DraftMonth:
    period: Month
    digest: str  # This covers all that it rests on.
    errors: list[Problem]
    warnings: list[Problem]
    report: Upload | None  # This is None if the month's lists are too faulty to go on.
    names_by_id: dict[str, str]  # These are the players whom the month's answers name by ID.


@dataclass
class _Cache:
    drafts: dict[Month, DraftMonth] = field(default_factory=dict)
    # These were read after a draft. Each has the digest of its events, and lacks that draft's list.
    inputs: dict[Month, tuple[str, Inputs]] = field(default_factory=dict)


@lru_cache(maxsize=1)
def _cache_for(_folder: Path) -> _Cache:
    return _Cache()


def follows_open_month(federation: Federation, period: Month) -> bool:
    """Says whether a month can be checked only against a draft."""
    folder = federation.folder
    return period.previous in folder.months() and not folder.report_path(period.previous).exists()


def unsettled_months(federation: Federation) -> list[Month]:
    """Returns the months from the first that is open, or must be made again, to the last."""
    status = folder_status(federation)
    first = min([*status.open_months, *status.blocking_months], default=None)
    return [month for month in federation.folder.months() if first and month >= first]


def make_drafts(federation: Federation, last: Month | None = None) -> list[DraftMonth]:
    """Returns the drafts up to `last`, or up to one from which no later month can be checked."""
    federation = federation.fresh_copy()
    periods = [month for month in unsettled_months(federation) if not last or month <= last]
    drafts: list[DraftMonth] = []
    for period in periods:
        step = phrase("import.step_checking", period=period, done=len(drafts), count=len(periods))
        federation.options.progress(step)
        previous = drafts[-1] if drafts else None
        drafts.append(_draft_month(federation.with_progress(no_progress), period, previous))
        if not drafts[-1].report:
            break
    return drafts


def read_after_draft(federation: Federation, period: Month) -> Inputs:
    """Reads a month but for its answers, with a draft of the list before it."""
    previous = make_drafts(federation, last=period.previous)[-1]
    if not previous.report:
        raise refusal("earlier-month-faulty", month=previous.period)
    return _read_after(federation, period, previous.report)


def read_month_events(federation: Federation, period: Month) -> Inputs:
    """Reads a month for its events alone, which needs no draft."""
    digest, inputs = _cache_for(federation.folder.path).inputs.get(period, ("", None))
    if inputs and digest == events_digest(federation, period):
        return inputs
    return read_without_answers(federation, period, lists=[])


def _read_after(federation: Federation, period: Month, report: Upload) -> Inputs:
    cache = _cache_for(federation.folder.path)
    digest = events_digest(federation, period)
    cached_digest, inputs = cache.inputs.get(period, ("", None))
    if not inputs or cached_digest != digest:
        inputs = read_without_answers(federation, period, [ListArgument(report)])
        cache.inputs[period] = (digest, replace(inputs, lists=inputs.lists[1:]))
        return inputs
    context = reader_context_for(federation.reading_options)
    lists, _ = read_list_file(Document(make_source(report, context), context), None, context)
    return replace(inputs, lists=[*lists, *inputs.lists])


def _draft_month(federation: Federation, period: Month, previous: DraftMonth | None) -> DraftMonth:
    rules = federation.rules_for(period)
    lists = [] if previous else federation.lists_before(period)
    digest = short_digest(
        (
            previous.digest if previous else lists_digest(lists),
            period,
            federation.month_digests(period),
            federation.folder.report_path(period).exists(),
            rules.checksum,
            federation.rating_settings,
            federation.lessons,
            rows_in_force(federation.register_rows, period),
        )
    )
    cache = _cache_for(federation.folder.path)
    if period in cache.drafts and cache.drafts[period].digest == digest:
        return cache.drafts[period]

    if previous and previous.report:
        inputs = _read_after(federation, period, previous.report)
    else:
        inputs = read_without_answers(federation, period, lists)
    options = replace(federation.month_options(period, lists=[]), is_in_app=True)
    errors, result = check_with_assumptions(
        options, with_answers(federation, period, inputs), rules
    )
    errors = [replace(error, period=period) for error in errors]
    warnings = condense_by_severity(result.problems, Severity.WARNING)
    draft = DraftMonth(
        period, digest, errors, warnings, _write_report(result), _names_in_answers(result)
    )
    # A file that Excel has open may be readable a moment later.
    if any(error.code == "cannot-open" for error in errors):
        cache.inputs.pop(period, None)
        return replace(draft, digest="")
    cache.drafts[period] = draft
    return draft


def _write_report(result: CheckResult) -> Upload | None:
    if not result.month:
        return None
    say = Language()
    report = make_report(result.month, result.job.rules, [], [], say)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, report_name(report.period))
        save_report(report, OutputPaths(workbook=path), say)
        return Upload(path.name, path.read_bytes())


def _names_in_answers(result: CheckResult) -> dict[str, str]:
    if not result.month:
        return {}
    ids = {decision.id for decision in result.job.inputs.decisions}
    month = result.month.resolved
    players = month.identified.players
    names_by_id = dict(zip(players.id.tolist(), players.name.tolist(), strict=True))
    # The answered row may itself have brought the player a real ID.
    for decision in month.decisions_to_carry_over:
        if decision.kind is DecisionKind.SAME_PERSON:
            names_by_id[decision.id] = names_by_id.get(decision.value, "")
    return {player_id: names_by_id[player_id] for player_id in ids & names_by_id.keys()}
