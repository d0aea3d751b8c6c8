"""The program gives the figures that FIDE published. See tests/fide_published/README.md."""

from collections import defaultdict

import pandas as pd
import pytest

from tests.support.running import REPO_ROOT, player_row, player_rows, rate, read_csv

FOLDER = REPO_ROOT / "tests" / "fide_published"
# In these cases, FIDE changed the rating after publishing the list.
CORRECTED_LATER = {"M01", "M11", "M17", "M57", "P04"}
# In these, FIDE's rating is one point from what the written rule gives. Nobody knows why.
ONE_POINT_OFF = {"M09", "P02"}


def hundredths(value):
    return round(float(value) * 100)


def ratings_by_month(case, events):
    """Returns the player's rating on each list that the case needs."""
    previous_month = str(pd.Period(case["period"]) - 1)
    ratings = {previous_month: case["previous_rating"]}
    ratings.update(pair.split(":") for pair in case["other_lists"].split())
    if case["case"] in CORRECTED_LATER:
        # FIDE's "Ro" is the rating at which the player played the event.
        ratings.update({event["start"][:7]: event["ro"] for event in events})
    return ratings


def uncapped_rating(printed_rating, player_rating):
    """Returns an opponent's rating, moved beyond the cap if FIDE's star says it was capped."""
    rating = int(printed_rating.rstrip("*"))
    if not printed_rating.endswith("*"):
        return rating
    return max(1400, rating + (7 if rating > player_rating else -7))


@pytest.mark.parametrize("case", read_csv(FOLDER / "periods.csv"), ids=lambda case: case["case"])
def test_a_players_month_equals_fides_calculation(case):
    events = [event for event in read_csv(FOLDER / "events.csv") if event["case"] == case["case"]]
    opponents = []
    game_rows = []
    # A game's surplus is the score less the expected score.
    surpluses_by_event = defaultdict(list)
    for event in events:
        name = event["event"]
        for number, game in enumerate(event["games"].split(), 1):
            printed_rating, score, surplus = game.split(":")
            opponent_id = f"{name}-{number}"
            opponents.append((opponent_id, uncapped_rating(printed_rating, int(event["ro"])), 20))
            game_rows.append((name, event["start"], event["end"], number, "me", opponent_id, score))
            surpluses_by_event[name].append(hundredths(surplus))
    lists = {}
    for month, rating in ratings_by_month(case, events).items():
        players = [("me", rating, case["previous_k"]), *opponents]
        lists[month] = pd.DataFrame(players, columns=["id", "rating", "k"])
    columns = ["event", "start", "end", "round", "white_id", "black_id", "result"]

    report = rate(pd.DataFrame(game_rows, columns=columns), lists, period=case["period"])

    all_games = player_rows(report, "games", "me")
    for event in events:
        games = [game for game in all_games if game["event"] == event["event"]]
        surpluses = [hundredths(game["score"] - game["expected"]) for game in games]
        assert surpluses == surpluses_by_event[event["event"]]
        assert {game["rating"] for game in games} == {int(event["ro"])}
        assert {game["k"] for game in games} == {int(event["k"])}
        assert sum(hundredths(game["change"]) for game in games) == hundredths(event["k_chg"])
    change = player_row(report, "changes", "me")
    assert hundredths(change["change_exact"]) == hundredths(case["total_change_shown"])
    assert change["games"] == int(case["published_games"])
    points_off = abs(change["new_rating"] - int(case["published_rating"]))
    assert points_off == (1 if case["case"] in ONE_POINT_OFF else 0)


def test_a_whole_round_robin_equals_fides_calculation():
    players = read_csv(FOLDER / "round-robin-players.csv")
    rating_list = pd.DataFrame(players).rename(columns={"player": "id"})[["id", "rating", "k"]]
    games = pd.DataFrame(read_csv(FOLDER / "round-robin-games.csv"))
    games = games.rename(columns={"white": "white_id", "black": "black_id"})

    report = rate(games.assign(start="2025-10-12", end="2025-10-24"), rating_list, period="2025-11")

    for player in players:
        change = player_row(report, "changes", player["player"])
        assert change["score"] == float(player["w"])
        assert hundredths(change["change_exact"]) == hundredths(player["k_chg"])
        if player["other_events"] != "1":
            assert change["new_rating"] == int(player["next_rating"])
