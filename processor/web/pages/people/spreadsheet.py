"""Sends the register out as a spreadsheet, and brings one in after a preview."""

from collections import Counter
from hashlib import sha256
from pathlib import Path

from flask import current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.register.sheet_files import people_workbook, read_people_sheet
from processor.jobs.register.spreadsheet import NEW_PERSON, Outcome, SheetMatcher
from processor.model.options import Progress, Upload
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.resources import setting
from processor.web.pages.corrections import redirect_after_edit
from processor.web.pages.month import send_attachment
from processor.web.pages.people.forms import load_people, next_period, read_timing, wait_for
from processor.web.pages.people.register import found_people
from processor.web.request_context import (
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    request_value,
    uploaded_file,
)

pages = federation_blueprint("register_sheet")

_CHOICE_PREFIX = "row-"


def _uploads_by_folder() -> dict[Path, Upload]:
    """Returns the sheets that wait to be saved. They may be private, so none is stored."""
    uploads: dict[Path, Upload] = current_app.extensions.setdefault("register_sheets", {})
    return uploads


def _key_of(upload: Upload) -> str:
    return sha256(upload.content).hexdigest()[:16]


def _load_matcher() -> tuple[Upload, SheetMatcher]:
    federation = current_federation()
    upload = _uploads_by_folder().get(federation.folder.path)
    if not upload or _key_of(upload) != request_value("sheet"):
        raise refusal("out-of-date")
    people = load_people()
    marks_members = bool(request_value("members"))

    def work(_progress: Progress) -> SheetMatcher:
        sheet = read_people_sheet(federation, upload)
        return SheetMatcher(federation, people, sheet, marks_members)

    matcher = wait_for("sheet", (_key_of(upload), marks_members), work)
    return upload, matcher.leaving_out(request_value("leave").split())


@pages.get("/register.xlsx")
def download() -> ResponseReturnValue:
    say = current_language()
    content = people_workbook(current_federation(), found_people(), say)
    return send_attachment(content, f"{say('people.sheet')}.xlsx")


@pages.post("/register/sheet")
def upload() -> ResponseReturnValue:
    file = uploaded_file("sheet")
    if not file:
        return redirect_to(url_for("register.people"))
    _uploads_by_folder()[current_federation().folder.path] = file
    return redirect_to(url_for(".preview", sheet=_key_of(file)))


@pages.get("/register/sheet")
def preview() -> ResponseReturnValue:
    file, matcher = _load_matcher()
    return render_template(
        "register_sheet.html",
        file_name=file.name,
        sheet=matcher.sheet,
        plans={outcome: matcher.plans_of(outcome) for outcome in Outcome},
        most_choices=setting("limits", "register_choices"),
        NEW_PERSON=NEW_PERSON,
        next_period=next_period(),
        folder_digest=folder_digest(current_federation()),
    )


@pages.post("/register/sheet/save")
def save() -> ResponseReturnValue:
    federation = current_federation()
    _, matcher = _load_matcher()
    choices = {
        plan.row.number: request.form.get(f"{_CHOICE_PREFIX}{plan.row.number}", "")
        for plan in matcher.plans_of(Outcome.UNCLEAR)
    }
    stale_before = folder_status(federation).stale_months
    plans = matcher.save(choices, read_timing(), request_value("stamp"))
    counts = Counter(plan.outcome for plan in plans)
    notice = phrase(
        "people.sheet_saved",
        added=counts[Outcome.ADDED],
        changed=counts[Outcome.CHANGED],
        left=counts[Outcome.UNCLEAR] + counts[Outcome.UNUSED],
    )
    return redirect_after_edit(stale_before, url_for("register.people"), notice)
