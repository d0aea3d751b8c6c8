import re
from dataclasses import replace
from datetime import date
from itertools import product
from pathlib import Path

import pytest

from processor.model.codes import RATING_TYPES
from processor.rules.amending import RulesChange, amended_rules_text
from processor.rules.editions import Activity
from processor.rules.files import fide_rules, parse_rules
from tests.support import club, layouts
from tests.support.running import (
    REPO_ROOT,
    parse_table,
    player_row,
    problem_codes,
    rate,
    rating_errors,
    run_cli,
)

FIDE = (REPO_ROOT / "config" / "rules.toml").read_text(encoding="utf-8")
FORMAT_1 = (REPO_ROOT / "tests" / "stored" / "rules-1-whole.toml").read_text(encoding="utf-8")
SCHOOL, NATIONAL = re.findall(
    r"```toml\n(.*?)```", (REPO_ROOT / "docs" / "own-rules.md").read_text("utf-8"), re.DOTALL
)
GAME, LIST = (
    parse_table("white_id,black_id,result\n1,2,1-0"),
    parse_table("id,rating,total_games\n1,1200,50\n2,1200,50"),
)


def rules(content):
    Path("rules.toml").write_text(content, encoding="utf-8")
    return "rules.toml"


def own(section, *lines, since="2020-01-01"):
    return "\n".join(["format = 2", f"[[{section}]]", f"from = {since}", *lines])


def test_format_1_keeps_its_meaning():
    text = FORMAT_1.replace("rating = 1400", "rating = 1000").replace(
        "ordinary = 20", "ordinary = 30"
    )
    assert player_row(rate(GAME, LIST, rules=rules(text)), "changes", "1")["new_rating"] == 1215
    later = (
        "format = 1\n[[floor]]\nfrom = 2030-01-01\nrating = 1000"  # which holds before its date too
    )
    assert player_row(rate(GAME, LIST, rules=rules(later)), "changes", "1")["new_rating"] == 1210


def test_fides_rules_are_the_same_in_either_format_and_as_a_copy():
    for text in (FIDE, FORMAT_1):
        assert parse_rules(text).editions == fide_rules().editions


def test_the_school_league_of_the_manual():
    games = parse_table("event,start,white,black,result\nWeek 1,2025-12-01,Ada Su,Can Er,1-0")
    first = rate(games, rules=rules(SCHOOL))
    assert first.tables["list"][["name", "rating", "k"]].to_numpy().tolist() == [
        ["Ada Su", 1520, 40],
        ["Can Er", 1480, 40],
    ]
    first.write("january.xlsx")
    explained = run_cli("explain", "Ada Su", "january.xlsx").stdout
    assert "played at 1500, the rating that every unrated player starts from" in explained
    assert "K is 40: under 10 games." in explained and "FIDE" not in explained
    games = parse_table("event,start,white,black,result\nWeek 5,2026-01-05,Ece Tan,Ada Su,1-0")
    assert rate(games, "january.xlsx", period=None).tables["list"]["rating"].tolist() == [
        1521,
        1499,
        1480,
    ]


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_the_national_list_of_the_manual(lang):
    listed = parse_table(
        "id,name,RtgI,UKD\n1,Ada Su,0,1250\n2,Can Er,1900,1700\n3,Ece Tan,0,1004\n4,Efe Ok,2300,2450"
    )
    games = parse_table("white_id,black_id,result\n1,2,1-0\n3,4,0-1\n3,1,0-1")
    report = rate(games.iloc[:1], listed, rules=rules(NATIONAL))
    assert [player_row(report, "changes", own)["new_rating"] for own in "12"] == [1277, 1682]
    assert player_row(report, "changes", "2")["k_reason"] == "rating-under-2000"
    report = rate(games, listed, rules="rules.toml", lang=lang)
    assert [player_row(report, "changes", "3")[name] for name in ("change", "new_rating")] == [
        -9,
        1000,
    ]
    assert player_row(report, "list", "3")["change"] == -4
    report.write("report.xlsx")
    assert (
        "1004 -9 is under the floor, so the rating is held at 1000"
        in run_cli("explain", "3", "report.xlsx").stdout
    )
    assert "K is 10: rated 2400 or more." in run_cli("explain", "4", "report.xlsx").stdout


