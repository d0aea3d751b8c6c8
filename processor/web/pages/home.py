"""A federation's home page, which shows the next step, its settings page, and its backup."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from flask import render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.backup.packing import backup_name, write_backup
from processor.jobs.corrections import opening_lists
from processor.jobs.federation.own_rules import last_custom_rules_name
from processor.jobs.federation.setting_up import (
    change_settings,
    opening_list_paths,
    replace_opening_list,
    set_first_month,
)
from processor.jobs.federation.status import folder_status
from processor.jobs.importing.staging import staged_sources
from processor.jobs.lessons import files
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal
from processor.text.code_pages import offered_code_pages
from processor.web.pages.corrections import redirect_after_edit, refusal_errors
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    finish_action,
    redirect_to,
    referrer_url,
    request_value,
    uploaded_file,
)

pages = federation_blueprint("federation")

# A federation's first list may lie this many months on either side of next month's.
_MONTHS_BACK = 240
_MONTHS_AHEAD = 1
# These settings are saved from the form fields of the same names.
_SETTING_FIELDS = (
    "name",
    "code",
    "language",
    "unlisted",
    "type",
    "public_birth",
    "public_players",
    "national_ids",
    "encoding",
    "from_zero",
    "about",
)


@pages.get("/")
def home() -> ResponseReturnValue:
    federation = current_federation()
    status = folder_status(federation)
    next_month = Month.after_today()
    nearby_months = [next_month.plus(offset) for offset in range(-_MONTHS_BACK, _MONTHS_AHEAD + 1)]
    return render_template(
        "home.html",
        status=status,
        first_month_choices=sorted({*status.open_months, *nearby_months}, reverse=True),
        next_month=next_month,
        is_import_begun=bool(staged_sources(federation)) and not status.published_months,
        opening_list_names=[path.name for path in opening_list_paths(federation)],
        removed_lists=opening_lists.removed_opening_lists(federation.folder),
        waiting_list_names=[] if status.published_months else files.waiting_list_names(federation),
        table_names=[] if status.published_months else files.loose_table_names(federation),
    )


@pages.post("/first-month")
def first_month() -> ResponseReturnValue:
    period = Month.parse(request_value("period"))
    if not period:
        return redirect_to(url_for(".home"))
    federation = current_federation()
    set_first_month(federation, period)
    return redirect_to(url_for("month.files", period=folder_status(federation).next_period))


@pages.post("/opening-list")
def opening_list() -> ResponseReturnValue:
    federation = current_federation()
    if upload := uploaded_file("list"):
        try:
            replace_opening_list(federation, ListArgument(upload))
        except Refusal as failure:
            if files.can_teach_list(upload, failure.problems, federation.reading_options):
                files.hold_list(federation, upload)
            raise
        files.drop_waiting_list(federation)
    return redirect_to(url_for(".home"), phrase("app.saved"))


@pages.post("/opening-list/remove")
def remove_opening_list() -> ResponseReturnValue:
    federation = current_federation()
    stale_before = folder_status(federation).stale_months
    opening_lists.remove_opening_list(federation, request.form.get("name", ""))
    return redirect_after_edit(stale_before, url_for(".home"), phrase("app.list_removed"))


@pages.post("/opening-list/restore")
def restore_opening_list() -> ResponseReturnValue:
    federation = current_federation()
    stale_before = folder_status(federation).stale_months
    opening_lists.restore_opening_list(federation, request.form.get("key", ""))
    return redirect_after_edit(stale_before, url_for(".home"), phrase("app.restored"))


@pages.get("/backup.zip")
def backup() -> ResponseReturnValue:
    folder = current_federation().folder.path
    # The response closes the file once it has been sent, and that deletes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        write_backup(folder, file)
    except BaseException:
        file.close()
        raise
    size = file.tell()
    file.seek(0)
    name = backup_name(folder)
    response = send_file(file, "application/zip", as_attachment=True, download_name=name)
    response.content_length = size
    return response


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    return _render_settings()


def _render_settings(problems: Sequence[Problem] = ()) -> str:
    """Shows the saved settings, or the form as it was sent if it has been refused."""
    federation = current_federation()
    saved_values = asdict(federation.settings)
    saved_values["rules"] = FIDE_RULES if federation.settings.rules == FIDE_RULES else ""
    # A file that is itself the fault is not asked for again.
    chosen_names = {file.filename for file in request.files.values() if file.filename}
    faulty_names = {problem.location.file for problem in problems}
    fields = [field for field in (*_SETTING_FIELDS, "rules") if field != "language"]
    return render_template(
        "settings.html",
        problems=problems,
        settings=federation.settings,
        shown={field: request.form.get(field, saved_values[field]) for field in fields},
        was={field: request.form.get(f"was-{field}", saved_values[field]) for field in fields},
        unsent_names=sorted(chosen_names - faulty_names),
        has_opening_list=bool(opening_list_paths(federation)),
        rules_file=federation.rules_file,
        code_pages=offered_code_pages(),
        FIDE_RULES=FIDE_RULES,
        last_custom_rules_name=last_custom_rules_name(federation),
    )


@pages.post("/settings")
def save_settings() -> ResponseReturnValue:
    """Saves the settings form, or the language that was chosen in a page's header."""
    federation = current_federation()
    changes = _read_changed_settings()
    rules_choice = changes.pop("rules", "")
    if rules_choice and rules_choice == last_custom_rules_name(federation):
        changes["rules"] = rules_choice
    fide_rules_path = Path(FIDE_RULES) if rules_choice == FIDE_RULES else None
    rules_file = uploaded_file("rules_file") or fide_rules_path
    stale_before = folder_status(federation).stale_months
    # The language switch sends no name, and needs no notice.
    is_settings_form = "name" in request.form
    logo = uploaded_file("logo")
    try:
        is_changed = change_settings(federation.folder.path, changes, rules_file, logo)
    except Refusal as failure:
        if not is_settings_form:
            raise
        return _render_settings(refusal_errors(failure)), 409
    if "language" in changes:
        app_state().choose_language(changes["language"])
    if not is_changed:
        notice = phrase("app.nothing_changed") if is_settings_form else None
        return redirect_to(referrer_url(), notice)
    notice = phrase("app.saved") if is_settings_form else None
    return redirect_after_edit(stale_before, referrer_url(), notice)


def _read_changed_settings() -> dict[str, str]:
    """Returns only the fields that were changed on this page, so that an old page undoes nothing.

    The form sends each field's original value too, with `was-` before its name.
    """
    changes = {}
    for field in (*_SETTING_FIELDS, "rules"):
        value = request_value(field)
        if field in request.form and value != request.form.get(f"was-{field}"):
            changes[field] = value
    if "code" in changes:
        changes["code"] = changes["code"].upper()
    return changes


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return finish_action(token)
