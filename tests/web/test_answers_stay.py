"""An answer goes on meaning what the officer saw, whatever is done next."""

import html
import io
import re
import shutil
from pathlib import Path

import pytest

from processor.web import tasks
from tests.support.club_model import opening_list_csv
from tests.support.pages import make_zip
from tests.support.running import read_csv, run_cli, write_file
from tests.web.test_pages import Site, status

HEAD = "event,type,start,round,white,black,result\n"
NAMES = ["Arslan Deniz", "Bulut Kemal", "Cengiz Melis", "Duman Orhan"]
PAIRS = [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(tasks, "_PATIENCE", 120)
    assert (
        run_cli(
            "init", "club", "--list", f"2025-12={write_file('list.csv', opening_list_csv())}"
        ).exit_code
        == 0
    )
    Path("club/2026-01").mkdir()
    return Site("club")


def league(results="111111", name="League", kind="standard", start="2025-12-06"):
    words = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
    return HEAD + "\n".join(
        f"{name},{kind},{start},{at // 2 + 1},{NAMES[white]},{NAMES[black]},{words[result]}"
        for at, ((white, black), result) in enumerate(zip(PAIRS, results, strict=False))
    )


def press(site, page, words, nth=0, **typed):
    """Sends the form of the button that has these words."""
    found = []
    page = re.sub(
        r'<input type="checkbox"[^>]*"yes">', "", page
    )  # one that is not ticked is not sent
    for action, body in re.findall(
        r'<form [^>]*method="post" action="([^"]*)"[^>]*>(.*?)</form>', page, re.DOTALL
    ):
        for marks, label in re.findall(r"<button([^>]*)>(.*?)</button>", body, re.DOTALL):
            if words in html.unescape(label):
                found.append(
                    (
                        action,
                        re.findall(
                            r'name="([\w-]+)" value="([^"]*)"', body.split("<button")[0] + marks
                        ),
                    )
                )
    action, fields = found[nth]
    form = {name: html.unescape(value) for name, value in fields} | typed
    return site.post(action.removeprefix(site.root), **form)


def games_page(site, address="games.csv", month="2026-01", **query):
    return site.get(f"{month}/event", address=address, view="games", **query)


def scores(site, month="2026-01"):
    """Publishes the month, and returns its ratings."""
    assert "is published" in site.publish(month)
    return {row["id"]: int(row["rating"]) for row in read_csv(f"club/public/ratings-{month}.csv")}


def as_if(content):
    """Returns January's ratings from a file that needs no answers."""
    assert (
        run_cli(
            "rate",
            write_file("plain.csv", content),
            "--list",
            "list.csv",
            "--period",
            "2026-01",
            "--csv",
            "plain",
        ).exit_code
        == 0
    )
    return {row["id"]: int(row["rating"]) for row in read_csv("plain/list.csv")}


def test_a_result_outlives_the_question_about_its_player(site):
    site.add("2026-01", league().replace("Arslan Deniz", "Arslan Denz"))
    press(site, games_page(site, game=0), "0-1")
    press(site, site.get("2026-01/questions"), "This player")
    sentence = (
        "Round 1 of “League” (games.csv): Arslan, Deniz - Bulut, Kemal ended 0-1. The file has 1-0."
    )
    assert sentence in site.get("2026-01/questions")
    assert "changed by you; the file has 1-0" in games_page(site)
    assert re.findall(r"(\w\d)\*</mark>", site.get("2026-01/event", address="games.csv")) == [
        "w0",
        "b1",
    ]
    assert scores(site) == as_if(league("011111"))


@pytest.mark.parametrize("changed", ["games.csv", "games (2).csv"])
def test_a_result_outranks_both_copies(site, changed):
    site.add("2026-01", league())
    site.add("2026-01", league("11111="))
    press(site, games_page(site, changed, q="Arslan Bulut"), "0-1")
    page = site.get("2026-01/questions")
    assert "The same; games (2).csv is right <span" in page
    assert "The same; games.csv is right</button>" in page
    press(site, page, "(likeliest)")
    assert scores(site) == as_if(league("01111="))


def test_a_result_stays_when_the_copy_that_it_was_given_in_is_removed(site):
    site.add("2026-01", league())
    press(site, games_page(site, game=0), "0-1")
    site.add("2026-01", league("11111="))
    assert "stay changed in the other copy" in site.post("2026-01/remove", name="games.csv")
    assert scores(site) == as_if(league("01111="))


@pytest.mark.parametrize("removed", ["games.csv", "games (2).csv"])
def test_a_result_stays_when_a_copy_is_removed_before_its_player_is_known(site, removed):
    for results in ("111111", "11111="):
        site.add("2026-01", league(results).replace("Arslan Deniz", "Arslan Denz"))
    press(site, games_page(site, removed, q="Arslan Bulut"), "0-1")
    assert "stay changed in the other copy" in site.post("2026-01/remove", name=removed)
    press(site, site.get("2026-01/questions"), "This player")
    assert scores(site) == as_if(league("01111=" if removed == "games.csv" else "011111"))


def test_a_result_follows_a_name_that_the_arbiter_has_respelt(site):
    site.add("2026-01", league().replace("Bulut Kemal", "Bulut Kemel"))
    press(site, games_page(site, game=0), "0-1")
    site.post("2026-01/replace", name="games.csv", file=(io.BytesIO(league().encode()), "new.csv"))
    assert scores(site) == as_if(league("011111"))


def games_rated(site, month):
    """Publishes the month, and returns how many games the league's players have."""
    assert "is published" in site.publish(month)
    return {
        int(row["games"])
        for row in read_csv(f"club/public/ratings-{month}.csv")
        if int(row["id"]) <= len(NAMES)
    }


def test_an_answer_about_an_earlier_list_does_not_say_that_two_copies_are_two_events(site):
    site.add("2026-01", league())
    scores(site)
    for results in ("11111=", "111110"):
        site.add("2026-02", league(results))
    for _ in range(2):
        press(
            site,
            site.get("2026-02/questions").partition("sent again with changes")[2],
            "Separate; rate both",
        )
    press(site, site.get("2026-02/questions"), "games (2).csv is right")
    assert games_rated(site, "2026-02") == {3}


def test_an_answer_about_pasted_rows_does_not_say_that_two_copies_are_two_events(site):
    for results in ("11111=", "111110"):
        site.add("2026-01", league(results) + "\n" + league(results).removeprefix(HEAD))
        press(
            site, site.get("2026-01/questions").partition("pasted twice?")[2], "Separate; rate both"
        )
    press(site, site.get("2026-01/questions"), "games (2).csv is right")
    assert games_rated(site, "2026-01") == {6}


def test_a_result_does_not_reach_an_event_that_is_only_alike(site):
    site.add("2026-01", league("1=====", "Cup"), "cup.csv")
    site.add("2026-01", league("1=====", "Evening", start="2025-12-13"), "evening.csv")
    press(site, games_page(site, "evening.csv", q="Arslan Bulut"), "0-1")
    site.post("2026-01/answer", kind="leave-out-event", event="evening.csv", reason="Friendly")
    assert scores(site) == as_if(league("1====="))


@pytest.mark.parametrize("changed", ["a.csv", "b.csv", "c.csv"])
def test_a_result_reaches_the_last_of_three_copies(site, changed):
    for name, results in (("a.csv", "111111"), ("b.csv", "11111="), ("c.csv", "111110")):
        site.add("2026-01", league(results), name)
    press(site, games_page(site, changed, q="Arslan Bulut"), "0-1")
    while "(likeliest)" in (page := site.get("2026-01/questions")):
        press(site, page, "(likeliest)")
    assert scores(site) == as_if(league("011110"))


def test_the_later_upload_is_the_likelier_and_a_third_is_asked_about_too(site):
    for name, results in (("c.csv", "111111"), ("b.csv", "11111="), ("a.csv", "111110")):
        site.add("2026-01", league(results), name)
        while "(likeliest)" in (page := site.get("2026-01/questions")):
            press(site, page, "(likeliest)")
    assert scores(site) == as_if(league("111110"))


def test_a_result_outranks_next_months_league(site):
    site.add("2026-01", league("1111"))
    press(site, games_page(site, game=0), "0-1")
    january = scores(site)
    site.add("2026-02", league())
    assert "There are no open questions" in site.get("2026-02/questions")
    assert "Yours stays" in site.get("2026-02/review")
    assert "2 / 6" in site.get("2026-02/review")
    assert january == as_if(league("0111"))


def test_a_result_changed_in_the_later_sending_corrects_the_earlier_list(site):
    site.add("2026-01", league("1111"))
    site.publish("2026-01")
    site.add("2026-02", league())
    press(site, games_page(site, month="2026-02", game=0), "0-1")
    press(
        site,
        press(site, site.get("2026-02/questions"), "Correct the earlier list"),
        "Confirm the correction",
    )
    assert {
        row["id"]: int(row["rating"]) for row in read_csv("club/public/ratings-2026-01.csv")
    } == as_if(league("0111"))
    assert "There are no open questions" in site.get("2026-02/questions")


@pytest.mark.parametrize("second", ["Bulut Kemal,Arslan Deniz", "Arslan Deniz,Bulut Kemal"])
def test_each_game_of_a_double_round_robin_is_its_own(site, second):
    def content(*results):
        pairs = ["Arslan Deniz,Bulut Kemal", second, "Arslan Deniz,Cengiz Melis"]
        return HEAD + "\n".join(
            f"Duel,standard,2025-12-06,,{pair},{result}"
            for pair, result in zip(pairs, results, strict=True)
            if result
        )

    site.add("2026-01", content("1-0", "0-1", "1-0"))
    press(site, games_page(site, game=1), "½-½")
    press(site, games_page(site, game=0), "Leave the game out", reason="Appeal")
    assert scores(site) == as_if(content("", "1/2-1/2", "1-0"))


def test_an_answer_keeps_to_its_file_and_its_event(site):
    site.add("2026-01", league(name="Winter Cup", kind=""), "crosstable.csv")
    site.post("2026-01/answer", kind="type", event="Winter Cup", value="rapid")
    site.post("2026-01/answer", kind="leave-out-event", event="crosstable.csv", reason="Appeal")
    other = league("0=0=0=", name="Winter Cup", start="2025-12-20").replace(
        "Duman Orhan", "Fidan Rauf"
    )
    site.add("2026-01", make_zip({"crosstable.csv": other.encode()}), "mail.zip")
    assert scores(site) == as_if(other)


def test_an_answer_that_no_longer_fits_stops_the_month_until_it_is_undone(site):
    site.add("2026-01", league())
    press(site, games_page(site, game=0), "0-1")
    other = league(name="Another Cup")
    site.post("2026-01/replace", name="games.csv", file=(io.BytesIO(other.encode()), "new.csv"))
    assert "cannot be made yet" in site.get("2026-01/review")
    press(site, site.get("2026-01/questions"), "Undo this answer")
    assert scores(site) == as_if(other)


def test_a_game_is_found_by_its_players(site):
    site.add("2026-01", league())
    assert site.get("2026-01/games", q="ARSLAN duman").count("<summary>Change") == 1
    assert "No games match" in site.get("2026-01/games", q="Fidan")


def test_saved_is_said_only_when_something_was(site):
    site.add(
        "2026-01",
        league().replace("event,", "time control,event,", 1).replace("League,", "90+30,League,"),
    )
    form = {
        "event": "games.csv",
        "was-start": "2025-12-06",
        "start": "2025-12-06",
        "was-time-control": "90+30",
    }
    assert "Nothing was changed" in site.post("2026-01/event", **form, **{"time-control": "90+30"})
    assert "cannot be left blank" in site.post(
        "2026-01/event", **form | {"start": "", "time-control": "90+30"}
    )
    assert "Saved." in site.post("2026-01/event", **form, **{"time-control": ""})
    assert "is not known. The file has 90+30." in site.get("2026-01/questions")
    site.publish("2026-01")
    assert "Nothing was changed" in press(site, site.get("player", id="1"), "Save")
    assert "Saved" in press(site, site.get("player", id="1"), "Save", birth_year="")
    said = press(site, site.get("correction"), "Confirm the correction")
    assert "no notice to send out" in said
    assert 'name="birth_year" value=""' in site.get("player", id="1")


def test_a_merge_survives_an_old_form_and_is_undone_exactly(site):
    site.add("2026-01", league() + "\nLeague,standard,2025-12-06,4,Zorlu Bora,Bulut Kemal,1-0")
    press(site, games_page(site, game=6), "0-1")
    before = scores(site)
    child = re.search(r"id=(L\d+)", site.get("players", q="zorlu"))[1]
    press(
        site, site.get("player", id=child), "Save", hidden="yes", club="Martı SK", since="2026-02"
    )
    register = Path("club/players.csv").read_bytes()
    old_form = site.get("player", id="1")
    press(site, site.get("merge", keep="1", drop=child), "Merge them")
    assert "Nothing was changed" in press(site, old_form, "Save")
    assert "1" not in {row["id"] for row in read_csv("club/public/ratings-2026-01.csv")}
    page = site.get("unmerge", keep="1", drop=child)
    assert "hidden only through this merge" in page
    press(site, page, "Make them two again")
    assert Path("club/players.csv").read_bytes() == register
    assert {
        row["id"]: int(row["rating"]) for row in read_csv("club/public/ratings-2026-01.csv")
    } == before
    assert [
        path for path in Path("club/public").rglob("*.js") if b"Zorlu" in path.read_bytes()
    ] == []


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_rename_that_is_put_back_leaves_no_alias(site, is_confirmed):
    site.publish("2026-01")
    for name in ("Bulut, Deniz", "Arslan, Deniz"):
        press(site, site.get("player", id="1"), "Save", name=name)
        if is_confirmed:
            press(site, site.get("correction"), "Confirm the correction")
    assert [row["aliases"] for row in read_csv("club/players.csv") if row["aliases"]] == []
    assert status()["changed"] == []


def test_a_question_in_the_rules_preview_can_be_answered(site, demo):
    site = Site(shutil.copytree(demo, "demo"))
    fields = re.findall(r'<input [^>]*name="([\w.]+)" value="([^"]*)"', site.get("rules"))
    chosen = [("first_rating.method", "dp"), ("floor.below", "drop"), ("printed_rating", "fide")]
    query = [
        (name, "1000" if name == "floor.rating" else html.unescape(value)) for name, value in fields
    ] + chosen
    page = site.client.get(site.root + "rules", query_string=query).text
    assert "card question" in page
    press(site, page, "(likeliest)")
    assert "Who moves" in site.client.get(site.root + "rules", query_string=query).text
