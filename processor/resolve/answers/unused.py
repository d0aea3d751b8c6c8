"""Answers that did nothing, or may have done more than was meant."""

from collections.abc import Collection

from processor.model.decisions import Decision
from processor.model.problems import Remedy, RemedyKind
from processor.resolve.answers.targets import decision_key, files_matching_basename
from processor.resolve.context import MonthContext
from processor.resolve.decisions import describe_decision


def check_decisions_used(files: Collection[str], context: MonthContext) -> None:
    """`files` are the month's event files, with those in zips and mails."""

    def tell(code: str, decision: Decision, **details: object) -> None:
        path = f"{context.period}/{decision.location.file}"
        undo = Remedy(RemedyKind.UNDO, path, context.period, decision_key(decision))
        context.error_if_open(
            code,
            decision.location,
            None,
            undo,
            answer=decision,
            **describe_decision(decision),
            **details,
        )

    for decision in context.decisions.unused():
        tell("stale-decision", decision)
    for decision in context.decisions.for_other_months:
        tell("decision-of-other-month", decision, month=decision.period)
    for decision in context.decisions.used:
        if (
            not decision.is_carried_over
            and len(fitted := files_matching_basename(decision, files)) > 1
        ):
            tell("decision-which-file", decision, files=fitted)
