"""A month's questions, and the officer's answers."""

from collections import defaultdict
from dataclasses import replace

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import answering
from processor.jobs.federation.month_check import CheckedMonth
from processor.jobs.federation.status import folder_stamp
from processor.model.decisions import NO_TIME_CONTROL, Decision, DecisionKind, Suggestion
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, refusal
from processor.web.pages.month import month_page, status_with, worked
from processor.web.request_context import (
    came_from,
    federation,
    federation_pages,
    go,
    language,
    state,
    typed,
)

pages = federation_pages("answers")


def _by_kind(month: CheckedMonth) -> dict[str, list[Problem]]:
    kinds = defaultdict(list)
    for problem in month.questions:
        kinds[problem.code].append(problem)
    return kinds


@pages.get("/<month:period>/questions")
def questions(period: Month) -> ResponseReturnValue:
    status_with(period)
    month = worked(period)
    optional = [own for own in month.checked.problems if own.can_be_answered and not own.is_error]
    answers = month.answers[::-1]
    return month_page(
        "questions.html", period, kinds=_by_kind(month), optional=optional, answers=answers
    )


def _kind(word: str) -> DecisionKind:
    return DecisionKind(word) if word in list(DecisionKind) else abort(400)


def _typed_decision() -> Decision:
    return Decision(
        kind=_kind(typed("kind")),
        name=typed("name"),
        id=typed("id"),
        event=typed("event"),
        number=request.form.get("number", 0, type=int),
        round=typed("round"),
        opponent=typed("opponent"),
        type=typed("type"),
        value=typed("value"),
        reason=typed("reason"),
        file=request.form.get("file", ""),
        game=request.form.get("game", 0, type=int),
    )


def _give(period: Month, answers: list[Decision]) -> None:
    answering.give_answers(
        federation(), period, answers, state().shelves.get(federation().folder.path)
    )


@pages.post("/<month:period>/answer")
def answer(period: Month) -> ResponseReturnValue:
    status_with(period)
    _give(period, [_typed_decision()])
    return go(came_from(), phrase("app.answered"))


@pages.post("/<month:period>/answer-all")
def answer_all(period: Month) -> ResponseReturnValue:
    """Those of one kind that the officer was looking at, and no others."""
    status_with(period)
    if typed("stamp") != folder_stamp(federation()):
        return go(came_from(), phrase("app.look_again"))
    decisions = []
    for problem in _by_kind(worked(period))[typed("code")]:
        if (ask := problem.question) and (
            chosen := Suggestion(_kind(typed("kind"))) if typed("kind") else ask.suggestion
        ):
            reason = (
                language()(f"reason.{problem.code}")
                if chosen.kind is DecisionKind.LEAVE_OUT_EVENT
                else ""
            )
            decisions.append(replace(ask.answered(chosen), reason=reason))
    _give(period, decisions)
    return go(came_from(), phrase("app.answered_all", count=len(decisions)))


@pages.post("/<month:period>/event")
def correct_event(period: Month) -> ResponseReturnValue:
    """Only what the officer has changed becomes an answer."""
    status_with(period)
    kinds = (DecisionKind.TYPE, DecisionKind.START, DecisionKind.END, DecisionKind.TIME_CONTROL)
    changed = {
        kind for kind in kinds if typed(kind) != typed(f"was-{kind}") and kind in request.form
    }
    if not changed:
        return go(came_from(), phrase("app.nothing_changed"))
    for kind in (DecisionKind.TYPE, DecisionKind.START, DecisionKind.END):
        if kind in changed and not typed(kind):
            raise refusal("cannot-be-blank", column=phrase(f"column.{kind}"))
    if changed & {DecisionKind.START, DecisionKind.END}:
        changed |= {kind for kind in (DecisionKind.START, DecisionKind.END) if typed(kind)}
    values = {kind: typed(kind) or NO_TIME_CONTROL for kind in kinds if kind in changed}
    _give(
        period,
        [Decision(kind, event=typed("event"), value=value) for kind, value in values.items()],
    )
    return go(came_from(), phrase("app.saved"))


@pages.post("/<month:period>/undo")
def undo(period: Month) -> ResponseReturnValue:
    status_with(period)
    is_undone = answering.undo_answer(federation(), period, typed("file"), typed("key"))
    return go(came_from(), phrase("app.undone" if is_undone else "app.undone_already"))


@pages.post("/<month:period>/amend")
def amend(period: Month) -> ResponseReturnValue:
    """Takes this month's corrections of earlier ones to those months."""
    status_with(period)
    by_month = defaultdict(list)
    for problem in worked(period).errors:
        for own in problem.amendments:
            by_month[own.period].append(own.decision)
    for earlier, decisions in by_month.items():
        status_with(earlier)
        _give(earlier, decisions)
    return go(url_for("corrections.preview"))
