"""What goes into the engine, and what comes out."""

from dataclasses import dataclass, field, replace

import numpy as np

from processor.model.arrays import Array, factorize, mask_of_rows
from processor.model.codes import STANDARD
from processor.model.inputs import ListFacts, PendingGames, PlayerRows, Players
from processor.model.months import Month, nearest_known_month
from processor.model.table import (
    CODE,
    COUNT,
    DAY,
    FLAG,
    HALF_POINTS,
    HUNDREDTHS,
    MONTH,
    POINTS,
    RESULT,
    ROW,
    TEXT,
    Column,
    Table,
    optional_unit,
)


class Sides(PlayerRows):
    """Each row is a side: one player's half of a game, a forfeit or a bye."""

    game: Column = Column(ROW, "a row of Games")
    event: Column = Column(ROW, "a position in the list of events")
    opponent: Column = Column(ROW, "a row of Players")
    type: Column = Column(CODE, "a position in RATING_TYPES")
    score: Column = Column(RESULT)
    status: Column = Column(CODE, "a GameStatus")
    event_order: Column = Column(COUNT, "ranks the events by their start")
    start: Column = Column(DAY, "the event's first day")
    end: Column = Column(DAY, "the event's last day")
    date: Column = Column(DAY, "the day of the game")
    # A rating that is printed in the event's file is here only where it stands in for a list.
    printed_rating: Column = Column(optional_unit(POINTS))
    opponent_printed_rating: Column = Column(optional_unit(POINTS))
    is_match: Column = Column(FLAG, "the game is part of a match (6.1)")
    is_guest: Column = Column(FLAG, "the player counts for the opponent, but is not rated")


class AssessedSides(Sides):
    """Sides with the ratings and K at which they were played, and a final status."""

    rating: Column = Column(POINTS, "the rating at which the game is played")
    opponent_rating: Column = Column(POINTS)
    source: Column = Column(CODE, "the RatingSource of the player's own rating")
    listed_k: Column = Column(COUNT, "K before the limit on K × n")
    list_in_force: Column = Column(MONTH)
    used_list: Column = Column(MONTH, "the list in force, or the known one that stands in for it")
    note: Column = Column(CODE, "a GameNote")


class RatedSides(AssessedSides):
    """Sides with their rating changes. These columns are 0 unless the game counts."""

    difference: Column = Column(POINTS, "the rating difference, after the cap")
    expected: Column = Column(HUNDREDTHS, "the expected score, PD")
    k: Column = Column(COUNT)
    change: Column = Column(HUNDREDTHS)


class RatingList(Table):
    """The list of one rating type and month, with a row for every player."""

    # The numbers are small ones, since two years of lists are held in memory.
    rating: Column = Column(replace(POINTS, dtype=np.int16))
    k: Column = Column(replace(COUNT, dtype=np.int16))


class TrackRecord(Table):
    """What is known of every player on the latest list of a type, beyond their rating and K."""

    games: Column = Column(COUNT, "the games of that list's month")
    total_games: Column = Column(COUNT)
    peak: Column = Column(POINTS, "the highest rating known")
    last_game: Column = Column(MONTH)
    inactive: Column = Column(FLAG)
    guesses: Column = Column(COUNT, "Guess flags")


class ChangeTotals(PlayerRows):
    """The period's totals, with a row for each player who has a counted game.

    Where a player's games differ in K, the latest list's K is shown.
    """

    old_rating: Column = Column(POINTS)
    games: Column = Column(COUNT)
    score: Column = Column(HALF_POINTS)
    expected: Column = Column(HUNDREDTHS)
    k: Column = Column(COUNT)
    listed_k: Column = Column(COUNT, "K before the limit on K × n")
    k_list: Column = Column(MONTH, "the list that gives that K")
    has_several_k: Column = Column(FLAG, "the player's games differ in K")
    source: Column = Column(CODE, "the RatingSource of the rating that goes with that K")
    change_exact: Column = Column(HUNDREDTHS)
    change: Column = Column(POINTS, "the total, rounded once")


class RatingChanges(ChangeTotals):
    """The period's totals, with the rating and K that each player has on the new list."""

    new_rating: Column = Column(POINTS)
    new_k: Column = Column(COUNT)
    # A reason is the code of a KReason, or of a step's conditions.
    k_reason: Column = Column(TEXT)
    new_k_reason: Column = Column(TEXT)
    # Each of these says that the old or the new K could be different if that fact were known.
    guessed_total_games: Column = Column(FLAG)
    guessed_peak: Column = Column(FLAG)
    guessed_birth_year: Column = Column(FLAG)

    def guess_masks(self) -> dict[str, Array]:
        """Returns a mask for each guess, under the column of a list that would settle it.

        The column to ask for first comes first.
        """
        return {
            ListFacts.total_games.name: self.guessed_total_games,
            ListFacts.peak.name: self.guessed_peak,
            Players.birth_year.name: self.guessed_birth_year,
        }


