"""A row with a name makes a player known, and the lists can be limited to members.

The club is invented. Five draws against players of 1800 give a first rating of 1800, since the two
imagined draws that the rules add are against 1800 too.
"""

import shutil
from pathlib import Path

import pytest

from tests.support import slow
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import club_status

OPPONENTS = ["Arslan, Deniz", "Bulut, Kemal", "Cengiz, Melis", "Duman, Orhan", "Erdem, Pelin"]


def make_club(register="", name="Yeni, Nehir", written_id="", settings=""):
    """Writes a club in whose January list somebody draws with each of the five listed players."""
    write_file("club/federation.toml", f'name = "Club"\ntype = "standard"\n{settings}')
    rows = [f'{number},"{name}",1800,1980,50' for number, name in enumerate(OPPONENTS, 1)]
    rows.append('6,"Fidan, Rana",2000,1980,50')
    write_file("club/2025-12 list.csv", "\n".join(["id,name,rating,born,total games", *rows]))
    games = [f'Cup,2025-12-06,"{name}",{written_id},"{other}",1/2-1/2' for other in OPPONENTS]
    header = "event,start,white,white_id,black,result"
    write_file("club/2026-01/games.csv", "\n".join([header, *games]))
    if register:
        write_file("club/players.csv", register)


def publish(*options, month="2026-01"):
    """Publishes the club, and returns a public list's rows by ID."""
    result = run_cli("publish", "club", *options)
    assert result.exit_code == 0, result.stderr
    return {row["id"]: row for row in read_csv(f"club/public/ratings-{month}.csv")}


@pytest.mark.parametrize(
    ("name", "written_id"),
    slow.after_the_first([("NEHİR YENİ", ""), ("Yeni, Nehir", "007"), ("Yeni, Nehir", "7")]),
)
def test_a_new_row_is_a_known_player(name, written_id):
    make_club('id,name\n007,"Yeni, Nehir"\n008,"Uzak, Can"', name, written_id)
    rows = publish()
    assert rows["007"]["rating"] == "1800"
    assert rows["007"]["name"] == "Yeni, Nehir"
    assert len(rows) == 7


@pytest.mark.parametrize(
    ("register", "written_id", "code"),
    [
        ('id,name\nM1,"Yeni, Nehir"\nM2,"Yeni, Nehir"', "", "namesakes"),
        ('id,name\nM1,"Bulut, Kemal"', "", "namesakes"),
        ('id,name\nM1,"Yeni, Nehirr"', "", "close-name"),
        ('id,name\nM1,"Uzak, Can"', "M1", "id-other-name"),
    ],
)
def test_a_known_player_is_never_guessed(register, written_id, code):
    make_club(register, written_id=written_id)
    assert f"[{code}]" in run_cli("publish", "club").stderr


@slow.many_months
def test_only_a_person_whom_a_month_could_mean_makes_it_stale():
    make_club()
    publish()
    write_file("club/players.csv", 'id,name\nM2,"Uzak, Can"\nM3,"Bulut, Cemal"')
    assert club_status()["why"] == {}
    write_file("club/players.csv", 'id,name,from\nM1,"Yeni, Nehir",2026-02')
    assert club_status()["why"] == {}

    write_file("club/players.csv", 'id,name\nM1,"Yeni, Nehir"\nM2,"Uzak, Can"')
    assert club_status()["why"] == {"2026-01": ["register: players.csv (M1)"]}
    assert publish("--replace")["M1"]["rating"] == "1800"
    replaced_report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    shutil.rmtree("club/reports")
    publish()
    assert Path("club/reports/ratings-2026-01.xlsx").read_bytes() == replaced_report

    write_file("club/players.csv", "id,name")
    assert club_status()["why"] == {"2026-01": ["register: players.csv (M1)"]}


@slow.many_months
def test_a_month_from_before_rows_made_players_known_does_not_hold_up_the_next():
    make_club()
    publish()
    shutil.rmtree("club/reports/records")
    write_file("club/players.csv", 'id,name\nM1,"Yeni, Nehir"')
    assert club_status()["why"] == {"2026-01": ["details: players.csv (M1)"]}
    Path("club/2026-02").mkdir()
    assert "M1" not in publish(month="2026-02")


def test_a_corrected_name_does_not_undo_the_answer_that_rated_a_stranger():
    make_club('id,name\n77,"Yeni, Nehir"', written_id="77")
    write_file("club/2026-01/answers.csv", 'decision,name,value\nrated player,"Yeni, Nehir",1800')
    assert publish()["77"]["change"] == "0"


def test_lists_for_members_leave_the_others_as_opponents():
    register = "id,member,from\n1,yes,\n2,yes,\n2,no,2026-02\n6,no,"
    make_club(register, settings='public_players = "members"')
    Path("club/2026-02").mkdir()
    january = publish()
    assert {player_id: row["rank"] for player_id, row in january.items()} == {"1": "1", "2": "1"}
    assert list(publish(month="2026-02")) == ["1"]
    names = Path("club/public/site/data/names.js").read_text(encoding="utf-8")
    assert "Bulut" in names
    assert "Fidan" not in names
    assert "Yeni" not in names
    assert "Yeni" in Path("club/public/site/data/2026-01/games-0.js").read_text(encoding="utf-8")

    write_file("club/players.csv", "id,member\n1,yes\n6,yes")
    assert club_status()["why"] == {}
    assert {row["id"]: row["rank"] for row in publish().values()} == {"6": "1", "1": "2"}
