"""A small invented club and its events, shared by the tests of the readers."""

from datetime import date

import pandas as pd

from tests.support.layouts import Player
from tests.support.reference import (
    TYPES,
    Event,
    Game,
    ReferenceFederation,
    ReferenceTrackRecord,
    month_index,
)

PLAYERS = [
    Player("9901", "Karadaş, Bilge", 2210, 1990, "F", "WFM"),
    Player("9902", "Işık, Çağan", 2050, 2010),
    Player("9903", "Öztürk, İsmail", 1933, 1961),
    Player("9904", "Kaya, Eren", 1800, 1999),
    Player("9905", "Kaya, Ceren", 1777, 2001, "F"),
    Player("9906", "Güneş, Ufuk", 1590, 1985),
    Player("9907", "Şen, Umut", 0, 2015),
]


def _games(text):
    return [
        Game(number, f"990{game[0]}", f"990{game[1]}" if game[1] != "_" else None, game[3:])
        for number, line in enumerate(text.strip().splitlines(), 1)
        for game in line.split()
    ]


def swiss_event(forfeit=True):
    games = _games(f"""
        14:1-0 52:1/2-1/2 36:1-0 7_:1
        31:0-1 27:1-0 45:{"+/-" if forfeit else "1-0"} 6_:1
        12:1/2-1/2 73:1/2-1/2 64:0-1 5_:1
        61:0-1 23:0-1 57:0-1 4_:1""")
    return Event("Lale Kupası", "standard", date(2025, 12, 13), games, date(2025, 12, 15))


def round_robin_event(legs=1):
    first = "14:1-0 23:1/2-1/2\n43:+/- 12:0-1\n24:1-0 31:1/2-1/2"
    second = "\n41:1/2-1/2 32:1-0\n34:0-1 21:0-1\n42:1-0 13:1-0"
    return Event("Dörtlü", "standard", date(2025, 12, 20), _games(first + second * (legs - 1)))


def k_of(player):
    return 40 if player.born >= 2007 else 20


def rating_list(players=PLAYERS):
    columns = [
        "id",
        "name",
        "rating",
        "k",
        "birth_year",
        "total_games",
        "peak",
        "federation",
        "type",
    ]
    rows = [
        (p.id, p.name, p.rating, k_of(p), p.born, 50, p.rating, p.federation, "standard")
        for p in players
    ]
    return pd.DataFrame(rows, columns=columns)


def reference_ratings(*events):
    """The new list's ratings, by ID."""
    made, opening = (
        ReferenceFederation({player.id: player.born for player in PLAYERS}),
        month_index(2025, 12),
    )
    for kind in TYPES:
        made.lists[kind][opening] = {}
    for player in [player for player in PLAYERS if player.rating]:
        made.lists["standard"][opening][player.id] = (player.rating, k_of(player))
        made.facts["standard"][player.id] = ReferenceTrackRecord(50, player.rating, opening)
    made.rate(opening + 1, list(events))
    return {player: rating for player, (rating, _) in made.lists["standard"][opening + 1].items()}


def ratings_by_id(report):
    return dict(zip(report.tables["list"]["id"], report.tables["list"]["rating"], strict=True))
