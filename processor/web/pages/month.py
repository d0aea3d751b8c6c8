"""A month's files and events, the look before publishing, and the published files."""

import io
from typing import Any

import numpy as np
from flask import abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import editing
from processor.jobs.federation.month_check import CheckedMonth, check_federation_month, filter_games
from processor.jobs.federation.publishing import export_private_list, publish_month
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.public.folder import withdraw_list
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Severity, condense_by_severity, condense_problems, refusal
from processor.model.report.month import MonthReport
from processor.model.report.tables import ChangesTable, FirstRatingsTable, ListTable, PendingTable
from processor.web.pages.public import ensure_public_files, finish_publishing
from processor.web.paging import TableView, paged_table_view
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
    start_action,
    uploaded_files,
)

pages = federation_blueprint("month")
_PASSING = ("cannot-open", "out-of-memory")
_CHANGE = (
    ChangesTable.name,
    ChangesTable.id,
    ChangesTable.type,
    ChangesTable.old_rating,
    ChangesTable.games,
    ChangesTable.score,
    ChangesTable.k,
    ChangesTable.change,
    ChangesTable.new_rating,
)
_FIRST = (
    FirstRatingsTable.name,
    FirstRatingsTable.id,
    FirstRatingsTable.type,
    FirstRatingsTable.games,
    FirstRatingsTable.score,
    FirstRatingsTable.rating,
)
_VIEWS = ("list", "changes", "first_ratings", "dropped", "pending")


def require_workable_month(period: Month) -> FolderStatus:
    """Only a published month, or the next, can be worked on."""
    status = folder_status(current_federation())
    if period not in (*status.published_months, status.next_period):
        raise refusal("month-not-next", month=period)
    return status


def load_checked_month(period: Month) -> CheckedMonth:
    own, shelves = current_federation(), app_state().cached_inputs

    def work(progress: Progress) -> CheckedMonth:
        month = check_federation_month(
            own.with_progress(progress), period, shelves.get(own.folder.path)
        )
        shelves[own.folder.path] = month.cached_inputs
        return month

    slot = own.folder.path, "month"
    month = app_state().tasks.run_cached(slot, (period, folder_digest(own)), work)
    if any(problem.code in _PASSING for problem in month.errors):
        shelves.pop(own.folder.path, None)
        app_state().tasks.forget(slot)
    return month


def render_month_page(template: str, period: Month, **details: Any) -> str:
    status = require_workable_month(period)
    return render_template(
        template, period=period, status=status, month=load_checked_month(period), **details
    )


@pages.get("/<month:period>/")
def files(period: Month) -> ResponseReturnValue:
    return render_month_page(
        "files.html",
        period,
        removed=editing.present_and_removed_files(current_federation(), period)[1],
    )


