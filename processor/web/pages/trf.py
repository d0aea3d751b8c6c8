"""The form for an event's report to FIDE, and the download of its TRF file."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.register.editing import BadFields
from processor.jobs.register.fide_ids import people_of_event, save_fide_ids
from processor.jobs.trf import TrfFile
from processor.model.federation import RegisterEntry
from processor.model.inputs import Venue
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, condense_problems
from processor.model.report.trf import EntryPlace, TrfSupplement
from processor.model.resolved import ResolvedMonth
from processor.resources import setting
from processor.web.pages.month import (
    load_checked_month,
    render_month_page,
    require_workable_month,
    send_attachment,
)
from processor.web.pages.people.forms import FORM_NOT_SAVED, load_people
from processor.web.request_context import (
    current_federation,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("trf")

_ID_PREFIX = "fide-id-"  # The player's own ID follows it in the name of a field.
_DETAIL_FIELDS = ("address", "name", "city", "host", "arbiter", "all-rounds")
_FIELD_BY_MISSING_DETAIL = {
    "trf_record.name": "name",
    "trf_record.city": "city",
    "trf_record.federation": "host",
    "trf_record.chief_arbiter": "arbiter",
}
_ROUND_DATE_CODES = ("trf-round-dates", "trf-round-early", "trf-round-late", "trf-round-future")


class _IdField(NamedTuple):
    person: RegisterEntry
    reported_id: str

    @property
    def is_needed(self) -> bool:
        """Says whether the report has no FIDE ID for the player, but for any that is typed."""
        return not self.reported_id or not self.person.id.isdigit()


class _Page(NamedTuple):
    trf_file: TrfFile
    id_fields: list[_IdField]
    month: ResolvedMonth

    @property
    def has_unsettled_players(self) -> bool:
        """Says whether somebody lacks an ID, and cannot be given one until we know who they are."""
        lacking_count = sum(not player.person.id for player in self.trf_file.report.players)
        return lacking_count > sum(not field.reported_id for field in self.id_fields)


@pages.get("/<month:period>/trf")
def form(period: Month) -> ResponseReturnValue:
    page = _build_page(period)
    if not page:
        return redirect_to(url_for("month.files", period=period), phrase("app.trf_none"))
    return _render(period, page, id_faults={})


@pages.post("/<month:period>/trf")
def check(period: Month) -> ResponseReturnValue:
    """Saves the FIDE IDs that were typed. The other details stay in the page's address."""
    form_url = url_for(".form", period=period) + _details_query()
    page = _build_page(period)
    if not page:
        return redirect_to(form_url)
    if typed_ids := _read_changed_ids(page):
        try:
            is_saved = save_fide_ids(current_federation(), typed_ids, load_people(), page.month)
        except BadFields as failure:
            faults = {player: fault for (player, _), fault in failure.problems_by_field.items()}
            return _render(period, page, faults), FORM_NOT_SAVED
        return redirect_to(form_url, phrase("trf_page.ids_saved") if is_saved else None)
    # Whoever asks for the finished file is never handed a draft in its place.
    wanted_file = request_value("download")
    if wanted_file == "draft" or (wanted_file and page.trf_file.report.is_complete):
        return redirect_to(url_for(".download", period=period) + _details_query())
    return redirect_to(form_url)


@pages.get("/<month:period>/trf-file")
def download(period: Month) -> ResponseReturnValue:
    page = _build_page(period)
    if not page or not page.trf_file.report.can_be_written:
        abort(404)
    return send_attachment(page.trf_file.content, page.trf_file.name)


def _render(period: Month, page: _Page, id_faults: Mapping[str, Problem]) -> str:
    # The line at which the event begins is no help with what concerns all of it.
    objections = [
        replace(problem, location=NOWHERE)
        if problem.location == page.trf_file.event.location
        else problem
        for problem in page.trf_file.report.objections
    ]
    return render_month_page(
        "trf.html",
        period,
        trf_file=page.trf_file,
        objections=condense_problems(objections),
        wrong_fields={field for problem in objections for field in _fields_of(problem)},
        id_fields=page.id_fields,
        has_unsettled_players=page.has_unsettled_players,
        id_prefix=_ID_PREFIX,
        id_faults=id_faults,
    )


def _fields_of(problem: Problem) -> list[str]:
    """Returns the form's fields in which a problem is mended."""
    if problem.code in _ROUND_DATE_CODES:
        return [f"round-{number}" for number in problem.details["rounds"]]
    if problem.code in ("trf-id-unknown", "trf-id-twice"):
        return ["other-ids"]
    if problem.code == "trf-host":
        return ["host"]
    what = problem.details.get("what")
    if problem.code == "trf-missing" and isinstance(what, Phrase):
        return [_FIELD_BY_MISSING_DETAIL.get(what.key, "")]
    return []


def _build_page(period: Month) -> _Page | None:
    """Returns the requested event's report, completed from the form, or None if it has none."""
    require_workable_month(period)
    month = load_checked_month(period)
    if not month.events or not month.check_result.month:
        return None
    address = request_value("address")
    resolved = month.check_result.month.resolved
    people_by_place = people_of_event(resolved, address, load_people())
    fide_ids = {
        place: person.fide_id for place, person in people_by_place.items() if person.fide_id
    }
    trf_file = month.fide_reports.file_for_address(address, _read_supplement(fide_ids))
    if not trf_file:
        return None
    id_fields = [
        _IdField(people_by_place[player.place], player.person.id)
        for player in trf_file.report.players
        if player.place in people_by_place
    ]
    return _Page(trf_file, id_fields, resolved)


def _read_changed_ids(page: _Page) -> dict[str, str]:
    """Returns the IDs that differ from what the form held, so that an old page undoes nothing."""
    typed_ids = {}
    for person, _ in page.id_fields:
        field = _ID_PREFIX + person.id
        if field in request.form and request_value(field) != request_value(f"was-{field}"):
            typed_ids[person.id] = request_value(field)
    return typed_ids


def _round_fields() -> list[str]:
    return [f"round-{number}" for number in range(1, setting("limits", "rounds") + 1)]


def _details_query() -> str:
    values = {field: request_value(field) for field in (*_DETAIL_FIELDS, *_round_fields())}
    return "?" + urlencode({field: value for field, value in values.items() if value})


def _read_supplement(fide_ids: Mapping[EntryPlace, str]) -> TrfSupplement:
    venue = Venue(
        city=request_value("city"),
        federation=request_value("host").upper(),
        chief_arbiter=request_value("arbiter"),
    )
    return TrfSupplement(
        name=request_value("name"),
        venue=venue,
        round_dates=tuple(map(_read_date, _round_fields())),
        has_all_rounds=bool(request_value("all-rounds")),
        fide_ids=fide_ids,
    )


def _read_date(field: str) -> date | None:
    try:
        return date.fromisoformat(request_value(field))
    except ValueError:
        return None
