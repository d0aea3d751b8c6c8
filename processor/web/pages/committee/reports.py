"""The pages of the season, a selection and the pool's health, and their workbooks."""

import io
from contextlib import suppress
from typing import Any

from flask import render_template, request, send_file
from flask.typing import ResponseReturnValue

from processor.jobs.committee.reports import CommitteeReport, make_report
from processor.jobs.committee.saving import temporary_workbook
from processor.jobs.federation.status import folder_digest
from processor.model.codes import RATING_TYPES
from processor.model.committee.document import Listing
from processor.model.committee.requests import (
    BIRTH_YEARS,
    HealthRequest,
    RankedBy,
    Request,
    SeasonRequest,
    SelectionRequest,
)
from processor.model.months import MONTHS_PER_YEAR, Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.resources import setting
from processor.text.figures import translate_phrases
from processor.web.pages.committee.charts import draw_chart
from processor.web.paging import TableView, full_table_view
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    request_value,
)
from processor.web.tasks import StillWorking

pages = federation_blueprint("committee")

_KINDS = ("season", "selection", "health")
_KIND_IN_URL = f"<any({', '.join(_KINDS)}):kind>"
_COUNTS = range(10_000)


@pages.get(f"/committee/{_KIND_IN_URL}")
def show(kind: str) -> ResponseReturnValue:
    """Shows the form and its report. A refusal takes the report's place, so the form stays."""
    months = current_federation().folder.published_months()
    context: dict[str, Any] = {"report": None, "errors": []}
    if months:
        try:
            context["report"] = _cached_report(kind)
        except Refusal as failure:
            context["errors"] = [problem for problem in failure.problems if problem.is_error]
    last = _month("to") or max(months, default=None)
    year_of_lists = [month for month in months if last and last - month < MONTHS_PER_YEAR]
    return render_template(
        "committee.html",
        kind=kind,
        kinds=_KINDS,
        months=months,
        default_first=min(year_of_lists if kind == "season" else months, default=None),
        default_min_games=setting("season", "min_games"),
        default_list_count=setting("selection", "months"),
        ranking_choices=list(RankedBy),
        is_public=_is_public(),
        draw_chart=draw_chart,
        listing_view=_listing_view,
        **context,
    )


@pages.get(f"/committee/{_KIND_IN_URL}.xlsx")
def download(kind: str) -> ResponseReturnValue:
    report = None
    while not report:
        # A page of progress would stay on the screen once the file had come.
        with suppress(StillWorking):
            report = _cached_report(kind)
    with temporary_workbook(report.document, current_language()) as path:
        content = io.BytesIO(path.read_bytes())
    ending = "-public" if _is_public() else ""
    name = f"{report.document.file_stem}{ending}.xlsx"
    return send_file(content, as_attachment=True, download_name=name)


def _is_public() -> bool:
    return bool(request_value("public"))


def _cached_report(kind: str) -> CommitteeReport:
    federation = current_federation()
    say = current_language()
    report_request = _read_request(kind)
    is_public = _is_public()
    return app_state().tasks.run_cached(
        slot=(federation.folder.path, kind),
        cache_key=(folder_digest(federation), report_request, is_public, say.code),
        work=lambda progress: make_report(
            federation.with_progress(progress), report_request, say, is_public
        ),
    )


def _read_request(kind: str) -> Request:
    if kind == "health":
        return HealthRequest(_month("from"), _month("to"))
    if kind == "season":
        group = request.args.get("group", "")
        return SeasonRequest(_month("from"), _month("to"), _number("min_games", _COUNTS), group)
    return SelectionRequest(
        period=_month("period"),
        type=_choice("type", RATING_TYPES),
        born_from=_number("born_from", BIRTH_YEARS) or 0,
        born_to=_number("born_to", BIRTH_YEARS) or 0,
        sex=_choice("sex", ("F", "M")),
        club=request_value("club"),
        region=request_value("region"),
        min_games=_number("min_games", _COUNTS) or 0,
        months=_number("months", _COUNTS) or 0,
        by=RankedBy(_choice("by", tuple(RankedBy)) or RankedBy.RATING),
        places=_number("places", _COUNTS) or 0,
    )


def _month(field: str) -> Month | None:
    return Month.parse(request_value(field))


def _choice(field: str, choices: tuple[str, ...]) -> str:
    return request_value(field) if request_value(field) in choices else ""


def _number(field: str, allowed: range) -> int | None:
    text = request_value(field)
    if not text:
        return None
    if not (text.isdecimal() and len(text) <= len(str(allowed.stop)) and int(text) in allowed):
        label = phrase(f"committee_form.{field}")
        raise refusal("field-not-in-range", field=label, least=allowed[0], most=allowed[-1])
    return int(text)


def _listing_view(listing: Listing) -> TableView:
    table = translate_phrases(listing.table, current_language())
    id_columns = [column for column in table.report_columns() if column.name == "id"]
    id_column = id_columns[0] if id_columns and not _is_public() else None
    return full_table_view(table, listing.columns, id_column)
