"""Makes the tables of the new list, the changes, the first ratings and the pending players."""

import numpy as np

from processor.model.arrays import Array, argsort_by_keys, mask_of_rows, object_array
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN
from processor.model.ratings import RatingChanges
from processor.model.report.fields import (
    blank_zeros,
    guess_texts,
    month_texts,
    nullable_ints,
    to_decimals,
)
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    ListTable,
    PendingTable,
)
from processor.model.table import PooledTexts
from processor.report.source import ReportSource


def ranks_of_sorted(figures: Array) -> Array:
    """Ranks figures that are already sorted. Equal figures share a rank: 1, 2, 2, 4."""
    begins_run = np.ones(len(figures), bool)
    begins_run[1:] = figures[1:] != figures[:-1]
    run_starts: Array = np.maximum.accumulate(np.where(begins_run, np.arange(len(figures)), 0))
    return run_starts + 1


def list_table(source: ReportSource) -> ListTable:
    return ListTable.concat([_list_of_type(source, rating_type) for rating_type in source.by_type])


def _list_of_type(source: ReportSource, rating_type: str) -> ListTable:
    """Returns the published players who have a rating, by rating and then by name."""
    rated_type = source.by_type[rating_type]
    new_list = rated_type.new_list
    changes = rated_type.changes
    players = source.players
    rows = np.flatnonzero((new_list.rating > 0) & source.resolved.membership.is_published)
    rows = rows[argsort_by_keys(-new_list.rating[rows], source.player_order.name_rank[rows])]
    track_record = rated_type.track_record.rows(rows)
    change_by_player = new_list.rating.astype(np.int32) - rated_type.previous_list.rating
    # This is not always `changes.change`, since a floor may hold the rating.
    change_by_player[changes.player] = changes.new_rating - changes.old_rating
    moved_players = np.concatenate([changes.player, rated_type.players_moved_by_floor])
    has_moved = mask_of_rows(moved_players, len(new_list))
    return ListTable(
        type=rating_type,
        id=PooledTexts(players.id, rows),
        name=PooledTexts(players.name, rows),
        federation=PooledTexts(players.federation, rows),
        sex=PooledTexts(players.sex, rows),
        title=PooledTexts(players.title, rows),
        birth_year=blank_zeros(players.birth_year[rows]),
        rating=new_list.rating[rows],
        games=track_record.games,
        k=new_list.k[rows],
        total_games=track_record.total_games,
        peak=rated_type.effective_peak[rows],
        inactive=track_record.inactive,
        rank=ranks_of_sorted(new_list.rating[rows]),
        change=nullable_ints(change_by_player[rows], blank=~has_moved[rows]),
        period=str(source.period),
        guessed=guess_texts(track_record.guesses),
        club=PooledTexts(players.club, rows),
        region=PooledTexts(players.region, rows),
    )


def changes_table(source: ReportSource) -> ChangesTable:
    tables = [_changes_of_type(source, rating_type) for rating_type in source.by_type]
    return ChangesTable.concat(tables)


def _changes_of_type(source: ReportSource, rating_type: str) -> ChangesTable:
    changes = source.published_rows(source.by_type[rating_type].changes)
    is_dropped = changes.new_rating == 0
    return ChangesTable(
        type=rating_type,
        id=PooledTexts(source.players.id, changes.player),
        name=PooledTexts(source.players.name, changes.player),
        old_rating=changes.old_rating,
        games=changes.games,
        score=to_decimals(changes.score, WIN),
        expected=to_decimals(changes.expected, HUNDREDTHS_PER_POINT),
        k=changes.k,
        change_exact=to_decimals(changes.change_exact, HUNDREDTHS_PER_POINT),
        change=changes.change,
        new_rating=nullable_ints(changes.new_rating, blank=is_dropped),
        listed_k=changes.listed_k,
        k_reason=changes.k_reason,
        new_k=nullable_ints(changes.new_k, blank=is_dropped),
        new_k_reason=np.where(is_dropped, "", changes.new_k_reason),
        guessed=_first_guessed_facts(changes),
    )


def _first_guessed_facts(changes: RatingChanges) -> Array:
    """Returns, for each player, the first missing fact that their K rests on, or a blank."""
    mask_by_fact = changes.guess_masks()
    fact_count = len(mask_by_fact)
    positions = np.select(list(mask_by_fact.values()), range(fact_count), default=fact_count)
    facts: Array = object_array([*mask_by_fact, ""])[positions]
    return facts


def first_ratings_table(source: ReportSource) -> FirstRatingsTable:
    tables = [_first_ratings_of_type(source, rating_type) for rating_type in source.by_type]
    return FirstRatingsTable.concat(tables)


def _first_ratings_of_type(source: ReportSource, rating_type: str) -> FirstRatingsTable:
    rated_type = source.by_type[rating_type]
    candidates = rated_type.first_ratings
    first_ratings = source.published_rows(candidates.rows(candidates.is_published))
    return FirstRatingsTable(
        type=rating_type,
        id=source.players.id[first_ratings.player],
        name=source.players.name[first_ratings.player],
        games=first_ratings.games,
        score=to_decimals(first_ratings.score, WIN),
        average=to_decimals(first_ratings.average, HUNDREDTHS_PER_POINT),
        dp=first_ratings.dp,
        rating=first_ratings.rating,
        opponents_sum=first_ratings.opponents_sum,
        p=to_decimals(first_ratings.p, HUNDREDTHS_PER_POINT),
        performance=first_ratings.performance,
        k=rated_type.new_list.k[first_ratings.player],
    )


def first_games_table(source: ReportSource) -> FirstGamesTable:
    """Returns the games behind this month's first ratings."""
    tables = [_first_games_of_type(source, rating_type) for rating_type in source.by_type]
    return FirstGamesTable.concat(tables)


def _first_games_of_type(source: ReportSource, rating_type: str) -> FirstGamesTable:
    games = source.pending_games[rating_type]
    is_newly_rated = source.by_type[rating_type].is_newly_rated[games.player]
    counted_games = source.published_rows(games.rows(is_newly_rated & ~games.disregarded))
    return FirstGamesTable.from_games(rating_type, counted_games, source.players)


def pending_table(source: ReportSource) -> PendingTable:
    """Returns the players who are still on their way to a first rating."""
    tables = [_pending_of_type(source, rating_type) for rating_type in source.by_type]
    return PendingTable.concat(tables)


def _pending_of_type(source: ReportSource, rating_type: str) -> PendingTable:
    candidates = source.by_type[rating_type].first_ratings
    pending = source.published_rows(candidates.rows(~candidates.is_published))
    return PendingTable(
        type=rating_type,
        id=source.players.id[pending.player],
        name=source.players.name[pending.player],
        games=pending.games,
        score=to_decimals(pending.score, WIN),
        games_needed=pending.games_needed,
        estimate=nullable_ints(pending.rating, blank=pending.games == 0),
        disregarded=pending.disregarded,
        kept_until=month_texts(pending.kept_until),
    )