@pages.post("/<month:period>/upload")
def upload(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    arrival = editing.add_files(current_federation(), period, uploaded_files("files"))
    files = {"app.added": arrival.added_files, "app.there_already": arrival.duplicate_files}
    said = [phrase(key, names=names) for key, names in files.items() if names]
    if arrival.restored_decisions:
        said.append(phrase("app.answers_came_back", answers=arrival.restored_decisions))
    return redirect_to(url_for(".files", period=period), *said)


@pages.post("/<month:period>/replace")
def replace_file(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    said = [phrase("app.replaced", name=request_value("name"))]
    for own in uploaded_files("file")[:1]:
        if answers := editing.replace_file(
            current_federation(), period, request_value("name"), own
        ):
            said.append(phrase("app.answers_still_apply", answers=answers))
    return redirect_to(referrer_url(), *said)


@pages.post("/<month:period>/remove")
def remove(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    said = [phrase("app.removed", name=request_value("name"))]
    answers, handed_on = editing.remove_file(current_federation(), period, request_value("name"))
    if answers:
        said.append(phrase("app.answers_went_too", answers=answers))
    if handed_on:
        said.append(phrase("app.answers_handed_on", count=len(handed_on)))
    return redirect_to(referrer_url(), *said)


@pages.post("/<month:period>/restore")
def restore(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    editing.restore_file(current_federation(), period, request_value("key"))
    return redirect_to(referrer_url(), phrase("app.restored"))


@pages.get("/<month:period>/file")
def original(period: Month) -> ResponseReturnValue:
    present, removed = editing.present_and_removed_files(current_federation(), period)
    path = present.get(request_value("name")) or removed.get(request_value("key")) or abort(404)
    return send_attachment(path.read_bytes(), path.name)


def send_attachment(content: bytes, name: str) -> ResponseReturnValue:
    return send_file(
        io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name
    )


@pages.get("/<month:period>/event")
def event(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    if not (
        own := next((own for own in month.events if own.address == request_value("address")), None)
    ):
        return redirect_to(url_for(".files", period=period))
    problems = [
        problem for problem in month.check_result.problems if own.number in problem.location.events
    ]
    crosstable = month.crosstable(own)
    chosen = request.args.get("game", type=int)
    games = (
        [game for game in crosstable.games if game.row == chosen]
        if chosen is not None
        else crosstable.games
    )
    return render_month_page(
        "event.html",
        period,
        event=own,
        crosstable=crosstable,
        games=filter_games(games, request_value("q")),
        is_one_game=chosen is not None,
        problems=condense_problems(problems, keep_questions=True),
    )


@pages.get("/<month:period>/games")
def find_games(period: Month) -> ResponseReturnValue:
    """Finds a player's games in all the month's events."""
    require_workable_month(period)
    return render_month_page(
        "games.html", period, found=load_checked_month(period).search_games(request_value("q"))
    )


@pages.get("/<month:period>/review")
def review(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    report = app_state().tasks.run_cached(
        (current_federation().folder.path, "report"),
        (period, month.folder_digest),
        lambda _: month.report,
    )
    if not report:
        return render_month_page("review.html", period, report=None)
    view = request_value("view") if request_value("view") in _VIEWS else _VIEWS[0]
    kind = (
        request_value("type")
        if request_value("type") in report.summary.types
        else report.summary.types[0]
    )
    return render_month_page(
        "review.html",
        period,
        report=report,
        views=_VIEWS,
        view=view,
        kind=kind,
        table=_table(report, view, kind),
        warnings=condense_by_severity(report.problems, Severity.WARNING),
        notes=condense_by_severity(report.problems, Severity.NOTE),
    )


def _table(report: MonthReport, view: str, kind: str) -> TableView:
    tables = report.tables
    changes = tables.changes
    if view == "changes":
        return paged_table_view(
            changes.rows(np.argsort(-abs(changes.change), kind="stable")), _CHANGE
        )
    if view == "dropped":
        return paged_table_view(changes.rows(np.isnan(changes.new_rating)), _CHANGE)
    if view == "first_ratings":
        return paged_table_view(tables.first_ratings, _FIRST)
    if view == "pending":
        return paged_table_view(tables.pending, PendingTable.report_columns())
    return paged_table_view(
        tables.new_list.rows(tables.new_list.type == kind),
        [*ListTable.sheet_columns(), ListTable.club],
    )


@pages.post("/<month:period>/publish")
def publish(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    own, stamp = current_federation(), request_value("stamp")

    def work(progress: Progress) -> Phrase:
        publish_month(own.with_progress(progress), period, stamp)
        finish_publishing(own, progress)
        return phrase("app.published", month=period)

    return start_action(work, url_for(".published", period=period))


@pages.post("/<month:period>/withdraw")
def withdraw(period: Month) -> ResponseReturnValue:
    own = current_federation()

    def work(progress: Progress) -> Phrase:
        withdraw_list(own.with_progress(progress), period)
        return phrase("app.withdrawn", month=period)

    return start_action(work, url_for("federation.home"))


@pages.get("/<month:period>/published")
def published(period: Month) -> ResponseReturnValue:
    status = require_workable_month(period)
    if period not in status.published_months:
        return redirect_to(url_for(".files", period=period))
    ensure_public_files()
    return render_template(
        "published.html",
        period=period,
        status=status,
        report=current_federation().folder.report_path(period),
    )


@pages.get("/<month:period>/ratings.<any(xlsx, txt):suffix>")
def download(period: Month, suffix: str) -> ResponseReturnValue:
    if period not in require_workable_month(period).published_months:
        abort(404)
    return send_attachment(
        export_private_list(current_federation(), period, f".{suffix}"),
        f"ratings-{period}-private.{suffix}",
    )
