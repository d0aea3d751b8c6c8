"""Games are typed in, or added to an event, and come out on the list. The people are invented."""

import html
import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.resolve.test_added_games import EVENT, LACKING, game_list
from tests.support import club, slow
from tests.support.reference import Event, Game
from tests.support.running import rate, run_cli, write_file
from tests.web.conftest import check_layout, club_status, public_list, ratings_in, running_app
from tests.web.site_client import Site

DETAILS = {"event": "Salı Akşamı", "type": "standard", "start": "2025-12-16"}
FILE = "2025-12-16 Salı Akşamı.xlsx"
PATH = Path("club/2026-01", FILE)
LISTED = {player.id: {"name": player.name, "id": player.id} for player in club.PLAYERS}
PLAYER_KEYS = ("name", "id", "birth_year", "rating", "is_new")


@pytest.fixture
def site():
    club.rating_list().to_csv("list.csv", index=False)
    run_cli("init", "club", "--list", "2025-12=list.csv", "--name", "Club")
    Path("club/2026-01").mkdir()
    return Site("club")


def game(white, result, black, round_name=""):
    white, black = (LISTED[side] if isinstance(side, str) else side for side in (white, black))
    return {"round": round_name, "white": white, "black": black, "result": result}


def newcomer(name, **details):
    return {"name": name, "is_new": True, **details}


def send(site, name="", **values):
    values = {"name": name, "details": {} if name else DETAILS} | values
    return site.client.post(f"{site.root}2026-01/type", json=values).json


def add(site, address, new, **values):
    url = f"{site.root}2026-01/add-game"
    return site.client.post(
        url, query_string={"address": address}, json={"new": new, **values}
    ).json


def page_data(site, path="2026-01/type", **query):
    return json.loads(re.search(r'id="typing-data">(.*?)</script>', site.get(path, **query))[1])


def offered(site, name, path="2026-01/type", **query):
    (row,) = (row for row in page_data(site, path, **query)["people"] if row[0] == name)
    return dict(zip(PLAYER_KEYS, row, strict=False))


def evening(*games):
    return Event("Salı Akşamı", "standard", date(2025, 12, 16), [Game(1, *game) for game in games])


def published_ratings(site):
    site.publish("2026-01")
    return ratings_in(public_list("2026-01"))


def test_a_declared_newcomer_raises_no_question_even_beside_a_namesake(site):
    namesake = newcomer("Kaya, Eren", id="L000000007", birth_year=2016)
    send(site, new=game(namesake, "1-0", "9904"))
    send(site, FILE, new=game(newcomer("Kaya, Erem"), "½-½", "9901"))
    send(site, FILE, new=game(newcomer("=1+1"), "0-1", "9902"))
    other_evening = DETAILS | {"event": "Another"}
    send(site, details=other_evening, new=game("9903", "1-0", offered(site, "Kaya, Erem")))

    report = rate("club/2026-01", club.rating_list())
    games = report.tables["games"]
    assert sorted(games["name"][games["id"].str.startswith("L")]) == [
        "=1+1",
        "Kaya, Erem",
        "Kaya, Erem",
        "Kaya, Eren",
    ]
    assert games["id"][games["name"] == "Kaya, Erem"].nunique() == 1
    assert club.ratings_by_id(report) == club.reference_ratings()


def test_before_any_list_the_register_and_the_month_s_files_give_the_names():
    run_cli("init", "club", "--name", "Club")
    Path("club/2026-01").mkdir()
    write_file("club/players.csv", 'id,name\n007,"Ağaç, Işıl"')
    site = Site("club")
    member = offered(site, "Ağaç, Işıl")
    site.add("2026-01", "White,Result,Black,Type\nAda Boz,1-0,Cem Dal,standard")
    saved = send(site, new=game(member, "1-0", offered(site, "Ada Boz")))
    send(site, FILE, new=game(newcomer("Ece Fil"), "1-0", offered(site, "Cem Dal")))
    site.add("2026-01", "White,Result,Black,Type\nEce Fil,1-0,Ada Boz,standard", "later.csv")
    assert page_data(site, name=FILE)["file"]["games"][0] == saved["games"][0]
    assert saved["games"][0]["white"]["id"] == "007"
    assert len(page_data(site)["people"]) == 4
    assert "Publish" in site.get("2026-01/review")


def test_a_guest_counts_at_their_rating(site):
    table = "White,White rating,Result,Black ID,Type\nKaisa Nyberg,1800,1-0,9901,standard"
    site.add("2026-01", table)
    site.post("2026-01/answer", kind="guest", name="Kaisa Nyberg")
    send(site, new=game("9902", "0-1", offered(site, "Kaisa Nyberg")))
    guest = offered(site, "Kaisa Nyberg", "2026-01/add-game", address="games.csv")
    assert "next" in add(site, "games.csv", game(guest, "1-0", "9903"))
    # Player 9904 has the guest's rating.
    games = [("9904", "9901", "1-0"), ("9902", "9904", "0-1"), ("9904", "9903", "1-0")]
    assert published_ratings(site) == club.reference_ratings(evening(*games)) | {"9904": 1800}


