"""A published month has changed: who would move on which list, and then confirm or abandon."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections import abandoning
from processor.jobs.corrections.remedies import apply_remedy
from processor.jobs.federation.publishing import replay_corrections
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_digest, folder_status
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


class MovesTable(DifferencesTable):
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="corrected")
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_as_published")
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_corrected")


def moves(replayed: ReplayResult) -> TableView:
    table = MovesTable.concat(
        [
            replace(MovesTable.from_table(own.differences), period=str(own.period))
            for own in replayed.months
        ]
    )
    player = [MovesTable.period, MovesTable.type, MovesTable.name, MovesTable.id]
    figures = [
        MovesTable.rating_a,
        MovesTable.rating_b,
        MovesTable.difference,
        MovesTable.k_a,
        MovesTable.k_b,
    ]
    return paged_table_view(table, [*player, *figures])


def refusal_errors(refused: Refusal) -> list[Problem]:
    return condense_problems(
        (problem for problem in refused.problems if problem.is_error), keep_questions=True
    )


def preview_context(
    subject: Hashable, dry_run: Callable[[str, Progress], ReplayResult]
) -> dict[str, Any]:
    """Returns what a preview's template needs. `dry_run` is given the folder's stamp, which confirming sends back."""
    stamp = folder_digest(current_federation())
    slot = current_federation().folder.path, "preview"
    try:
        replayed = app_state().tasks.run_cached(
            slot, (subject, stamp), lambda progress: dry_run(stamp, progress)
        )
    except Refusal as refused:
        return {"stamp": stamp, "problems": refusal_errors(refused)}
    return {"stamp": stamp, "problems": [], "replayed": replayed, "table": moves(replayed)}


@pages.get("/correction")
def preview() -> ResponseReturnValue:
    own = current_federation()
    status = folder_status(own)
    if not status.published_months:
        return redirect_to(url_for("federation.home"))
    return render_template(
        "correction.html",
        status=status,
        can_abandon=abandoning.can_abandon(own, status),
        can_abandon_all=abandoning.can_abandon_all(own, status),
        can_wait=abandoning.can_defer_to_next_list(own, status),
        **preview_context(
            "correction",
            lambda stamp, progress: replay_corrections(
                own.with_progress(progress), stamp, ReplayMode.DRY_RUN
            ),
        ),
    )


@pages.post("/correction/confirm")
def confirm() -> ResponseReturnValue:
    own = current_federation()
    stamp = request_value("stamp")

    def work(progress: Progress) -> Phrase:
        replayed = replay_corrections(own.with_progress(progress), stamp, ReplayMode.REPLACE)
        return finish_correction(own, replayed, "app.corrected", progress)

    return start_action(work, url_for("federation.home"))


@pages.post("/correction/abandon")
def abandon() -> ResponseReturnValue:
    if not abandoning.abandon_corrections(current_federation()):
        said = (
            "app.cannot_abandon"
            if folder_status(current_federation()).stale_months
            else "app.nothing_to_abandon"
        )
    else:
        said = (
            "app.abandoned_in_part"
            if folder_status(current_federation()).stale_months
            else "app.abandoned"
        )
    return refresh_public_and_redirect(url_for("federation.home"), phrase(said))


@pages.post("/correction/from-next")
def hold_from_next() -> ResponseReturnValue:
    since = abandoning.defer_to_next_list(current_federation())
    key = (
        "app.holds_from_in_part"
        if folder_status(current_federation()).stale_months
        else "app.holds_from"
    )
    said = phrase(key, month=since) if since else phrase("app.nothing_changed")
    return refresh_public_and_redirect(url_for("federation.home"), said)


@pages.post("/remedy")
def remedy() -> ResponseReturnValue:
    step = (
        RemedyKind(request_value("step"))
        if request_value("step") in list(RemedyKind)
        else abort(400)
    )
    chosen = Remedy(
        step,
        request.form.get("path", ""),
        Month.parse(request_value("month")),
        request_value("key"),
    )
    apply_remedy(current_federation(), chosen)
    if step is RemedyKind.SHOW:
        return refresh_public_and_redirect(referrer_url(), phrase("remedy.done-show"))
    # A month whose folder has gone has no page any more.
    source = Month.parse(chosen.path.partition("/")[0])
    is_month_moved = (
        source is not None and source not in current_federation().folder.months_with_folders()
    )
    said = phrase(f"remedy.done-{step}", name=chosen.path, month=chosen.month)
    if is_month_moved:
        return redirect_to(url_for("federation.home"), said)
    return redirect_to(
        url_for("month.files", period=source)
        if source and step is RemedyKind.MOVE
        else referrer_url(),
        said,
    )
