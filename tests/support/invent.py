"""Invented federations and months, for the program and the reference to rate."""

from datetime import timedelta

import pandas as pd

from tests.support.reference import (
    RATING_FLOOR,
    TYPES,
    Event,
    Game,
    ListEntry,
    ReferenceFederation,
    ReferenceTrackRecord,
    first_day,
    k_for,
)

UNUSUAL_KS = (15, 30)
# Ratings at and around each threshold come up far more often than by chance.
THRESHOLD_RATINGS = (
    *(1400, 1401, 1410, 1799, 1800, 2000, 2001, 2049, 2200),
    *(2249, 2299, 2300, 2399, 2400, 2600, 2601, 2649, 2650),
)
AGES = (9, 16, 17, 18, 19, 35, 60)
UNRATED_SHARE_BY_TYPE = {"standard": 0.3, "rapid": 0.55, "blitz": 0.55}
WEIGHTS_BY_RESULT = {"1-0": 40, "0-1": 40, "1/2-1/2": 14, "+/-": 3, "*": 2, "0-0": 1}


def format_month(month):
    return f"{month // 12}-{month % 12 + 1:02}"


def random_federation(rng, size, opening_month, earlier=0):
    """Returns a federation with a list for `opening_month`, and `earlier` lists before that."""
    year = opening_month // 12
    birth_years = {f"{number:03}": year - rng.choice(AGES) for number in range(1, size + 1)}
    federation = ReferenceFederation(birth_years)
    months = range(opening_month - earlier, opening_month + 1)
    for rating_type in TYPES:
        federation.lists[rating_type] = {month: {} for month in months}
        for player, birth_year in birth_years.items():
            if rng.random() < UNRATED_SHARE_BY_TYPE[rating_type]:
                continue
            entries_by_month, track_record = _random_history(rng, birth_year, months)
            for month, entry in entries_by_month.items():
                federation.lists[rating_type][month][player] = entry
            federation.track_records[rating_type][player] = track_record
    return federation


def _random_history(rng, birth_year, months):
    """Returns a player's list entries by month, and their track record on the last list."""
    opening_month = months[-1]
    opening_rating = rng.choice(
        (rng.choice(THRESHOLD_RATINGS), rng.randint(1400, 1480), rng.randint(1400, 2750))
    )
    track_record = ReferenceTrackRecord(
        total_games=rng.choice((5, 25, 29, 30, 200)),
        peak=opening_rating + rng.choice((0, 0, 150)),
        last_game_month=opening_month,
    )
    # Where there are several lists, a player is sometimes missing from one.
    chance_of_absence = 0.1 if len(months) > 1 else 0
    entries_by_month = {}
    for month in reversed(months):
        rating = opening_rating
        if month != opening_month:
            rating += rng.randint(-30, 30)
            rating = max(RATING_FLOOR, min(track_record.peak, rating))
        if rng.random() <= chance_of_absence:
            continue
        has_unusual_k = rng.random() < 0.05
        k = (
            rng.choice(UNUSUAL_KS)
            if has_unusual_k
            else k_for(track_record, birth_year, month // 12)
        )
        entries_by_month[month] = ListEntry(rating, k)

    if opening_month not in entries_by_month:
        # All that is known of a player who has left the list is their best rating on it.
        peak = max((entry.rating for entry in entries_by_month.values()), default=0)
        # So their K must not tell of a higher peak.
        track_record.peak = peak
        for month, (rating, k) in entries_by_month.items():
            if k not in UNUSUAL_KS:
                usual_k = k_for(track_record, birth_year, month // 12)
                entries_by_month[month] = ListEntry(rating, usual_k)
        track_record = ReferenceTrackRecord(peak=peak)
    return entries_by_month, track_record


def list_table(federation, month):
    """Returns a month's list as the program's input. Only the latest has the track records."""
    is_latest = month == max(federation.lists["standard"])
    rows = []
    for rating_type in TYPES:
        for player, birth_year in federation.birth_years.items():
            rating, k = federation.lists[rating_type][month].get(player, ("", ""))
            row = {
                "id": player,
                "name": f"Player {player}",
                "type": rating_type,
                "rating": rating,
                "k": k,
            }
            if rating and is_latest:
                track_record = federation.track_records[rating_type][player]
                row["total_games"] = track_record.total_games
                row["peak"] = track_record.peak
            row["birth_year"] = birth_year
            rows.append(row)
    return pd.DataFrame(rows)


def random_events(rng, players, period, count, lateness=2):
    """Returns events for a period, some of which are reported up to `lateness` months late."""
    events = []
    for number in range(count):
        months_late = rng.choice((0, 0, 0, rng.randint(0, lateness)))
        day_of_month = rng.choice((1, 28, rng.randint(1, 28)))
        start = first_day(period - 1 - months_late).replace(day=day_of_month)
        # Only an event that began early enough has the time to be a long one.
        extra_days = rng.choice((0, 3, 29, 30, 45)) if months_late > 1 else rng.randint(0, 2)
        board_count = rng.randint(1, min(5, len(players) // 2))
        entrants = rng.sample(players, 2 * board_count)
        games = _random_games(rng, entrants, start, extra_days)
        event = Event(
            name=f"Event {format_month(period)} {number:03}",
            type=rng.choice(TYPES),
            start=start,
            games=games,
            end=start + timedelta(extra_days),
            match=board_count == 1,
        )
        events.append(event)
    return events


def _random_games(rng, entrants, start, extra_days):
    games = []
    round_count = rng.choice((1, 2, 3, 5, 9, 22))
    for round_number in range(1, round_count + 1):
        rng.shuffle(entrants)
        day = start + timedelta(rng.randint(0, extra_days))
        for white, black in zip(entrants[::2], entrants[1::2], strict=True):
            (result,) = rng.choices(list(WEIGHTS_BY_RESULT), WEIGHTS_BY_RESULT.values())
            games.append(Game(round_number, white, black, result, day))
    return games


def games_table(events):
    columns = ["event", "type", "start", "end", "date", "round", "white_id", "black_id", "result"]
    rows = []
    for event in events:
        event_cells = (event.name, event.type, event.start, event.end)
        for game in event.games:
            rows.append((*event_cells, game.day, game.round, game.white, game.black, game.result))
    return pd.DataFrame(rows, columns=columns)


def decisions_table(events):
    """Returns decisions that mark the matches, and declare every event a separate one.

    Small random events on one day can look alike, and these are all meant to be different.
    """
    matches = [("match", event.name) for event in events if event.match]
    separate_events = [("separate event", event.name) for event in events]
    return pd.DataFrame(matches + separate_events, columns=["decision", "event"])


def list_rows_by_player(table):
    """Returns the program's list in the form of `ReferenceFederation.published`."""
    columns = ("rating", "k", "games", "total_games", "peak", "inactive")
    return {
        (row["type"], row["id"]): tuple(row[column] for column in columns)
        for row in table.to_dict("records")
    }


def pending_by_player(table):
    """Returns the program's pending players in the form of `ReferenceFederation.waiting`."""
    return {
        (row["type"], row["id"]): (row["games"], row["score"]) for row in table.to_dict("records")
    }
