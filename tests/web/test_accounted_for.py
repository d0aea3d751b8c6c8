"""What would be passed over stops the month, and one click leads out. A change is told until it is settled."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support.club_model import opening_list_csv
from tests.support.running import read_csv, run_cli, write_file
from tests.web.test_answers_stay import as_if, league, press, site  # noqa: F401
from tests.web.test_pages import status

JANUARY = league("1=0101", name="New Year Open", start="2026-01-10")
FLOOR = "format = 2\n[[floor]]\nfrom = 2020-01-01\nrating = 1750"


@pytest.fixture
def club(site):  # noqa: F811
    write_file("club/2026-01/games.csv", league())
    assert run_cli("publish", "club").exit_code == 0
    return site


def listed(month):
    return {row["id"]: int(row["rating"]) for row in read_csv(f"club/public/ratings-{month}.csv")}


def games_counted(month):
    return sum(int(row["games"]) for row in read_csv(f"club/public/ratings-{month}.csv")) // 2


@pytest.mark.parametrize(
    ("path", "code"),
    [
        *(
            (f"{name}/games.csv", "month-misnamed")
            for name in ("2026-2", "02.2026", "202602", "Şubat 2026", "2026_02")
        ),
        ("2026-02 (2)/games.csv", "month-misnamed"),
        ("open.csv", "loose-event"),
        ("from the arbiter/open.csv", "loose-event"),
        ("2062-02/games.csv", "month-far-ahead"),
        ("2025-02/games.csv", "month-misnamed"),
    ],
)
def test_an_event_in_the_wrong_place_is_moved_by_one_click(club, path, code):
    write_file(f"club/{path}", JANUARY)
    done = run_cli("publish", "club")
    assert done.exit_code == 1
    assert f"Error [{code}] {path.partition('/')[0]}" in done.stderr
    press(club, club.get(), "Move it to February 2026")
    assert run_cli("publish", "club").exit_code == 0
    assert status()["published"] == ["2026-01", "2026-02"]
    assert games_counted("2026-02") == 6


def test_the_app_does_not_publish_past_a_loose_event_until_it_is_set_aside(club):
    write_file("club/open.csv", JANUARY)
    assert 'name="stamp"' not in club.get("2026-02/review")
    press(club, club.get("2026-02/review"), "Set it aside")
    assert "is published" in club.publish("2026-02")
    assert Path("club/kept/open.csv").is_file()


def test_a_real_gap_of_a_year_can_be_vouched_for(club):
    write_file("club/2027-02/games.csv", league("0", name="Undated", start=""))
    press(club, club.get(), "January 2027 had no events")
    assert "card question" not in club.get()
    assert len(status()["open"]) == 13


def test_a_report_that_was_typed_over_is_noticed(club):
    book = openpyxl.load_workbook(path := "club/reports/ratings-2026-01.xlsx")
    next(
        cell for row in book["Carry-over players"] for cell in row if cell.value == "Fidan, Rauf"
    ).value = "Fidan, R."
    book.save(path)
    assert status()["why"] == {"2026-01": ["report-edited: ratings-2026-01.xlsx"]}


def test_what_belongs_to_a_published_month_is_a_warning(club):
    write_file("club/2026-1/more.csv", league(name="More"))
    write_file("club/notes.txt", "Ring the arbiter.")
    write_file("club/2026-02/games.csv", JANUARY)
    done = run_cli("publish", "club")
    assert done.exit_code == 0
    assert "Warning [month-misnamed]" in done.stderr
    assert "Warning [replay-passed-over] notes.txt" in done.stderr


def test_an_event_after_its_list_moves_with_its_answers(site):  # noqa: F811
    site.add("2026-01", JANUARY)
    site.post(
        "2026-01/answer",
        kind="leave-out-game",
        event="games.csv",
        id="1",
        round="1",
        reason="Appeal",
    )
    press(site, site.get("2026-01/questions"), "Move it to February 2026")
    assert run_cli("publish", "club").exit_code == 0
    assert [games_counted(month) for month in ("2026-01", "2026-02")] == [0, 5]


@pytest.mark.parametrize(
    ("start", "code"), [("2026-01-01", "played-after-list"), ("2025-01-31", "events-a-year-old")]
)
def test_doubtful_dates_can_be_vouched_for(site, start, code):  # noqa: F811
    site.add("2026-01", league(start=start))
    assert f"Error [{code}]" in run_cli("publish", "club").stderr
    press(site, site.get("2026-01/questions"), "Rate it on this list anyway")
    assert run_cli("publish", "club").exit_code == 0


@pytest.mark.parametrize("start", ["2025-12-31", "2025-02-01"])
def test_dates_just_inside_the_limits_pass(site, start):  # noqa: F811
    site.add("2026-01", league(start=start))
    assert run_cli("publish", "club").exit_code == 0


@pytest.mark.parametrize(
    ("right", "rating"), [("2025-12 list.csv", 1760), ("2025-12 list corrected.csv", 1600)]
)
def test_of_two_opening_lists_the_officer_names_the_right_one(site, right, rating):  # noqa: F811
    write_file("club/2025-12 list corrected.csv", opening_list_csv().replace("1760", "1600"))
    assert "[opening-lists-differ]" in run_cli("publish", "club").stderr
    press(site, site.get("2026-01/questions"), f"{right} is right")
    assert run_cli("publish", "club").exit_code == 0
    assert listed("2026-01")["5"] == rating


@pytest.mark.parametrize(
    ("way_out", "games"), [("had no events", 0), ("Start from the list of January", 6)]
)
def test_a_lost_month_stops_everything_until_the_officer_says_what_it_means(club, way_out, games):
    assert "is published" in club.publish("2026-02")
    shutil.rmtree("club/2026-01")
    assert "Error [month-gone] 2026-01" in run_cli("publish", "club", "--replace").stderr
    press(club, club.get(), way_out)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert listed("2026-02") == as_if(
        league("1" * games) if games else league().replace("1-0", "+/-")
    )


CHANGES = {
    "register: players.csv (1)": lambda: write_file("club/players.csv", "id,birth_year\n1,2012"),
    "rules: rules.toml": lambda: write_file("club/rules.toml", FLOOR),
}


@pytest.mark.parametrize("cause", CHANGES)
@pytest.mark.parametrize("choice", ["Abandon it", "Only from February 2026 on"])
def test_a_change_is_undone_or_dated_and_the_published_list_stands(club, cause, choice):
    report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    CHANGES[cause]()
    assert status()["why"] == {"2026-01": [cause]}
    assert "Confirm or abandon" in club.get("2026-02/review")
    press(club, club.get("correction"), choice)
    assert status()["changed"] == []
    assert "is published" in club.publish("2026-02")
    assert Path("club/reports/ratings-2026-01.xlsx").read_bytes() == report
    shown = [read_csv(f"club/public/ratings-{month}.csv") for month in ("2026-01", "2026-02")]
    january, february = ({row["id"]: row["k"] for row in rows} for rows in shown)
    assert (january == february) is (choice == "Abandon it")


def test_rules_from_the_start_reach_back_past_a_changed_file(club):
    club.add("2026-02", JANUARY)
    club.publish("2026-02")
    write_file("club/rules.toml", FLOOR)
    club.post("2026-02/remove", name="games.csv")
    page = club.get("correction")
    assert "The rules have changed" in page
    assert "games.csv was removed" in page
    press(club, page, "Confirm the correction")
    assert "3" not in listed("2026-01")


def test_taking_the_rules_file_away_is_a_change(club):
    write_file("club/rules.toml", FLOOR)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/rules.toml").unlink()
    assert status()["changed"] == ["2026-01"]
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert listed("2026-01") == as_if(league())


def test_what_bears_on_no_list_changes_none(club):
    write_file("club/players.csv", "id,birth_year,hidden,from\n1,,yes,\n2,2012,,2026-02\n77,2012,,")
    club.post("settings", name="Renamed", unlisted="guest", type="rapid", public_birth="none")
    assert status()["changed"] == []
    assert "The federation&#39;s code has changed" in club.post(
        "settings", name="Renamed", code="TUR"
    )
    press(club, club.get("correction"), "Abandon it")
    assert status()["changed"] == []


def test_a_page_from_before_a_change_confirms_nothing(club):
    club.add("2026-01", league("0", name="More", start="2025-12-20"), "more.csv")
    page = club.get("correction")
    write_file("club/players.csv", "id,birth_year\n1,2012")
    assert "have changed since this page was shown" in press(club, page, "Confirm the correction")
    assert not Path("club/reports/replaced").exists()


def test_the_latest_list_is_withdrawn_once(club):
    club.add("2026-02", JANUARY)
    club.publish("2026-02")
    report = Path("club/reports/ratings-2026-02.xlsx").read_bytes()
    page = club.get("2026-02/published")
    assert "is withdrawn" in press(club, page, "Take back")
    press(club, page, "Take back")
    assert status() == {"published": ["2026-01"], "open": ["2026-02"], "changed": [], "why": {}}
    assert Path("club/reports/withdrawn/1/ratings-2026-02.xlsx").read_bytes() == report
    assert [path for path in Path("club/public").rglob("*") if "2026-02" in str(path)] == []
    assert [
        path for path in Path("club/public").rglob("*.js") if b"New Year" in path.read_bytes()
    ] == []


def test_withdrawing_the_only_list_leaves_nothing_public(club):
    shutil.rmtree("club/.cache")
    assert run_cli("withdraw", "club").exit_code == 0
    assert [path for path in Path("club/public").rglob("*") if path.is_file()] == []
    assert "[nothing-to-withdraw]" in run_cli("withdraw", "club").stderr
    assert run_cli("publish", "club").exit_code == 0
    assert listed("2026-01") == as_if(league())


@pytest.mark.parametrize("name", ["2025-12 list (2).csv", "2025-12 new.csv"])
def test_a_second_opening_list_after_publishing_is_asked_about(club, name):
    write_file(f"club/{name}", opening_list_csv().replace("1760", "1600"))
    assert "Error [opening-lists-differ]" in run_cli("publish", "club", "--replace").stderr
    press(club, club.get("correction"), f"{name} is right")
    press(club, club.get("correction"), "Confirm the correction")
    assert listed("2026-01")["5"] == 1600


def test_a_published_month_that_was_renamed_is_moved_back(club):
    write_file("club/2026-01/answers.csv", "Decision,ID,Value\nK,1,10")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/2026-01").rename("club/2026-1")
    assert "Error [month-renamed] 2026-1" in run_cli("publish", "club", "--replace").stderr
    assert "had no events" not in club.get()
    press(club, club.get(), "Move it to January 2026")
    assert status()["changed"] == []


def test_an_old_settings_page_undoes_nothing(club):
    old_page = club.get("settings")
    press(club, club.get("settings"), "Save", public_birth="year")
    assert read_csv("club/public/ratings-2026-01.csv")[0]["birth_year"] == "1990"
    press(club, old_page, "Save", name="Renamed", public_birth="age-group")
    assert 'public_birth = "year"' in Path("club/federation.toml").read_text("utf-8")


def test_hiding_reaches_the_public_files_at_once(club):
    press(club, club.get("player", id="1"), "Save", hidden="yes", since="2026-02")
    assert "1" not in listed("2026-01")
    assert status()["changed"] == []


def test_a_merge_takes_no_detail_that_is_dated_for_a_later_list(club):
    press(club, club.get("player", id="5"), "Save", club="Kale SK", since="2026-02")
    press(club, club.get("merge", keep="6", drop="5"), "Merge them")
    assert {row["club"] for row in read_csv("club/public/ratings-2026-01.csv")} == {""}


@pytest.mark.parametrize(
    ("choice", "is_shown"), [("Keep them hidden", False), ("Show them", True), ("", False)]
)
def test_a_lost_register_shows_no_hidden_player_unasked(club, choice, is_shown):
    press(club, club.get("player", id="1"), "Save", hidden="yes")
    Path("club/players.csv").unlink()
    assert "[no-longer-hidden]" in run_cli("status", "club").stderr
    if choice:
        press(club, club.get(), choice)
        assert "no-longer-hidden" not in run_cli("status", "club").stderr
    assert "is published" in club.publish("2026-02")
    assert ["1" in listed(month) for month in ("2026-01", "2026-02")] == [is_shown, is_shown]


def test_abandoning_after_a_lost_register_hides_again(club):
    write_file("club/players.csv", "id,birth_year,hidden\n1,,yes\n2,2012,")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    Path("club/players.csv").unlink()
    press(club, club.get("correction"), "Abandon it")
    assert run_cli("publish", "club").exit_code == 0
    assert "1" not in listed("2026-01")


def test_a_player_who_is_shown_again_on_purpose_raises_no_question(club):
    for hidden in ("yes", ""):
        press(club, club.get("player", id="1"), "Save", hidden=hidden)
    assert "1" in listed("2026-01")
    assert "card question" not in club.get()


@pytest.mark.parametrize("choice", ["Abandon it", "Only from"])
def test_details_that_are_not_confirmed_leave_the_public_files(club, choice):
    before = Path("club/public/ratings-2026-01.csv").read_bytes()
    press(
        club,
        press(club, club.get("player", id="1"), "Save", club="Moda", birth_year="2012"),
        choice,
    )
    assert Path("club/public/ratings-2026-01.csv").read_bytes() == before


def test_a_file_is_held_back_a_month_with_its_changed_result(club):
    press(club, club.get("2026-01/event", address="games.csv", view="games", game=0), "0-1")
    press(club, club.get("2026-01/event", address="games.csv"), "Move games.csv to February 2026")
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert games_counted("2026-01") == 0
    assert listed("2026-02") == as_if(league("011111"))
