"""`calc` and `first`: a month with one player in it, through the same checks and engine as any other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import objects
from processor.language import Language
from processor.loaders.vocabulary import Vocabulary
from processor.month import Job, work_out
from processor.months import month_text
from processor.options import Options
from processor.problems import NOWHERE, Problem
from processor.records import Decision, Event, Games, Inputs, Ratings, SuppliedList
from processor.results import tabulate
from processor.rules import Rules
from processor.tables import DRAW, ENTRIES, GAMES, NOT_GIVEN, PLAYED, WIN, Status, make
from processor.writers.statement import STATEMENT_TABLES, calculation_lines

_PLAYER, _OTHERS = "player", "others"


@dataclass(frozen=True)
class Player:
    type: str
    period: int
    games: list[tuple[int, int, bool]]  # the opponent's rating, the score, and whether it was a forfeit
    rating: int = 0
    standard_rating: int = 0
    birth_year: int | None = None
    total_games: int | None = None
    peak: int | None = None
    k: int | None = None
    other_games: int = 0


@dataclass(frozen=True)
class Calculation:
    tables: dict[str, pd.DataFrame]  # the player's rows
    numbers: dict[str, int]
    listed_k: int
    problems: list[Problem]


def _inputs(player: Player) -> Inputs:
    # The period's other games are draws against an equal: they count in n and change nothing.
    games = player.games + [(player.rating, DRAW, False)] * player.other_games
    ids = objects([_PLAYER, *(f"#{number}" for number in range(1, len(games) + 1))])
    size, everyone = len(ids), np.arange(len(ids))

    def own(value: int | None, others: Any = NOT_GIVEN) -> Any:
        column = np.zeros(size, np.int32)
        column[0], column[1:] = NOT_GIVEN if value is None else value, others
        return column

    columns = {
        "rating": own(player.rating, [rating for rating, _, _ in games]),
        "total_games": own(player.total_games),
        "peak": own(player.peak),
    }
    ratings = [Ratings(player.type, player.period - 1, everyone, columns)]
    if player.type != "standard":
        ratings.append(Ratings("standard", player.period - 1, everyone, {"rating": own(player.standard_rating, 0)}))
    supplied = SuppliedList("", {"id": ids, "birth_year": own(player.birth_year or 0, 0)}, ratings, lambda _: NOWHERE)
    table = make(
        GAMES,
        len(games),
        event=0,
        white=0,
        black=everyone[1:],
        white_score=[score for _, score, _ in games],
        black_score=[WIN - score for _, score, _ in games],
        status=[Status.FORFEIT if forfeit else PLAYED for _, _, forfeit in games],
        round=[str(number) for number in range(1, len(games) + 1)],
        reason=[""] * len(player.games) + [_OTHERS] * player.other_games,
    )
    event = Event("", False, NOWHERE, "", "games", player.type)
    decisions = [Decision("k", NOWHERE, id=_PLAYER, type=player.type, value=str(player.k))] if player.k else []
    return Inputs(
        Games([event], make(ENTRIES, size, id=ids, event=0), table, []), [supplied], decisions, [], set(), True
    )


def calculate(player: Player, rules: Rules, say: Language) -> Calculation:
    job = Job(Options(period=player.period), rules, Vocabulary(), _inputs(player), [])
    month = work_out(job)
    month.problems.stop_on_errors()
    results = tabulate(job, month, say)
    tables = {name: (rows := results.tables[name])[rows["id"] == _PLAYER] for name in STATEMENT_TABLES}
    tables["games"] = tables["games"][tables["games"]["reason"] != _OTHERS]
    others = player.other_games * DRAW / WIN
    changes = tables["changes"]
    tables["changes"] = changes.assign(
        score=changes["score"] - others, expected=(changes["expected"] - others).round(2)
    )
    # The statement itself tells of a guessed K.
    problems = [problem for problem in month.problems if not problem.code.startswith("k-guessed")]
    assert month.ratings is not None
    listed_k = int(month.ratings.by_type[player.type].lists[player.period - 1]["k"].iloc[0])
    return Calculation(tables, results.rule_numbers[player.type], player.k or listed_k, problems)


def _plain(rows: pd.DataFrame) -> list[dict[str, Any]]:
    records = rows.drop(columns=["id", "name"]).astype(object).to_dict("records")
    return [
        {str(name): None if pd.isna(value) or value == "" else value for name, value in row.items()} for row in records
    ]


def _games(calculation: Calculation) -> list[dict[str, Any]]:
    wanted = ("opponent_rating", "score", "difference", "expected", "k", "change", "status", "note")
    return [{name: game[name] for name in wanted} for game in _plain(calculation.tables["games"])]


def change_as_json(calculation: Calculation, player: Player) -> dict[str, Any]:
    unchanged = {
        "type": player.type,
        "old_rating": player.rating,
        "games": 0,
        "k": calculation.listed_k,
        "change_exact": 0.0,
        "change": 0,
        "new_rating": player.rating,
    }
    return next(iter(_plain(calculation.tables["changes"])), unchanged) | {"rows": _games(calculation)}


def first_as_json(calculation: Calculation, player: Player) -> dict[str, Any]:
    changes, firsts, pending = (_plain(calculation.tables[name]) for name in ("changes", "first_ratings", "pending"))
    if changes:
        answer = changes[0] | {
            "rating": changes[0]["new_rating"],
            "reason": "from-standard" if changes[0]["new_rating"] else "under-floor",
        }
    elif firsts:
        answer = firsts[0] | {"reason": "published"}
    elif pending:
        reason = (
            "zero-score"
            if pending[0]["disregarded"]
            else "too-few-games"
            if pending[0]["games_needed"]
            else "under-floor"
        )
        answer = pending[0] | {"rating": None, "reason": reason}
    else:
        answer = {"type": player.type, "games": 0, "rating": None, "reason": "no-counted-game"}
    return answer | {"rows": _games(calculation)}


def as_lines(name: str, player: Player, calculation: Calculation, say: Language) -> list[str]:
    title = say("statement.heading", type=say(f"type.{player.type}"), period=month_text(player.period))
    tables = calculation.tables
    lines = [f"{name}: {title}" if name else title, *calculation_lines(tables, calculation.numbers, say)]
    if player.other_games:
        lines.append(say("statement.other_games", count=player.other_games))
    if not any(len(tables[own]) for own in ("changes", "first_ratings", "pending")):
        rating = player.rating or player.standard_rating
        words = "statement.no_counted_game" if rating else "statement.no_pending_game"
        lines += ["", say(words, rating=rating, **calculation.numbers)]
    return lines
