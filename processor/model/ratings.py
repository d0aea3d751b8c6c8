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
    """One row a player and pairing."""

    game: Column = Column(ROW, "of Games")
    event: Column = Column(ROW, "among the events")
    opponent: Column = Column(ROW, "of Players")
    type: Column = Column(CODE, "position in TYPES")
    score: Column = Column(RESULT)
    status: Column = Column(CODE, "Status")
    event_order: Column = Column(COUNT, "ranks the events by start")
    start: Column = Column(DAY, "of the event")
    end: Column = Column(DAY, "of the event")
    date: Column = Column(DAY, "of the game")
    printed_rating: Column = Column(optional_unit(POINTS), "only where it stands in for a list")
    opponent_printed_rating: Column = Column(optional_unit(POINTS), "likewise")
    is_match: Column = Column(FLAG, "6.1")
    is_guest: Column = Column(FLAG, "counts for the opponent, and is not rated")


class AssessedSides(Sides):
    rating: Column = Column(POINTS, "at which the game is played")
    opponent_rating: Column = Column(POINTS)
    source: Column = Column(CODE, "RatingSource, of the player's own rating")
    listed_k: Column = Column(COUNT, "before the limit on K × n")
    list_in_force: Column = Column(MONTH, "the list in force")
    used_list: Column = Column(MONTH, "that one, or the known one that stands in for it")
    note: Column = Column(CODE, "Note")


class RatedSides(AssessedSides):
    """These are 0 unless the game counts."""

    difference: Column = Column(POINTS, "after the cap")
    expected: Column = Column(HUNDREDTHS, "PD")
    k: Column = Column(COUNT)
    change: Column = Column(HUNDREDTHS)


class RatingList(Table):
    """A list of one type and month, with a row for every player."""

    rating: Column = Column(
        replace(POINTS, dtype=np.int16)
    )  # small, since two years of lists are held
    k: Column = Column(replace(COUNT, dtype=np.int16))


class TrackRecord(Table):
    """What else is known of every player on the latest list of a type."""

    games: Column = Column(COUNT, "of that month")
    total_games: Column = Column(COUNT)
    peak: Column = Column(POINTS, "the highest rating known")
    last_game: Column = Column(MONTH)
    inactive: Column = Column(FLAG)
    guesses: Column = Column(COUNT, "Guess")


class ChangeTotals(PlayerRows):
    """One row a player with a counted game. Where a player's games differ in K, the latest list's is shown."""

    old_rating: Column = Column(POINTS)
    games: Column = Column(COUNT)
    score: Column = Column(HALF_POINTS)
    expected: Column = Column(HUNDREDTHS)
    k: Column = Column(COUNT)
    listed_k: Column = Column(COUNT, "before the limit on K × n")
    k_list: Column = Column(MONTH, "the list that gives that K")
    several_k: Column = Column(FLAG)
    source: Column = Column(CODE, "RatingSource, of the rating that goes with that K")
    change_exact: Column = Column(HUNDREDTHS)
    change: Column = Column(POINTS, "rounded once")


class RatingChanges(ChangeTotals):
    new_rating: Column = Column(POINTS)
    new_k: Column = Column(COUNT)
    k_reason: Column = Column(TEXT, "the code of a KReason, or of a step's conditions")
    new_k_reason: Column = Column(TEXT, "likewise")
    guessed_total_games: Column = Column(FLAG, "either K could be another if this were known")
    guessed_peak: Column = Column(FLAG, "likewise")
    guessed_birth_year: Column = Column(FLAG, "likewise")

    def guess_masks(self) -> dict[str, Array]:
        """By the column of a list that would settle the guess, the one to ask for first."""
        return {
            ListFacts.total_games.name: self.guessed_total_games,
            ListFacts.peak.name: self.guessed_peak,
            Players.birth_year.name: self.guessed_birth_year,
        }


