"""Rates the months that release 1.0 got wrong, against values worked out by another program.

The cases are kept outside the project. Each has a folder of files, and a section in their README
that gives its commands and, after "Right: ", the outcomes that are acceptable.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.running import REPO_ROOT, read_csv, run_cli

CASES_FOLDER = REPO_ROOT.parent / "shared" / "cases"


def read_sections():
    """Returns the README's sections by the name of their case."""
    if not CASES_FOLDER.is_dir():
        return {}
    readme = (CASES_FOLDER / "README.md").read_text(encoding="utf-8")
    _, *sections = readme.split("\n## ")
    return {section.split()[0]: section for section in sections}


SECTIONS_BY_NAME = read_sections()


@pytest.mark.skipif(not SECTIONS_BY_NAME, reason="the cases are not beside the project")
@pytest.mark.parametrize("name", SECTIONS_BY_NAME)
def test_case(name):
    os.chdir(shutil.copytree(CASES_FOLDER / name, "case"))
    section = SECTIONS_BY_NAME[name]
    _, _, right_outcome = section.rpartition("Right: ")
    for command in re.findall(r"^    rating-processor (.*)", section, re.MULTILINE):
        result = run_cli(*shlex.split(command))
        assert "program-fault" not in result.stderr
        if result.exit_code:
            assert "question or error" in right_outcome, result.stderr
            # The first of two months is sound, so only the second may stop.
            assert "--csv jan" not in command, result.stderr
            return

    acceptable_warning = re.search("a warning that says “(.*)”", right_outcome)
    if acceptable_warning and acceptable_warning[1] in result.stderr:
        return

    # "12: 1850" gives a player's rating, and "12: listed" accepts any rating.
    expected_ratings = dict(re.findall(r"(\d+): (\d+|listed)", right_outcome))
    ratings_by_id = {row["id"]: row["rating"] for row in read_csv(Path("out/list.csv"))}
    assert expected_ratings
    for player_id, expected_rating in expected_ratings.items():
        assert player_id in ratings_by_id
        if expected_rating != "listed":
            assert ratings_by_id[player_id] == expected_rating, player_id
