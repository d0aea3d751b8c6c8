"""Reports decisions that did nothing, or that may have done more than was meant."""

from collections.abc import Collection

from processor.model.decisions import Decision
from processor.model.problems import Remedy, RemedyKind
from processor.resolve.answers.targets import decision_key, files_matching_basename
from processor.resolve.context import MonthContext
from processor.resolve.decisions import describe_decision


def check_decisions_used(files: Collection[str], context: MonthContext) -> None:
    """Reports each decision that fitted nothing, is for another month, or fits several files.

    `files` are the month's event files, including those in zips and mails.
    """
    for decision in context.decisions.unused():
        _report_with_undo("stale-decision", decision, context)
    for decision in context.decisions.for_other_months:
        _report_with_undo("decision-of-other-month", decision, context, month=decision.period)
    for decision in context.decisions.used:
        if decision.is_carried_over:
            continue
        matching_files = files_matching_basename(decision, files)
        if len(matching_files) > 1:
            _report_with_undo("decision-which-file", decision, context, files=matching_files)


def undo_remedy(decision: Decision, context: MonthContext) -> Remedy:
    path = f"{context.period}/{decision.location.file}"
    return Remedy(RemedyKind.UNDO, path, context.period, decision_key(decision))


def _report_with_undo(
    code: str, decision: Decision, context: MonthContext, **details: object
) -> None:
    undo = undo_remedy(decision, context)
    details = {"answer": decision, **describe_decision(decision), **details}
    context.error_if_unpublished(code, decision.location, None, undo, **details)
