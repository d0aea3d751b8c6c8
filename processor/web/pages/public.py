"""Builds and serves the public files: the lists, the notices of corrections, and the website."""

import io

from flask import abort, render_template, send_file, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.players import refresh_history
from processor.jobs.federation.status import folder_digest
from processor.jobs.public.folder import PublicFiles, build_public_files, zip_site
from processor.jobs.replaying.results import ReplayResult
from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problems
from processor.web.request_context import (
    Notice,
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    start_action,
)

pages = federation_blueprint("public")


def finish_publishing(federation: Federation, progress: Progress) -> PublicFiles:
    """Builds the public files and the players' index now, so that no later page waits for them."""
    public_files = build_public_files(federation.with_progress(progress))
    refresh_history(federation, progress)
    return public_files


def finish_correction(
    federation: Federation, replay_result: ReplayResult, success_key: str, progress: Progress
) -> Phrase:
    """Finishes publishing corrected lists, and returns the message for the officer.

    The message is the text of `success_key`, and says whether there is a notice to send out.
    """
    public_notice = finish_publishing(federation, progress).notice_for(replay_result)
    success = phrase(success_key)
    return phrase("app.with_notice" if public_notice else "app.without_notice", done=success)


def refresh_public_and_redirect(next_url: str, *notices: Notice | None) -> ResponseReturnValue:
    """Rebuilds `public/` after a change to what may be made public, and then redirects.

    This is done at once, since the officer may copy that folder by hand.
    """
    # The request's federation may hold the settings and register from before the change.
    federation = Federation.at(current_federation().folder.path)
    folder = federation.folder
    has_public_files = folder.published_months() and folder.public_dir.is_dir()
    if not has_public_files:
        return redirect_to(next_url, *notices)

    shows_questions = next_url.partition("?")[0].endswith(url_for("privacy.overview"))

    def work(progress: Progress) -> list[Notice | None]:
        public_files = build_public_files(federation.with_progress(progress))
        warnings = Problems(list(public_files.upload_warnings))
        if public_files.doubts and not shows_questions:
            warnings.warn("privacy-questions")
        return [*notices, *warnings]

    return start_action(work, next_url)


def ensure_public_files() -> PublicFiles | None:
    """Brings the public files up to date and returns them, or None if nothing is published.

    Whatever is shown or downloaded thus obeys the settings and the register as they are now.
    """
    federation = current_federation()
    if not federation.folder.published_months():
        return None
    slot = (federation.folder.path, "public")
    public_files = app_state().tasks.run_cached(
        slot,
        cache_key=folder_digest(federation),
        work=lambda progress: build_public_files(federation.with_progress(progress)),
    )
    if not public_files.site_index.exists():
        # The files have been deleted since they were built.
        app_state().tasks.forget(slot)
        return ensure_public_files()
    return public_files


@pages.get("/website")
def website() -> ResponseReturnValue:
    return render_template("website.html", public_files=ensure_public_files())


@pages.get("/website.zip")
def download_site() -> ResponseReturnValue:
    if not ensure_public_files():
        abort(404)
    archive = io.BytesIO(zip_site(current_federation()))
    return send_file(archive, "application/zip", as_attachment=True, download_name="website.zip")


@pages.get("/public/<path:name>")
def file(name: str) -> ResponseReturnValue:
    """Shows a file of the website in the browser, or sends any other public file as a download."""
    is_site_data = name.startswith("site/data/")
    if not is_site_data and not ensure_public_files():
        abort(404)
    public_dir = current_federation().folder.public_dir
    return send_from_directory(public_dir, name, as_attachment=not name.startswith("site/"))
