"""A federation's own rules must not quietly give a list that its officer does not expect."""

from pathlib import Path

import openpyxl
import pytest

from processor.rules.files import fide_rules, parse_rules
from tests.rules.test_rules import FIDE, FORMAT_1, GAME, NATIONAL, SCHOOL, custom_rules, write_rules
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    rating_errors,
    run_cli,
    write_file,
)

LIST = parse_table("""id,name,rating,total_games
    1,Ada Su,1500,50
    2,Can Er,1500,50
    3,Gaye Gül,1015,50""")


def write_raised_floor(below):
    """Writes rules whose floor rises from 1000 to 1100 in January 2026."""
    raised_floor = ["[[floor]]", "from = 2026-01-01", "rating = 1100", f'below = "{below}"']
    return write_rules(custom_rules("floor", "rating = 1000", *raised_floor))


def warning_text(report, code):
    problems = report.tables["problems"]
    warnings = problems[(problems["code"] == code) & (problems["severity"] == "warning")]
    return " ".join(warnings["message"])


def test_a_higher_floor_raises_an_idle_player_and_says_so():
    report = rate(GAME, LIST, rules=write_raised_floor(below="hold"))
    assert player_row(report, "list", "3")["rating"] == 1100
    assert player_row(report, "list", "3")["change"] == 85
    assert "Gaye Gül" in warning_text(report, "held-at-floor")
    report.write(csv="out")
    assert "raised to it" in run_cli("explain", "3", "out").stdout


def test_a_higher_floor_drops_an_idle_player_and_counts_her():
    GAME.to_csv("games.csv", index=False)
    LIST.to_csv("list.csv", index=False)
    inputs = ["games.csv", "--list", "2025-12=list.csv", "--type", "standard"]
    result = run_cli("rate", *inputs, "--rules", write_raised_floor(below="drop"), "--csv", "out")
    assert "dropped off the list 1" in " ".join(result.stdout.split())
    assert "[dropped-by-floor]" in result.stderr
    assert "Gaye Gül" in result.stderr


@pytest.mark.parametrize(
    ("since", "expected"), [("2020-01-01", ""), ("2026-01-01", "the widest gap; K")]
)
def test_rules_that_begin_with_the_first_list_are_too_late_for_its_games(since, expected):
    report = rate(GAME, LIST, rules=write_rules(NATIONAL.replace("2020-01-01", since)))
    _, _, message_end = warning_text(report, "rules-begin-later").partition("used for: ")
    late_rules, _, _ = message_end.partition(".")
    assert late_rules == expected


@pytest.mark.parametrize(
    ("header", "rating", "is_warned"),
    [("UKD Puanı", 1250, False), ("Ulusal Elo", 1250, False), ("Kuvvet", 1500, True)],
)
def test_a_national_column_beside_a_plain_one_is_read_or_named(header, rating, is_warned):
    rules = write_rules(NATIONAL)
    rating_list = parse_table(f"id,Elo,{header},total_games\n1,1500,1250,50\n2,1500,1250,50")
    from_list = rate(GAME, rating_list, rules=rules)
    assert player_row(from_list, "changes", "1")["old_rating"] == rating

    games = parse_table(f"""white,white Elo,white {header},black,black Elo,result
        Ada Su,1500,1250,Can Er,1500,1-0""")
    from_games = rate(games, rules=rules)
    for report in (from_list, from_games):
        assert (header in warning_text(report, "rating-column-maybe-national")) == is_warned


def test_an_altered_copy_of_fides_file_does_not_go_by_its_name():
    for text in (FIDE, FORMAT_1):
        assert parse_rules(text, "copy.toml").name == fide_rules().name
        altered_text = text.replace("rating = 1400", "rating = 1000")
        assert parse_rules(altered_text, "copy.toml").name == "copy.toml"


def test_a_number_of_another_method_is_refused():
    rules = write_rules(custom_rules("first_rating", "per_game = 300"))
    assert '"linear"' in rating_errors(GAME, LIST, rules=rules)["message"].iloc[0]


def test_a_rules_file_in_a_code_page_is_refused():
    Path("rules.toml").write_bytes('format = 2\nname = "Okul Ligi Şubesi"'.encode("cp1254"))
    assert error_codes(GAME, LIST, rules="rules.toml") == ["not-utf-8"]


def test_a_league_with_a_starting_rating_needs_no_list():
    games = parse_table("white,black,result\nAda Su,Can Er,1-0")
    assert "no-list" not in problem_codes(rate(games, rules=write_rules(SCHOOL)))


def test_the_public_change_of_a_held_rating_is_the_true_one():
    write_file("list.csv", "id,name,rating,total_games\n1,Ada Su,1010,50\n2,Can Er,1010,50")
    GAME.to_csv("games.csv", index=False)
    inputs = ["games.csv", "--list=2025-12=list.csv", "--type=standard"]
    run_cli("rate", *inputs, "--rules", write_rules(NATIONAL), "--public=out")
    _header, *rows = openpyxl.load_workbook("out/ratings-2026-01.xlsx")["Changes"].values
    assert [(change, rating) for *_, change, rating in rows] == [(15, 1025), (-10, 1000)]
