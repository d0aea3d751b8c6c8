"""The tables that users see. docs/report.md says what each column means."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from processor.model.codes import WIN
from processor.model.decisions import Decision
from processor.model.inputs import PendingGames, Players
from processor.model.months import Month
from processor.model.report.fields import Kind, Shown, ShownTable, fraction, month_texts


class PlayerTable(ShownTable):
    type: Shown = Shown(words="type")
    id: Shown = Shown(Kind.ID)
    name: Shown = Shown(Kind.TEXT)


class ListTable(PlayerTable):
    file_stem = "list"
    federation: Shown = Shown(Kind.TEXT)
    sex: Shown = Shown(words="sex")
    title: Shown = Shown(Kind.TEXT)
    birth_year: Shown = Shown(Kind.WHOLE)
    rating: Shown = Shown(Kind.WHOLE)
    games: Shown = Shown(Kind.WHOLE)
    k: Shown = Shown(Kind.WHOLE)
    total_games: Shown = Shown(Kind.WHOLE)
    peak: Shown = Shown(Kind.WHOLE)
    inactive: Shown = Shown(Kind.FLAG)
    rank: Shown = Shown(Kind.WHOLE)
    change: Shown = Shown(Kind.SIGNED)
    period: Shown = Shown(Kind.MONTH)
    guessed: Shown = Shown(Kind.WORD)
    club: Shown = Shown(Kind.TEXT)
    region: Shown = Shown(Kind.TEXT)

    @classmethod
    def on_sheet(cls) -> Sequence[Shown]:
        player = [cls.id, cls.name, cls.title, cls.federation, cls.sex, cls.birth_year]
        return [cls.rank, *player, cls.rating, cls.change, cls.games, cls.k, cls.inactive]


class TopTable(ShownTable):
    file_stem = "top"
    type: Shown = Shown(words="type")
    category: Shown = Shown(Kind.TEXT)  # a Phrase, until it is written
    rank: Shown = Shown(Kind.WHOLE)
    id: Shown = Shown(Kind.ID)
    name: Shown = Shown(Kind.TEXT)
    federation: Shown = Shown(Kind.TEXT)
    sex: Shown = Shown(words="sex")
    title: Shown = Shown(Kind.TEXT)
    birth_year: Shown = Shown(Kind.WHOLE)
    rating: Shown = Shown(Kind.WHOLE)
    change: Shown = Shown(Kind.SIGNED)
    games: Shown = Shown(Kind.WHOLE)

    @classmethod
    def on_sheet(cls) -> Sequence[Shown]:
        player = [cls.id, cls.name, cls.title, cls.federation, cls.birth_year]
        return [cls.category, cls.rank, *player, cls.rating, cls.change, cls.games]


class ChangesTable(PlayerTable):
    file_stem = "changes"
    old_rating: Shown = Shown(Kind.WHOLE)
    games: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    expected: Shown = Shown(Kind.DECIMAL)
    k: Shown = Shown(Kind.WHOLE)
    change_exact: Shown = Shown(Kind.EXACT)
    change: Shown = Shown(Kind.SIGNED)
    new_rating: Shown = Shown(Kind.WHOLE)
    listed_k: Shown = Shown(Kind.WHOLE)
    k_reason: Shown = Shown(words="k_reason")
    new_k: Shown = Shown(Kind.WHOLE)
    new_k_reason: Shown = Shown(words="k_reason")
    guessed: Shown = Shown(heading="rests_on", words="guessed")


class FirstRatingsTable(PlayerTable):
    file_stem = "first_ratings"
    games: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    average: Shown = Shown(Kind.DECIMAL)
    dp: Shown = Shown(Kind.SIGNED)
    rating: Shown = Shown(Kind.WHOLE, heading="first_rating")
    opponents_sum: Shown = Shown(Kind.WHOLE)
    p: Shown = Shown(Kind.DECIMAL)
    performance: Shown = Shown(Kind.WHOLE)
    k: Shown = Shown(Kind.WHOLE)

    @classmethod
    def on_sheet(cls) -> Sequence[Shown]:
        working = [cls.games, cls.score, cls.opponents_sum, cls.average, cls.p, cls.dp, cls.performance]
        return [cls.type, cls.id, cls.name, *working, cls.rating, cls.k]


class FirstGamesTable(PlayerTable):
    file_stem = "first_games"
    period: Shown = Shown(Kind.MONTH)
    event: Shown = Shown(Kind.TEXT)
    round: Shown = Shown(Kind.TEXT)
    opponent_id: Shown = Shown(Kind.ID)
    opponent_name: Shown = Shown(Kind.TEXT)
    opponent_rating: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)

    @classmethod
    def of_games(cls, kind: str, games: PendingGames, players: Players) -> "FirstGamesTable":
        return FirstGamesTable(
            type=kind,
            id=players.id[games.player],
            name=players.name[games.player],
            period=month_texts(games.period),
            event=games.event,
            round=games.round,
            opponent_id=games.opponent_id,
            opponent_name=games.opponent_name,
            opponent_rating=games.opponent_rating,
            score=fraction(games.score, WIN),
        )


class PendingTable(PlayerTable):
    file_stem = "pending"
    games: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    games_needed: Shown = Shown(Kind.WHOLE)
    estimate: Shown = Shown(Kind.WHOLE)
    disregarded: Shown = Shown(Kind.WHOLE)
    kept_until: Shown = Shown(Kind.MONTH)


class GamesTable(ShownTable):
    file_stem = "games"
    type: Shown = Shown(words="type")
    event: Shown = Shown(Kind.TEXT)
    round: Shown = Shown(Kind.TEXT)
    id: Shown = Shown(Kind.ID)
    name: Shown = Shown(Kind.TEXT)
    opponent_id: Shown = Shown(Kind.ID)
    opponent_name: Shown = Shown(Kind.TEXT)
    rating: Shown = Shown(Kind.WHOLE)
    opponent_rating: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    difference: Shown = Shown(Kind.SIGNED)
    expected: Shown = Shown(Kind.DECIMAL)
    k: Shown = Shown(Kind.WHOLE)
    change: Shown = Shown(Kind.EXACT)
    status: Shown = Shown(words="status")
    note: Shown = Shown(words="note")
    source: Shown = Shown(words="source")
    list: Shown = Shown(Kind.MONTH)
    reason: Shown = Shown(Kind.TEXT)
    file: Shown = Shown(Kind.TEXT)
    cell: Shown = Shown(Kind.WORD)

    @classmethod
    def on_sheet(cls) -> Sequence[Shown]:
        game = [cls.name, cls.id, cls.type, cls.event, cls.round, cls.opponent_name, cls.opponent_id]
        working = [cls.rating, cls.opponent_rating, cls.difference, cls.score, cls.expected, cls.k, cls.change]
        return [*game, *working, cls.status, cls.note, cls.source, cls.list, cls.reason, cls.file, cls.cell]


class EventsTable(ShownTable):
    file_stem = "events"
    event: Shown = Shown(Kind.TEXT)
    type: Shown = Shown(words="type")
    start: Shown = Shown(Kind.DATE)
    end: Shown = Shown(Kind.DATE)
    file: Shown = Shown(Kind.TEXT)
    players: Shown = Shown(Kind.WHOLE)
    games: Shown = Shown(Kind.WHOLE)
    counted: Shown = Shown(Kind.WHOLE)
    status: Shown = Shown(words="event_status")
    time_control: Shown = Shown(Kind.TEXT)
    reason: Shown = Shown(Kind.TEXT)


class ProblemsTable(ShownTable):
    file_stem = "problems"
    severity: Shown = Shown(words="severity")
    code: Shown = Shown(Kind.WORD)
    file: Shown = Shown(Kind.TEXT)
    place: Shown = Shown(Kind.TEXT)
    message: Shown = Shown(Kind.PROSE)
    event: Shown = Shown(Kind.TEXT)
    name: Shown = Shown(Kind.TEXT)
    id: Shown = Shown(Kind.ID)
    candidates: Shown = Shown(Kind.TEXT)

    @classmethod
    def on_sheet(cls) -> Sequence[Shown]:
        return [cls.severity, cls.code, cls.file, cls.place, cls.message]


class DecisionRows(ShownTable):
    decision: Shown = Shown(words="decision")
    name: Shown = Shown(Kind.TEXT)
    id: Shown = Shown(Kind.ID)
    event: Shown = Shown(Kind.TEXT)
    number: Shown = Shown(Kind.WHOLE)
    round: Shown = Shown(Kind.TEXT)
    opponent: Shown = Shown(Kind.TEXT)
    type: Shown = Shown(words="type")
    value: Shown = Shown(Kind.TEXT)
    reason: Shown = Shown(Kind.TEXT)

    @classmethod
    def row_of(cls, decision: Decision) -> dict[Shown, Any]:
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
    file_stem = "decisions"
    since: Shown = Shown(Kind.MONTH)

    @classmethod
    def of_decisions(cls, decisions: Iterable[Decision], period: Month) -> Self:
        def order(own: Decision) -> tuple[Any, ...]:
            about = own.event, own.name, own.id, own.round, own.opponent, own.type
            return own.since or period, own.kind, *about, own.value, own.number

        return cls.of_rows(
            [cls.row_of(own) | {cls.since: str(own.since or period)} for own in sorted(decisions, key=order)]
        )


class DifferencesTable(PlayerTable):
    file_stem = "differences"
    finding: Shown = Shown(words="finding")
    rating_a: Shown = Shown(Kind.WHOLE)
    rating_b: Shown = Shown(Kind.WHOLE)
    difference: Shown = Shown(Kind.SIGNED)
    k_a: Shown = Shown(Kind.WHOLE)
    k_b: Shown = Shown(Kind.WHOLE)
    games_a: Shown = Shown(Kind.WHOLE)
    games_b: Shown = Shown(Kind.WHOLE)
