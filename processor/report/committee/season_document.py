"""Lays out a season as a short annual report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from processor.model.arrays import NO_ROW, mask_of_rows
from processor.model.committee.document import Chart, Document, Listing, Part, Section, Series
from processor.model.committee.history import Disclosure, History
from processor.model.committee.requests import SeasonRequest, Span
from processor.model.committee.tables import (
    ActiveTable,
    GroupRanking,
    GroupsTable,
    ImprovedTable,
    MonthsTable,
    NewcomersTable,
    PerformancesTable,
    SeasonTable,
    WinnersTable,
)
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.report.fields import ReportColumn, ReportTable
from processor.report.committee.groups import Division, Group, divide, everyone, only_group
from processor.report.committee.season import Season, season_before
from processor.report.committee.sections import short_section
from processor.resources import setting
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks

_OfEvents = TypeVar("_OfEvents", PerformancesTable, WinnersTable)

_WHO = (GroupRanking.rank, GroupRanking.name)
_IMPROVED_COLUMNS = (
    *_WHO,
    ImprovedTable.club,
    ImprovedTable.old_rating,
    ImprovedTable.new_rating,
    ImprovedTable.change,
    ImprovedTable.games,
)
_ACTIVE_COLUMNS = (
    *_WHO,
    ActiveTable.club,
    ActiveTable.games,
    ActiveTable.score,
    ActiveTable.events,
)
_PERFORMANCE_COLUMNS = (
    *_WHO,
    PerformancesTable.event,
    PerformancesTable.performance,
    PerformancesTable.points,
    PerformancesTable.games,
)
_WINNER_COLUMNS = (
    WinnersTable.name,
    WinnersTable.event,
    WinnersTable.players,
    WinnersTable.points,
    WinnersTable.games,
)
_NEWCOMER_COLUMNS = (
    NewcomersTable.name,
    NewcomersTable.club,
    NewcomersTable.rating,
    NewcomersTable.new_rating,
)
_GROUP_COLUMNS = (
    GroupsTable.group,
    GroupsTable.most_improved,
    GroupsTable.players,
    GroupsTable.games,
    GroupsTable.change,
    GroupsTable.events_won,
    GroupsTable.first_ratings,
)
_CHARTED_COLUMNS = (
    (MonthsTable.players, MonthsTable.players_before),
    (MonthsTable.games, MonthsTable.games_before),
)


def season_divisions(
    history: History, disclosure: Disclosure, span: Span, alphabet: Alphabet
) -> list[Division]:
    """Returns the age groups, sexes and clubs of those who played in the season."""
    sides = history.sides
    has_played = mask_of_rows(sides.player[sides.period >= span.first], len(history.people))
    return list(divide(disclosure.people, has_played & disclosure.people.is_listed, alphabet))


def season_document(
    history: History,
    disclosure: Disclosure,
    span: Span,
    request: SeasonRequest,
    divisions: list[Division],
    alphabet: Alphabet,
) -> Document:
    people = disclosure.people
    sentences = [phrase("season.lead", lists=span.words)]
    if not request.group:
        divisions = [everyone(people), *divisions]
    else:
        nobody = Division([Group(request.group, "")], np.full(len(people), NO_ROW))
        divisions = [only_group(divisions, request.group) or nobody]
        sentences.append(phrase("season.only_group", group=divisions[0].groups[0].label))
    name_ranks = alphabetical_ranks(people.name, np.arange(len(people)), alphabet)
    min_games = setting("season", "min_games") if request.min_games is None else request.min_games
    seasons = [
        Season(history, disclosure, span, rating_type, min_games, divisions, name_ranks)
        for rating_type in history.types
    ]
    played_seasons = [season for season in seasons if season.months.games.any()]
    if not played_seasons:
        sentences.append(phrase("committee.no_games"))
    return Document(
        title=phrase("season.title", lists=span.words),
        file_stem=f"season-{span.first}-to-{span.last}",
        sentences=sentences,
        parts=[
            Part(type_phrase(season.rating_type), list(_sections(season, bool(request.group))))
            for season in played_seasons
        ],
        tables=_whole_tables(played_seasons),
    )


def _whole_tables(seasons: Sequence[Season]) -> list[ReportTable]:
    return [
        SeasonTable.concat([season.players for season in seasons]),
        ImprovedTable.concat([season.most_improved for season in seasons]),
        ActiveTable.concat([season.most_active for season in seasons]),
        PerformancesTable.concat([season.best_performances for season in seasons]),
        WinnersTable.concat([season.winners for season in seasons]),
        NewcomersTable.concat([season.newcomers for season in seasons]),
        GroupsTable.concat([table for season in seasons for table in season.group_totals()]),
        MonthsTable.concat([season.months for season in seasons]),
    ]


def _sections(season: Season, is_of_one_group: bool) -> Iterator[Section]:
    if not is_of_one_group:
        yield _activity_section(season)
    old_list = season.span.first.previous
    improved = _ranking_section(
        season,
        season.most_improved,
        _IMPROVED_COLUMNS,
        phrase("season.improved_lead", month=old_list, games=season.min_games),
    )
    if season.newly_rated_count:
        improved.sentences.append(phrase("season.not_rated_before", count=season.newly_rated_count))
    yield improved
    yield _ranking_section(
        season, season.most_active, _ACTIVE_COLUMNS, phrase("season.active_lead")
    )
    yield _ranking_section(
        season,
        _with_lists_in_names(season.best_performances),
        _PERFORMANCE_COLUMNS,
        phrase("season.performances_lead", games=setting("season", "performance_games")),
    )
    winners = _with_lists_in_names(season.winners)
    names = zip(winners.event, winners.unfinished, strict=True)
    marked_names = [
        phrase("season.unfinished", event=name) if is_open else name for name, is_open in names
    ]
    winners = replace(winners, event=marked_names)
    largest_first = winners.rows(np.argsort(-winners.players, kind="stable"))
    yield short_section(largest_first, _WINNER_COLUMNS, phrase("season.winners_lead"))
    newcomers = season.newcomers
    lead = phrase("season.newcomers_lead", count=len(newcomers))
    yield short_section(newcomers, _NEWCOMER_COLUMNS, lead)
    if not is_of_one_group:
        ages, sexes, clubs = season.group_totals()
        groups = GroupsTable.concat([ages, sexes])
        if len(groups):
            lead = phrase("season.groups_lead", year=season.span.last.year)
            yield Section(phrase("season.groups"), [lead], listing=Listing(groups, _GROUP_COLUMNS))
        if len(clubs):
            busiest_first = clubs.rows(np.argsort(-clubs.games, kind="stable"))
            lead = phrase("season.clubs_lead")
            yield short_section(busiest_first, _GROUP_COLUMNS, lead, phrase("season.clubs"))


def _activity_section(season: Season) -> Section:
    activity = season.activity(season.span)
    assert activity
    old_span = season_before(season.span)
    sentences = [phrase("season.activity", **activity._asdict())]
    if old_activity := season.activity(old_span):
        details = old_activity._asdict()
        sentences.append(phrase("season.activity_before", lists=old_span.words, **details))
    else:
        sentences.append(phrase("season.no_season_before", lists=old_span.words))
    months = season.months
    charts = []
    for column, old_column in _CHARTED_COLUMNS:
        series = [Series(phrase("season.this_season"), months[column].tolist())]
        old_counts = [None if np.isnan(count) else count for count in months[old_column].tolist()]
        if any(old_counts):
            series.append(Series(phrase("season.season_before"), old_counts))
        charts.append(Chart(phrase(f"season.chart_{column.name}"), months.period.tolist(), series))
    listing = Listing(months, MonthsTable.report_columns()[1:])
    return Section(phrase("season.by_month"), sentences, charts, listing)


def _ranking_section(
    season: Season, table: GroupRanking, columns: Sequence[ReportColumn], lead: Phrase
) -> Section:
    subject = season.divisions[0].groups[0].label
    leaders = table.rows(np.array([label is subject for label in table.group], bool))
    last_rank = setting("committee", "rows_shown")
    most_with_ties = last_rank * setting("top_lists", "with_ties_percent") // 100
    first_rows = leaders.rows(leaders.rank <= last_rank)
    return short_section(first_rows, columns, lead, row_count=most_with_ties)


def _with_lists_in_names(table: _OfEvents) -> _OfEvents:
    """Tells apart the events that have one name every month."""
    names = [
        phrase("season.event_on", event=event, month=Month.parse(period))
        for event, period in zip(table.event, table.period, strict=True)
    ]
    return replace(table, event=names)
