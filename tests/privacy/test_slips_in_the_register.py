"""A slip in the register or in a correction shows nobody and moves no rating, or else is told."""

import shutil
from pathlib import Path

import pytest

from tests.privacy.club import GIRL, GUEST, NATIONAL_IDS, make_club, public_ids_by_name
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import club_status
from tests.web.site_client import Site


def write_games_against(name, rating=""):
    """Writes an event in which someone without an ID plays two of the club's players."""
    rows = [f'Cup,2025-12-06,{player},"{name}",{rating},1-0' for player in ("001", "002")]
    header = "event,start,white_id,black,black_rating,result"
    write_file("club/2026-01/games.csv", "\n".join([header, *rows]))


def hide_by_click(query):
    site = Site("club")
    site.press(site.get("privacy", q=query), "Hide")


@slow.further_scenario
@pytest.mark.parametrize("spelling", ["Tunçbilek, Zerrina", "Tunçbilek, Zerrin Su"])
def test_a_newcomer_whose_spelling_is_corrected_stays_hidden(spelling):
    make_club()
    write_games_against("Tunçbilek, Zerrin")
    publish()
    hide_by_click("Zerrin")
    write_games_against(spelling)
    assert "[hidden-namesake]" in publish("--replace", exit_code=1).stderr
    assert find_leaks(["bilek", "zerrin"]) == []


@slow.further_scenario
def test_a_guest_whose_spelling_is_corrected_stays_hidden():
    make_club()
    change_setting("unlisted", "guest")
    write_games_against("Tunçbilek, Zerrin", 1900)
    publish()
    hide_by_click("Zerrin")
    write_games_against("Tunçbilek, Zerrina", 1900)
    publish("--replace")
    assert find_leaks(["bilek", "zerrin"]) == []


@pytest.mark.parametrize("is_published", slow.after_the_first([True, False]))
def test_a_name_in_the_row_that_hides_a_guest_is_told(is_published):
    make_club()
    change_setting("unlisted", "guest")
    header = "event,start,white_id,black_id,black,black_rating,result"
    write_file("club/2026-01/games.csv", f"{header}\nCup,2025-12-06,001,77,Zerrin Tunç,1900,1-0")
    if is_published:
        publish()
    write_file("club/players.csv", "id,name,hidden\n77,Zerrin Tunç,yes")
    if is_published:
        assert "[hidden-guest-has-name]" in publish("--replace", exit_code=1).stderr
    else:
        assert "[register-makes-unrated]" in publish().stderr
    assert find_leaks(["zerrin"]) == []

    write_file("club/players.csv", "id,hidden\n77,yes")
    publish("--replace")
    # 1900 beats 1900 for 20 x (1 - 0.5).
    assert read_csv("club/public/ratings-2026-01.csv")[0]["rating"] == "1910"


@pytest.mark.parametrize(
    "club",
    slow.after_the_first(
        [
            "Nergül Gökbudağın Arkadaşları",
            "Nergul Gokbudakspor",
            "GÖKBUDAKNERGÜL SK",
            "nergulgokbudak@example.org",
            "TC 310 000 003 82",
            f"Kupa{NATIONAL_IDS[0]}",
        ],
        quick=2,
    ),
)
def test_a_private_value_is_found_however_it_is_joined(club):
    make_club()
    write_file("club/players.csv", f"id,club,hidden\n001,{club},\n003,,yes")
    assert "-in-public]" in publish(exit_code=1).stderr
    assert find_leaks([*GIRL, club], least_files=0) == []


@pytest.mark.parametrize("name", ["Nergül Gökbudag", "Gökbudak, N."])
def test_a_wrong_id_beside_a_misspelt_name_is_refused(name):
    make_club()
    write_file("club/players.csv", f'id,name,hidden\n002,"{name}",yes')
    assert "[register-two-players]" in publish(exit_code=1).stderr


def test_the_warning_says_who_was_hidden_and_a_repeated_name_changes_nothing():
    make_club()
    publish()
    write_file("club/players.csv", 'id,name,hidden\n002,"Demir, Ali",yes')
    assert "Now hidden: Demir, Ali." in publish().stderr
    assert club_status()["changed"] == []


@pytest.mark.parametrize(("header", "exit_code"), [("Gizle", 0), ("hide", 0), ("private", 1)])
def test_a_header_like_hidden_hides_or_is_refused(header, exit_code):
    make_club()
    write_file("club/players.csv", f"id,{header}\n003,yes")
    publish(exit_code=exit_code)
    assert find_leaks(GIRL, least_files=0) == []


@slow.further_scenario
def test_zeros_that_excel_drops_lose_no_correction_and_make_no_second_player():
    make_club()
    rows = '{}2,"Demir, Ali",Kale,\n{}4,,Fil,paid'
    write_file("club/players.csv", "id,name,club,notes\n" + rows.format("00", "00"))
    publish()
    write_file("club/players.csv", "id,name,club,notes\n" + rows.format("", ""))
    assert club_status()["changed"] == []
    publish("--replace")
    clubs = {row["id"]: row["club"] for row in read_csv("club/public/ratings-2026-01.csv")}
    assert clubs["002"] == "Kale"
    assert clubs["004"] == "Fil"

    hide_by_click("Wubbo")
    register = [(row["id"], row["notes"]) for row in read_csv("club/players.csv")]
    assert register == [("002", ""), ("004", "paid"), ("700", "")]
    assert find_leaks(GUEST) == []


def test_zeros_that_are_lost_before_the_first_list_change_nothing():
    public_lists = []
    for zeros in ("00", ""):
        shutil.rmtree("club", ignore_errors=True)
        make_club()
        rows = [f'{zeros}2,"Demir, Ali",Kale,', f"{zeros}1,,,{zeros}6"]
        write_file("club/players.csv", "\n".join(["id,name,club,duplicate", *rows]))
        assert "register" not in publish().stderr
        assert club_status()["changed"] == []
        assert "Ak, Selin" not in public_ids_by_name()
        public_lists.append(read_csv("club/public/ratings-2026-01.csv"))
    assert public_lists[0] == public_lists[1]


def test_a_copy_of_the_register_is_no_opening_list():
    make_club()
    write_file("club/players.csv", 'id,name,hidden\n003,"Gökbudak, Nergül",yes')
    shutil.copy("club/players.csv", "club/players - Copy.csv")
    assert "Warning [register-misnamed]" in publish().stderr
    Path("club/players.csv").unlink()
    write_file("club/2026-02/games.csv", "start,white_id,black_id,result\n2026-01-10,001,002,1-0")
    assert "Error [register-misnamed]" in publish(exit_code=1).stderr


@pytest.mark.parametrize(
    ("before", "after"), slow.after_the_first([("year", "age-group"), ("age-group", "none")])
)
def test_making_ages_more_private_says_to_replace_the_copies(before, after):
    make_club()
    change_setting("public_birth", before)
    publish()
    change_setting("public_birth", after)
    assert "[sent-copies-have-ages]" in publish().stderr
    change_setting("public_birth", before)
    assert "sent-copies" not in publish().stderr


def test_a_renamed_event_is_found_by_its_public_name():
    make_club()
    publish()
    assert run_cli("public-name", "club", "Winter Cup", "Kış Kupası").exit_code == 0
    assert run_cli("public-name", "club", "kis kupasi", "Lale Kupası").exit_code == 0
    assert find_leaks(["Winter Cup", "Kış Kupası", "Lale Kupası"]) == ["Lale Kupası"]
