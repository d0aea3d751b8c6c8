"""The officer chooses a code page in the app, for one file or for the federation."""

import io
import re
import shutil
from pathlib import Path

import pytest

from processor.jobs.federation.federation import load_settings
from tests.support import slow
from tests.support.running import REPO_ROOT, run_cli
from tests.web.conftest import club_status
from tests.web.site_client import Site

NAME = "Kowal, Radosław"
GARBLED_NAME = "Kowal, Rados³aw"
GAMES = f"type;start;white;black;result\nstandard;2025-12-06;{NAME};Nowak, Anna;1-0\n"
LIST = f"id;name;rating\n1;{NAME};1800\n2;Nowak, Anna;1800\n"


def new_club(*options, list_encoding="utf-8"):
    Path("list.csv").write_bytes(LIST.encode(list_encoding))
    assert run_cli("init", "club", "--list", "2025-12=list.csv", *options).exit_code == 0
    Path("club/2026-01").mkdir()
    return Site("club")


def choose_code_page(site, file_name, code_page):
    form = {"kind": "code-page", "event": file_name, "file": file_name, "value": code_page}
    return site.post("2026-01/answer", then="files", **form)


def published_ratings():
    """Returns the name and the rating of each player on January's public list."""
    text = Path("club/public/ratings-2026-01.csv").read_text(encoding="utf-8-sig")
    return re.findall(r'"([^"]+)".*?,(1[78]\d\d),', text)


def stale_months():
    return club_status()["changed"]


def test_the_officer_sees_each_reading_and_chooses_one():
    site = new_club()
    assert GARBLED_NAME in site.add("2026-01", GAMES.encode("cp1250"))
    choices = site.get("2026-01/letters", name="games.csv")
    assert NAME in choices
    assert GARBLED_NAME in choices

    files_page = choose_code_page(site, "games.csv", "cp1250")
    assert NAME in files_page
    assert GARBLED_NAME not in files_page
    assert "is published" in site.publish("2026-01")
    assert published_ratings() == [(NAME, "1810"), ("Nowak, Anna", "1790")]
    assert run_cli("replay", "club").exit_code == 0


def test_the_choice_can_be_undone():
    site = new_club()
    site.add("2026-01", GAMES.encode("cp1250"))
    choose_code_page(site, "games.csv", "cp1250")
    site.post("2026-01/undo", file="answers.csv", key=site.field("2026-01/questions", "key"))
    assert GARBLED_NAME in site.get("2026-01/")


def test_the_opening_list_can_be_given_a_code_page():
    site = new_club(list_encoding="cp1250")
    assert GARBLED_NAME in site.add("2026-01", GAMES)
    choose_code_page(site, "2025-12 list.csv", "cp1250")
    assert "is published" in site.publish("2026-01")
    assert published_ratings() == [(NAME, "1810"), ("Nowak, Anna", "1790")]


@pytest.mark.parametrize("options", [("--federation", "POL"), ("--encoding", "windows-1250")])
def test_the_federation_has_a_code_page_by_its_country_or_its_choice(options):
    site = new_club(*options, list_encoding="cp1250")
    files_page = site.add("2026-01", GAMES.encode("cp1250"))
    assert NAME in files_page
    assert GARBLED_NAME not in files_page


@slow.further_scenario
@pytest.mark.parametrize(("saved_as", "is_touched"), [("cp1250", True), ("utf-8", False)])
def test_another_code_page_touches_only_the_lists_that_rest_on_one(saved_as, is_touched):
    site = new_club("--encoding", "cp1250")
    site.add("2026-01", GAMES.encode(saved_as))
    site.publish("2026-01")
    site.post("settings", encoding="cp1252")
    assert bool(stale_months()) == is_touched


@slow.further_scenario
def test_abandoning_the_change_puts_the_code_page_back():
    site = new_club("--encoding", "cp1250")
    site.add("2026-01", GAMES.encode("cp1250"))
    site.publish("2026-01")
    site.post("settings", encoding="cp1252")
    site.post("correction/abandon", stamp=site.field("correction", "stamp"))
    assert load_settings(Path("club")).encoding == "cp1250"
    assert not stale_months()


def test_settings_of_format_2_open():
    Path("club").mkdir()
    shutil.copy(REPO_ROOT / "tests/stored/federation-2.toml", "club/federation.toml")
    assert load_settings(Path("club")).encoding == "cp857"


@slow.further_scenario
def test_a_replacement_does_not_inherit_the_old_files_code_page():
    site = new_club("--federation", "POL")
    site.add("2026-01", GAMES.encode("cp852"))
    choose_code_page(site, "games.csv", "cp852")
    site.replace("2026-01", "games.csv", GAMES.encode("cp1250"))
    assert "is published" in site.publish("2026-01")
    assert published_ratings() == [(NAME, "1810"), ("Nowak, Anna", "1790")]


def replace_opening_list(site, code_page):
    return site.post("opening-list", list=(io.BytesIO(LIST.encode(code_page)), "list.csv"))


@slow.further_scenario
def test_another_opening_list_does_not_inherit_the_old_ones_code_page():
    site = new_club("--federation", "POL")
    replace_opening_list(site, "cp852")
    site.add("2026-01", GAMES)
    choose_code_page(site, "list.csv", "cp852")
    replace_opening_list(site, "cp1250")
    assert "is published" in site.publish("2026-01")
    assert published_ratings() == [(NAME, "1810"), ("Nowak, Anna", "1790")]


def test_an_opening_list_that_only_another_code_page_can_read_is_taken_and_asked_about():
    site = new_club("--federation", "POL")
    home_page = replace_opening_list(site, "cp852")
    assert "was not used" not in home_page
    assert "Check the letters" in site.add("2026-01", GAMES)
    choose_code_page(site, "list.csv", "cp852")
    assert "is published" in site.publish("2026-01")
    assert published_ratings() == [(NAME, "1810"), ("Nowak, Anna", "1790")]

    Path("club/list.csv").write_bytes(LIST.replace("1800", "1700").encode("cp852"))
    assert stale_months()


@slow.further_scenario
def test_a_correction_shows_the_names_that_it_would_change():
    site = new_club("--encoding", "cp1250", list_encoding="cp1250")
    site.add("2026-01", GAMES.encode("cp1250"))
    site.publish("2026-01")
    expected = f"1 name changes: {NAME} becomes {GARBLED_NAME}."
    assert expected in site.post("settings", encoding="cp1252")
    assert expected in run_cli("publish", "club").stdout
