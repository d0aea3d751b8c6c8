"""A client for the app's pages that needs no browser."""

import copy
import html
import io
import re
from functools import cache
from pathlib import Path

from processor.web.application import make_app
from processor.web.request_context import AppState

_UNTICKED_CHECKBOX = re.compile(r'<input type="checkbox"[^>]*"yes">')
_POST_FORM = re.compile(r'<form [^>]*method="post" action="([^"]*)"[^>]*>(.*?)</form>', re.DOTALL)
_BUTTON = re.compile(r"<button([^>]*)>(.*?)</button>", re.DOTALL)
_NAME_AND_VALUE = re.compile(r'name="([\w-]+)" value="([^"]*)"')


@cache
def _assembled_app():
    return make_app(None)


def new_app(folder=None):
    """Returns an app with its own state and settings, whose routes and templates are shared.

    Compiling those for each test would take longer than most tests do.
    """
    app = copy.copy(_assembled_app())
    app.extensions = {"state": AppState(folder)}
    app.config = copy.copy(app.config)
    return app


class Site:
    """One federation's pages. Paths are relative to its home page, and pages are HTML text."""

    def __init__(self, folder):
        self.client = new_app(Path(folder)).test_client()
        self.root = self.client.get("/begin").location

    def get(self, path="", **query):
        response = self.client.get(self.root + path, query_string=query, follow_redirects=True)
        return _page_text(response)

    def post(self, path, /, **form):
        response = self.client.post(self.root + path, data=form, follow_redirects=True)
        return _page_text(response)

    def add(self, month, content, name="games.csv"):
        """Uploads a file to a month."""
        return self.post(f"{month}/upload", files=_as_upload(content, name))

    def add_folder(self, month, name, contents):
        """Uploads a folder, given its files' contents by their paths inside it."""
        return self.post(f"{month}/upload", folder=_as_folder(name, contents))

    def replace_folder(self, month, name, contents):
        return self.post(f"{month}/replace", name=name, file=_as_folder("new", contents))

    def replace(self, month, name, content, upload_name="new.csv"):
        """Uploads a file in place of the month's file that has this name."""
        return self.post(f"{month}/replace", name=name, file=_as_upload(content, upload_name))

    def field(self, path, name, **query):
        """Returns the value of the first form field with this name on a page."""
        match = re.search(f'name="{name}" value="([^"]*)"', self.get(path, **query))
        return html.unescape(match[1])

    def publish(self, month):
        return self.post(f"{month}/publish", stamp=self.field(f"{month}/review", "stamp"))

    def press(self, page, label, /, **typed_values):
        """Sends the form of the page's first button that has `label` in its text."""
        action, form = _find_form(page, label)
        return self.post(action.removeprefix(self.root), **(form | typed_values))


def _page_text(response):
    assert response.status_code < 500, response.text
    return response.text


def _as_upload(content, name):
    data = content if isinstance(content, bytes) else content.encode()
    return io.BytesIO(data), name


def _as_folder(name, contents):
    return [_as_upload(content, f"{name}/{path}") for path, content in contents.items()]


def _find_form(page, label):
    """Returns the address and the fields that a click on the labelled button would send."""
    # A browser does not send a checkbox that is not ticked.
    page = _UNTICKED_CHECKBOX.sub("", page)
    for action, body in _POST_FORM.findall(page):
        inputs = body.partition("<button")[0]
        for attributes, text in _BUTTON.findall(body):
            if label in html.unescape(text):
                fields = _NAME_AND_VALUE.findall(inputs + attributes)
                return action, {name: html.unescape(value) for name, value in fields}
    raise AssertionError(f"The page has no button that says {label!r}.")
