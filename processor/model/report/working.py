"""The working behind one player's rating, as typed data that the wording only has to format.

It is read from the tables in which the engine's figures are reported, so that a stored report is
explained exactly as a new one is.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

from processor.model.codes import DRAW, WIN
from processor.model.report.fields import WHOLE_KINDS, ReportTable, fill_blanks
from processor.model.report.tables import ChangesTable, FirstRatingsTable, PendingTable
from processor.model.rules.summary import FirstRatingMethod, RuleSummary


@dataclass(frozen=True)
class ChangeWorking:
    """How a rated player's games led to their new rating (8.3)."""

    rules: RuleSummary
    old_rating: int
    games: int
    score: float
    expected: float
    listed_k: int
    k_reason: str
    k: int  # This is `listed_k` after the period's limit.
    guessed: str  # This is the code of the missing fact that K rests on, if there is one.
    change_exact: float
    change: int
    new_rating: int  # This is 0 for a player who loses their rating.
    new_k: int
    new_k_reason: str

    @property
    def is_k_limited(self) -> bool:
        return self.k != self.listed_k

    @property
    def is_dropped(self) -> bool:
        return not self.new_rating

    @property
    def is_held_at_floor(self) -> bool:
        return self.old_rating + self.change < self.rules.held_floor


@dataclass(frozen=True)
class FirstRatingWorking:
    """How an unrated player's games led to a first rating (8.2)."""

    rules: RuleSummary
    games: int
    score: float
    opponents_sum: int
    average: float
    p: float
    dp: int
    performance: int
    rating: int
    k: int

    @property
    def wins_less_losses(self) -> int:
        """Returns wins less losses, which is also the number of half points over 50%."""
        return round(self.score * WIN) - self.games * DRAW

    @property
    def games_with_draws(self) -> int:
        return self.games + self.rules.imagined_draws

    @property
    def method(self) -> FirstRatingMethod:
        """Returns the method that gave this rating. Half points count only above 50%."""
        method = self.rules.first_rating_method
        if method is FirstRatingMethod.HALF_POINTS and self.wins_less_losses <= 0:
            return FirstRatingMethod.DP
        return method

    @property
    def is_capped(self) -> bool:
        return self.rating != self.performance


@dataclass(frozen=True)
class PendingWorking:
    """How far an unrated player is from a first rating (7.1.4)."""

    rules: RuleSummary
    games: int
    score: float
    games_needed: int
    estimate: int
    disregarded: int
    kept_until: str  # This is a month, such as 2026-01.

    @property
    def is_under_floor(self) -> bool:
        """Says whether the player has enough games, so that only the floor stands in the way."""
        return not self.games_needed


Working = ChangeWorking | FirstRatingWorking | PendingWorking

_WORKING_CLASSES: dict[type[ReportTable], type[Working]] = {
    ChangesTable: ChangeWorking,
    FirstRatingsTable: FirstRatingWorking,
    PendingTable: PendingWorking,
}


def read_workings(
    table: ChangesTable | FirstRatingsTable | PendingTable,
    rules_by_type: Mapping[str, RuleSummary],
) -> Iterator[Working]:
    """Yields a working for each row. Its fields have the names of the table's columns."""
    working_class = _WORKING_CLASSES[type(table)]
    field_names = {field.name for field in fields(working_class)}
    columns: dict[str, list[Any]] = {}
    for column in table.report_columns():
        if column.name in field_names:
            values = fill_blanks(table[column], 0) if column.kind in WHOLE_KINDS else table[column]
            columns[column.name] = values.tolist()
    for row, rating_type in enumerate(table.type):
        figures = {name: values[row] for name, values in columns.items()}
        yield working_class(rules_by_type[rating_type], **figures)
