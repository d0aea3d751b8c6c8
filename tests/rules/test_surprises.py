"""Where a federation's own rules could give a list that its officer does not expect."""

from pathlib import Path

import openpyxl
import pytest

from processor.rules.files import fide_rules, parse_rules
from tests.rules.test_rules import FIDE, FORMAT_1, GAME, NATIONAL, SCHOOL, own, rules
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

LIST = parse_table(
    "id,name,rating,total_games\n1,Ada Su,1500,50\n2,Can Er,1500,50\n3,Gaye Gül,1015,50"
)
RAISED = own(
    "floor", "rating = 1000", "[[floor]]", "from = 2026-01-01", "rating = 1100", 'below = "{}"'
)


def told(report, code):
    problems = report.tables["problems"]
    return " ".join(
        problems[(problems["code"] == code) & (problems["severity"] == "warning")]["message"]
    )


def test_a_higher_floor_raises_an_idle_player_and_says_so():
    report = rate(GAME, LIST, rules=rules(RAISED.format("hold")))
    assert [player_row(report, "list", "3")[name] for name in ("rating", "change")] == [1100, 85]
    assert "Gaye Gül" in told(report, "held-at-floor")
    report.write(csv="out")
    assert "raised to it" in run_cli("explain", "3", "out").stdout


def test_a_higher_floor_drops_an_idle_player_and_counts_her():
    GAME.to_csv("games.csv", index=False)
    LIST.to_csv("list.csv", index=False)
    options = (
        "--list",
        "2025-12=list.csv",
        "--type",
        "standard",
        "--rules",
        rules(RAISED.format("drop")),
    )
    done = run_cli("rate", "games.csv", *options, "--csv", "out")
    assert "dropped off the list 1" in " ".join(done.stdout.split())
    assert "[dropped-by-floor]" in done.stderr and "Gaye Gül" in done.stderr


@pytest.mark.parametrize(
    ("since", "late"), [("2020-01-01", ""), ("2026-01-01", "the widest gap; K")]
)
def test_rules_that_begin_with_the_first_list_are_too_late_for_its_games(since, late):
    message = told(
        rate(GAME, LIST, rules=rules(NATIONAL.replace("2020-01-01", since))), "rules-begin-later"
    )
    assert message.partition("used for: ")[2].partition(".")[0] == late


@pytest.mark.parametrize(
    ("header", "rating"), [("UKD Puanı", 1250), ("Ulusal Elo", 1250), ("Kuvvet", 1500)]
)
def test_a_national_column_beside_a_plain_one_is_read_or_named(header, rating):
    listed = parse_table(f"id,Elo,{header},total_games\n1,1500,1250,50\n2,1500,1250,50")
    games = parse_table(
        f"white,white Elo,white {header},black,black Elo,result\nAda Su,1500,1250,Can Er,1500,1-0"
    )
    report = rate(GAME, listed, rules=rules(NATIONAL))
    assert player_row(report, "changes", "1")["old_rating"] == rating
    for made in (report, rate(games, rules=rules(NATIONAL))):
        assert (header in told(made, "rating-column-maybe-national")) == (rating == 1500)


def test_an_altered_copy_of_fides_file_does_not_go_by_its_name():
    for text in (FIDE, FORMAT_1):
        assert parse_rules(text, "copy.toml").name == fide_rules().name
        assert (
            parse_rules(text.replace("rating = 1400", "rating = 1000"), "copy.toml").name
            == "copy.toml"
        )


def test_a_number_of_another_method_is_refused():
    assert (
        '"linear"'
        in rating_errors(GAME, LIST, rules=rules(own("first_rating", "per_game = 300")))[
            "message"
        ].iloc[0]
    )


def test_a_rules_file_in_a_code_page():
    Path("rules.toml").write_bytes('format = 2\nname = "Okul Ligi Şubesi"'.encode("cp1254"))
    assert error_codes(GAME, LIST, rules="rules.toml") == ["not-utf-8"]


def test_a_league_with_a_starting_rating_misses_no_list():
    assert "no-list" not in problem_codes(
        rate(parse_table("white,black,result\nAda Su,Can Er,1-0"), rules=rules(SCHOOL))
    )


def test_the_public_change_of_a_held_rating_is_the_true_one():
    write_file("list.csv", "id,name,rating,total_games\n1,Ada Su,1010,50\n2,Can Er,1010,50")
    GAME.to_csv("games.csv", index=False)
    run_cli(
        "rate",
        "games.csv",
        "--list=2025-12=list.csv",
        "--type=standard",
        "--rules",
        rules(NATIONAL),
        "--public=out",
    )
    changes = openpyxl.load_workbook("out/ratings-2026-01.xlsx")["Changes"]
    assert [own[-2:] for own in changes.iter_rows(min_row=2, values_only=True)] == [
        (15, 1025),
        (-10, 1000),
    ]
