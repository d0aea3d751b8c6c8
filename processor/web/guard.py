"""Admits only requests that come from the app's pages on this computer and carry its key."""

import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING

import flask
from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

from processor.resources import language_codes, setting
from processor.text.language import Language

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_BYTES_PER_MEGABYTE = 1024 * 1024
_FIELDS_OF_UPLOAD_FORM = 2


def max_upload_bytes() -> int:
    return setting("limits", "workbook_megabytes") * _BYTES_PER_MEGABYTE


def max_backup_bytes() -> int:
    return setting("limits", "backup_megabytes") * _BYTES_PER_MEGABYTE


def max_form_parts() -> int:
    """Returns how many parts a form may have: one for each file, and one for each of its fields."""
    return setting("limits", "upload_files") + _FIELDS_OF_UPLOAD_FORM


def upload_limits() -> dict[str, int]:
    """Returns the limits on one upload, as the blanks of the message that states them."""
    return {
        "megabytes": setting("limits", "workbook_megabytes"),
        "count": setting("limits", "upload_files"),
    }


def import_limits() -> dict[str, int]:
    """Returns the same as `upload_limits`, for one drop on the page of past events."""
    return {
        "megabytes": setting("limits", "import_drop_megabytes"),
        "count": setting("limits", "import_files"),
    }


def allow_upload(megabytes: int, count: int) -> None:
    """Gives this request other limits than the usual ones. It must come before the form is read."""
    flask.g.upload_limits = {"megabytes": megabytes, "count": count}
    flask.request.max_content_length = megabytes * _BYTES_PER_MEGABYTE
    flask.request.max_form_parts = count + _FIELDS_OF_UPLOAD_FORM


class AccessGuard:
    """WSGI middleware that requires a random key, which is printed when the app starts.

    The key is the first segment of every path. It is not a cookie, since the browser would send a
    cookie to this computer's other servers too.
    """

    def __init__(self, app: "WSGIApplication", port: int) -> None:
        self.app = app
        self.key = secrets.token_hex(16)
        self.allowed_hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self.address = f"http://{self.allowed_hosts[0]}/?key={self.key}"

    def __call__(
        self, environ: "WSGIEnvironment", start_response: "StartResponse"
    ) -> Iterable[bytes]:
        handler = self._choose_handler(environ)
        response = Response.from_app(handler, environ)
        response.headers.update(_SECURITY_HEADERS)
        return response(environ, start_response)

    def _choose_handler(self, environ: "WSGIEnvironment") -> "WSGIApplication":
        """Returns the app, a redirect from the printed address into the app, or a 403 response."""
        request = Request(environ)
        if not self._is_same_origin(request):
            return _forbidden_response()
        path = environ.get("PATH_INFO", "").removeprefix("/")
        first_segment, _, path_in_app = path.partition("/")
        if self._is_key(first_segment):
            environ["SCRIPT_NAME"] = f"/{self.key}"
            environ["PATH_INFO"] = f"/{path_in_app}"
            return self.app
        is_root_request = not first_segment and request.method == "GET"
        if is_root_request and self._is_key(request.args.get("key", "")):
            return redirect(f"/{self.key}/begin", 303)
        return _forbidden_response()

    def _is_same_origin(self, request: Request) -> bool:
        """Says whether the request is addressed to this server, and no other site made it."""
        host = request.environ.get("HTTP_HOST", "")
        origin = f"http://{host}"
        return (
            host in self.allowed_hosts
            and request.headers.get("Origin", origin) == origin
            and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )

    def _is_key(self, candidate: str) -> bool:
        return secrets.compare_digest(candidate.encode("utf-8", "replace"), self.key.encode())


def _forbidden_response() -> Response:
    """Returns the response that says, in every language, that the key is needed."""
    text = "\n\n".join(Language(code)("app.no_key") for code in language_codes())
    return Response(text, 403, mimetype="text/plain")
