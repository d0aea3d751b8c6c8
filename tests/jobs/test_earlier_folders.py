"""A folder that an earlier release left opens whole, and work goes on in it."""

import shutil
from pathlib import Path

import pytest

from processor.jobs.corrections import abandoning, merges
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_digest
from processor.jobs.register.editing import edit_player
from processor.jobs.replaying.results import ReplayMode
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from tests.support import slow
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file
from tests.web.conftest import club_status

STORED_SAMPLES = REPO_ROOT / "tests" / "stored"
PUBLISHED_MONTHS = ["2026-01", "2026-02"]
MARCH_GAMES = """event,type,start,round,white_id,black_id,result
    Sümbül,standard,2026-02-21,1,2,3,1-0"""


def open_stored_folder(name):
    """Copies a stored folder to `club`, and returns its federation."""
    shutil.copytree(STORED_SAMPLES / name, "club")
    return Federation.at(Path("club"))


def reports_by_name():
    return {path.name: path.read_bytes() for path in Path("club/reports").glob("*.xlsx")}


def public_rows_by_id(month):
    return {row["id"]: row for row in read_csv(f"club/public/ratings-{month}.csv")}


@pytest.mark.parametrize("folder_name", ["folder-1", "folder-2", "folder-3"])
def test_the_next_list_follows_and_the_old_ones_stand(folder_name):
    open_stored_folder(folder_name)
    reports_before = reports_by_name()
    assert club_status() == {"published": PUBLISHED_MONTHS, "open": [], "changed": [], "why": {}}
    write_file("club/2026-03/games.csv", MARCH_GAMES)
    assert run_cli("publish", "club").exit_code == 0
    assert reports_before.items() < reports_by_name().items()
    recorded_months = sorted(path.stem for path in Path("club/reports/records").iterdir())
    assert recorded_months == ["2026-01", "2026-02", "2026-03"]

    ratings_before = [public_rows_by_id(month)["1"]["rating"] for month in PUBLISHED_MONTHS]
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert [public_rows_by_id(month)["1"]["rating"] for month in PUBLISHED_MONTHS] == ratings_before
    assert list(Path("club/public").glob("corrections-*")) == []


def test_a_new_check_only_warns_of_what_was_published():
    open_stored_folder("folder-2")
    result = run_cli("publish", "club", "--replace")
    assert result.exit_code == 0
    for code in ("stale-decision", "played-after-list", "rated-twice-perhaps"):
        assert f"Uyarı [{code}]" in result.stderr


@slow.further_scenario
@pytest.mark.parametrize("folder_name", ["folder-1", "folder-2"])
def test_a_year_of_birth_from_before_the_upgrade_is_noticed_and_can_be_dated(folder_name):
    federation = open_stored_folder(folder_name)
    register_file = Path("club/players.csv")
    old_rows = read_csv(register_file) if register_file.exists() else []
    lines = ["id,birth_year,club,aliases,hidden", "2,2012,,,"]
    lines += [f'{row["id"]},,{row["club"]},"{row["aliases"]}",{row["hidden"]}' for row in old_rows]
    write_file(register_file, "\n".join(lines))
    causes = ["register: players.csv (2)"]
    assert club_status()["why"] == {"2026-01": causes, "2026-02": causes}
    assert str(abandoning.defer_to_next_list(federation)) == "2026-03"
    assert club_status()["changed"] == []
    write_file("club/2026-03/games.csv", MARCH_GAMES)
    assert run_cli("publish", "club").exit_code == 0
    assert public_rows_by_id("2026-02")["2"]["k"] == "20"
    assert public_rows_by_id("2026-03")["2"]["k"] == "40"


@slow.further_scenario
def test_a_merge_by_release_2_can_be_undone_and_hides_both():
    federation = open_stored_folder("folder-2")
    edit_player(federation, RegisterEntry("1", "Kaya, Eren"), {"hidden": "yes"})
    federation = federation.fresh_copy()
    assert merges.merged_duplicates(federation, "1") == {"5": "Ak, Eren"}
    merges.plan_unmerge(federation, "1", "5").run(folder_digest(federation), ReplayMode.REPLACE)
    assert "Ak, Eren (ID 5)" in run_cli("explain", "5", "club").stdout
    assert run_cli("publish", "club").exit_code == 0
    assert sorted(public_rows_by_id("2026-02")) == ["2", "3"]


def test_a_result_set_by_hand_under_release_2_outranks_the_next_submission():
    open_stored_folder("folder-2")
    first_submission = Path("club/2026-01/lale.csv").read_text("utf-8")
    write_file("club/2026-03/lale.csv", first_submission + "Lale,standard,2025-12-06,4,3,4,1-0")
    result = run_cli("publish", "club")
    assert "[hand-result-kept]" in result.stderr
    assert "corrects-earlier" not in result.stderr


def test_a_folder_in_the_newest_formats_keeps_its_meaning():
    federation = open_stored_folder("folder-3")
    record = federation.month_record(Month.parse("2026-02"))
    assert record.made_by.startswith("2.0.0 en")
    assert [row.club for row in record.register] == ["", "Kale SK"]
    assert run_cli("publish", "club").exit_code == 0
    january = public_rows_by_id("2026-01")
    february = public_rows_by_id("2026-02")
    # Player 1 lost to an equal by the officer's answer, and drew with another: 20 × -0.5.
    assert january["1"]["rating"] == "1790"
    assert "5" not in january
    assert january["3"]["club"] == ""
    assert february["3"]["club"] == "Kale SK"
    assert federation.register["3"].corrections(["birth_year"]) == {"birth_year": 0}


@pytest.mark.parametrize(
    ("content", "exit_code", "error"), [("{", 0, ""), ('{"format": 3}', 1, "[newer-format]")]
)
def test_a_damaged_record_is_passed_over_and_a_newer_one_is_refused(content, exit_code, error):
    open_stored_folder("folder-3")
    write_file("club/reports/records/2026-01.json", content)
    result = run_cli("status", "club")
    assert result.exit_code == exit_code
    assert error in result.stderr
    assert "2026-01:" not in result.stdout


def test_the_note_of_who_was_hidden_opens():
    federation = open_stored_folder("folder-3")
    Path("club/kept").mkdir()
    shutil.copy(STORED_SAMPLES / "hidden-1.json", "club/kept/hidden.json")
    assert federation.hiding.lost_ids() == ["4"]
