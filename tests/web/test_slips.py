"""Slips that a tired officer makes in the app, over months that are published."""

import html
import io
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from processor.web import tasks
from tests.support.running import read_csv, run_cli, write_file
from tests.web.test_pages import Site, status

LIST = """id,name,rating,k,birth_year,total_games,peak,club,federation
    1,"Kaya, Eren",1800,20,1990,50,1800,Martı SK,TUR
    2,"Şen, Umut",1800,20,1980,50,1800,,TUR"""
HEAD = "event,start,round,white,white_rating,black,result\n"
JANUARY = (
    HEAD
    + "Lale,2025-12-06,1,Kaya Eren,,Şen Umut,1-0\nLale,2025-12-06,2,Zorlu Bora,1800,Şen Umut,1/2-1/2"
)
FEBRUARY = HEAD + "Gül,2026-01-10,1,Kaya Eren,,Şen Umut,0-1"
MARCH = HEAD + "{},2026-02-14,1,Kaya Eren,,Şen Umut,1/2-1/2"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(tasks, "_PATIENCE", 120)
    options = [
        "--type",
        "standard",
        "--unlisted",
        "rated",
        "--list",
        f"2025-12={write_file('list.csv', LIST)}",
    ]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/lale.csv", JANUARY)
    write_file("club/2026-02/gul.csv", FEBRUARY)
    assert run_cli("publish", "club").exit_code == 0
    return Site("club")


def listed(month):
    return {own["name"]: own for own in read_csv(f"club/public/ratings-{month}.csv")}


def confirm(site):
    return site.post(
        "correction/confirm", **{key: site.field("correction", key) for key in ("stamp", "start")}
    )


def edit(site, player, **details):
    page = site.get("player", id=player)
    form = {
        key: html.unescape(value)
        for key, value in re.findall(r'name="([\w-]+)"[^>]* value="([^"]*)"', page)
    }
    return site.post("player", **(form | {"hidden": ""} | details))


def test_a_correction_that_was_cut_off_is_noticed(site):
    shutil.copy("club/reports/ratings-2026-02.xlsx", "february.xlsx")
    write_file("club/2026-01/lale.csv", JANUARY.replace("1-0", "0-1"))
    assert run_cli("replay", "club", "--replace").exit_code == 0
    shutil.copy("february.xlsx", "club/reports/ratings-2026-02.xlsx")
    assert status()["changed"] == ["2026-02"]
    confirm(site)
    # 1790 against 1810: 20 × (0 - 0.47).
    assert (status()["changed"], listed("2026-02")["Kaya, Eren"]["rating"]) == ([], "1781")


def test_a_report_that_excel_saved_again_changes_nothing(site):
    openpyxl.load_workbook(path := "club/reports/ratings-2026-01.xlsx").save(path)
    assert status()["changed"] == []


def test_a_lost_opening_list_is_noticed(site):
    Path("club/2025-12 list.csv").rename("club/2025-12 renamed.csv")
    assert status()["changed"] == []
    Path("club/2025-12 renamed.csv").unlink()
    assert status()["why"] == {
        "2026-01": ["opening-list: 2025-12 list.csv"],
        "2026-02": ["earlier-list: 2026-01"],
    }


def test_answers_go_and_come_back_with_their_file(site):
    site.add("2026-03", MARCH.format("Sümbül"))
    site.post("2026-03/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", MARCH.format("Nergis"))
    assert "Not ours" not in site.get("2026-03/")
    site.post("2026-03/restore", key="1/games.csv")
    assert [own["event_file"] for own in read_csv("club/2026-03/answers.csv")] == ["games (2).csv"]
    said = site.post(
        "2026-03/replace",
        name="games (2).csv",
        file=(io.BytesIO(MARCH.format("X").encode()), "x.txt"),
    )
    assert "apply to this one too" in said
    assert [own["event_file"] for own in read_csv("club/2026-03/answers.csv")] == ["games (2).txt"]


