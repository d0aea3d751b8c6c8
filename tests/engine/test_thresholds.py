"""Each threshold is tested from both sides, with values worked from the regulations' tables."""

import pandas as pd
import pytest

from tests.support import reference
from tests.support.running import parse_table, player_row, player_rows, problem_codes, rate


def rate_player(
    rating, games, rating_type="standard", start="2025-12-10", period="2026-01", **facts
):
    """Rates a month in which the player "me" meets the opponents "o0", "o1" and so on.

    Each game is the opponent's rating and the player's score. A rating of 0 means unrated.
    `facts` are further columns of the player's row on the list.
    """
    players = [{"id": "me", "rating": rating, **facts}]
    game_rows = []
    for number, (opponent_rating, score) in enumerate(games):
        opponent_id = f"o{number}"
        players.append({"id": opponent_id, "rating": opponent_rating, "k": 20})
        game_rows.append(("me", opponent_id, score, start))
    games_table = pd.DataFrame(game_rows, columns=["white_id", "black_id", "result", "start"])
    return rate(games_table, pd.DataFrame(players), type=rating_type, period=period)


def test_the_expected_score_is_right_at_both_ends_of_every_row_of_its_table():
    gaps = sorted({gap + step for gap in reference.GAP_THRESHOLDS for step in (-1, 0)} - {-1})
    report = rate_player(2700, [(2700 - gap, 1) for gap in gaps])
    games = player_rows(report, "games", "me")
    expected_by_gap = {game["difference"]: game["expected"] for game in games}
    assert expected_by_gap == {gap: float(reference.expected_score(gap)) for gap in gaps}


@pytest.mark.parametrize(
    ("gap", "capped_gap", "expected"),
    [(391, 391, 0.91), (399, 399, 0.92), (400, 400, 0.92), (401, 400, 0.92), (900, 400, 0.92)],
)
def test_the_gap_is_capped_at_400_for_both_players(gap, capped_gap, expected):
    report = rate_player(1500 + gap, [(1500, 1)])
    stronger_side = player_row(report, "games", "me")
    assert stronger_side["difference"] == capped_gap
    assert stronger_side["expected"] == expected
    assert stronger_side["note"] == ("capped" if gap > 400 else "")
    weaker_side = player_row(report, "games", "o0")
    assert weaker_side["difference"] == -capped_gap
    assert weaker_side["expected"] == round(1 - expected, 2)


@pytest.mark.parametrize(
    ("rating", "rating_type", "start", "expected"),
    [
        (2649, "standard", "2025-10-01", 0.92),
        (2650, "standard", "2025-10-01", 0.94),
        (2650, "standard", "2025-09-30", 0.92),
        (2650, "rapid", "2025-10-01", 0.92),
    ],
)
def test_the_exemption_is_one_sided_dated_and_for_standard(rating, rating_type, start, expected):
    report = rate_player(rating, [(2200, 1)], rating_type, start, period="2025-11")
    assert player_row(report, "games", "me")["expected"] == expected
    assert player_row(report, "games", "o0")["expected"] == 0.08


def test_only_the_losers_gap_is_capped_when_2700_beats_2200():
    report = rate_player(2700, [(2200, 1)], k=10)
    assert player_row(report, "changes", "me")["change_exact"] == 0.4
    assert player_row(report, "changes", "o0")["change_exact"] == -1.6


@pytest.mark.parametrize(
    ("rating", "opponent_rating", "rating_type", "start", "status"),
    [
        (2601, 2001, "rapid", "2024-12-01", "rating-gap"),
        (2601, 2001, "blitz", "2024-12-01", "rating-gap"),
        (2601, 2002, "rapid", "2024-12-01", "counted"),
        (2600, 2000, "rapid", "2024-12-01", "counted"),
        (2601, 2001, "rapid", "2024-11-30", "counted"),
        (2601, 2001, "standard", "2024-12-01", "counted"),
    ],
)
def test_a_gap_of_600_excludes_a_rapid_or_blitz_game_of_a_player_over_2600(
    rating, opponent_rating, rating_type, start, status
):
    report = rate_player(rating, [(opponent_rating, 1)], rating_type, start, period="2025-01")
    assert report.tables["games"]["status"].tolist() == [status, status]


@pytest.mark.parametrize(("start", "is_warned"), [("2024-02-29", True), ("2024-03-01", False)])
def test_an_event_before_the_earliest_rules_draws_a_warning(start, is_warned):
    report = rate_player(1800, [(1800, 1)], start=start, period="2024-04")
    assert ("before-rules" in problem_codes(report)) == is_warned


