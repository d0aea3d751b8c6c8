"""Fixtures and helpers for the app, as its command starts it, and for Chromium to click in it.

With SCREENSHOTS=FOLDER in the environment, a picture of each step is kept.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from waitress import wasyncore

from processor.web import server
from tests.support.running import REPO_ROOT, read_csv, run_cli
from tests.web.site_client import new_app

_LOCAL_URL_PREFIXES = ("http://127.0.0.1:", "file:", "data:")
_TIMEOUT_MILLISECONDS = 60_000
_PHONE_WIDTH = 380
_DESKTOP_WIDTH = 1150
_WINDOW_HEIGHT = 760


def club_status():
    """Returns what the `status` command says of the folder `club`."""
    return json.loads(run_cli("status", "club", "--json").stdout)


def public_list(month):
    """Returns the rows of a list that the folder `club` has published."""
    return read_csv(f"club/public/ratings-{month}.csv")


def ratings_in(rows):
    """Returns the ratings in a list's CSV rows, by player ID."""
    return {row["id"]: int(row["rating"]) for row in rows}


@contextmanager
def running_app(folder=None):
    """Serves the app from a thread of this process, and yields its address."""
    with patch.object(server, "make_app", new_app):
        app_server = server.start_server(Path(folder) if folder else None, port=0)
    thread = threading.Thread(target=app_server.run, daemon=True)
    thread.start()
    try:
        yield app_server.address
    finally:
        waitress = app_server.waitress_server
        waitress.task_dispatcher.shutdown()
        # Its loop ends once it has no sockets, and only the loop's own thread may close them.
        waitress.trigger.pull_trigger(lambda: wasyncore.close_all(waitress._map))
        thread.join()


@contextmanager
def running_app_command(*arguments):
    """Runs the `app` command and yields its address. Afterwards it is killed, not asked to stop."""
    command = [sys.executable, "-m", "processor", "app", *map(str, arguments)]
    command += ["--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(REPO_ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as app:
        try:
            yield app.stdout.readline().strip()
        finally:
            app.kill()


def chromium():
    """Returns the path of Chromium or Chrome, or None if neither is on the PATH."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    return None


def _watch_for_faults(page):
    """Returns a list that collects script errors, policy violations and requests to other hosts."""
    faults = []

    def note_policy_violation(message):
        if "Content Security" in message.text:
            faults.append(message.text)

    def note_outside_request(request):
        if not request.url.startswith(_LOCAL_URL_PREFIXES):
            faults.append(request.url)

    page.on("pageerror", faults.append)
    page.on("console", note_policy_violation)
    page.on("request", note_outside_request)
    return faults


@pytest.fixture(scope="session")
def browser():
    """Yields one Chromium for all the tests."""
    program = chromium()
    if not program:
        pytest.skip("Chromium is not on the PATH")
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    sync_api.expect.set_options(timeout=_TIMEOUT_MILLISECONDS)
    with sync_api.sync_playwright() as playwright:
        running_browser = playwright.chromium.launch(executable_path=program)
        yield running_browser
        running_browser.close()


@pytest.fixture
def page(browser):
    """Yields a page with its own cache and storage, and fails the test if it met any fault."""
    context = browser.new_context(
        viewport={"width": _DESKTOP_WIDTH, "height": _WINDOW_HEIGHT},
        permissions=["clipboard-read", "clipboard-write"],
    )
    browser_page = context.new_page()
    browser_page.set_default_timeout(_TIMEOUT_MILLISECONDS)
    faults = _watch_for_faults(browser_page)
    yield browser_page
    for open_context in browser.contexts:
        open_context.close()
    assert faults == []


def check_layout(page, name):
    """Checks that the page fits a phone and a desktop, and takes any screenshots asked for."""
    page.wait_for_selector("header")
    for width in (_PHONE_WIDTH, _DESKTOP_WIDTH):
        page.set_viewport_size({"width": width, "height": _WINDOW_HEIGHT})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
