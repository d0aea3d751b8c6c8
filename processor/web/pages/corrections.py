"""Shows whose ratings a change to a published month would move, and confirms or abandons it."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections import abandoning
from processor.jobs.corrections.remedies import apply_remedy
from processor.jobs.federation.publishing import replay_corrections
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.federation import StaleCause
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Refusal, Remedy, RemedyKind, condense_problems
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import DifferencesTable
from processor.web.pages.public import finish_correction, refresh_public_and_redirect
from processor.web.paging import TableView, paged_table_view
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    referrer_url,
    request_value,
    start_action,
)

pages = federation_blueprint("corrections")


class CorrectionTable(DifferencesTable):
    """The differences between the lists as they were published and as they would be corrected."""

    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="corrected")
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_as_published")
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_corrected")


def _differences_view(replay_result: ReplayResult) -> TableView:
    """Returns the differences in all the replayed months as one table."""
    month_tables = [
        replace(CorrectionTable.from_table(month.differences), period=str(month.period))
        for month in replay_result.months
    ]
    columns = [
        CorrectionTable.period,
        CorrectionTable.type,
        CorrectionTable.name,
        CorrectionTable.id,
        CorrectionTable.rating_a,
        CorrectionTable.rating_b,
        CorrectionTable.difference,
        CorrectionTable.k_a,
        CorrectionTable.k_b,
    ]
    return paged_table_view(CorrectionTable.concat(month_tables), columns)


def refusal_errors(failure: Refusal) -> list[Problem]:
    """Returns a refusal's errors for a page: condensed, but with each question kept apart."""
    errors = [problem for problem in failure.problems if problem.is_error]
    return condense_problems(errors, keep_questions=True)


def preview_context(
    change_key: Hashable, dry_run: Callable[[str, Progress], ReplayResult]
) -> dict[str, Any]:
    """Runs a change without saving it, and returns the variables that `correction.html` needs.

    `change_key` tells one change from another in the cache. `dry_run` is given the folder's digest,
    which the page sends back when the officer confirms.
    """
    federation = current_federation()
    digest = folder_digest(federation)
    try:
        replay_result = app_state().tasks.run_cached(
            slot=(federation.folder.path, "preview"),
            cache_key=(change_key, digest),
            work=lambda progress: dry_run(digest, progress),
        )
    except Refusal as failure:
        return {"folder_digest": digest, "problems": refusal_errors(failure)}
    return {
        "folder_digest": digest,
        "problems": [],
        "replay_result": replay_result,
        "differences": _differences_view(replay_result),
    }


def confirm_change(
    run: Callable[[str, Progress], ReplayResult], success_key: str, next_url: str
) -> ResponseReturnValue:
    """Makes a change that was previewed. `run` is given the digest that the page sent back."""
    federation = current_federation()
    previewed_digest = request_value("stamp")

    def work(progress: Progress) -> Phrase:
        replay_result = run(previewed_digest, progress)
        if not federation.folder.published_months():
            return phrase(success_key)
        return finish_correction(federation.fresh_copy(), replay_result, success_key, progress)

    return start_action(work, next_url)


def redirect_after_edit(
    stale_before: dict[Month, list[StaleCause]], next_url: str, notice: Phrase | None
) -> ResponseReturnValue:
    """Redirects to `next_url`, or to the correction's preview if the edit affects published lists.

    `stale_before` holds the months that were stale before the edit.
    """
    status = folder_status(current_federation())
    waiting_months = status.waiting_months.items()
    if any(
        not cause.is_shown and cause not in stale_before.get(month, [])
        for month, causes in waiting_months
        for cause in causes
    ):
        next_url = url_for("corrections.preview")
        notice = phrase("app.saved_touches_lists")
    return refresh_public_and_redirect(next_url, notice)


@pages.get("/correction")
def preview() -> ResponseReturnValue:
    federation = current_federation()
    status = folder_status(federation)
    if not status.published_months:
        return redirect_to(url_for("federation.home"))

    def dry_run(digest: str, progress: Progress) -> ReplayResult:
        return replay_corrections(federation.with_progress(progress), digest, ReplayMode.DRY_RUN)

    return render_template(
        "correction.html",
        status=status,
        can_abandon=abandoning.can_abandon(federation, status),
        can_abandon_all=abandoning.can_abandon_all(federation, status),
        can_defer=abandoning.can_defer_to_next_list(federation, status),
        **preview_context("correction", dry_run),
    )


@pages.post("/correction/confirm")
def confirm() -> ResponseReturnValue:
    federation = current_federation()

    def run(digest: str, progress: Progress) -> ReplayResult:
        return replay_corrections(federation.with_progress(progress), digest, ReplayMode.REPLACE)

    return confirm_change(run, "app.corrected", url_for("federation.home"))


@pages.post("/correction/abandon")
def abandon() -> ResponseReturnValue:
    federation = current_federation()
    was_anything_undone = abandoning.abandon_corrections(federation)
    is_still_stale = bool(folder_status(federation).waiting_months)
    if was_anything_undone:
        notice_key = "app.abandoned_in_part" if is_still_stale else "app.abandoned"
    else:
        notice_key = "app.cannot_abandon" if is_still_stale else "app.nothing_to_abandon"
    return refresh_public_and_redirect(url_for("federation.home"), phrase(notice_key))


@pages.post("/correction/from-next")
def hold_from_next() -> ResponseReturnValue:
    """Makes the changes to the register and the rules hold only from the next list."""
    federation = current_federation()
    since = abandoning.defer_to_next_list(federation)
    is_still_stale = bool(folder_status(federation).waiting_months)
    if not since:
        notice = phrase("app.nothing_changed")
    elif is_still_stale:
        notice = phrase("app.holds_from_in_part", month=since)
    else:
        notice = phrase("app.holds_from", month=since)
    return refresh_public_and_redirect(url_for("federation.home"), notice)


@pages.post("/remedy")
def remedy() -> ResponseReturnValue:
    """Applies a one-click remedy for a problem, such as moving a file to another month."""
    federation = current_federation()
    remedy = _read_remedy()
    apply_remedy(federation, remedy)
    if remedy.kind in (RemedyKind.KEEP_HIDDEN, RemedyKind.SHOW):
        return refresh_public_and_redirect(referrer_url(), phrase(f"remedy.done-{remedy.kind}"))
    name = remedy.key if remedy.kind is RemedyKind.MOVE and remedy.key else remedy.path
    notice = phrase(f"remedy.done-{remedy.kind}", name=name, month=remedy.month)
    top_folder, _, _ = remedy.path.partition("/")
    source_month = Month.parse(top_folder)
    if source_month is not None and source_month not in federation.folder.months_with_folders():
        # A month whose folder has gone has no page any more.
        return redirect_to(url_for("federation.home"), notice)
    if source_month and remedy.kind is RemedyKind.MOVE:
        return redirect_to(url_for("month.files", period=source_month), notice)
    return redirect_to(referrer_url(), notice)


def _read_remedy() -> Remedy:
    kind = request_value("step")
    if kind not in list(RemedyKind):
        abort(400)
    return Remedy(
        kind=RemedyKind(kind),
        path=request.form.get("path", ""),
        month=Month.parse(request_value("month")),
        key=request_value("key"),
    )
