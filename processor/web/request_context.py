"""What every page needs: the app's memory, the federation in the address, the language, and the way back."""

import hashlib
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs
from processor.jobs.federation.preferences import read_preferences
from processor.model.options import Progress, Upload
from processor.model.phrase import Phrase
from processor.model.problems import Problem, Refusal
from processor.resources import languages
from processor.text.language import Language
from processor.web.tasks import Tasks

Notice = Phrase | Problem
_NAMED_ON_A_PAGE = 30


@dataclass
class AppState:
    """Nothing here is lost with the server: it can all be read again from the folders."""

    first: Path | None  # the federation that the command named
    folders: dict[str, Path] = field(default_factory=dict)  # by slug
    tasks: Tasks = field(default_factory=Tasks)
    shelves: dict[Path, CachedInputs] = field(default_factory=dict)
    notices: dict[str, list[Notice]] = field(default_factory=dict)
    actions: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # where each leads, if it works and if not
    language: str = ""
    created: Path | None = None  # the latest new federation

    def slug_of(self, folder: Path) -> str:
        """Each federation has its own addresses, so that two tabs cannot mix them up."""
        slug = hashlib.sha256(str(folder.resolve()).encode("utf-8", "replace")).hexdigest()[:8]
        self.folders[slug] = folder.resolve()
        return slug


def state() -> AppState:
    own: AppState = current_app.extensions["state"]
    return own


def federation_pages(name: str) -> Blueprint:
    """Pages under one federation's address."""
    pages = Blueprint(name, __name__, url_prefix="/f/<slug>")

    @pages.url_value_preprocessor
    def take_slug(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        slug = (values or {}).pop("slug")
        if slug not in state().folders:
            abort(404)
        g.federation = Federation.at(state().folders[slug])
        g.slug = slug

    @pages.url_defaults
    def give_slug(_endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("slug", g.get("slug"))

    return pages


def federation() -> Federation:
    own: Federation = g.federation
    return own


def language() -> Language:
    if "federation" in g:
        code = federation().given.lang
    else:
        code = (
            state().language
            or read_preferences().language
            or request.accept_languages.best_match(languages(), "en")
        )
    return Language(code, _NAMED_ON_A_PAGE, in_app=True)


def go(address: str, *notices: Notice) -> Response:
    """After a change, always to a page that changes nothing."""
    if notices:
        token = secrets.token_hex(4)
        state().notices[token] = list(notices)
        address += f"{'&' if '?' in address else '?'}said={token}"
    return redirect(address, 303)


def came_from() -> str:
    root, address = request.url_root, re.sub(r"[?&]said=\w+", "", request.referrer or "")
    return (
        address
        if address.startswith(root)
        else url_for("federation.home" if "slug" in g else "start.home")
    )


def act(work: Callable[[Progress], Notice | None], then: str) -> Response:
    """A long change. The same form sent twice is one change."""
    form = repr((request.path, sorted(request.form.items())))
    token = hashlib.sha256(form.encode("utf-8", "replace")).hexdigest()[:12]
    state().tasks.start(token, token, work)
    state().actions[token] = then, came_from()
    return go(url_for("federation.action" if "slug" in g else "start.action", token=token))


def after_action(token: str) -> Response:
    then, back = state().actions.get(token) or abort(404)
    try:
        notice = state().tasks.wait(token)
    except Refusal as refused:
        state().actions[token] = back, back
        return go(back, *(problem for problem in refused.problems if problem.is_error))
    state().tasks.forget(token)
    return go(then, *filter(None, [notice]))


def uploads(name: str) -> list[Upload]:
    def as_upload(file: FileStorage) -> Upload:
        return Upload(file.filename or "", file.read())

    return [as_upload(file) for file in request.files.getlist(name) if file.filename]


def typed(name: str) -> str:
    return request.values.get(name, "").strip()
