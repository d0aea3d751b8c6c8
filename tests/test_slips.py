"""Slips that release 2.0 got wrong, with right values worked out by another program. They are kept elsewhere."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.running import REPO_ROOT, read_csv, run_cli

SLIPS = REPO_ROOT.parent / "shared" / "slips"
TEXT = (SLIPS / "README.md").read_text(encoding="utf-8") if SLIPS.is_dir() else ""
OF_THE_FOLDER = TEXT.partition("\n## The folder and its answers")[2].partition("\n## ")[0]
SECTIONS = {part.split()[0]: part for part in OF_THE_FOLDER.split("\n### ")[1:]}


def carry_out(line):
    """Returns the outcome of one of our commands, or None after one of the shell's."""
    match shlex.split(line.removesuffix(" || true")):
        case ["rating-processor", *arguments]:
            return run_cli(*arguments)
        case ["cp", "-r", source, target]:
            shutil.copytree(source, target, dirs_exist_ok=True)
        case ["cp", source, target]:
            shutil.copyfile(source, target)
        case ["rm", "-r", target]:
            shutil.rmtree(target)
        case ["touch", "-t", _, target]:
            os.utime(target, (10**9, 10**9))
        case other:
            pytest.fail(f"Not a known command: {other}")
    return None


@pytest.mark.skipif(not SECTIONS, reason="the slips are not beside the project")
@pytest.mark.parametrize("name", SECTIONS)
def test_slip(name):
    os.chdir(shutil.copytree(SLIPS / name, "slip"))
    right = SECTIONS[name].rpartition("Right: ")[2]
    *before, last = re.findall(r"^    (.*)", SECTIONS[name], re.MULTILINE)
    for line in before:
        done = carry_out(line)
        assert done is None or done.exit_code == 0 or line.endswith("|| true"), done.stderr
    done = carry_out(last)
    assert "program-fault" not in done.stderr
    for words in re.findall("output has “(.*)”", right):
        assert words in done.stderr
    if done.exit_code:
        assert "question or error" in right, done.stderr
        return
    listed = read_csv(max(Path().glob("club/public/ratings-*.csv"), default="out/list.csv"))
    assert {row["id"]: row["rating"] for row in listed} == dict(re.findall(r"(\d+): (\d+)", right))