@pytest.mark.parametrize(
    ("facts", "k", "next_k"),
    [
        ({"total_games": 28}, 40, 40),
        ({"total_games": 29}, 40, 20),
        ({"total_games": 30}, 20, 20),
        ({"birth_year": 2008}, 40, 40),
        ({"birth_year": 2007}, 40, 20),  # The player is 18 in 2025, and 19 on January 2026's list.
        ({"birth_year": 2006}, 20, 20),
        ({"birth_year": 2010, "peak": 2299}, 40, 40),
        ({"birth_year": 2010, "peak": 2300}, 20, 20),
        ({"peak": 2399}, 20, 20),
        ({"peak": 2400, "total_games": 3, "birth_year": 2010}, 10, 10),
        ({"k": 33, "peak": 2000}, 33, 20),
        ({"k": 0}, 20, 20),
    ],
)
def test_k_follows_games_age_and_peak_unless_the_list_gives_it(facts, k, next_k):
    report = rate_player(2000, [(2000, 0.5)], **{"total_games": 99, **facts})
    assert player_row(report, "changes", "me")["k"] == k
    assert player_row(report, "list", "me")["k"] == next_k


@pytest.mark.parametrize(("rating", "next_k"), [(2389, 20), (2390, 10)])
def test_the_new_rating_counts_towards_the_peak(rating, next_k):
    report = rate_player(rating, [(rating, 1)], k=20)
    assert player_row(report, "list", "me")["k"] == next_k


@pytest.mark.parametrize(
    ("listed_k", "game_count", "k"),
    [(20, 35, 20), (20, 36, 19), (20, 39, 17), (40, 17, 40), (40, 18, 38)],
)
def test_k_times_the_counted_games_is_at_most_700(listed_k, game_count, k):
    win = (2000, 1)
    draws = [(2000, 0.5)] * (game_count - 1)
    uncounted_games = [(0, 1), (2000, "+/-")]
    birth_year = 2012 if listed_k == 40 else 1980
    report = rate_player(2000, [win, *draws, *uncounted_games], k=listed_k, birth_year=birth_year)
    assert player_row(report, "changes", "me")["change_exact"] == k / 2
    assert player_row(report, "list", "me")["k"] == listed_k


@pytest.mark.parametrize(
    ("opponent_rating", "score", "exact", "rounded"),
    [(2195, 0.5, 2.5, 3), (1805, 0.5, -2.5, -3), (2185, 0.5, 2.4, 2), (1815, 0.5, -2.4, -2)],
)
def test_halves_round_away_from_zero(opponent_rating, score, exact, rounded):
    change = player_row(rate_player(2000, [(opponent_rating, score)], k=10), "changes", "me")
    assert change["change_exact"] == exact
    assert change["change"] == rounded


@pytest.mark.parametrize(("rating", "new_rating"), [(1410, 1400), (1409, None)])
def test_a_player_who_falls_under_the_floor_leaves_the_list(rating, new_rating):
    report = rate_player(rating, [(rating, 0)], k=20)
    assert player_row(report, "changes", "me")["new_rating"] == new_rating
    assert len(player_rows(report, "list", "me")) == (1 if new_rating else 0)


@pytest.mark.parametrize(
    ("opponent_rating", "status", "is_warned"),
    [(1399, "unrated-opponent", True), (1400, "counted", False)],
)
def test_a_supplied_rating_under_the_floor_counts_as_unrated(opponent_rating, status, is_warned):
    report = rate_player(1500, [(opponent_rating, 1)])
    assert player_row(report, "games", "me")["status"] == status
    assert ("under-floor" in problem_codes(report)) == is_warned


