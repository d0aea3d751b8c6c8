"""What goes out: the public lists, the notices of corrections, and the website."""

import io

from flask import abort, render_template, send_file, send_from_directory
from flask.typing import ResponseReturnValue

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.players import refresh_history
from processor.jobs.federation.replay import ReplayResult
from processor.jobs.federation.status import folder_stamp
from processor.jobs.public.folder import PublicFiles, make_public, site_zip
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.web.request_context import act, federation, federation_pages, go, state

pages = federation_pages("public")


def after_publishing(federation: Federation, progress: Progress) -> PublicFiles:
    """Makes the public files and the index now, so that neither has to be waited for."""
    public = make_public(federation.reporting(progress))
    refresh_history(federation, progress)
    return public


def after_correcting(
    federation: Federation, replayed: ReplayResult, done: str, progress: Progress
) -> Phrase:
    """Returns the words under the key `done`, and whether there is a notice to send out."""
    notice = after_publishing(federation, progress).notice_of(replayed)
    return phrase("app.with_notice" if notice else "app.without_notice", done=phrase(done))


def with_public_files(then: str, said: Phrase | None) -> ResponseReturnValue:
    """After a change to what may go out, `public/` is made again at once: the officer may copy it by hand."""
    saved = Federation.at(federation().folder.path)
    if not (saved.folder.published() and saved.folder.public.is_dir()):
        return go(then, *filter(None, [said]))

    def work(progress: Progress) -> Phrase | None:
        make_public(saved.reporting(progress))
        return said

    return act(work, then)


def made_public() -> PublicFiles | None:
    """Whatever is shown or downloaded obeys the settings and the register as they are now."""
    own = federation()
    if not own.folder.published():
        return None
    slot = own.folder.path, "public"
    made = state().tasks.result(
        slot, folder_stamp(own), lambda progress: make_public(own.reporting(progress))
    )
    if not made.site.exists():
        state().tasks.forget(slot)
        return made_public()
    return made


@pages.get("/website")
def website() -> ResponseReturnValue:
    return render_template("website.html", made=made_public())


@pages.get("/website.zip")
def download_site() -> ResponseReturnValue:
    if not made_public():
        abort(404)
    return send_file(
        io.BytesIO(site_zip(federation())),
        "application/zip",
        as_attachment=True,
        download_name="website.zip",
    )


@pages.get("/public/<path:name>")
def file(name: str) -> ResponseReturnValue:
    if not name.startswith("site/data/") and not made_public():
        abort(404)
    return send_from_directory(
        federation().folder.public, name, as_attachment=not name.startswith("site/")
    )
