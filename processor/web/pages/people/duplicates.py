"""Shows the likely duplicates, and merges a pair of them or saves that they are two people."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections.merges import plan_merge
from processor.jobs.register import duplicates
from processor.jobs.register.people import PeopleLookup
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.web.pages.corrections import confirm_change
from processor.web.pages.people.forms import load_lookup, wait_for
from processor.web.pages.players import render_merge_preview
from processor.web.request_context import (
    current_federation,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
)

pages = federation_blueprint("duplicates")


@pages.get("/duplicates")
def proposals() -> ResponseReturnValue:
    federation = current_federation()
    people = load_lookup()
    all_proposals = wait_for("duplicates", None, lambda _: duplicates.propose_duplicates(people))
    return render_template(
        "duplicates.html",
        people=people,
        proposals=duplicates.open_proposals(people, all_proposals),
        settled_pairs=duplicates.said_to_be_two(federation),
    )


@pages.get("/duplicates/merge")
def merge_preview() -> ResponseReturnValue:
    """Unlike a merge from a player's page, this is also for people whom no list has yet."""
    people = load_lookup()
    player = people.by_id.get(request_value("keep"))
    duplicate = people.by_id.get(request_value("drop"))
    if not player or not duplicate or player == duplicate:
        return redirect_to(url_for(".proposals"))
    return render_merge_preview(player, duplicate, back_url=url_for(".proposals"))


@pages.post("/duplicates/merge")
def merge() -> ResponseReturnValue:
    federation = current_federation()
    player_id = request_value("keep")
    duplicate_id = request_value("drop")

    def run(digest: str, progress: Progress) -> ReplayResult:
        people = PeopleLookup(federation.with_progress(progress)).by_id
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
