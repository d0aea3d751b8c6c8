"""A player's statement in sentences. Each face adds the tables of games in its own way."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from processor.model.arrays import groups, split_by
from processor.model.options import LonePlayer
from processor.model.report.fields import ShownTable, filled
from processor.model.report.statement import Statement
from processor.model.report.tables import GamesTable
from processor.text.figures import number_text
from processor.text.language import Language


def _figures(table: ShownTable, row: int = 0) -> dict[str, str]:
    """By column name, as the sentences quote them."""
    return {
        column.name: number_text(table[column][row], column.kind, signs=True) if column.numeric else table[column][row]
        for column in table.shown()
    }


def games_by_event(statement: Statement, say: Language) -> Iterator[tuple[str, GamesTable]]:
    """Each event's games, under a heading with the rating at which they were played."""
    games = statement.games
    event, _ = groups(games.event, games.file, games.list, games.source, filled(games.rating))
    for rows in split_by(event, np.arange(len(games))):
        name, source = games.event[rows[0]], games.source[rows[0]]
        basis = say(f"statement.played_{source or 'unrated'}", **_figures(games, rows[0]))
        yield f"{name}: {basis}" if name else basis, games.rows(rows)


def conclusions(statement: Statement, say: Language) -> list[list[str]]:
    """Paragraphs: from the games to the rating."""
    parts = ((statement.change, _change), (statement.first_rating, _first_rating), (statement.pending, _pending))
    return [
        list(sentences(statement, partial(say, **(statement.rule_numbers | _figures(table)))))
        for table, sentences in parts
        if len(table)
    ]


def _change(statement: Statement, say: Callable[..., str]) -> Iterator[str]:
    change = statement.change
    yield say("statement.k", k=int(change.listed_k[0]), reason=say(f"k_reason.{change.k_reason[0]}"))
    if change.k[0] != change.listed_k[0]:
        yield say("statement.k_limited")
    if change.guessed[0]:
        yield say("statement.k_guessed", guess=say(f"guessed.{change.guessed[0]}"))
    yield say("statement.sum")
    if np.isnan(change.new_rating[0]):
        yield say("statement.dropped")
    else:
        yield say("statement.new_rating")
        yield say("statement.new_k", k=int(change.new_k[0]), reason=say(f"k_reason.{change.new_k_reason[0]}"))


def _first_rating(statement: Statement, say: Callable[..., str]) -> Iterator[str]:
    yield say("statement.first_average")
    yield say("statement.first_p")
    yield say("statement.first_sum")
    if statement.first_rating.performance[0] != statement.first_rating.rating[0]:
        yield say("statement.first_limited")
    yield say("statement.first_rating")


def _pending(statement: Statement, say: Callable[..., str]) -> Iterator[str]:
    pending = statement.pending
    if pending.disregarded[0]:
        yield say("statement.disregarded")
    if not pending.games_needed[0]:
        yield say("statement.under_floor")
        return
    yield say("statement.games_needed")
    if pending.games[0]:
        yield say("statement.estimate")


def standstill(statement: Statement, say: Language) -> list[str]:
    """For a rated player with no change on the list."""
    listing = statement.listing
    if not listing or not listing.rating or len(statement.change) or len(statement.first_rating):
        return []
    key = "statement.not_published" if listing.games else "statement.unchanged"
    sentences = [say(key, rating=listing.rating, k=listing.k)]
    return [*sentences, say("statement.inactive")] if listing.inactive else sentences


def remarks(player: LonePlayer, statement: Statement, say: Language) -> list[str]:
    """What a calculator adds to the statement."""
    found = [say("statement.other_games", count=player.other_games)] if player.other_games else []
    if not (len(statement.change) or len(statement.first_rating) or len(statement.pending)):
        rating = player.rating or player.standard_rating
        key = "statement.no_counted_game" if rating else "statement.no_pending_game"
        found.append(say(key, rating=rating, **statement.rule_numbers))
    return found
