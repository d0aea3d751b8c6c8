"""Every released format opens whole. tests/stored/README.md says what the samples hold."""

import shutil

import pytest

import processor
from tests.support.running import (
    REPO_ROOT,
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    run_cli,
    write_file,
)

STORED = REPO_ROOT / "tests" / "stored"
FEBRUARY_GAMES = parse_table("""event,type,start,white,black,result
    Again,standard,2026-01-10,"Far, Away",Karadaş Bilge,0-1
    Again,standard,2026-01-10,Eren K,Sen Umutt,1-0""")
DECISIONS = [STORED / "decisions-2.xlsx", parse_table("decision,id,value\nK,9901,10")]


def check_february(report):
    game = player_row(report, "games", "9901")
    assert game["opponent_rating"] == 2200
    assert game["k"] == 20
    assert player_row(report, "pending", "9907")["games"] == 2
    assert "other-rules" not in problem_codes(report)


def ratings_by_name(report):
    return {row["name"]: row["rating"] for row in report.tables["list"].to_dict("records")}


@pytest.mark.parametrize("name", ["report-2-en.xlsx", "report-2-tr.xlsx", "report-2-csv"])
def test_reports_of_format_2_open_whole(name):
    unpaid_event = parse_table("""event,type,start,round,white,black,result
        Unpaid,standard,2025-12-08,1,Işık Çağan,Karadaş Bilge,1-0""")
    report = processor.rate([STORED / "december.csv", unpaid_event], STORED / name)
    assert report.tables["events"]["status"].tolist() == ["already-rated", "excluded"]
    check_february(processor.rate(FEBRUARY_GAMES, STORED / name, decisions=DECISIONS))


def test_a_report_of_format_1_needs_its_custom_rules_once_more():
    january = STORED / "report-1-own-rules.xlsx"
    assert error_codes(FEBRUARY_GAMES, january, period=None) == ["rules-needed"]
    rules = write_file("rules.toml", "format = 1\n[[floor]]\nfrom = 2020-01-01\nrating = 1000")
    check_february(processor.rate(FEBRUARY_GAMES, january, decisions=DECISIONS, rules=rules))


def test_a_csv_folder_of_format_1_may_be_replaced_by_a_new_report():
    shutil.copytree(STORED / "report-1-csv", "out")
    processor.rate([], STORED / "report-1-en.xlsx", rules="fide").write(csv="out")
    assert "list 2026-02" in run_cli("explain", "9904", "out").stdout


@pytest.mark.parametrize("name", ["report-1-en.xlsx", "report-1-tr.xlsx", "report-1-csv"])
def test_reports_of_format_1_open_whole(name):
    shutil.copy(STORED / "december.csv", "resent.csv")
    games = parse_table("""event,start,white,black,result
        Late,2025-12-20,Eren K,Karadaş Bilge,1/2-1/2
        New,2026-01-10,Şen Umut,Kaya Ceren,1-0
        New,2026-01-10,Sıfır Ada,Kaya Ceren,0-1""")
    report = processor.rate(
        ["resent.csv", games],
        STORED / name,
        decisions=STORED / "decisions-1.xlsx",
        rules=STORED / "rules-1.toml",
        type="standard",
    )

    change = player_row(report, "changes", "9904")
    assert change["old_rating"] == 1809
    assert change["k"] == 15
    assert change["change_exact"] == 6.3
    assert change["new_rating"] == 1815
    pending = report.tables["pending"][["name", "games", "disregarded"]]
    assert pending.to_numpy().tolist() == [["Şen, Umut", 2, 0], ["Sıfır, Ada", 1, 1]]
    assert report.tables["events"].set_index("event").loc["Open", "status"] == "already-rated"
    assert "New rating: 1809 (1800 +9)" in run_cli("explain", "9904", STORED / name).stdout


def test_rules_of_format_2_and_the_decision_to_number_players_still_apply():
    report = processor.rate(
        STORED / "league-games.csv",
        {"2025-12": STORED / "league-list.csv"},
        rules=STORED / "rules-2.toml",
        decisions=STORED / "decisions-2-numbering.csv",
        type="standard",
    )
    # The changes are 24 × 0.76, 28 × 0.76 and 16 × 0.50.
    # The newcomer's 1500 - 32 × 0.50 is held at the floor.
    expected = {"Kaya, Eren": 1882, "Işık, Çağan": 1721, "Güneş, Ufuk": 1508, "Şen, Umut": 1490}
    assert ratings_by_name(report) == expected


@pytest.mark.parametrize(
    "name", ["report-2-league-en.xlsx", "report-2-league-tr.xlsx", "report-2-league-csv"]
)
def test_reports_under_rules_of_format_2_open_whole(name):
    january = STORED / name
    games = parse_table("""event,type,start,white,black,result
        Return,standard,2026-01-10,Işık Çağan,Kaya Eren,1/2-1/2
        Return,standard,2026-01-10,Güneş Ufuk,Şen Umut,0-1""")
    report = processor.rate(games, january)
    # The changes are 24 × 0.21, 28 × 0.21, 16 × 0.53 and 32 × 0.53.
    expected = {"Kaya, Eren": 1877, "Işık, Çağan": 1727, "Güneş, Ufuk": 1500, "Şen, Umut": 1507}
    assert ratings_by_name(report) == expected
    assert "under 1800" in run_cli("explain", "Işık, Çağan", january).stdout
    assert "every unrated player starts from" in run_cli("explain", "Şen, Umut", january).stdout
