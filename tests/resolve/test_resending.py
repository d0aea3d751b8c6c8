"""Each way in which games come twice, and each answer to "Is this the same event?"

The end of a file's name chooses its layout: `no-rounds.csv` is a game list without rounds.
"""

import random
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations
from pathlib import Path

import pytest

from tests.support import layouts, slow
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
from tests.support.sharing import made_once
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

# The cup is a round robin of the members 700 to 707: 7 rounds of 4 games, or 28 in all.
# Where a test passes `period=None`, the period follows from the earlier report.
CUP = club_cup()
CHANGED_GAME_INDEX = 5
CORRECTED_CUP = with_changed_results(CUP, CHANGED_GAME_INDEX)
# This is the corrected cup under another name and date.
WINTER_PRIZE = replace(CORRECTED_CUP, name="Winter Prize", start=date(2025, 12, 13))


def ratings_after(event):
    """Returns the ratings that result when `event` alone is rated, once."""
    return ratings_by_id(rate(write_event_file(event, folder="once"), OPENING_LISTS))


def answer(decision, event="Winter Prize"):
    return parse_table(f"decision,event\n{decision},{event}")


def counted_games(report):
    return report.tables["events"]["counted"].sum()


def write_cup_with_games(games, name="games.csv"):
    return write_event_file(replace(CUP, games=games), name)


def random_round_robin_games(rng, count):
    """Returns the games of `count` round robins among the cup's players."""
    return [game for _ in range(count) for game in random_tournament(rng).games]


def move_to_second_leg(game):
    return replace(game, round=game.round + 7)


@made_once
def write_first_report():
    rate(write_event_file(CUP, "report.trf"), OPENING_LISTS).write(csv="january")


@pytest.fixture
def january():
    """Gives the path of a report in which `CUP` was rated."""
    write_first_report()
    return "january"


def test_an_exact_copy_under_another_name_is_only_noted(january):
    report = rate(write_event_file(replace(CUP, name="Other")), january, period=None)
    severity_by_code = report.tables["problems"].set_index("code")["severity"]
    assert ratings_by_id(report) == ratings_after(CUP)
    assert severity_by_code["already-rated"] == "note"


def test_the_question_gives_the_evidence(january):
    (message,) = rating_errors(write_event_file(WINTER_PRIZE), january, period=None)["message"]
    assert "28 games in common, and 27" in message
    assert "2025-12-13 here, 2025-12-06 there" in message
    assert "Likeliest answer: “corrects event”" in message


@pytest.mark.parametrize(
    ("decision", "rated_event"), [("same event", CUP), ("corrects event", WINTER_PRIZE)]
)
def test_the_answer_chooses_between_two_copies_in_one_month(decision, rated_event):
    copies = [write_event_file(CUP, "report.trf"), write_event_file(WINTER_PRIZE)]
    report = rate(copies, OPENING_LISTS, decisions=answer(decision))
    assert ratings_by_id(report) == ratings_after(rated_event)


def test_the_first_copy_may_be_the_correction():
    copies = [write_event_file(CUP, "report.trf"), write_event_file(WINTER_PRIZE)]
    report = rate(copies, OPENING_LISTS, decisions=answer("corrects event", "report.trf"))
    assert ratings_by_id(report) == ratings_after(CUP)


@pytest.mark.parametrize(("decision", "game_count"), [("same event", 0), ("separate event", 28)])
def test_the_answer_decides_whether_a_later_months_copy_counts(decision, game_count, january):
    report = rate(write_event_file(WINTER_PRIZE), january, period=None, decisions=answer(decision))
    assert counted_games(report) == game_count


def test_a_correction_of_an_earlier_month_says_what_to_decide_there(january):
    correction = write_event_file(WINTER_PRIZE)
    corrects = answer("corrects event")
    (message,) = rating_errors(correction, january, period=None, decisions=corrects)["message"]

    # The advice gives the game from the side of the player with the lower ID.
    game = WINTER_PRIZE.games[CHANGED_GAME_INDEX]
    if game.white > game.black:
        game = swap_colours(game)
    score = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[game.result]
    advice = f"Event report.trf, ID {game.white}, Round 2, Opponent {game.black}, Value {score}"
    assert f"“result”, {advice}" in message

    advised_decision = parse_table(f"""decision,event,id,round,opponent,value
        result,report.trf,{game.white},2,{game.black},{score}""")
    rate("report.trf", OPENING_LISTS, decisions=advised_decision).write(csv="january")
    february = rate(correction, january, period=None, decisions=corrects)
    assert ratings_by_id(february) == ratings_after(WINTER_PRIZE)


