"""Everyone is found without the players' index, which only a player's page has to wait for."""

import shutil
from pathlib import Path

import pytest

from processor.jobs.federation import players
from processor.jobs.federation.federation import Federation
from processor.jobs.register.people import known_people
from processor.model.options import no_progress
from tests.support import slow
from tests.support.running import run_cli, write_file

GAMES_HEADER = "event,start,white,white_id,white_rating,black_id,result"


def write_month(month, start, guest, guest_id):
    game = f'Cup {month},{start},"{guest}",{guest_id},1900,1,1-0'
    write_file(f"club/{month}/games.csv", f"{GAMES_HEADER}\n{game}")
    write_file(f"club/{month}/decisions.csv", f'decision,name\nguest,"{guest}"')


def publish(*options):
    result = run_cli("publish", "club", *options)
    assert result.exit_code == 0, result.stderr


def guests():
    return players.published_guests(Federation.at(Path("club")), no_progress)


@pytest.fixture(autouse=True)
def club():
    write_file("club/federation.toml", 'name = "Club"\ntype = "standard"\n')
    write_file("club/2025-12 list.csv", 'id,name,rating\n1,"Arslan, Deniz",1800')
    write_month("2026-01", "2025-12-06", "Far, Away", "71")
    write_month("2026-02", "2026-01-10", "Long, Gone", "72")
    publish()


def test_a_restored_folder_knows_every_months_guests_without_an_index():
    shutil.rmtree("club/.cache")
    names = [person.details.name for person in known_people(Federation.at(Path("club")))]
    assert names == ["Arslan, Deniz", "Far, Away", "Long, Gone"]
    assert not list(Path("club/.cache").glob("*.sqlite"))


@slow.further_scenario
def test_a_replaced_report_is_read_again():
    assert guests() == {"71": "Far, Away", "72": "Long, Gone"}
    write_month("2026-01", "2025-12-06", "Near, By", "73")
    publish("--replace")
    assert guests() == {"72": "Long, Gone", "73": "Near, By"}


@pytest.mark.parametrize("content", ["", "PK", "not an archive"])
@slow.further_scenario
def test_a_damaged_cache_is_made_again(content):
    guests()
    write_file("club/.cache/tables/2026-01-games.npz", content)
    assert guests() == {"71": "Far, Away", "72": "Long, Gone"}


def test_an_earlier_releases_index_is_deleted():
    write_file("club/.cache/history-1.sqlite", "")
    players.refresh_history(Federation.at(Path("club")), no_progress)
    assert not Path("club/.cache/history-1.sqlite").exists()
