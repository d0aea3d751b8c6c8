"""Shows a month's questions, and saves or undoes the officer's answers."""

from collections import defaultdict
from dataclasses import replace
from urllib.parse import quote

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import answering
from processor.jobs.federation.status import folder_digest
from processor.jobs.month_view.checked_month import CheckedMonth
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

# The form on an event's page has a field for each of these, named by the kind's value.
_EVENT_DATES = (DecisionKind.START_DATE, DecisionKind.END_DATE)
_REQUIRED_EVENT_DETAILS = (DecisionKind.TYPE, *_EVENT_DATES)
_EVENT_DETAILS = (*_REQUIRED_EVENT_DETAILS, DecisionKind.TIME_CONTROL)


def _questions_by_code(month: CheckedMonth) -> dict[str, list[Problem]]:
    questions_by_code = defaultdict(list)
    for problem in month.questions:
        questions_by_code[problem.code].append(problem)
    return questions_by_code


def _read_decision_kind() -> DecisionKind:
    value = request_value("kind")
    if value not in list(DecisionKind):
        abort(400)
    return DecisionKind(value)


def _read_decision() -> Decision:
    return Decision(
        kind=_read_decision_kind(),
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


def _save_decisions(period: Month, decisions: list[Decision]) -> None:
    federation = current_federation()
    cached_inputs = app_state().inputs_by_folder.get(federation.folder.path)
    answering.pin_and_add_decisions(federation, period, decisions, cached_inputs)


@pages.get("/<month:period>/questions")
def questions(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    optional_questions = [
        problem
        for problem in month.check_result.problems
        if problem.can_be_answered and not problem.is_error
    ]
    return render_month_page(
        "questions.html",
        period,
        questions_by_code=_questions_by_code(month),
        optional_questions=optional_questions,
        decisions_newest_first=month.decisions[::-1],
    )


@pages.post("/<month:period>/answer")
def answer(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    _save_decisions(period, [_read_decision()])
    goes_to_files = request_value("then") == "files"
    next_url = url_for("month.files", period=period) if goes_to_files else referrer_url()
    return redirect_to(next_url, phrase("app.answered"))


@pages.post("/<month:period>/answer-all")
def answer_all(period: Month) -> ResponseReturnValue:
    """Answers all the questions with one code, if they are still those that the officer saw."""
    require_workable_month(period)
    if request_value("stamp") != folder_digest(current_federation()):
        return redirect_to(referrer_url(), phrase("app.look_again"))
    questions_by_code = _questions_by_code(load_checked_month(period))
    decisions = []
    for problem in questions_by_code[request_value("code")]:
        if decision := _bulk_decision_for(problem):
            decisions.append(decision)
    _save_decisions(period, decisions)
    return redirect_to(referrer_url(), phrase("app.answered_all", count=len(decisions)))


def _bulk_decision_for(problem: Problem) -> Decision | None:
    """Returns the answer that the form gives to all, or else the question's suggested answer."""
    question = problem.question
    if not question:
        return None
    choice = question.suggestion
    if request_value("kind"):
        choice = Suggestion(_read_decision_kind(), value=request_value("value"))
    if not choice:
        return None
    say = current_language()
    needs_reason = choice.kind is DecisionKind.LEAVE_OUT_EVENT
    reason = say(f"reason.{problem.code}") if needs_reason else ""
    return replace(question.to_decision(choice), reason=reason)


@pages.post("/<month:period>/event")
def correct_event(period: Month) -> ResponseReturnValue:
    """Saves a decision for each of an event's details that the officer has changed."""
    require_workable_month(period)
    changed_kinds = {
        kind
        for kind in _EVENT_DETAILS
        if kind in request.form and request_value(kind) != request_value(f"was-{kind}")
    }
    if not changed_kinds:
        return redirect_to(referrer_url(), phrase("app.nothing_changed"))
    for kind in _REQUIRED_EVENT_DETAILS:
        if kind in changed_kinds and not request_value(kind):
            raise refusal("cannot-be-blank", column=phrase(f"column.{kind}"))
    # If either date was changed, both are saved.
    if changed_kinds.intersection(_EVENT_DATES):
        changed_kinds.update(kind for kind in _EVENT_DATES if request_value(kind))
    decisions = [
        Decision(kind, event=request_value("event"), value=request_value(kind) or NO_TIME_CONTROL)
        for kind in _EVENT_DETAILS
        if kind in changed_kinds
    ]
    _save_decisions(period, decisions)
    return redirect_to(referrer_url(), phrase("app.saved"))


@pages.post("/<month:period>/leave-out")
def leave_out_member(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    name = request.form.get("name", "")
    cards = load_checked_month(period).files
    if not any(member.name == name for card in cards for member in card.members):
        raise refusal("out-of-date")
    answering.leave_out_file(current_federation(), period, name)
    return redirect_to(_url_of_referring_card(), phrase("app.member_is_out", name=name))


def _url_of_referring_card() -> str:
    """Returns the page that made the request, at the card whose button was pressed, if one was."""
    anchor = request_value("card")
    return f"{referrer_url()}#{quote(anchor)}" if anchor else referrer_url()


@pages.post("/<month:period>/undo")
def undo(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    is_undone = answering.undo_decision(
        current_federation(), period, request_value("file"), request_value("key")
    )
    notice = phrase("app.undone" if is_undone else "app.undone_already")
    return redirect_to(_url_of_referring_card(), notice)


@pages.post("/<month:period>/amend")
def amend(period: Month) -> ResponseReturnValue:
    """Saves this month's corrections of earlier months as decisions in those months."""
    status = require_workable_month(period)
    decisions_by_period = defaultdict(list)
    for problem in load_checked_month(period).errors:
        for amendment in problem.amendments:
            decisions_by_period[amendment.period].append(amendment.decision)
    for earlier_period, decisions in decisions_by_period.items():
        require_workable_month(earlier_period)
        _save_decisions(earlier_period, decisions)
    if decisions_by_period.keys().isdisjoint(status.published_months):
        return redirect_to(referrer_url(), phrase("app.answered"))
    return redirect_to(url_for("corrections.preview"))
