"""Finding a player, their page, their details, and merging a duplicate."""

from flask import abort, jsonify, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation import players as jobs
from processor.jobs.federation.publishing import published_stamp
from processor.jobs.federation.replay import Leave
from processor.jobs.federation.status import folder_status
from processor.model.federation import Particulars
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.web.pages.corrections import errors_of, moves
from processor.web.pages.public import after_publishing
from processor.web.visit import act, federation, federation_pages, go, language, state, typed

pages = federation_pages("players")
_FOUND = 50
_EDITED = ("name", "birth_year", "sex", "title", "federation", "club", "region", "fide_id", "national_id", "aliases")


def _with_history() -> bool:
    """Whether any list has been published."""
    own = federation()
    if not (stamps := jobs.history_stamps(own)):
        return False
    if not jobs.history_is_fresh(own):
        slot = own.folder.path, "history"
        state().tasks.result(slot, repr(stamps), lambda progress: jobs.refresh_history(own, progress))
        state().tasks.forget(slot)
    return True


def _details(player_id: str) -> Particulars:
    return (_with_history() and jobs.player_details(federation(), player_id)) or abort(404)


@pages.get("/players")
def search() -> ResponseReturnValue:
    """With `merge`, it looks for that player's duplicate."""
    has_lists = _with_history()
    merging = _details(typed("merge")) if typed("merge") else None
    found = jobs.search_players(federation(), typed("q"), _FOUND) if has_lists else []
    return render_template("players.html", has_lists=has_lists, found=found, most=_FOUND, merging=merging)


@pages.get("/player")
def player() -> ResponseReturnValue:
    own = _details(typed("id"))
    registered = federation().register.get(own.id, Particulars(own.id))
    return render_template(
        "player.html", own=own, registered=registered, page=jobs.player_page(federation(), own, language())
    )


@pages.get("/player-month")
def player_month() -> ResponseReturnValue:
    month = Month(request.args.get("month", 0, type=int))
    return jsonify(jobs.player_month(federation(), _details(typed("id")).id, month, language()))


@pages.get("/player.<any(js, css):suffix>")
def shared_file(suffix: str) -> ResponseReturnValue:
    kind = {"js": "text/javascript", "css": "text/css"}[suffix]
    return send_file(jobs.page_script(f"player.{suffix}"), kind)


@pages.post("/player")
def edit() -> ResponseReturnValue:
    shown = _details(typed("id"))
    merged = federation().register.get(shown.id, shown).other_ids
    jobs.edit_player(federation(), shown, {key: typed(key) for key in (*_EDITED, "hidden")})
    if any(own not in typed("aliases") + typed("fide_id") for own in merged):
        return go(url_for("corrections.preview"), phrase("app.unmerged"))
    moved_year = typed("birth_year") not in ("", str(shown.birth_year))
    return go(url_for(".player", id=shown.id), phrase("app.saved_year" if moved_year else "app.saved_player"))


def _two_players() -> tuple[Particulars, Particulars] | None:
    """None if they are one already."""
    if folder_status(federation().folder.path).changed:
        raise refusal("correction-first")
    kept, duplicate = (_details(typed(key)) for key in ("keep", "drop"))
    return None if kept.id == duplicate.id else (kept, duplicate)


@pages.get("/merge")
def merge_preview() -> ResponseReturnValue:
    if not (two := _two_players()):
        return go(url_for(".player", id=typed("keep")))
    own, stamp = federation(), published_stamp(federation())
    shown = {"kept": two[0], "duplicate": two[1], "stamp": stamp}
    try:
        replayed = state().tasks.result(
            (own.folder.path, "merge"),
            (stamp, two),
            lambda progress: jobs.merge_players(own, *two, Leave.LOOK, progress),
        )
    except Refusal as refused:
        return render_template("merge.html", **shown, problems=errors_of(refused))
    return render_template("merge.html", **shown, problems=[], replayed=replayed, table=moves(replayed))


@pages.post("/merge")
def merge() -> ResponseReturnValue:
    own, then = federation(), url_for(".player", id=typed("keep"))
    if not (two := _two_players()):
        return go(then)
    if typed("stamp") != published_stamp(own):
        raise refusal("out-of-date")

    def work(progress: Progress) -> Phrase:
        jobs.merge_players(own, *two, Leave.REPLACE, progress)
        after_publishing(own, progress)
        return phrase("app.merged")

    return act(work, then)
