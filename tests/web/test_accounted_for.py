"""Whatever would be passed over stops the month, and one click leads out.

A change to a published month is reported until the officer settles it.
"""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support import slow
from tests.support.club_model import opening_list_csv
from tests.support.running import run_cli, write_file
from tests.support.sharing import made_once
from tests.web.conftest import club_status, public_list
from tests.web.site_client import Site
from tests.web.test_answers_stay import league, new_club, public_ratings, ratings_from

# It was played in January, so it belongs on February's list.
NEW_YEAR_OPEN = league("1=0101", name="New Year Open", start="2026-01-10")
HIGH_FLOOR_RULES = "format = 2\n[[floor]]\nfrom = 2020-01-01\nrating = 1750"


@pytest.fixture
def new_site():
    """Returns the pages of a club that has published nothing."""
    return new_club()


@made_once
def publish_january():
    new_club()
    write_file("club/2026-01/games.csv", league())
    assert run_cli("publish", "club").exit_code == 0


@pytest.fixture
def site():
    """Returns the pages of a club that has published January's list, with a league on it."""
    publish_january()
    return Site("club")


def count_rated_games(month):
    return sum(int(row["games"]) for row in public_list(month)) // 2


@pytest.mark.parametrize(
    ("path", "problem_code"),
    slow.after_the_first(
        [
            ("2026-2/games.csv", "month-misnamed"),
            ("02.2026/games.csv", "month-misnamed"),
            ("202602/games.csv", "month-misnamed"),
            ("Şubat 2026/games.csv", "month-misnamed"),
            ("2026_02/games.csv", "month-misnamed"),
            ("2026-02 (2)/games.csv", "month-misnamed"),
            ("open.csv", "loose-event"),
            ("from the arbiter/open.csv", "loose-event"),
            ("2062-02/games.csv", "month-far-ahead"),
            ("2025-02/games.csv", "month-misnamed"),
        ],
        quick=2,
    ),
)
def test_an_event_in_the_wrong_place_is_moved_by_one_click(site, path, problem_code):
    write_file(f"club/{path}", NEW_YEAR_OPEN)
    result = run_cli("publish", "club")
    assert result.exit_code == 1
    assert f"Error [{problem_code}] {Path(path).parts[0]}" in result.stderr
    site.press(site.get(), "Move it to February 2026")
    assert run_cli("publish", "club").exit_code == 0
    assert club_status()["published"] == ["2026-01", "2026-02"]
    assert count_rated_games("2026-02") == 6


def test_the_app_does_not_publish_past_a_loose_event_until_it_is_set_aside(site):
    write_file("club/open.csv", NEW_YEAR_OPEN)
    assert 'name="stamp"' not in site.get("2026-02/review")
    site.press(site.get("2026-02/review"), "Set it aside")
    assert "is published" in site.publish("2026-02")
    assert Path("club/kept/open.csv").is_file()


def test_a_real_gap_of_a_year_can_be_confirmed(site):
    write_file("club/2027-02/games.csv", league("0", name="Undated", start=""))
    site.press(site.get(), "January 2027 had no events")
    assert "card question" not in site.get()
    assert len(club_status()["open"]) == 13


def test_a_report_that_was_typed_over_is_noticed(site):
    path = "club/reports/ratings-2026-01.xlsx"
    workbook = openpyxl.load_workbook(path)
    cells = (cell for row in workbook["Carry-over players"] for cell in row)
    name_cell = next(cell for cell in cells if cell.value == "Fidan, Rauf")
    name_cell.value = "Fidan, R."
    workbook.save(path)
    assert club_status()["why"] == {"2026-01": ["report-edited: ratings-2026-01.xlsx"]}


def test_a_stray_file_for_a_published_month_is_only_a_warning(site):
    write_file("club/2026-1/more.csv", league(name="More"))
    write_file("club/notes.txt", "Ring the arbiter.")
    write_file("club/2026-02/games.csv", NEW_YEAR_OPEN)
    result = run_cli("publish", "club")
    assert result.exit_code == 0
    assert "Warning [month-misnamed]" in result.stderr
    assert "Warning [replay-passed-over] notes.txt" in result.stderr


@slow.further_scenario
def test_an_event_after_its_list_moves_with_its_answers(new_site):
    new_site.add("2026-01", NEW_YEAR_OPEN)
    game = {"event": "games.csv", "id": "1", "round": "1"}
    new_site.post("2026-01/answer", kind="leave-out-game", **game, reason="Appeal")
    new_site.press(new_site.get("2026-01/questions"), "Move it to February 2026")
    assert run_cli("publish", "club").exit_code == 0
    assert count_rated_games("2026-01") == 0
    assert count_rated_games("2026-02") == 5


@pytest.mark.parametrize(
    ("start", "problem_code"),
    slow.after_the_first(
        [("2026-01-01", "played-after-list"), ("2025-01-31", "events-a-year-old")]
    ),
)
def test_doubtful_dates_can_be_confirmed(new_site, start, problem_code):
    new_site.add("2026-01", league(start=start))
    assert f"Error [{problem_code}]" in run_cli("publish", "club").stderr
    new_site.press(new_site.get("2026-01/questions"), "Rate it on this list anyway")
    assert run_cli("publish", "club").exit_code == 0


