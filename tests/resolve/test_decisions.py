from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from tests.resolve.test_identity import LIST, crosstable, game, winner
from tests.support import club
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    player_rows,
    problem_codes,
    rate,
    read_csv,
    run_cli,
    write_file,
)


def decide(*decisions):
    return pd.DataFrame(decisions)


def test_check_asks_and_the_answer_lasts():
    game(name="Demir Ali").to_csv("games.csv", index=False)
    LIST.to_csv("list.csv", index=False)
    month = ["games.csv", "--list", "2025-12=list.csv", "--type", "standard"]
    assert run_cli("check", *month, "-o", "findings.xlsx").exit_code == 1
    book = openpyxl.load_workbook("findings.xlsx")
    sheet = book["Decisions"]
    assert (book["Findings"]["B2"].value, sheet["B2"].value) == ("namesakes", "Demir Ali")
    assert "Demir, Ali (ID 4, AZE, 2001, 1900)" in sheet["L2"].value
    sheet["A2"], sheet["C2"] = "is", 4
    book.save("findings.xlsx")

    assert "answers-would-be-lost" in run_cli("check", *month, "-o", "findings.xlsx").stderr
    assert run_cli("check", *month, "--decisions", "findings.xlsx").exit_code == 0
    assert (
        run_cli("rate", *month, "--decisions", "findings.xlsx", "--csv", "january").exit_code == 0
    )
    assert [(d["decision"], d["id"]) for d in read_csv("january/decisions.csv")] == [("is", "4")]
    report = rate(game(name="ALİ DEMİR").assign(event="Next"), "january", period=None)
    assert (winner(report), "stale-decision" in problem_codes(report)) == ("4", False)


@pytest.mark.parametrize(
    ("lang", "sheet", "yes"), [("en", "Decisions", "yes"), ("tr", "Kararlar", "evet")]
)
def test_the_likeliest_answers_are_accepted_with_one_word(lang, sheet, yes):
    rows_asked = [
        game(name="Kaya, Erem"),
        game(name="Far, Away", rating=1800),
        game(id="4", name="Karadas Bilge"),
    ]
    pd.concat(rows_asked).to_csv(write_file("in/games.csv", ""), index=False)
    write_file("in/Rapid.csv", "No,Name,1.Rd\n1,Kaya Eren,2w1\n2,Rakip Bir,1b0")
    LIST.assign(rapid=1500).rename(columns={"rating": "standard"}).to_csv("list.csv", index=False)
    month = ["in", "--list", "2025-12=list.csv", "--lang", lang]
    assert run_cli("check", *month, "-o", "findings.xlsx").exit_code == 1
    assert (
        run_cli("check", *month, "--decisions", "findings.xlsx").stderr.count("[close-name]") == 1
    )
    book = openpyxl.load_workbook("findings.xlsx")
    for (cell,) in book[sheet]["A2:A5"]:
        cell.value = yes
    book.save("findings.xlsx")
    assert run_cli("rate", *month, "--decisions", "findings.xlsx", "--csv", "out").exit_code == 0
    assert sorted(
        (own["decision"], own["id"], own["value"]) for own in read_csv("out/decisions.csv")
    ) == [
        ("is", "1", ""),
        ("is", "2", ""),
        ("rated-player", "", ""),
        ("type", "", "rapid"),
    ]


def test_a_new_player_with_a_listed_name_stays_apart():
    child = game(name="Karadas Bilge", rating=0)
    report = rate(
        child, LIST, decisions=decide({"decision": "new player", "name": "Karadas Bilge"})
    )
    assert (
        player_rows(report, "changes", "1"),
        player_row(report, "pending", winner(report))["games"],
    ) == (
        [],
        1,
    )
    report.write("january.xlsx")
    both = [child.assign(event="Next"), game(id="1", name="Karadas Bilge").assign(event="Other")]
    later = rate(both, "january.xlsx", period=None)
    assert (
        player_row(later, "pending", winner(report))["games"],
        player_row(later, "changes", "1")["games"],
    ) == (2, 1)