@slow.many_months
def test_replay_takes_a_correction_back_to_its_month_and_leaves_later_rounds_in_theirs():
    write_file("club/list.csv", OPENING_LISTS["2025-12"].to_csv(index=False))
    early_rounds = with_rounds(CUP, range(1, 6))
    write_event_file(early_rounds, folder="club/2026-01")
    assert run_cli("replay", "club").exit_code == 0

    write_event_file(CORRECTED_CUP, folder="club/2026-02")
    write_file("club/2026-02/answers.csv", "decision,event\ncorrects event,Club Cup")
    result = run_cli("replay", "club")
    assert result.exit_code == 1
    assert "replay-held-back" in result.stderr
    assert len(list(Path("club/2026-01").iterdir())) == 1

    assert run_cli("replay", "club", "--replace").exit_code == 0
    assert [row["decision"] for row in read_csv("club/2026-01/corrections-1.csv")] == ["result"]
    january_ratings = ratings_by_id(rate([], "club/reports/ratings-2026-01.xlsx", period=None))
    assert january_ratings == ratings_after(with_changed_results(early_rounds, CHANGED_GAME_INDEX))
    assert run_cli("replay", "club").stdout.count("the same as the published") == 2


@pytest.mark.parametrize("rounds_come_first", [True, False])
def test_a_file_for_each_round_and_the_final_table_count_once(rounds_come_first):
    round_files = []
    for number in range(1, 8):
        day = date(2025, 12, 6 + number)
        one_round = replace(with_rounds(CUP, [number]), name=f"Week {number}", start=day)
        round_files.append(write_event_file(one_round, f"{number}-report.trf", folder="weeks"))
    final_table = write_event_file(CUP)
    january_files = round_files if rounds_come_first else final_table
    february_files = final_table if rounds_come_first else round_files

    rate(january_files, OPENING_LISTS).write(csv="january")
    assert ratings_by_id(rate(february_files, "january", period=None)) == ratings_after(CUP)


def test_a_table_of_both_legs_after_the_first_adds_only_the_second(january):
    other_games = random_tournament(random.Random(2)).games
    second_leg = [move_to_second_leg(swap_colours(game)) for game in other_games]
    for name in ("games.csv", "no-rounds.csv"):
        both_legs = write_cup_with_games(CUP.games + second_leg, name)
        assert counted_games(rate(both_legs, january, period=None)) == 28


def test_the_same_games_under_another_type_are_a_question(january):
    rapid_copy = write_event_file(replace(CUP, type="rapid"))
    assert error_codes(rapid_copy, january, period=None, start_lists=["rapid"]) == ["same-games"]


def test_a_hundred_evenings_with_the_same_pairings_raise_no_question():
    rng = random.Random(3)
    header = layouts.game_list(CUP, MEMBERS)[0]
    rows = [header]
    for days_ago in range(100):
        evening = random_tournament(rng, rounds=2, start=date(2025, 12, 1) - timedelta(days_ago))
        rows += layouts.game_list(evening, MEMBERS)[1:]
    report = rate(save_file(Path("evenings.csv"), rows), OPENING_LISTS)
    assert counted_games(report) == 800


@pytest.mark.parametrize("name", ["games.csv", "no-rounds.csv"])
@pytest.mark.parametrize(("row_count", "is_question"), [(28, False), (6, True), (1, True)])
def test_rows_pasted_twice_are_a_question_unless_they_are_the_whole_event(
    name, row_count, is_question
):
    path = write_cup_with_games(CUP.games + CUP.games[:row_count], name)
    if is_question:
        assert error_codes(path, OPENING_LISTS) == ["rows-twice"]
        report = rate(path, OPENING_LISTS, decisions=answer("same event", "Club Cup"))
    else:
        report = rate(path, OPENING_LISTS)
    assert ratings_by_id(report) == ratings_after(CUP)

    report = rate(path, OPENING_LISTS, decisions=answer("separate event", "Club Cup"))
    assert counted_games(report) == 28 + row_count


