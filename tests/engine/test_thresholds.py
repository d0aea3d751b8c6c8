"""Both sides of each threshold. The expected values are worked by hand from the regulations' tables."""

import pandas as pd
import pytest

from tests.support import reference
from tests.support.running import parse_table, player_row, player_rows, problem_codes, rate


def month_of(own, games, kind="standard", start="2025-12-10", period="2026-01", **facts):
    """`games` are (opponent's rating, own score)."""
    players = [
        {"id": "me", "rating": own, **facts},
        *({"id": f"o{n}", "rating": r, "k": 20} for n, (r, _) in enumerate(games)),
    ]
    played = pd.DataFrame(
        [
            {"white_id": "me", "black_id": f"o{n}", "result": s, "start": start}
            for n, (_, s) in enumerate(games)
        ]
    )
    return rate(played, pd.DataFrame(players), type=kind, period=period)


def test_table_a_at_both_ends_of_every_row():
    gaps = sorted({gap + step for gap in reference.GAP_THRESHOLDS for step in (-1, 0)} - {-1})
    report = month_of(2700, [(2700 - gap, 1) for gap in gaps])
    found = {game["difference"]: game["expected"] for game in player_rows(report, "games", "me")}
    assert found == {gap: float(reference.expected_score(gap)) for gap in gaps}


@pytest.mark.parametrize(
    ("gap", "used", "expected"),
    [(391, 391, 0.91), (399, 399, 0.92), (400, 400, 0.92), (401, 400, 0.92), (900, 400, 0.92)],
)
def test_the_cap(gap, used, expected):
    report = month_of(1500 + gap, [(1500, 1)])
    mine, theirs = player_row(report, "games", "me"), player_row(report, "games", "o0")
    assert (mine["difference"], mine["expected"], mine["note"]) == (
        used,
        expected,
        "capped" * (gap > 400),
    )
    assert (theirs["difference"], theirs["expected"]) == (-used, round(1 - expected, 2))


@pytest.mark.parametrize(
    ("own", "kind", "start", "expected"),
    [
        (2649, "standard", "2025-10-01", 0.92),
        (2650, "standard", "2025-10-01", 0.94),
        (2650, "standard", "2025-09-30", 0.92),
        (2650, "rapid", "2025-10-01", 0.92),
    ],
)
def test_the_exemption_is_one_sided_dated_and_for_standard(own, kind, start, expected):
    report = month_of(own, [(2200, 1)], kind, start, "2025-11")
    assert (
        player_row(report, "games", "me")["expected"],
        player_row(report, "games", "o0")["expected"],
    ) == (
        expected,
        0.08,
    )


def test_2700_beats_2200():
    report = month_of(2700, [(2200, 1)], k=10)
    assert [player_row(report, "changes", who)["change_exact"] for who in ("me", "o0")] == [
        0.4,
        -1.6,
    ]


@pytest.mark.parametrize(
    ("own", "other", "kind", "start", "status"),
    [
        (2601, 2001, "rapid", "2024-12-01", "rating-gap"),
        (2601, 2001, "blitz", "2024-12-01", "rating-gap"),
        (2601, 2002, "rapid", "2024-12-01", "counted"),
        (2600, 2000, "rapid", "2024-12-01", "counted"),
        (2601, 2001, "rapid", "2024-11-30", "counted"),
        (2601, 2001, "standard", "2024-12-01", "counted"),
    ],
)
def test_the_gap_exclusion(own, other, kind, start, status):
    assert (
        month_of(own, [(other, 1)], kind, start, "2025-01").tables["games"]["status"].tolist()
        == [status] * 2
    )


@pytest.mark.parametrize(("start", "warned"), [("2024-02-29", True), ("2024-03-01", False)])
def test_an_event_before_the_earliest_rules(start, warned):
    assert (
        "before-rules" in problem_codes(month_of(1800, [(1800, 1)], start=start, period="2024-04"))
    ) == warned


@pytest.mark.parametrize(
    ("facts", "k", "next_k"),
    [
        ({"total_games": 28}, 40, 40),
        ({"total_games": 29}, 40, 20),
        ({"total_games": 30}, 20, 20),
        ({"birth_year": 2008}, 40, 40),
        ({"birth_year": 2007}, 40, 20),  # 18 in 2025, 19 on the list of January 2026
        ({"birth_year": 2006}, 20, 20),
        ({"birth_year": 2010, "peak": 2299}, 40, 40),
        ({"birth_year": 2010, "peak": 2300}, 20, 20),
        ({"peak": 2399}, 20, 20),
        ({"peak": 2400, "total_games": 3, "birth_year": 2010}, 10, 10),
        ({"k": 33, "peak": 2000}, 33, 20),
        ({"k": 0}, 20, 20),
    ],
)
def test_the_k_ladder(facts, k, next_k):
    report = month_of(2000, [(2000, 0.5)], **{"total_games": 99, **facts})
    assert (player_row(report, "changes", "me")["k"], player_row(report, "list", "me")["k"]) == (
        k,
        next_k,
    )


@pytest.mark.parametrize(("own", "next_k"), [(2389, 20), (2390, 10)])
def test_the_new_rating_counts_towards_the_peak(own, next_k):
    assert player_row(month_of(own, [(own, 1)], k=20), "list", "me")["k"] == next_k


