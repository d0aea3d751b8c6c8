"""The new list, the changes, first ratings and pending players."""

import numpy as np

from processor.model.arrays import Array, in_order_of, marked, objects
from processor.model.codes import POINT, WIN
from processor.model.ratings import RatedType, RatingChanges
from processor.model.report.fields import fraction, guess_texts, month_texts, unless_zero, whole
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    ListTable,
    PendingTable,
)
from processor.model.table import PooledTexts
from processor.report.source import ReportSource


def ranks(figures: Array) -> Array:
    """For sorted figures: 1, 2, 2, 4."""
    begins_run = np.ones(len(figures), bool)
    begins_run[1:] = figures[1:] != figures[:-1]
    found: Array = np.maximum.accumulate(np.where(begins_run, np.arange(len(figures)), 0)) + 1
    return found


def list_table(view: ReportSource) -> ListTable:
    def of_type(kind: str, rated: RatedType) -> ListTable:
        published = rated.new_list
        who = np.flatnonzero((published.rating > 0) & view.resolved.publication.published)
        who = who[in_order_of(-published.rating[who], view.order.place[who])]
        players, standing = view.players, rated.standing.rows(who)
        change = published.rating.astype(np.int32) - rated.previous_list.rating
        change[rated.changes.player] = (
            rated.changes.new_rating - rated.changes.old_rating
        )  # a floor may hold it
        has_moved = marked(
            np.concatenate([rated.changes.player, rated.moved_by_floor]), len(published)
        )
        return ListTable(
            type=kind,
            id=PooledTexts(players.id, who),
            name=PooledTexts(players.name, who),
            federation=PooledTexts(players.federation, who),
            sex=PooledTexts(players.sex, who),
            title=PooledTexts(players.title, who),
            birth_year=unless_zero(players.birth_year[who]),
            rating=published.rating[who],
            games=standing.games,
            k=published.k[who],
            total_games=standing.total_games,
            peak=rated.peak_taken[who],
            inactive=standing.inactive,
            rank=ranks(published.rating[who]),
            change=whole(change[who], blank=~has_moved[who]),
            period=str(view.period),
            guessed=guess_texts(standing.guesses),
            club=PooledTexts(players.club, who),
            region=PooledTexts(players.region, who),
        )

    return ListTable.stacked([of_type(kind, rated) for kind, rated in view.by_type.items()])


def changes_table(view: ReportSource) -> ChangesTable:
    def of_type(kind: str, changes: RatingChanges) -> ChangesTable:
        dropped, guesses = changes.new_rating == 0, changes.guessed()
        return ChangesTable(
            type=kind,
            id=PooledTexts(view.players.id, changes.player),
            name=PooledTexts(view.players.name, changes.player),
            old_rating=changes.old_rating,
            games=changes.games,
            score=fraction(changes.score, WIN),
            expected=fraction(changes.expected, POINT),
            k=changes.k,
            change_exact=fraction(changes.change_exact, POINT),
            change=changes.change,
            new_rating=whole(changes.new_rating, blank=dropped),
            listed_k=changes.listed_k,
            k_reason=changes.k_reason,
            new_k=whole(changes.new_k, blank=dropped),
            new_k_reason=np.where(dropped, "", changes.new_k_reason),
            guessed=objects([*guesses, ""])[
                np.select(list(guesses.values()), range(len(guesses)), len(guesses))
            ],
        )

    return ChangesTable.stacked(
        [of_type(kind, view.published(own.changes)) for kind, own in view.by_type.items()]
    )


def first_ratings_table(view: ReportSource) -> FirstRatingsTable:
    def of_type(kind: str, rated: RatedType) -> FirstRatingsTable:
        firsts = view.published(rated.first_ratings.rows(rated.first_ratings.published))
        return FirstRatingsTable(
            type=kind,
            id=view.players.id[firsts.player],
            name=view.players.name[firsts.player],
            games=firsts.games,
            score=fraction(firsts.score, WIN),
            average=fraction(firsts.average, POINT),
            dp=firsts.dp,
            rating=firsts.rating,
            opponents_sum=firsts.opponents_sum,
            p=fraction(firsts.p, POINT),
            performance=firsts.performance,
            k=rated.new_list.k[firsts.player],
        )

    return FirstRatingsTable.stacked([of_type(kind, rated) for kind, rated in view.by_type.items()])


def first_games_table(view: ReportSource) -> FirstGamesTable:
    def of_type(kind: str, rated: RatedType) -> FirstGamesTable:
        games = view.pending_games[kind]
        behind = view.published(games.rows(rated.first_rated[games.player] & ~games.disregarded))
        return FirstGamesTable.of_games(kind, behind, view.players)

    return FirstGamesTable.stacked([of_type(kind, rated) for kind, rated in view.by_type.items()])


def pending_table(view: ReportSource) -> PendingTable:
    def of_type(kind: str, rated: RatedType) -> PendingTable:
        waiting = view.published(rated.first_ratings.rows(~rated.first_ratings.published))
        return PendingTable(
            type=kind,
            id=view.players.id[waiting.player],
            name=view.players.name[waiting.player],
            games=waiting.games,
            score=fraction(waiting.score, WIN),
            games_needed=waiting.games_needed,
            estimate=whole(waiting.rating, blank=waiting.games == 0),
            disregarded=waiting.disregarded,
            kept_until=month_texts(waiting.kept_until),
        )

    return PendingTable.stacked([of_type(kind, rated) for kind, rated in view.by_type.items()])
