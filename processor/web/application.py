"""Assembles the Flask app: its pages, what its templates can use, and its error pages."""

import mimetypes
from collections.abc import Iterable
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
from processor.model.problems import Problem, as_refusal, condense_problems, refusal
from processor.resources import language_codes
from processor.text.code_pages import offered_code_pages
from processor.text.language import Language
from processor.text.names.similarity import mark_differing_words
from processor.text.wording import arbiter_message, cause_phrase, describe_months, officer_message
from processor.web import paging
from processor.web.guard import max_form_parts, max_upload_bytes, upload_limits
from processor.web.pages import (
    answers,
    calculators,
    code_pages,
    corrections,
    home,
    importing,
    lessons,
    month,
    own_rules,
    players,
    public,
    start,
    trf,
    typed_games,
)
from processor.web.pages.committee import reports
from processor.web.pages.people import duplicates, privacy, register, split, spreadsheet
from processor.web.request_context import (
    NOTICES_PARAMETER,
    AppState,
    app_state,
    current_language,
    redirect_to,
    referrer_url,
)
from processor.web.tasks import StillWorking, can_stop_at

_BLUEPRINTS = (
    start.pages,
    home.pages,
    month.pages,
    answers.pages,
    importing.pages,
    typed_games.pages,
    code_pages.pages,
    lessons.pages,
    corrections.pages,
    players.pages,
    duplicates.pages,
    split.pages,
    register.pages,
    spreadsheet.pages,
    reports.pages,
    public.pages,
    privacy.pages,
    own_rules.pages,
    trf.pages,
    calculators.pages,
    calculators.pages_in_federation,
)


class _MonthConverter(BaseConverter):
    """Reads a part of a URL, such as `2026-01`, as a Month."""

    regex = r"\d{4}-\d\d"

    def to_python(self, value: str) -> Month:
        period = Month.parse(value)
        if not period:
            raise ValidationError
        return period


def make_app(folder: Path | None) -> Flask:
    """Returns the app, which begins at the federation in `folder` if one is given."""
    app = Flask(__package__)
    app.extensions["state"] = AppState(folder)
    app.config.update(MAX_CONTENT_LENGTH=max_upload_bytes(), MAX_FORM_PARTS=max_form_parts())
    app.url_map.converters["month"] = _MonthConverter
    for blueprint in _BLUEPRINTS:
        app.register_blueprint(blueprint)
    # Windows takes these from its registry, where other programs may have spoilt them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    _configure_templates(app.jinja_env)
    app.context_processor(_common_page_context)
    app.register_error_handler(Exception, _handle_error)
    return app


def _configure_templates(environment: jinja2.Environment) -> None:
    environment.trim_blocks = True
    environment.lstrip_blocks = True
    environment.undefined = jinja2.StrictUndefined
    environment.add_extension("jinja2.ext.do")
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}
    environment.globals.update(
        say=_say,
        format_value=lambda value: current_language().format_value(value),
        format_number=lambda number: current_language().format_number(number),
        officer_message=lambda problem: officer_message(problem, current_language()),
        arbiter_message=lambda problem: arbiter_message(problem, current_language()),
        is_hidden=privacy.is_hidden,
        mark_differing_words=mark_differing_words,
        select_options=_select_options,
        code_page_name=_code_page_name,
        describe_cause=_describe_cause,
        describe_months=describe_months,
        current_url=paging.current_url,
        paginate=paging.paginate,
        RATING_TYPES=RATING_TYPES,
        DecisionKind=DecisionKind,
        language_names={code: Language(code)("app.language_name") for code in language_codes()},
    )
    environment.tests["problem"] = lambda value: isinstance(value, Problem)


def _say(key: str, /, **details: Any) -> str:
    say = current_language()
    return say(key, **details)


def _select_options(values: Iterable[str], key_prefix: str) -> list[tuple[str, str]]:
    """Pairs each value with its label, whose language key is the prefix and then the value."""
    return [(value, _say(f"{key_prefix}{value}")) for value in values]


def _code_page_name(code_page: str) -> str:
    # `--encoding` may name a code page that the app does not offer, and so has no words for.
    if code_page not in offered_code_pages():
        return code_page
    return _say(f"code_page.{code_page}")


def _describe_cause(cause: StaleCause) -> str:
    """Returns the words for why a published list is stale."""
    say = current_language()
    names = player_names(g.federation, cause.players[: say.max_names])
    return say.format_value(cause_phrase(cause, names))


def _common_page_context() -> dict[str, Any]:
    notices_token = request.args.get(NOTICES_PARAMETER, "")
    return {
        "language_code": current_language().code,
        "federation": g.get("federation"),
        "notices": app_state().notices_by_token.get(notices_token, []),
    }


def _handle_error(error: Exception) -> Response | tuple[str, int]:
    """Shows the progress of unfinished work, or else says what went wrong."""
    if isinstance(error, StillWorking):
        return render_template(
            "working.html", step=error.step, can_stop=can_stop_at(error.step)
        ), 202
    if isinstance(error, RequestEntityTooLarge):
        error = refusal("too-much-at-once", **g.get("upload_limits", upload_limits()))
    if isinstance(error, HTTPException):
        return render_template("failed.html", problems=[]), error.code or 400
    errors = condense_problems(
        problem for problem in as_refusal(error).problems if problem.is_error
    )
    if request.method == "POST":
        return redirect_to(referrer_url(), *errors)
    is_our_fault = any(problem.code == "program-fault" for problem in errors)
    status_code = 500 if is_our_fault else 409
    return render_template("failed.html", problems=errors), status_code
