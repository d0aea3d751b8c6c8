"""A published month has changed: who would move on which list, and then confirm or abandon."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.corrections import abandoning
from processor.jobs.corrections.remedies import apply_remedy
from processor.jobs.federation.publishing import correct
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_stamp, folder_status
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Refusal, Remedy, RemedyKind, condensed
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import DifferencesTable
from processor.web.pages.public import after_correcting, with_public_files
from processor.web.paging import TableView, long_table
from processor.web.request_context import (
    act,
    came_from,
    federation,
    federation_pages,
    go,
    state,
    typed,
)

pages = federation_pages("corrections")


class MovesTable(DifferencesTable):
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="corrected")
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_as_published")
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_corrected")


def moves(replayed: ReplayResult) -> TableView:
    table = MovesTable.stacked(
        [replace(MovesTable.of(own.differences), period=str(own.period)) for own in replayed.months]
    )
    player = [MovesTable.period, MovesTable.type, MovesTable.name, MovesTable.id]
    figures = [
        MovesTable.rating_a,
        MovesTable.rating_b,
        MovesTable.difference,
        MovesTable.k_a,
        MovesTable.k_b,
    ]
    return long_table(table, [*player, *figures])


def errors_of(refused: Refusal) -> list[Problem]:
    return condensed(
        (problem for problem in refused.problems if problem.is_error), each_question=True
    )


def previewed(
    subject: Hashable, dry_run: Callable[[str, Progress], ReplayResult]
) -> dict[str, Any]:
    """Returns what a preview's template needs. `dry_run` is given the folder's stamp, which confirming sends back."""
    stamp = folder_stamp(federation())
    slot = federation().folder.path, "preview"
    try:
        replayed = state().tasks.result(
            slot, (subject, stamp), lambda progress: dry_run(stamp, progress)
        )
    except Refusal as refused:
        return {"stamp": stamp, "problems": errors_of(refused)}
    return {"stamp": stamp, "problems": [], "replayed": replayed, "table": moves(replayed)}


@pages.get("/correction")
def preview() -> ResponseReturnValue:
    own = federation()
    status = folder_status(own)
    if not status.published:
        return go(url_for("federation.home"))
    return render_template(
        "correction.html",
        status=status,
        can_abandon=abandoning.can_abandon(own, status),
        can_abandon_all=abandoning.can_abandon_all(own, status),
        can_wait=abandoning.can_hold_from_next(own, status),
        **previewed(
            "correction",
            lambda stamp, progress: correct(own.reporting(progress), stamp, ReplayMode.DRY_RUN),
        ),
    )


@pages.post("/correction/confirm")
def confirm() -> ResponseReturnValue:
    own = federation()
    stamp = typed("stamp")

    def work(progress: Progress) -> Phrase:
        replayed = correct(own.reporting(progress), stamp, ReplayMode.REPLACE)
        return after_correcting(own, replayed, "app.corrected", progress)

    return act(work, url_for("federation.home"))


@pages.post("/correction/abandon")
def abandon() -> ResponseReturnValue:
    if not abandoning.abandon_corrections(federation()):
        said = (
            "app.cannot_abandon"
            if folder_status(federation()).changed
            else "app.nothing_to_abandon"
        )
    else:
        said = "app.abandoned_in_part" if folder_status(federation()).changed else "app.abandoned"
    return with_public_files(url_for("federation.home"), phrase(said))


@pages.post("/correction/from-next")
def hold_from_next() -> ResponseReturnValue:
    since = abandoning.hold_from_next(federation())
    key = "app.holds_from_in_part" if folder_status(federation()).changed else "app.holds_from"
    said = phrase(key, month=since) if since else phrase("app.nothing_changed")
    return with_public_files(url_for("federation.home"), said)


@pages.post("/remedy")
def remedy() -> ResponseReturnValue:
    step = RemedyKind(typed("step")) if typed("step") in list(RemedyKind) else abort(400)
    chosen = Remedy(step, request.form.get("path", ""), Month.parse(typed("month")), typed("key"))
    apply_remedy(federation(), chosen)
    if step is RemedyKind.SHOW:
        return with_public_files(came_from(), phrase("remedy.done-show"))
    # A month whose folder has gone has no page any more.
    source = Month.parse(chosen.path.partition("/")[0])
    is_month_moved = source is not None and source not in federation().folder.month_folders()
    said = phrase(f"remedy.done-{step}", name=chosen.path, month=chosen.month)
    if is_month_moved:
        return go(url_for("federation.home"), said)
    return go(
        url_for("month.files", period=source)
        if source and step is RemedyKind.MOVE
        else came_from(),
        said,
    )
