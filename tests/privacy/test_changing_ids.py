"""A child is hidden in every month and notice, whatever IDs and spellings they have had."""

import pytest

from tests.privacy.club import make_club
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import run_cli, write_file

REAL_ID = "7001234"
NAME = "Tunçbilek, Zerrin"
TELLING_WORDS = ["bilek", "bilk", "zerrin", REAL_ID]
RESULTS_BY_MONTH = {"2026-01": "1-0 0-1 1/2-1/2 0-1 1-0", "2026-02": "1/2-1/2 1-0 0-1 1-0 0-1"}


def write_month(month, player_id, name, rating=""):
    """Writes five games of the child's, which are enough for a rating."""
    start = {"2026-01": "2025-12-06", "2026-02": "2026-01-10"}[month]
    results = RESULTS_BY_MONTH[month].split()
    rows = [
        f'Cup {month},{start},00{number},{player_id},"{name}",{rating},{result}'
        for number, result in enumerate(results, 1)
    ]
    header = "event,start,white_id,black_id,black,black_rating,result"
    write_file(f"club/{month}/games.csv", "\n".join([header, *rows]))


def hide_and_search():
    assert find_leaks(["zerrin"]) == ["zerrin"]
    write_file("club/players.csv", f"id,hidden\n{REAL_ID},yes")
    assert "Now hidden: Tunçbilek" in publish().stderr
    assert find_leaks(TELLING_WORDS) == []


@slow.further_scenario
def test_a_child_who_got_an_id_in_a_later_month():
    make_club()
    write_month("2026-01", "", NAME)
    write_month("2026-02", REAL_ID, NAME)
    publish()
    hide_and_search()


@pytest.mark.parametrize("first_name", slow.after_the_first([NAME, "Tunçbilk, Zerrin"]))
def test_a_child_who_got_an_id_in_a_correction(first_name):
    make_club()
    write_month("2026-01", "", first_name)
    publish()
    write_month("2026-01", REAL_ID, NAME)
    publish("--replace")
    hide_and_search()


@slow.further_scenario
@pytest.mark.parametrize("other_name", ["Tunçbilek, Zerrin Naz", "Tunçbilek, Zerrinn"])
@pytest.mark.parametrize("month_with_id", [0, 1])
def test_a_guest_under_another_spelling(other_name, month_with_id):
    make_club()
    change_setting("unlisted", "guest")
    months = ["2026-01", "2026-02"]
    write_month(months.pop(month_with_id), REAL_ID, NAME, 1550)
    write_month(months.pop(), "", other_name, 1550)
    publish()
    hide_and_search()


def test_a_guest_with_a_like_name_can_be_shown():
    make_club()
    change_setting("unlisted", "guest")
    write_month("2026-01", "555", "Gökbudak, Nergis Nergül", 1550)
    write_file("club/players.csv", "id,hidden\n003,yes")
    publish()
    assert find_leaks(["Nergis"]) == []
    write_file("club/players.csv", "id,hidden\n003,yes\n555,no")
    publish()
    assert find_leaks(["Nergis"]) == ["Nergis"]


@slow.further_scenario
@pytest.mark.parametrize("club", ["Akselin SK", "Selin Aktan SK"])
def test_a_short_name_inside_other_words_stops_nothing(club):
    make_club()
    write_file("club/players.csv", f"id,club,hidden\n001,{club},\n006,,yes")
    publish()
    assert find_leaks([club, "Ak, Selin"]) == [club]


def test_whatever_the_last_search_finds_can_be_kept():
    make_club()
    club = "GökbudakNergülspor"
    write_file("club/players.csv", f"id,club,hidden\n001,{club},\n003,,yes")
    publish(exit_code=1)
    assert run_cli("public-name", "club", club, "--keep").exit_code == 0
    assert find_leaks([club, "Gökbudak, Nergül"]) == [club]


def test_a_number_in_a_newcomers_cells_is_withheld_or_told():
    make_club()
    write_month("2026-01", "TC33344455566", "Bulut, Ela 12.03.2016")
    assert "[name-holds-number]" in publish().stderr
    assert find_leaks(["33344455566"]) == []
