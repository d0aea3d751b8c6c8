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
from tests.support import club
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file

RATE = ("rate", "games.csv", "--list", "2025-12=list.csv", "--type", "standard")
BOTH = (*RATE, "-o", "out.xlsx", "--csv", "out")


def files(hidden=True):
    paths = [path for path in Path().rglob("*") if path.is_file()]
    return {
        path: path.read_bytes()
        for path in paths
        if hidden or not any(part.startswith(".") for part in path.parts)
    }


@pytest.fixture(params=["ours alone", "with other files"])
def earlier(request):
    """A month that has been rated, and whose result has been corrected since."""
    club.rating_list().to_csv("list.csv", index=False)
    write_file("games.csv", "white_id,black_id,result\n9901,9902,1-0")
    if request.param == "with other files":
        write_file("out/notes.txt", "mine")
    assert run_cli(*BOTH).exit_code == 0
    write_file("games.csv", "white_id,black_id,result\n9901,9902,0-1")
    return files()


def test_a_rerun_replaces_ours_and_keeps_the_rest(earlier):
    assert run_cli(*BOTH).exit_code == 0
    now = files()
    assert now.keys() == earlier.keys()
    assert all(now[Path(name)] != earlier[Path(name)] for name in ("out.xlsx", "out/list.csv"))


def test_the_disk_fills(earlier, monkeypatch):
    def write_rows(file, *_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(csv_tables, "write_rows", write_rows)
    done = run_cli(*BOTH)
    assert (done.exit_code, "disk is full" in done.stderr, files()) == (1, True, earlier)


@pytest.mark.parametrize("failing", [1, 2, 3])
def test_a_file_is_open_in_excel(earlier, failing, monkeypatch):
    replace, calls = Path.replace, []

    def locked(source, target):
        calls.append(target)
        if len(calls) == failing:
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    done = run_cli(*BOTH)
    assert (done.exit_code, "open in Excel" in done.stderr, files()) == (1, True, earlier)


def test_killed_while_writing(earlier):
    script = f"""import os, sys
sys.path.insert(0, {str(REPO_ROOT)!r})
from processor.cli import main
from processor.writers import csv_tables
write = csv_tables.write_rows
csv_tables.write_rows = lambda to, *rows: os._exit(9) if to.name.endswith("games.partial") else write(to, *rows)
main({list(BOTH)!r})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert files(hidden=False) == earlier
    assert run_cli(*BOTH).exit_code == 0
    assert files().keys() == earlier.keys()


def test_errors_leave_earlier_results_and_write_only_the_problems(earlier):
    write_file("games.csv", "white_id,black_id,result\n9901,9902,won")
    assert run_cli(*BOTH).exit_code == run_cli(*RATE, "--csv", "new").exit_code == 1
    assert files().keys() - earlier.keys() == {Path("out-problems.csv"), Path("new/problems.csv")}
    assert files()[Path("out/problems.csv")] == earlier[Path("out/problems.csv")]
    assert [(p["severity"], p["code"], p["place"]) for p in read_csv("out-problems.csv")] == [
        ("error", "bad-cell", "C2")
    ]
    write_file("games.csv", "white_id,black_id,result\n9901,9902,1-0")
    assert run_cli(*BOTH).exit_code == 0
    assert not Path("out-problems.csv").exists()


@pytest.mark.parametrize(
    "output",
    [
        ("-o", "list.csv"),
        ("-o", "games.csv"),
        ("--csv", "."),
        ("-o", "out"),
        ("--csv", "list.csv"),
        ("-o", "list.csv/x.xlsx"),
    ],
)
def test_inputs_and_folders_are_never_overwritten(earlier, output):
    assert (run_cli(*RATE, *output).exit_code, files()) == (1, earlier)


def test_last_months_folder_is_an_input(earlier):
    done = run_cli(
        "rate",
        "games.csv",
        "--list",
        "out",
        "--csv",
        "out",
        "--type",
        "standard",
        "--decisions",
        write_file("d.csv", "decision,event\nseparate event,games"),
    )
    assert (done.exit_code, "output-is-input" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    "other",
    [("--fide-list", "new.xlsx"), ("--fide-list", "out/../NEW.xlsx"), ("--csv", "new.xlsx")],
)
def test_two_outputs_with_one_name(earlier, other):
    done = run_cli(*RATE, "-o", "new.xlsx", *other)
    assert (done.exit_code, "output-twice" in done.stderr, files()) == (1, True, earlier)


def test_runs_at_once_take_turns(earlier):
    command = [sys.executable, "-m", "processor", *BOTH]
    running = [
        subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(REPO_ROOT)}) for _ in range(3)
    ]
    assert [process.wait() for process in running] == [0] * 3
    together = files()
    assert (run_cli(*BOTH).exit_code, files()) == (0, together)


def test_a_second_writer_waits_for_the_first(monkeypatch):
    monkeypatch.setattr(atomic, "_LONGEST_WAIT", 0.01)
    with atomic.StagedOutput() as first, ThreadPoolExecutor(1) as other:
        first.stage_file(Path("a.txt")).write_text("first")
        refused = other.submit(atomic.StagedOutput().stage_file, Path("a.txt")).exception()
    assert (str(refused), Path("a.txt").read_text()) == ("output-busy", "first")


def test_on_windows_only_stars_and_question_marks_are_patterns(monkeypatch):
    for name in ("rapor 1.xlsx", "Şubat [A]/Grup A.trf", "Şubat [A]/Grup [A].trf"):
        write_file(name, "")
    assert expand_argument("rapor [1].xlsx") == ["rapor [1].xlsx"]
    assert [Path(own).name for own in expand_argument("Şubat [A]/*.trf")] == [
        "Grup A.trf",
        "Grup [A].trf",
    ]
