"""`calc` and `first`: a month with one player in it, through the same steps and engine as any other."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from processor.jobs.passes import MonthJob, run_pass
from processor.model.codes import DRAW, NOT_GIVEN, PLAYED, STANDARD, WIN, GameStatus
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import (
    Entries,
    EventOrigin,
    Inputs,
    ListFacts,
    ListPart,
    Pairings,
    Players,
    SuppliedList,
    WrittenEvent,
    WrittenGames,
)
from processor.model.locations import NOWHERE, SheetAddresses
from processor.model.options import CalculatorGame, CalculatorPlayer, Options
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Refusal
from processor.model.report.statement import Statement
from processor.report.month import make_report
from processor.resolve.month import PassOverrides
from processor.rules.files import load_rules
from processor.text.language import Language
from processor.text.vocabulary import load_vocabulary

_PLAYER, _OTHERS = "player", "others"


@dataclass(frozen=True)
class Calculation:
    statement: Statement
    listed_k: int
    problems: list[Problem]


def _lists(player: CalculatorPlayer, games: list[CalculatorGame], ids: list[str]) -> SuppliedList:
    def first_row(value: int | None, others: int = NOT_GIVEN) -> list[int]:
        return [NOT_GIVEN if value is None else value] + [others] * len(games)

    facts = {
        player.type: ListFacts(
            rating=[player.rating or 0, *(game.opponent_rating for game in games)],
            total_games=first_row(player.total_games),
            peak=first_row(player.peak),
        )
    }
    facts.setdefault(STANDARD, ListFacts(rating=first_row(player.standard_rating, others=0)))
    parts = [
        ListPart(kind, player.period.previous, np.arange(len(ids)), own)
        for kind, own in facts.items()
    ]
    players = Players(id=ids, birth_year=first_row(player.birth_year or 0, others=0))
    return SuppliedList("", players, parts, lambda _: NOWHERE)


def _inputs(player: CalculatorPlayer) -> Inputs:
    # The period's other games are draws against an equal: they count in n and change nothing.
    games = player.games + [CalculatorGame(player.rating or 0, DRAW)] * player.other_games
    numbers = np.arange(1, len(games) + 1)
    ids = [_PLAYER, *(f"#{number}" for number in numbers)]
    pairings = Pairings(
        black=numbers,
        white=0,
        event=0,
        white_score=[game.score for game in games],
        black_score=[WIN - game.score for game in games],
        status=[GameStatus.FORFEIT if game.forfeit else PLAYED for game in games],
        round=list(map(str, numbers)),
        file=[""] * len(player.games) + [_OTHERS] * player.other_games,
    )
    event = WrittenEvent(
        "",
        has_name=False,
        origin=EventOrigin(NOWHERE, SheetAddresses(), is_hand_compiled=True),
        type=player.type,
    )
    decisions = (
        [Decision(DecisionKind.K, id=_PLAYER, type=player.type, value=str(player.k))]
        if player.k
        else []
    )
    return Inputs(
        WrittenGames([event], Entries(id=ids, event=0), pairings, []),
        [_lists(player, games, ids)],
        decisions,
    )


def wrong_calculator_advice(player: CalculatorPlayer, rules_file: Path | None) -> Phrase | None:
    """Why this is a case for the other calculator."""
    edition = load_rules(Options(rules=rules_file).rules_file).edition_for_list(
        player.type, player.period.previous
    )
    if player.rating is not None and player.rating < edition.floor.rating:
        return phrase("statement.use_first", rating=player.rating, floor=edition.floor.rating)
    return (
        phrase("statement.use_calc")
        if player.standard_rating and not edition.standard_start.applies
        else None
    )


def calculate_player(player: CalculatorPlayer, rules_file: Path | None) -> Calculation:
    rules = load_rules(Options(rules=rules_file).rules_file)
    done = run_pass(
        MonthJob(Options(period=player.period), rules, load_vocabulary(), _inputs(player)),
        PassOverrides(),
    )
    if done.month is None or done.problems.errors:
        raise Refusal(*done.problems)
    report = make_report(done.month, rules, [], [], Language())
    own, others = report.tables, player.other_games * DRAW / WIN
    change = own.changes.rows(own.changes.id == _PLAYER)
    statement = Statement(
        type=player.type,
        period=player.period,
        rules=report.rule_summaries[player.type],
        games=own.games.rows((own.games.id == _PLAYER) & (own.games.file != _OTHERS)),
        change=replace(
            change, score=change.score - others, expected=(change.expected - others).round(2)
        ),
        first_rating=own.first_ratings.rows(own.first_ratings.id == _PLAYER),
        pending=own.pending.rows(own.pending.id == _PLAYER),
        first_rating_games=own.first_games.rows(own.first_games.id == _PLAYER),
    )
    listed_k = int(done.month.by_type[player.type].lists[player.period.previous].k[0])
    # The statement itself tells of a guessed K.
    problems = [problem for problem in done.problems if not problem.code.startswith("k-guessed")]
    return Calculation(statement, player.k or listed_k, problems)
