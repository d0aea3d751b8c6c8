import shutil
from pathlib import Path

import pytest

from tests.support.running import run
from tests.writers.test_faults import files


@pytest.fixture
def corrected(demo):
    """The demo, with one of December's results turned round."""
    shutil.copytree(demo, "federation")
    path = Path("federation/2026-01/kadikoy.csv")
    path.write_bytes(path.read_bytes().replace(b";0-1", b";1-0", 1))
    return files()


def test_it_first_shows_what_would_change(corrected):
    done = run("replay", "federation")
    assert (done.exit_code, files()) == (0, corrected)
    assert "2026-01: no rating would change" in done.stdout
    assert "Yalın, Defne" in done.stdout.split("2026-02: ")[1]


def test_replaying_equals_a_fresh_run_and_keeps_the_old_reports(corrected):
    assert run("replay", "federation", "--replace").exit_code == 0
    lists = ["--list", "federation/list-2025-11.csv", "--list", "federation/list-2025-12.xlsx"]
    for month in ("2026-01", "2026-02", "2026-03"):
        decisions = ["--decisions", "federation/2026-02/kararlar.csv"] * (month == "2026-02")
        assert run("rate", f"federation/{month}", *lists, *decisions).exit_code == 0
        name = f"ratings-{month}.xlsx"
        lists, published = ["--list", name], Path("federation/reports", name)
        assert published.read_bytes() == Path(name).read_bytes() != corrected[published]
        assert Path("federation/reports/replaced/1", name).read_bytes() == corrected[published]


def test_from_a_later_month(corrected):
    done = run("replay", "federation", "--from", "2026-02", "--replace")
    assert (done.stdout.count("the same as"), files()) == (2, corrected)


def test_a_failure_in_any_month_leaves_them_all(corrected):
    Path("federation/2026-03/broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    before = files()
    done = run("replay", "federation", "--replace")
    assert (done.exit_code, "2026-03/broken.xlsx" in done.stderr, files()) == (1, True, before)


def test_a_missing_month(corrected):
    shutil.rmtree("federation/2026-02")
    assert "month-missing" in run("replay", "federation").stderr
