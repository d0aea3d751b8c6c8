"""What Windows needs: a program to double-click, the classic console, and a drive's root."""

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
from processor.writers.atomic import _beside
from tests.support.running import REPO_ROOT

WITHOUT_A_BROWSER = """
import webbrowser
from processor.cli.double_click import main
webbrowser.open = lambda address: open("opened.txt", "a").write(address + "\\n")
main()
"""


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RATING_PROCESSOR_HOME", str(tmp_path / "home"))


@contextmanager
def double_click():
    """Gives the process, its address and what it says of that. The process is killed, as by closing its window."""
    options = {
        "stdout": subprocess.PIPE,
        "text": True,
        "env": os.environ | {"PYTHONPATH": str(REPO_ROOT), "LANG": "C"},
    }
    with subprocess.Popen([sys.executable, "-c", WITHOUT_A_BROWSER], **options) as program:
        try:
            _starting, address, said = (program.stdout.readline().strip() for _ in range(3))
            yield program, address, said
        finally:
            program.kill()


def test_a_second_double_click_shows_the_running_app_and_a_closed_one_is_not_trusted():
    with double_click() as (first, address, said):
        assert address.startswith("http://127.0.0.1:") and "close this window" in said
        with double_click() as (second, same, said):
            assert (same, "running already" in said, second.wait(), first.poll()) == (
                address,
                True,
                0,
                None,
            )
        assert address in Path("opened.txt").read_text(encoding="utf-8")
        browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        assert b"Try the demo" in browser.open(address).read()
    with double_click() as (_, fresh, said):
        assert (fresh != address, "close this window" in said) == (True, True)


def test_a_copy_that_never_gets_ready_is_told_of(monkeypatch):
    monkeypatch.setattr("processor.jobs.federation.running._PATIENCE", 0.01)
    first = RunningAppLock()
    assert first.acquire_or_get_address() is None
    with pytest.raises(Refusal) as refused:
        RunningAppLock().acquire_or_get_address()
    assert [problem.code for problem in refused.value.problems] == ["app-starting"]
    first.announce_address("here")
    assert RunningAppLock().acquire_or_get_address() == "here"


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("kind", "has_codes"), [("xterm", True), ("dumb", False)])
def test_escape_codes_go_only_to_a_screen_that_knows_them(monkeypatch, kind, has_codes):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", kind)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    terminal.show_problems(refusal("no-events").problems, Language("en"))
    assert ("\x1b[" in screen.getvalue(), "[no-events]" in screen.getvalue()) == (has_codes, True)


def test_a_drives_root_has_its_hidden_files_inside():
    root = Path(Path.cwd().anchor)
    assert _beside(root, "earlier").parent == root
