"""A change to the lessons makes stale exactly the lists that it bears on."""

import shutil

import pytest

from processor.archive.federation.records import read_record
from tests.lessons.tables import GAMES, LESSONS_PATH, MEANINGS, open_club, teach
from tests.support import slow
from tests.support.publishing import publish
from tests.support.running import REPO_ROOT, run_cli
from tests.support.sharing import made_once
from tests.web.conftest import club_status
from tests.web.site_client import Site

PLAIN_GAMES = "White,Black,Result,Sterkte\nAnn Alder,Dua Dogwood,1-0,1800\n"
LATER_GAMES = "Partij;Wit;Zwart;Uitslag;Telefoon\n1;Dua Dogwood;Bob Birch;wit wint;\n"


@made_once
def publish_two_months():
    site = open_club()
    site.add("2026-01", PLAIN_GAMES)
    publish()
    site.add("2026-02", GAMES)
    teach(site, "games.csv", "2026-02", MEANINGS)
    publish()


@pytest.fixture
def site():
    """Returns a club with a first list that needed no lesson, and a second that did."""
    publish_two_months()
    return Site("club")


@slow.many_months
def test_a_new_word_or_lesson_leaves_published_lists_sound(site):
    site.add("2026-03", LATER_GAMES)
    assert "Saved." in teach(site, "games.csv", "2026-03", {"wit wint": "white-won"})
    # This lesson would also fit the first month's file.
    site.add("2026-03", PLAIN_GAMES.replace("Dua Dogwood", "Cem Cedar"), "plain.csv")
    fields = ["white", "black", "result", "white_rating"]
    assert "Saved." in teach(site, "plain.csv", "2026-03", field=fields)
    assert club_status()["why"] == {}
    publish()
    assert club_status()["why"] == {}


def test_a_changed_meaning_makes_its_month_stale_until_it_is_abandoned(site):
    page = teach(site, "games.csv", "2026-02", {"uitgesteld": "black-won"})
    assert "What you taught on games.csv was changed." in page
    assert club_status()["why"] == {"2026-02": ["lesson: games.csv"]}
    site.post("correction/abandon", stamp=site.field("correction", "stamp"))
    assert club_status()["why"] == {}


def test_a_forgotten_lesson_can_be_brought_back(site):
    site.press(site.get("lessons"), "Forget")
    assert club_status()["why"] == {"2026-02": ["lesson: games.csv"]}
    assert "Show us how to read it" in site.get("2026-02/")
    site.press(site.get("lessons"), "Bring back")
    assert club_status()["why"] == {}


def test_a_lesson_taught_again_leaves_its_month_sound(site):
    LESSONS_PATH.unlink()
    assert list(club_status()["why"]) == ["2026-02"]
    teach(site, "games.csv", "2026-02", MEANINGS)
    assert club_status()["why"] == {}


@slow.many_months
def test_a_lesson_taught_on_a_published_month_makes_it_stale(site):
    teach(site, "games.csv", "2026-01", field=["black", "white", "result", "unused"])
    assert club_status()["why"] == {
        "2026-01": ["lesson: games.csv"],
        "2026-02": ["earlier-list: 2026-01"],
    }
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert club_status()["why"] == {}


def test_lessons_from_elsewhere_that_fit_nothing_change_nothing(site):
    sample = (REPO_ROOT / "tests/stored/lessons-1.toml").read_text(encoding="utf-8")
    last_lesson = "[[lesson]]" + sample.split("[[lesson]]")[-1]
    text = LESSONS_PATH.read_text(encoding="utf-8")
    LESSONS_PATH.write_text(f"{text}\n{last_lesson}", encoding="utf-8")
    assert club_status()["why"] == {}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("format = 1", "format = 2", "newer-format"),
        ("format = 1", "", "not-lessons"),
        ("[[lesson]]", "[[lesson]", "bad-toml"),
        ('"white"', '"black"', "bad-lesson"),
        ('"draw"', '"tie"', "bad-lesson"),
        ("header = true", "header = 1", "bad-lesson"),
    ],
)
def test_a_damaged_file_is_named(site, old, new, code):
    text = LESSONS_PATH.read_text(encoding="utf-8")
    LESSONS_PATH.write_text(text.replace(old, new), encoding="utf-8")
    shutil.copy(LESSONS_PATH, "copy.toml")
    assert f"[{code}] lessons.toml" in run_cli("status", "club").stderr
    assert f"[{code}] lessons.toml" in run_cli("publish", "club").stderr
    assert (
        f"[{code}] copy.toml" in run_cli("check", "club/2026-02", "--lessons", "copy.toml").stderr
    )
    assert "lessons.toml" in site.get()


def test_the_stored_record_still_opens():
    record = read_record(REPO_ROOT / "tests/stored/record-2.json")
    assert {"draw", "not-played"} <= set(record.lessons.values())
