"""Rules files are read, checked and amended, and the manual's examples work as it says."""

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
MANUAL = (REPO_ROOT / "docs" / "own-rules.md").read_text(encoding="utf-8")
SCHOOL, NATIONAL = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
GAME = parse_table("white_id,black_id,result\n1,2,1-0")
LIST = parse_table("id,rating,total_games\n1,1200,50\n2,1200,50")


def write_rules(text):
    Path("rules.toml").write_text(text, encoding="utf-8")
    return "rules.toml"


def custom_rules(section, *lines, since="2020-01-01"):
    """Returns the text of a rules file that opens a block of this section and adds the lines."""
    return "\n".join(["format = 2", f"[[{section}]]", f"from = {since}", *lines])


def test_format_1_keeps_its_meaning():
    text = FORMAT_1.replace("rating = 1400", "rating = 1000")
    text = text.replace("ordinary = 20", "ordinary = 30")
    report = rate(GAME, LIST, rules=write_rules(text))
    assert player_row(report, "changes", "1")["new_rating"] == 1215

    # In format 1, this block holds before its date too.
    future_floor = "format = 1\n[[floor]]\nfrom = 2030-01-01\nrating = 1000"
    report = rate(GAME, LIST, rules=write_rules(future_floor))
    assert player_row(report, "changes", "1")["new_rating"] == 1210


def test_fides_rules_are_the_same_in_either_format_and_as_a_copy():
    for text in (FIDE, FORMAT_1):
        assert parse_rules(text).editions == fide_rules().editions


def test_the_school_league_works_as_the_manual_says():
    games = parse_table("event,start,white,black,result\nWeek 1,2025-12-01,Ada Su,Can Er,1-0")
    january = rate(games, rules=write_rules(SCHOOL))
    players = january.tables["list"][["name", "rating", "k"]]
    assert players.to_numpy().tolist() == [["Ada Su", 1520, 40], ["Can Er", 1480, 40]]

    january.write("january.xlsx")
    statement = run_cli("explain", "Ada Su", "january.xlsx").stdout
    assert "played at 1500, the rating that every unrated player starts from" in statement
    assert "K is 40: under 10 games." in statement
    assert "FIDE" not in statement

    games = parse_table("event,start,white,black,result\nWeek 5,2026-01-05,Ece Tan,Ada Su,1-0")
    february = rate(games, "january.xlsx", period=None)
    assert february.tables["list"]["rating"].tolist() == [1521, 1499, 1480]


@pytest.mark.parametrize("language", ["en", "tr"])
def test_the_national_list_works_as_the_manual_says(language):
    rules = write_rules(NATIONAL)
    rating_list = parse_table("""id,name,RtgI,UKD
        1,Ada Su,0,1250
        2,Can Er,1900,1700
        3,Ece Tan,0,1004
        4,Efe Ok,2300,2450""")
    games = parse_table("white_id,black_id,result\n1,2,1-0\n3,4,0-1\n3,1,0-1")

    report = rate(games.iloc[:1], rating_list, rules=rules)
    assert player_row(report, "changes", "1")["new_rating"] == 1277
    assert player_row(report, "changes", "2")["new_rating"] == 1682
    assert player_row(report, "changes", "2")["k_reason"] == "rating-under-2000"

    report = rate(games, rating_list, rules=rules, lang=language)
    assert player_row(report, "changes", "3")["change"] == -9
    assert player_row(report, "changes", "3")["new_rating"] == 1000
    assert player_row(report, "list", "3")["change"] == -4
    report.write("report.xlsx")
    statement = run_cli("explain", "3", "report.xlsx").stdout
    assert "1004 -9 is under the floor, so the rating is held at 1000" in statement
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
def test_each_method_gives_the_first_rating_that_the_manual_says(method, wins, rating, working):
    rules = write_rules(custom_rules("first_rating", f'method = "{method}"', "draws = 0"))
    games = ["1500:1"] * wins + ["1500:0"] * (7 - wins)
    output = run_cli("first", *games, "--rules", rules).stdout
    assert f"First rating: {rating}," in output
    assert working in output


def test_the_calculator_uses_a_starting_rating():
    output = run_cli("first", "0:1", "--rules", write_rules(SCHOOL)).stdout
    assert "New rating: 1520 (1500 +20)" in output


def test_a_block_holds_from_its_date_and_fides_rules_before_it():
    rating_list = parse_table("id,rating,total_games\n1,1500,50\n2,1500,50")
    rules = write_rules(custom_rules("k", "steps = [{ k = 32 }]", since="2026-01-01"))
    report = rate(GAME, rating_list, rules=rules)
    change = player_row(report, "changes", "1")
    assert change["k"] == 20
    assert change["new_k"] == 32
    assert change["new_k_reason"] == "otherwise"
    report.write("report.xlsx")
    statement = run_cli("explain", "1", "report.xlsx").stdout
    assert "K is 20: at least 30 games" in statement.replace("peak under 2400, ", "")


