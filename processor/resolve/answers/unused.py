"""Answers that did nothing, or may have done more than was meant."""

from collections.abc import Collection

from processor.model.decisions import Decision
from processor.model.problems import Remedy, RemedyKind
from processor.resolve.answers.targets import answer_key, namesake_files
from processor.resolve.context import MonthContext
from processor.resolve.decisions import described


def check_answers_used(files: Collection[str], context: MonthContext) -> None:
    """`files` are the month's event files, with those in zips and mails."""

    def tell(code: str, decision: Decision, **details: object) -> None:
        path = f"{context.period}/{decision.where.file}"
        undo = Remedy(RemedyKind.UNDO, path, context.period, answer_key(decision))
        context.unaccounted(
            code, decision.where, None, undo, answer=decision, **described(decision), **details
        )

    for decision in context.decisions.unused():
        tell("stale-decision", decision)
    for decision in context.decisions.of_other_months:
        tell("decision-of-other-month", decision, month=decision.period)
    for decision in context.decisions.used:
        if not decision.carried_over and len(fitted := namesake_files(decision, files)) > 1:
            tell("decision-which-file", decision, files=fitted)
