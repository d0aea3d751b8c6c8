"""Gives each page the app's state, the URL's federation, the language, and ways to redirect."""

import hashlib
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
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

# A notice is shown at the top of the page that follows a change.
Notice = Phrase | Problem
# This URL parameter holds the token of the notices to show. `static/app.js` knows it too.
NOTICES_PARAMETER = "said"
_MAX_NAMES_IN_MESSAGE = 30


class ActionUrls(NamedTuple):
    """Where the browser is sent when a slow change has finished."""

    on_success: str
    on_failure: str


@dataclass
class AppState:
    """What the app holds in memory.

    Nothing is lost when the server stops, since it can all be read again from the folders.
    """

    initial_folder: Path | None  # This is the federation that the command line named.
    folders_by_slug: dict[str, Path] = field(default_factory=dict)
    tasks: Tasks = field(default_factory=Tasks)
    inputs_by_folder: dict[Path, CachedInputs] = field(default_factory=dict)
    notices_by_token: dict[str, list[Notice]] = field(default_factory=dict)
    action_urls_by_token: dict[str, ActionUrls] = field(default_factory=dict)
    language: str = ""
    last_created_folder: Path | None = None

    def choose_language(self, code: str) -> None:
        # The choice is also held in memory, since the preferences may be impossible to write.
        self.language = code
        update_preferences(language=code)

    def register_folder(self, folder: Path) -> str:
        """Returns the slug that stands for a federation's folder in URLs.

        Each federation has URLs of its own, so that two tabs cannot mix federations up.
        """
        folder = folder.resolve()
        slug = _hex_digest(str(folder))[:8]
        self.folders_by_slug[slug] = folder
        return slug


def _hex_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def app_state() -> AppState:
    state: AppState = current_app.extensions["state"]
    return state


def federation_blueprint(name: str) -> Blueprint:
    """Returns a blueprint for pages under a federation's URL.

    Its views call `current_federation()`. They neither receive the slug nor pass it to `url_for`.
    """
    pages = Blueprint(name, __name__, url_prefix="/f/<slug>")

    @pages.url_value_preprocessor
    def open_federation(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        slug = (values or {}).pop("slug")
        if slug not in app_state().folders_by_slug:
            abort(404)
        g.federation = Federation.at(app_state().folders_by_slug[slug])
        g.slug = slug

    @pages.url_defaults
    def add_slug(_endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("slug", g.get("slug"))

    return pages


def current_federation() -> Federation:
    federation: Federation = g.federation
    return federation


def current_language() -> Language:
    """Returns the language of every page, which is the one that the switch was last set to."""
    if "language" not in g:
        code = app_state().language or read_preferences().language or _language_before_any_choice()
        g.language = Language(code, _MAX_NAMES_IN_MESSAGE, in_app=True)
    language: Language = g.language
    return language


def _language_before_any_choice() -> str:
    """Returns the language of the open or last opened federation, or else the browser's."""
    if "federation" in g:
        return current_federation().options.lang
    if recent_folders := read_preferences().recent:
        last_folder = Path(recent_folders[0])
        with suppress(Refusal, OSError):
            if last_folder.is_dir():
                return load_settings(last_folder).language
    return request.accept_languages.best_match(language_codes(), "en")


def redirect_to(url: str, *notices: Notice | None) -> Response:
    """Sends the browser to a page, which shows those of the notices that are not None.

    Every change ends with a redirect to a page that changes nothing.
    """
    notices_to_show = [notice for notice in notices if notice]
    if notices_to_show:
        token = secrets.token_hex(4)
        app_state().notices_by_token[token] = notices_to_show
        page_url, hash_sign, anchor = url.partition("#")
        separator = "&" if "?" in page_url else "?"
        url = f"{page_url}{separator}{NOTICES_PARAMETER}={token}{hash_sign}{anchor}"
    return redirect(url, 303)


def referrer_url() -> str:
    """Returns the app's page that made this request, without its notices, or else the home page."""
    url = re.sub(rf"[?&]{NOTICES_PARAMETER}=\w+", "", request.referrer or "")
    if url.startswith(request.url_root):
        return url
    return url_for("federation.home" if "slug" in g else "start.home")


def start_action(
    work: Callable[[Progress], Notice | list[Notice | None] | None], next_url: str
) -> Response:
    """Starts a slow change in the background, and redirects to the page that waits for it.

    The action's token is a digest of the form, so the same form sent twice makes one change.
    """
    form_text = repr((request.path, sorted(request.form.items())))
    token = _hex_digest(form_text)[:12]
    state = app_state()
    state.tasks.start(slot=token, cache_key=token, work=work)
    state.action_urls_by_token[token] = ActionUrls(on_success=next_url, on_failure=referrer_url())
    endpoint = "federation.action" if "slug" in g else "start.action"
    return redirect_to(url_for(endpoint, token=token))


def finish_action(token: str) -> Response:
    """Redirects to the outcome of a slow change, or raises StillWorking if it has none yet."""
    state = app_state()
    urls = state.action_urls_by_token.get(token) or abort(404)
    try:
        outcome = state.tasks.wait(token)
    except Refusal as failure:
        # The failed task is forgotten now, and a reload must not take that for success.
        state.action_urls_by_token[token] = urls._replace(on_success=urls.on_failure)
        errors = [problem for problem in failure.problems if problem.is_error]
        return redirect_to(urls.on_failure, *errors)
    state.tasks.forget(token)
    notices = outcome if isinstance(outcome, list) else [outcome]
    return redirect_to(urls.on_success, *notices)


def uploaded_files(name: str) -> list[Upload]:
    """Returns the files that were chosen in a form's field."""
    files = request.files.getlist(name)
    return [Upload(file.filename, file.read()) for file in files if file.filename]


def uploaded_file(name: str) -> Upload | None:
    """Returns the first file that was chosen in a form's field, if any was."""
    uploads = uploaded_files(name)
    return uploads[0] if uploads else None


def request_value(name: str) -> str:
    """Returns a URL parameter or form field, stripped. A missing one is blank."""
    return request.values.get(name, "").strip()
