"""Splitting a player gives what the reference gives for the true players. All are invented."""

import html
import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from tests.support import slow
from tests.support.reference import (
    TYPES,
    Event,
    Game,
    ListEntry,
    ReferenceFederation,
    ReferenceTrackRecord,
    month_index,
)
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import club_status, public_list, ratings_in
from tests.web.site_client import Site

LISTED = {
    "1": ("Arslan Deniz", 1750),
    "2": ("Bulut Kemal", 1980),
    "3": ("Cengiz Melis", 1710),
    "4": ("Duman Orhan", 1830),
    "5": ("Erdem Selin", 1660),
    "7": ("Demir Ali", 1800),
    "8": ("Demir Veli", 1600),
}
RESULTS = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
JAN, FEB, MAR = "2026-01", "2026-02", "2026-03"


class Gauntlet(NamedTuple):
    """One row of a file, against players 1 to 5."""

    month: str
    event: str
    results: str
    name: str
    id: str = ""
    rating: str = ""

    @property
    def start(self):
        days = {JAN: date(2025, 12, 6), FEB: date(2026, 1, 10), MAR: date(2026, 2, 7)}
        return days[self.month].replace(day=len(self.event))

    def write(self):
        lines = ["event,type,start,round,white,white_id,white_rating,black,black_id,result"]
        for number, result in enumerate(self.results, 1):
            white = f"{self.name},{self.id},{self.rating}"
            black = f"{LISTED[str(number)][0]},{number}"
            lines.append(
                f"{self.event},standard,{self.start},{number},{white},{black},{RESULTS[result]}"
            )
        write_file(f"club/{self.month}/{self.event}.csv", "\n".join(lines))


def new_club(*published, register=""):
    rows = [f"{key},{name},{rating},20,50,{rating}" for key, (name, rating) in LISTED.items()]
    write_file("list.csv", "\n".join(["id,name,rating,k,total_games,peak", *rows]))
    run_cli("init", "club", "--list", "2025-12=list.csv", "--type", "standard")
    if register:
        write_file("club/players.csv", register)
    for gauntlet in published:
        gauntlet.write()
    result = run_cli("publish", "club")
    assert result.exit_code == 0, result.output
    return Site("club")


def true_ratings(ids_by_gauntlet, last_month):
    """Returns the reference's ratings, if each gauntlet was played by the given ID."""
    opening = month_index(2025, 12)
    federation = ReferenceFederation(dict.fromkeys([*LISTED, *ids_by_gauntlet.values()], 0))
    for rating_type in TYPES:
        federation.lists[rating_type][opening] = {}
    for key, (_, rating) in LISTED.items():
        federation.lists["standard"][opening][key] = ListEntry(rating, 20)
        federation.track_records["standard"][key] = ReferenceTrackRecord(
            total_games=50, peak=rating, last_game_month=opening
        )
    for period, month in enumerate((JAN, FEB, MAR), opening + 1):
        events = []
        for gauntlet, player in ids_by_gauntlet.items():
            results = enumerate(gauntlet.results, 1)
            games = [Game(turn, player, str(turn), RESULTS[result]) for turn, result in results]
            if gauntlet.month == month:
                events.append(Event(gauntlet.event, "standard", gauntlet.start, games))
        federation.rate(period, events)
        if month == last_month:
            return {
                key: entry.rating for key, entry in federation.lists["standard"][period].items()
            }
    raise AssertionError(last_month)


def ratings(month):
    return ratings_in(public_list(month))


