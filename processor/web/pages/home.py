"""A federation's first page, with the next step; and its settings."""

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
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument
from processor.model.phrase import phrase
from processor.text.code_pages import offered_code_pages
from processor.web.pages.public import refresh_public_and_redirect
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    finish_action,
    redirect_to,
    referrer_url,
    request_value,
    uploaded_files,
)

pages = federation_blueprint("federation")
_MONTHS_BACK = 72
_EDITED = ("name", "code", "language", "unlisted", "type", "public_birth", "encoding")


@pages.get("/")
def home() -> ResponseReturnValue:
    status = folder_status(current_federation())
    coming = Month.after_today()
    return render_template(
        "home.html",
        status=status,
        choices=sorted(
            {*status.open_months, *map(Month, range(coming - _MONTHS_BACK, coming + 2))},
            reverse=True,
        ),
        coming=coming,
        lists=[]
        if status.published_months
        else [
            own.file.name
            for own in opening_lists_or_empty(current_federation())
            if isinstance(own.file, Path)
        ],
    )


@pages.post("/first-month")
def first_month() -> ResponseReturnValue:
    if not (period := Month.parse(request_value("period"))):
        return redirect_to(url_for(".home"))
    set_first_month(current_federation(), period)
    return redirect_to(
        url_for("month.files", period=folder_status(current_federation()).next_period)
    )


@pages.post("/opening-list")
def opening_list() -> ResponseReturnValue:
    for upload in uploaded_files("list")[:1]:
        replace_opening_list(current_federation(), ListArgument(upload))
    return redirect_to(url_for(".home"), phrase("app.saved"))


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    own = current_federation()
    return render_template(
        "settings.html",
        own=own.settings,
        rules=own.rules_file,
        edited=_EDITED,
        code_pages=offered_code_pages(),
        fide=FIDE_RULES,
        earlier=last_custom_rules_name(own),
    )


@pages.post("/settings")
def save_settings() -> ResponseReturnValue:
    # Only what was changed on this page is saved, so that an old page undoes nothing.
    sent = {key: request_value(key) for key in (*_EDITED, "rules") if key in request.form}
    changes = {key: value for key, value in sent.items() if value != request.form.get(f"was-{key}")}
    chosen_rules = changes.pop("rules", "")
    if "code" in changes:
        changes["code"] = changes["code"].upper()
    if chosen_rules and chosen_rules == last_custom_rules_name(current_federation()):
        changes["rules"] = chosen_rules
    rules = Path(FIDE_RULES) if chosen_rules == FIDE_RULES else None
    rules_file = next(iter(uploaded_files("rules_file")), rules)
    before = folder_status(current_federation()).stale_months
    is_changed = change_settings(
        current_federation().folder.path,
        changes,
        rules_file,
        next(iter(uploaded_files("logo")), None),
    )
    if "language" in changes:
        app_state().choose_language(changes["language"])
    if not is_changed:
        return redirect_to(
            referrer_url(), *([phrase("app.nothing_changed")] if "name" in sent else [])
        )
    if (changed := folder_status(current_federation()).stale_months) and changed != before:
        return refresh_public_and_redirect(
            url_for("corrections.preview"), phrase("app.saved_touches_lists")
        )
    return refresh_public_and_redirect(
        referrer_url(), phrase("app.saved") if "name" in sent else None
    )


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return finish_action(token)
