"""Replays the slips that release 2.0 got wrong, against values worked out by another program.

The slips are kept outside the project. Each has a folder of files, and a section in their README
that gives its commands and, after "Right: ", the outcomes that are acceptable.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.running import REPO_ROOT, read_csv, run_cli

SLIPS_FOLDER = REPO_ROOT.parent / "shared" / "slips"
LONG_AGO_TIMESTAMP = 10**9


def read_sections():
    """Returns the README's sections by the name of their slip."""
    if not SLIPS_FOLDER.is_dir():
        return {}
    readme = (SLIPS_FOLDER / "README.md").read_text(encoding="utf-8")
    _, *sections = readme.split("\n### ")
    return {section.split()[0]: section for section in sections}


SECTIONS_BY_NAME = read_sections()


def run_command(line):
    """Returns the result of one of our commands, or None after one of the shell's."""
    match shlex.split(line.removesuffix(" || true")):
        case ["rating-processor", *arguments]:
            return run_cli(*arguments)
        case ["cp", "-r", source, target]:
            shutil.copytree(source, target, dirs_exist_ok=True)
        case ["cp", source, target]:
            shutil.copyfile(source, target)
        case ["mv", source, target]:
            Path(source).rename(target)
        case ["rm", "-r", target]:
            shutil.rmtree(target)
        case ["touch", "-t", _, target]:
            os.utime(target, (LONG_AGO_TIMESTAMP, LONG_AGO_TIMESTAMP))
        case words:
            pytest.fail(f"Not a known command: {words}")
    return None


@pytest.mark.skipif(not SECTIONS_BY_NAME, reason="the slips are not beside the project")
@pytest.mark.parametrize("name", slow.after_the_first(SECTIONS_BY_NAME))
def test_slip(name):
    os.chdir(shutil.copytree(SLIPS_FOLDER / name, "slip"))
    section = SECTIONS_BY_NAME[name]
    _, _, right_outcome = section.rpartition("Right: ")
    *setup_commands, last_command = re.findall(r"^    (.*)", section, re.MULTILINE)
    for command in setup_commands:
        result = run_command(command)
        if result is not None and not command.endswith("|| true"):
            assert result.exit_code == 0, result.stderr

    result = run_command(last_command)
    assert "program-fault" not in result.stderr
    for expected_text in re.findall("output has “(.*)”", right_outcome):
        assert expected_text in result.stderr
    private_values = re.findall("no public file has “(.*)”", right_outcome)
    assert find_leaks(private_values, least_files=0) == []
    if result.exit_code:
        assert "question or error" in right_outcome, result.stderr
        return
    if private_values:
        return

    latest_list = max(Path().glob("club/public/ratings-*.csv"), default="out/list.csv")
    ratings_by_id = {row["id"]: row["rating"] for row in read_csv(latest_list)}
    if expected_ratings := dict(re.findall(r"(M?\d+): (\d+)", right_outcome)):
        assert ratings_by_id == expected_ratings
    else:
        assert right_outcome.startswith("a warning"), "The month should have been stopped."
    if "nobody else has a game" in right_outcome:
        assert {row["id"] for row in read_csv("out/games.csv")} <= expected_ratings.keys()
