"""The slips that an officer can make between one month and the next."""

from pathlib import Path

import openpyxl
import pytest

from tests.resolve.test_identity import LIST, game, winner
from tests.support import slow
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

NEXT_GAME = game(id="2").assign(event="Next", start="2026-01-10", result="1/2-1/2")
CUSTOM_RULES = "format = 1\nname = 'Our rules'\n[[floor]]\nfrom = 2020-01-01\nrating = 1000"


@pytest.fixture(params=["january.xlsx", "january"])
def write_january(request):
    """Gives a function that rates January and returns the path of its report.

    Each test runs twice: with the report as a workbook, and as a folder of CSV files.
    """

    def write(events=(), lists=LIST, **options):
        output = "workbook" if request.param.endswith(".xlsx") else "csv"
        rate(events, lists, **options).write(**{output: request.param})
        return request.param

    return write


def write_game_into(folder):
    write_file(f"{folder}/games.csv", game(id="2").to_csv(index=False))


def test_the_rules_apply_until_others_are_given(write_january):
    rules = write_file("rules.toml", CUSTOM_RULES)
    january = write_january(lists=parse_table("id,rating\n1,1200\n2,1500"), rules=rules)
    rate([], january, period=None).write("february.xlsx", csv="february")
    march = rate([], "february.xlsx", period=None)
    assert player_row(march, "list", "1")["rating"] == 1200

    under_fide_rules = rate([], "february", period=None, rules="fide")
    assert under_fide_rules.tables["list"]["id"].tolist() == ["2"]
    assert "other-rules" in problem_codes(under_fide_rules)


def test_a_whole_rules_file_is_carried(write_january):
    january = write_january(rules=REPO_ROOT / "tests" / "stored" / "rules-1.toml")
    assert "other-rules" not in problem_codes(rate(NEXT_GAME, january, period=None))


@pytest.mark.parametrize("decision", slow.after_the_first(["rating,2,2000", "K,2,10"]))
def test_a_months_decision_is_not_applied_again(write_january, decision):
    decisions = parse_table(f"decision,id,value\n{decision}")
    january = write_january(game(id="2"), decisions=decisions)
    february = rate(NEXT_GAME, january, period=None)
    ordinary_change = player_row(february, "changes", "2")

    with_old_decision = rate(NEXT_GAME, january, period=None, decisions=decisions)
    assert player_row(with_old_decision, "changes", "2") == ordinary_change
    assert "decision-used-up" in problem_codes(with_old_decision)

    for_february = decisions.assign(period="2026-02")
    with_new_decision = rate(NEXT_GAME, january, period=None, decisions=for_february)
    assert player_row(with_new_decision, "changes", "2") != ordinary_change

    february.write(csv="february")
    march = rate([], "february", period=None, decisions=decisions)
    assert "decision-used-up" in problem_codes(march)


def test_a_decision_about_an_event_does_not_take_next_months_of_that_name(write_january):
    decisions = parse_table("decision,event,reason\nleave out event,Open,Fee unpaid")
    january = write_january(game(id="1"), decisions=decisions)
    next_open = NEXT_GAME.assign(event="Open")
    codes = error_codes(next_open, january, period=None, decisions=decisions)
    assert codes == ["decision-given-again"]

    for period, change_count in (("2026-01", 2), ("2026-02", 0)):
        report = rate(next_open, january, period=None, decisions=decisions.assign(period=period))
        assert len(report.tables["changes"]) == change_count


def test_a_guest_keeps_the_rating_in_the_decision(write_january):
    guests_game = game(name="Far, Away")
    decisions = parse_table('decision,name,value\nguest,"Far, Away",2200')
    january = write_january(guests_game, decisions=decisions)
    february = rate(guests_game.assign(event="Next"), january, period=None)
    assert player_row(february, "games", "9")["opponent_rating"] == 2200


