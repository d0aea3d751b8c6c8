"""The fixtures and settings that all the tests share."""

from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.running import run_cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory) -> Path:
    """Returns a folder with the samples rated. A test must copy it before changing anything."""
    folder = tmp_path_factory.mktemp("demo") / "demo"
    assert run_cli("demo", folder).exit_code == 0
    return folder
