"""An event's report for FIDE."""

from contextlib import suppress
from datetime import date

from flask import abort, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.trf import TrfFile
from processor.model.inputs import Venue
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import condensed
from processor.model.report.trf import TrfSupplement
from processor.resources import setting
from processor.web.pages.month import attachment, month_page, status_with, worked
from processor.web.request_context import federation_pages, go, typed

pages = federation_pages("trf")


def _day(name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(typed(name))
    return None


def _file(period: Month) -> TrfFile | None:
    status_with(period)
    venue = Venue(typed("city"), typed("host").upper(), typed("arbiter"))
    dates = tuple(_day(f"round-{number}") for number in range(1, setting("limits", "rounds") + 1))
    month = worked(period)
    return (
        month.for_fide.file_of(typed("address"), TrfSupplement(typed("name"), venue, dates))
        if month.events
        else None
    )


@pages.get("/<month:period>/trf")
def form(period: Month) -> ResponseReturnValue:
    if not (file := _file(period)):
        return go(url_for("month.files", period=period), phrase("app.trf_none"))
    return month_page("trf.html", period, file=file, objections=condensed(file.report.objections))


@pages.get("/<month:period>/trf-file")
def download(period: Month) -> ResponseReturnValue:
    file = _file(period)
    if not (file and file.report.can_be_written):
        abort(404)
    return attachment(file.content, file.name)
