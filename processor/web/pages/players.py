"""Pages for finding a player, correcting their details, and merging a duplicate into them."""

from collections.abc import Mapping
from dataclasses import replace

from flask import Response, abort, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections import merges, register
from processor.jobs.corrections.merges import RegisterChange
from processor.jobs.federation import players as player_jobs
from processor.jobs.federation.status import folder_status
from processor.jobs.register.editing import (
    FORM_FIELDS,
    BadFields,
    Timing,
    edit_player,
    form_values,
)
from processor.jobs.register.people import published_people
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal, refusal
from processor.web.pages.corrections import (
    confirm_change,
    preview_context,
    redirect_after_edit,
    refusal_errors,
)
from processor.web.pages.people.forms import (
    FORM_NOT_SAVED,
    load_people,
    next_period,
    read_cells,
    read_opened_cells,
    read_timing,
    redirect_after_save,
)
from processor.web.pages.people.register import people as register_page
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("players")

_MAX_SEARCH_RESULTS = 50
_MIME_TYPES_BY_SUFFIX = {"js": "text/javascript", "css": "text/css"}


def _ensure_history_index() -> bool:
    """Brings the index of published lists up to date, and says whether there are any lists."""
    federation = current_federation()
    digests = player_jobs.history_digests(federation)
    if not digests:
        return False
    if not player_jobs.history_is_fresh(federation):
        slot = (federation.folder.path, "history")
        app_state().tasks.run_cached(
            slot,
            cache_key=repr(digests),
            work=lambda progress: player_jobs.refresh_history(federation, progress),
        )
        app_state().tasks.forget(slot)
    return True


def _find_player_or_404(player_id: str) -> RegisterEntry:
    """Returns a player's details. A merged duplicate's ID gives the player who remains."""
    if not _ensure_history_index():
        abort(404)
    return player_jobs.player_details(current_federation(), player_id) or abort(404)


def _player_url(player_id: str) -> str:
    return url_for(".player", id=player_id)


def _find_anyone_or_404(player_id: str) -> tuple[RegisterEntry, bool]:
    """Returns a player's details, and whether they are in a published month."""
    if _ensure_history_index() and (
        player := player_jobs.player_details(current_federation(), player_id)
    ):
        return player, True
    people = (person.details for person in load_people() if not person.is_guest)
    return next((player for player in people if player.id == player_id), None) or abort(404), False


@pages.get("/players")
def search() -> ResponseReturnValue:
    """Searches for the duplicate of the player whose ID is in `merge`, or shows the register."""
    query = request_value("q")
    if not request_value("merge"):
        return register_page()
    return render_template(
        "players.html",
        merge_target=_find_player_or_404(request_value("merge")),
        search_results=player_jobs.search_players(current_federation(), query, _MAX_SEARCH_RESULTS),
        max_results=_MAX_SEARCH_RESULTS,
    )


def _render_player(
    opened: Mapping[str, str], cells: Mapping[str, str], faults: dict[str, Problem]
) -> str:
    """Renders a player's page. If their form was not saved, it has these cells and faults."""
    federation = current_federation()
    player, is_published = _find_anyone_or_404(request_value("id"))
    rows = federation.rows_by_id.get(player.id, [])
    opened = {**form_values(federation, player), **opened}
    return render_template(
        "player.html",
        player=player,
        opened=opened,
        cells={**opened, **cells},
        faults=faults,
        corrections=[(row, register.row_digest(row)) for row in rows if _is_correction(row)],
        duplicate_names_by_id=merges.merged_duplicates(federation, player.id),
        next_period=next_period(),
        page_data=is_published
        and player_jobs.player_page_data(federation, player, current_language()),
    )


@pages.get("/player")
def player() -> ResponseReturnValue:
    return _render_player(opened={}, cells={}, faults={})


def _is_correction(row: RegisterEntry) -> bool:
    """Says whether a row of the register is not a merge, and does more than hide its player."""
    return not row.duplicates and not replace(row, hidden=False).is_empty


@pages.get("/player-month")
def player_month() -> ResponseReturnValue:
    """Sends a player's statements for one month, which the player's page fetches on demand."""
    month = Month(request.args.get("month", 0, type=int))
    player = _find_player_or_404(request_value("id"))
    return jsonify(
        player_jobs.player_statements(current_federation(), player.id, month, current_language())
    )


@pages.get("/player.<any(js, css):suffix>")
def shared_file(suffix: str) -> ResponseReturnValue:
    """Sends the script or the styles of a player's page, which the app shares with the website."""
    text = player_jobs.site_bundle(f"player.{suffix}")
    return Response(text, mimetype=_MIME_TYPES_BY_SUFFIX[suffix])


