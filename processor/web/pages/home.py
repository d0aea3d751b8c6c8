"""A federation's first page, with the next step; and its settings."""

from pathlib import Path

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.own_rules import earlier_rules_file
from processor.jobs.federation.setting_up import (
    change_settings,
    opening_lists,
    replace_opening_list,
    set_first_month,
)
from processor.jobs.federation.status import folder_status
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument
from processor.model.phrase import phrase
from processor.web.pages.public import with_public_files
from processor.web.request_context import (
    after_action,
    came_from,
    federation,
    federation_pages,
    go,
    typed,
    uploads,
)

pages = federation_pages("federation")
_MONTHS_BACK = 72
_EDITED = ("name", "code", "language", "unlisted", "type", "public_birth")


@pages.get("/")
def home() -> ResponseReturnValue:
    status = folder_status(federation())
    coming = Month.coming()
    return render_template(
        "home.html",
        status=status,
        choices=sorted(
            {*status.open, *map(Month, range(coming - _MONTHS_BACK, coming + 2))}, reverse=True
        ),
        coming=coming,
        lists=[]
        if status.published
        else [own.file.name for own in opening_lists(federation()) if isinstance(own.file, Path)],
    )


@pages.post("/first-month")
def first_month() -> ResponseReturnValue:
    if not (period := Month.parse(typed("period"))):
        return go(url_for(".home"))
    set_first_month(federation(), period)
    return go(url_for("month.files", period=folder_status(federation()).next))


@pages.post("/opening-list")
def opening_list() -> ResponseReturnValue:
    for upload in uploads("list")[:1]:
        replace_opening_list(federation(), ListArgument(upload))
    return go(url_for(".home"), phrase("app.saved"))


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    own = federation()
    return render_template(
        "settings.html",
        own=own.settings,
        rules=own.rules_file,
        edited=_EDITED,
        fide=FIDE_RULES,
        earlier=earlier_rules_file(own),
    )


@pages.post("/settings")
def save_settings() -> ResponseReturnValue:
    # Only what was changed on this page is saved, so that an old page undoes nothing.
    sent = {key: typed(key) for key in (*_EDITED, "rules") if key in request.form}
    changes = {key: value for key, value in sent.items() if value != request.form.get(f"was-{key}")}
    chosen_rules = changes.pop("rules", "")
    if "code" in changes:
        changes["code"] = changes["code"].upper()
    if chosen_rules and chosen_rules == earlier_rules_file(federation()):
        changes["rules"] = chosen_rules
    rules = Path(FIDE_RULES) if chosen_rules == FIDE_RULES else None
    rules_file = next(iter(uploads("rules_file")), rules)
    before = folder_status(federation()).changed
    is_changed = change_settings(
        federation().folder.path, changes, rules_file, next(iter(uploads("logo")), None)
    )
    if not is_changed:
        return go(came_from(), *([phrase("app.nothing_changed")] if "name" in sent else []))
    if (changed := folder_status(federation()).changed) and changed != before:
        return with_public_files(url_for("corrections.preview"), phrase("app.saved_touches_lists"))
    return with_public_files(came_from(), phrase("app.saved") if "name" in sent else None)


@pages.get("/working/<token>")
def action(token: str) -> ResponseReturnValue:
    return after_action(token)
