"""A player's statement in sentences. Each kind of output adds the tables of games itself."""

from collections.abc import Iterator

import numpy as np

from processor.model.arrays import group_rows, split_by_key
from processor.model.codes import KReason
from processor.model.months import Month
from processor.model.options import CalculatorPlayer
from processor.model.report.fields import fill_blanks
from processor.model.report.statement import Statement
from processor.model.report.tables import GamesTable
from processor.model.report.working import (
    ChangeWorking,
    FirstRatingWorking,
    PendingWorking,
    Working,
)
from processor.model.rules.summary import FirstRatingMethod
from processor.text.figures import format_column
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language


def event_headings(games: GamesTable, say: Language) -> Iterator[str]:
    """Yields, for each game, its event's name and the rating at which it was played."""
    ratings = format_column(games, GamesTable.rating, say)
    list_months = format_column(games, GamesTable.list, say)
    rows = zip(games.event, games.source, ratings, list_months, strict=True)
    for event, source, rating, list_month in rows:
        played_at = say(f"statement.played_{source or 'unrated'}", rating=rating, list=list_month)
        yield f"{event}: {played_at}" if event else played_at


def games_by_event(statement: Statement, say: Language) -> Iterator[tuple[str, GamesTable]]:
    """Yields each event's heading, with the player's games in it."""
    games = statement.games
    ratings = fill_blanks(games.rating)
    events, first_rows = group_rows(games.event, games.file, games.list, games.source, ratings)
    headings = event_headings(games.rows(first_rows), say)
    rows_by_event = split_by_key(events, np.arange(len(games)))
    for heading, rows in zip(headings, rows_by_event, strict=True):
        yield heading, games.rows(rows)


def explain_rating(statement: Statement, say: Language) -> list[list[str]]:
    """Returns the paragraphs that lead from the games to the rating."""
    return [explain_working(working, say) for working in statement.workings]


def explain_working(working: Working, say: Language) -> list[str]:
    match working:
        case ChangeWorking():
            return list(_explain_change(working, say))
        case FirstRatingWorking():
            return list(_explain_first_rating(working, say))
        case PendingWorking():
            return list(_explain_pending(working, say))


def _explain_change(working: ChangeWorking, say: Language) -> Iterator[str]:
    rules = working.rules
    k_reason = format_k_reason(working.k_reason, rules.k_ladder, say)
    yield say("statement.k", k=working.listed_k, reason=k_reason)
    if working.is_k_limited:
        yield say(
            "statement.k_limited", games=working.games, period_limit=rules.period_limit, k=working.k
        )
    # A K that was set by hand is no guess, though the next one may be.
    is_k_decided = working.k_reason == KReason.DECISION.code
    if working.guessed and not is_k_decided:
        yield say("statement.k_guessed", guess=say(f"guessed.{working.guessed}"))
    change = say.format_number(working.change, signed=True)
    yield say(
        "statement.sum",
        games=working.games,
        score=say.format_number(working.score),
        expected=say.format_number(working.expected, hundredths=True),
        change_exact=say.format_number(working.change_exact, hundredths=True, signed=True),
        change=change,
    )
    if working.is_dropped:
        yield say(
            "statement.dropped", old_rating=working.old_rating, change=change, floor=rules.floor
        )
        return
    key = "statement.held" if working.is_held_at_floor else "statement.new_rating"
    yield say(key, old_rating=working.old_rating, change=change, new_rating=working.new_rating)
    new_k_reason = format_k_reason(working.new_k_reason, rules.k_ladder, say)
    yield say("statement.new_k", k=working.new_k, reason=new_k_reason)
    if working.guessed and is_k_decided:
        yield say("statement.new_k_guessed", guess=say(f"guessed.{working.guessed}"))


def _explain_first_rating(working: FirstRatingWorking, say: Language) -> Iterator[str]:
    rules = working.rules
    average = say.format_number(working.average, hundredths=True)
    score = say.format_number(working.score)
    dp = say.format_number(working.dp, signed=True)
    yield say(
        "statement.first_average" if rules.imagined_draws else "statement.first_plain_average",
        games=working.games,
        opponents_sum=working.opponents_sum,
        draws=rules.imagined_draws,
        draw_rating=rules.draw_rating,
        average=average,
    )
    if working.method is FirstRatingMethod.LINEAR:
        yield say(
            "statement.first_linear",
            score=score,
            surplus=working.wins_less_losses,
            average=average,
            per_game=rules.per_game,
            over=working.games_with_draws,
            performance=working.performance,
        )
    else:
        if working.method is FirstRatingMethod.HALF_POINTS:
            yield say(
                "statement.first_half_points",
                score=score,
                surplus=working.wins_less_losses,
                per_half_point=rules.per_half_point,
                dp=dp,
            )
        else:
            key = "statement.first_p" if rules.imagined_draws else "statement.first_plain_p"
            yield say(key, score=score, p=say.format_number(working.p, hundredths=True), dp=dp)
        yield say("statement.first_sum", average=average, dp=dp, performance=working.performance)
    if working.is_capped:
        yield say("statement.first_limited", maximum=rules.first_rating_maximum)
    yield say("statement.first_rating", rating=working.rating, k=working.k)


def _explain_pending(working: PendingWorking, say: Language) -> Iterator[str]:
    score = say.format_number(working.score)
    if working.disregarded:
        yield say("statement.disregarded", disregarded=working.disregarded)
    if working.is_under_floor:
        yield say(
            "statement.under_floor",
            games=working.games,
            score=score,
            estimate=working.estimate,
            floor=working.rules.floor,
        )
        return
    yield say(
        "statement.games_needed",
        games=working.games,
        score=score,
        games_needed=working.games_needed,
    )
    if working.games:
        kept_until = Month.parse(working.kept_until)
        yield say("statement.estimate", estimate=working.estimate, kept_until=kept_until)


def explain_no_change(statement: Statement, say: Language) -> list[str]:
    """Returns the sentences for a rated player whom the list shows no change for."""
    entry = statement.list_entry
    if not entry or not entry.rating or len(statement.change) or len(statement.first_rating):
        return []
    if entry.games:
        key = "statement.not_published"
    elif entry.rating == statement.rules.held_floor:
        key = "statement.at_floor"
    else:
        key = "statement.unchanged"
    sentences = [say(key, rating=entry.rating, k=entry.k)]
    if entry.inactive:
        sentences.append(say("statement.inactive"))
    return sentences


def calculator_remarks(player: CalculatorPlayer, statement: Statement, say: Language) -> list[str]:
    """Returns what a calculator adds to the statement."""
    remarks = []
    if player.other_games:
        remarks.append(say("statement.other_games", count=player.other_games))
    if statement.workings:
        return remarks
    rules = statement.rules
    if rating := player.rating or player.standard_rating or rules.starting_rating:
        remarks.append(say("statement.no_counted_game", rating=rating))
    else:
        remarks.append(say("statement.no_pending_game", first_games=rules.first_rating_games))
    return remarks