def test_two_tabs_and_a_change_sent_twice_lose_and_double_nothing(site):
    first = send(site, new=game("9901", "1-0", "9902"))["games"][0]
    send(site, new=game("9903", "0-1", "9904"))
    assert len(send(site, FILE, new=game("9903", "0-1", "9904"))["games"]) == 2
    send(site, FILE, old=first, new=game("9901", "0-1", "9902"))
    assert send(site, FILE, old=first, new=game("9901", "½-½", "9902"))["code"] == "typed-game-gone"
    assert send(site, FILE, details={"end": "2025-12-01"})["code"] == "typed-ends-early"
    assert send(site, FILE, new=game("9905", "1-0", "9905"))["code"] == "plays-self"
    assert "February 2026" in send(site, details=DETAILS | {"start": "2026-01-02"})["notice"]
    event = evening(("9901", "9902", "0-1"), ("9903", "9904", "0-1"))
    assert published_ratings(site) == club.reference_ratings(event)


@slow.further_scenario
def test_a_published_event_is_reopened_after_excel_and_corrected(site):
    send(site, new=game("9901", "1-0", "9902"))
    workbook = openpyxl.load_workbook(PATH)
    workbook.active["R1"] = "Notes"
    workbook.active["R2"] = "board by the window"
    workbook.save(PATH)
    site.post("2026-01/answer", kind="approve-time-control", event=FILE)
    site.publish("2026-01")

    assert "Open the games" in site.get("2026-01/")
    (old,) = page_data(site, name=FILE)["file"]["games"]
    send(site, FILE, old=old, new=old | {"result": "0-1"}, details={"event": "Salı"})
    assert "board by the window" in [cell.value for cell in openpyxl.load_workbook(PATH).active[2]]
    assert "stale-decision" not in run_cli("replay", "club").stderr
    assert club_status()["changed"] == ["2026-01"]
    assert run_cli("publish", "club", "--replace").exit_code == 0
    expected_ratings = club.reference_ratings(evening(("9901", "9902", "0-1")))
    assert ratings_in(public_list("2026-01")) == expected_ratings


def test_an_arbiter_s_file_is_never_opened_for_typing(site):
    content = game_list(EVENT).read_bytes()
    site.add("2026-01", content)
    assert "Open the games" not in site.get("2026-01/")
    assert send(site, "games.csv", new=game("9901", "1-0", "9902"))["code"] == "not-typed"
    assert Path("club/2026-01/games.csv").read_bytes() == content


def test_a_missing_game_is_marked_undone_and_outlives_its_file(site):
    site.add("2026-01", game_list(LACKING).read_bytes())
    missing = game("9901", "1-0", "9904", "1")
    assert add(site, "games.csv", game("9901", "1-0", "9902", "1"))["code"] == "typed-round-taken"
    assert add(site, "games.csv", game("9901", "1-0", "9902"))["code"] == "typed-met-already"
    add(site, "games.csv", missing)
    assert add(site, "games.csv", missing, confirmed=True)["code"] == "typed-added-already"
    page = site.get("2026-01/event", address="games.csv")
    assert page.count("</mark>") == 2
    assert "you added Karadaş, Bilge - Kaya, Eren" in html.unescape(page)
    site.press(page, "Undo")
    assert not Path("club/2026-01/answers.csv").exists()

    add(site, "games.csv", missing)
    add(site, "games.csv", game("9902", "1-0", "9903", "5"), confirmed=True)
    add(site, "games.csv", game(newcomer("Kaya, Erem", birth_year=1999), "1-0", "9905", "5"))
    site.replace("2026-01", "games.csv", game_list(EVENT).read_bytes(), "mended.txt")
    event = replace(EVENT, games=[*EVENT.games, Game(5, "9902", "9903", "1-0")])
    assert published_ratings(site) == club.reference_ratings(event)


@slow.further_scenario
def test_a_missing_game_goes_to_the_copy_that_stays_and_moves_with_it(site):
    site.add("2026-01", game_list(LACKING).read_bytes(), "a.csv")
    site.add("2026-01", game_list(LACKING).read_bytes() + b"\n", "b.csv")
    add(site, "a.csv", game("9901", "1-0", "9904", "1"))
    site.post("2026-01/remove", name="a.csv")
    site.press(site.get("2026-01/event", address="b.csv"), "February 2026")
    assert "add-game" in Path("club/2026-02/answers.csv").read_text(encoding="utf-8")
    assert run_cli("publish", "club").exit_code == 0
    assert ratings_in(public_list("2026-02")) == club.reference_ratings(EVENT)


