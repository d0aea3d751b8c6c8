"""What each of the rating officer's decisions does, and how long it lasts."""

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


def decisions_table(*decisions):
    return pd.DataFrame(decisions)


def list_with_rapid_ratings(rapid_rating):
    return LIST.assign(rapid=rapid_rating).rename(columns={"rating": "standard"})


def test_check_asks_a_question_and_the_answer_holds_for_its_event():
    game(name="Demir Ali").to_csv("games.csv", index=False)
    LIST.to_csv("list.csv", index=False)
    inputs = ["games.csv", "--list", "2025-12=list.csv", "--type", "standard"]
    assert run_cli("check", *inputs, "-o", "findings.xlsx").exit_code == 1

    workbook = openpyxl.load_workbook("findings.xlsx")
    sheet = workbook["Decisions"]
    assert workbook["Findings"]["B2"].value == "namesakes"
    assert sheet["B2"].value == "Demir Ali"
    assert "Demir, Ali (ID 4, AZE, 2001, 1900)" in sheet["L2"].value
    sheet["A2"] = "is"
    sheet["C2"] = 4
    workbook.save("findings.xlsx")

    assert "answers-would-be-lost" in run_cli("check", *inputs, "-o", "findings.xlsx").stderr
    answered_inputs = [*inputs, "--decisions", "findings.xlsx"]
    assert run_cli("check", *answered_inputs).exit_code == 0
    assert run_cli("rate", *answered_inputs, "--csv", "january").exit_code == 0
    (decision,) = read_csv("january/decisions.csv")
    assert decision["decision"] == "is"
    assert decision["id"] == "4"

    next_game = game(name="ALİ DEMİR").assign(event="Next")
    assert error_codes(next_game, "january", period=None) == ["namesakes"]


@pytest.mark.parametrize(
    ("language", "sheet_name", "yes"), [("en", "Decisions", "yes"), ("tr", "Kararlar", "evet")]
)
def test_the_likeliest_answers_are_accepted_with_one_word(language, sheet_name, yes):
    doubtful_games = [
        game(name="Kaya, Erem", rating=1800),
        game(name="Far, Away", rating=1800),
        game(name="Karadas, B.", birth_year=1990),
    ]
    write_file("in/games.csv", pd.concat(doubtful_games).to_csv(index=False))
    write_file("in/Rapid.csv", "No,Name,1.Rd\n1,Kaya Eren,2w1\n2,Rakip Bir,1b0")
    list_with_rapid_ratings(1500).to_csv("list.csv", index=False)
    inputs = ["in", "--list", "2025-12=list.csv", "--lang", language]
    assert run_cli("check", *inputs, "-o", "findings.xlsx").exit_code == 1
    unanswered = run_cli("check", *inputs, "--decisions", "findings.xlsx")
    assert unanswered.stderr.count("[close-name]") == 2

    workbook = openpyxl.load_workbook("findings.xlsx")
    for (cell,) in workbook[sheet_name]["A2:A5"]:
        cell.value = yes
    workbook.save("findings.xlsx")
    assert run_cli("rate", *inputs, "--decisions", "findings.xlsx", "--csv", "out").exit_code == 0
    decisions = read_csv("out/decisions.csv")
    assert sorted((row["decision"], row["id"], row["value"]) for row in decisions) == [
        ("is", "1", ""),
        ("is", "2", ""),
        ("rated-player", "", ""),
        ("type", "", "rapid"),
    ]


def test_a_new_player_with_a_listed_name_stays_apart():
    childs_game = game(name="Karadas Bilge", rating=0)
    decisions = decisions_table({"decision": "new player", "name": "Karadas Bilge"})
    january = rate(childs_game, LIST, decisions=decisions)
    child_id = winner(january)
    assert player_rows(january, "changes", "1") == []
    assert player_row(january, "pending", child_id)["games"] == 1

    january.write("january.xlsx")
    adults_game = game(id="1", name="Karadas Bilge").assign(event="Other")
    next_game = childs_game.assign(event="Next", white_id=child_id)
    february = rate([next_game, adults_game], "january.xlsx", period=None)
    assert player_row(february, "pending", child_id)["games"] == 2
    assert player_row(february, "changes", "1")["games"] == 1


