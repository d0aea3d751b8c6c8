"""Bringing in past events in the app, and moving an event to its month."""

import html
import io
import re
import shutil
import threading
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_digest
from processor.jobs.importing import lists
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.web import tasks
from tests.importing.history import (
    DECEMBER_CUP,
    JANUARY_EVENING,
    MARCH_EVENING,
    MONTHS,
    first_rounds,
    init_club,
    publish,
    published_ratings,
    run_import,
    save_games,
)
from tests.importing.test_command import save_misspelt_events, write_archive
from tests.support import pages, slow
from tests.support.club import reference_ratings_after
from tests.support.running import REPO_ROOT, write_file
from tests.web.site_client import Site


@pytest.fixture
def site():
    init_club()
    Path("club/2026-01").mkdir()
    return Site("club")


def drop(site, *paths):
    files = [(io.BytesIO(Path(path).read_bytes()), Path(path).name) for path in paths]
    return site.post("import/upload", files=files)


def key_of(page, name):
    """Returns the key of the last row of this name, which is a folded copy if there is one."""
    return re.findall(f'name="row" value="(\\w+)" aria-label="{name}"', html.unescape(page))[-1]


def make_lists(site, last):
    return site.press(site.get("import/questions"), "Make the lists", last=last)


def test_from_a_zip_to_the_lists(site):
    write_archive()
    page = drop(site, "archive.zip")
    assert "1 older copy" in page
    assert "1 event has no games played" in page
    assert "3 events are now in their months" in site.post("import/rows", action="place")
    assert "4 lists are published" in make_lists(site, "2026-04")
    assert published_ratings("2026-04") == reference_ratings_after(MONTHS)


@slow.many_months
def test_changed_rows_outlast_the_app_and_reach_their_months(site):
    save_games("cup.csv", replace(DECEMBER_CUP, type="blitz"))
    save_games("undated.csv", replace(JANUARY_EVENING, start=""))
    save_games("march.csv", MARCH_EVENING)
    page = drop(site, "cup.csv", "undated.csv", "march.csv")
    site.post("import/rows", action="type", type="standard", row=key_of(page, "Lale Kupası"))
    site.post("import/rows", action="leave-out", row=key_of(page, "Mart Akşamı"))

    site = Site("club")
    assert "1 event is not brought in yet" in site.post("import/rows", action="place")
    typed_date = {f"start-{key_of(page, 'Ocak Akşamı')}": "2026-01-14"}
    site.post("import/rows", action="place", **typed_date)
    make_lists(site, "2026-04")
    assert published_ratings("2026-04") == reference_ratings_after([*MONTHS[:3], []])


def test_one_bad_field_loses_no_other_and_copies_nothing(site):
    key = key_of(drop(site, save_games("cup.csv", DECEMBER_CUP)), "Lale Kupası")
    fields = {f"type-{key}": "rapid", f"start-{key}": "0025-12-13"}
    page = site.post("import/rows", action="place", **fields)
    assert "“0025-12-13” was not saved" in page
    assert '<option value="rapid" selected>' in site.get("import")
    assert not list(Path("club/2026-01").iterdir())


def test_a_folded_copy_can_be_brought_in_after_all(site):
    save_games("full.csv", JANUARY_EVENING)
    save_games("part.csv", first_rounds(JANUARY_EVENING, 9))
    key = key_of(drop(site, "full.csv", "part.csv"), "Ocak Akşamı")
    site.post("import/rows", action="include", row=key)
    site.post("import/rows", action="place")
    assert Path("club/2026-02/part.csv").exists()


def test_the_changes_of_format_1_still_open(site):
    drop(site, save_games("cup.csv", DECEMBER_CUP))
    shutil.copy(REPO_ROOT / "tests/stored/import-choices-1.json", "club/kept/import/choices.json")
    page = site.get("import")
    assert '<option value="rapid" selected>' in page
    assert 'value="2026-02"' in page


@slow.many_months
def test_an_answer_for_a_later_month_is_saved_there_and_can_be_undone(site):
    save_misspelt_events()
    drop(site, *Path("in").iterdir())
    page = site.post("import/rows", action="place")
    assert "1 question is left" in page
    site.press(page, "This player")
    page = site.get("import/questions")
    assert "Karadaş, Bilge (ID 9901)" in page
    assert "Make the lists" in page
    site.press(page, "Undo")
    assert "1 question is left" in site.get("import/questions")


def test_a_later_month_shows_a_draft_and_cannot_be_published_first(site):
    save_games("club/2026-01/cup.csv", DECEMBER_CUP)
    save_games("club/2026-02/january.csv", JANUARY_EVENING)
    page = site.get("2026-02/review")
    assert "the figures here are a draft" in page
    for rating in reference_ratings_after(MONTHS[:2]).values():
        assert f">{rating}<" in page
    site.post("2026-02/publish", stamp=folder_digest(Federation.at(Path("club"))))
    assert not Path("club/reports").exists()


@slow.many_months
def test_an_import_can_be_taken_back_and_made_again(site):
    write_archive()
    drop(site, "archive.zip")
    site.post("import/rows", action="place")
    assert "3 events are out of the months again" in site.post("import/take-back")
    assert not list(Path("club").glob("2026-*"))
    site.post("import/rows", action="place")
    assert publish("2026-04") == reference_ratings_after(MONTHS)