@pytest.mark.parametrize("first_month", ["2026-02", "2026-03"])
def test_answers_come_back_when_their_removed_file_is_dropped_in_again(site, first_month):
    content = MARCH.format("Sümbül")
    site.add(first_month, content)
    site.post(f"{first_month}/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post(f"{first_month}/remove", name="games.csv")
    said = site.post("2026-03/upload", files=(io.BytesIO(content.encode()), "again.csv"))
    assert "your answers about it are back" in said
    (answer,) = read_csv("club/2026-03/answers.csv")
    assert (answer["event_file"], answer["reason"]) == ("again.csv", "Not ours")
    assert status()["changed"] == []


def test_an_answer_that_was_undone_does_not_come_back_with_its_file(site):
    site.add("2026-03", MARCH.format("Sümbül"))
    site.post("2026-03/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", MARCH.format("Sümbül"))
    Path("club/2026-03/answers.csv").unlink()
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", MARCH.format("Sümbül"))
    assert [path.name for path in Path("club/2026-03").iterdir()] == ["games.csv"]


def test_a_newcomer_keeps_their_id_when_their_first_file_is_respelt(site):
    player = listed("2026-01")["Zorlu Bora"]["id"]
    edit(site, player, name="Zorlu, Bora Can", club="Moda")
    write_file("club/2026-01/lale.csv", JANUARY.replace("Zorlu Bora", "Zorlu Bora Can"))
    confirm(site)
    assert [listed("2026-02")["Zorlu, Bora Can"][key] for key in ("id", "club")] == [player, "Moda"]


def test_a_correction_shows_its_warnings_and_is_not_abandoned_twice(site):
    site.add("2026-01", HEAD + "Late,2026-03-10,1,Kaya Eren,,Şen Umut,1/2-1/2")
    assert 'class="problem warning"' in site.get("correction")
    confirm(site)
    assert "No correction is open" in site.post("correction/abandon")


def test_details_are_checked_and_a_club_can_be_cleared(site):
    assert "three letters" in edit(site, "1", federation="Türkiye")
    assert "a title such as" in edit(site, "1", title="Grandmaster")
    edit(site, "1", club="")
    edit(site, "1", title="fm")
    site.publish("2026-03")
    assert [listed("2026-03")["Kaya, Eren"][key] for key in ("federation", "title", "club")] == [
        "TUR",
        "FM",
        "",
    ]


def test_a_merge_keeps_details_passes_on_no_rating_and_can_be_undone(site):
    two = {"keep": "1", "drop": listed("2026-01")["Zorlu Bora"]["id"]}
    assert "have played each other" in site.get("merge", keep="2", drop=two["drop"])
    edit(site, two["drop"], region="Ankara")
    site.post("2026-03/answer", kind="rating", id=two["drop"], value="1700")
    assert "would pass to the other player" in site.get("merge", **two)
    Path("club/2026-03/answers.csv").unlink()
    stamp = re.search(r'name="stamp" value="(\w+)"', site.get("merge", **two))[1]
    site.post("merge", **two, stamp=stamp)
    assert ("Zorlu Bora" in listed("2026-02"), listed("2026-02")["Kaya, Eren"]["region"]) == (
        False,
        "Ankara",
    )
    site.post(
        "unmerge",
        **two,
        stamp=re.search(r'name="stamp" value="(\w+)"', site.get("unmerge", **two))[1],
    )
    assert listed("2026-02")["Kaya, Eren"]["region"] == ""
    assert "Zorlu Bora" in listed("2026-02")


def test_an_id_and_a_name_that_disagree_are_refused(site):
    site.post("2026-03/answer", kind="rating", id="1", name="Şen, Umut", value="1500")
    assert "but that ID is Kaya, Eren" in site.get("2026-03/")


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_our_own_old_list_is_not_taken_for_a_new_one(site, suffix):
    name = f"ratings-2026-01.{suffix}"
    site.add("2026-03", Path("club/public", name).read_bytes(), name)
    assert "a list that we published ourselves" in site.get("2026-03/questions")
