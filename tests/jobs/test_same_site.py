"""The public files depend on the folder alone, and not on the order of Python's sets."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import slow
from tests.support.running import REPO_ROOT


def public_files_with_hash_seed(demo, seed):
    folder = Path(seed, "demo")
    shutil.copytree(demo, folder, ignore=shutil.ignore_patterns("public", ".cache"))
    environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(REPO_ROOT)}
    command = [sys.executable, "-m", "processor", "publish", folder]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    paths = [path for path in (folder / "public").rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@slow.other_programs
def test_two_runs_write_the_same_public_files(demo):
    first_run = public_files_with_hash_seed(demo, "1")
    second_run = public_files_with_hash_seed(demo, "2")
    assert Path("public/site/data/about.js") in first_run
    assert first_run.keys() == second_run.keys()
    assert [path for path in first_run if first_run[path] != second_run[path]] == []
