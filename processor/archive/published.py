"""A published month, read back from its workbook."""

from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from processor.archive.carry_tables import (
    CarriedEvents,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.corrections import list_sheet
from processor.archive.statements import merged_ids
from processor.archive.stored_report import StoredReport
from processor.model.arrays import NOBODY, looked_up, positions
from processor.model.codes import TYPES
from processor.model.inputs import Players
from processor.model.problems import refusal
from processor.model.report.public import PersonalTables, PublicList, UncensoredMonth
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
)


def published_list(stored: StoredReport, people: CarriedPlayers | None = None) -> ListTable:
    """`peak` is the highest rating known; `guessed` says if a higher one is implied."""
    people, standing, parts = (
        people or stored.table(CarriedPlayers),
        stored.table(CarriedRatings),
        [],
    )
    for kind in [kind for kind in TYPES if stored.months(f"lists.{kind}")]:
        if not (sheets := stored.sheets(list_sheet(kind))):
            raise refusal(
                "report-incomplete", stored.source.where, sheet=stored.title(list_sheet(kind))
            )
        shown = stored.in_codes(stored.table(ListTable, ListTable.on_sheet(), sheets))
        of_type = standing.rows(standing.type == kind)
        rows, at = positions(people.id, shown.id), positions(of_type.id, shown.id)
        if (edited := (at == NOBODY) | (looked_up(of_type.rating, at, 0) != shown.rating)).any():
            raise refusal(
                "report-edited", stored.where(list_sheet(kind)), names=shown.name[edited].tolist()
            )
        own = of_type.rows(at)
        shown = replace(shown, total_games=own.total_games, peak=own.peak, guessed=own.guessed)
        shown = replace(
            shown,
            type=kind,
            period=str(stored.period),
            club=people.club[rows],
            region=people.region[rows],
        )
        parts.append(
            shown.rows(np.argsort(shown.rank, kind="stable"))
        )  # the officer may have sorted the sheet
    return ListTable.stacked(parts)


def published_month(stored: StoredReport) -> UncensoredMonth:
    people, waiting = stored.table(CarriedPlayers), stored.table(CarriedPending)
    behind_firsts = stored.in_codes(stored.table(FirstGamesTable))
    tables = PersonalTables(
        games=stored.in_codes(stored.table(GamesTable)),
        changes=stored.in_codes(stored.table(ChangesTable)),
        first_ratings=stored.in_codes(stored.table(FirstRatingsTable)),
        pending=stored.in_codes(stored.table(PendingTable)),
        games_so_far=FirstGamesTable.stacked(
            [behind_firsts, FirstGamesTable.of(waiting.rows(~waiting.disregarded))]
        ),
        rule_numbers={kind: stored.rule_numbers(kind) for kind in TYPES},
    )
    events = stored.in_codes(stored.table(EventsTable))
    named = set(stored.table(CarriedEvents, [CarriedEvents.key, CarriedEvents.event]).event)
    unnamed = {
        name
        for name, file in zip(events.event, events.file, strict=True)
        if name not in named and name.startswith(file.removesuffix(PurePosixPath(file).suffix))
    }
    unnamed |= set(tables.games_so_far.event) - named - set(events.event)  # of earlier months
    return UncensoredMonth(
        period=stored.period,
        people=Players.of(people),
        listed=PublicList.of(published_list(stored, people)),
        tables=tables,
        events=events,
        unnamed=frozenset(unnamed),
        former_ids=merged_ids(stored),
        has_own_rules=bool(stored.rules_checksum),
    )
