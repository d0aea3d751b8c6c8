"""Invented tournaments of a club, and the ways in which one is sent again."""

import random
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from tests.support import club, layouts
from tests.support.layouts import Player, save_file
from tests.support.reference import Event, Game

SURNAMES = "Akbulut Bozkurt Candan Dereli Erguvan Fidan Gökmen Hisar Irmak Jale Kumru Limoncu Meşe Narin Obuz Poyraz"
GIVEN = (
    "Aylin Berk Cemre Doruk Ebru Fatih Gamze Hakan İdil Kerem Leyla Murat Nazlı Orhan Pelin Rıza"
)
MEMBERS = [
    Player(str(700 + at), f"{surname}, {given}", 1600 + 31 * at, 1970 + at)
    for at, (surname, given) in enumerate(zip(SURNAMES.split(), GIVEN.split(), strict=True))
]
OPENING_LISTS = {"2025-12": club.rating_list(MEMBERS)}
RESULTS = ("1-0", "1/2-1/2", "0-1")
LAYOUTS_BY_FILE_NAME = {
    "results.xlsx": layouts.chess_results,
    "report.trf": layouts.trf,
    "games.csv": layouts.game_list,
    "pairings.csv": layouts.pairings,
    "no-colours.csv": lambda event, players: layouts.crosstable(event, players, "swiss-perfect"),
    "no-rounds.csv": lambda event, players: [
        row[:5] + row[6:] for row in layouts.game_list(event, players)
    ],
}


def result(rng, white, black):
    chance = 1 / (1 + 10 ** ((black.rating - white.rating) / 400))
    return "1/2-1/2" if rng.random() < 0.2 else "1-0" if rng.random() < chance else "0-1"


def random_tournament(
    rng, players=MEMBERS[:8], rounds=None, name="Club Cup", start=date(2025, 12, 6)
):
    """The first rounds of a round robin, so that one order of players always gives one draw."""
    ring, games = list(players), []
    for number in range(1, (rounds or len(ring) - 1) + 1):
        for pair in zip(ring[: len(ring) // 2], reversed(ring), strict=False):
            white, black = pair if number % 2 else pair[::-1]
            games.append(Game(number, white.id, black.id, result(rng, white, black)))
        ring.insert(1, ring.pop())
    return Event(name, "standard", start, games)


def club_cup(**details):
    return random_tournament(random.Random(1), **details)


def with_rounds(event, numbers):
    """Only these rounds, numbered from 1 in the order given."""
    games = [
        replace(game, round=at)
        for at, own in enumerate(numbers, 1)
        for game in event.games
        if game.round == own
    ]
    return replace(event, games=games)


def swap_colours(game):
    return replace(
        game, white=game.black, black=game.white, result=RESULTS[2 - RESULTS.index(game.result)]
    )


def with_changed_results(event, *rows):
    games = list(event.games)
    for row in rows:
        games[row] = replace(games[row], result=RESULTS[(RESULTS.index(games[row].result) + 1) % 3])
    return replace(event, games=games)


def random_resubmission(rng, event):
    """With any mix of changes."""
    rounds = sorted({game.round for game in event.games})
    changes = [
        lambda own: replace(own, name="Winter Prize"),
        lambda own: replace(own, start=own.start + timedelta(rng.randint(1, 20))),
        lambda own: with_rounds(own, rng.sample(rounds, len(rounds))),
        lambda own: replace(
            own, games=[swap_colours(g) if rng.random() < 0.7 else g for g in own.games]
        ),
        lambda own: with_changed_results(
            own, *rng.sample(range(len(own.games)), rng.randint(1, len(own.games) // 10))
        ),
    ]
    for change in changes:
        event = change(event) if rng.random() < 0.5 else event
    return event


def write_event_file(event, name="games.csv", folder="."):
    playing = {player for game in event.games for player in (game.white, game.black)}
    layout = next(write for ending, write in LAYOUTS_BY_FILE_NAME.items() if name.endswith(ending))
    return save_file(
        Path(folder, name), layout(event, [player for player in MEMBERS if player.id in playing])
    )
