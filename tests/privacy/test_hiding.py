"""Whoever is hidden stays hidden until the officer says otherwise in so many words."""

import shutil
from pathlib import Path

import pytest

from tests.privacy.club import (
    BOY,
    GIRL,
    GUEST,
    OPENING_LIST,
    games_csv,
    make_club,
    public_ids_by_name,
)
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import REPO_ROOT, run_cli, write_file
from tests.support.sharing import made_once
from tests.support.site_events import read_site_data

STORED_SAMPLES = REPO_ROOT / "tests" / "stored"


@pytest.fixture
@made_once
def _with_a_hidden_girl():
    make_club()
    write_file("club/players.csv", "id,hidden\n003,yes")
    publish()


@pytest.mark.usefixtures("_with_a_hidden_girl")
@pytest.mark.parametrize("register", ["id,hidden\n3,yes", "id,hidden\n003,", "id,hidden\n", None])
def test_a_slip_in_the_register_shows_nobody(register):
    Path("club/players.csv").unlink()
    if register:
        write_file("club/players.csv", register)
    shutil.rmtree("club/.cache")
    result = publish("--replace")
    assert ("[no-longer-hidden]" in result.stderr) == (register != "id,hidden\n3,yes")
    assert find_leaks(GIRL + BOY) == sorted(BOY)


@pytest.mark.usefixtures("_with_a_hidden_girl")
@pytest.mark.parametrize("row", ["003,no", "3,hayır"])
def test_the_word_no_shows_a_player_again(row):
    write_file("club/players.csv", f"id,hidden\n{row}")
    assert "no-longer-hidden" not in publish().stderr
    assert public_ids_by_name()["Gökbudak, Nergül"] == "003"


@pytest.mark.usefixtures("_with_a_hidden_girl")
def test_the_public_list_says_who_was_hidden_if_both_register_and_note_are_lost():
    Path("club/players.csv").unlink()
    Path("club/kept/hidden.json").unlink()
    assert "[no-longer-hidden]" in publish().stderr
    assert find_leaks(GIRL) == []


@pytest.mark.usefixtures("_with_a_hidden_girl")
def test_a_folder_without_the_note_is_not_told_that_its_copies_name_her():
    Path("club/kept/hidden.json").unlink()
    assert "sent-copies" not in publish().stderr


@pytest.mark.usefixtures("_with_a_hidden_girl")
def test_a_hidden_player_who_gets_another_id_stays_hidden():
    (opening_list,) = Path("club").glob("2025-12*.csv")
    write_file(opening_list, OPENING_LIST.replace("003,", "903,"))
    write_file("club/2026-01/games.csv", games_csv("Winter Cup").replace(",003,", ",903,"))
    assert "[hidden-namesake]" in publish("--replace", exit_code=1).stderr
    assert find_leaks(GIRL) == []
    write_file("club/players.csv", "id,hidden\n003,yes\n903,yes")
    publish()
    assert find_leaks(GIRL) == []


def test_a_row_with_one_players_id_and_anothers_name_is_an_error():
    make_club()
    write_file("club/players.csv", 'id,name,hidden\n004,"Gökbudak, Nergül",yes')
    message = publish(exit_code=1).stderr
    assert "that ID is Şen, Umut's, and Gökbudak, Nergül has ID 003" in message
    assert not Path("club/public").exists()


def test_hiding_takes_a_guest_from_the_old_files_and_says_what_to_replace():
    make_club()
    publish()
    assert find_leaks(GUEST) == GUEST
    write_file("club/players.csv", "id,hidden\n700,yes")
    result = publish()
    assert "wherever they went: ratings-2026-01; swiss-manager-2026-01." in result.stderr
    assert result.stderr.count("Warning") == 1
    assert find_leaks(GUEST) == []
    assert "Warning" not in publish().stderr


