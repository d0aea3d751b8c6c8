"""The app copes with the slips that a tired officer makes over months that are published."""

import html
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support import slow
from tests.support.running import read_csv, run_cli, write_file
from tests.support.sharing import made_once
from tests.web.conftest import club_status, public_list
from tests.web.site_client import Site

OPENING_LIST = """id,name,rating,k,birth_year,total_games,peak,club,federation
    1,"Kaya, Eren",1800,20,1990,50,1800,Martı SK,TUR
    2,"Şen, Umut",1800,20,1980,50,1800,,TUR"""
HEADER = "event,start,round,white,white_rating,black,result\n"
JANUARY_GAMES = HEADER + (
    "Lale,2025-12-06,1,Kaya Eren,,Şen Umut,1-0\nLale,2025-12-06,2,Zorlu Bora,1800,Şen Umut,1/2-1/2"
)
FEBRUARY_GAMES = HEADER + "Gül,2026-01-10,1,Kaya Eren,,Şen Umut,0-1"


def march_games(event_name):
    return HEADER + f"{event_name},2026-02-14,1,Kaya Eren,,Şen Umut,1/2-1/2"


@made_once
def publish_two_months():
    write_file("list.csv", OPENING_LIST)
    options = ["--type", "standard", "--unlisted", "rated", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/lale.csv", JANUARY_GAMES)
    write_file("club/2026-02/gul.csv", FEBRUARY_GAMES)
    assert run_cli("publish", "club").exit_code == 0


@pytest.fixture
def site():
    """Returns the pages of a club that has published January and February."""
    publish_two_months()
    return Site("club")


def public_rows_by_name(month):
    return {row["name"]: row for row in public_list(month)}


def files_in_marchs_answers():
    return [row["event_file"] for row in read_csv("club/2026-03/answers.csv")]


def confirm_correction(site):
    form = {name: site.field("correction", name) for name in ("stamp", "start")}
    return site.post("correction/confirm", **form)


def edit_player(site, player_id, **details):
    page = site.get("player", id=player_id)
    fields = re.findall(r'name="([\w-]+)"[^>]* value="([^"]*)"', page)
    form = {name: html.unescape(value) for name, value in fields}
    form["hidden"] = ""  # The checkbox is not ticked.
    return site.post("player", **(form | details))


@slow.further_scenario
def test_a_correction_that_was_cut_off_is_noticed(site):
    shutil.copy("club/reports/ratings-2026-02.xlsx", "february.xlsx")
    write_file("club/2026-01/lale.csv", JANUARY_GAMES.replace("1-0", "0-1"))
    assert run_cli("replay", "club", "--replace").exit_code == 0
    shutil.copy("february.xlsx", "club/reports/ratings-2026-02.xlsx")
    assert club_status()["changed"] == ["2026-02"]
    confirm_correction(site)
    assert club_status()["changed"] == []
    # Kaya, rated 1790, lost to 1810, which makes 20 × (0 - 0.47).
    assert public_rows_by_name("2026-02")["Kaya, Eren"]["rating"] == "1781"


def test_a_report_that_excel_saved_again_changes_nothing(site):
    path = "club/reports/ratings-2026-01.xlsx"
    openpyxl.load_workbook(path).save(path)
    assert club_status()["changed"] == []


def test_a_lost_opening_list_is_noticed(site):
    Path("club/2025-12 list.csv").rename("club/2025-12 renamed.csv")
    assert club_status()["changed"] == []
    Path("club/2025-12 renamed.csv").unlink()
    assert club_status()["why"] == {
        "2026-01": ["opening-list: 2025-12 list.csv"],
        "2026-02": ["earlier-list: 2026-01"],
    }


def test_answers_go_and_come_back_with_their_file(site):
    site.add("2026-03", march_games("Sümbül"))
    site.post("2026-03/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", march_games("Nergis"))
    assert "Not ours" not in site.get("2026-03/")
    site.post("2026-03/restore", key="1/games.csv")
    assert files_in_marchs_answers() == ["games (2).csv"]
    page = site.replace("2026-03", "games (2).csv", march_games("X"), upload_name="x.txt")
    assert "apply to this one too" in page
    assert files_in_marchs_answers() == ["games (2).txt"]


@slow.further_scenario
@pytest.mark.parametrize("first_month", ["2026-02", "2026-03"])
def test_answers_come_back_when_their_removed_file_is_dropped_in_again(site, first_month):
    games = march_games("Sümbül")
    site.add(first_month, games)
    site.post(f"{first_month}/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post(f"{first_month}/remove", name="games.csv")
    assert "your answers about it are back" in site.add("2026-03", games, "again.csv")
    (answer,) = read_csv("club/2026-03/answers.csv")
    assert answer["event_file"] == "again.csv"
    assert answer["reason"] == "Not ours"
    assert club_status()["changed"] == []


def test_an_answer_that_was_undone_does_not_come_back_with_its_file(site):
    site.add("2026-03", march_games("Sümbül"))
    site.post("2026-03/answer", kind="leave-out-event", event="games.csv", reason="Not ours")
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", march_games("Sümbül"))
    Path("club/2026-03/answers.csv").unlink()
    site.post("2026-03/remove", name="games.csv")
    site.add("2026-03", march_games("Sümbül"))
    assert [path.name for path in Path("club/2026-03").iterdir()] == ["games.csv"]


@slow.further_scenario
def test_a_newcomer_keeps_their_id_when_their_first_file_is_respelt(site):
    player_id = public_rows_by_name("2026-01")["Zorlu Bora"]["id"]
    edit_player(site, player_id, name="Zorlu, Bora Can", club="Moda")
    write_file("club/2026-01/lale.csv", JANUARY_GAMES.replace("Zorlu Bora", "Zorlu Bora Can"))
    confirm_correction(site)
    row = public_rows_by_name("2026-02")["Zorlu, Bora Can"]
    assert row["id"] == player_id
    assert row["club"] == "Moda"


@slow.further_scenario
def test_a_correction_shows_its_warnings_and_cannot_be_abandoned_once_confirmed(site):
    site.add("2026-01", HEADER + "Late,2026-03-10,1,Kaya Eren,,Şen Umut,1/2-1/2")
    assert 'class="problem warning"' in site.get("correction")
    confirm_correction(site)
    assert "No correction is open" in site.post("correction/abandon")


@slow.further_scenario
def test_details_are_checked_and_a_club_can_be_cleared(site):
    assert "three letters" in edit_player(site, "1", federation="Türkiye")
    assert "a title such as" in edit_player(site, "1", title="Grandmaster")
    edit_player(site, "1", club="")
    edit_player(site, "1", title="fm")
    site.publish("2026-03")
    row = public_rows_by_name("2026-03")["Kaya, Eren"]
    assert row["federation"] == "TUR"
    assert row["title"] == "FM"
    assert row["club"] == ""


@slow.further_scenario
def test_a_merge_keeps_details_passes_on_no_rating_and_can_be_undone(site):
    duplicate_id = public_rows_by_name("2026-01")["Zorlu Bora"]["id"]
    pair = {"keep": "1", "drop": duplicate_id}
    assert "have played each other" in site.get("merge", keep="2", drop=duplicate_id)
    edit_player(site, duplicate_id, region="Ankara")
    site.post("2026-03/answer", kind="rating", id=duplicate_id, value="1700")
    assert "would pass to the other player" in site.get("merge", **pair)
    Path("club/2026-03/answers.csv").unlink()

    site.post("merge", **pair, stamp=site.field("merge", "stamp", **pair))
    assert "Zorlu Bora" not in public_rows_by_name("2026-02")
    assert public_rows_by_name("2026-02")["Kaya, Eren"]["region"] == "Ankara"

    site.post("unmerge", **pair, stamp=site.field("unmerge", "stamp", **pair))
    assert public_rows_by_name("2026-02")["Kaya, Eren"]["region"] == ""
    assert "Zorlu Bora" in public_rows_by_name("2026-02")


def test_an_id_and_a_name_that_disagree_are_refused(site):
    site.post("2026-03/answer", kind="rating", id="1", name="Şen, Umut", value="1500")
    assert "but that ID is Kaya, Eren" in site.get("2026-03/")


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_our_own_old_list_is_not_taken_for_a_new_one(site, suffix):
    name = f"ratings-2026-01.{suffix}"
    site.add("2026-03", Path("club/public", name).read_bytes(), name)
    assert "a list that we published ourselves" in site.get("2026-03/questions")
