"""Whatever goes wrong, earlier output stays whole."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from processor.cli import expand_argument
from processor.writers import atomic, csv_tables
from tests.support import club, slow
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file
from tests.support.sharing import made_once

RATE = ("rate", "games.csv", "--list", "2025-12=list.csv", "--type", "standard")
RATE_TO_BOTH_OUTPUTS = (*RATE, "-o", "out.xlsx", "--csv", "out")


def files(hidden=True):
    """Returns the content of each file under the current folder, by path."""
    paths = [path for path in Path().rglob("*") if path.is_file()]
    if not hidden:
        paths = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    return {path: path.read_bytes() for path in paths}


@made_once
def rate_and_correct(has_other_files):
    club.rating_list().to_csv("list.csv", index=False)
    write_file("games.csv", "white_id,black_id,result\n9901,9902,1-0")
    if has_other_files:
        write_file("out/notes.txt", "mine")
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 0
    write_file("games.csv", "white_id,black_id,result\n9901,9902,0-1")


@pytest.fixture(params=["output alone", "with other files"])
def earlier_files(request):
    """Rates a month, corrects its game's result, and returns the files as they then are."""
    rate_and_correct(request.param == "with other files")
    return files()


def test_a_rerun_replaces_its_output_and_keeps_other_files(earlier_files):
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 0
    new_files = files()
    assert new_files.keys() == earlier_files.keys()
    for path in (Path("out.xlsx"), Path("out/list.csv")):
        assert new_files[path] != earlier_files[path]


def test_a_full_disk_changes_no_file(earlier_files, monkeypatch):
    def fill_the_disk(file, *_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(csv_tables, "write_rows", fill_the_disk)
    result = run_cli(*RATE_TO_BOTH_OUTPUTS)
    assert result.exit_code == 1
    assert "disk is full" in result.stderr
    assert files() == earlier_files


@pytest.mark.parametrize("failing_call", [1, 2, 3])
def test_a_file_that_is_open_in_excel_changes_no_file(earlier_files, failing_call, monkeypatch):
    real_replace = Path.replace
    targets = []

    def replace_unless_locked(source, target):
        targets.append(target)
        if len(targets) == failing_call:
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return real_replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    result = run_cli(*RATE_TO_BOTH_OUTPUTS)
    assert result.exit_code == 1
    assert "open in Excel" in result.stderr
    assert files() == earlier_files


@slow.other_programs
def test_a_killed_run_leaves_only_hidden_files_which_the_next_run_removes(earlier_files):
    script = f"""
import os, sys
sys.path.insert(0, {str(REPO_ROOT)!r})
from processor.cli import main
from processor.writers import csv_tables

write_rows = csv_tables.write_rows

def write_rows_or_die(file, *arguments):
    if file.name.endswith("games.partial"):
        os._exit(9)
    return write_rows(file, *arguments)

csv_tables.write_rows = write_rows_or_die
main({list(RATE_TO_BOTH_OUTPUTS)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert files(hidden=False) == earlier_files
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 0
    assert files().keys() == earlier_files.keys()


def test_errors_leave_earlier_results_and_write_only_the_problems(earlier_files):
    write_file("games.csv", "white_id,black_id,result\n9901,9902,won")
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 1
    assert run_cli(*RATE, "--csv", "new").exit_code == 1
    new_paths = files().keys() - earlier_files.keys()
    assert new_paths == {Path("out-problems.csv"), Path("new/problems.csv")}
    assert files()[Path("out/problems.csv")] == earlier_files[Path("out/problems.csv")]
    (problem,) = read_csv("out-problems.csv")
    assert problem["severity"] == "error"
    assert problem["code"] == "bad-cell"
    assert problem["place"] == "C2"

    write_file("games.csv", "white_id,black_id,result\n9901,9902,1-0")
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 0
    assert not Path("out-problems.csv").exists()


@pytest.mark.parametrize(
    "output",
    ["-o list.csv", "-o games.csv", "--csv .", "-o out", "--csv list.csv", "-o list.csv/x.xlsx"],
)
def test_inputs_and_folders_are_never_overwritten(earlier_files, output):
    assert run_cli(*RATE, *output.split()).exit_code == 1
    assert files() == earlier_files


def test_last_months_folder_is_an_input_and_is_not_overwritten(earlier_files):
    decisions = write_file("d.csv", "decision,event\nseparate event,games")
    inputs = ["games.csv", "--list", "out", "--type", "standard", "--decisions", decisions]
    result = run_cli("rate", *inputs, "--csv", "out")
    assert result.exit_code == 1
    assert "output-is-input" in result.stderr


@pytest.mark.parametrize(
    "second_output", ["--fide-list new.xlsx", "--fide-list out/../NEW.xlsx", "--csv new.xlsx"]
)
def test_two_outputs_with_one_name_are_refused(earlier_files, second_output):
    result = run_cli(*RATE, "-o", "new.xlsx", *second_output.split())
    assert result.exit_code == 1
    assert "output-twice" in result.stderr
    assert files() == earlier_files


@slow.other_programs
def test_simultaneous_runs_leave_the_same_files_as_one_run(earlier_files):
    command = [sys.executable, "-m", "processor", *RATE_TO_BOTH_OUTPUTS]
    environment = os.environ | {"PYTHONPATH": str(REPO_ROOT)}
    processes = [subprocess.Popen(command, env=environment) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    files_after_three_runs = files()
    assert run_cli(*RATE_TO_BOTH_OUTPUTS).exit_code == 0
    assert files() == files_after_three_runs


def test_a_second_writer_waits_for_the_first_and_then_gives_up(monkeypatch):
    monkeypatch.setattr(atomic, "_LONGEST_WAIT", 0.01)
    path = Path("a.txt")
    with atomic.StagedOutput() as first_output, ThreadPoolExecutor(1) as executor:
        first_output.stage_file(path).write_text("first")
        error = executor.submit(atomic.StagedOutput().stage_file, path).exception()
    assert str(error) == "output-busy"
    assert path.read_text() == "first"


def test_on_windows_only_stars_and_question_marks_are_patterns():
    for name in ("rapor 1.xlsx", "Şubat [A]/Grup A.trf", "Şubat [A]/Grup [A].trf"):
        write_file(name, "")
    assert expand_argument("rapor [1].xlsx") == ["rapor [1].xlsx"]
    names = [Path(path).name for path in expand_argument("Şubat [A]/*.trf")]
    assert names == ["Grup A.trf", "Grup [A].trf"]
