"""The slips that an officer can make between one month and the next."""

from pathlib import Path

import openpyxl
import pytest

from tests.resolve.test_identity import LIST, game
from tests.support.running import (
    REPO_ROOT,
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    rating_errors,
    run_cli,
    write_file,
)

NEXT = game(id="2").assign(event="Next", start="2026-01-10", result="1/2-1/2")
OWN_RULES = "format = 1\nname = 'Our rules'\n[[floor]]\nfrom = 2020-01-01\nrating = 1000"


@pytest.fixture(params=["january.xlsx", "january"])
def january(request):
    def made(events=(), lists=LIST, **options):
        rate(events, lists, **options).write("january.xlsx", csv="january")
        return request.param

    return made


def test_the_rules_apply_until_others_are_given(january):
    report = january(
        lists=parse_table("id,rating\n1,1200\n2,1500"), rules=write_file("rules.toml", OWN_RULES)
    )
    rate([], report, period=None).write("february.xlsx", csv="february")
    assert player_row(rate([], "february.xlsx", period=None), "list", "1")["rating"] == 1200
    back = rate([], "february", period=None, rules="fide")
    assert (back.tables["list"]["id"].tolist(), "other-rules" in problem_codes(back)) == (
        ["2"],
        True,
    )


def test_a_whole_rules_file_is_carried(january):
    report = january(rules=REPO_ROOT / "tests" / "stored" / "rules-1.toml")
    assert problem_codes(rate(NEXT, report, period=None)).count("other-rules") == 0


@pytest.mark.parametrize("decision", ["rating,2,2000", "K,2,10"])
def test_a_months_decision_is_not_applied_again(january, decision):
    decisions = parse_table(f"decision,id,value\n{decision}")
    report = january(game(id="2"), decisions=decisions)
    plain = rate(NEXT, report, period=None)
    again = rate(NEXT, report, period=None, decisions=decisions)
    assert (player_row(again, "changes", "2"), "decision-used-up" in problem_codes(again)) == (
        player_row(plain, "changes", "2"),
        True,
    )
    meant = rate(NEXT, report, period=None, decisions=decisions.assign(period="2026-02"))
    assert player_row(meant, "changes", "2") != player_row(plain, "changes", "2")
    plain.write(csv="february")
    assert "decision-used-up" in problem_codes(
        rate([], "february", period=None, decisions=decisions)
    )


def test_a_decision_about_an_event_does_not_take_next_months_of_that_name(january):
    decisions = parse_table("decision,event,reason\nleave out event,Open,Fee unpaid")
    report, namesake = january(game(id="1"), decisions=decisions), NEXT.assign(event="Open")
    assert error_codes(namesake, report, period=None, decisions=decisions) == [
        "decision-given-again"
    ]
    assert (
        len(
            rate(
                namesake, report, period=None, decisions=decisions.assign(period="2026-01")
            ).tables["changes"]
        )
        == 2
    )
    assert (
        len(
            rate(
                namesake, report, period=None, decisions=decisions.assign(period="2026-02")
            ).tables["changes"]
        )
        == 0
    )


def test_a_guest_keeps_the_value(january):
    visitor = game(name="Far, Away")
    report = january(visitor, decisions=parse_table('decision,name,value\nguest,"Far, Away",2200'))
    assert (
        player_row(rate(visitor.assign(event="Next"), report, period=None), "games", "9")[
            "opponent_rating"
        ]
        == 2200
    )


def test_a_list_that_overrides_the_report_says_so(january):
    report = january(game(id="2"))
    LIST.to_csv("list.csv", index=False)
    found = (
        rate([], [report, "list.csv"], period=None)
        .tables["problems"]
        .set_index("code")
        .loc["list-overrides"]
    )
    assert (found["severity"], found["message"][:34]) == (
        "warning",
        "list.csv replaces 2 of the ratings",
    )


@pytest.mark.parametrize(("start", "refused"), [("2026-01-31", False), ("2026-02-01", True)])
def test_an_event_from_after_the_lists_date(january, start, refused):
    report, late = january(), NEXT.assign(start=start)
    if refused:
        assert error_codes(late, report, period=None, skip_invalid=True) == ["event-after-list"]
    assert rate(late, report, period="2026-02" if refused else None).period == "2026-02"


def test_a_folder_named_for_a_later_list(january):
    report = january()
    for name in ("2026-01", "2026-02", "2026-03"):
        game(id="2").to_csv(write_file(f"{name}/games.csv", ""), index=False)
    assert {rate(name, report, period=None).period for name in ("2026-01", "2026-02")} == {
        "2026-02"
    }
    for given in ("2026-03", "2026-03/games.csv"):
        assert error_codes(given, report, period=None) == ["folder-after-list"]


def test_the_advice_for_a_list_of_no_type_is_safe():
    rapid = game(id="2").assign(type="rapid")
    (message,) = rating_errors(rapid, LIST, type=None)["message"]
    assert ("--type rapid" in message, "--start-list" in message) == (True, False)
    report = rate(rapid, LIST, type="rapid")
    assert (set(report.tables["list"]["type"]), player_row(report, "changes", "2")["k"]) == (
        {"rapid"},
        20,
    )


def test_a_month_in_which_nothing_counted_says_so_first():
    write_file("games.csv", "white,black,result\nYeni Can,Taze Ada,1-0")
    LIST.to_csv("list.csv", index=False)
    done = run_cli("rate", "games.csv", "--list", "list.csv", "-o", "out.xlsx")
    assert done.stdout.startswith("None of the games read (1) changed a rating")
    assert openpyxl.load_workbook("out.xlsx")["Summary"]["A3"].value == done.stdout.splitlines()[0]
    assert "newcomers" not in done.stderr  # a note


def test_the_limit_on_a_text_is_named():
    assert "at most 500 characters" in rating_errors(game(name="x" * 501), LIST)["message"].iloc[0]


def test_last_months_answers_say_nothing_about_this_months_rows(january):
    decisions = parse_table("decision,name\nnew player,Karadas Bilge")
    report = january(game(name="Karadas Bilge", rating=0), decisions=decisions)
    adult = game(name="Karadas Bilge", rating=2100, birth_year=1990).assign(event="Next")
    assert error_codes(adult, report, period=None, decisions=decisions) == ["namesakes"]


@pytest.mark.parametrize("name", ["2026_03", "03-2026", "2026-03 list", "Mart 2026"])
def test_other_spellings_of_a_later_month(name):
    game(id="2").to_csv(write_file(f"{name}/games.csv", ""), index=False)
    assert error_codes(name, {"2026-01": LIST}, period=None) == ["folder-after-list"]


def test_a_report_is_not_lost_to_another_kind_of_output_or_other_events():
    LIST.to_csv("list.csv", index=False)
    for name, player in (("a.csv", "1"), ("b.csv", "2")):
        game(id=player).to_csv(name, index=False)
    month = ["--list", "2025-12=list.csv", "--type", "standard"]
    assert run_cli("rate", "a.csv", *month).exit_code == 0
    published = Path("ratings-2026-01.xlsx").read_bytes()
    for command in (["check", "-o"], ["rate", "--csv", "out", "--fide-list"]):
        assert (
            "output-is-report" in run_cli(*command, "ratings-2026-01.xlsx", "b.csv", *month).stderr
        )
    assert "report-replaced" in run_cli("rate", "b.csv", *month).stderr
    assert Path("ratings-2026-01 (2).xlsx").read_bytes() == published
