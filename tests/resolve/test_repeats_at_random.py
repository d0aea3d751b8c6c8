"""Generated events: none is rated twice without a question, and unrelated ones raise nothing."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

import processor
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

ABOUT_REPEATS = {"same-games", "result-changed", "copies-differ"}


def generated(rng, **details):
    size = rng.choice([6, 8, 10, 14])
    return random_tournament(rng, rng.sample(MEMBERS, size), rng.randint(5, size - 1), **details)


def counted(report):
    return int(report.tables["events"]["counted"].sum())


@pytest.mark.parametrize("seed", range(60))
def test_an_event_sent_again(seed):
    rng = random.Random(seed)
    event = generated(rng)
    first, again = (
        write_event_file(own, rng.choice(list(LAYOUTS_BY_FILE_NAME)), at)
        for own, at in ((event, "a"), (random_resubmission(rng, event), "b"))
    )
    try:
        if seed % 2:
            assert counted(rate([first, again], OPENING_LISTS)) == len(event.games)
        else:
            rate(first, OPENING_LISTS).write(csv="january")
            assert counted(rate(again, "january", period=None)) == 0
    except processor.RatingError as refused:
        (code,) = refused.problems.query("severity == 'error'")["code"]
        assert code in ABOUT_REPEATS


@pytest.mark.parametrize("seed", range(20))
def test_unrelated_events_of_one_club(seed):
    """Weekly evenings with one name and draw, a return leg under the league's name and date, and other events."""
    rng = random.Random(seed)
    regulars, rounds, league = rng.sample(MEMBERS, 8), rng.randint(1, 7), rng.sample(MEMBERS, 8)
    events = [
        random_tournament(rng, regulars, rounds, "Friday", date(2025, 12, 5) + timedelta(7 * week))
        for week in range(4)
    ]
    out, back = (random_tournament(rng, league, name="League") for _ in range(2))
    events += [out, replace(back, games=list(map(swap_colours, back.games)))]
    events += [generated(rng, name=f"Open {letter}") for letter in "AB"]
    layout = rng.choice(["report.trf", "results.xlsx", "no-rounds.csv"])
    report = rate(
        [write_event_file(event, f"{at}-{layout}") for at, event in enumerate(events)],
        OPENING_LISTS,
    )
    assert counted(report) == sum(len(event.games) for event in events)
    assert report.tables["problems"].query("severity != 'note'")["code"].tolist() == []