def test_national_ratings_in_a_crosstable_are_read_by_the_rules_that_a_report_carries():
    december = rate([], club.rating_list().iloc[:5], rules=write_rules(NATIONAL), period="2025-12")
    december.write(csv="december")
    # The crosstable gains a column of national ratings, each 7 above the international one.
    rating_column = 3
    rows = []
    for row in layouts.chess_results(club.swiss_event(), club.PLAYERS):
        if len(row) > rating_column:
            row = [*row, "UKD" if "Rtg" in row else row[rating_column] + 7]
        rows.append(["RtgI" if cell == "Rtg" else cell for cell in row])
    report = rate(layouts.save_file(Path("event.csv"), rows), "december", unlisted="guest")
    game_against_guest = report.tables["games"].query("id == '9903' and round == '1'")
    assert set(game_against_guest["opponent_rating"]) == {1597}


def test_a_trf_files_national_ratings_are_used_under_national_rules():
    text = layouts.trf(club.swiss_event(), club.PLAYERS, version=26)
    # A national rating is in columns 49 to 52 of a line that begins with the federation's code.
    text = re.sub(r"(?m)^(TUR.{45})....", r"\g<1>1234", text)
    report = rate(layouts.save_file(Path("event.trf"), text), rules=write_rules(NATIONAL))
    assert set(report.tables["changes"]["old_rating"]) == {1234}


def test_a_list_with_only_national_ratings_is_read_as_it_is():
    report = rate(GAME, parse_table("id,name,UKD,k\n1,Ada Su,1500,20\n2,Can Er,1500,20"))
    assert player_row(report, "changes", "1")["new_rating"] == 1510
    assert problem_codes(report) == ["list-of-national-ratings"]


def test_a_listed_k_of_a_later_step_proves_the_earlier_games():
    steps = "steps = [{ k = 60, games_under = 10 }, { k = 40, games_under = 30 }, { k = 20 }]"
    rating_list = parse_table("id,rating,k\n1,1500,40\n2,1500,60")
    report = rate(GAME, rating_list, rules=write_rules(custom_rules("k", steps)))
    assert player_row(report, "list", "1")["k"] == 40


def test_fides_article_is_cited_only_for_fides_number():
    games = parse_table("start,white_id,black_id,result\n2025-12-31,1,2,1-0")
    for line, is_cited in (("last_list = 5", True), ("closing_days = 5", False)):
        rules = write_rules(custom_rules("calendar", line))
        problems = rate(games, LIST, rules=rules).tables["problems"]
        message = problems.query("code == 'ends-late'")["message"].iloc[0]
        assert ("article 7.1.3" in message) == is_cited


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
    line = text[: text.index(old)].count("\n") + 1
    if key == "floor.from":
        # In this case the fault is on the second line of the new text.
        line += 1
    errors = rating_errors(GAME, LIST, rules=write_rules(text.replace(old, new, 1)))
    assert errors["code"].tolist() == ["bad-rule"]
    assert errors["place"].tolist() == [f"{key}, line {line}"]


def test_a_last_step_that_no_player_can_reach_is_refused():
    text = custom_rules(
        "k",
        "[[k.steps]]\nk = 9\nrating_under = 2000",
        "[[k.steps]]\nk = 8\npeak_from = 2000",
        "[[k.steps]]\nk = 7",
    )
    errors = rating_errors(GAME, LIST, rules=write_rules(text))
    assert errors["place"].tolist() == ["k.steps, line 10"]
    assert "step 3" in errors["message"].iloc[0]


def test_a_file_that_is_not_toml_is_refused_by_line():
    errors = rating_errors(GAME, LIST, rules=write_rules("format = 1\nfloor 1000"))
    assert "line 2" in errors["message"].iloc[0]


@pytest.mark.parametrize(
    "text", [FIDE, SCHOOL, NATIONAL, FORMAT_1.replace("gap = 400", "gap = 300")], ids=range(4)
)
def test_a_change_leaves_everything_else_as_it_was(text):
    old_rules = parse_rules(text)
    since = date(2026, 3, 1)
    printed_rating = str(old_rules.printed_rating)
    change = RulesChange("New", printed_rating, ("rapid",), {"activity": {"periods": 6}})
    new_rules = parse_rules(amended_rules_text(old_rules, change, since))

    days = (date(2019, 1, 1), date(2025, 1, 1), date(2026, 2, 28), since)
    for rating_type, day in product(RATING_TYPES, days):
        periods = 6 if rating_type == "rapid" and day == since else 12
        expected = replace(old_rules.edition_on(rating_type, day), activity=Activity(periods))
        assert new_rules.edition_on(rating_type, day) == expected
