"""Each way in which games come twice, and each answer to the question."""

import random
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.support import layouts
from tests.support.club import ratings_by_id
from tests.support.layouts import save_file
from tests.support.running import (
    error_codes,
    parse_table,
    problem_codes,
    rate,
    rating_errors,
    read_csv,
    run_cli,
    write_file,
)
from tests.support.tournaments import (
    MEMBERS,
    OPENING_LISTS,
    club_cup,
    random_tournament,
    swap_colours,
    with_changed_results,
    with_rounds,
    write_event_file,
)

CUP = club_cup()
FIXED = replace(with_changed_results(CUP, 5), name="Winter Prize", start=date(2025, 12, 13))


def once(event):
    return ratings_by_id(rate(write_event_file(event, folder="once"), OPENING_LISTS))


def answer(decision, event="Winter Prize"):
    return parse_table(f"decision,event\n{decision},{event}")


def counted(report):
    return report.tables["events"]["counted"].sum()


@pytest.fixture
def january():
    rate(write_event_file(CUP, "report.trf"), OPENING_LISTS).write(csv="january")
    return "january"


def test_an_exact_copy_under_another_name_is_only_noted(january):
    report = rate(write_event_file(replace(CUP, name="Other")), january, period=None)
    found = report.tables["problems"].set_index("code")["severity"]
    assert (ratings_by_id(report), found["already-rated"]) == (once(CUP), "note")


def test_the_question_gives_the_evidence(january):
    (message,) = rating_errors(write_event_file(FIXED), january, period=None)["message"]
    for part in (
        "28 games in common, and 27",
        "2025-12-13 here, 2025-12-06 there",
        "Likeliest answer: “corrects event”",
    ):
        assert part in message


@pytest.mark.parametrize(("decision", "right"), [("same event", CUP), ("corrects event", FIXED)])
def test_two_copies_in_one_month(decision, right):
    assert ratings_by_id(
        rate(
            [write_event_file(CUP, "report.trf"), write_event_file(FIXED)],
            OPENING_LISTS,
            decisions=answer(decision),
        )
    ) == once(right)


def test_the_first_may_be_the_correction():
    decisions = answer("corrects event", "report.trf")
    assert ratings_by_id(
        rate(
            [write_event_file(CUP, "report.trf"), write_event_file(FIXED)],
            OPENING_LISTS,
            decisions=decisions,
        )
    ) == once(CUP)


@pytest.mark.parametrize(("decision", "games"), [("same event", 0), ("separate event", 28)])
def test_answers_in_a_later_month(decision, games, january):
    assert (
        counted(rate(write_event_file(FIXED), january, period=None, decisions=answer(decision)))
        == games
    )


def test_a_correction_of_an_earlier_month_says_what_to_decide_there(january):
    (message,) = rating_errors(
        write_event_file(FIXED), january, period=None, decisions=answer("corrects event")
    )["message"]
    game = FIXED.games[5]
    low, high = sorted((game.white, game.black))
    score = {"1-0": 1, "0-1": 0}.get(
        (game if low == game.white else swap_colours(game)).result, 0.5
    )
    assert (
        f"“result”, Event report.trf, ID {low}, Round 2, Opponent {high}, Value {score}" in message
    )
    advised = parse_table(
        f"decision,event,id,round,opponent,value\nresult,report.trf,{low},2,{high},{score}"
    )
    rate("report.trf", OPENING_LISTS, decisions=advised).write(csv="january")
    assert ratings_by_id(
        rate(write_event_file(FIXED), january, period=None, decisions=answer("corrects event"))
    ) == once(FIXED)


def test_replay_takes_a_correction_back_to_its_month():
    """The league's later rounds stay in the month in which they came."""
    OPENING_LISTS["2025-12"].to_csv(write_file("club/list.csv", ""), index=False)
    early = with_rounds(CUP, range(1, 6))
    write_event_file(early, folder="club/2026-01")
    assert run_cli("replay", "club").exit_code == 0
    write_event_file(with_changed_results(CUP, 5), folder="club/2026-02")
    write_file("club/2026-02/answers.csv", "decision,event\ncorrects event,Club Cup")
    held = run_cli("replay", "club")
    assert (
        held.exit_code,
        "replay-held-back" in held.stderr,
        len(list(Path("club/2026-01").iterdir())),
    ) == (
        1,
        True,
        1,
    )
    assert run_cli("replay", "club", "--replace").exit_code == 0
    assert [own["decision"] for own in read_csv("club/2026-01/corrections-1.csv")] == ["result"]
    assert ratings_by_id(rate([], "club/reports/ratings-2026-01.xlsx", period=None)) == once(
        with_changed_results(early, 5)
    )
    assert run_cli("replay", "club").stdout.count("the same as the published") == 2


@pytest.mark.parametrize("parts_first", [True, False])
def test_a_file_for_each_round_and_the_final_table(parts_first):
    weeks = [
        write_event_file(
            replace(with_rounds(CUP, [n]), name=f"Week {n}", start=date(2025, 12, 6 + n)),
            f"{n}-report.trf",
            "weeks",
        )
        for n in range(1, 8)
    ]
    first, second = (
        (weeks, write_event_file(CUP)) if parts_first else (write_event_file(CUP), weeks)
    )
    rate(first, OPENING_LISTS).write(csv="january")
    assert ratings_by_id(rate(second, "january", period=None)) == once(CUP)


