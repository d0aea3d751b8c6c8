"""The fixtures and settings that all the tests share."""

import gc
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from processor.web import tasks
from tests.support.running import run_cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spares the garbage collector from searching the modules and the tests again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _without_waiting_for_the_disk():
    """Leaves the waiting to the tests that start the program as a process."""
    with patch("os.fsync", lambda descriptor: None):
        yield


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _use_a_scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RATING_PROCESSOR_HOME", str(tmp_path / "home"))


@pytest.fixture
def set_progress_delay(monkeypatch):
    """Returns a function that sets how many seconds a page waits before it shows progress."""
    return lambda seconds: monkeypatch.setattr(tasks, "_WAIT_SECONDS", seconds)


@pytest.fixture(autouse=True)
def _wait_for_finished_pages(set_progress_delay):
    set_progress_delay(120)


@pytest.fixture(scope="session")
def demo(tmp_path_factory) -> Path:
    """Returns a folder with the samples rated. A test must copy it before changing anything."""
    folder = tmp_path_factory.mktemp("demo") / "demo"
    assert run_cli("demo", folder).exit_code == 0
    return folder
