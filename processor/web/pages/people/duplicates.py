"""Shows the likely duplicates, and saves that a pair of them are two people."""

from flask import render_template
from flask.typing import ResponseReturnValue

from processor.jobs.federation.status import folder_digest
from processor.jobs.register import duplicates
from processor.jobs.register.appearances import KnownPeople
from processor.model.phrase import phrase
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


@pages.post("/two-people")
def two_people() -> ResponseReturnValue:
    ids = (request_value("first"), request_value("second"))
    are_two = not request_value("undo")
    duplicates.set_two_people(current_federation(), ids, are_two=are_two)
    notice = phrase("duplicates.remembered" if are_two else "app.undone")
    return redirect_to(referrer_url(), notice)
