"""The pages before a federation is open, for creating one, opening one, or trying the demo."""

import secrets
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.backup.unpacking import restore_backup
from processor.jobs.demo import create_demo_federation, demo_settings
from processor.jobs.federation import preferences
from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.own_rules import club_rules, club_rules_file
from processor.jobs.federation.setting_up import init_folder, set_first_month
from processor.jobs.lessons.files import can_teach_list, hold_list
from processor.model.codes import STANDARD
from processor.model.federation import Settings
from processor.model.locations import Location
from processor.model.options import ListArgument, Options, Progress, UnlistedPolicy, Upload
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal, condense_problems, refusal
from processor.resources import language_codes
from processor.rules.editions import Rules
from processor.rules.files import fide_rules
from processor.text.digest import short_digest
from processor.web.guard import max_backup_bytes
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

_REFUSED_FORM_KEY = "refused_form"
_CREATED_FORM_KEY = "created_form"
# The form for a new federation hands these to the folder browser, and gets them back.
_TYPED_FIELDS = ("name", "rules", "list", "type", "code")


class _RefusedForm(NamedTuple):
    """The last form for a new federation whose list could not be read, but could be taught."""

    token: str
    folder: Path
    settings: Settings
    rules: Upload | None
    opening_list: Upload


def _federation_url(folder: Path) -> str:
    return url_for("federation.home", slug=app_state().register_folder(folder))


def _open_federation(folder: Path) -> str:
    """Records the folder as the most recently opened, and returns the URL of its home page."""
    preferences.update_preferences(folder=folder.resolve())
    return _federation_url(folder)


def _federation_name(folder: Path) -> str:
    try:
        return load_settings(folder).name or folder.name
    except Refusal:
        # Opening the federation will say what is wrong with its settings.
        return folder.name


@pages.get("/begin")
def begin() -> ResponseReturnValue:
    """Leads from the printed address to the federation that the command line named, if any."""
    folder = app_state().initial_folder
    return redirect_to(_open_federation(folder) if folder else url_for(".home"))


@pages.get("/")
def home() -> ResponseReturnValue:
    recent_folders = [Path(folder) for folder in preferences.read_preferences().recent]
    default_folders = preferences.list_subfolders(preferences.default_parent_folder())
    distinct_folders = dict.fromkeys([*recent_folders, *default_folders])
    names_by_folder = {
        folder: _federation_name(folder)
        for folder in distinct_folders
        if preferences.is_federation(folder)
    }
    return render_template("start.html", names_by_folder=names_by_folder)


@pages.post("/language")
def choose_language() -> ResponseReturnValue:
    code = request_value("language")
    if code in language_codes():
        app_state().choose_language(code)
    return redirect_to(referrer_url())


@pages.get("/folders")
def folders() -> ResponseReturnValue:
    """Browses the disk for a federation to open or, with `for=new`, for a place to create one."""
    roots = preferences.folder_picker_roots()
    path = Path(request_value("path") or roots[0])
    is_federation_by_subfolder = {
        subfolder: preferences.is_federation(subfolder)
        for subfolder in preferences.list_subfolders(path)
    }
    return render_template(
        "folders.html",
        roots=roots,
        path=path,
        is_federation=preferences.is_federation(path),
        is_federation_by_subfolder=is_federation_by_subfolder,
        typed_values={field: request_value(field) or None for field in _TYPED_FIELDS},
    )


@pages.post("/open")
def open_folder() -> ResponseReturnValue:
    folder = Path(request_value("path"))
    if not preferences.is_federation(folder):
        raise refusal("not-a-federation", Location(str(folder)))
    return redirect_to(_open_federation(folder))


@pages.post("/restore")
def restore() -> ResponseReturnValue:
    """Opens a backup as a new federation. The upload is on the disk, and is never read whole."""
    # The limit on a backup is tested in unpacking it, which can say what is wrong.
    request.max_content_length = 2 * max_backup_bytes()
    file = request.files.get("backup")
    if not file or not file.filename:
        return redirect_to(url_for(".home"))
    folder = restore_backup(file.stream, file.filename, preferences.default_parent_folder())
    return redirect_to(_open_federation(folder), phrase("app.backup_opened", path=str(folder)))


