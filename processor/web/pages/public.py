"""What goes out: the public lists, the notices of corrections, and the website."""

import io

from flask import abort, render_template, send_file, send_from_directory
from flask.typing import ResponseReturnValue

from processor.jobs.federation.opened import Federation
from processor.jobs.federation.players import refresh_history
from processor.jobs.federation.publishing import public_stamp
from processor.jobs.federation.status import folder_status
from processor.jobs.public.folder import MadePublic, make_public, site_zip
from processor.model.options import Progress
from processor.web.visit import federation, federation_pages, state

pages = federation_pages("public")


def after_publishing(own: Federation, progress: Progress) -> None:
    """So that neither the files nor the first search has to be waited for."""
    make_public(own.reporting(progress))
    refresh_history(own, progress)


def made_public() -> MadePublic | None:
    """Whatever is shown or downloaded obeys the settings and the register as they are now."""
    own = federation()
    if not folder_status(own.folder.path).published:
        return None
    slot = own.folder.path, "public"
    made = state().tasks.result(slot, public_stamp(own), lambda progress: make_public(own.reporting(progress)))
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
        io.BytesIO(site_zip(federation())), "application/zip", as_attachment=True, download_name="website.zip"
    )


@pages.get("/public/<path:name>")
def file(name: str) -> ResponseReturnValue:
    if not name.startswith("site/data/") and not made_public():
        abort(404)
    return send_from_directory(federation().folder.public, name, as_attachment=not name.startswith("site/"))
