"""An answer goes on meaning what the officer saw, whatever is done next."""

import html
import re
import shutil
from pathlib import Path

import pytest

from tests.support import slow
from tests.support.club_model import opening_list_csv
from tests.support.pages import make_zip
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import club_status, public_list, ratings_in
from tests.web.site_client import Site

HEADER = "event,type,start,round,white,black,result\n"
NAMES = ["Arslan Deniz", "Bulut Kemal", "Cengiz Melis", "Duman Orhan"]
PAIRINGS = [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)]
RESULTS_BY_SYMBOL = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}


def new_club():
    """Makes a federation with an opening list and an empty January, and returns its pages."""
    write_file("list.csv", opening_list_csv())
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    Path("club/2026-01").mkdir()
    return Site("club")


@pytest.fixture
def site():
    return new_club()


def league(results="111111", name="League", rating_type="standard", start="2025-12-06"):
    """Returns the CSV text of a round robin of four players, with two games a round.

    Each character of `results` is White's result in one game. Fewer than six leave it unfinished.
    """
    rows = []
    for game, symbol in enumerate(results):
        white, black = PAIRINGS[game]
        round_number = game // 2 + 1
        players = f"{NAMES[white]},{NAMES[black]}"
        result = RESULTS_BY_SYMBOL[symbol]
        rows.append(f"{name},{rating_type},{start},{round_number},{players},{result}")
    return HEADER + "\n".join(rows)


def games_page(site, address="games.csv", month="2026-01", **query):
    return site.get(f"{month}/event", address=address, view="games", **query)


def public_ratings(month):
    return ratings_in(public_list(month))


def publish_ratings(site, month="2026-01"):
    """Publishes the month, and returns its ratings by player ID."""
    assert "is published" in site.publish(month)
    return public_ratings(month)


def publish_game_counts(site, month):
    """Publishes the month, and returns the different numbers of games of the league's players."""
    assert "is published" in site.publish(month)
    return {int(row["games"]) for row in public_list(month) if int(row["id"]) <= len(NAMES)}


def ratings_from(games):
    """Returns the ratings that January would have from CSV text that needs no answers."""
    options = ["--list", "list.csv", "--period", "2026-01", "--csv", "plain"]
    assert run_cli("rate", write_file("plain.csv", games), *options).exit_code == 0
    return ratings_in(read_csv("plain/list.csv"))


def accept_the_likeliest_answers(site):
    while "(likeliest)" in (page := site.get("2026-01/questions")):
        site.press(page, "(likeliest)")


def test_a_result_outlives_the_question_about_its_player(site):
    site.add("2026-01", league().replace("Arslan Deniz", "Arslan Denz"))
    site.press(games_page(site, game=0), "0-1")
    site.press(site.get("2026-01/questions"), "This player")
    sentence = (
        "Round 1 of “League” (games.csv): Arslan, Deniz - Bulut, Kemal ended 0-1. The file has 1-0."
    )
    assert sentence in site.get("2026-01/questions")
    assert "changed by you; the file has 1-0" in games_page(site)
    crosstable = site.get("2026-01/event", address="games.csv")
    marked_cells = re.findall(r"(\w\d)\*</mark>", crosstable)
    assert marked_cells == ["w0", "b1"]
    assert publish_ratings(site) == ratings_from(league("011111"))


@pytest.mark.parametrize("changed_file", slow.after_the_first(["games.csv", "games (2).csv"]))
def test_a_result_outranks_both_copies(site, changed_file):
    site.add("2026-01", league())
    site.add("2026-01", league("11111="))
    site.press(games_page(site, changed_file, q="Arslan Bulut"), "0-1")
    page = site.get("2026-01/questions")
    assert "The same; games (2).csv is right <span" in page
    assert "The same; games.csv is right</button>" in page
    site.press(page, "(likeliest)")
    assert publish_ratings(site) == ratings_from(league("01111="))


@slow.further_scenario
def test_a_result_stays_when_the_copy_that_it_was_given_in_is_removed(site):
    site.add("2026-01", league())
    site.press(games_page(site, game=0), "0-1")
    site.add("2026-01", league("11111="))
    assert "stay changed in the other copy" in site.post("2026-01/remove", name="games.csv")
    assert publish_ratings(site) == ratings_from(league("01111="))


@slow.further_scenario
@pytest.mark.parametrize(
    ("removed_file", "expected_results"), [("games.csv", "01111="), ("games (2).csv", "011111")]
)
def test_a_result_stays_when_a_copy_is_removed_before_its_player_is_known(
    site, removed_file, expected_results
):
    for results in ("111111", "11111="):
        site.add("2026-01", league(results).replace("Arslan Deniz", "Arslan Denz"))
    site.press(games_page(site, removed_file, q="Arslan Bulut"), "0-1")
    assert "stay changed in the other copy" in site.post("2026-01/remove", name=removed_file)
    site.press(site.get("2026-01/questions"), "This player")
    assert publish_ratings(site) == ratings_from(league(expected_results))