@pages.get("/new")
def new() -> ResponseReturnValue:
    return _render_new_form()


def _render_new_form(problems: Sequence[Problem] = (), teaching_token: str = "") -> str:
    """Shows the form with whatever was typed. A browser cannot be handed its file back."""
    uploaded_names = [file.filename for file in request.files.getlist("list")]
    file_names = [*request.args.getlist("list"), *uploaded_names]
    return render_template(
        "new.html",
        parent_folder=request_value("place") or preferences.default_parent_folder(),
        problems=problems,
        teaching_token=teaching_token,
        unsent_names=list(filter(None, file_names)),
        rule_figures={"fide": _rule_figures(fide_rules()), "club": _rule_figures(club_rules())},
    )


def _rule_figures(rules: Rules) -> dict[str, int]:
    edition = rules.edition_on(STANDARD, date.max)
    return {
        "floor": edition.floor.rating,
        "games": edition.first_rating.games,
        "start": edition.first_rating.starting_rating,
    }


@pages.post("/new")
def create() -> ResponseReturnValue:
    name = request_value("name")
    parent_folder = Path(request_value("place") or preferences.default_parent_folder())
    folder = preferences.new_federation_path(name, parent_folder)
    uploads = uploaded_files("list")
    opening_lists = [ListArgument(upload) for upload in uploads]
    default_unlisted = "" if opening_lists else UnlistedPolicy.RATED.value
    settings = Settings(
        name=name,
        code=request_value("code").upper(),
        language=current_language().code,
        unlisted=request_value("unlisted") or default_unlisted,
        type=request_value("type"),
    )
    rules = club_rules_file(name) if request_value("rules") == "club" else None
    form_digest = short_digest((folder, settings, rules, [upload.name for upload in uploads]))
    is_form_sent_twice = current_app.extensions.get(_CREATED_FORM_KEY) == form_digest
    if is_form_sent_twice and preferences.is_federation(folder):
        return redirect_to(_federation_url(folder))
    try:
        if not name:
            raise refusal("name-needed")
        first_period, _ = init_folder(
            folder, settings, opening_lists, rules, can_choose_letters=True
        )
    except Refusal as failure:
        errors = condense_problems(problem for problem in failure.problems if problem.is_error)
        token = ""
        options = Options(lang=settings.language, federation=settings.code)
        if len(uploads) == 1 and can_teach_list(uploads[0], errors, options):
            token = secrets.token_hex(8)
            form = _RefusedForm(token, folder, settings, rules, uploads[0])
            current_app.extensions[_REFUSED_FORM_KEY] = form
        return _render_new_form(errors, token), 409
    current_app.extensions[_CREATED_FORM_KEY] = form_digest
    if first_period:
        set_first_month(Federation.at(folder), first_period)
    return redirect_to(_open_federation(folder))


@pages.post("/new/teach")
def create_and_teach() -> ResponseReturnValue:
    """Creates the federation, which must be there to keep a lesson, and shows its list."""
    form: _RefusedForm | None = current_app.extensions.get(_REFUSED_FORM_KEY)
    if not form or form.token != request_value("token"):
        raise refusal("out-of-date")
    is_form_sent_twice = app_state().last_created_folder == form.folder
    if not (is_form_sent_twice and preferences.is_federation(form.folder)):
        init_folder(form.folder, form.settings, rules=form.rules)
        app_state().last_created_folder = form.folder
    name = hold_list(Federation.at(form.folder), form.opening_list)
    _open_federation(form.folder)
    slug = app_state().register_folder(form.folder)
    return redirect_to(url_for("lessons.teach", slug=slug, name=name, waiting="yes"))


@pages.post("/demo")
def demo() -> ResponseReturnValue:
    settings = demo_settings(current_language())
    folder = preferences.new_federation_path(settings.name)

    def work(progress: Progress) -> None:
        create_demo_federation(folder, settings, progress)

    return start_action(work, _open_federation(folder))


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return finish_action(token)
