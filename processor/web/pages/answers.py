"""A month's questions, and the officer's answers."""

from collections import defaultdict
from dataclasses import replace

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import answering
from processor.jobs.federation.month_check import CheckedMonth
from processor.jobs.federation.status import folder_digest
from processor.model.decisions import NO_TIME_CONTROL, Decision, DecisionKind, Suggestion
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, refusal
from processor.web.pages.month import load_checked_month, render_month_page, require_workable_month
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
)

pages = federation_blueprint("answers")


def _by_kind(month: CheckedMonth) -> dict[str, list[Problem]]:
    kinds = defaultdict(list)
    for problem in month.questions:
        kinds[problem.code].append(problem)
    return kinds


@pages.get("/<month:period>/questions")
def questions(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    optional = [
        own for own in month.check_result.problems if own.can_be_answered and not own.is_error
    ]
    answers = month.decisions[::-1]
    return render_month_page(
        "questions.html", period, kinds=_by_kind(month), optional=optional, answers=answers
    )


def _kind(word: str) -> DecisionKind:
    return DecisionKind(word) if word in list(DecisionKind) else abort(400)


def _typed_decision() -> Decision:
    return Decision(
        kind=_kind(request_value("kind")),
        name=request_value("name"),
        id=request_value("id"),
        event=request_value("event"),
        number=request.form.get("number", 0, type=int),
        round=request_value("round"),
        opponent=request_value("opponent"),
        type=request_value("type"),
        value=request_value("value"),
        reason=request_value("reason"),
        file=request.form.get("file", ""),
        game=request.form.get("game", 0, type=int),
    )


def _give(period: Month, answers: list[Decision]) -> None:
    answering.pin_and_add_decisions(
        current_federation(),
        period,
        answers,
        app_state().cached_inputs.get(current_federation().folder.path),
    )


@pages.post("/<month:period>/answer")
def answer(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    _give(period, [_typed_decision()])
    goes_to_files = request_value("then") == "files"
    next_url = url_for("month.files", period=period) if goes_to_files else referrer_url()
    return redirect_to(next_url, phrase("app.answered"))


@pages.post("/<month:period>/answer-all")
def answer_all(period: Month) -> ResponseReturnValue:
    """Those of one kind that the officer was looking at, and no others."""
    require_workable_month(period)
    if request_value("stamp") != folder_digest(current_federation()):
        return redirect_to(referrer_url(), phrase("app.look_again"))
    decisions = []
    for problem in _by_kind(load_checked_month(period))[request_value("code")]:
        if (ask := problem.question) and (
            chosen := Suggestion(_kind(request_value("kind")))
            if request_value("kind")
            else ask.suggestion
        ):
            reason = (
                current_language()(f"reason.{problem.code}")
                if chosen.kind is DecisionKind.LEAVE_OUT_EVENT
                else ""
            )
            decisions.append(replace(ask.to_decision(chosen), reason=reason))
    _give(period, decisions)
    return redirect_to(referrer_url(), phrase("app.answered_all", count=len(decisions)))


@pages.post("/<month:period>/event")
def correct_event(period: Month) -> ResponseReturnValue:
    """Only what the officer has changed becomes an answer."""
    require_workable_month(period)
    kinds = (DecisionKind.TYPE, DecisionKind.START, DecisionKind.END, DecisionKind.TIME_CONTROL)
    changed = {
        kind
        for kind in kinds
        if request_value(kind) != request_value(f"was-{kind}") and kind in request.form
    }
    if not changed:
        return redirect_to(referrer_url(), phrase("app.nothing_changed"))
    for kind in (DecisionKind.TYPE, DecisionKind.START, DecisionKind.END):
        if kind in changed and not request_value(kind):
            raise refusal("cannot-be-blank", column=phrase(f"column.{kind}"))
    if changed & {DecisionKind.START, DecisionKind.END}:
        changed |= {kind for kind in (DecisionKind.START, DecisionKind.END) if request_value(kind)}
    values = {kind: request_value(kind) or NO_TIME_CONTROL for kind in kinds if kind in changed}
    _give(
        period,
        [
            Decision(kind, event=request_value("event"), value=value)
            for kind, value in values.items()
        ],
    )
    return redirect_to(referrer_url(), phrase("app.saved"))


@pages.post("/<month:period>/undo")
def undo(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    is_undone = answering.undo_decision(
        current_federation(), period, request_value("file"), request_value("key")
    )
    return redirect_to(referrer_url(), phrase("app.undone" if is_undone else "app.undone_already"))


@pages.post("/<month:period>/amend")
def amend(period: Month) -> ResponseReturnValue:
    """Takes this month's corrections of earlier ones to those months."""
    require_workable_month(period)
    by_month = defaultdict(list)
    for problem in load_checked_month(period).errors:
        for own in problem.amendments:
            by_month[own.period].append(own.decision)
    for earlier, decisions in by_month.items():
        require_workable_month(earlier)
        _give(earlier, decisions)
    return redirect_to(url_for("corrections.preview"))
