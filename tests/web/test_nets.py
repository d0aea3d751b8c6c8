"""The questions about copies, names, re-entries and types, as the app and a folder put them."""

import random
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from processor.text.language import Language
from tests.resolve.test_non_persons import cup_with
from tests.resolve.test_twins import NUMBERED, OPEN, game_rows, save
from tests.support import slow
from tests.support.running import read_csv, run_cli, write_file
from tests.support.tournaments import MEMBERS, OPENING_LISTS, random_tournament
from tests.web.conftest import club_status, public_list, running_app
from tests.web.officer import Officer
from tests.web.site_client import Site

RE_ENTRY = """No,Name,ID,1.Rd,2.Rd
    1,Akbulut Aylin,700,2w0,0
    2,Bozkurt Berk,701,1b1,3w0
    3,Akbulut Aylin,700,-½,2b1"""


def make_club(settings=""):
    """Makes the folder `club`, which is set to ask about types, and returns January's folder."""
    write_file("club/federation.toml", f'format = 2\nname = "Moda"\n{settings}')
    OPENING_LISTS["2025-12"].to_csv("club/2025-12 list.csv", index=False)
    month = Path("club/2026-01")
    month.mkdir()
    return month


def evenings(*names):
    """Returns a game list without types, with one game for each event."""
    games = game_rows(OPEN).head(len(names)).assign(event=names)
    return games.drop(columns="type")


def answers():
    return [(row["decision"], row["value"]) for row in read_csv("club/2026-01/answers.csv")]


@pytest.mark.parametrize(
    ("name", "rounds", "end", "proposal"),
    slow.after_the_first(
        [
            ("April Blitz", 1, "2025-12-06", "blitz"),
            ("Club night", 9, "2025-12-06", "blitz"),
            ("Club night", 5, "2025-12-06", "rapid"),
            ("Club night", 3, "2025-12-06", "standard"),
            ("Open", 9, "2025-12-14", "standard"),
            ("Open", 9, "", "standard"),
        ],
        quick=2,
    ),
)
def test_a_folder_asks_for_a_type_and_proposes_one(name, rounds, end, proposal):
    event = random_tournament(random.Random(1), MEMBERS, rounds, name)
    save(make_club() / "a.csv", game_rows(event).drop(columns="type").assign(end=end))
    page = Site("club").get("2026-01/questions")
    assert re.findall(r'<button class="primary">(\w+) <span', page) == [proposal.title()]
    # A command goes on taking an event as standard, unless something speaks against that.
    result = run_cli("publish", "club")
    assert result.exit_code == (proposal != "standard")
    assert ("[type-assumed]" if proposal == "standard" else "[type-unknown]") in result.stderr


def test_one_click_answers_for_all_the_events_of_a_file():
    save(make_club() / "a.csv", evenings(*(f"Evening {number}" for number in range(30))))
    site = Site("club")
    page = site.get("2026-01/questions")
    assert page.count('class="card question"') == 1
    site.press(page, "Standard")
    assert answers() == [("type", "standard")]
    assert run_cli("publish", "club").exit_code == 0


def test_one_click_answers_for_events_with_different_proposals():
    save(make_club() / "a.csv", evenings("Blitz night", "Club night", "Rapid night"))
    site = Site("club")
    site.press(site.get("2026-01/questions"), "All: Standard")
    assert answers() == [("type", "standard")] * 3


def test_a_published_month_without_a_type_stands():
    save(make_club('type = "standard"') / "a.csv", evenings("April Blitz"))
    assert run_cli("publish", "club").exit_code == 0
    write_file("club/federation.toml", 'format = 2\nname = "Moda"')
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert 'class="card question"' not in Site("club").get("2026-01/questions")


def write_month_with_five_questions():
    month = make_club()
    cup_with("Kein Gegner").rename(month / "cup.csv")
    save(month / "open.csv", game_rows(OPEN))
    save(month / "pairs.csv", game_rows(OPEN, NUMBERED))
    league = replace(OPEN, name="League", start=date(2025, 12, 20), games=OPEN.games[:2])
    save(month / "league.csv", game_rows(league, NUMBERED).assign(result="1/2-1/2"))
    save(month / "evenings.csv", evenings("Friday", "Sunday").assign(result="0-1"))
    write_file(month / "standard/weekend.csv", RE_ENTRY)
    return month


@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_yes_in_the_decisions_sheet_accepts_each_suggestion(language_code):
    month = write_month_with_five_questions()
    arguments = [month, "--list", "club/2025-12 list.csv", "--lang", language_code]
    assert run_cli("check", *arguments, "-o", "findings.xlsx").exit_code == 1
    say = Language(language_code)
    workbook = openpyxl.load_workbook("findings.xlsx")
    rows = list(workbook[say("sheet.decisions")].iter_rows(min_row=2))
    assert len(rows) == 4  # Outside the app, the evenings are taken as standard.
    for row in rows:
        row[0].value = say("common.yes")
    workbook.save("findings.xlsx")
    assert run_cli("check", *arguments, "--decisions", "findings.xlsx").exit_code == 0


@slow.browser_details
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_each_question_is_answered_and_undone_by_clicking(page, language_code):
    write_month_with_five_questions()
    officer = Officer(page, language_code)
    questions = page.locator(".question:has(button.primary)")
    with running_app("club") as address:
        officer.open_app(address)
        page.goto(page.url.rstrip("/") + "/2026-01/questions")
        officer.check_layout("nets-questions")
        assert questions.count() == 5
        for _ in range(5):
            with page.expect_navigation():
                questions.locator("button.primary").first.click()
        officer.sees("no_questions")
        officer.check_layout("nets-answered")
        kinds = {kind for kind, _ in answers()}
        assert kinds == {"same-event", "not-a-player", "drop-numbers", "re-entry", "type"}

        for _ in range(5):
            with page.expect_navigation():
                page.locator(".lines button").first.click()
        assert questions.count() == 5
        page.get_by_role("link", name=officer.words("files")).first.click()
        officer.sees("has_questions", count=1)
        officer.check_layout("nets-files")


@slow.further_scenario
def test_the_answered_month_is_published_and_every_event_has_its_page():
    write_month_with_five_questions()
    site = Site("club")
    for _ in range(5):
        site.press(site.get("2026-01/questions"), "likeliest")
    for address in ("cup.csv", "pairs.csv", "league.csv", "standard/weekend.csv"):
        assert "Akbulut" in site.get("2026-01/event", address=address)
    site.publish("2026-01")
    assert {row["id"] for row in public_list("2026-01")} == {member.id for member in MEMBERS}
    assert club_status()["changed"] == []