def test_a_missing_game_of_a_dated_league_has_a_day_within_it(site):
    rows = ["Type,Date,White ID,Result,Black ID", "standard,2025-12-01,9901,1-0,9902"]
    site.add("2026-01", "\n".join([*rows, "standard,2025-12-20,9903,1-0,9904"]))
    assert 'name="day"' in site.get("2026-01/add-game", address="games.csv")
    missing = game("9905", "1-0", "9906")
    assert add(site, "games.csv", missing, day="2025-11-09")["code"] == "typed-unusable"
    add(site, "games.csv", missing, day="2025-12-09")
    assert "2025-12-09" in Path("club/2026-01/answers.csv").read_text(encoding="utf-8")


class Typist:
    """Works a page by its keys alone, never waits for it, and counts the keystrokes."""

    def __init__(self, page):
        self.page = page
        self.keystrokes = 0

    def keys(self, *texts):
        """A text in capitals and small letters, such as `Enter`, is one key."""
        for text in texts:
            is_key = text in (
                "Enter",
                "ArrowUp",
                "ArrowDown",
                "PageDown",
                "Delete",
                "Escape",
                "Tab",
            )
            (self.page.keyboard.press if is_key else self.page.keyboard.type)(text)
            self.keystrokes += 1 if is_key else len(text)

    def tab_to(self, label):
        for _ in range(100):
            if self.page.evaluate("document.activeElement.textContent").strip() == label:
                return self.keys("Enter")
            self.keys("Tab")
        raise AssertionError(f"Tab does not reach {label}.")

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()


@slow.browser_details
def test_twenty_games_from_the_keyboard_alone(site, page):
    texts = {"1": "bil", "2": "isik", "3": "ÖZT", "4": "eren", "5": "cer", "6": "gun", "7": "umu"}
    keys = {"1-0": "1", "0-1": "0", "1/2-1/2": "="}
    rounds = ["14 52 36", "31 27 45", "12 73 64", "61 23 57", "15 47 26", "71 42 53", "67 34"]
    games = [
        Game(number, f"990{pair[0]}", f"990{pair[1]}", list(keys)[int(pair) % 3])
        for number, pairs in enumerate(rounds, 1)
        for pair in pairs.split()
    ]
    typist = Typist(page)
    with running_app("club") as address:
        page.goto(address)
        page.goto(f"{page.url}2026-01/")
        typist.tab_to("Type in games")
        page.wait_for_selector("input[name=event]:focus")
        typist.keystrokes = 0
        typist.keys("Salı Akşamı", "Enter", "12122025", *["Enter"] * 5)
        for position, typed_game in enumerate(games):
            if not position or typed_game.round != games[position - 1].round:
                typist.keys("PageDown")
            typist.keys(texts[typed_game.white[-1]], "Enter", texts[typed_game.black[-1]], "Enter")
            typist.keys(keys[typed_game.result])
        print(f"{len(games)} games took {typist.keystrokes} keystrokes")
        assert len(games) == 20
        assert typist.keystrokes < 250

        # Neither a name that fits two people nor one that fits nobody is taken.
        typist.keys("PageDown", "kaya", "Enter")
        typist.sees("Nobody is chosen yet")
        typist.keys(" erem", "ArrowDown", "Enter")
        typist.sees("Nobody has this name")
        typist.keys("ArrowUp", "Enter", "15", "Enter")
        typist.sees("Type a year from")
        typist.keys("2015", "Enter", "erem", "Enter")
        typist.sees("cannot have both White and Black")
        typist.keys("bil", "Enter", "+", "erem", "Enter", "uf")
        typist.sees("Kaya Erem has a game in round 8 already")
        typist.sees("Games saved: 21")
        check_layout(page, "typing")

        page.reload()
        typist.keys("u", "Enter", "1")
        typist.sees("If it is right as it is")
        typist.keys("Escape", "ArrowDown", "Delete", "ArrowDown", "0")
        games[-1].result = "0-1"
        typist.tab_to("Done")
        typist.sees("20 games")

        site.add("2026-01", "Event,Type,White ID,Result,Black ID\nCup,standard,9901,1-0,9902")
        page.goto(f"{page.url}event?address=games.csv")
        typist.tab_to("Add a missing game")
        page.wait_for_selector("#round:focus")
        typist.keys("Enter", "ufuk", "Enter", "bil", "Enter")
        check_layout(page, "missing-game")
        typist.keys("1")
        typist.sees("The game is added")
        check_layout(page, "added-game")

    cup = Event(
        "Cup", "standard", None, [Game(1, "9901", "9902", "1-0"), Game(2, "9906", "9901", "1-0")]
    )
    typed_event = Event("Salı Akşamı", "standard", date(2025, 12, 12), games)
    assert published_ratings(site) == club.reference_ratings(cup, typed_event)
