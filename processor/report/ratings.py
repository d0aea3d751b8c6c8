"""The new list, the changes, first ratings and pending players."""

import numpy as np

from processor.model.arrays import Array, argsort_by_keys, mask_of_rows, object_array
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN
from processor.model.ratings import RatedType, RatingChanges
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
    """For sorted figures: 1, 2, 2, 4."""
    begins_run = np.ones(len(figures), bool)
    begins_run[1:] = figures[1:] != figures[:-1]
    found: Array = np.maximum.accumulate(np.where(begins_run, np.arange(len(figures)), 0)) + 1
    return found


def list_table(view: ReportSource) -> ListTable:
    def of_type(kind: str, rated: RatedType) -> ListTable:
        published = rated.new_list
        who = np.flatnonzero((published.rating > 0) & view.resolved.membership.is_published)
        who = who[argsort_by_keys(-published.rating[who], view.player_order.name_rank[who])]
        players, standing = view.players, rated.track_record.rows(who)
        change = published.rating.astype(np.int32) - rated.previous_list.rating
        change[rated.changes.player] = (
            rated.changes.new_rating - rated.changes.old_rating
        )  # a floor may hold it
        has_moved = mask_of_rows(
            np.concatenate([rated.changes.player, rated.players_moved_by_floor]), len(published)
        )
        return ListTable(
            type=kind,
            id=PooledTexts(players.id, who),
            name=PooledTexts(players.name, who),
            federation=PooledTexts(players.federation, who),
            sex=PooledTexts(players.sex, who),
            title=PooledTexts(players.title, who),
            birth_year=blank_zeros(players.birth_year[who]),
            rating=published.rating[who],
            games=standing.games,
            k=published.k[who],
            total_games=standing.total_games,
            peak=rated.effective_peak[who],
            inactive=standing.inactive,
            rank=ranks_of_sorted(published.rating[who]),
            change=nullable_ints(change[who], blank=~has_moved[who]),
            period=str(view.period),
            guessed=guess_texts(standing.guesses),
            club=PooledTexts(players.club, who),
            region=PooledTexts(players.region, who),
        )

    return ListTable.concat([of_type(kind, rated) for kind, rated in view.by_type.items()])


def changes_table(view: ReportSource) -> ChangesTable:
    def of_type(kind: str, changes: RatingChanges) -> ChangesTable:
        dropped, guesses = changes.new_rating == 0, changes.guess_masks()
        return ChangesTable(
            type=kind,
            id=PooledTexts(view.players.id, changes.player),
            name=PooledTexts(view.players.name, changes.player),
            old_rating=changes.old_rating,
            games=changes.games,
            score=to_decimals(changes.score, WIN),
            expected=to_decimals(changes.expected, HUNDREDTHS_PER_POINT),
            k=changes.k,
            change_exact=to_decimals(changes.change_exact, HUNDREDTHS_PER_POINT),
            change=changes.change,
            new_rating=nullable_ints(changes.new_rating, blank=dropped),
            listed_k=changes.listed_k,
            k_reason=changes.k_reason,
            new_k=nullable_ints(changes.new_k, blank=dropped),
            new_k_reason=np.where(dropped, "", changes.new_k_reason),
            guessed=object_array([*guesses, ""])[
                np.select(list(guesses.values()), range(len(guesses)), len(guesses))
            ],
        )

    return ChangesTable.concat(
        [of_type(kind, view.published_rows(own.changes)) for kind, own in view.by_type.items()]
    )


def first_ratings_table(view: ReportSource) -> FirstRatingsTable:
    def of_type(kind: str, rated: RatedType) -> FirstRatingsTable:
        firsts = view.published_rows(rated.first_ratings.rows(rated.first_ratings.is_published))
        return FirstRatingsTable(
            type=kind,
            id=view.players.id[firsts.player],
            name=view.players.name[firsts.player],
            games=firsts.games,
            score=to_decimals(firsts.score, WIN),
            average=to_decimals(firsts.average, HUNDREDTHS_PER_POINT),
            dp=firsts.dp,
            rating=firsts.rating,
            opponents_sum=firsts.opponents_sum,
            p=to_decimals(firsts.p, HUNDREDTHS_PER_POINT),
            performance=firsts.performance,
            k=rated.new_list.k[firsts.player],
        )

    return FirstRatingsTable.concat([of_type(kind, rated) for kind, rated in view.by_type.items()])


def first_games_table(view: ReportSource) -> FirstGamesTable:
    def of_type(kind: str, rated: RatedType) -> FirstGamesTable:
        games = view.pending_games[kind]
        behind = view.published_rows(
            games.rows(rated.is_newly_rated[games.player] & ~games.disregarded)
        )
        return FirstGamesTable.from_games(kind, behind, view.players)

    return FirstGamesTable.concat([of_type(kind, rated) for kind, rated in view.by_type.items()])


def pending_table(view: ReportSource) -> PendingTable:
    def of_type(kind: str, rated: RatedType) -> PendingTable:
        waiting = view.published_rows(rated.first_ratings.rows(~rated.first_ratings.is_published))
        return PendingTable(
            type=kind,
            id=view.players.id[waiting.player],
            name=view.players.name[waiting.player],
            games=waiting.games,
            score=to_decimals(waiting.score, WIN),
            games_needed=waiting.games_needed,
            estimate=nullable_ints(waiting.rating, blank=waiting.games == 0),
            disregarded=waiting.disregarded,
            kept_until=month_texts(waiting.kept_until),
        )

    return PendingTable.concat([of_type(kind, rated) for kind, rated in view.by_type.items()])