@pytest.mark.parametrize(
    ("listed", "games", "k"), [(20, 35, 20), (20, 36, 19), (20, 39, 17), (40, 17, 40), (40, 18, 38)]
)
def test_k_times_n(listed, games, k):
    report = month_of(
        2000,
        [(2000, 1)] + [(2000, 0.5)] * (games - 1) + [(0, 1), (2000, "+/-")],
        k=listed,
        birth_year=2012 if listed == 40 else 1980,
    )
    assert (
        player_row(report, "changes", "me")["change_exact"],
        player_row(report, "list", "me")["k"],
    ) == (
        k / 2,
        listed,
    )


@pytest.mark.parametrize(
    ("other", "score", "exact", "change"),
    [(2195, 0.5, 2.5, 3), (1805, 0.5, -2.5, -3), (2185, 0.5, 2.4, 2), (1815, 0.5, -2.4, -2)],
)
def test_halves_round_away_from_zero(other, score, exact, change):
    found = player_row(month_of(2000, [(other, score)], k=10), "changes", "me")
    assert (found["change_exact"], found["change"]) == (exact, change)


@pytest.mark.parametrize(("own", "new"), [(1410, 1400), (1409, None)])
def test_the_floor(own, new):
    report = month_of(own, [(own, 0)], k=20)
    assert player_row(report, "changes", "me")["new_rating"] == new
    assert len(player_rows(report, "list", "me")) == bool(new)


@pytest.mark.parametrize(("listed", "status"), [(1399, "unrated-opponent"), (1400, "counted")])
def test_a_supplied_rating_under_the_floor(listed, status):
    report = month_of(1500, [(listed, 1)])
    assert (
        player_row(report, "games", "me")["status"],
        "under-floor" in problem_codes(report),
    ) == (
        status,
        listed == 1399,
    )


@pytest.mark.parametrize(
    ("opponents", "score", "rating"),
    [
        ([1902, 1877, 1884, 2012, 1832], 3, 1922),
        ([2000] * 5, 3, 1993),
        ([1600] * 5, 1, 1499),
        ([1800] * 6, 4, 1895),  # p = .625 goes up
        ([2400] * 5, 5, 2200),
        ([1400] * 5, 0.5, None),
        ([1800] * 4, 2, None),
        ([2360] * 5, 2.5, 2200),
        ([2360] * 4 + [2353], 2.5, 2199),
        ([2360] * 4 + [2367], 2.5, 2200),
        ([1461] * 4 + [1462], 1, 1400),  # 10906 / 7 - 158
        ([1461] * 4 + [1455], 1, None),  # 1399
        ([1800] * 5 + [1804], 3, 1801),  # 1800.5 goes up
    ],
)
def test_first_ratings(opponents, score, rating):
    scores = [min(1, max(0, score - n)) for n in range(len(opponents))]
    report = month_of(0, list(zip(opponents, scores, strict=True)))
    assert [first["rating"] for first in player_rows(report, "first_ratings", "me")] == [
        rating
    ] * bool(rating)
    assert [waiting["games"] for waiting in player_rows(report, "pending", "me")] == [
        len(opponents)
    ] * (not rating)
    assert set(report.tables["changes"]["id"]) == set()


def test_only_the_first_events_zero_is_disregarded():
    games = parse_table("""event,start,white_id,black_id,result
        A later one,2025-12-20,me,b,0-1
        The first,2025-12-05,me,a,0-1""")
    report = rate(games, parse_table("id,rating\nme,\na,1800\nb,1700"))
    assert [game["status"] for game in player_rows(report, "games", "me")] == [
        "disregarded",
        "pending",
    ]


@pytest.mark.parametrize(("standard", "k", "new"), [(2399, 40, 2419), (2400, 10, 2405)])
def test_rapid_starts_from_the_standard_rating(standard, k, new):
    listed = parse_table(f"id,standard,rapid,standard_k\nme,{standard},,20\nother,,{standard},")
    report = rate(parse_table("white_id,black_id,result\nme,other,1-0"), listed, type="rapid")
    assert player_row(report, "changes", "me")["k"] == k
    assert [(r["type"], r["rating"]) for r in player_rows(report, "list", "me")] == [
        ("standard", standard),
        ("rapid", new),
    ]
    assert player_rows(report, "list", "me")[1]["total_games"] == 1
    assert player_row(report, "games", "other")["opponent_rating"] == standard


@pytest.mark.parametrize(
    ("end", "ratings"), [("2025-12-14", [1700, 1700]), ("2025-12-15", [1700, 1750])]
)
def test_an_event_of_over_30_days_uses_each_games_own_list(end, ratings):
    games = parse_table(
        "date,white_id,black_id,result\n2025-11-15,me,a,1-0\n2025-12-10,me,b,1-0"
    ).assign(start="2025-11-15", end=end)
    lists = {
        m: parse_table(f"id,rating\nme,{r}\na,1800\nb,1800")
        for m, r in (("2025-11", 1700), ("2025-12", 1750))
    }
    assert [game["rating"] for game in player_rows(rate(games, lists), "games", "me")] == ratings


@pytest.mark.parametrize(("period", "inactive"), [("2025-05", False), ("2025-06", True)])
def test_idle_periods_count_from_the_opening_list(period, inactive):
    report = rate([], {"2024-06": parse_table("id,rating\nme,1800")}, period=period, allow_gap=True)
    assert player_row(report, "list", "me")["inactive"] == inactive


def test_one_counted_game_makes_a_player_active():
    assert not player_row(month_of(1800, [(1800, 0)], inactive="i"), "list", "me")["inactive"]
    assert player_row(month_of(1800, [(0, 0)], inactive="i"), "list", "me")["inactive"]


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
    assert [
        code
        for code in problem_codes(month_of(2000, [(2000, 0.5)], **facts))
        if code.startswith("k-")
    ] == guesses