@pytest.mark.parametrize(
    ("opponents", "total_score", "rating"),
    [
        ([1902, 1877, 1884, 2012, 1832], 3, 1922),
        ([2000] * 5, 3, 1993),
        ([1600] * 5, 1, 1499),
        ([1800] * 6, 4, 1895),  # Here p is 0.625, which rounds up.
        ([2400] * 5, 5, 2200),
        ([1400] * 5, 0.5, None),
        ([1800] * 4, 2, None),
        ([2360] * 5, 2.5, 2200),
        ([2360] * 4 + [2353], 2.5, 2199),
        ([2360] * 4 + [2367], 2.5, 2200),
        ([1461] * 4 + [1462], 1, 1400),  # This is 10906 / 7 - 158.
        ([1461] * 4 + [1455], 1, None),  # This would be 1399.
        ([1800] * 5 + [1804], 3, 1801),  # This is 1800.5, which rounds up.
    ],
)
def test_a_newcomer_gets_a_first_rating_or_stays_pending(opponents, total_score, rating):
    # The wins come first, then any draw, and then the losses.
    scores = [min(1, max(0, total_score - index)) for index in range(len(opponents))]
    report = rate_player(0, list(zip(opponents, scores, strict=True)))
    first_ratings = [row["rating"] for row in player_rows(report, "first_ratings", "me")]
    pending_games = [row["games"] for row in player_rows(report, "pending", "me")]
    assert first_ratings == ([rating] if rating else [])
    assert pending_games == ([] if rating else [len(opponents)])
    assert set(report.tables["changes"]["id"]) == set()


def test_only_the_first_events_zero_is_disregarded():
    games = parse_table("""event,start,white_id,black_id,result
        A later one,2025-12-20,me,b,0-1
        The first,2025-12-05,me,a,0-1""")
    report = rate(games, parse_table("id,rating\nme,\na,1800\nb,1700"))
    statuses = [game["status"] for game in player_rows(report, "games", "me")]
    assert statuses == ["disregarded", "pending"]


@pytest.mark.parametrize(("standard", "k", "rapid"), [(2399, 40, 2419), (2400, 10, 2405)])
def test_rapid_starts_from_the_standard_rating(standard, k, rapid):
    lists = parse_table(f"id,standard,rapid,standard_k\nme,{standard},,20\nother,,{standard},")
    report = rate(parse_table("white_id,black_id,result\nme,other,1-0"), lists, type="rapid")
    assert player_row(report, "changes", "me")["k"] == k
    standard_row, rapid_row = player_rows(report, "list", "me")
    assert standard_row["type"] == "standard"
    assert standard_row["rating"] == standard
    assert rapid_row["type"] == "rapid"
    assert rapid_row["rating"] == rapid
    assert rapid_row["total_games"] == 1
    assert player_row(report, "games", "other")["opponent_rating"] == standard


@pytest.mark.parametrize(
    ("end", "ratings"), [("2025-12-14", [1700, 1700]), ("2025-12-15", [1700, 1750])]
)
def test_an_event_of_over_30_days_uses_each_games_own_list(end, ratings):
    games = parse_table("date,white_id,black_id,result\n2025-11-15,me,a,1-0\n2025-12-10,me,b,1-0")
    lists = {
        "2025-11": parse_table("id,rating\nme,1700\na,1800\nb,1800"),
        "2025-12": parse_table("id,rating\nme,1750\na,1800\nb,1800"),
    }
    report = rate(games.assign(start="2025-11-15", end=end), lists)
    assert [game["rating"] for game in player_rows(report, "games", "me")] == ratings


@pytest.mark.parametrize(("period", "is_inactive"), [("2025-05", False), ("2025-06", True)])
def test_idle_periods_count_from_the_opening_list(period, is_inactive):
    report = rate([], {"2024-06": parse_table("id,rating\nme,1800")}, period=period, allow_gap=True)
    assert player_row(report, "list", "me")["inactive"] == is_inactive


def test_one_counted_game_makes_a_player_active():
    assert not player_row(rate_player(1800, [(1800, 0)], inactive="i"), "list", "me")["inactive"]
    assert player_row(rate_player(1800, [(0, 0)], inactive="i"), "list", "me")["inactive"]


@pytest.mark.parametrize(
    ("facts", "guesses"),
    [
        ({"k": 20}, []),
        ({"k": 40, "birth_year": 2012}, []),
        ({"k": 40, "birth_year": 2007}, ["k-guessed-total-games"]),
        ({"k": 40, "birth_year": 2007, "total_games": 80}, []),
        ({"k": 10}, ["k-guessed-peak"]),
        ({"k": 20, "birth_year": 2012}, ["k-guessed-peak"]),
        ({"birth_year": 1980}, ["k-guessed-total-games"]),
        ({"total_games": 80}, ["k-guessed-birth-year"]),
    ],
)
def test_a_guess_is_reported_when_it_decides_k(facts, guesses):
    report = rate_player(2000, [(2000, 0.5)], **facts)
    assert [code for code in problem_codes(report) if code.startswith("k-")] == guesses
