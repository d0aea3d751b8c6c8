"""One event is never rated twice under two spellings of its players. Everyone here is invented."""

import random
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from tests.support.club import ratings_by_id
from tests.support.running import error_codes, parse_table, problem_codes, rate, rating_errors
from tests.support.tournaments import (
    MEMBERS,
    OPENING_LISTS,
    club_cup,
    random_tournament,
    with_changed_results,
    with_rounds,
)

CUP = club_cup()  # This is a round robin of 8 players, with 28 games.
OPEN = random_tournament(random.Random(2), MEMBERS, rounds=6, name="Open")
NAMES = {member.id: member.name for member in MEMBERS}
NUMBERED = {member.id: f"{number} {member.name}" for number, member in enumerate(MEMBERS, 1)}
CYRILLIC_NAMES = """
    Акбулут Айлин,Бозкурт Берк,Джандан Джемре,Дерели Дорук,
    Эргуван Эбру,Фидан Фатих,Гёкмен Гамзе,Хисар Хакан"""
CYRILLIC = dict(zip(NAMES, map(str.strip, CYRILLIC_NAMES.split(",")), strict=False))
UNRELATED = {member.id: f"Zz{chr(97 + n) * 4}, Qq" for n, member in enumerate(MEMBERS)}


def game_rows(event, names=NAMES):
    return pd.DataFrame(
        {
            "event": event.name,
            "type": event.type,
            "start": str(event.start),
            "round": game.round,
            "white": names[game.white],
            "black": names[game.black],
            "result": game.result,
        }
        for game in event.games
    )


def save(file_name, *tables):
    pd.concat(tables).to_csv(file_name, index=False)
    return Path(file_name)


def renamed(event):
    return replace(event, name="Winter Prize", start=date(2025, 12, 13))


def answer(decision, event="copy.csv", opponent="real.csv"):
    return parse_table(f"decision,event,opponent\n{decision},{event},{opponent}")


def with_ghosts():
    return [save("real.csv", game_rows(CUP)), save("copy.csv", game_rows(CUP, NUMBERED))]


@pytest.mark.parametrize(
    ("event", "copy", "names"),
    [
        (CUP, CUP, NUMBERED),
        (CUP, renamed(CUP), NUMBERED),
        (CUP, renamed(CUP), CYRILLIC),
        (CUP, renamed(with_rounds(CUP, range(1, 7))), CYRILLIC),
        (CUP, renamed(with_rounds(CUP, range(1, 6))), NUMBERED),
        (CUP, renamed(with_changed_results(CUP, 5)), NUMBERED),
        (OPEN, renamed(OPEN), UNRELATED),
        (OPEN, renamed(with_rounds(OPEN, range(1, 6))), UNRELATED),
        (OPEN, renamed(OPEN), NAMES | dict(list(NUMBERED.items())[::2])),
    ],
)
def test_a_copy_under_other_spellings_is_one_question_and_is_then_rated_once(event, copy, names):
    real = save("real.csv", game_rows(event))
    files = [real, save("copy.csv", game_rows(copy, names).sample(frac=1, random_state=1))]
    assert error_codes(files, OPENING_LISTS) == ["same-pattern"]

    report = rate(files, OPENING_LISTS, decisions=answer("same event"))
    assert ratings_by_id(report) == ratings_by_id(rate(real, OPENING_LISTS))
    assert report.tables["events"]["counted"].sum() == len(event.games)
    assert report.tables["pending"].empty
    assert report.tables["problems"].query("severity != 'note'").empty


def test_the_other_copy_can_be_chosen_and_its_own_questions_then_follow():
    decisions = answer("corrects event")
    assert error_codes(with_ghosts(), OPENING_LISTS, decisions=decisions) == ["numbered-names"]
    decisions = [decisions, parse_table("decision,event\ndrop numbers,copy.csv")]
    events = rate(with_ghosts(), OPENING_LISTS, decisions=decisions).tables["events"]
    assert dict(zip(events["file"], events["counted"], strict=True)) == {
        "copy.csv": 28,
        "real.csv": 0,
    }


