"""An event's link lasts through corrections. All the players and games are invented."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from processor.model.report.tables import EventsTable, GamesTable
from processor.report.event_numbers import ListVersion, number_events
from tests.support import slow
from tests.support.running import REPO_ROOT, run_cli, write_file
from tests.support.sharing import made_once
from tests.support.site_events import event_pages, publish, read_site_data, start_club, write_event

TULIP_GAMES = ["1,1,2,1-0", "1,3,4,0-1", "2,1,4,1/2-1/2", "2,2,3,1-0"]
ROSE_GAMES = ["1,5,6,1-0", "1,1,3,0-1"]
PUBLISHED_LINKS = {"1-standard": "Tulip", "2-standard": "Rose"}


@pytest.fixture
@made_once
def club():
    start_club()
    write_event("club/2026-01/tulip.csv", "Tulip", "2025-12-13", TULIP_GAMES)
    write_event("club/2026-01/rose.csv", "Rose", "2025-12-20", ROSE_GAMES)
    publish()
    assert names_by_link() == PUBLISHED_LINKS


def names_by_link(month="2026-01"):
    return {link: page["name"] for link, page in event_pages(month).items()}


def add_early_event():
    write_event("club/2026-01/aster.csv", "Aster", "2025-12-01", ["1,2,5,1-0"])


def test_an_event_that_is_added_moves_no_link_anywhere_on_the_site(club):
    add_early_event()
    publish()
    expected = PUBLISHED_LINKS | {"3-standard": "Aster"}
    assert names_by_link() == expected

    index = read_site_data("club/public/site/data/events.js")["events"]["2026-01"]
    assert {row[-1]: row[3] for row in index} == expected
    (statement,) = read_site_data("club/public/site/data/2026-01/games-0.js")["2"]
    assert [section["event"] for section in statement["events"]] == ["3", "1"]

    shutil.rmtree("club/.cache")
    shutil.rmtree("club/public")
    publish()
    assert names_by_link() == expected


@slow.further_scenario
def test_a_removed_events_link_goes_to_no_other_and_comes_back_with_it(club):
    Path("club/2026-01/tulip.csv").rename("tulip.csv")
    add_early_event()
    publish()
    assert names_by_link() == {"2-standard": "Rose", "3-standard": "Aster"}

    Path("tulip.csv").rename("club/2026-01/found again.csv")
    publish()
    assert names_by_link() == PUBLISHED_LINKS | {"3-standard": "Aster"}


@pytest.mark.parametrize(
    ("name", "start"), slow.after_the_first([("Lale", "2025-12-13"), ("Tulip", "2025-12-27")])
)
def test_a_link_follows_an_event_into_a_corrected_file(club, name, start):
    Path("club/2026-01/tulip.csv").unlink()
    write_event("club/2026-01/mended.csv", name, start, [*TULIP_GAMES[:-1], "2,2,3,0-1"])
    add_early_event()
    publish()
    assert names_by_link() == {"1-standard": name, "2-standard": "Rose", "3-standard": "Aster"}


@slow.further_scenario
def test_another_event_of_the_same_day_does_not_inherit_a_link(club):
    Path("club/2026-01/tulip.csv").unlink()
    write_event(
        "club/2026-01/iris.csv", "Iris", "2025-12-13", ["1,1,2,1-0", "1,4,6,1-0", "2,5,2,0-1"]
    )
    publish()
    assert names_by_link() == {"2-standard": "Rose", "3-standard": "Iris"}


def test_links_outlast_taking_a_corrected_list_back(club):
    add_early_event()
    publish()
    assert run_cli("withdraw", "club").exit_code == 0
    write_event("club/2026-01/crocus.csv", "Crocus", "2025-12-02", ["1,4,6,1-0"])
    publish()
    assert names_by_link() == PUBLISHED_LINKS | {"3-standard": "Aster", "4-standard": "Crocus"}


def test_a_public_name_changes_no_link(club):
    write_file("club/public-names.toml", 'format = 1\n[[event]]\nname = "Rose"\npublic = "Acacia"')
    publish()
    assert names_by_link() == {"1-standard": "Tulip", "2-standard": "Acacia"}


def test_the_links_of_release_2_0_outlast_a_correction():
    shutil.copytree(REPO_ROOT / "tests/stored/folder-no-list", "club")
    games = "event,type,start,white,black,result\nAster,standard,2025-12-01,Kaya Eren,Demir Ali,0-1"
    write_file("club/2026-01/aster.csv", games)
    publish()
    # That release published the month's only event as 1-standard.
    assert names_by_link() == {"1-standard": "Lale", "2-standard": "Aster"}


def version(*names, was_numbered_afresh=False):
    events = EventsTable(
        event=list(names),
        file=[f"{name}.csv" for name in names],
        start=[date(2025, 12, ord(name) - ord("A") + 1) for name in names],
        status="rated",
    )
    return ListVersion(events, GamesTable, was_numbered_afresh)


def test_of_the_versions_that_release_2_0_published_the_last_gives_the_numbers():
    versions = [
        version("B", "C", "D", was_numbered_afresh=True),
        version("C", "D", was_numbered_afresh=True),
        version("A", "C", "D"),
    ]
    numbers = {name: number for (_, name), number in number_events(versions).items()}
    assert numbers == {"C": 1, "D": 2, "A": 4}
