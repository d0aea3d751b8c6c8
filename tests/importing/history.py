"""An invented club's past events, and short ways to import them."""

import json
import random
from dataclasses import replace
from datetime import date
from itertools import combinations
from pathlib import Path

from tests.support import layouts
from tests.support.club import PLAYERS, rating_list, swiss_event
from tests.support.reference import Event, Game
from tests.support.running import read_csv, run_cli

RATED_PLAYERS = PLAYERS[:6]
DECEMBER_CUP = swiss_event()


def evening(name, day, seed, **details):
    """Returns a round robin of the rated players, with results by chance."""
    rng = random.Random(seed)
    games = [
        Game(number, white.id, black.id, rng.choice(["1-0", "0-1", "1/2-1/2"]))
        for number, (white, black) in enumerate(combinations(RATED_PLAYERS, 2), 1)
    ]
    return replace(Event(name, "standard", day, games), **details)


JANUARY_EVENING = evening("Ocak Akşamı", date(2026, 1, 14), seed=1)
MARCH_EVENING = evening("Mart Akşamı", date(2026, 3, 18), seed=2)
# These are the events of the lists from January to April.
MONTHS = [[DECEMBER_CUP], [JANUARY_EVENING], [], [MARCH_EVENING]]


def first_rounds(event, count):
    return replace(event, games=[game for game in event.games if game.round <= count])


def game_rows(*events, players=PLAYERS):
    tables = [layouts.game_list(event, players) for event in events]
    return [tables[0][0], *(row for table in tables for row in table[1:])]


def save_games(path, *events):
    return layouts.save_file(Path(path), game_rows(*events))


def init_club(*options, with_list=True):
    rating_list().to_csv("list.csv", index=False)
    lists = ["--list", "2025-12=list.csv"] if with_list else []
    assert run_cli("init", "club", *lists, *options).exit_code == 0


def run_import(*arguments):
    """Returns what `import --json` prints, after checking its exit status against that."""
    result = run_cli("import", "club", *arguments, "--json")
    printed = json.loads(result.stdout)
    assert result.exit_code == (1 if printed["questions"] else 0)
    return printed


def states(printed):
    return [(event["name"], event["state"], event["period"]) for event in printed["events"]]


def question_codes(printed):
    return [question["code"] for question in printed["questions"]]


def published_ratings(month):
    rows = read_csv(f"club/public/ratings-{month}.csv")
    return {row["id"]: int(row["rating"]) for row in rows if row["type"] == "standard"}


def publish(month):
    result = run_cli("publish", "club")
    assert result.exit_code == 0, result.stderr
    return published_ratings(month)


def contents_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
