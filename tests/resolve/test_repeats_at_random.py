"""Generated events: none is rated twice without a question, and unrelated ones raise nothing."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

import processor
from tests.support import slow
from tests.support.running import rate
from tests.support.tournaments import (
    LAYOUTS_BY_FILE_NAME,
    MEMBERS,
    OPENING_LISTS,
    random_resubmission,
    random_tournament,
    swap_colours,
    write_event_file,
)

REPEAT_QUESTION_CODES = {"same-games", "result-changed", "copies-differ"}


def tournament_of_random_size(rng, **details):
    player_count = rng.choice([6, 8, 10, 14])
    players = rng.sample(MEMBERS, player_count)
    round_count = rng.randint(5, player_count - 1)
    return random_tournament(rng, players, round_count, **details)


def counted_games(report):
    return int(report.tables["events"]["counted"].sum())


@pytest.mark.parametrize("seed", slow.seeds(60, quick=10))
def test_an_event_sent_again_is_rated_once_or_asked_about(seed):
    rng = random.Random(seed)
    event = tournament_of_random_size(rng)
    resubmission = random_resubmission(rng, event)
    file_names = list(LAYOUTS_BY_FILE_NAME)
    first_file = write_event_file(event, rng.choice(file_names), folder="a")
    second_file = write_event_file(resubmission, rng.choice(file_names), folder="b")
    in_one_month = seed % 2 == 1
    try:
        if in_one_month:
            assert counted_games(rate([first_file, second_file], OPENING_LISTS)) == len(event.games)
        else:
            rate(first_file, OPENING_LISTS).write(csv="january")
            assert counted_games(rate(second_file, "january", period=None)) == 0
    except processor.RatingError as error:
        (code,) = error.problems.query("severity == 'error'")["code"]
        assert code in REPEAT_QUESTION_CODES


@pytest.mark.parametrize("seed", slow.seeds(20, quick=3))
def test_unrelated_events_of_one_club_are_all_rated_without_a_warning(seed):
    rng = random.Random(seed)
    regulars = rng.sample(MEMBERS, 8)
    round_count = rng.randint(1, 7)
    league_players = rng.sample(MEMBERS, 8)

    # The weekly evenings have one name and one draw.
    fridays = [date(2025, 12, 5) + timedelta(weeks=week) for week in range(4)]
    evenings = [random_tournament(rng, regulars, round_count, "Friday", day) for day in fridays]
    # The league's return leg has the name and date of its first leg.
    first_leg = random_tournament(rng, league_players, name="League")
    return_leg = random_tournament(rng, league_players, name="League")
    return_leg = replace(return_leg, games=[swap_colours(game) for game in return_leg.games])
    opens = [tournament_of_random_size(rng, name=f"Open {letter}") for letter in "AB"]
    events = [*evenings, first_leg, return_leg, *opens]

    file_name = rng.choice(["report.trf", "results.xlsx", "no-rounds.csv"])
    files = [write_event_file(event, f"{index}-{file_name}") for index, event in enumerate(events)]
    report = rate(files, OPENING_LISTS)
    assert counted_games(report) == sum(len(event.games) for event in events)
    # The invented TRF files have all their long rounds on one day.
    warnings = report.tables["problems"].query("severity != 'note' and code != 'hours-a-day'")
    assert warnings["code"].tolist() == []
