"""An event's name may not give a hidden player away, and the officer can give it another."""

import shutil
from pathlib import Path

import pytest

from processor.text.names.mentions import mentioned_words
from tests.privacy.club import GIRL, games_csv, make_club
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import publish
from tests.support.running import REPO_ROOT, run_cli, write_file

HER_CUP = "Nergül Gökbudak'ın Kupası"


def public_name(*arguments, exit_code=0):
    result = run_cli("public-name", "club", *arguments)
    assert result.exit_code == exit_code, result.output
    return result


def make_club_with_her_event(name=HER_CUP):
    make_club(name)
    write_file("club/players.csv", "id,hidden\n003,yes")
    assert "[event-names-hidden]" in publish(exit_code=1).stderr


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("Melis Cengiz'in Kupası", "Cengiz, Melis", {"melis", "cengiz"}),
        ("CENGİZLER TURNUVASI", "Cengiz, Melis", {"cengiz"}),
        ("melisin doğum günü", "Cengiz, Melis", {"melis"}),
        ("KupaMelis2026", "Cengiz, Melis", {"melis"}),
        ("Çeliğin Kupası", "Çelik, Ada", {"celik"}),
        ("Mueller-Pokal", "Müller, Jan", {"muller"}),
        ("Кубок Анны", "Петрова, Анна", {"anna"}),
        ("Akdeniz Open", "Ak, Selin", set()),
        ("Canların Kupası, Alinin Evi", "Can, Ali", {"can", "ali"}),
        ("Çanakkale ve Adana", "Can, Ada", set()),
        ("Akselinay Kupası", "Ak, Selinay", {"ak", "selinay"}),
        ("Spring Open A", "Cengiz, Melis A.", set()),
    ],
)
def test_the_words_of_a_name_are_found_in_any_case_and_with_an_ending(text, name, words):
    assert mentioned_words(text, name) == words


@pytest.mark.parametrize(
    "name", slow.after_the_first([HER_CUP, "GÖKBUDAKLAR 2025", "nergulun dogum gunu"])
)
def test_the_event_goes_out_without_its_name_until_it_gets_another(name):
    make_club_with_her_event(name)
    assert find_leaks([*GIRL, "(event name withheld)"]) == ["(event name withheld)"]
    public_name(name, "Lale Kupası")
    assert find_leaks([*GIRL, "(event name withheld)", "Lale Kupası"]) == ["Lale Kupası"]
    assert publish().stderr == ""


@slow.further_scenario
def test_a_new_name_is_checked_too_and_a_blank_takes_it_back():
    make_club_with_her_event()
    assert "[event-names-hidden]" in public_name(HER_CUP, "Nergül Cup", exit_code=1).stderr
    assert find_leaks(GIRL) == []
    public_name(HER_CUP, "Lale Kupası")
    public_name(HER_CUP, "", exit_code=1)
    assert find_leaks([*GIRL, "Lale"]) == []


@slow.further_scenario
def test_a_name_that_was_kept_is_asked_about_again_for_another_hidden_player():
    name = "Gökbudak Özkarabaş Match"
    make_club_with_her_event(name)
    public_name(name, "--keep")
    assert find_leaks([name, "Nergül"]) == [name]
    write_file("club/players.csv", "id,hidden\n003,yes\n005,yes")
    assert "Özkarabaş, Doruntay" in publish(exit_code=1).stderr
    assert find_leaks([name]) == []


def test_one_word_of_someone_who_did_not_play_is_no_question():
    make_club()
    write_file("club/2026-01/games.csv", games_csv("Gökbudak Open", pairings=[("001", "002")]))
    write_file("club/players.csv", "id,hidden\n003,yes")
    publish()
    assert find_leaks(["Gökbudak Open", "Nergül"]) == ["Gökbudak Open"]


def test_a_national_id_in_a_name_cannot_be_kept():
    make_club("Cup of 31000000146")
    assert "[event-name-has-id]" in publish(exit_code=1).stderr
    public_name("Cup of 31000000146", "--keep", exit_code=1)
    assert find_leaks(["31000000146"]) == []


def test_an_unknown_event_is_refused_with_the_names_that_there_are():
    make_club()
    publish()
    assert "The events are: Winter Cup." in public_name("Summer", "Cup", exit_code=1).stderr
    assert not Path("club/public-names.toml").exists()


@pytest.mark.parametrize("text", ['[[event]]\nname = "Winter Cup"', "event = 1", "[[event]"])
def test_a_damaged_file_of_names_publishes_nothing(text):
    make_club()
    write_file("club/public-names.toml", text)
    assert "public-names.toml" in publish(exit_code=1).stderr
    assert not Path("club/public/site").exists()


def test_the_stored_names_open():
    make_club(HER_CUP)
    write_file("club/2026-02/games.csv", games_csv("Özkarabaş Memorial", "2026-01-10"))
    write_file("club/players.csv", "id,hidden\n003,yes\n005,yes")
    shutil.copy(REPO_ROOT / "tests" / "stored" / "public-names-1.toml", "club/public-names.toml")
    publish()
    names = ["Lale Kupası", "Özkarabaş Memorial"]
    assert find_leaks([*GIRL, "Doruntay", *names]) == names


@slow.further_scenario
def test_a_new_name_that_no_event_takes_any_more_is_told_and_can_be_forgotten():
    make_club("Cup, ring 555 0100")
    publish()
    assert "public-name-unused" not in public_name("Cup, ring 555 0100", "Cup").stderr
    write_file("club/2026-01/games.csv", games_csv("Cup, ring 555 0101"))
    assert "[public-name-unused]" in publish("--replace").stderr
    assert "public-name-unused" not in public_name("Cup, ring 555 0100", "").stderr
