"""One month's part of the site: its lists, news, events and players' statements."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from processor.model.codes import RATING_TYPES, GameStatus, KReason
from processor.model.report.fields import fill_blanks
from processor.model.report.public import CensoredMonth, PublicList, ResultsTable, TitlesTable
from processor.model.report.tables import ChangesTable, EventsTable, FirstRatingsTable
from processor.resources import setting
from processor.text.language import Language
from processor.writers.site.data import column_headers, format_rows, shard_number, write_data_script
from processor.writers.site.players import statements_by_player

_MONTHS_AT_FIRST, _FILES_AT_FIRST = 40, 44  # so that a site stays under 2,000 files
_LISTS_AND_NEWS = len(RATING_TYPES) + 1
_GAMES_A_FILE, _MOST_NEWS = 1500, 100
# In each row, the player's ID follows these cells.
_RESULT = (
    ResultsTable.name,
    ResultsTable.rating,
    ResultsTable.games,
    ResultsTable.score,
    ResultsTable.performance,
    ResultsTable.change,
)
_EVENT = (
    EventsTable.event,
    EventsTable.type,
    EventsTable.start,
    EventsTable.players,
    EventsTable.games,
)
_GAIN = (ChangesTable.name, ChangesTable.type, ChangesTable.change, ChangesTable.new_rating)
_FIRST = (FirstRatingsTable.name, FirstRatingsTable.type, FirstRatingsTable.rating)
_TITLE = (TitlesTable.name, TitlesTable.title, TitlesTable.rating)
_SCORES = {1.0: "1", 0.5: "½", 0.0: "0"}


def max_files_per_month(months: int) -> int:
    """For statements and events. It halves each time that the months double."""
    doublings = max(math.ceil(math.log2(months / _MONTHS_AT_FIRST)), 0)
    return max((_FILES_AT_FIRST >> doublings) - _LISTS_AND_NEWS, 2)


def month_table_headers(say: Language) -> dict[str, Any]:
    columns = {
        "results": _RESULT,
        "events": _EVENT,
        "gains": _GAIN,
        "firsts": _FIRST,
        "titles": _TITLE,
    }
    return {name: column_headers(own, say) for name, own in columns.items()}


def write_site_month(
    public: CensoredMonth, site: Path, files: int, say: Language
) -> tuple[list[Path], dict[str, Any]]:
    """Gives the files, and what the rest of the site needs to know of the month."""
    month, games = public.month, public.month.tables.games
    shards = max(min(math.ceil(len(games) / _GAMES_A_FILE), files * 4 // 5), 1)
    event_shards = math.ceil(shards / 4)
    statements = statements_by_player(month.tables, say)
    # Guests and other federations' players are opponents only.
    ours = {*month.rating_list.id, *month.tables.changes.id, *month.tables.pending.id}
    ours |= set(
        month.players.id[
            np.isin(month.players.federation, ["", *set(month.rating_list.federation)])
        ]
    )
    parts: dict[str, Any] = {f"games-{number}": {} for number in range(shards)}
    for player in [player for player in statements if player in ours]:
        parts[f"games-{shard_number(player, shards)}"][player] = statements[player]
    parts |= {f"events-{number}": {} for number in range(event_shards)}
    for key, event in _events(public, ours, say).items():
        parts[f"events-{shard_number(key, event_shards)}"][key] = event
    lists = {
        kind: month.rating_list.rows(month.rating_list.type == kind)
        for kind in RATING_TYPES
        if kind in month.rating_list.type
    }
    parts |= {kind: _list(own) for kind, own in lists.items()} | {"news": _news(public, say)}

    changes = month.tables.changes.rows(month.tables.changes.k_reason != KReason.STANDARD.code)
    summary = {
        "about": {
            "shards": shards,
            "eventShards": event_shards,
            "types": list(lists),
            "revised": public.is_revised,
        },
        "ratings": {
            kind: [own.id.tolist(), fill_blanks(own.rating).tolist()] for kind, own in lists.items()
        },
        "before": list(
            zip(changes.type, changes.id, fill_blanks(changes.old_rating).tolist(), strict=True)
        ),
        "played": [player for player in statements if player in ours],
    }
    return [
        write_data_script(site, f"{month.period}/{name}", data) for name, data in parts.items()
    ], summary


def _list(listed: PublicList) -> list[tuple[Any, ...]]:
    figures = (
        fill_blanks(values, 0).tolist()
        for values in (listed.rank, listed.rating, listed.change, listed.games)
    )
    return list(
        zip(
            listed.id, *figures, listed.inactive.astype(int).tolist(), listed.age_group, strict=True
        )
    )


def _news(public: CensoredMonth, say: Language) -> dict[str, Any]:
    month = public.month
    changes, firsts = month.tables.changes, month.tables.first_ratings
    gains = changes.rows(
        np.argsort(-changes.change, kind="stable")[: setting("ready_lists", "gains")]
    )
    best_firsts = firsts.rows(np.argsort(-firsts.rating, kind="stable")[:_MOST_NEWS])
    events = format_rows(
        replace(month.events, start=[day and say.format_value(day) for day in month.events.start]),
        _EVENT,
        say,
    )
    return {
        "gains": format_rows(gains.rows(gains.change > 0), (*_GAIN, ChangesTable.id), say),
        "firsts": format_rows(best_firsts, (*_FIRST, FirstRatingsTable.id), say),
        "moreFirsts": len(firsts) - len(best_firsts),
        "titles": format_rows(public.titles, (*_TITLE, TitlesTable.id), say),
        "events": [
            (*row, f"{file}-{kind}")
            for row, file, kind in zip(events, month.events.file, month.events.type, strict=True)
        ],
    }


def _events(public: CensoredMonth, ours: set[str], say: Language) -> dict[str, dict[str, Any]]:
    """Each player's figures, and their results round by round."""
    games, results, events = public.month.tables.games, public.results, public.month.events
    results = results.rows(np.lexsort((-np.nan_to_num(results.rating), -results.score)))
    found: dict[str, dict[str, Any]] = {}
    for name, file, kind, start, end in zip(
        events.event, events.file, events.type, events.start, events.end, strict=True
    ):
        days = " – ".join(say.format_value(day) for day in dict.fromkeys((start, end)) if day)
        found.setdefault(
            f"{file}-{kind}",
            {"name": name, "facts": [say(f"type.{kind}"), days], "rows": [], "met": []},
        )
    place: dict[tuple[str, str], int] = {}
    for row, player, file, kind in zip(
        format_rows(results, _RESULT, say), results.id, results.file, results.type, strict=True
    ):
        event = found[f"{file}-{kind}"]
        event["rows"].append((*row, player if player in ours else ""))
        event["met"].append([])
        place[f"{file}-{kind}", player] = len(event["rows"])
    columns = (
        games.file,
        games.type,
        games.id,
        games.opponent_id,
        games.round,
        games.score.tolist(),
        games.status,
    )
    for file, kind, player, opponent, round_name, score, status in zip(*columns, strict=True):
        key = f"{file}-{kind}"
        sign = (
            ("+" if score else "-")
            if status == GameStatus.FORFEIT.code
            else _SCORES.get(score, "*")
        )
        found[key]["met"][place[key, player] - 1].append(
            [round_name, place.get((key, opponent), 0), sign]
        )
    return found
