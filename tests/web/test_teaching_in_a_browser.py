"""An officer teaches a list and a table of games by clicking, with a tired officer's slips."""

from pathlib import Path

import pytest

from tests.lessons.tables import GAMES, MEANINGS, MEMBERS
from tests.support import slow
from tests.support.running import REPO_ROOT, write_file
from tests.web.conftest import running_app
from tests.web.officer import Officer

REAL_FILES = REPO_ROOT.parent / "shared/real-files/more"


def settle(page):
    page.wait_for_selector("#teaching:not([aria-busy=true])")


def choose(page, control_id, value):
    page.select_option(f"#{control_id}", value)
    settle(page)


def mark_header(page, row):
    page.check(f"#header-{row}")
    settle(page)


def begin_with_list(officer, address, path):
    """Tries to create a federation with a list that is refused, and goes on to teach it."""
    officer.open_app(address)
    officer.click("create")
    officer.page.get_by_label(officer.words("federation_name"), exact=True).fill("Moda")
    officer.page.set_input_files("input[name=list]", path)
    officer.page.select_option("select[name=type]", "standard")
    officer.click("create")
    officer.sees("lesson.offer_for_list")
    officer.check_layout("list-refused")
    officer.click("lesson.link_unread")
    settle(officer.page)


def open_month(officer, month, path):
    officer.page.select_option("select[name=period]", month)
    officer.click("begin")
    officer.add(path)


@slow.browser_details
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_a_list_and_games_are_taught_and_published(page, language_code):
    officer = Officer(page, language_code)
    with running_app() as address:
        begin_with_list(officer, address, write_file("members.csv", MEMBERS))
        choose(page, "field-0", "id")
        choose(page, "field-2", "rating")
        officer.sees("lesson.players_read", count=5, rated=4)
        officer.click("lesson.save")
        officer.sees("opens_with", names=["members.csv"])
        open_month(officer, "2026-01", write_file("games.csv", GAMES))
        officer.check_layout("unread")
        officer.click("lesson.link_unread")
        for number, meaning in enumerate(MEANINGS.values()):
            choose(page, f"meaning-{number}", meaning)

        choose(page, "field-2", "white")
        officer.sees("lesson.field_twice", field=officer.words("column.white"), letters=["B", "C"])
        assert page.is_disabled("#save")
        officer.check_layout("two-whites")
        choose(page, "field-2", "black")
        mark_header(page, 1)
        officer.sees("lesson.header_is_data", row=2)
        mark_header(page, 0)
        officer.sees("lesson.games_read", count=6, rated=5)
        officer.click("lesson.save")
        officer.sees("lesson.state_taught")
        officer.check_layout("taught")

        officer.publish("2026-01")
        # With K = 20, Ann gains 0.36 on Bob and loses 0.20 to Cem.
        assert officer.download_ratings()["1001"] == 1803
        officer.click("settings")
        officer.click("lesson.all")
        officer.sees("lesson_meaning.not-played")
        officer.check_layout("lessons")


@slow.real_archive
@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the real files are not at hand")
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_real_tables_are_taught(page, language_code):
    officer = Officer(page, language_code)
    with running_app() as address:
        begin_with_list(officer, address, REAL_FILES / "dutch-list.csv")
        lines = Path(REAL_FILES, "dutch-list.csv").read_text(encoding="utf-8").splitlines()[1:]
        rated_count = sum(1 for line in lines if line.split(";")[4])
        officer.sees("lesson.players_read", count=len(lines), rated=rated_count)
        officer.check_layout("real-list")
        officer.click("lesson.save")
        open_month(officer, "2024-08", REAL_FILES / "home-made-games.csv")
        officer.check_layout("real-unread")
        officer.click("lesson.link_results")
        officer.check_layout("real-words")
        for number, meaning in enumerate(["black-by-forfeit", "bye", "not-played"]):
            choose(page, f"meaning-{number}", meaning)
        officer.sees("lesson.games_read", count=50, rated=42)
        officer.check_layout("real-games")
        officer.click("lesson.save")
        officer.sees("lesson.state_taught")
