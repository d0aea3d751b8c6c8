"""A month's files and events, the look before publishing, and the published files."""

import io
from typing import Any

import numpy as np
from flask import abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import editing
from processor.jobs.federation.month_check import CheckedMonth, games_matching, work_month
from processor.jobs.federation.publishing import list_file, publish_month
from processor.jobs.federation.status import folder_stamp, folder_status
from processor.jobs.public.folder import withdraw_list
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Severity, condensed, of_severity, refusal
from processor.model.report.month import MonthReport
from processor.model.report.tables import ChangesTable, FirstRatingsTable, ListTable, PendingTable
from processor.web.pages.public import after_publishing, made_public
from processor.web.paging import TableView, long_table
from processor.web.request_context import (
    act,
    came_from,
    federation,
    federation_pages,
    go,
    state,
    typed,
    uploads,
)

pages = federation_pages("month")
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


def status_with(period: Month) -> FolderStatus:
    """Only a published month, or the next, can be worked on."""
    status = folder_status(federation())
    if period not in (*status.published, status.next):
        raise refusal("month-not-next", month=period)
    return status


def worked(period: Month) -> CheckedMonth:
    own, shelves = federation(), state().shelves

    def work(progress: Progress) -> CheckedMonth:
        month = work_month(own.reporting(progress), period, shelves.get(own.folder.path))
        shelves[own.folder.path] = month.shelved
        return month

    slot = own.folder.path, "month"
    month = state().tasks.result(slot, (period, folder_stamp(own)), work)
    if any(problem.code in _PASSING for problem in month.errors):
        shelves.pop(own.folder.path, None)
        state().tasks.forget(slot)
    return month


def month_page(template: str, period: Month, **details: Any) -> str:
    status = status_with(period)
    return render_template(template, period=period, status=status, month=worked(period), **details)


@pages.get("/<month:period>/")
def files(period: Month) -> ResponseReturnValue:
    return month_page("files.html", period, removed=editing.month_files(federation(), period)[1])


@pages.post("/<month:period>/upload")
def upload(period: Month) -> ResponseReturnValue:
    status_with(period)
    arrival = editing.add_files(federation(), period, uploads("files"))
    files = {"app.added": arrival.added, "app.there_already": arrival.there_already}
    said = [phrase(key, names=names) for key, names in files.items() if names]
    if arrival.answers_back:
        said.append(phrase("app.answers_came_back", answers=arrival.answers_back))
    return go(url_for(".files", period=period), *said)


@pages.post("/<month:period>/replace")
def replace_file(period: Month) -> ResponseReturnValue:
    status_with(period)
    said = [phrase("app.replaced", name=typed("name"))]
    for own in uploads("file")[:1]:
        if answers := editing.replace_file(federation(), period, typed("name"), own):
            said.append(phrase("app.answers_still_apply", answers=answers))
    return go(came_from(), *said)


@pages.post("/<month:period>/remove")
def remove(period: Month) -> ResponseReturnValue:
    status_with(period)
    said = [phrase("app.removed", name=typed("name"))]
    answers, handed_on = editing.remove_file(federation(), period, typed("name"))
    if answers:
        said.append(phrase("app.answers_went_too", answers=answers))
    if handed_on:
        said.append(phrase("app.answers_handed_on", count=len(handed_on)))
    return go(came_from(), *said)


@pages.post("/<month:period>/restore")
def restore(period: Month) -> ResponseReturnValue:
    status_with(period)
    editing.restore_file(federation(), period, typed("key"))
    return go(came_from(), phrase("app.restored"))


@pages.get("/<month:period>/file")
def original(period: Month) -> ResponseReturnValue:
    present, removed = editing.month_files(federation(), period)
    path = present.get(typed("name")) or removed.get(typed("key")) or abort(404)
    return attachment(path.read_bytes(), path.name)


def attachment(content: bytes, name: str) -> ResponseReturnValue:
    return send_file(
        io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name
    )


@pages.get("/<month:period>/event")
def event(period: Month) -> ResponseReturnValue:
    status_with(period)
    month = worked(period)
    if not (own := next((own for own in month.events if own.address == typed("address")), None)):
        return go(url_for(".files", period=period))
    problems = [problem for problem in month.checked.problems if own.number in problem.where.events]
    crosstable = month.crosstable(own)
    chosen = request.args.get("game", type=int)
    games = (
        [game for game in crosstable.games if game.row == chosen]
        if chosen is not None
        else crosstable.games
    )
    return month_page(
        "event.html",
        period,
        event=own,
        crosstable=crosstable,
        games=games_matching(games, typed("q")),
        is_one_game=chosen is not None,
        problems=condensed(problems, each_question=True),
    )


@pages.get("/<month:period>/games")
def find_games(period: Month) -> ResponseReturnValue:
    """Finds a player's games in all the month's events."""
    status_with(period)
    return month_page("games.html", period, found=worked(period).games_of(typed("q")))


@pages.get("/<month:period>/review")
def review(period: Month) -> ResponseReturnValue:
    status_with(period)
    month = worked(period)
    report = state().tasks.result(
        (federation().folder.path, "report"), (period, month.stamp), lambda _: month.report
    )
    if not report:
        return month_page("review.html", period, report=None)
    view = typed("view") if typed("view") in _VIEWS else _VIEWS[0]
    kind = typed("type") if typed("type") in report.summary.types else report.summary.types[0]
    return month_page(
        "review.html",
        period,
        report=report,
        views=_VIEWS,
        view=view,
        kind=kind,
        table=_table(report, view, kind),
        warnings=of_severity(report.problems, Severity.WARNING),
        notes=of_severity(report.problems, Severity.NOTE),
    )


def _table(report: MonthReport, view: str, kind: str) -> TableView:
    tables = report.tables
    changes = tables.changes
    if view == "changes":
        return long_table(changes.rows(np.argsort(-abs(changes.change), kind="stable")), _CHANGE)
    if view == "dropped":
        return long_table(changes.rows(np.isnan(changes.new_rating)), _CHANGE)
    if view == "first_ratings":
        return long_table(tables.first_ratings, _FIRST)
    if view == "pending":
        return long_table(tables.pending, PendingTable.shown())
    return long_table(
        tables.new_list.rows(tables.new_list.type == kind), [*ListTable.on_sheet(), ListTable.club]
    )


@pages.post("/<month:period>/publish")
def publish(period: Month) -> ResponseReturnValue:
    status_with(period)
    own, stamp = federation(), typed("stamp")

    def work(progress: Progress) -> Phrase:
        publish_month(own.reporting(progress), period, stamp)
        after_publishing(own, progress)
        return phrase("app.published", month=period)

    return act(work, url_for(".published", period=period))


@pages.post("/<month:period>/withdraw")
def withdraw(period: Month) -> ResponseReturnValue:
    own = federation()

    def work(progress: Progress) -> Phrase:
        withdraw_list(own.reporting(progress), period)
        return phrase("app.withdrawn", month=period)

    return act(work, url_for("federation.home"))


@pages.get("/<month:period>/published")
def published(period: Month) -> ResponseReturnValue:
    status = status_with(period)
    if period not in status.published:
        return go(url_for(".files", period=period))
    made_public()
    return render_template(
        "published.html", period=period, status=status, report=federation().folder.report(period)
    )


@pages.get("/<month:period>/ratings.<any(xlsx, txt):suffix>")
def download(period: Month, suffix: str) -> ResponseReturnValue:
    if period not in status_with(period).published:
        abort(404)
    return attachment(
        list_file(federation(), period, f".{suffix}"), f"ratings-{period}-private.{suffix}"
    )