@pytest.mark.parametrize(
    "path", slow.after_the_first(["club/2026-01/games.csv", "club/2026-02/games.csv"])
)
def test_hiding_does_not_wait_for_a_month_that_is_held_up(path):
    make_club()
    publish()
    faulty_result = "0-1" if "2026-01" in path else "4-4"
    write_file(path, games_csv("Cup", "2025-12-20").replace("1-0", faulty_result))
    write_file("club/players.csv", "id,hidden\n003,yes")
    assert "[sent-copies-name-hidden]" in publish(exit_code=1).stderr
    assert find_leaks(GIRL) == []


def test_a_hidden_name_in_any_other_text_stops_the_files_and_takes_the_old_ones_away():
    make_club()
    write_file("club/players.csv", "id,club\n001,Nergül GÖKBUDAK'ın Kulübü")
    publish()
    write_file("club/players.csv", "id,club,hidden\n001,Nergül GÖKBUDAK'ın Kulübü,\n003,,yes")
    assert "[hidden-name-in-public]" in publish(exit_code=1).stderr
    assert find_leaks(GIRL, least_files=0) == []

    assert run_cli("public-name", "club", "Nergül GÖKBUDAK'ın Kulübü", "--keep").exit_code == 0
    assert "Gökbudak, Nergül" not in public_ids_by_name()
    assert find_leaks(["Kulübü"]) == ["Kulübü"]


def test_a_namesake_who_has_a_row_of_their_own_is_published():
    namesake = '\n008,"Gökbudak, Nergül",2100,20,1970,TUR,'
    make_club(opening_list=OPENING_LIST + namesake)
    write_file("club/players.csv", 'id,name,hidden\n003,"Gökbudak, Nergül",yes')
    assert "[hidden-namesake]" in publish(exit_code=1).stderr
    assert find_leaks(GIRL) == []
    write_file("club/players.csv", 'id,name,hidden\n003,"Gökbudak, Nergül",yes\n008,,no')
    publish()
    assert public_ids_by_name()["Gökbudak, Nergül"] == "008"


@pytest.mark.parametrize(("birth_year", "is_asked"), [("", True), ("2014", True), ("1970", False)])
def test_a_hidden_child_may_be_listed_again_under_another_id(birth_year, is_asked):
    make_club(opening_list=OPENING_LIST + f'\n008,"Gökbudak, Nergül",1600,40,{birth_year},TUR,')
    write_file("club/players.csv", "id,hidden\n003,yes")
    result = publish(exit_code=int(is_asked))
    assert ("[hidden-namesake]" in result.stderr) == is_asked
    assert find_leaks(GIRL) == ([] if is_asked else GIRL)


def test_the_stored_note_with_names_opens():
    make_club(opening_list=OPENING_LIST.replace("003,", "903,"))
    write_file("club/2026-01/games.csv", games_csv("Winter Cup").replace(",003,", ",903,"))
    Path("club/kept").mkdir(exist_ok=True)
    shutil.copy(STORED_SAMPLES / "hidden-1-names.json", "club/kept/hidden.json")
    assert "[hidden-namesake]" in publish(exit_code=1).stderr
    assert find_leaks(GIRL) == []


def test_a_withheld_name_does_not_stand_at_its_place_in_the_alphabet():
    make_club()
    games = [f"Winter Cup,001,{opponent},1-0" for opponent in ("003", "004", "006")]
    write_file("club/2026-01/games.csv", "\n".join(["event,white_id,black_id,result", *games]))
    write_file("club/players.csv", "id,hidden\n003,yes")
    publish()
    statement = repr(read_site_data("club/public/site/data/2026-01/games-0.js")["001"])
    assert statement.index("Ak, Selin") < statement.index("Şen, Umut")
    assert statement.index("Şen, Umut") < statement.index("(name withheld)")


def test_a_hidden_name_in_the_text_of_the_front_page_stops_the_site():
    make_club()
    change_setting("about", "Our best junior is Nergül Gökbudak.")
    write_file("club/players.csv", "id,hidden\n003,yes")
    assert "[hidden-name-in-public]" in publish(exit_code=1).stderr
    assert find_leaks(GIRL, least_files=0) == []
