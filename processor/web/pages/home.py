"""A federation's home page, which shows the next step, and its settings page."""

from pathlib import Path

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.own_rules import last_custom_rules_name
from processor.jobs.federation.setting_up import (
    change_settings,
    opening_lists_or_empty,
    replace_opening_list,
    set_first_month,
)
from processor.jobs.federation.status import folder_status
from processor.jobs.lessons import files
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument
from processor.model.phrase import phrase
from processor.model.problems import Refusal
from processor.text.code_pages import offered_code_pages
from processor.web.pages.corrections import redirect_after_edit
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
_MONTHS_BACK = 72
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
    "encoding",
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
        opening_list_names=[] if status.published_months else _opening_list_names(),
        waiting_list_names=[] if status.published_months else files.waiting_list_names(federation),
        table_names=[] if status.published_months else files.loose_table_names(federation),
    )


def _opening_list_names() -> list[str]:
    sources = [argument.file for argument in opening_lists_or_empty(current_federation())]
    return [source.name for source in sources if isinstance(source, Path)]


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


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    federation = current_federation()
    return render_template(
        "settings.html",
        settings=federation.settings,
        rules_file=federation.rules_file,
        setting_fields=_SETTING_FIELDS,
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
    is_changed = change_settings(federation.folder.path, changes, rules_file, uploaded_file("logo"))
    if "language" in changes:
        app_state().choose_language(changes["language"])
    # The language switch sends no name, and needs no notice.
    is_settings_form = "name" in request.form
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