@pytest.mark.parametrize("start", slow.after_the_first(["2025-12-31", "2025-02-01"]))
def test_dates_just_inside_the_limits_pass(new_site, start):
    new_site.add("2026-01", league(start=start))
    assert run_cli("publish", "club").exit_code == 0


@pytest.mark.parametrize(
    ("right_list", "rating"),
    slow.after_the_first([("2025-12 list.csv", 1760), ("2025-12 list corrected.csv", 1600)]),
)
def test_of_two_opening_lists_the_officer_names_the_right_one(new_site, right_list, rating):
    write_file("club/2025-12 list corrected.csv", opening_list_csv().replace("1760", "1600"))
    assert "[opening-lists-differ]" in run_cli("publish", "club").stderr
    new_site.press(new_site.get("2026-01/questions"), f"{right_list} is right")
    assert run_cli("publish", "club").exit_code == 0
    assert public_ratings("2026-01")["5"] == rating


@pytest.mark.parametrize(
    ("choice", "league_counts"),
    slow.after_the_first([("had no events", False), ("Start from the list of January", True)]),
)
@slow.further_scenario
def test_a_lost_month_stops_everything_until_the_officer_says_what_it_means(
    site, choice, league_counts
):
    assert "is published" in site.publish("2026-02")
    shutil.rmtree("club/2026-01")
    assert "Error [month-gone] 2026-01" in run_cli("publish", "club", "--replace").stderr
    site.press(site.get(), choice)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    # Forfeits are not rated, so a league of them stands for no league.
    games = league() if league_counts else league().replace("1-0", "+/-")
    assert public_ratings("2026-02") == ratings_from(games)


@slow.many_months
@pytest.mark.parametrize(
    ("file_name", "content", "cause"),
    [
        ("players.csv", "id,birth_year\n1,2012", "register: players.csv (1)"),
        ("rules.toml", HIGH_FLOOR_RULES, "rules: rules.toml"),
    ],
    ids=["register", "rules"],
)
@pytest.mark.parametrize("choice", ["Abandon it", "Only from February 2026 on"])
def test_a_change_is_undone_or_dated_and_the_published_list_stands(
    site, file_name, content, cause, choice
):
    report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    write_file(f"club/{file_name}", content)
    assert club_status()["why"] == {"2026-01": [cause]}
    assert "Confirm or abandon" in site.get("2026-02/review")
    site.press(site.get("correction"), choice)
    assert club_status()["changed"] == []
    assert "is published" in site.publish("2026-02")
    assert Path("club/reports/ratings-2026-01.xlsx").read_bytes() == report
    january_k = {row["id"]: row["k"] for row in public_list("2026-01")}
    february_k = {row["id"]: row["k"] for row in public_list("2026-02")}
    if choice == "Abandon it":
        assert february_k == january_k
    else:
        assert february_k != january_k


@slow.many_months
def test_rules_from_the_start_reach_back_past_a_changed_file(site):
    site.add("2026-02", NEW_YEAR_OPEN)
    site.publish("2026-02")
    write_file("club/rules.toml", HIGH_FLOOR_RULES)
    site.post("2026-02/remove", name="games.csv")
    page = site.get("correction")
    assert "The rules have changed" in page
    assert "games.csv was removed" in page
    site.press(page, "Confirm the correction")
    assert "3" not in public_ratings("2026-01")


@slow.many_months
def test_taking_the_rules_file_away_is_a_change(site):
    write_file("club/rules.toml", HIGH_FLOOR_RULES)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/rules.toml").unlink()
    assert club_status()["changed"] == ["2026-01"]
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert public_ratings("2026-01") == ratings_from(league())


def test_only_a_change_that_bears_on_a_list_makes_it_stale(site):
    write_file("club/players.csv", "id,birth_year,hidden,from\n1,,yes,\n2,2012,,2026-02\n77,2012,,")
    site.post("settings", name="Renamed", unlisted="guest", type="rapid", public_birth="none")
    assert club_status()["changed"] == []
    page = site.post("settings", name="Renamed", code="TUR")
    assert "The federation&#39;s code has changed" in page
    site.press(site.get("correction"), "Abandon it")
    assert club_status()["changed"] == []


def test_a_page_from_before_a_change_confirms_nothing(site):
    site.add("2026-01", league("0", name="More", start="2025-12-20"), "more.csv")
    page = site.get("correction")
    write_file("club/players.csv", "id,birth_year\n1,2012")
    assert "have changed since this page was shown" in site.press(page, "Confirm the correction")
    assert not Path("club/reports/replaced").exists()


def test_two_clicks_withdraw_only_the_latest_list(site):
    site.add("2026-02", NEW_YEAR_OPEN)
    site.publish("2026-02")
    report = Path("club/reports/ratings-2026-02.xlsx").read_bytes()
    page = site.get("2026-02/published")
    assert "is withdrawn" in site.press(page, "Take back")
    site.press(page, "Take back")
    expected_status = {"published": ["2026-01"], "open": ["2026-02"], "changed": [], "why": {}}
    assert club_status() == expected_status
    assert Path("club/reports/withdrawn/1/ratings-2026-02.xlsx").read_bytes() == report
    public = Path("club/public")
    assert [path for path in public.rglob("*") if "2026-02" in str(path)] == []
    assert [path for path in public.rglob("*.js") if b"New Year" in path.read_bytes()] == []


