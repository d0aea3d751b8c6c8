"""Before a federation is open: create one, open one, or try the demo."""

from pathlib import Path

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.demo import demo_federation
from processor.jobs.federation import preferences
from processor.jobs.federation.federation import Federation, settings_of
from processor.jobs.federation.setting_up import init_folder, set_first_month
from processor.model.federation import Settings
from processor.model.locations import Location
from processor.model.options import ListArgument, Progress, UnlistedPolicy
from processor.model.problems import Refusal, condensed, refusal
from processor.resources import languages
from processor.web.request_context import (
    act,
    after_action,
    came_from,
    go,
    language,
    state,
    typed,
    uploads,
)

pages = Blueprint("start", __name__)


def _address(folder: Path) -> str:
    return url_for("federation.home", slug=state().slug_of(folder))


def _opened(folder: Path) -> str:
    preferences.remember(folder=folder.resolve())
    return _address(folder)


@pages.get("/begin")
def begin() -> ResponseReturnValue:
    first = state().first
    return go(_opened(first) if first else url_for(".home"))


def _name_of(folder: Path) -> str:
    try:
        return settings_of(folder).name or folder.name
    except Refusal:  # opening it will say why
        return folder.name


@pages.get("/")
def home() -> ResponseReturnValue:
    folders = dict.fromkeys(
        [
            *map(Path, preferences.read_preferences().recent),
            *preferences.folders_in(preferences.default_place()),
        ]
    )
    return render_template(
        "start.html",
        recent={own: _name_of(own) for own in folders if preferences.is_federation(own)},
    )


@pages.post("/language")
def choose_language() -> ResponseReturnValue:
    if typed("language") in languages():
        state().language = typed("language")
        preferences.remember(language=typed("language"))
    return go(came_from())


@pages.get("/folders")
def folders() -> ResponseReturnValue:
    """To open a federation, or with `for=new` to choose where one is to be kept."""
    places = preferences.starting_places()
    path = Path(typed("path")) if typed("path") else places[0]
    inner = {own: preferences.is_federation(own) for own in preferences.folders_in(path)}
    return render_template(
        "folders.html",
        path=path,
        inner=inner,
        places=places,
        is_one=preferences.is_federation(path),
    )


@pages.post("/open")
def open_folder() -> ResponseReturnValue:
    if not preferences.is_federation(folder := Path(typed("path"))):
        raise refusal("not-a-federation", Location(str(folder)))
    return go(_opened(folder))


@pages.get("/new")
def new() -> ResponseReturnValue:
    return render_template(
        "new.html", place=typed("place") or preferences.default_place(), problems=[]
    )


@pages.post("/new")
def create() -> ResponseReturnValue:
    name, place = typed("name"), Path(typed("place") or preferences.default_place())
    folder, lists = (
        preferences.folder_for(name, place),
        [ListArgument(own) for own in uploads("list")],
    )
    unlisted = typed("unlisted") or ("" if lists else UnlistedPolicy.RATED.value)
    settings = Settings(
        name, typed("code").upper(), language().code, unlisted=unlisted, type=typed("type")
    )
    # The same form, sent twice.
    if (
        preferences.is_federation(folder)
        and settings_of(folder) == settings
        and state().created == folder
    ):
        return go(_address(folder))
    try:
        if not name:
            raise refusal("name-needed")
        first, _ = init_folder(folder, settings, lists)
    except Refusal as refused:
        errors = condensed(problem for problem in refused.problems if problem.is_error)
        return render_template("new.html", place=place, problems=errors), 409
    state().created = folder
    if first:
        set_first_month(Federation.at(folder), first)
    return go(_opened(folder))


@pages.post("/demo")
def demo() -> ResponseReturnValue:
    say = language()
    folder, settings = (
        preferences.folder_for(say("app.demo_name")),
        Settings(say("app.demo_name"), language=say.code),
    )

    def work(progress: Progress) -> None:
        demo_federation(folder, settings, progress)

    return act(work, _opened(folder))


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return after_action(token)