def test_a_decision_about_a_name_does_not_take_the_namesakes_games():
    childs_game = game(name="Karadas Bilge", rating=0)
    adults_game = game(name="Karadas Bilge", rating=2100).assign(event="Masters")
    decisions = decisions_table({"decision": "new player", "name": "Karadas Bilge"})
    report = rate([childs_game, adults_game], LIST, decisions=decisions)
    assert player_row(report, "changes", "1")["games"] == 1
    assert report.tables["pending"]["games"].tolist() == [1]

    report.write("january.xlsx")
    next_game = adults_game.assign(event="Next")
    assert winner(rate(next_game, "january.xlsx", period=None)) == "1"


def test_a_guest_plays_at_the_rating_in_the_decision():
    # "Misafir" is Turkish for guest.
    decisions = decisions_table({"decision": "misafir", "name": "Kaya Eren", "value": 2000})
    report = rate(game(name="Kaya Eren", federation="GER"), LIST, decisions=decisions)
    assert player_row(report, "games", "9")["opponent_rating"] == 2000
    assert player_rows(report, "changes", "2") == []


def test_a_guest_stays_a_guest():
    guests_game = game(id="77", name="Far, Away", rating=2000)
    decisions = decisions_table({"decision": "guest", "name": "Far, Away"})
    rate(guests_game, LIST, decisions=decisions).write("january.xlsx")

    next_game = guests_game.assign(event="Next", white_rating=2010)
    february = rate(next_game, "january.xlsx", period=None, unlisted="unrated")
    assert player_row(february, "games", "9")["opponent_rating"] == 2010
    assert player_rows(february, "pending", "77") == []


def test_a_decision_may_name_one_row_of_a_crosstable():
    decisions = decisions_table({"decision": "new player", "name": "Eren Kaya", "no": 3})
    report = rate(crosstable("Eren Kaya,,,2b0"), LIST, decisions=decisions)
    assert player_row(report, "changes", "2")["games"] == 1


def test_two_ids_decided_to_be_one_person_stay_merged():
    january = rate(game(name="Yeni, Can"), LIST)
    january.write("january.xlsx")
    generated_id = winner(january)

    decisions = decisions_table({"decision": "same person", "id": generated_id, "value": "500"})
    next_game = game(id="500", name="Yeni, Can").assign(event="Next")
    february = rate(next_game, "january.xlsx", period=None, decisions=decisions)
    assert february.tables["pending"][["id", "games"]].to_numpy().tolist() == [["500", 2]]

    february.write("february.xlsx")
    march = rate(game(id=generated_id).assign(event="Third"), "february.xlsx", period=None)
    assert player_row(march, "pending", "500")["games"] == 3


def test_a_rating_and_a_k_are_corrected():
    decisions = decisions_table(
        {"decision": "rating", "id": "2", "value": 2000},
        {"decision": "K", "name": "Eren Kaya", "value": 10},
    )
    change = player_row(rate(game(id="2"), LIST, decisions=decisions), "changes", "2")
    assert change["old_rating"] == 2000
    assert change["k"] == 10
    assert change["k_reason"] == "decision"
    assert change["new_rating"] == 2002
    assert change["new_k"] == 20


def test_an_unlisted_player_is_given_a_rating():
    decisions = decisions_table({"decision": "rating", "id": "77", "value": 1800})
    report = rate(game(id="77", rating=1750), LIST, decisions=decisions)
    assert player_row(report, "changes", "77")["new_rating"] == 1810


