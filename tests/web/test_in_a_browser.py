"""An officer runs a federation by clicking alone, in each language."""

import json
import shutil
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from processor.jobs.federation.setting_up import change_settings
from processor.model.months import Month
from tests.support import layouts, slow
from tests.support.club import ratings_by_id
from tests.support.layouts import save_file
from tests.support.running import REPO_ROOT, rate, run_cli, write_file
from tests.support.tournaments import (
    MEMBERS,
    OPENING_LISTS,
    club_cup,
    with_changed_results,
    write_event_file,
)
from tests.web.conftest import running_app, running_app_command
from tests.web.officer import Officer

REAL_FILES = REPO_ROOT.parent / "shared" / "real-files"
CUP = club_cup()
CUP_PLAYERS = MEMBERS[:8]
OPEN_PLAYERS = MEMBERS[8:]


@slow.many_months
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_a_federation_is_created_published_and_corrected(page, language_code):
    officer = Officer(page, language_code)
    folder = Path("home/Moda Satranç")
    OPENING_LISTS["2025-12"].to_csv("list.csv", index=False)
    with running_app_command() as address:
        officer.create_federation(address, "2026-01", "list.csv")
        _add_januarys_files(officer)
        _answer_the_first_question(officer)

    # The first app was killed, and a second goes on from what it left in the folder.
    with running_app(folder) as address:
        page.goto(address)
        january_ratings = _finish_and_publish_january(officer)
        page.go_back()
        page.reload()

        officer.click("lists")
        officer.click("work_on")
        officer.publish("2026-02")
        _correct_january(officer, january_ratings)
        _merge_the_duplicate(officer)

    shutil.copytree(folder, "copy", ignore=shutil.ignore_patterns("reports", ".cache"))
    assert run_cli("replay", "copy").exit_code == 0
    for month in ("2026-01", "2026-02"):
        report = f"reports/ratings-{month}.xlsx"
        assert run_cli("compare", folder / report, Path("copy", report)).exit_code == 0
    status = json.loads(run_cli("status", folder, "--json").stdout)
    assert status == {"published": ["2026-01", "2026-02"], "open": [], "changed": [], "why": {}}


def _write_the_opens_crosstable():
    """Writes a crosstable without IDs, which has one misspelt name and one rated visitor."""
    event = replace(club_cup(players=OPEN_PLAYERS), name="Yılbaşı Open", start=date(2025, 12, 20))
    players = list(OPEN_PLAYERS)
    players[0] = replace(players[0], name="Irmak, İdl")
    players[1] = replace(players[1], name="Nyberg, Kaisa", rating=1950)
    return save_file(Path("open.xlsx"), layouts.crosstable(event, players, "swiss-chess"))


def _add_januarys_files(officer):
    """Adds two events and a poster, and removes the poster, which cannot be read."""
    page = officer.page
    officer.check_layout("files-empty")
    cup_file = write_event_file(CUP, "report.trf")
    officer.add(cup_file, _write_the_opens_crosstable(), write_file("poster.pdf", "%PDF"))
    officer.sees("faulty")
    officer.click("for_arbiter")
    officer.click("copy")
    officer.sees("copied")
    assert "poster.pdf" in page.evaluate("navigator.clipboard.readText()")
    officer.check_layout("files-error")
    officer.click("review")
    officer.check_layout("review-blocked")
    officer.click("mend_first")
    page.get_by_role("button", name=officer.words("remove"), exact=True).first.dblclick()
    officer.sees("to_questions", count=2)
    page.get_by_role("link", name="Yılbaşı Open").click()
    officer.check_layout("event")


def _answer_the_first_question(officer):
    officer.click("questions")
    officer.check_layout("questions")
    officer.click("button.guest")
    officer.click("undo")
    officer.click("button.rated-player")
    officer.sees("answered")


def _finish_and_publish_january(officer):
    """Takes the misspelt name for a new player, publishes, and returns the ratings by ID."""
    officer.click("work_on")
    officer.click("to_questions", count=1)
    officer.click("button.new-player")
    officer.sees("no_questions")
    officer.check_layout("answered")
    officer.click("to_review")
    officer.sees("view_list")
    officer.check_layout("review")
    officer.publish("2026-01")
    officer.check_layout("published")
    ratings = officer.download_ratings()
    expected_ratings = ratings_by_id(rate("report.trf", OPENING_LISTS))
    for player in CUP_PLAYERS:
        assert ratings[player.id] == expected_ratings[player.id]
    return ratings


def _correct_january(officer, original_ratings):
    """Replaces the cup's file twice. The first correction is abandoned, and the second is not."""
    page = officer.page
    corrected_file = write_event_file(with_changed_results(CUP, 5), "report.trf", "fixed")
    corrected_ratings = ratings_by_id(rate(corrected_file, OPENING_LISTS))
    for button, notice, expected_ratings in (
        ("abandon", "abandoned", original_ratings),
        ("confirm", "corrected", corrected_ratings),
    ):
        officer.click("lists")
        page.get_by_role("link", name=officer.words("correct"), exact=True).last.click()
        cup_card = page.locator(".file", has_text="report.trf")
        cup_card.locator("input[type=file]").set_input_files(corrected_file)
        officer.click("see_who_moves")
        officer.sees("moves_on", month=Month.parse("2026-02"), count=2)
        officer.check_layout("correction")
        officer.click(button)
        officer.sees(notice)
        officer.check_layout("home")
        page.get_by_role("link", name=officer.words("get_files")).last.click()
        ratings = officer.download_ratings()
        for player in CUP_PLAYERS[::2]:
            assert ratings[player.id] == expected_ratings[player.id]


