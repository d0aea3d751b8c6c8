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
from processor.archive.corrections import list_sheet_code
from processor.archive.statements import read_merged_ids
from processor.archive.stored_report import StoredReport
from processor.model.arrays import NO_ROW, find_positions, take_or_default
from processor.model.codes import RATING_TYPES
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


def read_published_list(stored: StoredReport, people: CarriedPlayers | None = None) -> ListTable:
    """`peak` is the highest rating known; `guessed` says if a higher one is implied."""
    people, standing, parts = (
        people or stored.read_table(CarriedPlayers),
        stored.read_table(CarriedRatings),
        [],
    )
    for kind in [kind for kind in RATING_TYPES if stored.metadata_months(f"lists.{kind}")]:
        if not (sheets := stored.read_sheets(list_sheet_code(kind))):
            raise refusal(
                "report-incomplete",
                stored.source.location,
                sheet=stored.sheet_title(list_sheet_code(kind)),
            )
        shown = stored.words_to_codes(
            stored.read_table(ListTable, ListTable.sheet_columns(), sheets)
        )
        of_type = standing.rows(standing.type == kind)
        rows, at = find_positions(people.id, shown.id), find_positions(of_type.id, shown.id)
        if (
            edited := (at == NO_ROW) | (take_or_default(of_type.rating, at, 0) != shown.rating)
        ).any():
            raise refusal(
                "report-edited",
                stored.sheet_location(list_sheet_code(kind)),
                names=shown.name[edited].tolist(),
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
    return ListTable.concat(parts)


def read_published_month(stored: StoredReport) -> UncensoredMonth:
    people, waiting = stored.read_table(CarriedPlayers), stored.read_table(CarriedPending)
    behind_firsts = stored.words_to_codes(stored.read_table(FirstGamesTable))
    tables = PersonalTables(
        games=stored.words_to_codes(stored.read_table(GamesTable)),
        changes=stored.words_to_codes(stored.read_table(ChangesTable)),
        first_ratings=stored.words_to_codes(stored.read_table(FirstRatingsTable)),
        pending=stored.words_to_codes(stored.read_table(PendingTable)),
        first_rating_games=FirstGamesTable.concat(
            [behind_firsts, FirstGamesTable.from_table(waiting.rows(~waiting.disregarded))]
        ),
        rule_summaries={kind: stored.rule_summary(kind) for kind in RATING_TYPES},
    )
    events = stored.words_to_codes(stored.read_table(EventsTable))
    named = set(stored.read_table(CarriedEvents, [CarriedEvents.key, CarriedEvents.event]).event)
    unnamed = {
        name
        for name, file in zip(events.event, events.file, strict=True)
        if name not in named and name.startswith(file.removesuffix(PurePosixPath(file).suffix))
    }
    unnamed |= set(tables.first_rating_games.event) - named - set(events.event)  # of earlier months
    return UncensoredMonth(
        period=stored.period,
        players=Players.from_table(people),
        rating_list=PublicList.from_table(read_published_list(stored, people)),
        tables=tables,
        events=events,
        unnamed_events=frozenset(unnamed),
        former_ids=read_merged_ids(stored),
        has_custom_rules=bool(stored.rules_checksum),
    )