def test_a_table_of_both_legs_after_the_first(january):
    back = [
        replace(swap_colours(game), round=game.round + 7)
        for game in random_tournament(random.Random(2)).games
    ]
    for name in ("games.csv", "no-rounds.csv"):
        assert (
            counted(
                rate(
                    write_event_file(replace(CUP, games=CUP.games + back), name),
                    january,
                    period=None,
                )
            )
            == 28
        )


def test_another_type_is_a_question(january):
    assert error_codes(
        write_event_file(replace(CUP, type="rapid")), january, period=None, start_lists=["rapid"]
    ) == ["same-games"]


def test_a_hundred_evenings_raise_nothing():
    rng = random.Random(3)
    days = [date(2025, 12, 1) - timedelta(day) for day in range(100)]
    rows = [
        row
        for day in days
        for row in layouts.game_list(random_tournament(rng, rounds=2, start=day), MEMBERS)[1:]
    ]
    report = rate(
        save_file(Path("evenings.csv"), [layouts.game_list(CUP, MEMBERS)[0], *rows]), OPENING_LISTS
    )
    assert counted(report) == 800


@pytest.mark.parametrize("name", ["games.csv", "no-rounds.csv"])
@pytest.mark.parametrize(("rows", "asks"), [(28, False), (6, True), (1, True)])
def test_rows_pasted_twice(name, rows, asks):
    pasted = write_event_file(replace(CUP, games=CUP.games + CUP.games[:rows]), name)
    if asks:
        assert error_codes(pasted, OPENING_LISTS) == ["rows-twice"]
    assert ratings_by_id(
        rate(pasted, OPENING_LISTS, decisions=answer("same event", "Club Cup") if asks else ())
    ) == once(CUP)
    assert (
        counted(rate(pasted, OPENING_LISTS, decisions=answer("separate event", "Club Cup")))
        == 28 + rows
    )


def test_a_block_pasted_among_evenings_that_share_a_sheet():
    rng = random.Random(4)
    games = [game for _ in range(3) for game in random_tournament(rng).games]
    assert (
        counted(rate(write_event_file(replace(CUP, games=games), "no-rounds.csv"), OPENING_LISTS))
        == 84
    )
    assert error_codes(
        write_event_file(replace(CUP, games=games + games[30:50]), "no-rounds.csv"), OPENING_LISTS
    ) == ["rows-twice"]


def test_an_event_that_was_left_out_stays_out_until_the_officer_says():
    leave_out = parse_table("decision,event,reason\nleave out event,Club Cup,Fee unpaid")
    rate(
        write_event_file(with_rounds(CUP, range(1, 6)), "no-colours.csv"),
        OPENING_LISTS,
        decisions=leave_out,
    ).write(csv="january")
    again = write_event_file(replace(CUP, name="Winter Prize"))
    report = rate(again, "january", period=None)
    assert (counted(report), "stays-out" in problem_codes(report)) == (0, True)
    assert error_codes(write_event_file(FIXED, "report.trf"), "january", period=None) == [
        "same-games"
    ]
    report = rate(again, "january", period=None, decisions=answer("corrects event"))
    assert ratings_by_id(report) == once(CUP)
    report.write(csv="february")
    assert set(rate(again, "february", period=None).tables["games"]["status"]) == {"already-rated"}


def test_one_copy_may_be_left_out_and_the_other_rated():
    leave_out = parse_table("decision,event,reason\nleave out event,report.trf,A copy")
    report = rate(
        [write_event_file(CUP, "report.trf"), write_event_file(CUP)],
        OPENING_LISTS,
        decisions=leave_out,
    )
    assert (counted(report), "copy-left-out" in problem_codes(report)) == (28, True)


@pytest.mark.parametrize("kept", ["dates", "rounds", "neither"])
def test_a_seasons_table_after_a_file_for_each_evening(kept):
    rng = random.Random(5)
    evenings = [
        random_tournament(rng, name="Friday", start=date(2025, 12, 5) + timedelta(7 * week))
        for week in range(4)
    ]
    rate(
        [write_event_file(own, f"{at}-report.trf") for at, own in enumerate(evenings[:3])],
        OPENING_LISTS,
    ).write(csv="january")
    games = [
        replace(game, round=game.round + 7 * at, day=own.start if kept == "dates" else None)
        for at, own in enumerate(evenings)
        for game in own.games
    ]
    season = write_event_file(
        replace(CUP, name="Season", games=games),
        "games.csv" if kept == "rounds" else "no-rounds.csv",
    )
    assert counted(rate(season, "january", period=None)) == 28


@pytest.mark.parametrize("again", [swap_colours, lambda game: replace(game, round=game.round + 7)])
def test_rows_pasted_again_with_other_colours_or_rounds(again):
    assert error_codes(
        write_event_file(
            replace(CUP, games=CUP.games + list(map(again, CUP.games))),
            "no-rounds.csv" if again is swap_colours else "games.csv",
        ),
        OPENING_LISTS,
    ) == ["rows-twice"]


