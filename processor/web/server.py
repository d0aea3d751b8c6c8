"""Starts the app on this computer's own address."""

import logging
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waitress.server import create_server

from processor.jobs.federation.preferences import is_federation
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.web.application import make_app
from processor.web.guard import AccessGuard, max_upload_bytes

_LOOPBACK, _USUAL_PORT, _THREADS = "127.0.0.1", 8642, 8


@dataclass(frozen=True)
class Server:
    address: str
    listener: Any

    def run(self) -> None:
        self.listener.run()


def _bound(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise refusal("port-in-use", port=port, cause=error.strerror) from error
        return socket.create_server((_LOOPBACK, 0))


def start_server(folder: Path | None, port: int | None) -> Server:
    if folder and not is_federation(folder):
        raise refusal("not-a-federation" if folder.is_dir() else "not-found", Location(str(folder)))
    listening = _bound(port)
    guard = AccessGuard(make_app(folder), listening.getsockname()[1])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Twice our own limit, so that the app, and not the server, says what is wrong.
    listener = create_server(
        guard, sockets=[listening], threads=_THREADS, max_request_body_size=2 * max_upload_bytes()
    )
    return Server(guard.address, listener)