class FirstRatings(PlayerRows):
    """The working towards a first rating, and whether that rating is published (8.2).

    There is a row for each player with pending or disregarded games.
    """

    games: Column = Column(COUNT)
    score: Column = Column(HALF_POINTS)
    opponents_sum: Column = Column(POINTS, "the sum of the opponents' ratings")
    average: Column = Column(HUNDREDTHS, "Ra, for display only")
    p: Column = Column(HUNDREDTHS, "the fractional score")
    dp: Column = Column(POINTS, "dp, or what another method adds to Ra, rounded for display")
    performance: Column = Column(POINTS, "Ra + dp")
    rating: Column = Column(POINTS, "the performance, limited to the maximum")
    games_needed: Column = Column(COUNT)
    disregarded: Column = Column(COUNT, "the number of disregarded games")
    kept_until: Column = Column(MONTH, "the last list that counts the oldest game")
    is_published: Column = Column(FLAG)


# The outer key is the rating type.
ListFactsByType = dict[str, dict[Month, ListFacts]]


class AddedRatings(PlayerRows):
    """Ratings that were added to the supplied lists in this period."""

    type: Column = Column(CODE, "a position in RATING_TYPES")
    since: Column = Column(MONTH, "the first list that has the rating")
    source: Column = Column(CODE, "a RatingSource")


@dataclass(frozen=True)
class OpeningState:
    """What is known before the period is rated."""

    birth_year: Array  # There is one for each player.
    lists: ListFactsByType
    pending: PendingGames = field(default_factory=PendingGames)
    # The officer set these values of K. The keys are the rating type and then the player.
    decided_k: dict[str, dict[int, int]] = field(default_factory=dict)
    added_ratings: AddedRatings = field(default_factory=AddedRatings)


@dataclass(frozen=True)
class RatingLists:
    """All the known lists, by rating type and month."""

    by_type: dict[str, dict[Month, RatingList]]

    def look_up(self, rating_type: str, months: Array, players: Array, column: Column) -> Array:
        """Returns each player's figure on the list of the month at the same position."""
        figures = np.zeros(len(players), np.int32)
        lists_by_month = self.by_type.get(rating_type)
        if not lists_by_month:
            return figures
        month_codes, distinct_months = factorize(months)
        for code, month in enumerate(distinct_months):
            rows = slice(None) if len(distinct_months) == 1 else month_codes == code
            rating_list = lists_by_month[nearest_known_month(lists_by_month, month)]
            figures[rows] = rating_list[column][players[rows]]
        return figures

    def effective_ratings(
        self, rating_type: str, months: Array, players: Array, may_borrow_standard: bool
    ) -> tuple[Array, Array]:
        """Returns the players' ratings, and a mask of those that are borrowed.

        If borrowing is allowed, a standard rating stands in for a missing rapid or blitz one
        (RB 7.2.1).
        """
        ratings = self.look_up(rating_type, months, players, RatingList.rating)
        if not may_borrow_standard:
            return ratings, np.zeros(len(players), bool)
        standard_ratings = self.look_up(STANDARD, months, players, RatingList.rating)
        is_borrowed = (ratings <= 0) & (standard_ratings > 0)
        return np.where(is_borrowed, standard_ratings, ratings), is_borrowed


@dataclass(frozen=True)
class RatedType:
    """The engine's result for one rating type."""

    lists: dict[Month, RatingList]  # These include the new list.
    track_record: TrackRecord
    effective_peak: Array  # Each player has their known peak, or the one that a supplied K implied.
    sides: RatedSides
    changes: RatingChanges
    first_ratings: FirstRatings
    # These games lie behind `first_ratings`. This period's come last, in the order of
    # `pending_side_rows`, which holds their rows in `sides`.
    pending: PendingGames
    pending_side_rows: Array
    superseded_players: Array  # Their pending games gave way to a rating from elsewhere.

    @property
    def new_list(self) -> RatingList:
        return self.lists[max(self.lists)]

    @property
    def previous_list(self) -> RatingList:
        return self.lists[sorted(self.lists)[-2]]

    @property
    def players_moved_by_floor(self) -> Array:
        """Returns the players with no counted game whom a new floor has raised or dropped."""
        old_ratings = self.previous_list.rating
        is_idle = ~mask_of_rows(self.changes.player, len(old_ratings))
        return np.flatnonzero(is_idle & (old_ratings > 0) & (old_ratings != self.new_list.rating))

    @property
    def is_newly_rated(self) -> Array:
        """Returns a mask of the players whose first rating is on the new list."""
        newly_rated_players = self.first_ratings.player[self.first_ratings.is_published]
        return mask_of_rows(newly_rated_players, len(self.track_record))
