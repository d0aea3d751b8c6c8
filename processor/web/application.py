"""Puts the pages together, and says what is shown when one cannot be."""

import mimetypes
from pathlib import Path
from typing import Any

import jinja2
from flask import Flask, g, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.routing import BaseConverter, ValidationError
from werkzeug.wrappers import Response

from processor.jobs.federation.players import player_names
from processor.model.codes import RATING_TYPES
from processor.model.decisions import DecisionKind
from processor.model.federation import StaleCause
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, as_refusal, condense_problems, refusal
from processor.resources import language_codes, setting
from processor.text.code_pages import offered_code_pages
from processor.text.language import Language, language_texts
from processor.text.names.similarity import mark_differing_words
from processor.text.wording import cause_phrase, describe_months, problem_message
from processor.web import paging
from processor.web.guard import max_upload_bytes
from processor.web.pages import (
    answers,
    calculators,
    code_pages,
    corrections,
    home,
    month,
    own_rules,
    players,
    public,
    start,
    trf,
)
from processor.web.request_context import (
    AppState,
    app_state,
    current_language,
    redirect_to,
    referrer_url,
)
from processor.web.tasks import StillWorking

_MOST_FILES = 5000


class _MonthInAddress(BaseConverter):
    regex = r"\d{4}-\d\d"

    def to_python(self, value: str) -> Month:
        if not (found := Month.parse(value)):
            raise ValidationError
        return found


def make_app(folder: Path | None) -> Flask:
    app = Flask(__package__)
    app.extensions["state"] = AppState(folder)
    app.config.update(MAX_CONTENT_LENGTH=max_upload_bytes(), MAX_FORM_PARTS=_MOST_FILES)
    app.url_map.converters["month"] = _MonthInAddress
    for part in (
        start,
        home,
        month,
        answers,
        code_pages,
        corrections,
        players,
        public,
        own_rules,
        trf,
    ):
        app.register_blueprint(part.pages)
    app.register_blueprint(calculators.pages)
    app.register_blueprint(calculators.pages_in_federation)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": False}
    # Windows takes these from its registry, where other programs may have spoilt them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.jinja_env.undefined = jinja2.StrictUndefined
    app.jinja_env.globals.update(
        say=_say,
        show=lambda value: current_language().format_value(value),
        message=_message,
        for_arbiter=lambda problem: problem_message(problem, current_language()),
        mark_differing_words=mark_differing_words,
        code_page_name=_code_page_name,
        cause_words=_cause_words,
        describe_months=describe_months,
        current_url=paging.current_url,
        paginate=paging.paginate,
        RATING_TYPES=RATING_TYPES,
        DecisionKind=DecisionKind,
        languages={code: Language(code)("app.language_name") for code in language_codes()},
    )
    app.jinja_env.tests["problem"] = lambda value: isinstance(value, Problem)
    app.context_processor(_for_every_page)
    app.register_error_handler(Exception, _failed)
    return app


def _say(key: str, /, **details: Any) -> str:
    return current_language()(key, **details)


def _message(problem: Problem) -> str:
    """With what to click, which a message for the arbiter leaves out."""
    say, hint = current_language(), f"app_hint.{problem.code}"
    message = problem_message(problem, say)
    return f"{message} {say(hint)}" if hint in language_texts(say.code) else message


def _code_page_name(code_page: str) -> str:
    """`--encoding` may name one that the app does not offer, and so has no words for."""
    return _say(f"code_page.{code_page}") if code_page in offered_code_pages() else code_page


def _cause_words(cause: StaleCause) -> str:
    names = player_names(g.federation, cause.players[: current_language().max_names])
    return current_language().format_value(cause_phrase(cause, names))


def _for_every_page() -> dict[str, Any]:
    notices = app_state().notices.get(request.args.get("said", ""), [])
    return {"lang": current_language().code, "federation": g.get("federation"), "notices": notices}


def _failed(error: Exception) -> Response | tuple[str, int]:
    if isinstance(error, StillWorking):
        return render_template("working.html", step=error.step), 202
    if isinstance(error, RequestEntityTooLarge):
        error = refusal(
            "over-limit",
            limit=phrase("limit.upload", limit=setting("limits", "workbook_megabytes")),
        )
    if isinstance(error, HTTPException):
        return render_template("failed.html", problems=[]), error.code or 400
    problems = condense_problems(
        problem for problem in as_refusal(error).problems if problem.is_error
    )
    if request.method == "POST":
        return redirect_to(referrer_url(), *problems)
    return render_template("failed.html", problems=problems), 500 if problems[
        0
    ].code == "program-fault" else 409
