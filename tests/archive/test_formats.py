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
FEBRUARY = parse_table("""event,type,start,white,black,result
    Again,standard,2026-01-10,"Far, Away",Karadaş Bilge,0-1
    Again,standard,2026-01-10,Eren K,Sen Umutt,1-0""")
DECISIONS = [STORED / "decisions-2.xlsx", parse_table("decision,id,value\nK,9901,10")]


def check_february(report):
    assert [player_row(report, "games", "9901")[name] for name in ("opponent_rating", "k")] == [
        2200,
        20,
    ]
    assert (
        player_row(report, "pending", "9907")["games"],
        "other-rules" in problem_codes(report),
    ) == (
        2,
        False,
    )


@pytest.mark.parametrize("name", ["report-2-en.xlsx", "report-2-tr.xlsx", "report-2-csv"])
def test_reports_of_format_2_open_whole(name):
    unpaid = parse_table(
        "event,type,start,round,white,black,result\nUnpaid,standard,2025-12-08,1,Işık Çağan,Karadaş Bilge,1-0"
    )
    report = processor.rate([STORED / "december.csv", unpaid], STORED / name)
    assert report.tables["events"]["status"].tolist() == ["already-rated", "excluded"]
    check_february(processor.rate(FEBRUARY, STORED / name, decisions=DECISIONS))


def test_a_report_of_format_1_needs_its_own_rules_once_more():
    old = STORED / "report-1-own-rules.xlsx"
    assert error_codes(FEBRUARY, old, period=None) == ["rules-needed"]
    rules = write_file("rules.toml", "format = 1\n[[floor]]\nfrom = 2020-01-01\nrating = 1000")
    check_february(processor.rate(FEBRUARY, old, decisions=DECISIONS, rules=rules))


def test_a_csv_folder_of_format_1_is_ours_to_replace():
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
    options = {
        "decisions": STORED / "decisions-1.xlsx",
        "rules": STORED / "rules-1.toml",
        "type": "standard",
    }
    report = processor.rate(["resent.csv", games], STORED / name, **options)
    late = player_row(report, "changes", "9904")
    assert [late[column] for column in ("old_rating", "k", "change_exact", "new_rating")] == [
        1809,
        15,
        6.3,
        1815,
    ]
    assert [
        (own["name"], own["games"], own["disregarded"])
        for own in report.tables["pending"].to_dict("records")
    ] == [
        ("Şen, Umut", 2, 0),
        ("Sıfır, Ada", 1, 1),
    ]
    assert report.tables["events"].set_index("event").loc["Open", "status"] == "already-rated"
    assert "New rating: 1809 (1800 +9)" in run_cli("explain", "9904", STORED / name).stdout


def by_name(report):
    return {own["name"]: own["rating"] for own in report.tables["list"].to_dict("records")}


def test_rules_of_format_2_and_the_decision_to_number_players():
    """24 × 0.76, 28 × 0.76 and 16 × 0.50; the newcomer's 1500 - 32 × 0.50 is held at the floor."""
    options = {
        "rules": STORED / "rules-2.toml",
        "decisions": STORED / "decisions-2-numbering.csv",
        "type": "standard",
    }
    report = processor.rate(
        STORED / "league-games.csv", {"2025-12": STORED / "league-list.csv"}, **options
    )
    assert by_name(report) == {
        "Kaya, Eren": 1882,
        "Işık, Çağan": 1721,
        "Güneş, Ufuk": 1508,
        "Şen, Umut": 1490,
    }


@pytest.mark.parametrize(
    "name", ["report-2-league-en.xlsx", "report-2-league-tr.xlsx", "report-2-league-csv"]
)
def test_reports_under_rules_of_format_2_open_whole(name):
    """24 × 0.21, 28 × 0.21, 16 × 0.53 and 32 × 0.53."""
    games = parse_table("""event,type,start,white,black,result
        Return,standard,2026-01-10,Işık Çağan,Kaya Eren,1/2-1/2
        Return,standard,2026-01-10,Güneş Ufuk,Şen Umut,0-1""")
    report = processor.rate(games, STORED / name)
    assert by_name(report) == {
        "Kaya, Eren": 1877,
        "Işık, Çağan": 1727,
        "Güneş, Ufuk": 1500,
        "Şen, Umut": 1507,
    }
    assert "under 1800" in run_cli("explain", "Işık, Çağan", STORED / name).stdout
    assert (
        "every unrated player starts from" in run_cli("explain", "Şen, Umut", STORED / name).stdout
    )
