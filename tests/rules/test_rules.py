from pathlib import Path

import pytest

from tests.support.running import ROOT, errors, rate, row, table

FIDE = (ROOT / "config" / "rules.toml").read_text(encoding="utf-8")
GAME, LIST = table("white_id,black_id,result\n1,2,1-0"), table("id,rating,total_games\n1,1200,50\n2,1200,50")


def rules(content):
    Path("rules.toml").write_text(content, encoding="utf-8")
    return "rules.toml"


def test_a_federations_own_floor_and_k():
    report = rate(
        GAME,
        LIST,
        rules=rules(FIDE.replace("rating = 1400", "rating = 1000").replace("ordinary = 20", "ordinary = 30")),
    )
    assert row(report, "changes", "1")["new_rating"] == 1215


def test_sections_left_out_stay_fides():
    report = rate(GAME, LIST, rules=rules("format = 1\n[[floor]]\nfrom = 2020-01-01\nrating = 1000"))
    assert row(report, "changes", "1")["new_rating"] == 1210


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("rating = 1400", 'rating = "1400"', "floor.rating"),
        ("rating = 1400", "rating = 1400.5", "floor.rating"),
        ("ordinary = 20", "ordinary = -20", "k.ordinary"),
        ("ordinary = 20", "", "k.ordinary"),
        ("ordinary = 20", "ordinary = 20\nordnary = 1", "k.ordnary"),
        ("[[activity]]", "[[activities]]", "activities"),
        ("format = 1", "format = 2", "format"),
        ("619, 735,", "735, 619,", "expected_score.largest_gaps"),
        ("677, 800,", "677,", "first_rating.dp"),
        ("from = 2025-10-01", 'from = "October"', "gap_cap.from"),
        ('["standard"]', '["classical"]', "gap_cap.types"),
    ],
)
def test_a_bad_file_is_refused_by_key(old, new, key):
    assert errors(GAME, LIST, rules=rules(FIDE.replace(old, new)))[["code", "place"]].to_numpy().tolist() == [
        ["bad-rule", key]
    ]


def test_a_file_that_is_not_toml():
    assert "line 2" in errors(GAME, LIST, rules=rules("format = 1\nfloor 1000"))["message"].iloc[0]
