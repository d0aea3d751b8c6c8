"""Lets in only this computer's browser, with the key that was printed, on the app's own pages."""

import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

from processor.resources import language_codes, setting
from processor.text.language import Language

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def max_upload_bytes() -> int:
    return setting("limits", "workbook_megabytes") << 20


class AccessGuard:
    """The key is the first part of every path. A cookie would be sent to this computer's other servers too."""

    def __init__(self, app: "WSGIApplication", port: int) -> None:
        self.app, self.key = app, secrets.token_hex(16)
        self.hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self.address = f"http://{self.hosts[0]}/?key={self.key}"

    def __call__(
        self, environ: "WSGIEnvironment", start_response: "StartResponse"
    ) -> Iterable[bytes]:
        answer = self._route(environ)
        response = Response.from_app(answer, environ)
        response.headers.update(_HEADERS)
        return response(environ, start_response)

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode("utf-8", "replace"), self.key.encode())

    def _route(self, environ: "WSGIEnvironment") -> "WSGIApplication":
        request, host = Request(environ), environ.get("HTTP_HOST", "")
        is_ours = (
            host in self.hosts
            and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )
        first, _, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if is_ours and self._is_key(first):
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = f"/{self.key}", f"/{rest}"
            return self.app
        if (
            is_ours
            and not first
            and request.method == "GET"
            and self._is_key(request.args.get("key", ""))
        ):
            return redirect(f"/{self.key}/begin", 303)
        return Response(
            "\n\n".join(Language(code)("app.no_key") for code in language_codes()),
            403,
            mimetype="text/plain",
        )
