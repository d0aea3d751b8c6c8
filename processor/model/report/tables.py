"""The tables that users see. docs/report.md says what each column means."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from processor.model.codes import WIN
from processor.model.decisions import Decision
from processor.model.inputs import PendingGames, Players
from processor.model.months import Month
from processor.model.report.fields import (
    ColumnKind,
    ReportColumn,
    ReportTable,
    month_texts,
    to_decimals,
)


class PlayerTable(ReportTable):
    """The base of the tables whose rows are about one player in one rating type."""

    type: ReportColumn = ReportColumn(language_section="type")
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)


class ListTable(PlayerTable):
    """The new rating list."""

    file_stem = "list"
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    sex: ReportColumn = ReportColumn(language_section="sex")
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    total_games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    peak: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    inactive: ReportColumn = ReportColumn(ColumnKind.FLAG)
    rank: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)
    guessed: ReportColumn = ReportColumn(ColumnKind.WORD)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)
    region: ReportColumn = ReportColumn(ColumnKind.TEXT)

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        player = [cls.id, cls.name, cls.title, cls.federation, cls.sex, cls.birth_year]
        return [cls.rank, *player, cls.rating, cls.change, cls.games, cls.k, cls.inactive]


class TopTable(ReportTable):
    """The highest-rated players in each category."""

    file_stem = "top"
    type: ReportColumn = ReportColumn(language_section="type")
    # A category is a Phrase until the table is written.
    category: ReportColumn = ReportColumn(ColumnKind.TEXT)
    rank: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    sex: ReportColumn = ReportColumn(language_section="sex")
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        player = [cls.id, cls.name, cls.title, cls.federation, cls.birth_year]
        return [cls.category, cls.rank, *player, cls.rating, cls.change, cls.games]


class ChangesTable(PlayerTable):
    """How each rated player's counted games add up to their new rating."""

    file_stem = "changes"
    old_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    expected: ReportColumn = ReportColumn(ColumnKind.DECIMAL)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change_exact: ReportColumn = ReportColumn(ColumnKind.EXACT)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    new_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    listed_k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k_reason: ReportColumn = ReportColumn(language_section="k_reason")
    new_k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    new_k_reason: ReportColumn = ReportColumn(language_section="k_reason")
    guessed: ReportColumn = ReportColumn(heading="rests_on", language_section="guessed")


class FirstRatingsTable(PlayerTable):
    """The working behind each first rating that the list publishes."""

    file_stem = "first_ratings"
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    average: ReportColumn = ReportColumn(ColumnKind.DECIMAL)
    dp: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="first_rating")
    opponents_sum: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    p: ReportColumn = ReportColumn(ColumnKind.DECIMAL)
    performance: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        working = [
            cls.games,
            cls.score,
            cls.opponents_sum,
            cls.average,
            cls.p,
            cls.dp,
            cls.performance,
        ]
        return [cls.type, cls.id, cls.name, *working, cls.rating, cls.k]


class FirstGamesTable(PlayerTable):
    """The games that count towards first ratings, of this month and earlier ones."""

    file_stem = "first_games"
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_id: ReportColumn = ReportColumn(ColumnKind.ID)
    opponent_name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)

    @classmethod
    def from_games(
        cls, rating_type: str, games: PendingGames, players: Players
    ) -> "FirstGamesTable":
        return FirstGamesTable(
            type=rating_type,
            id=players.id[games.player],
            name=players.name[games.player],
            period=month_texts(games.period),
            event=games.event,
            round=games.round,
            opponent_id=games.opponent_id,
            opponent_name=games.opponent_name,
            opponent_rating=games.opponent_rating,
            score=to_decimals(games.score, WIN),
        )


class PendingTable(PlayerTable):
    """The unrated players who have games, but no first rating yet."""

    file_stem = "pending"
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    games_needed: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    estimate: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    disregarded: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    kept_until: ReportColumn = ReportColumn(ColumnKind.MONTH)


