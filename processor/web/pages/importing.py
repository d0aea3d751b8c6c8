"""Bringing in past events: the table of events, all the months' questions, and their lists."""

from collections import defaultdict

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.setting_up import change_settings
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.importing import staging
from processor.jobs.importing.lists import make_lists, needs_correction, possible_last_lists
from processor.jobs.importing.placing import place_events, take_events_back
from processor.jobs.importing.plan import ImportPlan, RowState
from processor.jobs.importing.questions import Sitting, check_open_months, saved_answers
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Severity, condense_by_severity, refusal
from processor.text.wording import describe_months
from processor.web.guard import allow_upload, import_limits
from processor.web.pages.public import finish_publishing
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
    start_action,
    uploaded_files,
)

pages = federation_blueprint("importing")

# Each row of the table has these fields, named like `type-KEY`, and `was-type-KEY` beside each.
_ROW_FIELDS = ("type", "start", "end", "period")
_WANTED_BY_ACTION = {"include": True, "leave-out": False}


def _load_plan() -> ImportPlan:
    """Reads what was dropped in the background, unless nothing has changed since it was read."""
    federation = current_federation()
    folder = federation.folder.path
    tasks = app_state().tasks
    sources_digest = staging.sources_digest(federation)
    findings = tasks.run_cached(
        (folder, "findings"),
        sources_digest,
        lambda progress: staging.survey_staged(federation.with_progress(progress)),
    )
    return tasks.run_cached(
        (folder, "plan"),
        (sources_digest, staging.choices_digest(federation), folder_digest(federation)),
        lambda _progress: staging.plan_staged(federation, findings),
    )


@pages.get("/import")
def events() -> ResponseReturnValue:
    federation = current_federation()
    plan = _load_plan()
    shown_originals = {row.event for row in plan.rows}
    rows = [
        row
        for row in plan.rows
        if row.state is not RowState.EMPTY and row.original not in shown_originals
    ]
    return render_template(
        "import_events.html",
        plan=plan,
        rows=sorted(rows, key=lambda row: row.state is not RowState.ASKED),
        unused_warnings=condense_by_severity(plan.unused_files, Severity.WARNING),
        source_names=[path.name for path in staging.staged_sources(federation)],
        status=folder_status(federation),
        upload_limits=import_limits(),
    )


@pages.post("/import/upload")
def upload() -> ResponseReturnValue:
    allow_upload(**import_limits())
    uploads = [*uploaded_files("files"), *uploaded_files("folder")]
    known_names = staging.stage_uploads(current_federation(), uploads)
    notice = phrase("app.there_already", names=known_names) if known_names else None
    return redirect_to(url_for(".events"), notice)


@pages.post("/import/discard")
def discard() -> ResponseReturnValue:
    federation = current_federation()
    all_names = [path.name for path in staging.staged_sources(federation)]
    names = all_names if request_value("all") else request.form.getlist("name")
    staging.discard_sources(federation, names)
    return redirect_to(url_for(".events"), phrase("import.discarded"))


@pages.post("/import/rows")
def change_rows() -> ResponseReturnValue:
    """Saves whatever was changed in the table, whichever of its buttons was pressed."""
    federation = current_federation()
    action = request_value("action")
    is_for_ticked_rows = action in (*_WANTED_BY_ACTION, "type", "period")
    errors = staging.change_rows(federation, _read_row_changes(action))
    if errors:
        return redirect_to(referrer_url(), *errors)
    if is_for_ticked_rows and not request.form.getlist("row"):
        raise refusal("import-none-ticked")
    if action != "place":
        return redirect_to(referrer_url(), phrase("app.saved"))

    def work(progress: Progress) -> Phrase:
        watched_federation = federation.with_progress(progress)
        plan = staging.plan_staged(federation, staging.survey_staged(watched_federation))
        place_events(watched_federation, staging.staged_sources(federation), plan)
        return phrase("import.placed", count=len(plan.rows_to_place))

    return start_action(work, url_for(".questions"))


def _read_row_changes(action: str) -> staging.RowChanges:
    changes: dict[str, dict[str, object]] = defaultdict(dict)
    for name, value in request.form.items():
        field, _, key = name.partition("-")
        if field in _ROW_FIELDS and key and value != request.form.get(f"was-{name}", ""):
            changes[key][field] = value.strip() or (None if field in ("start", "end") else "")
    for key in request.form.getlist("row"):
        if action in _WANTED_BY_ACTION:
            changes[key]["is_wanted"] = _WANTED_BY_ACTION[action]
        elif action in _ROW_FIELDS:
            changes[key][action] = request_value(action)
    return changes


@pages.post("/import/take-back")
def take_back() -> ResponseReturnValue:
    federation = current_federation()

    def work(progress: Progress) -> Phrase:
        findings = staging.survey_staged(federation.with_progress(progress))
        count = take_events_back(federation, staging.plan_staged(federation, findings))
        return phrase("import.taken_back", count=count)

    return start_action(work, url_for(".events"))


def _load_sitting() -> Sitting:
    federation = current_federation()
    tasks = app_state().tasks
    slot = (federation.folder.path, "sitting")

    def check() -> Sitting:
        return tasks.run_cached(
            slot, None, lambda progress: check_open_months(federation.with_progress(progress))
        )

    sitting = check()
    if not sitting.is_outdated(federation, saved_answers(federation, sitting.periods)):
        return sitting
    tasks.forget(slot)
    return check()


@pages.get("/import/questions")
def questions() -> ResponseReturnValue:
    federation = current_federation()
    sitting = _load_sitting()
    answers = saved_answers(federation, sitting.periods)
    errors = sitting.open_errors(answers)
    # The table is looked at only when nothing else holds up the lists.
    plan = ImportPlan() if errors else _load_plan()
    status = folder_status(federation)
    last_lists = possible_last_lists(status)
    return render_template(
        "import_questions.html",
        errors=errors,
        warnings=sitting.warnings,
        answers=sitting.describe_answers(answers),
        waiting_count=len(plan.questions) + len(plan.rows_to_place),
        status=status,
        needs_correction=needs_correction(status),
        last_lists=last_lists,
        last_list=min([*status.open_months[-1:], *last_lists[-1:]], default=None),
        stamp=folder_digest(federation),
    )


@pages.post("/import/unlisted")
def answer_for_unlisted() -> ResponseReturnValue:
    change_settings(current_federation().folder.path, {"unlisted": request_value("unlisted")})
    return redirect_to(url_for(".questions"), phrase("import.unlisted_saved"))


@pages.post("/import/lists")
def publish() -> ResponseReturnValue:
    federation = current_federation()
    last = Month.parse(request_value("last"))
    reviewed_digest = request_value("stamp")
    if not last:
        raise refusal("out-of-date")

    def work(progress: Progress) -> Phrase:
        periods = make_lists(federation.with_progress(progress), last, reviewed_digest)
        finish_publishing(federation, progress)
        return phrase("import.published", count=len(periods), months=describe_months(periods))

    return start_action(work, url_for("public.website"))


@pages.post("/import/stop")
def stop() -> ResponseReturnValue:
    app_state().tasks.stop_stoppable()
    return redirect_to(url_for("federation.home"), phrase("problem.stopped"))
