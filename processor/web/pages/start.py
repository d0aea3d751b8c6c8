"""Before a federation is open: create one, open one, or try the demo."""

from pathlib import Path

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.demo import demo_federation
from processor.jobs.federation import home as user
from processor.jobs.federation.opened import Federation, settings_of
from processor.jobs.federation.setting_up import init_folder, set_first_month
from processor.model.federation import Settings
from processor.model.options import GivenList, Progress, Unlisted
from processor.model.places import Where
from processor.model.problems import Refusal, condensed, refusal
from processor.resources import languages
from processor.web.visit import act, after_action, came_from, go, language, state, typed, uploads

pages = Blueprint("start", __name__)


def _address(folder: Path) -> str:
    return url_for("federation.home", slug=state().slug_of(folder))


def _opened(folder: Path) -> str:
    user.remember(folder=folder.resolve())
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
    folders = dict.fromkeys([*map(Path, user.read_preferences().recent), *user.folders_in(user.default_place())])
    return render_template("start.html", recent={own: _name_of(own) for own in folders if user.is_federation(own)})


@pages.post("/language")
def choose_language() -> ResponseReturnValue:
    if typed("language") in languages():
        state().language = typed("language")
        user.remember(language=typed("language"))
    return go(came_from())


@pages.get("/folders")
def folders() -> ResponseReturnValue:
    """To open a federation, or with `for=new` to choose where one is to be kept."""
    places = user.starting_places()
    path = Path(typed("path")) if typed("path") else places[0]
    inner = {own: user.is_federation(own) for own in user.folders_in(path)}
    return render_template("folders.html", path=path, inner=inner, places=places, is_one=user.is_federation(path))


@pages.post("/open")
def open_folder() -> ResponseReturnValue:
    if not user.is_federation(folder := Path(typed("path"))):
        raise refusal("not-a-federation", Where(str(folder)))
    return go(_opened(folder))


@pages.get("/new")
def new() -> ResponseReturnValue:
    return render_template("new.html", place=typed("place") or user.default_place(), problems=[])


@pages.post("/new")
def create() -> ResponseReturnValue:
    name, place = typed("name"), Path(typed("place") or user.default_place())
    folder, lists = user.folder_for(name, place), [GivenList(own) for own in uploads("list")]
    unlisted = typed("unlisted") or ("" if lists else Unlisted.RATED.value)
    settings = Settings(name, typed("code").upper(), language().code, unlisted=unlisted, type=typed("type"))
    # The same form, sent twice.
    if user.is_federation(folder) and settings_of(folder) == settings and state().created == folder:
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
    folder, settings = user.folder_for(say("app.demo_name")), Settings(say("app.demo_name"), language=say.code)

    def work(progress: Progress) -> None:
        demo_federation(folder, settings, progress)

    return act(work, _opened(folder))


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return after_action(token)