@pages.post("/player")
def edit() -> ResponseReturnValue:
    federation = current_federation()
    player, _ = _find_anyone_or_404(request_value("id"))
    if player.id != request_value("id"):
        # The player was merged into another after the page was shown.
        raise refusal("out-of-date")
    opened = form_values(federation, player) | read_opened_cells(FORM_FIELDS)
    cells = read_cells(FORM_FIELDS, opened)
    timing = read_timing()
    stale_before = folder_status(federation).stale_months
    try:
        is_saved = edit_player(
            federation, player, cells, timing.since, opened, timing.shows_at_once
        )
    except BadFields as failure:
        return _render_player(opened, cells, failure.faults), FORM_NOT_SAVED
    if all(cell == opened[field] for field, cell in cells.items() if field != "hidden"):
        timing = Timing()  # Hiding holds for every list.
    return redirect_after_save(is_saved, timing, stale_before, _player_url(player.id))


@pages.post("/player-row")
def change_row() -> ResponseReturnValue:
    """Undoes a correction of a player's details, or makes it hold from the first list."""
    federation = current_federation()
    stale_before = folder_status(federation).stale_months
    from_the_start = bool(request_value("from_the_start"))
    register.remove_or_backdate_row(federation, request_value("key"), from_the_start=from_the_start)
    player_id = request_value("id")
    # Without their row, a person who has never played has no page.
    entry = federation.fresh_copy().register.get(player_id)
    has_page = (entry and entry.name) or player_id in published_people(federation).details_by_id
    next_url = _player_url(player_id) if has_page else url_for("register.people")
    return redirect_after_edit(stale_before, next_url, phrase("app.saved"))


@pages.get("/merge")
def merge_preview() -> ResponseReturnValue:
    player = _find_player_or_404(request_value("keep"))
    duplicate = _find_player_or_404(request_value("drop"))
    if player.id == duplicate.id:
        return redirect_to(_player_url(player.id))
    return render_merge_preview(player, duplicate, back_url=_player_url(player.id))


def render_merge_preview(player: RegisterEntry, duplicate: RegisterEntry, back_url: str) -> str:
    context = {"player": player, "duplicate": duplicate, "back_url": back_url}
    try:
        change = merges.plan_merge(current_federation(), player, duplicate)
    except Refusal as failure:
        errors = refusal_errors(failure)
        return render_template("merge.html", status=None, problems=errors, **context)
    return _render_change_preview("merge.html", change, **context)


@pages.post("/merge")
def merge() -> ResponseReturnValue:
    player = _find_player_or_404(request_value("keep"))
    duplicate = _find_player_or_404(request_value("drop"))
    if player.id == duplicate.id:
        return redirect_to(_player_url(player.id))
    change = merges.plan_merge(current_federation(), player, duplicate)
    return _confirm_change(change, success_key="app.merged")


@pages.get("/unmerge")
def unmerge_preview() -> ResponseReturnValue:
    federation = current_federation()
    player = _find_player_or_404(request_value("keep"))
    duplicate_id = request_value("drop")
    duplicate_names_by_id = merges.merged_duplicates(federation, player.id)
    if duplicate_id not in duplicate_names_by_id:
        return redirect_to(_player_url(player.id))
    duplicate = RegisterEntry(duplicate_id, duplicate_names_by_id[duplicate_id])
    change = merges.plan_unmerge(federation, player.id, duplicate.id)
    return _render_change_preview("unmerge.html", change, player=player, duplicate=duplicate)


@pages.post("/unmerge")
def unmerge() -> ResponseReturnValue:
    federation = current_federation()
    player_id = request_value("keep")
    duplicate_id = request_value("drop")
    if duplicate_id not in merges.merged_duplicates(federation, player_id):
        return redirect_to(_player_url(player_id))
    change = merges.plan_unmerge(federation, player_id, duplicate_id)
    return _confirm_change(change, success_key="app.unmerged")


def _render_change_preview(template: str, change: RegisterChange, **context: object) -> str:
    """Shows what a merge, or the undoing of one, would do to the published lists."""

    def dry_run(digest: str, progress: Progress) -> ReplayResult:
        return change.run(digest, ReplayMode.DRY_RUN, progress)

    context |= preview_context(change.rows, dry_run)
    return render_template(template, status=change.preview_status(), change=change, **context)


def _confirm_change(change: RegisterChange, success_key: str) -> ResponseReturnValue:
    """Saves a merge, or the undoing of one, and replaces the lists that it changes."""

    def run(digest: str, progress: Progress) -> ReplayResult:
        return change.run(digest, ReplayMode.REPLACE, progress)

    return confirm_change(run, success_key, _player_url(request_value("keep")))