def test_a_decision_about_a_name_does_not_take_the_namesakes_games():
    child, adult = (
        game(name="Karadas Bilge", rating=0),
        game(name="Karadas Bilge", rating=2100).assign(event="Masters"),
    )
    report = rate(
        [child, adult], LIST, decisions=decide({"decision": "new player", "name": "Karadas Bilge"})
    )
    assert (
        player_row(report, "changes", "1")["games"],
        report.tables["pending"]["games"].tolist(),
    ) == (
        1,
        [1],
    )
    report.write("january.xlsx")
    assert error_codes(adult.assign(event="Next"), "january.xlsx", period=None) == ["namesakes"]


def test_a_guest_at_a_given_rating():
    report = rate(
        game(name="Kaya Eren", federation="GER"),
        LIST,
        decisions=decide({"decision": "misafir", "name": "Kaya Eren", "value": 2000}),
    )
    assert (
        player_row(report, "games", "9")["opponent_rating"],
        player_rows(report, "changes", "2"),
    ) == (
        2000,
        [],
    )


def test_a_guest_stays_a_guest():
    visitor = game(id="77", name="Far, Away", rating=2000)
    rate(visitor, LIST, decisions=decide({"decision": "guest", "name": "Far, Away"})).write(
        "january.xlsx"
    )
    later = rate(
        visitor.assign(event="Next", white_rating=2010),
        "january.xlsx",
        period=None,
        unlisted="unrated",
    )
    assert (
        player_row(later, "games", "9")["opponent_rating"],
        player_rows(later, "pending", "77"),
    ) == (2010, [])


def test_one_row_of_a_crosstable():
    decisions = decide({"decision": "new player", "name": "Eren Kaya", "no": 3})
    assert (
        player_row(rate(crosstable("Eren Kaya,,,2b0"), LIST, decisions=decisions), "changes", "2")[
            "games"
        ]
        == 1
    )


def test_two_ids_are_one_person():
    first = rate(game(name="Yeni, Can"), LIST)
    first.write("january.xlsx")
    merged = decide({"decision": "same person", "id": winner(first), "value": "500"})
    second = rate(
        game(id="500", name="Yeni, Can").assign(event="Next"),
        "january.xlsx",
        period=None,
        decisions=merged,
    )
    assert second.tables["pending"][["id", "games"]].to_numpy().tolist() == [["500", 2]]
    second.write("february.xlsx")
    third = rate(game(id=winner(first)).assign(event="Third"), "february.xlsx", period=None)
    assert player_row(third, "pending", "500")["games"] == 3


def test_a_rating_and_a_k_are_corrected():
    decisions = decide(
        {"decision": "rating", "id": "2", "value": 2000},
        {"decision": "K", "name": "Eren Kaya", "value": 10},
    )
    report = rate(game(id="2"), LIST, decisions=decisions)
    change = player_row(report, "changes", "2")
    assert [change[name] for name in ("old_rating", "k", "k_reason", "new_rating", "new_k")] == [
        2000,
        10,
        "decision",
        2002,
        20,
    ]


def test_an_unlisted_player_is_given_a_rating():
    report = rate(
        game(id="77", rating=1750),
        LIST,
        decisions=decide({"decision": "rating", "id": "77", "value": 1800}),
    )
    assert player_row(report, "changes", "77")["new_rating"] == 1810


def test_an_events_type_dates_and_time_control():
    listed = LIST.assign(rapid=2000).rename(columns={"rating": "standard"})
    decisions = parse_table(
        "decision,event,value\ntype,Open,rapid\nstart,open,05.12.2025\nend,Open,2025-12-07\ntime control,Open,90+30"
    )
    report = rate(game(id="2"), listed, decisions=decisions)
    assert report.tables["events"].loc[0, ["type", "start", "end"]].astype(str).tolist() == [
        "rapid",
        "2025-12-05",
        "2025-12-07",
    ]
    assert "time-control" in problem_codes(report)
    approved = [decisions, parse_table("decision,event\napprove time control,Open")]
    assert "time-control" not in problem_codes(rate(game(id="2"), listed, decisions=approved))


@pytest.mark.parametrize(("white", "status"), [("2", "counted"), ("77", "not-rated")])
def test_a_match(white, status):
    assert set(
        rate(game(id=white), LIST, decisions=parse_table("decision,event\nmatch,Open")).tables[
            "games"
        ]["status"]
    ) == {status}