@pytest.mark.parametrize(
    ("method", "wins", "rating", "working"),
    [
        ("dp", 5, 1658, "so p = 0.71, for which the table gives dp = +158"),
        ("linear", 5, 1671, "1500.00 + 400 x 3 / 7, rounded, is 1671"),
        ("half-points", 5, 1560, "3 half points over 50%. Each adds 20, together +60"),
        ("half-points", 3, 1450, "dp = -50"),
    ],
)
def test_the_first_ratings_of_the_manual(method, wins, rating, working):
    path = rules(own("first_rating", f'method = "{method}"', "draws = 0"))
    said = run_cli("first", *["1500:1"] * wins, *["1500:0"] * (7 - wins), "--rules", path).stdout
    assert f"First rating: {rating}," in said and working in said


def test_the_calculator_under_a_starting_rating():
    assert "New rating: 1520 (1500 +20)" in run_cli("first", "0:1", "--rules", rules(SCHOOL)).stdout


def test_a_block_holds_from_its_date_and_fides_rules_before_it():
    listed = parse_table("id,rating,total_games\n1,1500,50\n2,1500,50")
    report = rate(GAME, listed, rules=rules(own("k", "steps = [{ k = 32 }]", since="2026-01-01")))
    assert [
        player_row(report, "changes", "1")[name] for name in ("k", "new_k", "new_k_reason")
    ] == [
        20,
        32,
        "otherwise",
    ]
    report.write("report.xlsx")
    assert "K is 20: at least 30 games" in run_cli("explain", "1", "report.xlsx").stdout.replace(
        "peak under 2400, ", ""
    )


def test_national_ratings_in_a_crosstable_are_read_by_the_rules_that_a_report_carries():
    rate([], club.rating_list().iloc[:5], rules=rules(NATIONAL), period="2025-12").write(
        csv="december"
    )
    rows = layouts.chess_results(club.swiss_event(), club.PLAYERS)
    rows = [[*own, "UKD" if "Rtg" in own else own[3] + 7] if len(own) > 3 else own for own in rows]
    rows = [["RtgI" if cell == "Rtg" else cell for cell in own] for own in rows]
    report = rate(layouts.save_file(Path("event.csv"), rows), "december", unlisted="guest")
    assert set(
        report.tables["games"].query("id == '9903' and round == '1'")["opponent_rating"]
    ) == {1597}


def test_a_trf_files_national_ratings():
    text = re.sub(
        r"(?m)^(TUR.{45})....", r"\g<1>1234", layouts.trf(club.swiss_event(), club.PLAYERS, 26)
    )
    report = rate(layouts.save_file(Path("event.trf"), text), rules=rules(NATIONAL))
    assert set(report.tables["changes"]["old_rating"]) == {1234}


def test_a_list_with_only_national_ratings_is_read_as_it_is():
    report = rate(GAME, parse_table("id,name,UKD,k\n1,Ada Su,1500,20\n2,Can Er,1500,20"))
    assert (player_row(report, "changes", "1")["new_rating"], problem_codes(report)) == (
        1510,
        ["list-of-national-ratings"],
    )


def test_a_listed_k_of_a_later_stage_proves_the_earlier_games():
    path = rules(
        own("k", "steps = [{ k = 60, games_under = 10 }, { k = 40, games_under = 30 }, { k = 20 }]")
    )
    assert (
        player_row(
            rate(GAME, parse_table("id,rating,k\n1,1500,40\n2,1500,60"), rules=path), "list", "1"
        )["k"]
        == 40
    )


def test_fides_article_is_cited_only_for_fides_number():
    games = parse_table("start,white_id,black_id,result\n2025-12-31,1,2,1-0")
    for text, is_cited in ((NATIONAL, True), (own("calendar", "closing_days = 5"), False)):
        found = rate(games, LIST, rules=rules(text)).tables["problems"].query("code == 'ends-late'")
        assert ("article 7.1.3" in found["message"].iloc[0]) == is_cited


