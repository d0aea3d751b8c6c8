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
from processor.web.pages.corrections import errors_of, previewed
from processor.web.pages.public import after_correcting, with_public_files
from processor.web.request_context import (
    act,
    federation,
    federation_pages,
    go,
    language,
    state,
    typed,
)

pages = federation_pages("players")
_FOUND = 50


def _with_history() -> bool:
    """Whether any list has been published."""
    own = federation()
    if not (stamps := jobs.history_stamps(own)):
        return False
    if not jobs.history_is_fresh(own):
        slot = own.folder.path, "history"
        state().tasks.result(
            slot, repr(stamps), lambda progress: jobs.refresh_history(own, progress)
        )
        state().tasks.forget(slot)
    return True


def _details(player_id: str) -> RegisterEntry:
    return (_with_history() and jobs.player_details(federation(), player_id)) or abort(404)


@pages.get("/players")
def search() -> ResponseReturnValue:
    """With `merge`, it looks for that player's duplicate."""
    has_lists = _with_history()
    merging = _details(typed("merge")) if typed("merge") else None
    found = jobs.search_players(federation(), typed("q"), _FOUND) if has_lists else []
    return render_template(
        "players.html", has_lists=has_lists, found=found, most=_FOUND, merging=merging
    )


@pages.get("/player")
def player() -> ResponseReturnValue:
    own = _details(typed("id"))
    rows = [row for row in federation().rows if row.id == own.id and not row.duplicates]
    return render_template(
        "player.html",
        own=own,
        cells=register.form_cells(federation(), own),
        rows=[
            (row, register.row_key(row))
            for row in rows
            if not replace(row, hidden=False).says_nothing
        ],
        merges=merges.merges_into(federation(), own.id),
        following=max(federation().folder.reports()).next,
        page=jobs.player_page(federation(), own, language()),
    )


@pages.get("/player-month")
def player_month() -> ResponseReturnValue:
    month = Month(request.args.get("month", 0, type=int))
    return jsonify(jobs.player_month(federation(), _details(typed("id")).id, month, language()))


@pages.get("/player.<any(js, css):suffix>")
def shared_file(suffix: str) -> ResponseReturnValue:
    kind = {"js": "text/javascript", "css": "text/css"}[suffix]
    return send_file(jobs.page_script(f"player.{suffix}"), kind)


def _after_edit(player_id: str, before: object, said: Phrase) -> ResponseReturnValue:
    """`before` is what was stale before the edit. One that reaches published lists leads to their preview."""
    then = url_for(".player", id=player_id)
    if (changed := folder_status(federation()).changed) and changed != before:
        then = url_for("corrections.preview")
        said = phrase("app.saved_touches_lists")
    return with_public_files(then, said)


@pages.post("/player")
def edit() -> ResponseReturnValue:
    shown = _details(typed("id"))
    if shown.id != typed("id"):  # the page is from before a merge
        raise refusal("out-of-date")
    names = list(register.form_cells(federation(), shown))
    cells = {name: typed(name) for name in names if name in request.form or name == "hidden"}
    opened_with = (
        {name: typed(f"was-{name}") for name in names} if "was-name" in request.form else None
    )
    since = Month.parse(typed("since"))
    before = folder_status(federation()).changed
    if not register.edit_player(federation(), shown, cells, since, opened_with):
        return go(url_for(".player", id=shown.id), phrase("app.nothing_changed"))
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
    before = folder_status(federation()).changed
    register.change_row(federation(), typed("key"), from_the_start=bool(typed("from_the_start")))
    return _after_edit(typed("id"), before, phrase("app.saved"))


def _preview(template: str, change: RegisterChange, **shown: object) -> str:
    def dry_run(stamp: str, progress: Progress) -> ReplayResult:
        return change.run(stamp, ReplayMode.DRY_RUN, progress)

    return render_template(
        template, status=change.status(), change=change, **shown, **previewed(change.rows, dry_run)
    )


def _confirm(change: RegisterChange, done: str) -> ResponseReturnValue:
    stamp = typed("stamp")

    def work(progress: Progress) -> Phrase:
        replayed = change.run(stamp, ReplayMode.REPLACE, progress)
        return after_correcting(change.federation, replayed, done, progress)

    return act(work, url_for(".player", id=typed("keep")))


@pages.get("/merge")
def merge_preview() -> ResponseReturnValue:
    kept = _details(typed("keep"))
    duplicate = _details(typed("drop"))
    if kept.id == duplicate.id:
        return go(url_for(".player", id=kept.id))
    try:
        change = merges.merging(federation(), kept, duplicate)
    except Refusal as refused:
        return render_template(
            "merge.html", kept=kept, duplicate=duplicate, status=None, problems=errors_of(refused)
        )
    return _preview("merge.html", change, kept=kept, duplicate=duplicate)


@pages.post("/merge")
def merge() -> ResponseReturnValue:
    kept = _details(typed("keep"))
    duplicate = _details(typed("drop"))
    if kept.id == duplicate.id:
        return go(url_for(".player", id=kept.id))
    return _confirm(merges.merging(federation(), kept, duplicate), "app.merged")


@pages.get("/unmerge")
def unmerge_preview() -> ResponseReturnValue:
    kept = _details(typed("keep"))
    merged = merges.merges_into(federation(), kept.id)
    if typed("drop") not in merged:
        return go(url_for(".player", id=kept.id))
    duplicate = RegisterEntry(typed("drop"), merged[typed("drop")])
    change = merges.unmerging(federation(), kept.id, duplicate.id)
    return _preview("unmerge.html", change, kept=kept, duplicate=duplicate)


@pages.post("/unmerge")
def unmerge() -> ResponseReturnValue:
    if typed("drop") not in merges.merges_into(federation(), typed("keep")):
        return go(url_for(".player", id=typed("keep")))
    return _confirm(merges.unmerging(federation(), typed("keep"), typed("drop")), "app.unmerged")
