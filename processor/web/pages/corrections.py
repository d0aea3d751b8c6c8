"""A published month has changed: who would move on which list, and then confirm or abandon."""

from dataclasses import replace

from flask import abort, render_template, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.editing import abandon_corrections, can_abandon
from processor.jobs.federation.publishing import correct, published_stamp
from processor.jobs.federation.replay import Leave, Replayed
from processor.jobs.federation.status import folder_status
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Refusal, condensed
from processor.model.report.fields import Kind, Shown
from processor.model.report.tables import DifferencesTable
from processor.web.pages.public import after_publishing
from processor.web.paging import TableView, long_table
from processor.web.visit import act, federation, federation_pages, go, state, typed

pages = federation_pages("corrections")


class MovesTable(DifferencesTable):
    period: Shown = Shown(Kind.MONTH, heading="list")
    rating_a: Shown = Shown(Kind.WHOLE, heading="as_published")
    rating_b: Shown = Shown(Kind.WHOLE, heading="corrected")
    k_a: Shown = Shown(Kind.WHOLE, heading="k_as_published")
    k_b: Shown = Shown(Kind.WHOLE, heading="k_corrected")


def moves(replayed: Replayed) -> TableView:
    table = MovesTable.stacked(
        [replace(MovesTable.of(own.differences), period=str(own.period)) for own in replayed.months]
    )
    player = [MovesTable.period, MovesTable.type, MovesTable.name, MovesTable.id]
    figures = [MovesTable.rating_a, MovesTable.rating_b, MovesTable.difference, MovesTable.k_a, MovesTable.k_b]
    return long_table(table, [*player, *figures])


def errors_of(refused: Refusal) -> list[Problem]:
    return condensed(problem for problem in refused.problems if problem.is_error)


@pages.get("/correction")
def preview() -> ResponseReturnValue:
    own, status = federation(), folder_status(federation().folder.path)
    if not status.published:
        return go(url_for("federation.home"))
    # With nothing changed in a month, this shows what the register or the settings would do to the published lists.
    start, stamp = min(status.changed, default=status.published[0]), published_stamp(own)
    shown = {"status": status, "stamp": stamp, "start": start}
    abandonable = [month for month in status.changed if can_abandon(own, month)]
    try:
        replayed = state().tasks.result(
            (own.folder.path, "correction"), stamp, lambda progress: correct(own, start, stamp, Leave.LOOK, progress)
        )
    except Refusal as refused:
        return render_template("correction.html", **shown, abandonable=abandonable, problems=errors_of(refused))
    return render_template(
        "correction.html", **shown, abandonable=abandonable, problems=[], replayed=replayed, table=moves(replayed)
    )


@pages.post("/correction/confirm")
def confirm() -> ResponseReturnValue:
    own, stamp, start = federation(), typed("stamp"), Month.parse(typed("start")) or abort(400)
    if start not in folder_status(own.folder.path).published:
        abort(400)

    def work(progress: Progress) -> Phrase:
        correct(own, start, stamp, Leave.REPLACE, progress)
        after_publishing(own, progress)
        return phrase("app.corrected")

    return act(work, url_for("federation.home"))


@pages.post("/correction/abandon")
def abandon() -> ResponseReturnValue:
    months = abandon_corrections(federation())
    return go(url_for("federation.home"), phrase("app.abandoned" if months else "app.nothing_to_abandon"))
