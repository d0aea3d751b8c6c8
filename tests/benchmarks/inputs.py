"""Invents months of any size. An event has 7 rounds and 44 players, all drawn from one list."""

import random
from datetime import date
from itertools import combinations

from tests.support import layouts
from tests.support.invent import format_month
from tests.support.layouts import Player, save_file
from tests.support.reference import Event, Game, first_day, month_index

PLAYERS_PER_EVENT = 44
ROUNDS_PER_EVENT = 7
FIRST_ID = 20_000_000
UNRATED_SHARE = 0.15
UNRATED_STRENGTH = 1500
DRAW_RATE = 0.2
RESULTS = ["1-0", "0-1", "1/2-1/2"]
_SYLLABLE_TEXT = """
    ak bel cen dor el fa gun han il jor kan le mut nar ol pe rim sen tok ul ver yar zin ba co"""
SYLLABLES = _SYLLABLE_TEXT.split()
FIDE_LIST_HEADER = (
    f"{'ID Number':15}{'Name':61}{'Fed Sex Tit  WTit OTit':33}"
    "FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"
)


def _random_word(rng):
    return "".join(rng.choices(SYLLABLES, k=3)).capitalize()


def make_players(count):
    """Returns invented players, who are the same each time for the same count."""
    rng = random.Random(count)
    players = []
    for number in range(count):
        rating = min(2800, 1400 + int(rng.expovariate(1 / 300)))
        player = Player(
            id=str(FIRST_ID + number),
            name=f"{_random_word(rng)}, {_random_word(rng)}",
            rating=rating if rng.random() > UNRATED_SHARE else 0,
            birth_year=rng.randint(1950, 2017),
            sex=rng.choice("MMMF"),
        )
        players.append(player)
    return players


def opening_k(player):
    if player.rating >= 2400:
        return 10
    return 40 if player.birth_year > 2006 and player.rating < 2300 else 20


def _random_result(rng, white, black):
    if rng.random() < DRAW_RATE:
        return "1/2-1/2"
    gap = (black.rating or UNRATED_STRENGTH) - (white.rating or UNRATED_STRENGTH)
    white_chance = 1 / (1 + 10 ** (gap / 400))
    return "1-0" if rng.random() < white_chance else "0-1"


def _random_games(rng, entrants):
    # The players stand in a circle and face those opposite. All but the first move on each round.
    circle = list(entrants)
    games = []
    for round_number in range(1, ROUNDS_PER_EVENT + 1):
        for white, black in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            games.append(Game(round_number, white.id, black.id, _random_result(rng, white, black)))
        circle.insert(1, circle.pop())
    return games


def make_tournaments(players, count, year=2025, month=12):
    """Yields the events of a month, each with its entrants."""
    rng = random.Random(count + month)
    for number in range(count):
        entrants = rng.sample(players, PLAYERS_PER_EVENT)
        start = date(year, month, number % 25 + 1)
        games = _random_games(rng, entrants)
        yield Event(f"Open {month}-{number}", "standard", start, games), entrants


def _write_crosstables(folder, tournaments):
    """Writes a Chess-Results workbook for each event, with IDs in place of the titles."""
    title_column = 1
    for event, entrants in tournaments:
        rows = layouts.chess_results(event, entrants)
        header, *player_rows = rows[-len(entrants) - 1 :]
        header[title_column] = "FideID"
        for row, player in zip(player_rows, entrants, strict=True):
            row[title_column] = int(player.id)
        save_file(folder / f"{event.name}.xlsx", rows)


def write_federation(folder, player_count, event_count):
    """Writes an Excel list, and two months of Excel crosstables."""
    players = make_players(player_count)
    rows = [["id", "name", "federation", "sex", "birth_year", "rating", "k"]]
    for player in players:
        rating_and_k = [player.rating, opening_k(player)] if player.rating else ["", ""]
        rows.append(
            [int(player.id), player.name, "TUR", player.sex, player.birth_year, *rating_and_k]
        )
    save_file(folder / "list.xlsx", rows)
    _write_crosstables(folder / "events", make_tournaments(players, event_count))
    _write_crosstables(folder / "next", make_tournaments(players, event_count, year=2026, month=1))


def _fide_list_line(player):
    k = opening_k(player) if player.rating else 0
    standard = f"{player.rating:<6}0   {k:<3}"
    rapid_and_blitz = "0     0   0  " * 2
    identity = f"{player.id:15}{player.name:61}TUR {player.sex:33}"
    return f"{identity}{standard}{rapid_and_blitz}{player.birth_year:<10}"


def write_world(folder, player_count, event_count):
    """Writes a list in FIDE's text format, and one CSV file with all the games."""
    players = make_players(player_count)
    lines = [FIDE_LIST_HEADER, *map(_fide_list_line, players)]
    save_file(folder / "list.txt", "\r\n".join(lines) + "\r\n")

    rows = [["event", "type", "start", "round", "white_id", "black_id", "result"]]
    for event, _ in make_tournaments(players, event_count):
        event_cells = [event.name, event.type, event.start]
        for game in event.games:
            rows.append([*event_cells, game.round, game.white, game.black, game.result])
    save_file(folder / "events" / "games.csv", rows)


def write_months(folder, player_count, event_count, month_offsets):
    """Writes a folder of crosstables for each of these lists, where offset 0 is 2026-01."""
    players = make_players(player_count)
    for offset in month_offsets:
        period = month_index(2026, 1) + offset
        start = first_day(period - 1)
        # The players are rotated, so that no month repeats the games of a year before.
        rotated_players = players[offset:] + players[:offset]
        tournaments = make_tournaments(rotated_players, event_count, start.year, start.month)
        _write_crosstables(folder / format_month(period), tournaments)


def write_evenings(folder, evening_count):
    """Writes many round robins among the same ten players: the worst case for finding repeats."""
    rng = random.Random(evening_count)
    members = [player for player in make_players(40) if player.rating][:10]
    (folder / "events").mkdir(parents=True)
    list_rows = [[member.id, member.name, member.rating, 20] for member in members]
    save_file(folder / "list.csv", [["id", "name", "rating", "k"], *list_rows])
    for number in range(evening_count):
        day = f"2025-12-{number % 28 + 1:02}"
        rows = [["event", "date", "white_id", "black_id", "result"]]
        for white, black in combinations(members, 2):
            rows.append([f"Evening {number}", day, white.id, black.id, rng.choice(RESULTS)])
        save_file(folder / "events" / f"{number}.csv", rows)


def write_namesakes(folder, newcomer_count):
    """Writes 50,000 listed players and some newcomers, who share ten surnames and given names."""
    rng = random.Random(newcomer_count)
    words = [syllable.capitalize() + "lu" for syllable in SYLLABLES]
    surnames = words[:10]
    given_names = words[10:20]

    def random_name():
        return f"{rng.choice(surnames)}, {rng.choice(given_names)}"

    list_rows = [
        [player.id, random_name(), player.birth_year, player.rating or "", opening_k(player)]
        for player in make_players(50_000)
    ]
    save_file(folder / "list.csv", [["id", "name", "birth_year", "rating", "k"], *list_rows])
    game_rows = [
        [90_000_000 + number, random_name(), 91_000_000 + number, random_name(), "1-0"]
        for number in range(newcomer_count // 2)
    ]
    header = ["white_id", "white", "black_id", "black", "result"]
    save_file(folder / "events" / "games.csv", [header, *game_rows])
