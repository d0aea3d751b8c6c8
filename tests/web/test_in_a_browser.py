"""A federation's life by clicking alone, in each language."""

import json
import shutil
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from processor.model.months import Month
from tests.support import layouts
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
from tests.web.conftest import running_app
from tests.web.officer import Officer

REAL = REPO_ROOT.parent / "shared" / "real-files"
CUP = club_cup()


def misspelt(players):
    """One name with a slip of the pen, and one rated visitor."""
    changes = {0: {"name": "Irmak, İdl"}, 1: {"name": "Nyberg, Kaisa", "rating": 1950}}
    return [replace(player, **changes.get(at, {})) for at, player in enumerate(players)]


@pytest.mark.parametrize("code", ["en", "tr"])
def test_from_creation_to_a_corrected_month(page, code):
    officer, folder = Officer(page, code), Path("home/Moda Satranç")
    OPENING_LISTS["2025-12"].to_csv("list.csv", index=False)
    open_event = replace(
        club_cup(players=MEMBERS[8:]), name="Yılbaşı Open", start=date(2025, 12, 20)
    )
    names_only = save_file(
        Path("open.xlsx"), layouts.crosstable(open_event, misspelt(MEMBERS[8:]), "swiss-chess")
    )
    with running_app() as address:
        officer.create(address, "2026-01", "list.csv")
        officer.take_screenshot("files-empty")
        officer.add(
            write_event_file(CUP, "report.trf"), names_only, write_file("poster.pdf", "%PDF")
        )
        officer.sees("faulty")
        officer.click("for_arbiter")
        officer.click("copy")
        officer.sees("copied")
        assert "poster.pdf" in page.evaluate("navigator.clipboard.readText()")
        officer.take_screenshot("files-error")
        officer.click("review")
        officer.take_screenshot("review-blocked")
        officer.click("mend_first")
        page.get_by_role("button", name=officer.words("remove"), exact=True).first.dblclick()
        officer.sees("to_questions", count=2)
        page.get_by_role("link", name="Yılbaşı Open").click()
        officer.take_screenshot("event")
        officer.click("questions")
        officer.take_screenshot("questions")
        officer.click("button.guest")
        officer.click("undo")
        officer.click("button.rated-player")
        officer.sees("answered")

    with running_app(folder) as address:  # the first was killed
        page.goto(address)
        officer.click("work_on")
        officer.click("to_questions", count=1)
        officer.click("button.new-player")
        officer.sees("no_questions")
        officer.take_screenshot("answered")
        officer.click("to_review")
        officer.sees("view_list")
        officer.take_screenshot("review")
        officer.publish("2026-01")
        officer.take_screenshot("published")
        january = officer.listed()
        assert {own.id: january[own.id] for own in MEMBERS[:8]}.items() <= ratings_by_id(
            rate("report.trf", OPENING_LISTS)
        ).items()
        page.go_back()
        page.reload()

        officer.click("lists")
        officer.click("work_on")
        officer.publish("2026-02")
        _correct_january(officer, january)
        _merge_the_duplicate(officer)
    shutil.copytree(folder, "copy", ignore=shutil.ignore_patterns("reports", ".cache"))
    assert run_cli("replay", "copy").exit_code == 0
    for month in ("2026-01", "2026-02"):
        assert (
            run_cli(
                "compare", *(Path(own, f"reports/ratings-{month}.xlsx") for own in (folder, "copy"))
            ).exit_code
            == 0
        )
    status = json.loads(run_cli("status", folder, "--json").stdout)
    assert status == {"published": ["2026-01", "2026-02"], "open": [], "changed": [], "why": {}}


def _correct_january(officer, published):
    page, fixed = (
        officer.page,
        write_event_file(with_changed_results(CUP, 5), "report.trf", "fixed"),
    )
    for outcome in ("abandon", "confirm"):
        officer.click("lists")
        page.get_by_role("link", name=officer.words("correct"), exact=True).last.click()
        page.locator(".file", has_text="report.trf").locator("input[type=file]").set_input_files(
            fixed
        )
        officer.click("see_who_moves")
        officer.sees("moves_on", month=Month.parse("2026-02"), count=2)
        officer.take_screenshot("correction")
        officer.click(outcome)
        officer.sees({"abandon": "abandoned", "confirm": "corrected"}[outcome])
        officer.take_screenshot("home")
        page.get_by_role("link", name=officer.words("get_files")).last.click()
        right = published if outcome == "abandon" else ratings_by_id(rate(fixed, OPENING_LISTS))
        assert [officer.listed()[own.id] for own in MEMBERS[:8:2]] == [
            right[own.id] for own in MEMBERS[:8:2]
        ]


