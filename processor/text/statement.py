"""A player's statement in sentences. Each face adds the tables of games in its own way."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from processor.model.arrays import group_rows, split_by_key
from processor.model.codes import WIN
from processor.model.options import CalculatorPlayer
from processor.model.report.fields import ReportTable, fill_blanks
from processor.model.report.month import RuleNumbers
from processor.model.report.statement import Statement
from processor.model.report.tables import ChangesTable, FirstRatingsTable, GamesTable, PendingTable
from processor.text.figures import format_column
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language

Figures = dict[str, str]  # a row by column name, as the sentences quote it
_Say = Callable[..., str]
_REASONS = {ChangesTable.k_reason.name, ChangesTable.new_k_reason.name}


def cells_by_name(table: ReportTable, say: Language) -> list[Figures]:
    """Codes stay codes."""
    columns = {
        column.name: table[column].tolist()
        if column.language_section
        else format_column(table, column, say)
        for column in table.report_columns()
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def event_heading(game: Figures, say: Language) -> str:
    """With the rating at which the event was played."""
    basis = say(
        f"statement.played_{game['source'] or 'unrated'}", rating=game["rating"], list=game["list"]
    )
    return f"{game['event']}: {basis}" if game["event"] else basis


def games_by_event(statement: Statement, say: Language) -> Iterator[tuple[str, GamesTable]]:
    games = statement.games
    event, first = group_rows(
        games.event, games.file, games.list, games.source, fill_blanks(games.rating)
    )
    for figures, rows in zip(
        cells_by_name(games.rows(first), say),
        split_by_key(event, np.arange(len(games))),
        strict=True,
    ):
        yield event_heading(figures, say), games.rows(rows)


def explain_rows(
    table: ReportTable, numbers: dict[str, RuleNumbers], say: Language
) -> list[list[str]]:
    """For each row of the changes, the first ratings or the pending players. `numbers` is by type."""
    sentences = _SENTENCES[type(table)]
    quoted = {
        kind: {name: str(number) for name, number in own.items()} for kind, own in numbers.items()
    }
    words = cache(lambda kind, reason: format_k_reason(reason, numbers[kind], say))
    found = []
    for row in cells_by_name(table, say):
        figures = (
            quoted[row["type"]]
            | row
            | {name: words(row["type"], row[name]) for name in _REASONS & row.keys()}
        )
        found.append(list(sentences(figures, partial(say.fill_in, figures))))
    return found


def explain_rating(statement: Statement, say: Language) -> list[list[str]]:
    """Paragraphs: from the games to the rating."""
    tables = (statement.change, statement.first_rating, statement.pending)
    return [
        own
        for table in tables
        for own in explain_rows(table, {statement.type: statement.rule_numbers}, say)
    ]


def _change(change: Figures, say: _Say) -> Iterator[str]:
    yield say("statement.k", k=change["listed_k"], reason=change["k_reason"])
    if change["k"] != change["listed_k"]:
        yield say("statement.k_limited")
    if change["guessed"]:
        yield say("statement.k_guessed", guess=say(f"guessed.{change['guessed']}"))
    yield say("statement.sum")
    if not change["new_rating"]:
        yield say("statement.dropped")
    else:
        is_held = "held_at" in change and int(change["old_rating"]) + int(change["change"]) < int(
            change["held_at"]
        )
        yield say("statement.held" if is_held else "statement.new_rating")
        yield say("statement.new_k", k=change["new_k"], reason=change["new_k_reason"])


def _first_rating(first: Figures, say: _Say) -> Iterator[str]:
    has_draws = first["draws"] != "0"
    yield say("statement.first_average" if has_draws else "statement.first_plain_average")
    surplus = round(WIN * float(first["score"].replace(",", "."))) - int(
        first["games"]
    )  # wins less losses
    if "per_game" in first:
        over = str(int(first["games"]) + int(first["draws"]))
        yield say("statement.first_linear", surplus=str(surplus), over=over)
    elif "per_half_point" in first and surplus > 0:
        yield say("statement.first_half_points", surplus=str(surplus))
        yield say("statement.first_sum")
    else:
        yield say("statement.first_p" if has_draws else "statement.first_plain_p")
        yield say("statement.first_sum")
    if first["performance"] != first["rating"]:
        yield say("statement.first_limited")
    yield say("statement.first_rating")


def _pending(pending: Figures, say: _Say) -> Iterator[str]:
    if pending["disregarded"] != "0":
        yield say("statement.disregarded")
    if pending["games_needed"] == "0":
        yield say("statement.under_floor")
        return
    yield say("statement.games_needed")
    if pending["games"] != "0":
        yield say("statement.estimate")


_SENTENCES: dict[type[ReportTable], Callable[[Figures, _Say], Iterator[str]]] = {
    ChangesTable: _change,
    FirstRatingsTable: _first_rating,
    PendingTable: _pending,
}


def explain_no_change(statement: Statement, say: Language) -> list[str]:
    """For a rated player with no change on the list."""
    listing = statement.list_entry
    if not listing or not listing.rating or len(statement.change) or len(statement.first_rating):
        return []
    idle = (
        "statement.at_floor"
        if listing.rating == statement.rule_numbers.get("held_at")
        else "statement.unchanged"
    )
    key = "statement.not_published" if listing.games else idle
    sentences = [say(key, rating=listing.rating, k=listing.k)]
    return [*sentences, say("statement.inactive")] if listing.inactive else sentences


def calculator_remarks(player: CalculatorPlayer, statement: Statement, say: Language) -> list[str]:
    """What a calculator adds to the statement."""
    found = [say("statement.other_games", count=player.other_games)] if player.other_games else []
    if not (len(statement.change) or len(statement.first_rating) or len(statement.pending)):
        rating = player.rating or player.standard_rating or statement.rule_numbers.get("start")
        key = "statement.no_counted_game" if rating else "statement.no_pending_game"
        found.append(say(key, rating=rating, **statement.rule_numbers))
    return found
