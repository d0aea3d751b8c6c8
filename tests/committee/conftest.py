"""The club is published once, and each test gets a copy."""

import shutil
from contextlib import chdir

import pytest

from processor.web import tasks
from tests.committee.club import make_club


@pytest.fixture(autouse=True)
def _pages_wait_for_their_work(monkeypatch):
    monkeypatch.setattr(tasks, "_WAIT_SECONDS", 120)


@pytest.fixture(scope="session")
def published_club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("committee")
    with chdir(folder):
        make_club()
    return folder / "club"


@pytest.fixture
def club(published_club):
    shutil.copytree(published_club, "club")