@pytest.mark.parametrize(
    "decision",
    [
        {"decision": "leave out game", "event": "event.csv", "name": "Kaya Eren", "round": 1},
        {"decision": "leave out game", "event": "event", "id": "9", "opponent": "Eren Kaya"},
        {"decision": "leave out player", "id": "2"},
    ],
)
def test_leaving_out_also_settles_what_was_wrong_with_it(decision):
    path = write_file(
        "event.csv",
        "No,Name,1.Rd,2.Rd\n1,Kaya Eren,2w1,\n2,Rakip Bir,1b1,3w1\n3,Karadas Bilge,,2b0",
    )
    report = rate(path, LIST, decisions=decide(decision | {"reason": "Under appeal"}))
    assert [(own["status"], own["reason"]) for own in player_rows(report, "games", "9")] == [
        ("excluded", "Under appeal"),
        ("counted", ""),
    ]


def test_leaving_out_an_event_or_an_unreadable_file():
    game(name="Demir Ali").to_csv(write_file("in/games.csv", ""), index=False)
    Path("in/poster.pdf").write_bytes(b"%PDF")
    report = rate(
        "in",
        LIST,
        decisions=parse_table(
            "decision,event,reason\nleave out event,Open,Fee unpaid\nleave out event,poster.pdf,A poster"
        ),
    )
    assert report.tables["events"][["status", "reason"]].to_numpy().tolist() == [
        ["excluded", "Fee unpaid"]
    ]
    assert (len(report.tables["changes"]), problem_codes(report)) == (0, [])


def test_a_stale_decision_is_a_warning():
    assert "stale-decision" in problem_codes(
        rate(game(id="2"), LIST, decisions=parse_table("decision,name,id\nis,Nobody Here,2"))
    )


@pytest.mark.parametrize(
    ("decisions", "code"),
    [
        ("decision,name\nforgive,Kaya Eren", "bad-cell"),
        ("decision,event\nleave out event,Open", "decision-incomplete"),
        ("decision,name,id\nis,Kaya Eren,404", "decision-unknown-id"),
        ("decision,name,id\nis,Kaya Eren,2\nis,Eren Kaya,3", "decisions-conflict"),
        ("decision,name,value\nrating,Demir Ali,1500", "decision-namesakes"),
        ("decision,event,value\nstart,Open,01/02/2025", "bad-cell"),
        ("decision,name,(format 4)\nguest,Kaya Eren,", "newer-format"),
        ("decision,name,value\nnew player,Kaya Eren,1800", "decision-rated-player"),
        ("decision,event,value\nmatch,Open,yes", "decision-value-unused"),
        ("decision,name\nyes,Kaya Eren", "no-suggestion"),
        ("decision,event,name,opponent,value\nresult,Open,Kaya Eren,9,2", "bad-cell"),
    ],
)
def test_faulty_decisions(decisions, code):
    assert error_codes(game(name="Kaya Eren"), LIST, decisions=parse_table(decisions)) == [code]


def test_skip_invalid_rates_the_sound_events_and_names_the_rest():
    write_file(
        "in/games.csv",
        "event,white_id,black_id,result\nSound,9904,9905,1-0\nFaulty,9901,9902,1-0\nFaulty,9903,9906,2-0",
    )
    Path("in/scan.pdf").write_bytes(b"%PDF")
    club.rating_list().to_csv("list.csv", index=False)
    done = run_cli(
        "rate",
        "in",
        "--list",
        "2025-12=list.csv",
        "--skip-invalid",
        "--csv",
        "out",
        "-o",
        "out.xlsx",
    )
    assert done.exit_code == 0
    assert "Events left out: Faulty; scan.pdf" in done.stdout
    assert {change["id"] for change in read_csv("out/changes.csv")} == {"9904", "9905"}
    assert "Events left out: Faulty; scan.pdf" in [
        cell.value for cell in openpyxl.load_workbook("out.xlsx")["Summary"]["A"]
    ]
    assert run_cli("rate", "in", "--list", "missing.csv", "--skip-invalid").exit_code == 1
