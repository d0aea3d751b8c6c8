"""The files that the officer has left out. They are not read, so they bear on nothing."""

from collections.abc import Collection, Sequence

from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.inputs import Inputs
from processor.model.months import Month
from processor.model.problems import Problems
from processor.resolve.answers.targets import applies_to_file, file_of_address, pin_to_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import Decisions, describe_decision

# Without one of these, another copy of the event could be rated against the officer's word.
_KINDS_THAT_REACH_COPIES = (*GAME_DECISIONS, DecisionKind.LEAVE_OUT_EVENT)


def find_left_out_files(
    inputs: Inputs, other_decisions: Sequence[Decision], period: Month | None
) -> frozenset[str]:
    """Returns the files to leave unread, given a first reading of them all."""
    # A list may lie among the events too.
    files = {*inputs.event_files, *(file.name for file in inputs.files)}
    decisions = [
        pin_to_file(decision, files)
        for decision in (*inputs.decisions, *other_decisions)
        if decision.kind is DecisionKind.LEAVE_OUT_FILE
    ]
    return frozenset(
        file
        for decision in Decisions([], decisions, period, Problems()).in_force
        for file in _files_named(decision, files)
    )


def files_gone_with_their_events(inputs: Inputs, left_out_files: frozenset[str]) -> frozenset[str]:
    """Returns the left-out files but for those whose event lives on in another of its files."""
    origins = (event.origin for event in inputs.games.events)
    return left_out_files.difference(
        *(origin.files for origin in origins if not left_out_files.issuperset(origin.files))
    )


def is_dormant(decision: Decision, inputs: Inputs) -> bool:
    """Says whether a decision only waits for its left-out file to be taken back."""
    if decision.kind in (DecisionKind.LEAVE_OUT_FILE, *_KINDS_THAT_REACH_COPIES):
        return False
    files = (decision.file, file_of_address(decision.other_copy))
    return not inputs.files_of_absent_events.isdisjoint(files)


def account_for_left_out_files(inputs: Inputs, context: MonthContext) -> None:
    """Marks the decisions that the reading obeyed as used, and notes the files in the report."""
    decisions = context.decisions
    for decision in decisions.of_kind(DecisionKind.LEAVE_OUT_FILE):
        files = _files_named(decision, inputs.left_out_files)
        if not files:
            continue
        decisions.mark_used(decision)
        # Last month's sheet, given again, must not drop this month's file of the same name.
        if month := decisions.earlier_month_by_reused.get(decision):
            context.problems.error(
                "decision-given-again",
                decision.location,
                **describe_decision(decision),
                month=month,
                period=context.period,
                names=files,
            )
    if inputs.left_out_files:
        context.problems.note("files-left-out", names=sorted(inputs.left_out_files))


def _files_named(decision: Decision, files: Collection[str]) -> list[str]:
    return sorted(file for file in files if applies_to_file(decision, file))
