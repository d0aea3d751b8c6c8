"""The form for an event's report to FIDE, and the download of its TRF file."""

from datetime import date

from flask import abort, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.trf import TrfFile
from processor.model.inputs import Venue
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import condense_problems
from processor.model.report.trf import TrfSupplement
from processor.resources import setting
from processor.web.pages.month import (
    load_checked_month,
    render_month_page,
    require_workable_month,
    send_attachment,
)
from processor.web.request_context import federation_blueprint, redirect_to, request_value

pages = federation_blueprint("trf")


@pages.get("/<month:period>/trf")
def form(period: Month) -> ResponseReturnValue:
    trf_file = _build_trf_file(period)
    if not trf_file:
        return redirect_to(url_for("month.files", period=period), phrase("app.trf_none"))
    objections = condense_problems(trf_file.report.objections)
    return render_month_page("trf.html", period, trf_file=trf_file, objections=objections)


@pages.get("/<month:period>/trf-file")
def download(period: Month) -> ResponseReturnValue:
    trf_file = _build_trf_file(period)
    if not trf_file or not trf_file.report.can_be_written:
        abort(404)
    return send_attachment(trf_file.content, trf_file.name)


def _build_trf_file(period: Month) -> TrfFile | None:
    """Returns the requested event's report, completed from the form, or None if it has none."""
    require_workable_month(period)
    month = load_checked_month(period)
    if not month.events:
        return None
    return month.fide_reports.file_for_address(request_value("address"), _read_supplement())


def _read_supplement() -> TrfSupplement:
    venue = Venue(
        city=request_value("city"),
        federation=request_value("host").upper(),
        chief_arbiter=request_value("arbiter"),
    )
    round_numbers = range(1, setting("limits", "rounds") + 1)
    round_dates = tuple(_read_date(f"round-{number}") for number in round_numbers)
    return TrfSupplement(request_value("name"), venue, round_dates)


def _read_date(field: str) -> date | None:
    try:
        return date.fromisoformat(request_value(field))
    except ValueError:
        return None
