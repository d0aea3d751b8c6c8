"""The register's pages, for an invented club: adding, editing, and spreadsheets in and out."""

import html
import io
import re
from pathlib import Path

import openpyxl
import pytest

from processor.jobs.federation.federation import Federation
from processor.jobs.register.people import known_people
from tests.jobs.test_known_people import make_club, publish
from tests.support import slow
from tests.support.running import read_csv, write_file
from tests.web.conftest import club_status, public_list
from tests.web.site_client import Site

NOW = "2026-02 now"


@pytest.fixture
def site():
    """Returns the club before any list is published."""
    make_club()
    return Site("club")


@pytest.fixture
def published(site):
    publish()
    return site


def people():
    return {person.details.name: person for person in known_people(Federation.at(Path("club")))}


def grid_form(site):
    """Returns what the grid would send untouched. Its rows are in alphabetical order."""
    page = site.get("register", edit="yes")
    fields = re.findall(r'name="([\w-]+)" value="([^"]*)"(?![^>]*checkbox)', page)
    form = {name: html.unescape(value) for name, value in fields if name.startswith("was-")}
    form |= {name.removeprefix("was-"): value for name, value in form.items()}
    return form | {"id": [value for name, value in fields if name == "id"]}


def bring_in(site, content, name="members.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    return site.post("register/sheet", sheet=(io.BytesIO(data), name))


def outcome_counts(page):
    """Returns how many rows are added, changed, unchanged, unclear and unused."""
    return [int(count) for count in re.findall(r"<li><b>(\d+)</b>", page)]


def test_everyone_is_there_before_any_list(site):
    assert people()["Fidan, Rana"].ratings == {"standard": 2000}
    page = site.get("register", kind="newcomer")
    assert "Yeni, Nehir" in page
    assert "Fidan" not in page
    newcomer_id = people()["Yeni, Nehir"].details.id
    site.post("player", id=newcomer_id, name="Yeni, Nehir Su", member="yes")
    assert publish()[newcomer_id]["name"] == "Yeni, Nehir Su"


def test_a_guest_is_shown_and_can_only_be_hidden(site):
    write_file("club/2026-01/answers.csv", 'decision,name,value\nguest,"Yeni, Nehir",1900')
    publish()
    assert people()["Yeni, Nehir"].is_guest
    page = site.get("register", kind="guest", edit="yes")
    assert re.findall(r'name="was-1-(\w+)"', page) == ["hidden"]


def test_adding_keeps_what_was_typed_and_warns_of_a_namesake(published):
    page = published.post("register/new", name="Uzak, Can", id="3", birth_year="19x", club="Moda")
    assert 'value="Moda"' in page
    assert re.findall(r'name="(\w+)"[^>]*aria-invalid', page) == ["id", "birth_year"]
    assert not Path("club/players.csv").exists()

    assert "is here already" in published.post("register/new", name="Nehir Yeni")
    published.post("register/new", name="Nehir Yeni", asked="Nehir Yeni", same="")
    published.post("register/new", name="Uzak, Can", id="M2")
    assert [row["from"] for row in read_csv("club/players.csv")] == ["2026-02", ""]
    assert club_status()["why"] == {}
    assert "On no published list yet" in published.get("player", id="M2")


def test_a_published_newcomer_can_be_given_her_id(published):
    old_id = people()["Yeni, Nehir"].details.id
    form = {"name": "Yeni, Nehir", "asked": "Yeni, Nehir", "same": old_id, "club": "Moda"}
    page = published.post("register/new", id="M1", **form)
    assert "touches published lists" in page
    assert publish("--replace")["M1"]["club"] == "Moda"
    assert len(people()) == 7


@slow.further_scenario
def test_abandoning_a_new_id_keeps_the_player_hidden_and_a_member(published):
    old_id = people()["Yeni, Nehir"].details.id
    published.post("player", id=old_id, hidden="yes", member="yes")
    page = published.press(bring_in(published, "Member No,Name\nM1,Nehir Yeni"), "Save")
    published.press(page, "Abandon it")
    details = people()["Yeni, Nehir"].details
    assert (details.id, details.hidden, details.member) == (old_id, True, "yes")
    assert club_status()["why"] == {}


@pytest.mark.parametrize("since", [NOW, ""])
def test_the_grid_saves_only_changed_cells_and_the_public_sees_them(published, since):
    old_form = grid_form(published)
    report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    published.post("register", **old_form | {"1-club": "Moda", "since": since})
    changes = {"1-region": "Ege", "2-name": "Bulutlu, Kemal Can", "since": since}
    page = published.post("register", **old_form | changes)
    assert "touches published lists" not in page
    rows = {row["id"]: row for row in public_list("2026-01")}
    assert (rows["1"]["club"], rows["1"]["region"]) == ("Moda", "Ege")
    assert rows["2"]["name"] == "Bulutlu, Kemal Can"
    assert Path("club/reports/ratings-2026-01.xlsx").read_bytes() == report
    assert "A correction is waiting" not in published.get()

    published.press(page, "Undo the last save")
    assert [(row["id"], row["club"], row["region"]) for row in read_csv("club/players.csv")] == [
        ("1", "Moda", "")
    ]


def test_a_bad_cell_keeps_the_grid_and_a_year_of_birth_leads_to_who_moves(published):
    form = grid_form(published) | {"1-birth_year": "2012", "since": ""}
    page = published.post("register", **form | {"2-title": "Boss"})
    assert 'value="2012"' in page
    assert re.findall(r'name="([\w-]+)"[^>]*aria-invalid', page) == ["2-title"]
    page = published.post("player", id="1", club="Moda", federation="Türkiye")
    assert 'value="Moda"' in page
    assert re.findall(r'name="(\w+)"[^>]*aria-invalid', page) == ["federation"]
    assert "touches published lists" in published.post("register", **form)


def test_all_who_are_found_can_be_marked_as_members(published):
    stamp = published.field("register", "stamp")
    published.post("register/members?q=an", member="yes", since=NOW, stamp=stamp)
    published.post("settings", public_players="members")
    assert {row["id"] for row in public_list("2026-01")} == {"1", "4", "6"}


@pytest.mark.parametrize("language", ["en", "tr"])
def test_out_and_straight_back_in_changes_nothing(site, language):
    header = "id,name,sex,member,hidden,aliases,national_id,birth_year"
    write_file(
        "club/players.csv", f"{header}\n007,=1+1,F,no,yes,A B; 55,0012,\n1,,M,yes,,,,unknown"
    )
    site.post("settings", language=language)
    content = site.client.get(f"{site.root}register.xlsx").data
    id_cell, name_cell = openpyxl.load_workbook(io.BytesIO(content)).active[2][:2]
    assert (id_cell.value, name_cell.value, name_cell.data_type) == ("007", "=1+1", "s")
    assert outcome_counts(bring_in(site, content, "people.xlsx")) == [0, 0, 8, 0, 0]


def test_a_clubs_own_list_is_matched_by_name(site):
    lines = [
        "Üye listesi 2026;;;",
        "Adı;Soyadı;Doğum Tarihi;Telefon",
        "DENİZ;ARSLAN;03.04.1980;0555",
        "Nehir;Yeni;17.05.2014;",
        "Çağla;Işık;01.02.2015;",
        "Çağla;Işık;01.02.2015;",
        "Kemal;Bulut;09.09.2010;",
        "Can;Uzak;dün;",
    ]
    page = bring_in(site, "\r\n".join(lines))
    assert outcome_counts(page) == [1, 1, 1, 1, 2]
    assert not Path("club/players.csv").exists()
    site.press(page, "Save", members="yes", **{"row-7": " new"})
    saved = [
        (row["name"], row["birth_year"], row["member"]) for row in read_csv("club/players.csv")
    ]
    assert saved == [
        ("", "", "yes"),
        ("", "2014", "yes"),
        ("Işık, Çağla", "2015", "yes"),
        ("Bulut, Kemal", "2010", "yes"),
    ]
    assert outcome_counts(bring_in(site, "Name\nKemal Bulut")) == [0, 0, 0, 1, 0]


def test_a_row_whose_id_and_name_are_two_people_is_not_guessed(site):
    page = bring_in(site, 'ID,Name,Club\n1,"Bulut, Kemal",Moda\n03,"Cengiz, Melis",Kale')
    assert outcome_counts(page) == [0, 1, 0, 1, 0]
    site.press(page, "Save")
    assert [(row["id"], row["club"]) for row in read_csv("club/players.csv")] == [("3", "Kale")]
    assert "nothing was done" in site.press(page, "Save")
    assert "No table of people" in bring_in(site, "a,b\n1,2")
