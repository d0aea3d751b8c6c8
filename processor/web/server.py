"""Starts the app's server on this computer's loopback address."""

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
from processor.web.guard import AccessGuard, max_backup_bytes

_LOOPBACK = "127.0.0.1"
_DEFAULT_PORT = 8642
_ANY_FREE_PORT = 0
_THREAD_COUNT = 8


@dataclass(frozen=True)
class Server:
    address: str  # This is the URL to open, with the key in it.
    waitress_server: Any

    def run(self) -> None:
        self.waitress_server.run()


def _open_socket(port: int | None) -> socket.socket:
    """Listens on `port`. Given none, it tries the default port and then takes any free one."""
    try:
        return socket.create_server((_LOOPBACK, _DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise refusal("port-in-use", port=port, cause=error.strerror) from error
        return socket.create_server((_LOOPBACK, _ANY_FREE_PORT))


def start_server(folder: Path | None, port: int | None) -> Server:
    """Returns a server that is listening, and that answers once its `run` is called."""
    if folder and not is_federation(folder):
        raise refusal("not-a-federation" if folder.is_dir() else "not-found", Location(str(folder)))
    server_socket = _open_socket(port)
    _, bound_port = server_socket.getsockname()
    guard = AccessGuard(make_app(folder), bound_port)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress_server = create_server(
        guard,
        sockets=[server_socket],
        threads=_THREAD_COUNT,
        # This is twice the largest upload, so that the app, and not waitress, says what is wrong.
        max_request_body_size=2 * max_backup_bytes(),
    )
    return Server(guard.address, waitress_server)
