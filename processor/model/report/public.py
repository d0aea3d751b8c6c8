"""A published month, as its report holds it and as it may go out."""

from dataclasses import dataclass
from pathlib import Path

from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import Kind, Shown
from processor.model.report.month import RuleNumbers
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
    PlayerTable,
    TopTable,
)


class PublicList(ListTable):
    age_group: Shown = Shown(Kind.WORD)  # such as U12 or 50+
    k_reason: Shown = Shown(words="k_reason")


class PublicTop(TopTable):
    age_group: Shown = Shown(Kind.WORD)
    club: Shown = Shown(Kind.TEXT)


class ResultsTable(PlayerTable):
    """One row a player and event."""

    event: Shown = Shown(Kind.TEXT)
    file: Shown = Shown(Kind.TEXT)  # with the type and name, it tells the events apart
    rating: Shown = Shown(Kind.WHOLE)
    games: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    performance: Shown = Shown(Kind.WHOLE, heading="event_performance")
    change: Shown = Shown(Kind.EXACT)


class TitlesTable(PlayerTable):
    title: Shown = Shown(Kind.TEXT)
    rating: Shown = Shown(Kind.WHOLE)


class CorrectionsTable(PlayerTable):
    period: Shown = Shown(Kind.MONTH, heading="list")
    before: Shown = Shown(Kind.WHOLE, heading="as_published")
    after: Shown = Shown(Kind.WHOLE, heading="corrected")
    difference: Shown = Shown(Kind.SIGNED)
    through: Shown = Shown(Kind.PROSE)


@dataclass(frozen=True)
class PersonalTables:
    """Those that a player's statement is made from."""

    games: GamesTable
    changes: ChangesTable
    first_ratings: FirstRatingsTable
    pending: PendingTable
    games_so_far: FirstGamesTable  # behind the first ratings, and those that are still pending
    rule_numbers: dict[str, RuleNumbers]


@dataclass(frozen=True)
class PublishedMonth:
    period: Month
    people: Players  # everyone known
    listed: PublicList
    tables: PersonalTables
    events: EventsTable
    unnamed: frozenset[str]  # the events that have only their files' names
    former_ids: dict[str, str]
    has_own_rules: bool


@dataclass(frozen=True)
class PublicMonth:
    """With nothing private left in it."""

    month: PublishedMonth
    top: PublicTop
    results: ResultsTable
    titles: TitlesTable
    is_revised: bool = False


@dataclass(frozen=True)
class Letterhead:
    name: str = ""
    logo: Path | None = None
