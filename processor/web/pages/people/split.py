"""Pages for splitting a player who is really two, and for undoing that."""

from functools import partial

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from processor.jobs.federation.publishing import check_folder_unchanged
from processor.jobs.register import appearances, splitting
from processor.jobs.register.people import PeopleLookup
from processor.jobs.register.splits import SavedSplit, find_splits
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.federation import RegisterEntry
from processor.model.options import Progress
from processor.model.problems import Problem, Refusal, refusal
from processor.web.pages.corrections import confirm_change, preview_context, refusal_errors
from processor.web.pages.people.forms import load_lookup, wait_for
from processor.web.request_context import (
    current_federation,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("split")

_MAX_SEARCH_RESULTS = 20

_Form = MultiDict[str, str]
_RowsByEvent = dict[str, list[appearances.EventRow]]


def _find_player_or_404(people: PeopleLookup) -> RegisterEntry:
    return people.find(request_value("id") or request_value("player_id")) or abort(404)


def _load_rows(people: PeopleLookup, player: RegisterEntry) -> _RowsByEvent:
    return wait_for("split", player.id, partial(appearances.rows_by_event, people, player.id))


def _render_form(people: PeopleLookup, player: RegisterEntry, errors: list[Problem]) -> str:
    """Shows the player's events, with whatever the address says was ticked and typed."""
    found = [person for person in people.search(request_value("q")) if person.id != player.id]
    splits = [
        split
        for split in find_splits(current_federation())
        if player.id in map(people.current_id, (split.player_id, split.other_id))
    ]
    return render_template(
        "split.html",
        people=people,
        player=player,
        rows_by_event=_load_rows(people, player),
        found=found[:_MAX_SEARCH_RESULTS],
        splits=splits,
        errors=errors,
    )


def _read_other_person(people: PeopleLookup, player: RegisterEntry, form: _Form) -> RegisterEntry:
    query = form.get("q", "").strip()
    if not query:
        cells = (form.get(field, "").strip() for field in ("name", "birth_year", "new_id"))
        return splitting.describe_new_person(people, *cells)
    found = [person for person in people.search(query) if person.id != player.id]
    chosen = [person for person in found if person.id == form.get("other")] or found
    if not chosen:
        raise refusal("split-nobody-found", text=query)
    if len(chosen) > 1:
        raise refusal("split-which-person", text=query)
    return chosen[0]


def _read_split(
    people: PeopleLookup, player: RegisterEntry, rows_by_event: _RowsByEvent, form: _Form
) -> splitting.Split:
    rows, kept_rows = splitting.select_rows(people, player, rows_by_event, form.getlist("event"))
    return splitting.Split(
        people,
        player,
        _read_other_person(people, player, form),
        rows,
        kept_rows,
        rated_ids=frozenset(form.getlist("rated")),
        unrated_ids=frozenset(form.getlist("unrated")),
    )


@pages.get("/split")
def choose() -> ResponseReturnValue:
    people = load_lookup()
    return _render_form(people, _find_player_or_404(people), errors=[])


@pages.get("/split/preview")
def preview() -> ResponseReturnValue:
    people = load_lookup()
    player = _find_player_or_404(people)
    rows_by_event = _load_rows(people, player)
    try:
        split = _read_split(people, player, rows_by_event, request.args)
    except Refusal as failure:
        return _render_form(people, player, refusal_errors(failure))

    def dry_run(digest: str, progress: Progress) -> ReplayResult:
        return split.run(digest, ReplayMode.DRY_RUN, progress)

    ticked_events = request.args.getlist("event")
    change_key = (player.id, split.other, split.rated_ids, split.unrated_ids, *ticked_events)
    return render_template(
        "split_preview.html",
        status=None,
        split=split,
        ticked_rows=[rows_by_event[key][0] for key in ticked_events],
        **preview_context(change_key, dry_run),
    )


@pages.post("/split")
def confirm() -> ResponseReturnValue:
    check_folder_unchanged(current_federation(), request_value("stamp"))
    people = load_lookup()
    player = _find_player_or_404(people)
    split = _read_split(people, player, _load_rows(people, player), request.form)

    def run(digest: str, progress: Progress) -> ReplayResult:
        return split.run(digest, ReplayMode.REPLACE, progress)

    return confirm_change(run, "split.done", url_for(".choose", id=player.id))


def _find_saved_split() -> SavedSplit | None:
    ids = (request_value("id"), request_value("other"))
    splits = find_splits(current_federation())
    return next((split for split in splits if (split.player_id, split.other_id) == ids), None)


@pages.get("/unsplit")
def undo_preview() -> ResponseReturnValue:
    split = _find_saved_split()
    if not split:
        return redirect_to(url_for(".choose", id=request_value("id")))

    def dry_run(digest: str, progress: Progress) -> ReplayResult:
        return split.undo(digest, ReplayMode.DRY_RUN, progress)

    return render_template(
        "unsplit.html",
        status=None,
        people=load_lookup(),
        split=split,
        **preview_context(("unsplit", split.player_id, split.other_id), dry_run),
    )


@pages.post("/unsplit")
def undo() -> ResponseReturnValue:
    split = _find_saved_split()
    if not split:
        return redirect_to(url_for(".choose", id=request_value("id")))

    def run(digest: str, progress: Progress) -> ReplayResult:
        return split.undo(digest, ReplayMode.REPLACE, progress)

    return confirm_change(run, "split.undone", url_for(".choose", id=split.player_id))
