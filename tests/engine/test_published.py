"""FIDE's own figures; see tests/fide_published/README.md."""

from collections import defaultdict

import pandas as pd
import pytest

from tests.support.running import REPO_ROOT, player_row, player_rows, rate, read_csv

FOLDER = REPO_ROOT / "tests" / "fide_published"
CORRECTED_LATER = {
    "M01",
    "M11",
    "M17",
    "M57",
    "P04",
}  # FIDE changed the rating after publishing the list
ONE_POINT_OFF = {"M09", "P02"}  # under the written rule; nobody knows why


def hundredths(value):
    return round(float(value) * 100)


@pytest.mark.parametrize("case", read_csv(FOLDER / "periods.csv"), ids=lambda case: case["case"])
def test_a_players_month(case):
    events = [event for event in read_csv(FOLDER / "events.csv") if event["case"] == case["case"]]
    previous = str(pd.Period(case["period"]) - 1)
    own = {previous: case["previous_rating"]} | dict(
        pair.split(":") for pair in case["other_lists"].split()
    )
    if case["case"] in CORRECTED_LATER:
        own |= {event["start"][:7]: event["ro"] for event in events}
    opponents, games, published = [], [], defaultdict(list)
    for event in events:
        for number, game in enumerate(event["games"].split(), 1):
            shown, score, surplus = game.split(":")
            rating = int(shown.rstrip("*"))
            if shown.endswith("*"):
                rating = max(1400, rating + (7 if rating > int(event["ro"]) else -7))
            opponents.append((f"{event['event']}-{number}", rating, 20))
            games.append(
                (
                    event["event"],
                    event["start"],
                    event["end"],
                    number,
                    "me",
                    opponents[-1][0],
                    score,
                )
            )
            published[event["event"]].append(hundredths(surplus))
    lists = {
        m: pd.DataFrame([("me", r, case["previous_k"]), *opponents], columns=["id", "rating", "k"])
        for m, r in own.items()
    }
    table = pd.DataFrame(
        games, columns=["event", "start", "end", "round", "white_id", "black_id", "result"]
    )

    report = rate(table, lists, period=case["period"])

    for event in events:
        mine = [
            game for game in player_rows(report, "games", "me") if game["event"] == event["event"]
        ]
        assert [hundredths(game["score"] - game["expected"]) for game in mine] == published[
            event["event"]
        ]
        assert {(game["rating"], game["k"]) for game in mine} == {
            (int(event["ro"]), int(event["k"]))
        }
        assert sum(hundredths(game["change"]) for game in mine) == hundredths(event["k_chg"])
    change = player_row(report, "changes", "me")
    assert hundredths(change["change_exact"]) == hundredths(case["total_change_shown"])
    assert change["games"] == int(case["published_games"])
    assert abs(change["new_rating"] - int(case["published_rating"])) == (
        case["case"] in ONE_POINT_OFF
    )


def test_a_whole_round_robin():
    players = read_csv(FOLDER / "round-robin-players.csv")
    listed = pd.DataFrame(players).rename(columns={"player": "id"})[["id", "rating", "k"]]
    games = pd.DataFrame(read_csv(FOLDER / "round-robin-games.csv")).rename(
        columns={"white": "white_id", "black": "black_id"}
    )

    report = rate(games.assign(start="2025-10-12", end="2025-10-24"), listed, period="2025-11")

    for player in players:
        change = player_row(report, "changes", player["player"])
        assert (change["score"], hundredths(change["change_exact"])) == (
            float(player["w"]),
            hundredths(player["k_chg"]),
        )
        assert player["other_events"] == "1" or change["new_rating"] == int(player["next_rating"])
