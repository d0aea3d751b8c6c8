"""A small invented club and its events, shared by the tests of the readers."""

from datetime import date

import pandas as pd

from tests.support.layouts import Player
from tests.support.reference import (
    TYPES,
    Event,
    Game,
    ListEntry,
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
OPENING_MONTH = month_index(2025, 12)
GAMES_SO_FAR = 50
OLDEST_JUNIOR_BIRTH_YEAR = 2007


def _parse_games(rounds):
    """Reads one text for each round. The digits stand for IDs, with White first.

    "14:1-0" says that 9901 beat 9904, and "7_:1" is a bye.
    """
    games = []
    for round_number, round_text in enumerate(rounds, 1):
        for game_text in round_text.split():
            (white_digit, black_digit), result = game_text.split(":")
            black = None if black_digit == "_" else f"990{black_digit}"
            games.append(Game(round_number, f"990{white_digit}", black, result))
    return games


def swiss_event(forfeit=True):
    """Returns four rounds among all seven players, with or without one forfeit."""
    result = "+/-" if forfeit else "1-0"
    rounds = [
        "14:1-0 52:1/2-1/2 36:1-0 7_:1",
        f"31:0-1 27:1-0 45:{result} 6_:1",
        "12:1/2-1/2 73:1/2-1/2 64:0-1 5_:1",
        "61:0-1 23:0-1 57:0-1 4_:1",
    ]
    games = _parse_games(rounds)
    return Event("Lale Kupası", "standard", date(2025, 12, 13), games, end=date(2025, 12, 15))


def round_robin_event(legs=1):
    """Returns a round robin among the first four players."""
    first_leg = ["14:1-0 23:1/2-1/2", "43:+/- 12:0-1", "24:1-0 31:1/2-1/2"]
    return_leg = ["41:1/2-1/2 32:1-0", "34:0-1 21:0-1", "42:1-0 13:1-0"]
    games = _parse_games(first_leg + return_leg * (legs - 1))
    return Event("Dörtlü", "standard", date(2025, 12, 20), games)


def _opening_k(player):
    return 40 if player.birth_year >= OLDEST_JUNIOR_BIRTH_YEAR else 20


def rating_list(players=PLAYERS):
    rows = [
        {
            "id": player.id,
            "name": player.name,
            "rating": player.rating,
            "k": _opening_k(player),
            "birth_year": player.birth_year,
            "total_games": GAMES_SO_FAR,
            "peak": player.rating,
            "federation": player.federation,
            "type": "standard",
        }
        for player in players
    ]
    return pd.DataFrame(rows)


def reference_ratings(*events):
    """Returns the standard ratings by ID that the reference gives after these events."""
    return reference_ratings_after([events])


def reference_ratings_after(months):
    """Returns the same after several lists. `months` has the events of each, from January on."""
    federation = ReferenceFederation({player.id: player.birth_year for player in PLAYERS})
    for rating_type in TYPES:
        federation.lists[rating_type][OPENING_MONTH] = {}
    standard_lists = federation.lists["standard"]
    for player in PLAYERS:
        if player.rating:
            standard_lists[OPENING_MONTH][player.id] = ListEntry(player.rating, _opening_k(player))
            federation.track_records["standard"][player.id] = ReferenceTrackRecord(
                total_games=GAMES_SO_FAR, peak=player.rating, last_game_month=OPENING_MONTH
            )
    for number, events in enumerate(months, 1):
        federation.rate(OPENING_MONTH + number, list(events))
    new_list = standard_lists[OPENING_MONTH + len(months)]
    return {player_id: entry.rating for player_id, entry in new_list.items()}


def ratings_by_id(report):
    new_list = report.tables["list"]
    return dict(zip(new_list["id"], new_list["rating"], strict=True))