def test_a_file_that_was_removed_does_not_come_back_unasked(site):
    save_games("in/cup.csv", DECEMBER_CUP)
    run_import("in")
    site.post("2026-01/remove", name="in")
    assert [event["state"] for event in run_import("in")["events"]] == ["left-out"]


@slow.many_months
def test_stopped_lists_are_taken_up_where_they_were(site, monkeypatch):
    write_archive()
    run_import("archive.zip")
    monkeypatch.setattr(lists, "setting", lambda *_key: 2)

    def stop_in_march(step):
        if step.details["period"] == Month.parse("2026-03"):
            raise refusal("stopped")

    federation = Federation.at(Path("club"))
    with pytest.raises(Refusal):
        lists.make_lists(
            federation.with_progress(stop_in_march),
            Month.parse("2026-04"),
            folder_digest(federation),
        )
    assert "2 lists are published" in make_lists(site, "2026-04")
    assert published_ratings("2026-04") == reference_ratings_after(MONTHS)


def test_stop_ends_an_imports_task_at_its_next_step():
    has_begun = threading.Event()
    may_go_on = threading.Event()

    def work(progress):
        progress(phrase("import.step_placing"))
        has_begun.set()
        may_go_on.wait()
        progress(phrase("import.step_placing"))

    all_tasks = tasks.Tasks()
    task = all_tasks.start("slot", "key", work)
    has_begun.wait()
    all_tasks.stop_stoppable()
    may_go_on.set()
    with pytest.raises(Refusal, match="stopped"):
        task.wait()


@slow.many_months
@pytest.mark.parametrize("name", ["season.xlsx", "season.zip"])
def test_events_of_one_file_move_to_their_months_one_by_one(site, name):
    events = (DECEMBER_CUP, JANUARY_EVENING, MARCH_EVENING)
    members = {
        f"{number}.csv": save_games("x.csv", event).read_bytes()
        for number, event in enumerate(events)
    }
    content = (
        pages.make_zip(members) if name.endswith(".zip") else save_games(name, *events).read_bytes()
    )
    page = site.add("2026-01", content, name)
    page = site.press(page, "Move it to February 2026")
    site.press(page, "Move it to April 2026")
    assert publish("2026-04") == reference_ratings_after(MONTHS)


@slow.further_scenario
def test_an_event_moves_back_into_the_file_that_it_left(site):
    late_cup = replace(DECEMBER_CUP, name="Second", start=date(2025, 12, 20), end=None)
    late_cup = replace(late_cup, games=JANUARY_EVENING.games)
    site.add("2026-01", save_games("both.xlsx", DECEMBER_CUP, late_cup).read_bytes(), "both.xlsx")
    site.post("remedy", step="move", path="2026-01/both.xlsx", key="both.xlsx #2", month="2026-02")
    site.press(site.get("2026-02/"), "Move it to January 2026")
    assert [path.name for path in Path("club").glob("2026-*/*.xlsx")] == ["both.xlsx"]
    assert publish("2026-01") == reference_ratings_after([[DECEMBER_CUP, late_cup]])


def test_an_earlier_event_is_offered_its_published_month(site):
    publish("2026-01")
    page = site.add("2026-02", save_games("cup.csv", DECEMBER_CUP).read_bytes(), "cup.csv")
    assert "moving it there is a correction" in page
    site.press(page, "Move it to January 2026")
    assert Path("club/2026-01/cup.csv").exists()


def test_no_move_is_offered_to_before_the_opening_list(site):
    text = write_file(
        "old.csv", "type,date,white_id,black_id,result\nstandard,2025-10-13,9901,9902,1-0"
    )
    assert "Move it to" not in site.add("2026-01", text.read_bytes(), "old.csv")


@slow.many_months
def test_an_older_year_in_one_file_comes_in_after_lists_are_published(site):
    shutil.rmtree("club")
    init_club("--unlisted", "unrated", with_list=False)
    run_import(save_games("march.csv", MARCH_EVENING))
    publish("2026-04")
    printed = run_import(save_games("older.xlsx", DECEMBER_CUP, JANUARY_EVENING))
    assert printed["questions"] == []
    site = Site("club")
    assert "See who moves" in site.get("import/questions")
    site.press(site.get("correction"), "Confirm")
    assert Path("club/public/ratings-2026-01.csv").exists()


def test_a_date_in_a_name_is_proposed_and_needs_one_click(site):
    text = "type,white_id,black_id,result\nstandard,9901,9902,1-0"
    page = drop(site, write_file("Akşam 21.01.2026.csv", text))
    assert 'value="2026-01-21"' in page
    assert "This date is taken from its name" in page
    site.post("import/rows", action="include", row=key_of(page, "Akşam 21.01.2026"))
    site.post("import/rows", action="place")
    assert "2026-01-21" in Path("club/2026-02/answers.csv").read_text(encoding="utf-8")


def test_a_warning_about_an_event_is_seen_before_its_list_is_made(site):
    games = [replace(DECEMBER_CUP.games[0], result="*"), *DECEMBER_CUP.games[1:]]
    drop(site, save_games("cup.csv", replace(DECEMBER_CUP, games=games)))
    page = site.post("import/rows", action="place")
    assert "Needs attention" in page
    assert "Make the lists" in page
