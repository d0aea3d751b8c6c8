"""The Privacy page: its questions, who is hidden, and what the public calls each event."""

from contextlib import suppress

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.status import folder_status
from processor.jobs.privacy import naming
from processor.jobs.privacy.hiding import change_hiding, hidden_people
from processor.jobs.register.people import search_people
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal
from processor.web.pages.corrections import refusal_errors
from processor.web.pages.people.forms import load_people
from processor.web.pages.public import ensure_public_files, refresh_public_and_redirect
from processor.web.paging import paginate
from processor.web.request_context import (
    current_federation,
    federation_blueprint,
    referrer_url,
    request_value,
)

pages = federation_blueprint("privacy")

_MAX_SEARCH_RESULTS = 10
_EVENTS_ON_A_PAGE = 20


def is_hidden(player_id: str) -> bool:
    """Says whether the open federation hides this player, so that any page can mark them."""
    if player_id and "federation" in g:
        with suppress(Refusal):  # A faulty register is reported when a list is made.
            return current_federation().hiding.has_any(player_id)
    return False


@pages.get("/privacy")
def overview() -> ResponseReturnValue:
    federation = current_federation()
    people = load_people()
    try:
        public_files = ensure_public_files()
        problems = public_files.problems if public_files else []
    except Refusal as failure:
        public_files = None
        problems = refusal_errors(failure)
    folder_problems = folder_status(federation).problems
    lost_rows = [problem for problem in folder_problems if problem.code == "no-longer-hidden"]
    query = request_value("q")
    events = public_files.events[::-1] if public_files else []
    return render_template(
        "privacy.html",
        public_files=public_files,
        problems=[*problems, *lost_rows],
        hidden_page=paginate(hidden_people(federation, people), parameter="hidden"),
        query=query,
        found_people=search_people(people, query)[:_MAX_SEARCH_RESULTS] if query else [],
        events_page=paginate(events, _EVENTS_ON_A_PAGE),
        period_of=Month.parse,
        period_of_entry=naming.period_of_entry,
    )


@pages.post("/privacy/<any(hide, show):action>", endpoint="change_hiding")
def hide_or_show(action: str) -> ResponseReturnValue:
    name = change_hiding(current_federation(), load_people(), request_value("id"), action == "hide")
    return refresh_public_and_redirect(referrer_url(), phrase(f"privacy.done_{action}", name=name))


@pages.post("/privacy/name")
def name_event() -> ResponseReturnValue:
    """Renames an event for the public, or lets a name that is like a hidden player's stand."""
    save = naming.allow_in_public if request_value("keep") else naming.rename_for_public
    period = Month.parse(request_value("period"))
    save(current_federation(), request.form.get("name", ""), period, request_value("public"))
    return refresh_public_and_redirect(url_for(".overview"), phrase("privacy.named"))