@pytest.mark.parametrize(
    ("decision", "right"),
    [("same event", CUP), ("corrects event", with_changed_results(CUP, 0, 9))],
)
def test_rows_pasted_again_with_corrections(decision, right):
    pasted = write_event_file(replace(CUP, games=CUP.games + with_changed_results(CUP, 0, 9).games))
    assert error_codes(pasted, OPENING_LISTS) == ["rows-twice"]
    assert ratings_by_id(
        rate(pasted, OPENING_LISTS, decisions=answer(decision, "Club Cup"))
    ) == once(right)


def test_events_of_several_cycles_are_not_taken_for_pasted():
    for seed in range(25):
        rng = random.Random(seed)
        games = [game for _ in range(4) for game in random_tournament(rng).games]
        assert (
            counted(
                rate(write_event_file(replace(CUP, games=games), "no-rounds.csv"), OPENING_LISTS)
            )
            == 112
        )


def test_results_typed_for_the_wrong_side(january):
    games = [replace(game, white=game.black, black=game.white) for game in CUP.games]
    assert error_codes(write_event_file(replace(CUP, games=games)), january, period=None) == [
        "result-changed"
    ]


def test_another_player_in_an_earlier_months_games_needs_that_months_file(january):
    swap = {"707": "708"}
    games = [
        replace(own, white=swap.get(own.white, own.white), black=swap.get(own.black, own.black))
        for own in CUP.games
    ]
    again = write_event_file(replace(CUP, games=games))
    assert error_codes(
        again, january, period=None, decisions=answer("corrects event", "Club Cup")
    ) == ["corrects-pairings"]


@pytest.mark.parametrize("rounds_before", [1, 2, 3])
def test_two_copies_of_a_league_that_goes_on_add_its_new_rounds_once(rounds_before):
    rate(
        write_event_file(with_rounds(CUP, range(1, rounds_before + 1)), "report.trf"), OPENING_LISTS
    ).write(csv="january")
    copies = [write_event_file(with_rounds(CUP, range(1, 5)), f"{name}-games.csv") for name in "ab"]
    assert counted(rate(copies, "january", period=None)) == 4 * (4 - rounds_before)


def test_a_third_copy_is_asked_about_once():
    copies = [
        write_event_file(CUP, "a-games.csv"),
        write_event_file(CUP, "b-games.csv"),
        write_event_file(with_changed_results(CUP, 5), "c-games.csv"),
    ]
    (message,) = rating_errors(copies, OPENING_LISTS)["message"]
    assert "28 games in common" in message
    assert "b-games.csv" not in message


def test_copies_of_an_event_that_was_rated_are_not_held_against_each_other(january):
    copies = [write_event_file(CUP, f"{name}-games.csv") for name in "ab"]
    problems = rate(copies, january, period=None).tables["problems"]
    told = problems[problems["code"] == "already-rated"]["message"].tolist()
    assert ["games.csv" in message for message in told] == [False, False]


def test_a_second_file_of_one_name_is_the_later():
    copies = [
        write_event_file(CUP, "games.csv"),
        write_event_file(with_changed_results(CUP, 5), "games.csv", "later").rename(
            "games (2).csv"
        ),
    ]
    assert rating_errors(copies, OPENING_LISTS)["file"].tolist() == ["games (2).csv"]
    assert ratings_by_id(
        rate(copies, OPENING_LISTS, decisions=answer("same event", "games (2).csv"))
    ) == once(CUP)
    # Release 2.0 asked about `games.csv`, and its "same event" kept the other.
    assert ratings_by_id(
        rate(copies, OPENING_LISTS, decisions=answer("same event", "games.csv"))
    ) == once(with_changed_results(CUP, 5))


def small_event(*players):
    pairs = [(white, black) for at, white in enumerate(players) for black in players[at + 1 :]]
    pairs *= 2 if len(players) == 2 else 1
    games = [
        replace(CUP.games[0], round=at, white=white, black=black)
        for at, (white, black) in enumerate(pairs, 1)
    ]
    return replace(CUP, games=games)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_a_small_event_with_one_player_mended_is_a_question(size):
    others = [member.id for member in MEMBERS[1:size]]
    wrong = write_event_file(small_event("715", *others), "a-games.csv")
    mended = write_event_file(small_event("700", *others), "b-games.csv")
    rate(wrong, OPENING_LISTS).write(csv="january")
    assert error_codes(mended, "january", period=None) == ["result-changed"]
    assert error_codes([wrong, mended], OPENING_LISTS) == ["copies-differ"]
    corrects = answer("corrects event", "b-games.csv")
    assert ratings_by_id(rate([wrong, mended], OPENING_LISTS, decisions=corrects)) == once(
        small_event("700", *others)
    )


def test_sections_of_one_name_and_date_are_no_question():
    sections = [
        write_event_file(small_event(*ids), f"{ids[0]}-games.csv")
        for ids in (["700", "701", "702"], ["703", "704", "702"])
    ]
    assert counted(rate(sections, OPENING_LISTS)) == 6