def test_separate_events_are_both_rated():
    files = [save("real.csv", game_rows(OPEN)), save("copy.csv", game_rows(OPEN, UNRELATED))]
    report = rate(files, OPENING_LISTS, decisions=answer("separate event"))
    assert report.tables["events"]["status"].tolist() == ["rated", "rated"]


def test_skipping_what_is_invalid_rates_the_likelier_copy():
    events = rate(with_ghosts(), OPENING_LISTS, skip_invalid=True).tables["events"]
    assert events.set_index("file")["status"].to_dict() == {
        "copy.csv": "skipped",
        "real.csv": "rated",
    }


def test_a_copy_with_a_round_more_has_no_suggestion_and_is_not_dropped_in_silence():
    save("real.csv", game_rows(with_rounds(CUP, range(1, 7))))
    save("copy.csv", game_rows(CUP, NUMBERED))
    files = ["real.csv", "copy.csv"]
    (message,) = rating_errors(files, OPENING_LISTS)["message"]
    assert "Likeliest" not in message
    problems = rate(files, OPENING_LISTS, decisions=answer("same event")).tables["problems"]
    assert problems.query("severity == 'warning'")["code"].tolist() == ["copy-not-rated"]


def test_two_copies_in_one_file_can_be_answered():
    path = save("both.csv", game_rows(CUP), game_rows(renamed(CUP), NUMBERED))
    assert error_codes(path, OPENING_LISTS) == ["same-pattern"]
    decisions = answer("same event", "both.csv #2", "both.csv #1")
    report = rate(path, OPENING_LISTS, decisions=decisions)
    assert report.tables["events"]["counted"].tolist() == [28, 0]


def test_the_rated_copy_is_known_next_month():
    rate(with_ghosts(), OPENING_LISTS, decisions=answer("same event")).write(csv="january")
    report = rate("real.csv", "january", period=None)
    assert report.tables["events"]["status"].tolist() == ["already-rated"]


def quads():
    """Returns four round robins of four, with the same table and results and other players."""
    table = club_cup(players=MEMBERS[:4])
    names = list(NAMES.values())
    return [
        game_rows(table, dict(zip(NAMES, names[first : first + 4], strict=False)))
        for first in range(0, 16, 4)
    ]


@pytest.mark.parametrize("lists", [OPENING_LISTS, ()])
def test_small_round_robins_of_one_table_and_other_players_are_not_asked_about(lists):
    files = [save(f"{n}.csv", quad.assign(event=f"Quad {n}")) for n, quad in enumerate(quads())]
    assert rate(files, lists).tables["events"]["status"].tolist() == ["rated"] * 4


def test_sections_of_one_name_and_date_are_asked_about_once_each_unless_one_file_has_them():
    files = [save(f"{number}.csv", quad) for number, quad in enumerate(quads())]
    errors = rating_errors(files, OPENING_LISTS)
    assert errors["code"].tolist() == ["same-name-and-date"] * 3
    assert errors["message"].str.endswith("“separate event”.").all()

    with pd.ExcelWriter("sections.xlsx") as workbook:
        for number, quad in enumerate(quads()):
            quad.to_excel(workbook, sheet_name=f"Section {number}", index=False)
    assert rate("sections.xlsx", OPENING_LISTS).tables["events"]["counted"].sum() == 24


def test_an_answer_about_no_other_copy_does_not_drop_a_section():
    files = [save(f"{number}.csv", quad) for number, quad in enumerate(quads()[:2])]
    decisions = parse_table("decision,event\nsame event,Club Cup")
    assert error_codes(files, OPENING_LISTS, decisions=decisions) == ["same-name-and-date"]


def test_a_rapid_and_a_blitz_of_one_festival_are_not_asked_about():
    files = [
        save(f"{seed}.csv", game_rows(random_tournament(random.Random(seed))).assign(type=kind))
        for seed, kind in enumerate(["rapid", "blitz"])
    ]
    report = rate(files, OPENING_LISTS, start_lists=["rapid", "blitz"])
    assert report.tables["events"]["counted"].tolist() == [28, 28]
    assert "copy-not-rated" not in problem_codes(report)