def _merge_the_duplicate(officer):
    page = officer.page
    search_box = page.get_by_label(officer.words("search"))
    # Bozkurt is among all the players, so the search has run once that name has gone.
    search_results = page.locator("#found", has_not_text="Bozkurt")
    officer.click("players")
    search_box.press_sequentially("idil")
    search_results.wait_for()
    officer.check_layout("players")
    page.get_by_role("link", name="Irmak, İdil").click()
    officer.click("edit_player")
    page.get_by_role("textbox", name=officer.words("column.club")).fill("Martı SK")
    officer.click("save")
    officer.sees("people.saved_at_once", month=Month.parse("2026-03"))

    officer.click("edit_player")
    page.get_by_role("link", name=officer.words("merge")).click()
    search_box.fill("idl")
    duplicate_row = page.locator("tr", has_text="Irmak, İdl")
    duplicate_row.get_by_role("link", name=officer.words("this_duplicate")).click()
    officer.sees("who_moves")
    officer.check_layout("merge")
    page.get_by_role("button", name=officer.words("confirm_merge")).click()
    officer.sees("merged")
    page.wait_for_selector(".statement")
    assert page.locator(".statement tbody tr").count() == 7
    officer.check_layout("player")

    officer.click("players")
    search_box.fill("irmak idl")
    search_results.get_by_text("Martı SK").wait_for()


@slow.browser_details
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_the_calculator_the_demo_and_the_settings_work_by_clicking(page, language_code):
    officer = Officer(page, language_code)
    with running_app() as address:
        officer.open_app(address)
        _use_the_calculator(officer)
        officer.click("federations")
        officer.click("find_folder")
        officer.check_layout("folders")
        officer.click("federations")
        _look_through_the_demo(officer)
        _download_and_preview_the_website(officer)
        _rename_the_federation(officer)
        page.goto(page.url.replace("settings", "nowhere"))
        officer.check_layout("no-page")


def _use_the_calculator(officer):
    page = officer.page
    officer.click("calculators")
    page.get_by_label(officer.words("calculator.rating")).fill("1800")
    page.locator("input[name=opponent]").first.fill("1800")
    page.locator("select[name=result]").first.select_option("win")
    officer.click("calculator.add_game")
    officer.click("calculator.calculate")
    page.get_by_text("1810 (1800 +10)").wait_for()
    officer.check_layout("calculator")


def _look_through_the_demo(officer):
    page = officer.page
    officer.click("try_demo")
    officer.click("work_on")
    officer.sees("to_review")
    officer.check_layout("demo-files")
    page.locator(".event a").first.click()
    page.get_by_role("link", name=officer.words("games"), exact=True).click()
    officer.click("change")
    officer.check_layout("demo-games")
    officer.click("review")
    officer.click("view_changes")
    officer.click("column.name")
    officer.check_layout("demo-review")
    officer.click("players")
    page.get_by_label(officer.words("search")).fill("yalin")
    page.get_by_role("link", name="Yalın, Defne").click()
    page.wait_for_selector(".statement")
    officer.check_layout("demo-player")


def _download_and_preview_the_website(officer):
    page = officer.page
    officer.click("website")
    officer.check_layout("website")
    with page.expect_download() as download:
        officer.click("download")
    assert "index.html" in zipfile.ZipFile(download.value.path()).namelist()
    with page.expect_popup() as preview:
        officer.click("preview")
    preview.value.get_by_text(officer.words("site.gains")).wait_for()


def _rename_the_federation(officer):
    officer.click("settings")
    officer.page.get_by_label(officer.words("federation_name"), exact=True).fill("Renamed")
    officer.click("save")
    officer.sees("saved")
    officer.check_layout("settings")


@slow.real_archive
@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the real files are not part of the project")
def test_three_real_months_get_the_same_ratings_as_from_the_api(page):
    officer = Officer(page, "en")
    previous_lists = []
    periods_by_month_played = {"march": "2025-04", "april": "2025-05", "may": "2025-06"}
    with running_app() as address:
        officer.create_federation(address, "2025-04")
        # Without a list the API guesses the players' earlier games, so the app must do so too.
        change_settings(Path("home/Moda Satranç"), {"from_zero": ""})
        for month_played, period in periods_by_month_played.items():
            files = sorted(REAL_FILES.glob(f"chess-results-rapid-{month_played}*"))
            officer.add(*files)
            officer.publish(period)
            report = rate(files, previous_lists, period=None, type=None, unlisted="rated")
            assert officer.download_ratings() == ratings_by_id(report)
            report.write(csv=month_played)
            previous_lists = [month_played]
            officer.click("on_to", month=Month.parse(period).next)
