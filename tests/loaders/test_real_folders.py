"""Folders and pages that Vega, Sevilla, Swiss Master and Swiss-Manager wrote.

They may not be copied into the project, so they are read from beside the checkout.
"""

import zipfile
from pathlib import Path

import pytest

import processor
from tests.loaders.test_real_files import FOLDER, played_sides
from tests.support import slow
from tests.support.running import read_csv

pytestmark = pytest.mark.skipif(
    not FOLDER.is_dir(), reason="the real files are not part of the project"
)
# These have to be taught, and have tests of their own.
TAUGHT_FILES = ("home-made-games.csv", "dutch-list.csv")


def read_figures(name):
    return read_csv(FOLDER / name) if FOLDER.is_dir() else []


@pytest.mark.parametrize(
    "expected",
    slow.after_the_first(read_figures("club-archive.csv"), mark=slow.real_archive),
    ids=lambda row: row["folder"],
)
def test_each_of_a_clubs_folders_gives_its_one_event(expected):
    with zipfile.ZipFile(FOLDER / "club-archive.zip") as archive:
        folder = f"club-archive/{expected['folder']}/"
        archive.extractall(members=[name for name in archive.namelist() if name.startswith(folder)])
    report = processor.rate(Path(folder), type="standard")

    (start,) = report.tables["events"]["start"]
    assert str(start) == expected["start"]
    assert len(played_sides(report)) == 2 * int(expected["played"])
    assert not report.tables["games"]["name"].str.contains(r"^\d").any()


@pytest.mark.parametrize("expected", read_figures("more/expected.csv"), ids=lambda row: row["file"])
def test_each_file_of_other_programs_gives_its_one_event(expected):
    if expected["file"] in TAUGHT_FILES:
        pytest.skip("this table has to be taught")
    report = processor.rate(FOLDER / "more" / expected["file"], type="standard")
    assert len(report.tables["events"]) == 1
    if expected["played"]:
        assert len(played_sides(report)) == 2 * int(expected["played"])