@slow.further_scenario
def test_a_result_follows_a_name_that_the_arbiter_has_respelt(site):
    site.add("2026-01", league().replace("Bulut Kemal", "Bulut Kemel"))
    site.press(games_page(site, game=0), "0-1")
    site.replace("2026-01", "games.csv", league())
    assert publish_ratings(site) == ratings_from(league("011111"))


@slow.further_scenario
def test_an_answer_about_an_earlier_list_does_not_say_that_two_copies_are_two_events(site):
    site.add("2026-01", league())
    publish_ratings(site)
    for results in ("11111=", "111110"):
        site.add("2026-02", league(results))
    for _ in range(2):
        _, _, question = site.get("2026-02/questions").partition("sent again with changes")
        site.press(question, "Separate; rate both")
    site.press(site.get("2026-02/questions"), "games (2).csv is right")
    assert publish_game_counts(site, "2026-02") == {3}


@slow.further_scenario
def test_an_answer_about_pasted_rows_does_not_say_that_two_copies_are_two_events(site):
    for results in ("11111=", "111110"):
        site.add("2026-01", league(results) + "\n" + league(results).removeprefix(HEADER))
        _, _, question = site.get("2026-01/questions").partition("pasted twice?")
        site.press(question, "Separate; rate both")
    site.press(site.get("2026-01/questions"), "games (2).csv is right")
    assert publish_game_counts(site, "2026-01") == {6}


@slow.further_scenario
def test_a_result_does_not_reach_an_event_that_is_only_alike(site):
    site.add("2026-01", league("1=====", "Cup"), "cup.csv")
    site.add("2026-01", league("1=====", "Evening", start="2025-12-13"), "evening.csv")
    site.press(games_page(site, "evening.csv", q="Arslan Bulut"), "0-1")
    site.post("2026-01/answer", kind="leave-out-event", event="evening.csv", reason="Friendly")
    assert publish_ratings(site) == ratings_from(league("1====="))


@slow.further_scenario
@pytest.mark.parametrize("changed_file", ["a.csv", "b.csv", "c.csv"])
def test_a_result_reaches_the_last_of_three_copies(site, changed_file):
    for name, results in (("a.csv", "111111"), ("b.csv", "11111="), ("c.csv", "111110")):
        site.add("2026-01", league(results), name)
    site.press(games_page(site, changed_file, q="Arslan Bulut"), "0-1")
    accept_the_likeliest_answers(site)
    assert publish_ratings(site) == ratings_from(league("011110"))


@slow.further_scenario
def test_the_later_upload_is_the_likelier_and_a_third_is_asked_about_too(site):
    for name, results in (("c.csv", "111111"), ("b.csv", "11111="), ("a.csv", "111110")):
        site.add("2026-01", league(results), name)
        accept_the_likeliest_answers(site)
    assert publish_ratings(site) == ratings_from(league("111110"))


def test_a_result_outranks_next_months_league(site):
    site.add("2026-01", league("1111"))
    site.press(games_page(site, game=0), "0-1")
    january_ratings = publish_ratings(site)
    site.add("2026-02", league())
    assert "There are no open questions" in site.get("2026-02/questions")
    assert "Yours stays" in site.get("2026-02/review")
    assert "2 / 6" in site.get("2026-02/review")
    assert january_ratings == ratings_from(league("0111"))


@slow.many_months
def test_a_result_changed_in_the_later_submission_corrects_the_earlier_list(site):
    site.add("2026-01", league("1111"))
    site.publish("2026-01")
    site.add("2026-02", league())
    site.press(games_page(site, month="2026-02", game=0), "0-1")
    correction_page = site.press(site.get("2026-02/questions"), "Correct the earlier list")
    site.press(correction_page, "Confirm the correction")
    assert public_ratings("2026-01") == ratings_from(league("0111"))
    assert "There are no open questions" in site.get("2026-02/questions")


@slow.further_scenario
@pytest.mark.parametrize("second_pair", ["Bulut Kemal,Arslan Deniz", "Arslan Deniz,Bulut Kemal"])
def test_each_game_of_a_double_round_robin_is_answered_apart(site, second_pair):
    def duel(*results):
        """Returns the event's CSV text, without the games whose result is blank."""
        pairs = ["Arslan Deniz,Bulut Kemal", second_pair, "Arslan Deniz,Cengiz Melis"]
        return HEADER + "\n".join(
            f"Duel,standard,2025-12-06,,{pair},{result}"
            for pair, result in zip(pairs, results, strict=True)
            if result
        )

    site.add("2026-01", duel("1-0", "0-1", "1-0"))
    site.press(games_page(site, game=1), "½-½")
    site.press(games_page(site, game=0), "Leave the game out", reason="Appeal")
    assert publish_ratings(site) == ratings_from(duel("", "1/2-1/2", "1-0"))