@slow.further_scenario
def test_withdrawing_the_only_list_leaves_nothing_public(site):
    shutil.rmtree("club/.cache")
    assert run_cli("withdraw", "club").exit_code == 0
    assert [path for path in Path("club/public").rglob("*") if path.is_file()] == []
    assert "[nothing-to-withdraw]" in run_cli("withdraw", "club").stderr
    assert run_cli("publish", "club").exit_code == 0
    assert public_ratings("2026-01") == ratings_from(league())


@slow.further_scenario
@pytest.mark.parametrize("name", ["2025-12 list (2).csv", "2025-12 new.csv"])
def test_a_second_opening_list_after_publishing_is_asked_about(site, name):
    write_file(f"club/{name}", opening_list_csv().replace("1760", "1600"))
    assert "Error [opening-lists-differ]" in run_cli("publish", "club", "--replace").stderr
    site.press(site.get("correction"), f"{name} is right")
    site.press(site.get("correction"), "Confirm the correction")
    assert public_ratings("2026-01")["5"] == 1600


@slow.further_scenario
def test_a_published_month_that_was_renamed_is_moved_back(site):
    write_file("club/2026-01/answers.csv", "Decision,ID,Value\nK,1,10")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/2026-01").rename("club/2026-1")
    assert "Error [month-renamed] 2026-1" in run_cli("publish", "club", "--replace").stderr
    assert "had no events" not in site.get()
    site.press(site.get(), "Move it to January 2026")
    assert club_status()["changed"] == []


def test_an_old_settings_page_undoes_nothing(site):
    old_page = site.get("settings")
    site.press(site.get("settings"), "Save", public_birth="year")
    assert public_list("2026-01")[0]["birth_year"] == "1990"
    site.press(old_page, "Save", name="Renamed", public_birth="age-group")
    assert 'public_birth = "year"' in Path("club/federation.toml").read_text("utf-8")


def test_hiding_reaches_the_public_files_at_once(site):
    site.press(site.get("player", id="1"), "Save", hidden="yes", since="2026-02")
    assert "1" not in public_ratings("2026-01")
    assert club_status()["changed"] == []


@slow.further_scenario
def test_a_merge_takes_no_detail_that_is_dated_for_a_later_list(site):
    site.press(site.get("player", id="5"), "Save", club="Kale SK", since="2026-02")
    site.press(site.get("merge", keep="6", drop="5"), "Merge them")
    assert {row["club"] for row in public_list("2026-01")} == {""}


@pytest.mark.parametrize(
    ("choice", "is_shown"),
    slow.after_the_first([("Keep them hidden", False), ("Show them", True), ("", False)]),
)
def test_a_lost_register_shows_no_hidden_player_unasked(site, choice, is_shown):
    site.press(site.get("player", id="1"), "Save", hidden="yes")
    Path("club/players.csv").unlink()
    assert "[no-longer-hidden]" in run_cli("status", "club").stderr
    if choice:
        site.press(site.get(), choice)
        assert "no-longer-hidden" not in run_cli("status", "club").stderr
    assert "is published" in site.publish("2026-02")
    for month in ("2026-01", "2026-02"):
        assert ("1" in public_ratings(month)) == is_shown


@slow.further_scenario
def test_abandoning_after_a_lost_register_hides_again(site):
    write_file("club/players.csv", "id,birth_year,hidden\n1,,yes\n2,2012,")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/players.csv").unlink()
    site.press(site.get("correction"), "Abandon it")
    assert run_cli("publish", "club").exit_code == 0
    assert "1" not in public_ratings("2026-01")


def test_a_player_who_is_shown_again_on_purpose_raises_no_question(site):
    for hidden in ("yes", ""):
        site.press(site.get("player", id="1"), "Save", hidden=hidden)
    assert "1" in public_ratings("2026-01")
    assert "card question" not in site.get()


@slow.further_scenario
@pytest.mark.parametrize("choice", ["Abandon it", "Only from"])
def test_details_that_are_not_confirmed_leave_the_public_files_as_they_were(site, choice):
    list_before = Path("club/public/ratings-2026-01.csv").read_bytes()
    correction_page = site.press(site.get("player", id="1"), "Save", club="Moda", birth_year="2012")
    site.press(correction_page, choice)
    assert Path("club/public/ratings-2026-01.csv").read_bytes() == list_before


@slow.many_months
def test_a_file_is_held_back_a_month_with_its_changed_result(site):
    site.press(site.get("2026-01/event", address="games.csv", view="games", game=0), "0-1")
    site.press(site.get("2026-01/event", address="games.csv"), "Move it to February 2026")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert count_rated_games("2026-01") == 0
    assert public_ratings("2026-02") == ratings_from(league("011111"))