class GamesTable(ReportTable):
    """Each row is one player's side of a game, whether or not it counted."""

    file_stem = "games"
    type: ReportColumn = ReportColumn(language_section="type")
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_id: ReportColumn = ReportColumn(ColumnKind.ID)
    opponent_name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    opponent_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    difference: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    expected: ReportColumn = ReportColumn(ColumnKind.DECIMAL)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.EXACT)
    status: ReportColumn = ReportColumn(language_section="status")
    note: ReportColumn = ReportColumn(language_section="note")
    source: ReportColumn = ReportColumn(language_section="source")
    list: ReportColumn = ReportColumn(ColumnKind.MONTH)
    reason: ReportColumn = ReportColumn(ColumnKind.TEXT)
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)
    cell: ReportColumn = ReportColumn(ColumnKind.WORD)
    colour: ReportColumn = ReportColumn(language_section="colour", is_optional=True)

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        game = [
            cls.name,
            cls.id,
            cls.type,
            cls.event,
            cls.round,
            cls.opponent_name,
            cls.opponent_id,
        ]
        working = [
            cls.rating,
            cls.opponent_rating,
            cls.difference,
            cls.score,
            cls.expected,
            cls.k,
            cls.change,
        ]
        return [
            *game,
            *working,
            cls.status,
            cls.note,
            cls.source,
            cls.list,
            cls.reason,
            cls.file,
            cls.cell,
            cls.colour,
        ]


class EventsTable(ReportTable):
    """The month's events, and what became of each."""

    file_stem = "events"
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    type: ReportColumn = ReportColumn(language_section="type")
    start: ReportColumn = ReportColumn(ColumnKind.DATE)
    end: ReportColumn = ReportColumn(ColumnKind.DATE)
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)
    players: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    counted: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    status: ReportColumn = ReportColumn(language_section="event_status")
    time_control: ReportColumn = ReportColumn(ColumnKind.TEXT)
    reason: ReportColumn = ReportColumn(ColumnKind.TEXT)
    checked_against: ReportColumn = ReportColumn(language_section="check")


class ProblemsTable(ReportTable):
    """The run's errors, warnings and notes."""

    file_stem = "problems"
    severity: ReportColumn = ReportColumn(language_section="severity")
    code: ReportColumn = ReportColumn(ColumnKind.WORD)
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)
    place: ReportColumn = ReportColumn(ColumnKind.TEXT)
    message: ReportColumn = ReportColumn(ColumnKind.PROSE)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    candidates: ReportColumn = ReportColumn(ColumnKind.TEXT)

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        return [cls.severity, cls.code, cls.file, cls.place, cls.message]


class DecisionRows(ReportTable):
    """The columns that every table of decisions has."""

    decision: ReportColumn = ReportColumn(language_section="decision")
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    number: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent: ReportColumn = ReportColumn(ColumnKind.TEXT)
    type: ReportColumn = ReportColumn(language_section="type")
    value: ReportColumn = ReportColumn(ColumnKind.TEXT)
    reason: ReportColumn = ReportColumn(ColumnKind.TEXT)

    @classmethod
    def row_for(cls, decision: Decision) -> dict[ReportColumn, Any]:
        return {
            cls.decision: decision.kind.value,
            cls.name: decision.name,
            cls.id: decision.id,
            cls.event: decision.event,
            cls.number: decision.number or None,
            cls.round: decision.round,
            cls.opponent: decision.opponent,
            cls.type: decision.type,
            cls.value: decision.value,
            cls.reason: decision.reason,
        }


class DecisionsTable(DecisionRows):
    """The decisions in a report, each with the list on which it was first used."""

    file_stem = "decisions"
    since: ReportColumn = ReportColumn(ColumnKind.MONTH)

    @classmethod
    def from_decisions(cls, decisions: Iterable[Decision], period: Month) -> Self:
        def sort_key(decision: Decision) -> tuple[Any, ...]:
            return (
                decision.since or period,
                decision.kind,
                decision.event,
                decision.name,
                decision.id,
                decision.round,
                decision.opponent,
                decision.type,
                decision.value,
                decision.number,
            )

        rows = [
            cls.row_for(decision) | {cls.since: str(decision.since or period)}
            for decision in sorted(decisions, key=sort_key)
        ]
        return cls.from_rows(rows)


class DifferencesTable(PlayerTable):
    """The players on whom two lists, A and B, differ."""

    file_stem = "differences"
    finding: ReportColumn = ReportColumn(language_section="finding")
    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    difference: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games_a: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games_b: ReportColumn = ReportColumn(ColumnKind.WHOLE)
