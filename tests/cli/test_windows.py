"""Windows needs a program to double-click, and support for its classic console and drive roots."""

import io
import os
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from processor.cli import terminal
from processor.jobs.federation.running import RunningAppLock
from processor.model.problems import Refusal, refusal
from processor.text.language import Language
from processor.writers.atomic import _hidden_path_beside
from tests.support import slow
from tests.support.running import REPO_ROOT

WITHOUT_A_BROWSER = """
import webbrowser
from processor.cli.double_click import main
webbrowser.open = lambda address: open("opened.txt", "a").write(address + "\\n")
main()
"""


@contextmanager
def double_click():
    """Starts the app, and yields its process, its address and the message printed under that.

    The process is killed afterwards, as it would be by closing its window.
    """
    command = [sys.executable, "-c", WITHOUT_A_BROWSER]
    environment = os.environ | {"PYTHONPATH": str(REPO_ROOT), "LANG": "C"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            _starting, address, message = (process.stdout.readline().strip() for _ in range(3))
            yield process, address, message
        finally:
            process.kill()


@slow.other_programs
def test_a_second_double_click_shows_the_running_app_and_a_closed_one_is_not_trusted():
    with double_click() as (first_process, address, message):
        assert address.startswith("http://127.0.0.1:")
        assert "close this window" in message
        with double_click() as (second_process, second_address, message):
            assert second_address == address
            assert "running already" in message
            assert second_process.wait() == 0
            assert first_process.poll() is None
        assert address in Path("opened.txt").read_text(encoding="utf-8")
        browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        assert b"Try the demo" in browser.open(address).read()
    with double_click() as (_, new_address, message):
        assert new_address != address
        assert "close this window" in message


def test_a_copy_of_the_app_that_never_gets_ready_is_reported(monkeypatch):
    monkeypatch.setattr("processor.jobs.federation.running._START_TIMEOUT_SECONDS", 0.01)
    first_lock = RunningAppLock()
    assert first_lock.acquire_or_get_address() is None
    with pytest.raises(Refusal) as error:
        RunningAppLock().acquire_or_get_address()
    assert [problem.code for problem in error.value.problems] == ["app-starting"]
    first_lock.announce_address("here")
    assert RunningAppLock().acquire_or_get_address() == "here"


class FakeTerminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("terminal_type", "has_codes"), [("xterm", True), ("dumb", False)])
def test_escape_codes_go_only_to_a_terminal_that_knows_them(monkeypatch, terminal_type, has_codes):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", terminal_type)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    stderr = FakeTerminal()
    monkeypatch.setattr(sys, "stderr", stderr)
    terminal.show_problems(refusal("no-events").problems, Language("en"))
    assert ("\x1b[" in stderr.getvalue()) == has_codes
    assert "[no-events]" in stderr.getvalue()


def test_a_drives_root_has_its_hidden_files_inside():
    root = Path(Path.cwd().anchor)
    assert _hidden_path_beside(root, "earlier").parent == root
