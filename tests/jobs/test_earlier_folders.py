"""Folders as each release left them open whole, and go on."""

import json
import shutil
from pathlib import Path

import pytest

from processor.jobs.corrections import abandoning, merges, register
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import ReplayMode
from processor.jobs.federation.status import folder_digest
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file

HEAD = "event,type,start,round,white_id,black_id,result\n"
MARCH = HEAD + "Sümbül,standard,2026-02-21,1,2,3,1-0"


def opened(name):
    shutil.copytree(REPO_ROOT / "tests" / "stored" / name, "club")
    return Federation.at(Path("club"))


def status():
    return json.loads(run_cli("status", "club", "--json").stdout)


def reports():
    return {path.name: path.read_bytes() for path in Path("club/reports").glob("*.xlsx")}


def listed(month):
    return {row["id"]: row for row in read_csv(f"club/public/ratings-{month}.csv")}


@pytest.mark.parametrize("name", ["folder-1", "folder-2", "folder-3"])
def test_the_next_list_follows_and_the_old_ones_stand(name):
    opened(name)
    before = reports()
    assert status() == {"published": ["2026-01", "2026-02"], "open": [], "changed": [], "why": {}}
    write_file("club/2026-03/games.csv", MARCH)
    assert run_cli("publish", "club").exit_code == 0
    assert before.items() < reports().items()
    assert sorted(path.stem for path in Path("club/reports/records").iterdir()) == [
        "2026-01",
        "2026-02",
        "2026-03",
    ]
    ratings = [listed(month)["1"]["rating"] for month in ("2026-01", "2026-02")]
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert [listed(month)["1"]["rating"] for month in ("2026-01", "2026-02")] == ratings
    assert list(Path("club/public").glob("corrections-*")) == []


def test_a_new_check_only_warns_of_what_was_published():
    opened("folder-2")
    done = run_cli("publish", "club", "--replace")
    assert done.exit_code == 0
    for code in ("stale-decision", "played-after-list", "rated-twice-perhaps"):
        assert f"Uyarı [{code}]" in done.stderr


@pytest.mark.parametrize("name", ["folder-1", "folder-2"])
def test_a_year_of_birth_from_before_the_upgrade_is_noticed_and_can_be_dated(name):
    federation = opened(name)
    register_file = Path("club/players.csv")
    rows = read_csv(register_file) if register_file.exists() else []
    write_file(
        register_file,
        "\n".join(["id,birth_year,club,aliases,hidden", "2,2012,,,"])
        + "".join(
            f'\n{row["id"]},,{row["club"]},"{row["aliases"]}",{row["hidden"]}' for row in rows
        ),
    )
    assert status()["why"] == {
        month: ["register: players.csv (2)"] for month in ("2026-01", "2026-02")
    }
    assert str(abandoning.defer_to_next_list(federation)) == "2026-03"
    assert status()["changed"] == []
    write_file("club/2026-03/games.csv", MARCH)
    assert run_cli("publish", "club").exit_code == 0
    assert [listed(month)["2"]["k"] for month in ("2026-02", "2026-03")] == ["20", "40"]


def test_a_merge_by_release_2_can_be_undone_and_hides_both():
    federation = opened("folder-2")
    register.edit_player(federation, RegisterEntry("1", "Kaya, Eren"), {"hidden": "yes"})
    federation = federation.fresh_copy()
    assert merges.merged_duplicates(federation, "1") == {"5": "Ak, Eren"}
    merges.plan_unmerge(federation, "1", "5").run(folder_digest(federation), ReplayMode.REPLACE)
    assert "Ak, Eren (ID 5)" in run_cli("explain", "5", "club").stdout
    assert run_cli("publish", "club").exit_code == 0
    assert sorted(listed("2026-02")) == ["2", "3"]


def test_a_result_set_by_hand_under_release_2_outranks_the_next_sending():
    opened("folder-2")
    sent_again = (
        Path("club/2026-01/lale.csv").read_text("utf-8") + "Lale,standard,2025-12-06,4,3,4,1-0"
    )
    write_file("club/2026-03/lale.csv", sent_again)
    done = run_cli("publish", "club")
    assert "[hand-result-kept]" in done.stderr
    assert "corrects-earlier" not in done.stderr


def test_the_newest_formats_say_what_they_did():
    federation = opened("folder-3")
    record = federation.month_record(Month.parse("2026-02"))
    assert record.made_by.startswith("2.0.0 en")
    assert [row.club for row in record.register] == ["", "Kale SK"]
    assert run_cli("publish", "club").exit_code == 0
    # Player 1 lost to an equal by the officer's answer, and drew with another: 20 × -0.5.
    assert listed("2026-01")["1"]["rating"] == "1790"
    assert "5" not in listed("2026-01")
    assert [listed(month)["3"]["club"] for month in ("2026-01", "2026-02")] == ["", "Kale SK"]
    assert federation.register["3"].corrections(["birth_year"]) == {"birth_year": 0}


@pytest.mark.parametrize(("content", "words"), [("{", ""), ('{"format": 2}', "[newer-format]")])
def test_a_record_that_cannot_be_read(content, words):
    opened("folder-3")
    write_file("club/reports/records/2026-01.json", content)
    done = run_cli("status", "club")
    assert done.exit_code == bool(words)
    assert words in done.stderr
    assert "2026-01:" not in done.stdout


def test_the_note_of_who_was_hidden_opens():
    federation = opened("folder-3")
    Path("club/kept").mkdir()
    shutil.copy(REPO_ROOT / "tests" / "stored" / "hidden-1.json", "club/kept/hidden.json")
    assert federation.no_longer_hidden_ids() == ["4"]