def test_a_block_pasted_among_evenings_that_share_a_sheet_is_a_question():
    games = random_round_robin_games(random.Random(4), count=3)
    path = write_cup_with_games(games, "no-rounds.csv")
    assert counted_games(rate(path, OPENING_LISTS)) == 84
    path = write_cup_with_games(games + games[30:50], "no-rounds.csv")
    assert error_codes(path, OPENING_LISTS) == ["rows-twice"]


def test_an_event_that_was_left_out_stays_out_until_the_officer_lets_it_in():
    leave_out = parse_table("decision,event,reason\nleave out event,Club Cup,Fee unpaid")
    early_rounds = write_event_file(with_rounds(CUP, range(1, 6)), "no-colours.csv")
    rate(early_rounds, OPENING_LISTS, decisions=leave_out).write(csv="january")

    renamed_copy = write_event_file(replace(CUP, name="Winter Prize"))
    february = rate(renamed_copy, "january", period=None)
    assert counted_games(february) == 0
    assert "stays-out" in problem_codes(february)
    changed_copy = write_event_file(WINTER_PRIZE, "report.trf")
    assert error_codes(changed_copy, "january", period=None) == ["same-games"]

    february = rate(renamed_copy, "january", period=None, decisions=answer("corrects event"))
    assert ratings_by_id(february) == ratings_after(CUP)
    february.write(csv="february")
    march = rate(renamed_copy, "february", period=None)
    assert set(march.tables["games"]["status"]) == {"already-rated"}


def test_one_copy_may_be_left_out_and_the_other_rated():
    leave_out = parse_table("decision,event,reason\nleave out event,report.trf,A copy")
    copies = [write_event_file(CUP, "report.trf"), write_event_file(CUP)]
    report = rate(copies, OPENING_LISTS, decisions=leave_out)
    assert counted_games(report) == 28
    assert "copy-left-out" in problem_codes(report)


@pytest.mark.parametrize("table_shows", ["dates", "rounds", "neither"])
def test_a_seasons_table_after_a_file_for_each_evening_adds_only_the_new_evening(table_shows):
    rng = random.Random(5)
    fridays = [date(2025, 12, 5) + timedelta(weeks=week) for week in range(4)]
    evenings = [random_tournament(rng, name="Friday", start=day) for day in fridays]
    first_three_files = [
        write_event_file(evening, f"{week}-report.trf") for week, evening in enumerate(evenings[:3])
    ]
    rate(first_three_files, OPENING_LISTS).write(csv="january")

    games = []
    for week, evening in enumerate(evenings):
        day = evening.start if table_shows == "dates" else None
        games += [replace(game, round=game.round + 7 * week, day=day) for game in evening.games]
    file_name = "games.csv" if table_shows == "rounds" else "no-rounds.csv"
    season = write_event_file(replace(CUP, name="Season", games=games), file_name)
    assert counted_games(rate(season, "january", period=None)) == 28


@pytest.mark.parametrize(
    ("change", "name"), [(swap_colours, "no-rounds.csv"), (move_to_second_leg, "games.csv")]
)
def test_rows_pasted_again_with_other_colours_or_rounds_are_a_question(change, name):
    path = write_cup_with_games(CUP.games + [change(game) for game in CUP.games], name)
    assert error_codes(path, OPENING_LISTS) == ["rows-twice"]


@pytest.mark.parametrize(
    ("decision", "rated_event"),
    [("same event", CUP), ("corrects event", with_changed_results(CUP, 0, 9))],
)
def test_the_answer_chooses_between_rows_and_their_pasted_corrections(decision, rated_event):
    path = write_cup_with_games(CUP.games + with_changed_results(CUP, 0, 9).games)
    assert error_codes(path, OPENING_LISTS) == ["rows-twice"]
    report = rate(path, OPENING_LISTS, decisions=answer(decision, "Club Cup"))
    assert ratings_by_id(report) == ratings_after(rated_event)


@slow.further_scenario
def test_several_round_robins_in_one_event_are_not_taken_for_pasted_rows():
    for seed in range(25):
        path = write_cup_with_games(
            random_round_robin_games(random.Random(seed), count=4), "no-rounds.csv"
        )
        assert counted_games(rate(path, OPENING_LISTS)) == 112


def test_results_typed_for_the_wrong_side_are_a_question(january):
    games = [replace(game, white=game.black, black=game.white) for game in CUP.games]
    assert error_codes(write_cup_with_games(games), january, period=None) == ["result-changed"]


