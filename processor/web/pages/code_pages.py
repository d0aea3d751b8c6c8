"""Lets the officer choose a file's code page, while looking at the names that each would give."""

from flask import abort
from flask.typing import ResponseReturnValue

from processor.model.months import Month
from processor.text.code_pages import offered_code_pages
from processor.web.pages.month import load_checked_month, render_month_page, require_workable_month
from processor.web.request_context import federation_blueprint, request_value

pages = federation_blueprint("code_pages")


@pages.get("/<month:period>/letters")
def choose(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    file = month.code_page_files.get(request_value("name")) or abort(404)
    # Of several code pages that give the same names, only the first is worth showing.
    code_page_by_names: dict[tuple[str, ...], str] = {}
    for code_page in (file.code_page, *offered_code_pages()):
        code_page_by_names.setdefault(file.samples_in(code_page), code_page)
    return render_month_page(
        "code_pages.html", period, file=file, code_page_by_names=code_page_by_names
    )
