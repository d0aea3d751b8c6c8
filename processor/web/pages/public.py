"""What goes out: the public lists, the notices of corrections, and the website."""

import io

from flask import abort, render_template, send_file, send_from_directory
from flask.typing import ResponseReturnValue

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.players import refresh_history
from processor.jobs.federation.replay import ReplayResult
from processor.jobs.federation.status import folder_digest
from processor.jobs.public.folder import PublicFiles, build_public_files, zip_site
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    start_action,
)

pages = federation_blueprint("public")


def finish_publishing(federation: Federation, progress: Progress) -> PublicFiles:
    """Makes the public files and the index now, so that neither has to be waited for."""
    public = build_public_files(federation.with_progress(progress))
    refresh_history(federation, progress)
    return public


def finish_correction(
    federation: Federation, replayed: ReplayResult, done: str, progress: Progress
) -> Phrase:
    """Returns the words under the key `done`, and whether there is a notice to send out."""
    notice = finish_publishing(federation, progress).notice_for(replayed)
    return phrase("app.with_notice" if notice else "app.without_notice", done=phrase(done))


def refresh_public_and_redirect(then: str, said: Phrase | None) -> ResponseReturnValue:
    """After a change to what may go out, `public/` is made again at once: the officer may copy it by hand."""
    saved = Federation.at(current_federation().folder.path)
    if not (saved.folder.published_months() and saved.folder.public_dir.is_dir()):
        return redirect_to(then, *filter(None, [said]))

    def work(progress: Progress) -> Phrase | None:
        build_public_files(saved.with_progress(progress))
        return said

    return start_action(work, then)


def ensure_public_files() -> PublicFiles | None:
    """Whatever is shown or downloaded obeys the settings and the register as they are now."""
    own = current_federation()
    if not own.folder.published_months():
        return None
    slot = own.folder.path, "public"
    made = app_state().tasks.run_cached(
        slot, folder_digest(own), lambda progress: build_public_files(own.with_progress(progress))
    )
    if not made.site_index.exists():
        app_state().tasks.forget(slot)
        return ensure_public_files()
    return made


@pages.get("/website")
def website() -> ResponseReturnValue:
    return render_template("website.html", made=ensure_public_files())


@pages.get("/website.zip")
def download_site() -> ResponseReturnValue:
    if not ensure_public_files():
        abort(404)
    return send_file(
        io.BytesIO(zip_site(current_federation())),
        "application/zip",
        as_attachment=True,
        download_name="website.zip",
    )


@pages.get("/public/<path:name>")
def file(name: str) -> ResponseReturnValue:
    if not name.startswith("site/data/") and not ensure_public_files():
        abort(404)
    return send_from_directory(
        current_federation().folder.public_dir, name, as_attachment=not name.startswith("site/")
    )
