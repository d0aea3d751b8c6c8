"""Shows the likely duplicates, and merges a pair of them or saves that they are two people."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections.merges import plan_merge
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_digest
from processor.jobs.register import duplicates
from processor.jobs.register.appearances import KnownPeople
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.web.pages.corrections import confirm_change, preview_context, refusal_errors
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
)

pages = federation_blueprint("duplicates")


def load_known_people() -> KnownPeople:
    """Gathers everyone in the background, unless the folder is unchanged since the last time."""
    federation = current_federation()
    return app_state().tasks.run_cached(
        slot=(federation.folder.path, "known-people"),
        cache_key=folder_digest(federation),
        work=lambda progress: KnownPeople(federation.with_progress(progress)),
    )


@pages.get("/duplicates")
def proposals() -> ResponseReturnValue:
    federation = current_federation()
    people = load_known_people()
    all_proposals = app_state().tasks.run_cached(
        slot=(federation.folder.path, "duplicates"),
        cache_key=folder_digest(federation),
        work=lambda _progress: duplicates.propose_duplicates(people),
    )
    return render_template(
        "duplicates.html",
        people=people,
        proposals=duplicates.open_proposals(people, all_proposals),
        settled_pairs=duplicates.said_to_be_two(federation),
    )


@pages.get("/duplicates/merge")
def merge_preview() -> ResponseReturnValue:
    """Unlike a merge from a player's page, this is also for people whom no list has yet."""
    people = load_known_people()
    player = people.by_id.get(request_value("keep"))
    duplicate = people.by_id.get(request_value("drop"))
    if not player or not duplicate or player == duplicate:
        return redirect_to(url_for(".proposals"))
    context = {"player": player, "duplicate": duplicate, "back_url": url_for(".proposals")}
    try:
        change = plan_merge(current_federation(), player, duplicate)
    except Refusal as failure:
        errors = refusal_errors(failure)
        return render_template("merge.html", status=None, problems=errors, **context)

    def dry_run(digest: str, progress: Progress) -> ReplayResult:
        return change.run(digest, ReplayMode.DRY_RUN, progress)

    preview = preview_context(change.rows, dry_run)
    status = change.preview_status()
    return render_template("merge.html", status=status, change=change, **preview, **context)


@pages.post("/duplicates/merge")
def merge() -> ResponseReturnValue:
    federation = current_federation()
    player_id = request_value("keep")
    duplicate_id = request_value("drop")

    def run(digest: str, progress: Progress) -> ReplayResult:
        people = KnownPeople(federation.with_progress(progress)).by_id
        if len(people.keys() & {player_id, duplicate_id}) < 2:
            raise refusal("out-of-date")
        change = plan_merge(federation, people[player_id], people[duplicate_id])
        return change.run(digest, ReplayMode.REPLACE, progress)

    return confirm_change(run, "app.merged", url_for(".proposals"))


@pages.post("/two-people")
def two_people() -> ResponseReturnValue:
    ids = (request_value("first"), request_value("second"))
    are_two = not request_value("undo")
    duplicates.set_two_people(current_federation(), ids, are_two=are_two)
    notice = phrase("duplicates.remembered" if are_two else "app.undone")
    return redirect_to(referrer_url(), notice)