@pytest.mark.parametrize(
    ("text", "old", "new", "key"),
    [
        (FORMAT_1, "rating = 1400", 'rating = "1400"', "floor.rating"),
        (FORMAT_1, "rating = 1400", "rating = 1400.5", "floor.rating"),
        (FORMAT_1, "ordinary = 20", "ordinary = -20", "k.ordinary"),
        (FORMAT_1, "[[k]]\nfrom = 2024-03-01\ntop = 10", "[[k]]\nfrom = 2024-03-01", "k.top"),
        (FORMAT_1, "ordinary = 20", "ordnary = 1\nordinary = 20", "k.ordnary"),
        (FORMAT_1, "[[activity]]", "[[activities]]", "activities"),
        (FORMAT_1, "format = 1", "format = 3", "format"),
        (FORMAT_1, "largest_gaps = [", "largest_gaps = [1,", "expected_score.largest_gaps"),
        (FORMAT_1, "dp = [\n    0, 7,", "dp = [\n    7, 0,", "first_rating.dp"),
        (FORMAT_1, "from = 2025-10-01", 'from = "October"', "gap_cap.from"),
        (FORMAT_1, '["standard"]', '["classical"]', "gap_cap.types"),
        (NATIONAL, '"national"', '"ukd"', "printed_rating"),
        (NATIONAL, 'below = "hold"', 'below = "keep"', "floor.below"),
        (NATIONAL, "draws = 0", "draws = true", "first_rating.draws"),
        (NATIONAL, "draws = 0", "rating = 1500", "first_rating.rating"),
        (NATIONAL, "k = 25, rating_under", "k = 25, rating_below", "k.steps.rating_below"),
        (NATIONAL, "k = 25, rating", "rating", "k.steps.k"),
        (NATIONAL, "rating_under = 2000", "rating_under = 1600", "k.steps"),
        (NATIONAL, "rating_under = 2000", "rating_from = 2000, peak_under = 2000", "k.steps"),
        (NATIONAL, "{ k = 10 }", "{ k = 10, age_to = 18 }", "k.steps"),
        (NATIONAL, "period_limit = 0", "top = 10", "k.top"),
        (NATIONAL, "[[gap_cap]]\nfrom = 2020-01-01", "[[gap_cap]]", "gap_cap.from"),
        (SCHOOL, "rating = 1500", "rating = 900", "first_rating.rating"),
        (SCHOOL, 'below = "hold"', "[[floor]]\nfrom = 2020-01-01", "floor.from"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_by_key_and_line(text, old, new, key):
    line = text[: text.index(old)].count("\n") + 1 + (key == "floor.from")
    found = rating_errors(GAME, LIST, rules=rules(text.replace(old, new, 1)))
    assert found[["code", "place"]].to_numpy().tolist() == [["bad-rule", f"{key}, line {line}"]]


def test_a_last_step_that_the_others_leave_nobody_for():
    text = own(
        "k",
        "[[k.steps]]",
        "k = 9",
        "rating_under = 2000",
        "[[k.steps]]",
        "k = 8",
        "peak_from = 2000",
    )
    found = rating_errors(GAME, LIST, rules=rules(text + "\n[[k.steps]]\nk = 7"))
    assert (found["place"].tolist(), "step 3" in found["message"].iloc[0]) == (
        ["k.steps, line 10"],
        True,
    )


def test_a_file_that_is_not_toml():
    assert (
        "line 2"
        in rating_errors(GAME, LIST, rules=rules("format = 1\nfloor 1000"))["message"].iloc[0]
    )


@pytest.mark.parametrize(
    "text", [FIDE, SCHOOL, NATIONAL, FORMAT_1.replace("gap = 400", "gap = 300")], ids=range(4)
)
def test_a_change_leaves_everything_else_as_it_was(text):
    before, since = parse_rules(text), date(2026, 3, 1)
    change = RulesChange(
        "New", str(before.printed_rating), ("rapid",), {"activity": {"periods": 6}}
    )
    after = parse_rules(amended_rules_text(before, change, since))
    for kind, day in product(
        RATING_TYPES, (date(2019, 1, 1), date(2025, 1, 1), date(2026, 2, 28), since)
    ):
        periods = 6 if (kind, day) == ("rapid", since) else 12
        assert after.edition_on(kind, day) == replace(
            before.edition_on(kind, day), activity=Activity(periods)
        )
