"""Helpers for the tests that visit a published website."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tests.support.running import run_cli, write_file

_ROW_TEXTS = """(rows) => rows.map(
  (row) => [...row.cells].filter((cell) => cell.offsetParent).map((cell) => cell.innerText.trim())
)"""
_CUT_OFF_TEXTS = """(elements) => elements
  .filter((element) => element.getBoundingClientRect().right
    > (element.closest(".scroll, .card") || document.body).getBoundingClientRect().right + 1)
  .map((element) => element.textContent)"""


class _CachedForADay(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()


@contextmanager
def serve_folder(folder):
    """Serves the folder on a free local port, as a host that allows caching. Yields the address."""
    handler = partial(_CachedForADay, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def site_address(folder):
    return Path(folder, "public/site/index.html").absolute().as_uri()


def publish_club(opening_list, games, settings=""):
    """Publishes January 2026 in the folder `club`, and returns the address of its site."""
    write_file("list.csv", opening_list)
    options = ["--type", "standard", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    if settings:
        write_file("club/federation.toml", f'type = "standard"\n{settings}')
    rows = [f"Winter Cup,{game}" for game in games]
    write_file("club/2026-01/a.csv", "\n".join(["event,white_id,black_id,result", *rows]))
    assert run_cli("publish", "club").exit_code == 0
    return site_address("club")


def wait_for_page(page):
    """Waits until the site has drawn the page of the present address."""
    page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))")
    page.wait_for_selector("main:not([aria-busy]) > *", state="attached")


def visit(page, address):
    page.goto(address)
    wait_for_page(page)


def shown_rows(page, selector="main"):
    """Returns the texts of the cells that can be seen, row by row."""
    return page.locator(f"{selector} tbody tr").evaluate_all(_ROW_TEXTS)


def cut_off_texts(page):
    return page.locator("td, th, select, nav a").evaluate_all(_CUT_OFF_TEXTS)


def count_bytes_of_search(page, address, text):
    """Returns what a new visitor's search loads from a disk, if they pause after every letter."""
    page.goto("about:blank")
    visit(page, address)
    requests = []

    def note(request):
        requests.append(request)

    page.on("request", note)
    for length in range(1, len(text) + 1):
        page.evaluate("setSearchText", text[:length])
    page.remove_listener("request", note)
    return sum(map(file_size, requests))


def file_size(request):
    return Path(url2pathname(urlsplit(request.url).path)).stat().st_size
