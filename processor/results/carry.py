"""What next month needs. `loaders/report.py` reads it back; docs/report.md describes it."""

from typing import Any

import numpy as np
import pandas as pd

from processor import __version__
from processor.arrays import col, cols, frame, groups, objects, rows_of, stacked, with_columns
from processor.checks.decisions import Decisions
from processor.checks.games import players_of
from processor.engine.period import Rated
from processor.language import Language
from processor.layouts import FORMAT, fingerprint, from_rows, row_checks, table, whole
from processor.months import month_text
from processor.rated_games import REMEMBERED, escaped, written_result
from processor.records import RatedGames
from processor.resources import setting
from processor.results.events import as_date
from processor.results.findings import decisions_table
from processor.results.ratings import pending_columns
from processor.results.view import View, guess_texts, month_texts
from processor.rules import TYPES

_CELL_LENGTH = 1800  # of remembered games: as much as the tallest row can show


def carry_over(
    view: View, decisions: Decisions, new_list: pd.DataFrame, rule_numbers: dict[str, dict[str, int]], say: Language
) -> dict[str, pd.DataFrame]:
    months = {kind: sorted(own.lists)[-setting("carry_over", "lists") - 1 :] for kind, own in view.by_type.items()}

    def waiting(kind: str, own: Rated) -> pd.DataFrame:
        rows = view.pending_games(kind, own)
        return rows_of(rows, ~view.first_rated(own)[col(rows, "player")])

    tables = {
        "carry_players": _players(view),
        "carry_ratings": _ratings(view),
        "carry_history": _history(view, months),
        "carry_pending": table("carry_pending", **pending_columns(view, view.gathered(waiting, carried=True))),
        "carry_events": _events(view),
        "carry_decisions": decisions_table("carry_decisions", decisions.lasting(), view.period),
    }
    about: dict[str, object] = {
        "format": FORMAT,
        "period": f"list {month_text(view.period)}",
        "program": f"rating-processor {__version__}",
    }
    about |= {"federation": view.ratings.publication.federation, "rules_checksum": view.rules.checksum}
    for kind in TYPES:
        about[f"lists.{kind}"] = " ".join(map(month_text, months.get(kind, [])))
        about[f"published.{kind}"] = (col(new_list, "type") == kind).sum()
        about[f"rules.{kind}"] = " ".join(f"{name}={value}" for name, value in rule_numbers[kind].items())
    about |= {name: fingerprint(name, rows) for name, rows in tables.items()}
    rows = [
        {
            "item": item,
            "value": str(value) or "-",
            "meaning": say(f"about.{'carry' if item in tables else item.partition('.')[0]}"),
        }
        for item, value in about.items()
    ]
    return {"carry_about": from_rows("carry_about", rows), **tables}


def _players(view: View) -> pd.DataFrame:
    rows = view.by_id[view.ratings.publication.carried[view.by_id]]
    own = {name: values[rows] for name, values in view.players.items()}
    check = row_checks(own)
    return table(
        "carry_players", **(own | {"birth_year": whole(own["birth_year"], own["birth_year"] == 0)}), check=check
    )


def _ratings(view: View) -> pd.DataFrame:
    def ever_rated(_kind: str, own: Rated) -> pd.DataFrame:
        who = np.flatnonzero(col(own.standing, "peak"))
        rating, k = (values[who] for values in cols(own.lists[view.period], "rating k"))
        return with_columns(rows_of(own.standing, who), player=who, rating=rating, k=k)

    rows = view.gathered(ever_rated, carried=True)
    unrated = col(rows, "rating") == 0
    return table(
        "carry_ratings",
        **view.who(rows, ("id",)),
        **{name: whole(col(rows, name), unrated) for name in ("rating", "k", "games", "total_games")},
        peak=whole(col(rows, "peak")),
        last_game=month_texts(col(rows, "last_game")),
        inactive=col(rows, "inactive"),
        guessed=guess_texts(col(rows, "guesses")),
    )


def _history(view: View, months: dict[str, list[int]]) -> pd.DataFrame:
    def differences(kind: str, own: Rated) -> pd.DataFrame:
        parts = []
        for month, following in zip(months[kind], months[kind][1:], strict=False):
            (rating, k), (next_rating, next_k) = (
                cols(own.lists[month], "rating k"),
                cols(own.lists[following], "rating k"),
            )
            who = np.flatnonzero((rating != next_rating) | (k != next_k))
            parts.append(frame({"player": who, "list": np.full(len(who), month), "rating": rating[who], "k": k[who]}))
        return stacked(parts)

    rows = view.gathered(differences, carried=True)
    figures = {name: whole(col(rows, name), col(rows, "rating") == 0) for name in ("rating", "k")}
    return table("carry_history", **view.who(rows, ("id",)), **figures, list=month_texts(col(rows, "list")))


def _newly_rated(view: View) -> list[RatedGames]:
    games = view.ratings.games
    white, black = players_of(games, view.ratings.entry_player)
    event, status, rounds, days, coloured = cols(games.games, "event status round date coloured")
    live = np.array([not own.left_out for own in view.events], bool)[event]
    rows = np.flatnonzero(live & np.isin(status, REMEMBERED) & (black >= 0) & ~col(games.games, "seen"))
    white_score, black_score = (values[rows].astype(int) for values in cols(games.games, "white_score black_score"))
    white, black = white[rows], black[rows]
    # Without colours, the order of a crosstable's rows must not show in the report.
    swap = ~coloured[rows] & (view.place[white] > view.place[black])
    white, black = np.where(swap, black, white), np.where(swap, white, black)
    white_score, black_score = np.where(swap, black_score, white_score), np.where(swap, white_score, black_score)
    outcomes = (status[rows], white_score, black_score, coloured[rows])
    outcome, first = groups(*outcomes)
    results = objects(written_result(*(int(values[row]) for values in outcomes)) for row in first)[outcome]

    ids = view.players["id"]
    who, seats = np.unique(np.stack([white, black]), return_inverse=True)
    white_ids, black_ids = objects(map(escaped, ids[who]))[seats.reshape(2, -1)]
    group, first = groups(event[rows], rounds[rows], days[rows])
    order = np.argsort(group, kind="stable")
    written = list(map(":".join, zip(white_ids[order], black_ids[order], results[order], strict=True)))
    ends = np.cumsum(np.bincount(group)).tolist()
    found = []
    for game, start, end in zip(rows[first].tolist(), [0, *ends], ends, strict=False):
        own, packed = view.events[event[game]], sorted(written[start:end])
        step = max(_CELL_LENGTH // max(map(len, packed)), 1)
        head = (
            own.key,
            own.name * own.named,
            own.type,
            own.start,
            own.end,
            " ".join(sorted(own.references)),
            view.period,
        )
        found += [
            RatedGames(*head, rounds[game], int(days[game]), " ".join(packed[at : at + step]))
            for at in range(0, len(packed), step)
        ]
    return found


def _events(view: View) -> pd.DataFrame:
    rated = view.ratings.remembered + _newly_rated(view)
    # A league that is still being sent is remembered whole.
    recent = {row.key for row in rated if view.period - row.period < setting("carry_over", "event_periods")}
    rows: list[dict[str, Any]] = [
        vars(row)
        | {
            "start": as_date(row.start),
            "end": as_date(row.end),
            "date": as_date(row.date),
            "period": month_text(row.period),
        }
        for row in sorted(rated, key=lambda row: (row.key, row.period, len(row.round), row.round, row.date, row.games))
        if row.key in recent
    ]
    return from_rows("carry_events", rows)
