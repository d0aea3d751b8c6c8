"""Invented tournaments of a club, and the ways in which one is sent again."""

import random
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from tests.support import club, layouts
from tests.support.layouts import Player, save_file
from tests.support.reference import Event, Game

SURNAMES = """
    Akbulut Bozkurt Candan Dereli Erguvan Fidan Gökmen Hisar
    Irmak Jale Kumru Limoncu Meşe Narin Obuz Poyraz"""
GIVEN_NAMES = """
    Aylin Berk Cemre Doruk Ebru Fatih Gamze Hakan
    İdil Kerem Leyla Murat Nazlı Orhan Pelin Rıza"""
RESULTS = ("1-0", "1/2-1/2", "0-1")
DRAW_RATE = 0.2


def _make_members():
    members = []
    names = zip(SURNAMES.split(), GIVEN_NAMES.split(), strict=True)
    for index, (surname, given_name) in enumerate(names):
        name = f"{surname}, {given_name}"
        rating = 1600 + 31 * index
        members.append(Player(str(700 + index), name, rating, birth_year=1970 + index))
    return members


def _crosstable_without_colours(event, players):
    return layouts.crosstable(event, players, "swiss-perfect")


def _game_list_without_rounds(event, players):
    rows = layouts.game_list(event, players)
    round_column = rows[0].index("round")
    return [row[:round_column] + row[round_column + 1 :] for row in rows]


MEMBERS = _make_members()
OPENING_LISTS = {"2025-12": club.rating_list(MEMBERS)}
LAYOUTS_BY_FILE_NAME = {
    "results.xlsx": layouts.chess_results,
    "report.trf": layouts.trf,
    "games.csv": layouts.game_list,
    "pairings.csv": layouts.pairings,
    "no-colours.csv": _crosstable_without_colours,
    "no-rounds.csv": _game_list_without_rounds,
}


def _random_result(rng, white, black):
    if rng.random() < DRAW_RATE:
        return "1/2-1/2"
    white_chance = 1 / (1 + 10 ** ((black.rating - white.rating) / 400))
    return "1-0" if rng.random() < white_chance else "0-1"


def random_tournament(
    rng, players=MEMBERS[:8], rounds=None, name="Club Cup", start=date(2025, 12, 6)
):
    """Returns the first rounds of a round robin, or all of them, with random results.

    One order of players always gives the same pairings.
    """
    # The players stand in a circle and face those opposite. All but the first move on each round.
    circle = list(players)
    round_count = rounds or len(circle) - 1
    games = []
    for round_number in range(1, round_count + 1):
        for pair in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            white, black = pair if round_number % 2 else reversed(pair)
            games.append(Game(round_number, white.id, black.id, _random_result(rng, white, black)))
        circle.insert(1, circle.pop())
    return Event(name, "standard", start, games)


def club_cup(**details):
    """Returns a tournament that is the same every time. It takes `random_tournament`'s options."""
    return random_tournament(random.Random(1), **details)


def with_rounds(event, round_numbers):
    """Returns the event with only these rounds, numbered from 1 in the order given."""
    games = [
        replace(game, round=new_number)
        for new_number, old_number in enumerate(round_numbers, 1)
        for game in event.games
        if game.round == old_number
    ]
    return replace(event, games=games)


def swap_colours(game):
    mirrored_result = {"1-0": "0-1", "1/2-1/2": "1/2-1/2", "0-1": "1-0"}[game.result]
    return replace(game, white=game.black, black=game.white, result=mirrored_result)


def with_changed_results(event, *game_indexes):
    games = list(event.games)
    for index in game_indexes:
        game = games[index]
        next_result = RESULTS[(RESULTS.index(game.result) + 1) % len(RESULTS)]
        games[index] = replace(game, result=next_result)
    return replace(event, games=games)


def random_resubmission(rng, event):
    """Returns the event as it might be sent again, with each of five changes at even odds."""
    if rng.random() < 0.5:
        event = replace(event, name="Winter Prize")
    if rng.random() < 0.5:
        event = replace(event, start=event.start + timedelta(rng.randint(1, 20)))
    if rng.random() < 0.5:
        round_numbers = sorted({game.round for game in event.games})
        event = with_rounds(event, rng.sample(round_numbers, len(round_numbers)))
    if rng.random() < 0.5:
        games = [swap_colours(game) if rng.random() < 0.7 else game for game in event.games]
        event = replace(event, games=games)
    if rng.random() < 0.5:
        game_count = len(event.games)
        change_count = rng.randint(1, game_count // 10)
        event = with_changed_results(event, *rng.sample(range(game_count), change_count))
    return event


def write_event_file(event, name="games.csv", folder="."):
    """Writes the event in the layout that the end of the file's name stands for."""
    player_ids = {player for game in event.games for player in (game.white, game.black)}
    players = [member for member in MEMBERS if member.id in player_ids]
    lay_out = next(
        layout for ending, layout in LAYOUTS_BY_FILE_NAME.items() if name.endswith(ending)
    )
    return save_file(Path(folder, name), lay_out(event, players))