def test_a_list_that_overrides_the_report_gives_a_warning(write_january):
    january = write_january(game(id="2"))
    LIST.to_csv("list.csv", index=False)
    february = rate([], [january, "list.csv"], period=None)
    problem = february.tables["problems"].set_index("code").loc["list-overrides"]
    assert problem["severity"] == "warning"
    assert problem["message"].startswith("list.csv replaces 2 of the ratings")


@pytest.mark.parametrize(("start", "is_refused"), [("2026-01-31", False), ("2026-02-01", True)])
def test_an_event_from_after_the_lists_date_needs_the_period_stated(
    write_january, start, is_refused
):
    january = write_january()
    event = NEXT_GAME.assign(start=start)
    if is_refused:
        assert error_codes(event, january, period=None, skip_invalid=True) == ["event-after-list"]
        assert rate(event, january, period="2026-02").period == "2026-02"
    else:
        assert rate(event, january, period=None).period == "2026-02"


def test_a_folder_named_for_a_later_list_is_refused(write_january):
    january = write_january()
    for folder in ("2026-01", "2026-02", "2026-03"):
        write_game_into(folder)
    for folder in ("2026-01", "2026-02"):
        assert rate(folder, january, period=None).period == "2026-02"
    for path in ("2026-03", "2026-03/games.csv"):
        assert error_codes(path, january, period=None) == ["folder-after-list"]


@pytest.mark.parametrize("folder", ["2026_03", "03-2026", "2026-03 list", "Mart 2026"])
def test_a_later_month_is_recognised_in_other_spellings(folder):
    write_game_into(folder)
    assert error_codes(folder, {"2026-01": LIST}, period=None) == ["folder-after-list"]


def test_the_advice_for_a_list_of_no_type_is_safe():
    rapid_game = game(id="2").assign(type="rapid")
    (message,) = rating_errors(rapid_game, LIST, type=None)["message"]
    assert "--type rapid" in message
    assert "--start-list" not in message

    report = rate(rapid_game, LIST, type="rapid")
    assert set(report.tables["list"]["type"]) == {"rapid"}
    assert player_row(report, "changes", "2")["k"] == 20


def test_a_month_in_which_nothing_counted_says_so_first():
    write_file("games.csv", "white,black,result\nYeni Can,Taze Ada,1-0")
    LIST.to_csv("list.csv", index=False)
    result = run_cli("rate", "games.csv", "--list", "list.csv", "-o", "out.xlsx")
    first_line = result.stdout.splitlines()[0]
    assert first_line.startswith("None of the games read (1) changed a rating")
    assert openpyxl.load_workbook("out.xlsx")["Summary"]["A3"].value == first_line
    # The message about newcomers is only a note, so it is not printed.
    assert "newcomers" not in result.stderr


def test_the_limit_on_a_texts_length_is_named():
    errors = rating_errors(game(name="x" * 501), LIST)
    assert "at most 500 characters" in errors["message"].iloc[0]


def test_last_months_answers_say_nothing_about_this_months_rows(write_january):
    decisions = parse_table("decision,name\nnew player,Karadas Bilge")
    january = write_january(game(name="Karadas Bilge", rating=0), decisions=decisions)
    adults_game = game(name="Karadas Bilge", rating=2100, birth_year=1990).assign(event="Next")
    assert winner(rate(adults_game, january, period=None, decisions=decisions)) == "1"


def test_a_report_is_not_lost_to_another_kind_of_output_or_other_events():
    LIST.to_csv("list.csv", index=False)
    game(id="1").to_csv("a.csv", index=False)
    game(id="2").to_csv("b.csv", index=False)
    options = ["--list", "2025-12=list.csv", "--type", "standard"]
    assert run_cli("rate", "a.csv", *options).exit_code == 0
    first_report = Path("ratings-2026-01.xlsx").read_bytes()

    for command in (["check", "-o"], ["rate", "--csv", "out", "--fide-list"]):
        result = run_cli(*command, "ratings-2026-01.xlsx", "b.csv", *options)
        assert "output-is-report" in result.stderr
    assert "report-replaced" in run_cli("rate", "b.csv", *options).stderr
    assert Path("ratings-2026-01 (2).xlsx").read_bytes() == first_report
