"""A club's first day: its form, its rules, a list given by mistake, and a backup."""

import html
import io
import re
from pathlib import Path

import pytest

from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.own_rules import current_rules, save_rules
from processor.model.months import Month
from processor.rules.amending import RulesChange
from tests.support import slow
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import club_status
from tests.web.site_client import Site, new_app

HEADER = "event,type,start,time_control,round,white,white_rating,black,black_rating,result"
LIST = "name,rating,total_games\nAda Su,2000,50\nCan Er,2000,50"


def write_game(period, start, folder="club", rating="1800"):
    """Writes a standard game that is too fast for FIDE."""
    row = f"Cup {period},standard,{start},25+0,1,Ada Su,{rating},Can Er,{rating},1-0"
    write_file(f"{folder}/{period}/games.csv", f"{HEADER}\n{row}")


def ratings(period, folder="club"):
    return [int(row["rating"]) for row in read_csv(f"{folder}/public/ratings-{period}.csv")]


def save(values_by_section, since=None, **choices):
    federation = Federation.at(Path("club"))
    change = RulesChange("Moda", "fide", values_by_section=values_by_section, **choices)
    save_rules(federation, change, since, current_rules(federation).checksum)


def create(**form):
    return new_app().test_client().post("/new", data=form, follow_redirects=True).text


def test_a_club_rates_everyone_from_the_first_game_of_any_year():
    create(name="club", place=".", rules="club")
    write_game("2015-03", "2015-02-28", rating="")
    result = run_cli("publish", "club")
    assert "Warning" not in result.stderr
    assert ratings("2015-03") == [1220, 1180]


def test_a_refused_form_keeps_what_was_typed():
    create(name="club", place=".")
    upload = (io.BytesIO(b"id,name,rating\n1,Ada Su,2000"), "liste.csv")
    page = create(name="club", place=".", rules="club", type="rapid", code="TUR", list=upload)
    for text in ('value="club" checked', 'value="rapid" selected', 'value="TUR"', "(liste.csv)"):
        assert text in page
    assert 'name="name" value="club"' in page


def test_choosing_another_place_keeps_what_was_typed():
    client = new_app().test_client()
    page = client.get("/folders?for=new&name=Moda&rules=club&path=.").text
    page = client.get(html.unescape(re.search(r'href="(/new[^"]*)"', page)[1])).text
    assert 'name="name" value="Moda"' in page
    assert 'value="club" checked' in page


def test_refused_settings_keep_what_was_typed_and_what_it_was():
    run_cli("init", "club")
    form = {"name": "Moda", "was-name": "club", "public_birth": "none"}
    files = {
        "logo": (io.BytesIO(b"text"), "logo.png"),
        "rules_file": (io.BytesIO(b"format = 2"), "a.toml"),
    }
    page = Site("club").post("settings", **files, **form)
    for text in ('name="name" value="Moda"', 'name="was-name" value="club"', "(a.toml)"):
        assert text in page
    assert 'value="none" selected' in page
    assert load_settings(Path("club")).name == "club"


def test_rules_from_the_form_never_begin_too_late():
    run_cli("init", "club")
    # FIDE had no exemption either until 2025, which once passed for a late start.
    save({"gap_cap": {"exempt_from": 0}, "k": {"steps": [{"k": 30}]}})
    write_game("2023-03", "2023-02-04")
    assert "Warning" not in run_cli("publish", "club").stderr
    assert ratings("2023-03") == [1815, 1785]


@slow.further_scenario
def test_rules_that_were_saved_for_a_later_list_do_not_either():
    run_cli("init", "club")
    write_game("2026-01", "2025-12-06")
    run_cli("publish", "club")
    save({"k": {"steps": [{"k": 30}]}}, since=Month.parse("2026-02"))
    assert club_status()["changed"] == []
    run_cli("withdraw", "club")
    assert "Warning" not in run_cli("publish", "club").stderr
    assert ratings("2026-01") == [1820, 1780]


@pytest.mark.parametrize("has_fide_checks", [False, True])
def test_fides_checks_and_report_come_only_if_the_rules_ask(has_fide_checks):
    run_cli("init", "club")
    save({}, has_fide_checks=has_fide_checks)
    save({"floor": {"rating": 1000}})
    write_game("2026-01", "2025-12-31")
    site = Site("club")
    assert ("Report for FIDE" in site.get("2026-01/event", address="games.csv")) == has_fide_checks
    assert ('value="yes" checked' in site.get("rules")) == has_fide_checks
    assert "Report for FIDE" in site.get("2026-01/trf", address="games.csv")
    warnings = re.findall(r"Warning \[(.*?)\]", run_cli("publish", "club").stderr)
    assert sorted(warnings) == (["ends-late", "time-control"] if has_fide_checks else [])


@pytest.fixture
def site_with_list():
    """Returns a club with an opening list that has an answer about it, and one open month."""
    run_cli("init", "club", "--list", write_file("standard.csv", LIST))
    write_game("2026-01", "2025-12-06")
    site = Site("club")
    site.post("2026-01/answer", kind="number-players", event="standard.csv")
    return site


@slow.further_scenario
def test_an_opening_list_is_removed_and_got_back_with_its_answer(site_with_list):
    site = site_with_list
    answers = Path("club/2026-01/answers.csv").read_bytes()
    home = site.press(site.get(), "Remove")
    assert Path("club/kept/opening-lists/1/standard.csv").exists()
    assert load_settings(Path("club")).unlisted == "rated"
    assert "Publish" in site.get("2026-01/review")
    site.press(home, "Get it back")
    assert Path("club/2026-01/answers.csv").read_bytes() == answers
    assert load_settings(Path("club")).unlisted == ""
    site.publish("2026-01")
    assert ratings("2026-01") == [2010, 1990]


@slow.further_scenario
def test_after_publishing_its_removal_is_a_correction(site_with_list):
    site = site_with_list
    site.publish("2026-01")
    preview = site.press(site.get(), "Remove")
    assert "1820" in preview
    assert "outside the app" not in preview
    assert ratings("2026-01") == [2010, 1990]
    site.press(preview, "Abandon")
    assert club_status()["changed"] == []
    site.press(site.press(site.get(), "Remove"), "Confirm")
    assert ratings("2026-01") == [1820, 1780]

    preview = site.press(site.get(), "Get it back")
    assert "outside the app" not in preview
    site.press(preview, "Abandon")
    assert club_status()["changed"] == []


def test_the_start_page_opens_what_back_up_gave():
    run_cli("init", "club", "--name", "Moda")
    site = Site("club")
    assert "private details" in site.get()
    with site.client.get(site.root + "backup.zip") as response:
        upload = {"backup": (io.BytesIO(response.data), "club.zip")}
    page = site.client.post("/restore", data=upload, follow_redirects=True).text
    assert "The backup is open" in page
    assert load_settings(Path("home/club")).name == "Moda"
