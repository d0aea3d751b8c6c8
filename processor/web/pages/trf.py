"""An event's report for FIDE."""

from contextlib import suppress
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


def _day(name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(request_value(name))
    return None


def _file(period: Month) -> TrfFile | None:
    require_workable_month(period)
    venue = Venue(request_value("city"), request_value("host").upper(), request_value("arbiter"))
    dates = tuple(_day(f"round-{number}") for number in range(1, setting("limits", "rounds") + 1))
    month = load_checked_month(period)
    return (
        month.fide_reports.file_for_address(
            request_value("address"), TrfSupplement(request_value("name"), venue, dates)
        )
        if month.events
        else None
    )


@pages.get("/<month:period>/trf")
def form(period: Month) -> ResponseReturnValue:
    if not (file := _file(period)):
        return redirect_to(url_for("month.files", period=period), phrase("app.trf_none"))
    return render_month_page(
        "trf.html", period, file=file, objections=condense_problems(file.report.objections)
    )


@pages.get("/<month:period>/trf-file")
def download(period: Month) -> ResponseReturnValue:
    file = _file(period)
    if not (file and file.report.can_be_written):
        abort(404)
    return send_attachment(file.content, file.name)
