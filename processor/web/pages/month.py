"""A month's pages: its files and events, the review before publishing, and the downloads."""

import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from flask import abort, g, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import editing
from processor.jobs.federation.month_check import check_federation_month, read_month
from processor.jobs.federation.publishing import export_private_list, publish_month
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.importing.moving import find_better_months
from processor.jobs.month_view.checked_month import CheckedMonth, filter_games
from processor.jobs.public.publishing import withdraw_list
from processor.jobs.register.arbiters_list import export_swiss_manager_list
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import (
    Problem,
    Severity,
    condense_by_severity,
    group_by_cause,
    refusal,
)
from processor.model.report.month import MonthReport
from processor.model.report.tables import ChangesTable, FirstRatingsTable, ListTable, PendingTable
from processor.resources import setting
from processor.text.digest import short_digest
from processor.text.wording import grouped_stale_causes, is_abridged, officer_message
from processor.web.guard import upload_limits
from processor.web.pages.public import ensure_public_files, finish_publishing
from processor.web.paging import TableView, paged_table_view
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
    start_action,
    uploaded_files,
)

pages = federation_blueprint("month")
pages.add_app_template_global(grouped_stale_causes)

# These errors may go away although no file changes, so a check that met one is not cached.
_TRANSIENT_ERROR_CODES = ("cannot-open", "out-of-memory")
_CHANGE_COLUMNS = (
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
_FIRST_RATING_COLUMNS = (
    FirstRatingsTable.name,
    FirstRatingsTable.id,
    FirstRatingsTable.type,
    FirstRatingsTable.games,
    FirstRatingsTable.score,
    FirstRatingsTable.rating,
)
_REVIEW_TABS = ("list", "changes", "first_ratings", "dropped", "pending")


def require_workable_month(period: Month) -> FolderStatus:
    """Refuses a month that is neither published nor open, and returns the folder's status."""
    status = folder_status(current_federation())
    if period not in (*status.published_months, *status.open_months, status.next_period):
        raise refusal("month-not-next", month=period)
    return status


def load_checked_month(period: Month) -> CheckedMonth:
    """Checks the month in the background, unless the folder is unchanged since the last check."""
    federation = current_federation()
    folder = federation.folder.path
    state = app_state()

    def check_month(progress: Progress) -> CheckedMonth:
        watched_federation = federation.with_progress(progress)
        cached_inputs = read_month(watched_federation, period, state.inputs_by_folder.get(folder))
        state.inputs_by_folder[folder] = cached_inputs
        return check_federation_month(watched_federation, period, cached_inputs)

    slot = (folder, "month")
    cache_key = (period, folder_digest(federation))
    month = state.tasks.run_cached(slot, cache_key, check_month)
    if any(problem.code in _TRANSIENT_ERROR_CODES for problem in month.errors):
        state.inputs_by_folder.pop(folder, None)
        state.tasks.forget(slot)
    return month


def render_month_page(template: str, period: Month, **context: Any) -> str:
    """Renders a template that extends `month.html`."""
    status = require_workable_month(period)
    month = load_checked_month(period)
    return render_template(template, period=period, status=status, month=month, **context)


def send_attachment(content: bytes, name: str) -> ResponseReturnValue:
    return send_file(
        io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name
    )


@pages.get("/<month:period>/")
def files(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    _, removed_paths_by_key = editing.present_and_removed_files(current_federation(), period)
    return render_month_page(
        "files.html",
        period,
        better_months=find_better_months(current_federation(), load_checked_month(period)),
        removed_paths_by_key=removed_paths_by_key,
        upload_limits=upload_limits(),
    )


@pages.post("/<month:period>/upload")
def upload(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    uploads = [*uploaded_files("files"), *uploaded_files("folder")]
    result = editing.add_files(current_federation(), period, uploads)
    notices = []
    if result.added_files:
        notices.append(phrase("app.added", names=result.added_files))
    for name, namesake in result.renamed_folders.items():
        notices.append(phrase("app.kept_beside", name=name, other=namesake))
    if result.duplicate_files:
        notices.append(phrase("app.there_already", names=result.duplicate_files))
    if result.restored_decisions:
        notices.append(phrase("app.answers_came_back", answers=result.restored_decisions))
    return redirect_to(url_for(".files", period=period), *notices)


@pages.post("/<month:period>/replace")
def replace_file(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    name = request_value("name")
    notices = [phrase("app.replaced", name=name)]
    if newer_name := request_value("newer"):
        decisions = editing.replace_with_namesake(current_federation(), period, name, newer_name)
    else:
        uploads = uploaded_files("file")
        decisions = editing.replace_file(current_federation(), period, name, *uploads)
    if decisions:
        notices.append(phrase("app.answers_still_apply", answers=decisions))
    return redirect_to(referrer_url(), *notices)


@pages.post("/<month:period>/remove")
def remove(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    name = request_value("name")
    # A decision about a game moves to another copy of its event, if there is one.
    removed_decisions, moved_decisions = editing.remove_file(current_federation(), period, name)
    notices = [phrase("app.removed", name=name)]
    if removed_decisions:
        notices.append(phrase("app.answers_went_too", answers=removed_decisions))
    if moved_decisions:
        notices.append(phrase("app.answers_handed_on", count=len(moved_decisions)))
    return redirect_to(referrer_url(), *notices)


@pages.post("/<month:period>/restore")
def restore(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    editing.restore_file(current_federation(), period, request_value("key"))
    return redirect_to(referrer_url(), phrase("app.restored"))


@pages.get("/<month:period>/file")
def original(period: Month) -> ResponseReturnValue:
    """Sends one of the month's files as it was uploaded, even if it has been removed."""
    paths_by_name, removed_paths_by_key = editing.present_and_removed_files(
        current_federation(), period
    )
    path = paths_by_name.get(request_value("name"))
    path = path or removed_paths_by_key.get(request_value("key"))
    if not path or path.is_dir():
        abort(404)
    return send_attachment(path.read_bytes(), path.name)


@pages.get("/<month:period>/event")
def event(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    address = request_value("address")
    event = next((event for event in month.events if event.address == address), None)
    if not event:
        return redirect_to(url_for(".files", period=period))
    month_problems = month.check_result.problems
    problems = [problem for problem in month_problems if event.number in problem.location.events]
    crosstable = month.crosstable(event)
    games = crosstable.games
    # A cell of the crosstable links to its game alone.
    game_row = request.args.get("game", type=int)
    if game_row is not None:
        games = [game for game in games if game.row == game_row]
    return render_month_page(
        "event.html",
        period,
        event=event,
        crosstable=crosstable,
        games=filter_games(games, request_value("q")),
        is_one_game=game_row is not None,
        problems=group_by_cause(problems, keep_questions=True),
    )


@pages.app_template_global()
def card_anchor(name: str) -> str:
    return f"card-{short_digest(name)}"


@pages.app_template_global()
def brief_message(problem: Problem) -> tuple[str, bool]:
    """Returns a message with its lists cut short, and whether that leaves anything out."""
    say = replace(current_language(), max_names=setting("messages", "names_in_app"))
    return officer_message(problem, say), is_abridged(problem, say)


@pages.get("/<month:period>/messages")
def messages(period: Month) -> ResponseReturnValue:
    """Shows the messages of one code, of one card or of both, each by itself and in full."""
    require_workable_month(period)
    month = load_checked_month(period)
    problems = [
        problem
        for problem in month.check_result.problems
        if request_value("code") in ("", problem.code)
        and request_value("name") in ("", month.containing_file(problem.location.file))
    ]
    g.language = replace(current_language(), max_names=sys.maxsize)
    return render_month_page("messages.html", period, problems=problems)


@pages.get("/<month:period>/games")
def find_games(period: Month) -> ResponseReturnValue:
    """Finds a player's games in all the month's events."""
    require_workable_month(period)
    search_results = load_checked_month(period).search_games(request_value("q"))
    return render_month_page("games.html", period, search_results=search_results)


@pages.get("/<month:period>/review")
def review(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    report = app_state().tasks.run_cached(
        slot=(current_federation().folder.path, "report"),
        cache_key=(period, month.folder_digest),
        work=lambda _progress: month.report,
    )
    if not report:
        return render_month_page("review.html", period, report=None)
    tab = _requested_choice("view", _REVIEW_TABS)
    rating_type = _requested_choice("type", report.summary.types)
    return render_month_page(
        "review.html",
        period,
        report=report,
        tabs=_REVIEW_TABS,
        current_tab=tab,
        current_rating_type=rating_type,
        table=_review_table(report, tab, rating_type),
        warnings=condense_by_severity(report.problems, Severity.WARNING, keep_questions=True),
        notes=condense_by_severity(report.problems, Severity.NOTE),
    )


def _requested_choice(parameter: str, choices: Sequence[str]) -> str:
    """Returns the parameter's value if it is one of the choices, or else the first choice."""
    value = request_value(parameter)
    return value if value in choices else choices[0]


def _review_table(report: MonthReport, tab: str, rating_type: str) -> TableView:
    tables = report.tables
    changes = tables.changes
    if tab == "changes":
        largest_first = np.argsort(-abs(changes.change), kind="stable")
        return paged_table_view(changes.rows(largest_first), _CHANGE_COLUMNS)
    if tab == "dropped":
        is_dropped = np.isnan(changes.new_rating)
        return paged_table_view(changes.rows(is_dropped), _CHANGE_COLUMNS)
    if tab == "first_ratings":
        return paged_table_view(tables.first_ratings, _FIRST_RATING_COLUMNS)
    if tab == "pending":
        return paged_table_view(tables.pending, PendingTable.report_columns())
    rating_list = tables.new_list.rows(tables.new_list.type == rating_type)
    return paged_table_view(rating_list, [*ListTable.sheet_columns(), ListTable.club])


@pages.post("/<month:period>/publish")
def publish(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    federation = current_federation()
    reviewed_digest = request_value("stamp")

    def work(progress: Progress) -> Phrase:
        publish_month(federation.with_progress(progress), period, reviewed_digest)
        finish_publishing(federation, progress)
        return phrase("app.published", month=period)

    return start_action(work, url_for(".published", period=period))


@pages.post("/<month:period>/withdraw")
def withdraw(period: Month) -> ResponseReturnValue:
    federation = current_federation()

    def work(progress: Progress) -> Phrase:
        withdraw_list(federation.with_progress(progress), period)
        return phrase("app.withdrawn", month=period)

    return start_action(work, url_for("federation.home"))


@pages.get("/<month:period>/published")
def published(period: Month) -> ResponseReturnValue:
    status = require_workable_month(period)
    if period not in status.published_months:
        return redirect_to(url_for(".files", period=period))
    return render_template(
        "published.html",
        period=period,
        status=status,
        public_files=ensure_public_files(),
        report_path=current_federation().folder.report_path(period),
    )


@pages.get("/<month:period>/ratings.<any(xlsx, txt):suffix>")
def download(period: Month, suffix: str) -> ResponseReturnValue:
    """Sends a published month's private list, from which nothing is held back."""
    status = require_workable_month(period)
    if period not in status.published_months:
        abort(404)
    content = export_private_list(current_federation(), period, f".{suffix}")
    return send_attachment(content, f"ratings-{period}-private.{suffix}")


@pages.get("/<month:period>/swiss-manager.xlsx")
def download_for_swiss_manager(period: Month) -> ResponseReturnValue:
    if period not in require_workable_month(period).published_months:
        abort(404)
    content = export_swiss_manager_list(current_federation(), period)
    return send_attachment(content, f"swiss-manager-{period}-private.xlsx")