def folder_content():
    paths = (path for path in Path("club").rglob("*") if ".cache" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


def preview(site, player_id, *gauntlets, **typed):
    ticks = re.findall(
        r'name="event" value="(\w+)".*?<span>([^\n]+)', site.get("split", id=player_id), re.S
    )
    events = [key for key, name in ticks if name in [gauntlet.event for gauntlet in gauntlets]]
    assert len(events) == len(gauntlets)
    return html.unescape(site.get("split/preview", id=player_id, event=events, **typed))


def confirm(site, page):
    events = re.findall(r'name="event" value="(\w+)"', page)
    done = site.press(page, "Split them", event=list(dict.fromkeys(events)))
    assert "two players now" in done
    assert club_status()["changed"] == []
    return done


def undo(site, page):
    address = html.unescape(re.search(r'href="[^"]*/(unsplit\?[^"]*)"', page)[1])
    undo_page = site.client.get(site.root + address).text
    assert "split is undone" in site.press(undo_page, "Give the events back")
    assert club_status()["changed"] == []


def new_id(page):
    return re.search(r"new person, [^(]*\(ID (\w+)\)", page)[1]


@slow.further_scenario
def test_a_namesake_is_split_off_and_given_back():
    cup = Gauntlet(JAN, "Cup", "10=01", "Demir Ali", id="7")
    blitz = Gauntlet(FEB, "Evening", "1101=", "Demir Ali")
    league = Gauntlet(FEB, "League", "0=110", "Demir Ali")
    site = new_club(cup, blitz, league)
    lists_before = [public_list(JAN), public_list(FEB)]
    content_before = folder_content()

    page = preview(site, "7", cup, blitz, name="Demir Ali", birth_year="1970")
    assert "Who moves" in page
    assert folder_content() == content_before
    done = confirm(site, page)
    other = new_id(page)
    for month in (JAN, FEB):
        assert ratings(month) == true_ratings({cup: other, blitz: other, league: "7"}, month)
    assert "Nobody seems" in site.get("duplicates")
    # A page from before the split changes nothing now.
    assert "have changed since" in site.press(page, "Split them")

    # Not even an event of the same name inherits the choice.
    Gauntlet(MAR, "Evening", "00=11", "Demir Ali").write()
    refused = run_cli("publish", "club")
    assert refused.exit_code == 1
    assert other in refused.output

    undo(site, done)
    assert [public_list(JAN), public_list(FEB)] == lists_before
    assert list(Path("club").glob("20*/answers.csv")) == []
    assert read_csv("club/players.csv") == []


@slow.many_months
def test_a_newcomer_keeps_their_number_when_their_first_event_goes():
    first = Gauntlet(JAN, "Cup", "10=01", "Yeni Can")
    second = Gauntlet(FEB, "League", "0=110", "Yeni Can")
    site = new_club(first, second)
    (newcomer,) = ratings(FEB).keys() - LISTED.keys()
    assert "Tick the other events" in preview(site, newcomer, first, second, name="Yeni Can")

    confirm(site, preview(site, newcomer, first, name="Yeni Can", new_id="M1"))
    assert ratings(FEB) == true_ratings({first: "M1", second: newcomer}, FEB)


@slow.many_months
def test_the_id_in_a_row_that_is_split_off_stays_with_the_first_player():
    first = Gauntlet(JAN, "Cup", "10=01", "Yeni Can", id="500")
    second = Gauntlet(FEB, "League", "0=110", "Yeni Can", id="500")
    third = Gauntlet(MAR, "Open", "11=10", "Yeni Can", id="500")
    site = new_club(first, second, third)
    page = preview(site, "500", first, second, name="Yeni Cem")
    confirm(site, page)
    other = new_id(page)
    assert ratings(MAR) == true_ratings({first: other, second: other, third: "500"}, MAR)


@slow.many_months
def test_a_hidden_merged_player_gives_events_to_a_known_person_in_the_open_month_too():
    cup = Gauntlet(JAN, "Cup", "10=01", "Demir Aly", id="70")
    league = Gauntlet(JAN, "League", "0=110", "", id="7")
    site = new_club(cup, league, register="id,hidden,duplicate\n7,yes,\n7,,70")
    list_before = public_list(JAN)
    evening = Gauntlet(FEB, "Evening", "1101=", "Demir Ali")
    evening.write()

    assert "played in “Cup” too" in preview(site, "7", cup, q="Bulut")
    page = preview(site, "7", cup, league, evening, q="veli")
    assert "Demir Veli will be too" in page
    done = confirm(site, page)
    expected = true_ratings({cup: "8", league: "8", evening: "8"}, FEB)
    assert "is published" in site.publish(FEB)
    assert ratings(FEB) == {key: expected[key] for key in "12345"}

    undo(site, done)
    assert public_list(JAN) == list_before
    assert ratings(FEB)["8"] == 1600


@slow.many_months
def test_a_printed_rating_is_asked_about_and_an_overruled_answer_comes_back():
    cup = Gauntlet(JAN, "Cup", "1", "Demir Aly", rating="1800")
    write_file("answers.csv", "decision,name,id\nis,Demir Aly,7")
    Path("club/2026-01").mkdir(parents=True)
    Path("answers.csv").rename("club/2026-01/answers.csv")
    site = new_club(cup)
    list_before = public_list(JAN)

    page = preview(site, "7", cup, name="Demir Aly", new_id="M1")
    assert "prints the rating 1800" in page
    assert "Split them" not in page
    done = confirm(site, preview(site, "7", cup, name="Demir Aly", new_id="M1", rated="M1"))
    # He beat 1750, from 0.57 expected, and so gains 0.43 × 20.
    assert [ratings(JAN)[key] for key in ("M1", "7", "1")] == [1809, 1800, 1741]
    assert [row["decision"] for row in read_csv("club/2026-01/answers.csv")] == ["rated-player"]

    undo(site, done)
    assert public_list(JAN) == list_before


@slow.many_months
def test_a_lasting_answer_does_not_guess_between_the_two():
    write_file("club/2026-01/answers.csv", "decision,name,id\nis,Demir Aly,7")
    cup = Gauntlet(JAN, "Cup", "10", "Demir Aly")
    league = Gauntlet(JAN, "League", "0=", "Demir Aly")
    site = new_club(cup, league)
    confirm(site, preview(site, "7", cup, name="Demir Can", new_id="M1"))
    Gauntlet(FEB, "Open", "11", "Demir Aly").write()
    refused = run_cli("publish", "club")
    assert refused.exit_code == 1
    assert "M1" in refused.output


def test_a_bad_field_keeps_what_was_typed():
    cup = Gauntlet(JAN, "Cup", "10=01", "Demir Ali")
    site = new_club(cup)
    page = preview(site, "7", cup, name="Demir Can", birth_year="19x0", new_id="M1")
    assert "“19x0” cannot be read" in page
    assert re.findall(r'value="(Demir Can|19x0|M1)"', page) == ["Demir Can", "19x0", "M1"]
    assert " checked>" in page
    assert "ID 8 is that of Demir Veli" in preview(site, "7", cup, name="Demir Can", new_id="8")
    assert "Tick the events that were somebody else's." in preview(site, "7", name="Demir Can")
    assert "Nobody else is known" in preview(site, "7", cup, q="Demir Ali")
    assert 'name="other" value="8"' in preview(site, "7", cup, q="el")


def test_a_namesake_in_the_same_list_of_games_keeps_his_own():
    first = Gauntlet(JAN, "Open", "11=01", "Demir Ali", "7")
    second = Gauntlet(FEB, "Evening", "1=011", "Demir Ali", "7")
    namesake = second._replace(results="0=100", id="9")
    site = new_club(first, register="id,name\n9,Demir Ali")
    namesake.write()
    path = Path(f"club/{FEB}/Evening.csv")
    _, *namesakes_lines = path.read_text(encoding="utf-8").splitlines()
    second.write()
    # The namesake's games are in later rounds, since the opponents are the same.
    later_lines = [re.sub(r",(\d),Demir", r",1\1,Demir", line) for line in namesakes_lines]
    write_file(path, path.read_text(encoding="utf-8") + "\n".join(later_lines))
    assert run_cli("publish", "club").exit_code == 0

    confirm(site, preview(site, "7", second, q="veli"))
    assert ratings(FEB) == true_ratings({first: "7", second: "8", namesake: "9"}, FEB)
