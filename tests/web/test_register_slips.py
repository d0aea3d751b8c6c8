"""Slips and side effects in the register, for the invented club of `make_club`."""

from pathlib import Path

import pytest

from tests.jobs.test_known_people import make_club, publish
from tests.support import slow
from tests.support.running import read_csv, write_file
from tests.web.site_client import Site
from tests.web.test_register import NOW, bring_in, grid_form, outcome_counts, people


def test_a_member_who_is_not_on_a_list_does_not_empty_it():
    make_club(settings='public_players = "members"')
    assert len(publish()) == 7
    write_file("club/players.csv", 'id,name,member\n900,"Uzak, Can",yes')
    assert len(publish()) == 7


@pytest.mark.parametrize("year", ["20012", "19855", "19530", "20012.0", "201"])
def test_a_slip_in_a_year_is_not_read_as_a_date(year):
    make_club()
    site = Site("club")
    page = site.post("register", **grid_form(site) | {"1-birth_year": year, "since": NOW})
    assert f'value="{year}"' in page
    assert not Path("club/players.csv").exists()
    assert outcome_counts(bring_in(site, f"Name;Born\nCan Uzak;{year}")) == [0, 0, 0, 0, 1]


def test_a_footer_is_nobody_and_a_new_row_can_be_left_out():
    make_club()
    site = Site("club")
    rows = "Can Uzak;Erkek;12345678901\nEce Irak;Kadın;\nToplam: 2 üye;;"
    page = bring_in(site, f"Adı Soyadı;Cinsiyeti;T.C. Kimlik No\n{rows}")
    assert outcome_counts(page) == [2, 0, 0, 0, 1]
    assert "leave=3" in page
    key = page.split('name="sheet" value="')[1].split('"')[0]
    site.press(site.get("register/sheet", sheet=key, leave="3"), "Save")
    (row,) = read_csv("club/players.csv")
    assert (row["name"], row["sex"], row["national_id"]) == ("Can Uzak", "M", "12345678901")


def test_the_year_of_birth_tells_namesakes_apart():
    make_club("id,name,birth_year\n8,Can Uzak,1970\n9,Can Uzak,2010")
    page = bring_in(Site("club"), "Name,Born\nCan Uzak,2010\nCan Uzak,1970\nCan Uzak,1990")
    assert outcome_counts(page) == [0, 0, 2, 1, 0]


@slow.further_scenario
@pytest.mark.parametrize("name", ["Yeni, Nehir", "Eski, Irmak"])
def test_a_new_id_is_no_change_of_rating_even_after_a_change_of_name(name):
    make_club()
    publish()
    site = Site("club")
    site.post("player", id=people()["Yeni, Nehir"].details.id, name=name, since=NOW)
    page = site.press(bring_in(site, f"Member No;Name\nM1;{name}"), "Save")
    assert "January 2026: 0 ratings or K differ" in page
    assert publish("--replace")["M1"]["rating"] == "1800"
    assert not list(Path("club/public").glob("corrections*"))


@slow.further_scenario
def test_a_namesake_cannot_take_a_newcomers_games():
    make_club()
    form = {"name": "Nehir Yeni", "asked": "Nehir Yeni", "same": ""}
    assert "would take their games" in Site("club").post("register/new", **form)
    assert not Path("club/players.csv").exists()
