"""Finding a player, their page, their details, and merging a duplicate."""

from dataclasses import replace

from flask import abort, jsonify, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections import merges, register
from processor.jobs.corrections.merges import RegisterChange
from processor.jobs.federation import players as jobs
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_status
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.web.pages.corrections import preview_context, refusal_errors
from processor.web.pages.public import finish_correction, refresh_public_and_redirect
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    request_value,
    start_action,
)

pages = federation_blueprint("players")
_FOUND = 50


def _with_history() -> bool:
    """Whether any list has been published."""
    own = current_federation()
    if not (stamps := jobs.history_digests(own)):
        return False
    if not jobs.history_is_fresh(own):
        slot = own.folder.path, "history"
        app_state().tasks.run_cached(
            slot, repr(stamps), lambda progress: jobs.refresh_history(own, progress)
        )
        app_state().tasks.forget(slot)
    return True


def _details(player_id: str) -> RegisterEntry:
    return (_with_history() and jobs.player_details(current_federation(), player_id)) or abort(404)


@pages.get("/players")
def search() -> ResponseReturnValue:
    """With `merge`, it looks for that player's duplicate."""
    has_lists = _with_history()
    merging = _details(request_value("merge")) if request_value("merge") else None
    found = (
        jobs.search_players(current_federation(), request_value("q"), _FOUND) if has_lists else []
    )
    return render_template(
        "players.html", has_lists=has_lists, found=found, most=_FOUND, merging=merging
    )


@pages.get("/player")
def player() -> ResponseReturnValue:
    own = _details(request_value("id"))
    rows = [
        row for row in current_federation().register_rows if row.id == own.id and not row.duplicates
    ]
    return render_template(
        "player.html",
        own=own,
        cells=register.player_form_values(current_federation(), own),
        rows=[
            (row, register.row_digest(row))
            for row in rows
            if not replace(row, hidden=False).is_empty
        ],
        merges=merges.merged_duplicates(current_federation(), own.id),
        following=max(current_federation().folder.report_paths()).next,
        page=jobs.player_page_data(current_federation(), own, current_language()),
    )


@pages.get("/player-month")
def player_month() -> ResponseReturnValue:
    month = Month(request.args.get("month", 0, type=int))
    return jsonify(
        jobs.player_statements(
            current_federation(), _details(request_value("id")).id, month, current_language()
        )
    )


@pages.get("/player.<any(js, css):suffix>")
def shared_file(suffix: str) -> ResponseReturnValue:
    kind = {"js": "text/javascript", "css": "text/css"}[suffix]
    return send_file(jobs.site_asset_path(f"player.{suffix}"), kind)


def _after_edit(player_id: str, before: object, said: Phrase) -> ResponseReturnValue:
    """`before` is what was stale before the edit. One that reaches published lists leads to their preview."""
    then = url_for(".player", id=player_id)
    if (changed := folder_status(current_federation()).stale_months) and changed != before:
        then = url_for("corrections.preview")
        said = phrase("app.saved_touches_lists")
    return refresh_public_and_redirect(then, said)


@pages.post("/player")
def edit() -> ResponseReturnValue:
    shown = _details(request_value("id"))
    if shown.id != request_value("id"):  # the page is from before a merge
        raise refusal("out-of-date")
    names = list(register.player_form_values(current_federation(), shown))
    cells = {
        name: request_value(name) for name in names if name in request.form or name == "hidden"
    }
    opened_with = (
        {name: request_value(f"was-{name}") for name in names}
        if "was-name" in request.form
        else None
    )
    since = Month.parse(request_value("since"))
    before = folder_status(current_federation()).stale_months
    if not register.edit_player(current_federation(), shown, cells, since, opened_with):
        return redirect_to(url_for(".player", id=shown.id), phrase("app.nothing_changed"))
    is_only_hiding = opened_with and all(
        cell == opened_with[name] for name, cell in cells.items() if name != "hidden"
    )
    said = (
        phrase("app.holds_from", month=since)
        if since and not is_only_hiding
        else phrase("app.saved")
    )
    return _after_edit(shown.id, before, said)


@pages.post("/player-row")
def change_row() -> ResponseReturnValue:
    before = folder_status(current_federation()).stale_months
    register.remove_or_backdate_row(
        current_federation(),
        request_value("key"),
        from_the_start=bool(request_value("from_the_start")),
    )
    return _after_edit(request_value("id"), before, phrase("app.saved"))


def _preview(template: str, change: RegisterChange, **shown: object) -> str:
    def dry_run(stamp: str, progress: Progress) -> ReplayResult:
        return change.run(stamp, ReplayMode.DRY_RUN, progress)

    return render_template(
        template,
        status=change.preview_status(),
        change=change,
        **shown,
        **preview_context(change.rows, dry_run),
    )


def _confirm(change: RegisterChange, done: str) -> ResponseReturnValue:
    stamp = request_value("stamp")

    def work(progress: Progress) -> Phrase:
        replayed = change.run(stamp, ReplayMode.REPLACE, progress)
        return finish_correction(change.federation, replayed, done, progress)

    return start_action(work, url_for(".player", id=request_value("keep")))


@pages.get("/merge")
def merge_preview() -> ResponseReturnValue:
    kept = _details(request_value("keep"))
    duplicate = _details(request_value("drop"))
    if kept.id == duplicate.id:
        return redirect_to(url_for(".player", id=kept.id))
    try:
        change = merges.plan_merge(current_federation(), kept, duplicate)
    except Refusal as refused:
        return render_template(
            "merge.html",
            kept=kept,
            duplicate=duplicate,
            status=None,
            problems=refusal_errors(refused),
        )
    return _preview("merge.html", change, kept=kept, duplicate=duplicate)


@pages.post("/merge")
def merge() -> ResponseReturnValue:
    kept = _details(request_value("keep"))
    duplicate = _details(request_value("drop"))
    if kept.id == duplicate.id:
        return redirect_to(url_for(".player", id=kept.id))
    return _confirm(merges.plan_merge(current_federation(), kept, duplicate), "app.merged")


@pages.get("/unmerge")
def unmerge_preview() -> ResponseReturnValue:
    kept = _details(request_value("keep"))
    merged = merges.merged_duplicates(current_federation(), kept.id)
    if request_value("drop") not in merged:
        return redirect_to(url_for(".player", id=kept.id))
    duplicate = RegisterEntry(request_value("drop"), merged[request_value("drop")])
    change = merges.plan_unmerge(current_federation(), kept.id, duplicate.id)
    return _preview("unmerge.html", change, kept=kept, duplicate=duplicate)


@pages.post("/unmerge")
def unmerge() -> ResponseReturnValue:
    if request_value("drop") not in merges.merged_duplicates(
        current_federation(), request_value("keep")
    ):
        return redirect_to(url_for(".player", id=request_value("keep")))
    return _confirm(
        merges.plan_unmerge(current_federation(), request_value("keep"), request_value("drop")),
        "app.unmerged",
    )
