"""The app as its command starts it, and Chromium to click in it. SCREENSHOTS=FOLDER keeps a picture of each step."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.running import REPO_ROOT

_HERE = ("http://127.0.0.1:", "file:", "data:")


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RATING_PROCESSOR_HOME", str(tmp_path / "home"))


@contextmanager
def running_app(*arguments):
    """Gives its address. It is killed, and not asked to stop."""
    command = [
        sys.executable,
        "-m",
        "processor",
        "app",
        *map(str, arguments),
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONPATH": str(REPO_ROOT)}
    ) as app:
        try:
            yield app.stdout.readline().strip()
        finally:
            app.kill()


def chromium():
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


@pytest.fixture
def page():
    if not (program := chromium()):
        pytest.skip("Chromium is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as started:
        browser = started.chromium.launch(executable_path=program)
        context = browser.new_context(
            viewport={"width": 1150, "height": 760},
            permissions=["clipboard-read", "clipboard-write"],
        )
        own, faults = context.new_page(), []
        own.set_default_timeout(60_000)
        playwright.expect.set_options(timeout=60_000)
        own.on("pageerror", faults.append)
        own.on(
            "console",
            lambda said: faults.append(said.text) if "Content Security" in said.text else None,
        )
        own.on(
            "request", lambda sent: None if sent.url.startswith(_HERE) else faults.append(sent.url)
        )
        yield own
        browser.close()
    assert faults == []


def shot(page, name):
    """Every page must also fit a narrow window."""
    page.wait_for_selector("header")
    for width in (380, 1150):
        page.set_viewport_size({"width": width, "height": 760})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