def test_another_player_in_an_earlier_months_games_needs_that_months_file(january):
    def substitute(player_id):
        return "708" if player_id == "707" else player_id

    games = [
        replace(game, white=substitute(game.white), black=substitute(game.black))
        for game in CUP.games
    ]
    corrects = answer("corrects event", "Club Cup")
    codes = error_codes(write_cup_with_games(games), january, period=None, decisions=corrects)
    assert codes == ["corrects-pairings"]


@pytest.mark.parametrize("rounds_before", [1, 2, 3])
def test_two_copies_of_a_league_that_goes_on_add_its_new_rounds_once(rounds_before):
    early_rounds = with_rounds(CUP, range(1, rounds_before + 1))
    rate(write_event_file(early_rounds, "report.trf"), OPENING_LISTS).write(csv="january")
    four_rounds = with_rounds(CUP, range(1, 5))
    copies = [write_event_file(four_rounds, name) for name in ("a-games.csv", "b-games.csv")]
    new_round_count = 4 - rounds_before
    assert counted_games(rate(copies, "january", period=None)) == 4 * new_round_count


def test_a_third_copy_is_asked_about_once():
    copies = [
        write_event_file(CUP, "a-games.csv"),
        write_event_file(CUP, "b-games.csv"),
        write_event_file(CORRECTED_CUP, "c-games.csv"),
    ]
    (message,) = rating_errors(copies, OPENING_LISTS)["message"]
    assert "28 games in common" in message
    assert "b-games.csv" not in message


def test_copies_of_an_event_that_was_rated_are_not_compared_with_each_other(january):
    copies = [write_event_file(CUP, name) for name in ("a-games.csv", "b-games.csv")]
    problems = rate(copies, january, period=None).tables["problems"]
    first_message, second_message = problems.query("code == 'already-rated'")["message"]
    assert "games.csv" not in first_message
    assert "games.csv" not in second_message


def test_a_file_numbered_2_counts_as_the_later_copy():
    first_file = write_event_file(CUP, "games.csv")
    second_file = write_event_file(CORRECTED_CUP, folder="later").rename("games (2).csv")
    copies = [first_file, second_file]
    assert rating_errors(copies, OPENING_LISTS)["file"].tolist() == ["games (2).csv"]
    report = rate(copies, OPENING_LISTS, decisions=answer("same event", "games (2).csv"))
    assert ratings_by_id(report) == ratings_after(CUP)

    # "Same event" drops the file that it names. Release 2.0 asked about `games.csv`, so its stored
    # answers name that one.
    report = rate(copies, OPENING_LISTS, decisions=answer("same event", "games.csv"))
    assert ratings_by_id(report) == ratings_after(CORRECTED_CUP)


def small_event(*player_ids):
    """Returns a round robin under the cup's name and date. Two players alone meet twice."""
    pairings = list(combinations(player_ids, 2))
    if len(player_ids) == 2:
        pairings *= 2
    games = [
        replace(CUP.games[0], round=number, white=white, black=black)
        for number, (white, black) in enumerate(pairings, 1)
    ]
    return replace(CUP, games=games)


@pytest.mark.parametrize("player_count", [2, 3, 4, 5])
def test_a_small_event_with_one_player_corrected_is_a_question(player_count):
    other_ids = [member.id for member in MEMBERS[1:player_count]]
    corrected_event = small_event("700", *other_ids)
    wrong_file = write_event_file(small_event("715", *other_ids), "a-games.csv")
    corrected_file = write_event_file(corrected_event, "b-games.csv")
    rate(wrong_file, OPENING_LISTS).write(csv="january")
    assert error_codes(corrected_file, "january", period=None) == ["result-changed"]

    both_files = [wrong_file, corrected_file]
    assert error_codes(both_files, OPENING_LISTS) == ["copies-differ"]
    report = rate(both_files, OPENING_LISTS, decisions=answer("corrects event", "b-games.csv"))
    assert ratings_by_id(report) == ratings_after(corrected_event)


def test_sections_of_one_name_and_date_are_one_question():
    sections = [
        write_event_file(small_event("700", "701", "702"), "700-games.csv"),
        write_event_file(small_event("703", "704", "702"), "703-games.csv"),
    ]
    assert error_codes(sections, OPENING_LISTS) == ["same-name-and-date"]
    answer = parse_table("decision,event,opponent\nseparate event,703-games.csv,700-games.csv")
    assert counted_games(rate(sections, OPENING_LISTS, decisions=answer)) == 6
