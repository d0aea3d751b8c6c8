"""The jobs behind `calc` and `first`.

They make up a month around one player, and put it through the same steps and engine as any other.
"""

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
from processor.model.report.month import MonthReport
from processor.model.report.statement import Statement
from processor.report.month import make_report
from processor.resolve.month import PassOverrides
from processor.rules.editions import Rules
from processor.rules.files import load_rules
from processor.text.language import Language
from processor.text.vocabulary import load_vocabulary

_PLAYER_ID = "player"
_PLAYER_ROW = 0  # The opponents follow, one for each game.
_OTHER_GAMES_FILE = "others"  # This marks the games that stand in for `other_games`.


@dataclass(frozen=True)
class Calculation:
    statement: Statement
    listed_k: int
    problems: list[Problem]


def wrong_calculator_advice(player: CalculatorPlayer, rules_file: Path | None) -> Phrase | None:
    """Returns why this is a case for the other calculator, or None if it is not."""
    edition = _load_rules(rules_file).edition_for_list(player.type, player.period.previous)
    if player.rating is not None and player.rating < edition.floor.rating:
        return phrase("statement.use_first", rating=player.rating, floor=edition.floor.rating)
    if player.standard_rating and not edition.standard_start.applies:
        return phrase("statement.use_calc")
    return None


def calculate_player(player: CalculatorPlayer, rules_file: Path | None) -> Calculation:
    rules = _load_rules(rules_file)
    job = MonthJob(Options(period=player.period), rules, load_vocabulary(), _build_inputs(player))
    result = run_pass(job, PassOverrides())
    if result.month is None or result.problems.errors:
        raise Refusal(*result.problems)
    report = make_report(result.month, rules, [], [], Language())
    statement = _build_statement(player, report)
    previous_list = result.month.by_type[player.type].lists[player.period.previous]
    listed_k = player.k or int(previous_list.k[_PLAYER_ROW])
    # The statement itself tells of a guessed K.
    problems = [problem for problem in result.problems if not problem.code.startswith("k-guessed")]
    return Calculation(statement, listed_k, problems)


def _load_rules(rules_file: Path | None) -> Rules:
    """Loads the rules through `Options`, which knows that "fide" is not the name of a file."""
    return load_rules(Options(rules=rules_file).rules_file)


def _build_inputs(player: CalculatorPlayer) -> Inputs:
    """Returns a month with one event, in which the player meets a new opponent in each game."""
    # The period's other games are draws against an equal: they count in n and change nothing.
    neutral_game = CalculatorGame(player.rating or 0, DRAW)
    games = player.games + [neutral_game] * player.other_games
    game_numbers = np.arange(1, len(games) + 1)
    ids = [_PLAYER_ID, *(f"#{number}" for number in game_numbers)]
    pairings = Pairings(
        black=game_numbers,
        white=_PLAYER_ROW,
        event=0,
        white_score=[game.score for game in games],
        black_score=[WIN - game.score for game in games],
        status=[GameStatus.FORFEIT if game.forfeit else PLAYED for game in games],
        round=[str(number) for number in game_numbers],
        file=[""] * len(player.games) + [_OTHER_GAMES_FILE] * player.other_games,
    )
    origin = EventOrigin(NOWHERE, SheetAddresses(), is_hand_compiled=True)
    event = WrittenEvent(name="", has_name=False, origin=origin, type=player.type)
    written_games = WrittenGames([event], Entries(id=ids, event=0), pairings, dates=[])
    decisions = []
    if player.k:
        k_decision = Decision(DecisionKind.K, id=_PLAYER_ID, type=player.type, value=str(player.k))
        decisions.append(k_decision)
    return Inputs(written_games, [_build_list(player, games, ids)], decisions)


def _build_list(
    player: CalculatorPlayer, games: list[CalculatorGame], ids: list[str]
) -> SuppliedList:
    """Returns the previous month's list, with the player first and then the opponents."""

    def build_column(player_value: int | None, opponent_value: int = NOT_GIVEN) -> list[int]:
        first_value = NOT_GIVEN if player_value is None else player_value
        return [first_value] + [opponent_value] * len(games)

    facts_by_type = {
        player.type: ListFacts(
            rating=[player.rating or 0, *(game.opponent_rating for game in games)],
            total_games=build_column(player.total_games),
            peak=build_column(player.peak),
        )
    }
    if player.type != STANDARD:
        standard_ratings = build_column(player.standard_rating, opponent_value=0)
        facts_by_type[STANDARD] = ListFacts(rating=standard_ratings)
    parts = [
        ListPart(rating_type, player.period.previous, np.arange(len(ids)), facts)
        for rating_type, facts in facts_by_type.items()
    ]
    players = Players(id=ids, birth_year=build_column(player.birth_year or 0, opponent_value=0))
    return SuppliedList(file="", players=players, parts=parts, locate=lambda _row: NOWHERE)


def _build_statement(player: CalculatorPlayer, report: MonthReport) -> Statement:
    """Returns the player's rows of the report, without the draws that stand in for other games."""
    tables = report.tables
    is_entered_game = (tables.games.id == _PLAYER_ID) & (tables.games.file != _OTHER_GAMES_FILE)
    other_games_score = player.other_games * DRAW / WIN
    change = tables.changes.rows(tables.changes.id == _PLAYER_ID)
    change = replace(
        change,
        score=change.score - other_games_score,
        expected=(change.expected - other_games_score).round(2),
    )
    return Statement(
        type=player.type,
        period=player.period,
        rules=report.rule_summaries[player.type],
        games=tables.games.rows(is_entered_game),
        change=change,
        first_rating=tables.first_ratings.rows(tables.first_ratings.id == _PLAYER_ID),
        pending=tables.pending.rows(tables.pending.id == _PLAYER_ID),
        first_rating_games=tables.first_games.rows(tables.first_games.id == _PLAYER_ID),
    )
