"""Whether IDs are national identity numbers is a fact about the federation."""

import re
import shutil
from pathlib import Path

import pytest

from tests.privacy.club import NATIONAL_IDS, make_club, public_ids_by_name
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import REPO_ROOT, write_file

LIST_ROWS = """
    31000000146,"Kaya, Eren",1900,20,TUR
    31000000214,"Demir, Ali",1850,20,TUR"""
NEWCOMER_ID = "42000000999"
GAMES = f"""event,start,round,white_id,white,black_id,black,result
    Cup,2025-12-06,1,31000000146,"Kaya, Eren",31000000214,"Demir, Ali",1-0
    Cup,2025-12-06,2,31000000146,"Kaya, Eren",{NEWCOMER_ID},"Yeni, Can",0-1"""
ALL_IDS = ["31000000146", "31000000214", NEWCOMER_ID]


def make_club_with_header(id_header):
    make_club(opening_list=f"{id_header},name,rating,k,federation{LIST_ROWS}")
    write_file("club/2026-01/games.csv", GAMES)


def test_a_column_of_national_ids_makes_every_id_private_without_a_question():
    make_club_with_header("National ID")
    publish()
    assert find_leaks([*ALL_IDS, "Yeni"]) == ["Yeni"]


@pytest.mark.parametrize(
    ("answer", "public_ids"), slow.after_the_first([("yes", []), ("no", ALL_IDS)])
)
def test_plain_ids_that_look_national_are_asked_about_once(answer, public_ids):
    make_club_with_header("id")
    assert publish(exit_code=1).stderr.count("[ids-look-national]") == 1
    assert find_leaks(ALL_IDS) == []
    change_setting("national_ids", answer)
    assert "national" not in publish().stderr
    assert find_leaks(ALL_IDS) == public_ids


def test_ids_of_any_shape_can_be_declared_national_after_they_went_out():
    make_club()
    publish()
    change_setting("national_ids", "yes")
    assert "[sent-copies-have-ids]" in publish().stderr
    assert all(re.fullmatch(r"P\d+", public_id) for public_id in public_ids_by_name().values())


def test_one_identity_number_among_ordinary_ids_is_withheld():
    make_club()
    write_file(
        "club/2026-01/games.csv", GAMES.replace("31000000146", "001").replace("31000000214", "002")
    )
    assert "[id-withheld]" in publish().stderr
    assert find_leaks([NEWCOMER_ID]) == []
    assert public_ids_by_name()["Kaya, Eren"] == "001"


def test_a_stand_in_outlasts_a_corrected_name():
    make_club_with_header("National ID")
    publish()
    stand_in = public_ids_by_name()["Kaya, Eren"]
    write_file("club/players.csv", 'id,name\n31000000146,"Kaya, Eren Can"')
    publish("--replace")
    assert public_ids_by_name()["Kaya, Eren Can"] == stand_in


def test_the_stored_stand_ins_open():
    make_club_with_header("National ID")
    Path("club/kept").mkdir(exist_ok=True)
    shutil.copy(REPO_ROOT / "tests" / "stored" / "stand-ins-1.json", "club/kept/stand-ins.json")
    publish()
    assert public_ids_by_name()["Kaya, Eren"] == "P1234567890"


@pytest.mark.parametrize("club", ["31000000382", "TC 310.000.003.82", "SK (31000000382)"])
def test_a_national_id_in_another_cell_stops_the_files(club):
    make_club()
    write_file("club/players.csv", f"id,club\n001,{club}")
    assert "[private-id-in-public]" in publish(exit_code=1).stderr
    assert find_leaks([club, *NATIONAL_IDS], least_files=0) == []
