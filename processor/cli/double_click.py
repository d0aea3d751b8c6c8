"""The program to double-click: it starts the app, or shows the one that is already running."""

import sys
import threading
import webbrowser
from contextlib import suppress

import click

from processor.cli import common, make_streams_safe
from processor.cli.help import requested_language
from processor.text.language import Language


def main() -> None:
    from processor.jobs.federation.preferences import read_preferences

    make_streams_safe()
    say = Language(read_preferences().language or requested_language([]))
    click.echo(say("folder.starting"))
    try:
        _start_or_show_app(say)
    except click.exceptions.Exit as failure:
        # Without this wait, the window would close before anyone could read why.
        with suppress(EOFError, KeyboardInterrupt):
            input(say("folder.press_enter"))
        sys.exit(failure.exit_code)


def _start_or_show_app(say: Language) -> None:
    from processor.jobs.federation.running import RunningAppLock

    with common.command_context(say.code):
        app_lock = RunningAppLock()
        if running_address := app_lock.acquire_or_get_address():
            click.echo(f"{running_address}\n{say('folder.already_running')}")
            webbrowser.open(running_address)
            return
        from processor.web.server import start_server

        server = start_server(None, None)
        app_lock.announce_address(server.address)
    click.echo(f"{server.address}\n{say('folder.running')}")
    threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