@slow.further_scenario
def test_an_answer_keeps_to_its_file_and_its_event(site):
    site.add("2026-01", league(name="Winter Cup", rating_type=""), "crosstable.csv")
    site.post("2026-01/answer", kind="type", event="Winter Cup", value="rapid")
    site.post("2026-01/answer", kind="leave-out-event", event="crosstable.csv", reason="Appeal")
    namesake = league("0=0=0=", name="Winter Cup", start="2025-12-20")
    namesake = namesake.replace("Duman Orhan", "Fidan Rauf")
    site.add("2026-01", make_zip({"crosstable.csv": namesake.encode()}), "mail.zip")
    assert publish_ratings(site) == ratings_from(namesake)


def test_an_answer_that_no_longer_fits_stops_the_month_until_it_is_undone(site):
    site.add("2026-01", league())
    site.press(games_page(site, game=0), "0-1")
    another_cup = league(name="Another Cup")
    site.replace("2026-01", "games.csv", another_cup)
    assert "cannot be made yet" in site.get("2026-01/review")
    site.press(site.get("2026-01/questions"), "Undo this answer")
    assert publish_ratings(site) == ratings_from(another_cup)


def test_a_game_is_found_by_its_players(site):
    site.add("2026-01", league())
    assert site.get("2026-01/games", q="ARSLAN duman").count("<summary>Change") == 1
    assert "No games match" in site.get("2026-01/games", q="Fidan")


@slow.further_scenario
def test_the_app_says_saved_only_when_something_was_saved(site):
    def save_event(start, time_control):
        old_values = {"was-start": "2025-12-06", "was-time-control": "90+30"}
        new_values = {"start": start, "time-control": time_control}
        return site.post("2026-01/event", event="games.csv", **old_values, **new_values)

    games = league().replace("event,", "time control,event,", 1).replace("League,", "90+30,League,")
    site.add("2026-01", games)
    assert "Nothing was changed" in save_event(start="2025-12-06", time_control="90+30")
    assert "cannot be left blank" in save_event(start="", time_control="90+30")
    assert "Saved." in save_event(start="2025-12-06", time_control="")
    assert "is not known. The file has 90+30." in site.get("2026-01/questions")

    site.publish("2026-01")
    assert "Nothing was changed" in site.press(site.get("player", id="1"), "Save")
    assert "Saved" in site.press(site.get("player", id="1"), "Save", birth_year="")
    assert "no notice to send out" in site.press(site.get("correction"), "Confirm the correction")
    assert 'name="birth_year" value=""' in site.get("player", id="1")


@slow.many_months
def test_a_merge_survives_an_old_form_and_is_undone_exactly(site):
    site.add("2026-01", league() + "\nLeague,standard,2025-12-06,4,Zorlu Bora,Bulut Kemal,1-0")
    site.press(games_page(site, game=6), "0-1")
    ratings_before = publish_ratings(site)
    newcomer_id = re.search(r"id=(L\d+)", site.get("players", q="zorlu"))[1]
    newcomer_page = site.get("player", id=newcomer_id)
    site.press(newcomer_page, "Save", hidden="yes", club="Martı SK", since="2026-02")
    register_before = Path("club/players.csv").read_bytes()

    old_form = site.get("player", id="1")
    site.press(site.get("merge", keep="1", drop=newcomer_id), "Merge them")
    assert "Nothing was changed" in site.press(old_form, "Save")
    assert "1" not in public_ratings("2026-01")

    unmerge_page = site.get("unmerge", keep="1", drop=newcomer_id)
    assert "hidden only through this merge" in unmerge_page
    site.press(unmerge_page, "Make them two again")
    assert Path("club/players.csv").read_bytes() == register_before
    assert public_ratings("2026-01") == ratings_before
    scripts = Path("club/public").rglob("*.js")
    assert [path for path in scripts if b"Zorlu" in path.read_bytes()] == []


@slow.many_months
@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_rename_that_is_put_back_leaves_no_alias(site, is_confirmed):
    site.publish("2026-01")
    for name in ("Bulut, Deniz", "Arslan, Deniz"):
        site.press(site.get("player", id="1"), "Save", name=name)
        if is_confirmed:
            site.press(site.get("correction"), "Confirm the correction")
    assert [row["aliases"] for row in read_csv("club/players.csv") if row["aliases"]] == []
    assert club_status()["changed"] == []


@slow.many_months
def test_a_question_in_the_rules_preview_can_be_answered(demo):
    site = Site(shutil.copytree(demo, "demo"))
    inputs = re.findall(r'<input [^>]*name="([\w.]+)" value="([^"]*)"', site.get("rules"))
    query = [
        (name, "1000" if name == "floor.rating" else html.unescape(value)) for name, value in inputs
    ]
    query += [("first_rating.method", "dp"), ("floor.below", "drop"), ("printed_rating", "fide")]
    page = site.client.get(site.root + "rules", query_string=query).text
    assert "card question" in page
    site.press(page, "This player")
    assert "Who moves" in site.client.get(site.root + "rules", query_string=query).text