class FirstRatings(PlayerRows):
    """One row a player with pending or disregarded games: the working, and whether it is published (8.2)."""

    games: Column = Column(COUNT)
    score: Column = Column(HALF_POINTS)
    opponents_sum: Column = Column(POINTS)
    average: Column = Column(HUNDREDTHS, "Ra, for showing only")
    p: Column = Column(HUNDREDTHS)
    dp: Column = Column(POINTS, "or what another method adds to Ra, rounded for showing")
    performance: Column = Column(POINTS, "Ra + dp")
    rating: Column = Column(POINTS, "after the maximum")
    games_needed: Column = Column(COUNT)
    disregarded: Column = Column(COUNT, "games")
    kept_until: Column = Column(MONTH, "the last list that counts the oldest game")
    is_published: Column = Column(FLAG)


# By type, then by month.
ListFactsByType = dict[str, dict[Month, ListFacts]]


class PlacedRatings(PlayerRows):
    """Ratings that were put on the supplied lists in this period."""

    type: Column = Column(CODE, "position in TYPES")
    since: Column = Column(MONTH, "the first list that has it")
    source: Column = Column(CODE, "RatingSource")


@dataclass(frozen=True)
class OpeningState:
    """What is known before the period."""

    birth_year: Array  # by player
    lists: ListFactsByType
    pending: PendingGames = field(default_factory=PendingGames)
    decided_k: dict[str, dict[int, int]] = field(default_factory=dict)  # by type and player
    placed_ratings: PlacedRatings = field(default_factory=PlacedRatings)


@dataclass(frozen=True)
class RatingLists:
    by_type: dict[str, dict[Month, RatingList]]

    def look_up(self, kind: str, months: Array, players: Array, column: Column) -> Array:
        """For each player, the figure on the list of their month."""
        found = np.zeros(len(players), np.int32)
        if lists := self.by_type.get(kind):
            codes, wanted = factorize(months)
            for number, month in enumerate(wanted):
                rows = slice(None) if len(wanted) == 1 else codes == number
                found[rows] = lists[nearest_known_month(lists, month)][column][players[rows]]
        return found

    def effective_ratings(
        self, kind: str, months: Array, players: Array, borrow: bool
    ) -> tuple[Array, Array]:
        """Ratings, and which of them are standard ratings standing in for rapid or blitz (RB 7.2.1)."""
        rating = self.look_up(kind, months, players, RatingList.rating)
        if not borrow:
            return rating, np.zeros(len(players), bool)
        standard = self.look_up(STANDARD, months, players, RatingList.rating)
        borrowed = (rating <= 0) & (standard > 0)
        return np.where(borrowed, standard, rating), borrowed


@dataclass(frozen=True)
class RatedType:
    """One type after the period."""

    lists: dict[Month, RatingList]  # the new one included
    track_record: TrackRecord
    effective_peak: Array  # by player: the known peak, or the one that a supplied K implied
    sides: RatedSides
    changes: RatingChanges
    first_ratings: FirstRatings
    pending: PendingGames  # behind `first_ratings`; this period's come last, in the order of `pending_sides`
    pending_sides: Array  # rows of `sides`
    superseded_players: Array  # players whose pending games gave way to a rating from elsewhere

    @property
    def new_list(self) -> RatingList:
        return self.lists[max(self.lists)]

    @property
    def previous_list(self) -> RatingList:
        return self.lists[sorted(self.lists)[-2]]

    @property
    def players_moved_by_floor(self) -> Array:
        """Players with no counted game, whom a new floor has raised or dropped."""
        before = self.previous_list.rating
        is_idle = ~mask_of_rows(self.changes.player, len(before))
        return np.flatnonzero(is_idle & (before > 0) & (before != self.new_list.rating))

    @property
    def is_newly_rated(self) -> Array:
        """By player."""
        return mask_of_rows(
            self.first_ratings.player[self.first_ratings.is_published], len(self.track_record)
        )
