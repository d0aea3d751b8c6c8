"""Writes an invented event as Swiss-Manager's own file. All that we do not read is zeros."""

import struct
from datetime import timedelta

from tests.support.layouts import TIME_CONTROLS, games_by_round, numbers_by_id

CODES_BY_RESULT = {"*": 0, "1-0": 1, "1/2-1/2": 2, "0-1": 3, "+/-": 4, "-/+": 5, "-/-": 6}
BYE = 0xFFFF
NOT_PAIRED = 0xFFFE
EMPTY_BOARD = 0
BYE_CODE = 9
CHESS_RESULTS_NUMBER = 4242


def national_id(player):
    """Returns an invented identity number."""
    return f"7770000{player.id}"


def national_rating(player):
    return player.rating and player.rating - 100


def pairings_by_round(event, players):
    """Returns each round's pairings, as White's number, Black's number and the result's code."""
    numbers = numbers_by_id(players)
    return [
        [
            (numbers[game.white], numbers[game.black], CODES_BY_RESULT[game.result])
            if game.black
            else (numbers[game.white], BYE, BYE_CODE)
            for game in games
        ]
        for games in games_by_round(event).values()
    ]


def _mark(section):
    return bytes([section, 0xFF, 0x89, 0x44])


def _texts(count, text_by_index):
    encoded_texts = (text_by_index.get(index, "").encode("utf-16-le") for index in range(count))
    return b"".join(struct.pack("<H", len(text) // 2) + text for text in encoded_texts)


def _block(size, *fields):
    """Each field is an offset, a struct's letter and a number."""
    block = bytearray(size)
    for offset, letter, number in fields:
        struct.pack_into(f"<{letter}", block, offset, number)
    return bytes(block)


def _date_number(day):
    return int(f"{day:%Y%m%d}") if day else 0


def _player(player, has_fide_id):
    surname, _, given_name = player.name.partition(", ")
    texts = {0: surname, 1: given_name, 4: player.title, 5: national_id(player)}
    texts |= {9: "Martı SK", 10: player.federation}
    return _texts(30, texts) + _block(
        110,
        (0x06, "B", player.sex == "F"),
        (0x08, "H", player.rating),
        (0x0A, "H", national_rating(player)),
        (0x0E, "I", player.birth_year and player.birth_year * 10_000 + 317),
        (0x18, "I", int(player.id) if has_fide_id else 0),
    )


def own_file(event, players, rounds=None, without_fide_id=(), teams=False):
    """Returns the file's bytes. `rounds` replaces the pairings. Two rounds are played a day."""
    rounds = pairings_by_round(event, players) if rounds is None else rounds
    details = {0: event.name, 5: "Spor Salonu", 10: "Ankara", 14: TIME_CONTROLS[event.type]}
    details |= {20: "TUR", 21: "Hakem, Hale"}
    settings = _block(
        5883,
        (0x00, "H", len(rounds)),
        (0x13, "H", len(players)),
        (0x47, "I", _date_number(event.start)),
        (0x4B, "I", _date_number(event.end or event.start)),
    )
    parts = [_mark(0x93), _block(0x68, (0x1C, "I", CHESS_RESULTS_NUMBER)), _texts(132, details)]
    parts += [_mark(0x95), settings, _mark(0xA3)]
    for index, pairings in enumerate(rounds):
        day = _date_number(event.start + timedelta(days=index // 2))
        parts += [_texts(1, {0: "10:00"}), _block(106, (30, "I", day), (36, "H", len(pairings)))]
    parts.append(_mark(0xA5))
    parts += [_player(player, player.id not in without_fide_id) for player in players]
    parts.append(_mark(0xB3))
    parts += [struct.pack("<3H15x", *pairing) for pairings in rounds for pairing in pairings]
    if teams:
        parts += [_mark(0xB5), _texts(4, {0: "Martı SK"}), _mark(0xC3), bytes(15)]
    return b"".join([*parts, _mark(0xD3), bytes(28), _mark(0xE3)])
