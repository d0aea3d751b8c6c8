"""Months that release 1.0 got wrong, with right values worked out by another program. They are kept elsewhere."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.running import REPO_ROOT, read_csv, run_cli

CASES = REPO_ROOT.parent / "shared" / "cases"
TEXT = (CASES / "README.md").read_text(encoding="utf-8") if CASES.is_dir() else ""
SECTIONS = {part.split()[0]: part for part in TEXT.split("\n## ")[1:]}


@pytest.mark.skipif(not SECTIONS, reason="the cases are not beside the project")
@pytest.mark.parametrize("name", SECTIONS)
def test_case(name):
    os.chdir(shutil.copytree(CASES / name, "case"))
    right = SECTIONS[name].rpartition("Right: ")[2]
    for command in re.findall(r"^    rating-processor (.*)", SECTIONS[name], re.MULTILINE):
        done = run_cli(*shlex.split(command))
        assert "program-fault" not in done.stderr
        if done.exit_code:
            assert "question or error" in right, done.stderr
            assert "--csv jan" not in command, done.stderr
            return
    word = re.search("a warning that says “(.*)”", right)
    if not (word and word[1] in done.stderr):
        expected = dict(re.findall(r"(\d+): (\d+|listed)", right))
        found = {row["id"]: row["rating"] for row in read_csv(Path("out/list.csv"))}
        assert expected
        assert {
            own: found[own] if expected[own] != "listed" else "listed"
            for own in found.keys() & expected
        } == expected
