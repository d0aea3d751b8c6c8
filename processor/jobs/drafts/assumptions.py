"""Checks a month as if its open questions were answered, so that the next can be checked too.

What is assumed is never saved, and no list is published with it.
"""

from dataclasses import replace
from typing import NamedTuple

from processor.jobs.month import CheckResult, check_inputs
from processor.model.decisions import Decision, DecisionKind, Question, Suggestion
from processor.model.inputs import Inputs
from processor.model.options import Options
from processor.model.problems import Problem
from processor.resources import setting
from processor.rules.editions import Rules

# Without a suggestion or a candidate, the first of these that a question offers is assumed.
_NEUTRAL_KINDS = (
    DecisionKind.RATED_PLAYER,
    DecisionKind.NEW_PLAYER,
    DecisionKind.SAME_EVENT,
    DecisionKind.START_FROM_FILES,
    DecisionKind.RE_ENTRY,
    DecisionKind.RATE_HERE,
    DecisionKind.PEOPLE,
)


class AssumedCheck(NamedTuple):
    errors: list[Problem]  # These are open, with the questions that the assumed answers led to.
    result: CheckResult


def check_with_assumptions(options: Options, inputs: Inputs, rules: Rules) -> AssumedCheck:
    """An event with an error that no answer settles is left out of the result."""
    result = check_inputs(options, inputs, rules)
    errors = result.problems.errors
    new_errors = errors
    for _ in range(setting("import", "most_assumed_rounds")):
        questions = [error.question for error in new_errors if error.question]
        assumed_decisions = list(filter(None, map(_assume_answer, questions)))
        if not assumed_decisions:
            break
        decisions = [replace(decision, period=options.period) for decision in assumed_decisions]
        inputs = replace(inputs, decisions=[*inputs.decisions, *decisions])
        result = check_inputs(options, inputs, rules)
        asked = {_subject(error.question) for error in errors if error.question}
        new_errors = [
            error
            for error in result.problems.errors
            if error.question and _subject(error.question) not in asked
        ]
        errors = [*errors, *new_errors]
    if result.problems.errors:
        result = check_inputs(replace(options, skip_invalid=True), inputs, rules)
    return AssumedCheck(errors, result)


def _subject(question: Question) -> object:
    """Returns what a question is about. A player is asked about once, whatever follows from it."""
    if question.person:
        return question.name, question.id
    return replace(question, suggestion=None)


def _assume_answer(question: Question) -> Decision | None:
    answer = question.suggestion
    # Taking a namesake for a newcomer would raise questions between the two in later months.
    if not answer and question.candidates and not question.number:
        answer = Suggestion(DecisionKind.IS, question.candidates[0].id)
    kind = next((kind for kind in _NEUTRAL_KINDS if kind in question.choices), None)
    if not answer and kind:
        answer = Suggestion(kind)
    return question.to_decision(answer) if answer else None
