"""A published month, as its report holds it and as the public may see it."""

import re
from dataclasses import dataclass

from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.standings import Standings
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
from processor.model.rules.summary import RuleSummary

STAND_IN_DIGITS = 10
_STAND_IN = re.compile(rf"P\d{{{STAND_IN_DIGITS}}}")


def is_stand_in(public_id: str) -> bool:
    """Says whether this stands in for an ID that is private. It serves links, and is not shown."""
    return bool(_STAND_IN.fullmatch(public_id))


class PublicList(ListTable):
    """The rating list, with the extra columns of the public files."""

    age_group: ReportColumn = ReportColumn(ColumnKind.WORD)  # Examples are U12 and 50+.
    k_reason: ReportColumn = ReportColumn(language_section="k_reason")


class PublicTop(TopTable):
    """The top lists, with the extra columns of the public files."""

    age_group: ReportColumn = ReportColumn(ColumnKind.WORD)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)


class TitlesTable(PlayerTable):
    """The players who have reached the rating for a title that they do not hold yet."""

    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class CorrectionsTable(PlayerTable):
    """Each row is a published rating that a correction has changed."""

    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    before: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    after: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="corrected")
    difference: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    # This names the events through which the rating changed.
    through: ReportColumn = ReportColumn(ColumnKind.PROSE)


@dataclass(frozen=True)
class PersonalTables:
    """The tables that a player's statement is made from."""

    games: GamesTable
    changes: ChangesTable
    first_ratings: FirstRatingsTable
    pending: PendingTable
    # These are the games behind the first ratings, and the games that are still pending.
    first_rating_games: FirstGamesTable
    rule_summaries: dict[str, RuleSummary]  # The key is the rating type.


@dataclass(frozen=True)
class UncensoredMonth:
    """A published month as its report holds it, which may include private details."""

    period: Month
    players: Players  # This has everyone who is known, on the list or not.
    rating_list: PublicList
    tables: PersonalTables
    events: EventsTable
    unnamed_events: frozenset[str]  # These events have only their files' names.
    former_ids: dict[str, str]  # Each former ID gives the player's present one.
    has_custom_rules: bool


@dataclass(frozen=True)
class CensoredMonth:
    """A published month with nothing private left in it, not even in `month`."""

    month: UncensoredMonth
    top: PublicTop
    standings: Standings
    titles: TitlesTable
    uses_national_ratings: bool = False  # The rules read that column of arbiters' files.
    is_revised: bool = False  # The list has been corrected since it was first published.


@dataclass(frozen=True)
class Letterhead:
    """The federation's name and logo, which head the public files."""

    name: str = ""
    logo: bytes = b""  # This is a small PNG file, from `writers/logo.py`.
    about: str = ""  # This is plain text for the website's front page.
