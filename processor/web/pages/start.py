"""Before a federation is open: create one, open one, or try the demo."""

from pathlib import Path

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.demo import create_demo_federation
from processor.jobs.federation import preferences
from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.setting_up import init_folder, set_first_month
from processor.model.federation import Settings
from processor.model.locations import Location
from processor.model.options import ListArgument, Progress, UnlistedPolicy
from processor.model.problems import Refusal, condense_problems, refusal
from processor.resources import language_codes
from processor.web.request_context import (
    app_state,
    current_language,
    finish_action,
    redirect_to,
    referrer_url,
    request_value,
    start_action,
    uploaded_files,
)

pages = Blueprint("start", __name__)


def _address(folder: Path) -> str:
    return url_for("federation.home", slug=app_state().register_folder(folder))


def _opened(folder: Path) -> str:
    preferences.update_preferences(folder=folder.resolve())
    return _address(folder)


@pages.get("/begin")
def begin() -> ResponseReturnValue:
    first = app_state().initial_folder
    return redirect_to(_opened(first) if first else url_for(".home"))


def _name_of(folder: Path) -> str:
    try:
        return load_settings(folder).name or folder.name
    except Refusal:  # opening it will say why
        return folder.name


@pages.get("/")
def home() -> ResponseReturnValue:
    folders = dict.fromkeys(
        [
            *map(Path, preferences.read_preferences().recent),
            *preferences.list_subfolders(preferences.default_parent_folder()),
        ]
    )
    return render_template(
        "start.html",
        recent={own: _name_of(own) for own in folders if preferences.is_federation(own)},
    )


@pages.post("/language")
def choose_language() -> ResponseReturnValue:
    if request_value("language") in language_codes():
        app_state().choose_language(request_value("language"))
    return redirect_to(referrer_url())


@pages.get("/folders")
def folders() -> ResponseReturnValue:
    """To open a federation, or with `for=new` to choose where one is to be kept."""
    places = preferences.folder_picker_roots()
    path = Path(request_value("path")) if request_value("path") else places[0]
    inner = {own: preferences.is_federation(own) for own in preferences.list_subfolders(path)}
    return render_template(
        "folders.html",
        path=path,
        inner=inner,
        places=places,
        is_one=preferences.is_federation(path),
    )


@pages.post("/open")
def open_folder() -> ResponseReturnValue:
    if not preferences.is_federation(folder := Path(request_value("path"))):
        raise refusal("not-a-federation", Location(str(folder)))
    return redirect_to(_opened(folder))


@pages.get("/new")
def new() -> ResponseReturnValue:
    return render_template(
        "new.html", place=request_value("place") or preferences.default_parent_folder(), problems=[]
    )


@pages.post("/new")
def create() -> ResponseReturnValue:
    name, place = (
        request_value("name"),
        Path(request_value("place") or preferences.default_parent_folder()),
    )
    folder, lists = (
        preferences.new_federation_path(name, place),
        [ListArgument(own) for own in uploaded_files("list")],
    )
    unlisted = request_value("unlisted") or ("" if lists else UnlistedPolicy.RATED.value)
    settings = Settings(
        name,
        request_value("code").upper(),
        current_language().code,
        unlisted=unlisted,
        type=request_value("type"),
    )
    # The same form, sent twice.
    if (
        preferences.is_federation(folder)
        and load_settings(folder) == settings
        and app_state().last_created_folder == folder
    ):
        return redirect_to(_address(folder))
    try:
        if not name:
            raise refusal("name-needed")
        first, _ = init_folder(folder, settings, lists)
    except Refusal as refused:
        errors = condense_problems(problem for problem in refused.problems if problem.is_error)
        return render_template("new.html", place=place, problems=errors), 409
    app_state().last_created_folder = folder
    if first:
        set_first_month(Federation.at(folder), first)
    return redirect_to(_opened(folder))


@pages.post("/demo")
def demo() -> ResponseReturnValue:
    say = current_language()
    folder, settings = (
        preferences.new_federation_path(say("app.demo_name")),
        Settings(say("app.demo_name"), language=say.code),
    )

    def work(progress: Progress) -> None:
        create_demo_federation(folder, settings, progress)

    return start_action(work, _opened(folder))


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return finish_action(token)
