"""What every page needs: the app's memory, the federation in the address, the language, and the way back."""

import hashlib
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.month_check import CachedInputs
from processor.jobs.federation.preferences import read_preferences, update_preferences
from processor.model.options import Progress, Upload
from processor.model.phrase import Phrase
from processor.model.problems import Problem, Refusal
from processor.resources import language_codes
from processor.text.language import Language
from processor.web.tasks import Tasks

Notice = Phrase | Problem
_NAMED_ON_A_PAGE = 30


@dataclass
class AppState:
    """Nothing here is lost with the server: it can all be read again from the folders."""

    initial_folder: Path | None  # the federation that the command named
    folders: dict[str, Path] = field(default_factory=dict)  # by slug
    tasks: Tasks = field(default_factory=Tasks)
    cached_inputs: dict[Path, CachedInputs] = field(default_factory=dict)
    notices: dict[str, list[Notice]] = field(default_factory=dict)
    actions: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # where each leads, if it works and if not
    language: str = ""
    last_created_folder: Path | None = None  # the latest new federation

    def choose_language(self, code: str) -> None:
        """It is also held here, since the preferences may be impossible to write."""
        self.language = code
        update_preferences(language=code)

    def register_folder(self, folder: Path) -> str:
        """Each federation has its own addresses, so that two tabs cannot mix them up."""
        slug = hashlib.sha256(str(folder.resolve()).encode("utf-8", "replace")).hexdigest()[:8]
        self.folders[slug] = folder.resolve()
        return slug


def app_state() -> AppState:
    own: AppState = current_app.extensions["state"]
    return own


def federation_blueprint(name: str) -> Blueprint:
    """Pages under one federation's address."""
    pages = Blueprint(name, __name__, url_prefix="/f/<slug>")

    @pages.url_value_preprocessor
    def take_slug(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        slug = (values or {}).pop("slug")
        if slug not in app_state().folders:
            abort(404)
        g.federation = Federation.at(app_state().folders[slug])
        g.slug = slug

    @pages.url_defaults
    def give_slug(_endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("slug", g.get("slug"))

    return pages


def current_federation() -> Federation:
    own: Federation = g.federation
    return own


def current_language() -> Language:
    """Returns the language of every page, which is the one that the switch was last set to."""
    if "language" not in g:
        code = app_state().language or read_preferences().language or _language_before_any_choice()
        g.language = Language(code, _NAMED_ON_A_PAGE, in_app=True)
    language: Language = g.language
    return language


def _language_before_any_choice() -> str:
    """Returns the language of the open or last opened federation, or else the browser's."""
    if "federation" in g:
        return current_federation().options.lang
    for folder in map(Path, read_preferences().recent[:1]):
        with suppress(Refusal, OSError):
            if folder.is_dir():
                return load_settings(folder).language
    return request.accept_languages.best_match(language_codes(), "en")


def redirect_to(address: str, *notices: Notice) -> Response:
    """After a change, always to a page that changes nothing."""
    if notices:
        token = secrets.token_hex(4)
        app_state().notices[token] = list(notices)
        address += f"{'&' if '?' in address else '?'}said={token}"
    return redirect(address, 303)


def referrer_url() -> str:
    root, address = request.url_root, re.sub(r"[?&]said=\w+", "", request.referrer or "")
    return (
        address
        if address.startswith(root)
        else url_for("federation.home" if "slug" in g else "start.home")
    )


def start_action(work: Callable[[Progress], Notice | None], then: str) -> Response:
    """A long change. The same form sent twice is one change."""
    form = repr((request.path, sorted(request.form.items())))
    token = hashlib.sha256(form.encode("utf-8", "replace")).hexdigest()[:12]
    app_state().tasks.start(token, token, work)
    app_state().actions[token] = then, referrer_url()
    return redirect_to(url_for("federation.action" if "slug" in g else "start.action", token=token))


def finish_action(token: str) -> Response:
    then, back = app_state().actions.get(token) or abort(404)
    try:
        notice = app_state().tasks.wait(token)
    except Refusal as refused:
        app_state().actions[token] = back, back
        return redirect_to(back, *(problem for problem in refused.problems if problem.is_error))
    app_state().tasks.forget(token)
    return redirect_to(then, *filter(None, [notice]))


def uploaded_files(name: str) -> list[Upload]:
    def as_upload(file: FileStorage) -> Upload:
        return Upload(file.filename or "", file.read())

    return [as_upload(file) for file in request.files.getlist(name) if file.filename]


def request_value(name: str) -> str:
    return request.values.get(name, "").strip()
