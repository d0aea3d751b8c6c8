"""Invented months of any size: 44-player events of 7 rounds, among players drawn from one list."""

import random
from datetime import date
from itertools import combinations

from tests.support import layouts
from tests.support.layouts import Player, save_file
from tests.support.reference import Event, Game

SEATS, ROUNDS = 44, 7
RESULTS = ["1-0", "0-1", "1/2-1/2"]
SYLLABLES = (
    "ak bel cen dor el fa gun han il jor kan le mut nar ol pe rim sen tok ul ver yar zin ba co"
)
PARTS = SYLLABLES.split()
HEADER = f"{'ID Number':15}{'Name':61}{'Fed Sex Tit  WTit OTit':33}FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"


def players(count):
    rng = random.Random(count)

    def word():
        return "".join(rng.choices(PARTS, k=3)).capitalize()

    return [
        Player(
            str(20_000_000 + n),
            f"{word()}, {word()}",
            rating * (rng.random() > 0.15),
            rng.randint(1950, 2017),
            rng.choice("MMMF"),
        )
        for n in range(count)
        for rating in [min(2800, 1400 + int(rng.expovariate(1 / 300)))]
    ]


def k_of(player):
    return (
        10 if player.rating >= 2400 else 40 if player.born > 2006 and player.rating < 2300 else 20
    )


def events(everyone, count, year=2025, month=12):
    rng = random.Random(count + month)
    for number in range(count):
        field, games = rng.sample(everyone, SEATS), []
        ring = list(field)
        for round_number in range(1, ROUNDS + 1):
            for white, black in zip(ring[: SEATS // 2], reversed(ring), strict=False):
                chance = 1 / (1 + 10 ** (((black.rating or 1500) - (white.rating or 1500)) / 400))
                result = (
                    "1/2-1/2" if rng.random() < 0.2 else "1-0" if rng.random() < chance else "0-1"
                )
                games.append(Game(round_number, white.id, black.id, result))
            ring.insert(1, ring.pop())
        yield (
            Event(f"Open {month}-{number}", "standard", date(year, month, number % 25 + 1), games),
            field,
        )


def crosstables(folder, made):
    for event, field in made:
        rows = layouts.chess_results(event, field)
        for row, cell in zip(
            rows[-SEATS - 1 :], ["FideID", *(int(player.id) for player in field)], strict=True
        ):
            row[1] = cell
        save_file(folder / f"{event.name}.xlsx", rows)


def federation(folder, size, count):
    """An Excel list, and two months of Excel crosstables."""
    everyone = players(size)
    rows = [
        [int(p.id), p.name, "TUR", p.sex, p.born, p.rating or "", k_of(p) if p.rating else ""]
        for p in everyone
    ]
    save_file(
        folder / "list.xlsx",
        [["id", "name", "federation", "sex", "birth_year", "rating", "k"], *rows],
    )
    crosstables(folder / "events", events(everyone, count))
    crosstables(folder / "next", events(everyone, count, 2026, 1))


def world(folder, size, count):
    """FIDE's text list and one CSV game list."""
    everyone = players(size)
    lines = [
        f"{p.id:15}{p.name:61}TUR {p.sex:33}{p.rating:<6}0   {k_of(p) * bool(p.rating):<3}"
        f"{'0     0   0  ' * 2}{p.born:<10}"
        for p in everyone
    ]
    save_file(folder / "list.txt", "\r\n".join([HEADER, *lines, ""]))
    games = (
        [e.name, e.type, e.start, g.round, g.white, g.black, g.result]
        for e, _ in events(everyone, count)
        for g in e.games
    )
    save_file(
        folder / "events" / "games.csv",
        [["event", "type", "start", "round", "white_id", "black_id", "result"], *games],
    )


def months(folder, size, count, numbers):
    """A folder of crosstables for each of these lists, where 0 is 2026-01."""
    everyone = players(size)
    for number in numbers:
        year, month = divmod(2025 * 12 + 11 + number, 12)
        period = f"{2026 + number // 12}-{number % 12 + 1:02}"
        # Turned round, so that no month repeats the games of a year before.
        crosstables(
            folder / period, events(everyone[number:] + everyone[:number], count, year, month + 1)
        )


def evenings(folder, count):
    """The same ten players in a round robin, over and over: the worst for finding repeats."""
    rng, members = random.Random(count), [player for player in players(40) if player.rating][:10]
    (folder / "events").mkdir(parents=True)
    save_file(
        folder / "list.csv",
        [["id", "name", "rating", "k"], *([own.id, own.name, own.rating, 20] for own in members)],
    )
    for number in range(count):
        games = [
            [
                f"Evening {number}",
                f"2025-12-{number % 28 + 1:02}",
                one.id,
                other.id,
                rng.choice(RESULTS),
            ]
            for one, other in combinations(members, 2)
        ]
        save_file(
            folder / "events" / f"{number}.csv",
            [["event", "date", "white_id", "black_id", "result"], *games],
        )


def namesakes(folder, newcomers):
    """50,000 listed players who share ten surnames and ten given names, and newcomers who have those names too."""
    rng, words = random.Random(newcomers), [part.capitalize() + "lu" for part in PARTS]

    def name():
        return f"{rng.choice(words[:10])}, {rng.choice(words[10:20])}"

    listed = [[own.id, name(), own.born, own.rating or "", k_of(own)] for own in players(50_000)]
    save_file(folder / "list.csv", [["id", "name", "birth_year", "rating", "k"], *listed])
    games = [[90_000_000 + n, name(), 91_000_000 + n, name(), "1-0"] for n in range(newcomers // 2)]
    save_file(
        folder / "events" / "games.csv",
        [["white_id", "white", "black_id", "black", "result"], *games],
    )