def _merge_the_duplicate(officer):
    page = officer.page
    officer.click("players")
    page.get_by_label(officer.words("search")).press_sequentially("idil")
    page.locator("#found", has_not_text="Bozkurt").wait_for()
    officer.take_screenshot("players")
    page.get_by_role("link", name="Irmak, İdil").click()
    officer.click("edit_player")
    page.get_by_label(officer.words("column.club")).fill("Martı SK")
    officer.click("save")
    officer.sees("holds_from", month=Month.parse("2026-03"))
    officer.click("edit_player")
    page.get_by_role("link", name=officer.words("merge")).click()
    page.get_by_label(officer.words("search")).fill("idl")
    page.locator("tr", has_text="Irmak, İdl").get_by_role(
        "link", name=officer.words("this_duplicate")
    ).click()
    officer.sees("who_moves")
    officer.take_screenshot("merge")
    page.get_by_role("button", name=officer.words("confirm_merge")).click()
    officer.sees("merged")
    page.wait_for_selector(".statement")
    assert page.locator("tbody tr").count() == 7
    officer.take_screenshot("player")
    officer.click("players")
    page.get_by_label(officer.words("search")).fill("irmak idl")
    page.locator("#found", has_not_text="Bozkurt").get_by_text("Martı SK").wait_for()


@pytest.mark.parametrize("code", ["en", "tr"])
def test_the_demo_the_calculators_and_the_settings(page, code):
    officer = Officer(page, code)
    with running_app() as address:
        page.goto(address)
        if code != "en":
            page.get_by_role("button", name=officer.words("language_name")).click()
        officer.click("calculators")
        page.get_by_label(officer.words("calculator.rating")).fill("1800")
        page.locator("input[name=opponent]").first.fill("1800")
        page.locator("select[name=result]").first.select_option("win")
        officer.click("calculator.add_game")
        officer.click("calculator.calculate")
        page.get_by_text("1810 (1800 +10)").wait_for()
        officer.take_screenshot("calculator")
        officer.click("federations")
        officer.click("find_folder")
        officer.take_screenshot("folders")
        officer.click("federations")
        officer.click("try_demo")
        officer.click("work_on")
        officer.sees("to_review")
        officer.take_screenshot("demo-files")
        page.locator(".event a").first.click()
        page.get_by_role("link", name=officer.words("games"), exact=True).click()
        officer.click("change")
        officer.take_screenshot("demo-games")
        officer.click("review")
        officer.click("view_changes")
        officer.click("column.name")
        officer.take_screenshot("demo-review")
        officer.click("players")
        page.get_by_label(officer.words("search")).fill("yalin")
        page.get_by_role("link", name="Yalın, Defne").click()
        page.wait_for_selector(".statement")
        officer.take_screenshot("demo-player")
        officer.click("website")
        officer.take_screenshot("website")
        with page.expect_download() as download:
            officer.click("download")
        assert "index.html" in zipfile.ZipFile(download.value.path()).namelist()
        with page.expect_popup() as preview:
            officer.click("preview")
        preview.value.get_by_text(officer.words("site.gains")).wait_for()
        officer.click("settings")
        page.get_by_label(officer.words("federation_name"), exact=True).fill("Renamed")
        officer.click("save")
        officer.sees("saved")
        officer.take_screenshot("settings")
        page.goto(page.url.replace("settings", "nowhere"))
        officer.take_screenshot("no-page")


@pytest.mark.skipif(not REAL.is_dir(), reason="the real files are not part of the project")
def test_three_real_months(page):
    officer, lists = Officer(page, "en"), []
    with running_app() as address:
        officer.create(address, "2025-04")
        for name, month in (("march", "2025-04"), ("april", "2025-05"), ("may", "2025-06")):
            files = sorted(REAL.glob(f"chess-results-rapid-{name}*"))
            officer.add(*files)
            officer.publish(month)
            report = rate(files, lists, period=None, type=None, unlisted="rated")
            assert officer.listed() == ratings_by_id(report)
            report.write(csv=name)
            lists = [name]
            officer.click("on_to", month=Month.parse(month).next)
