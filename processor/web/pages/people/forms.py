"""What the register's pages share: the known people, and reading their forms."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import TypeVar

from flask import request
from flask.typing import ResponseReturnValue

from processor.jobs.federation.month_check import read_month
from processor.jobs.federation.status import folder_digest
from processor.jobs.register.editing import Timing
from processor.jobs.register.people import KnownPerson, PeopleLookup, known_people, open_period
from processor.model.federation import MEMBER, NOT_MEMBER, StaleCause
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import Refusal
from processor.web.pages.corrections import redirect_after_edit
from processor.web.request_context import app_state, current_federation, redirect_to, request_value
from processor.web.tasks import StillWorking

_Result = TypeVar("_Result")
_CHECKBOXES = ("member", "hidden")
FORM_NOT_SAVED = 422  # This is the status of a form that is shown again.


def wait_for(purpose: str, key: Hashable, work: Callable[[Progress], _Result]) -> _Result:
    """Returns the result of work on the folder as it is now, which is kept until that changes.

    A page shows its progress meanwhile. A form that was sent waits, or its fields would be lost.
    """
    federation = current_federation()
    slot = (federation.folder.path, purpose)
    cache_key = (key, folder_digest(federation))
    while True:
        try:
            return app_state().tasks.run_cached(slot, cache_key, work)
        except StillWorking:
            if request.method == "GET":
                raise


def load_people() -> list[KnownPerson]:
    federation = current_federation()
    folder = federation.folder.path
    state = app_state()

    def work(progress: Progress) -> list[KnownPerson]:
        watched_federation = federation.with_progress(progress)
        inputs = state.inputs_by_folder.get(folder)
        with suppress(Refusal):  # The month's own page says what is wrong with it.
            if period := open_period(federation):
                inputs = read_month(watched_federation, period, inputs)
                state.inputs_by_folder[folder] = inputs
        return known_people(watched_federation, inputs)

    return wait_for("people", None, work)


def load_lookup() -> PeopleLookup:
    federation = current_federation()
    return wait_for(
        "lookup", None, lambda progress: PeopleLookup(federation.with_progress(progress))
    )


def next_period() -> Month | None:
    """Returns the list after the latest, or None if none is published."""
    months = current_federation().folder.published_months()
    return months[-1].next if months else None


def read_timing() -> Timing:
    """Reads the field `since`: a blank, the next list, or that list and then the word "now"."""
    month, _, now = request_value("since").partition(" ")
    return Timing(Month.parse(month), shows_at_once=bool(now))


def read_opened_cells(fields: Iterable[str], prefix: str = "") -> dict[str, str]:
    """Returns what a form's fields held when it was opened, as far as it says."""
    names_by_field = {field: f"was-{prefix}{field}" for field in fields}
    return {
        field: request_value(name) for field, name in names_by_field.items() if name in request.form
    }


def read_cells(fields: Iterable[str], opened: dict[str, str], prefix: str = "") -> dict[str, str]:
    """Returns what a form's fields hold. A browser leaves out a checkbox that is not ticked."""
    cells = {
        field: request_value(prefix + field)
        for field in fields
        if prefix + field in request.form or field in _CHECKBOXES
    }
    if cells.get("member") == "":
        was_member = opened.get("member", "")
        cells["member"] = NOT_MEMBER if was_member == MEMBER else was_member
    return cells


def redirect_after_save(
    is_saved: bool, timing: Timing, stale_before: dict[Month, list[StaleCause]], next_url: str
) -> ResponseReturnValue:
    """Says from when a change holds, or leads to its correction if it can move a rating."""
    if not is_saved:
        return redirect_to(next_url, phrase("app.nothing_changed"))
    if not timing.since:
        notice = phrase("app.saved")
    elif timing.shows_at_once:
        notice = phrase("people.saved_at_once", month=timing.since)
    else:
        notice = phrase("app.holds_from", month=timing.since)
    return redirect_after_edit(stale_before, next_url, notice)