def test_decisions_set_an_events_type_dates_and_time_control():
    rating_list = list_with_rapid_ratings(2000)
    decisions = parse_table("""decision,event,value
        type,Open,rapid
        start,open,05.12.2025
        end,Open,2025-12-07
        time control,Open,90+30""")
    report = rate(game(id="2"), rating_list, decisions=decisions)
    details = report.tables["events"].loc[0, ["type", "start", "end"]]
    assert details.astype(str).tolist() == ["rapid", "2025-12-05", "2025-12-07"]
    assert "time-control" in problem_codes(report)

    approval = parse_table("decision,event\napprove time control,Open")
    report = rate(game(id="2"), rating_list, decisions=[decisions, approval])
    assert "time-control" not in problem_codes(report)


@pytest.mark.parametrize(("white_id", "status"), [("2", "counted"), ("77", "not-rated")])
def test_a_match_counts_only_if_both_players_are_rated(white_id, status):
    report = rate(game(id=white_id), LIST, decisions=parse_table("decision,event\nmatch,Open"))
    assert set(report.tables["games"]["status"]) == {status}


@pytest.mark.parametrize(
    "decision",
    [
        {"decision": "leave out game", "event": "event.csv", "name": "Kaya Eren", "round": 1},
        {"decision": "leave out game", "event": "event", "id": "9", "opponent": "Eren Kaya"},
        {"decision": "leave out player", "id": "2"},
    ],
)
def test_leaving_out_a_game_also_settles_what_was_wrong_with_it(decision):
    # Both players claim to have won in round 1.
    text = """No,Name,1.Rd,2.Rd
        1,Kaya Eren,2w1,
        2,Rakip Bir,1b1,3w1
        3,Karadas Bilge,,2b0"""
    decisions = decisions_table(decision | {"reason": "Under appeal"})
    report = rate(write_file("event.csv", text), LIST, decisions=decisions)
    outcomes = [(row["status"], row["reason"]) for row in player_rows(report, "games", "9")]
    assert outcomes == [("excluded", "Under appeal"), ("counted", "")]


def test_an_event_or_an_unreadable_file_can_be_left_out():
    write_file("in/games.csv", game(name="Demir Ali").to_csv(index=False))
    Path("in/poster.pdf").write_bytes(b"%PDF")
    decisions = parse_table("""decision,event,reason
        leave out event,Open,Fee unpaid
        leave out event,poster.pdf,A poster""")
    report = rate("in", LIST, decisions=decisions)
    events = report.tables["events"]
    assert events[["status", "reason"]].to_numpy().tolist() == [["excluded", "Fee unpaid"]]
    assert len(report.tables["changes"]) == 0
    assert problem_codes(report) == []


def test_a_stale_decision_is_a_warning():
    decisions = parse_table("decision,name,id\nis,Nobody Here,2")
    assert "stale-decision" in problem_codes(rate(game(id="2"), LIST, decisions=decisions))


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
def test_a_faulty_decision_is_refused(decisions, code):
    assert error_codes(game(name="Kaya Eren"), LIST, decisions=parse_table(decisions)) == [code]


def test_skip_invalid_rates_the_sound_events_and_names_the_rest():
    games = """event,white_id,black_id,result
        Sound,9904,9905,1-0
        Faulty,9901,9902,1-0
        Faulty,9903,9906,2-0"""
    write_file("in/games.csv", games)
    Path("in/scan.pdf").write_bytes(b"%PDF")
    club.rating_list().to_csv("list.csv", index=False)
    outputs = ["--csv", "out", "-o", "out.xlsx"]
    result = run_cli("rate", "in", "--list", "2025-12=list.csv", "--skip-invalid", *outputs)

    notice = "Events left out: Faulty; scan.pdf"
    assert result.exit_code == 0
    assert notice in result.stdout
    assert {change["id"] for change in read_csv("out/changes.csv")} == {"9904", "9905"}
    summary = openpyxl.load_workbook("out.xlsx")["Summary"]
    assert notice in [cell.value for cell in summary["A"]]
    assert run_cli("rate", "in", "--list", "missing.csv", "--skip-invalid").exit_code == 1
