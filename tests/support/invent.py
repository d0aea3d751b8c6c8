"""Invented federations and months, for the program and the reference to rate."""

from datetime import date, timedelta

import pandas as pd

from tests.support.reference import (
    TYPES,
    Event,
    Game,
    ReferenceFederation,
    ReferenceTrackRecord,
    k_for,
)

# Ratings at and around each threshold come up far more often than by chance.
EDGES = (
    1400,
    1401,
    1410,
    1799,
    1800,
    2000,
    2001,
    2049,
    2200,
    2249,
    2299,
    2300,
    2399,
    2400,
    2600,
    2601,
    2649,
    2650,
)


def format_month(month):
    return f"{month // 12}-{month % 12 + 1:02}"


def random_federation(rng, size, opening, earlier=0):
    """Opens on list `opening`, and also knows that many lists before it."""
    made = ReferenceFederation(
        {
            f"{n:03}": opening // 12 - rng.choice((9, 16, 17, 18, 19, 35, 60))
            for n in range(1, size + 1)
        }
    )
    for kind in TYPES:
        for month in range(opening - earlier, opening + 1):
            made.lists[kind][month] = {}
        for player, born in made.born.items():
            if rng.random() < (0.3 if kind == "standard" else 0.55):
                continue
            base = rng.choice((rng.choice(EDGES), rng.randint(1400, 1480), rng.randint(1400, 2750)))
            facts = ReferenceTrackRecord(
                rng.choice((5, 25, 29, 30, 200)), base + rng.choice((0, 0, 150)), opening
            )
            for month in range(opening, opening - earlier - 1, -1):
                rating = (
                    base
                    if month == opening
                    else max(1400, min(facts.peak, base + rng.randint(-30, 30)))
                )
                if rng.random() > 0.1 * bool(earlier):
                    k = (
                        rng.choice((15, 30))
                        if rng.random() < 0.05
                        else k_for(facts, born, month // 12)
                    )
                    made.lists[kind][month][player] = (rating, k)
            seen = [own[player][0] for own in made.lists[kind].values() if player in own]
            rated = player in made.lists[kind][opening]
            made.facts[kind][player] = (
                facts if rated else ReferenceTrackRecord(peak=max(seen, default=0))
            )
    return made


def list_table(made, month):
    latest = month == max(made.lists["standard"])
    rows = []
    for kind in TYPES:
        for player, born in made.born.items():
            rating, k = made.lists[kind][month].get(player, ("", ""))
            facts = made.facts[kind][player]
            known = (
                {"total_games": facts.total_games, "peak": facts.peak} if rating and latest else {}
            )
            rows.append(
                {"id": player, "name": f"Player {player}", "type": kind, "rating": rating, "k": k}
                | known
            )
            rows[-1]["birth_year"] = born
    return pd.DataFrame(rows)


def random_events(rng, players, period, count, lateness=2):
    made = []
    for number in range(count):
        month = period - 1 - rng.choice((0, 0, 0, rng.randint(0, lateness)))
        start = date(month // 12, month % 12 + 1, rng.choice((1, 28, rng.randint(1, 28))))
        days = rng.choice((0, 3, 29, 30, 45)) if month < period - 2 else rng.randint(0, 2)
        field = rng.sample(players, 2 * rng.randint(1, min(5, len(players) // 2)))
        games = []
        for round_number in range(1, rng.choice((1, 2, 3, 5, 9, 22)) + 1):
            rng.shuffle(field)
            day = start + timedelta(rng.randint(0, days))
            for white, black in zip(field[::2], field[1::2], strict=True):
                result = rng.choices(
                    ("1-0", "0-1", "1/2-1/2", "+/-", "*", "0-0"), (40, 40, 14, 3, 2, 1)
                )[0]
                games.append(Game(round_number, white, black, result, day))
        name = f"Event {format_month(period)} {number:03}"
        made.append(
            Event(name, rng.choice(TYPES), start, games, start + timedelta(days), len(field) == 2)
        )
    return made


def games_table(made):
    columns = ["event", "type", "start", "end", "date", "round", "white_id", "black_id", "result"]
    rows = [
        (e.name, e.type, e.start, e.end, g.day, g.round, g.white, g.black, g.result)
        for e in made
        for g in e.games
    ]
    return pd.DataFrame(rows, columns=columns)


def decisions_table(made):
    """Small random events on one day can look alike, and these are all meant to be different."""
    rows = [("match", event.name) for event in made if event.match] + [
        ("separate event", event.name) for event in made
    ]
    return pd.DataFrame(rows, columns=["decision", "event"])


def list_rows_by_player(table):
    columns = ("rating", "k", "games", "total_games", "peak", "inactive")
    return {
        (row["type"], row["id"]): tuple(row[name] for name in columns)
        for row in table.to_dict("records")
    }


def pending_by_player(table):
    return {
        (row["type"], row["id"]): (row["games"], row["score"]) for row in table.to_dict("records")
    }
