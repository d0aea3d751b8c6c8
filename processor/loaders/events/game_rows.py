"""What the layouts with one game a row share."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.cells.values import (
    CellParsers,
    UnreadableCell,
    normalise_symbols,
    parse_round_name,
    parse_start_number,
    parse_text,
)
from processor.loaders.collector import Collector
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.events.two_sides import assign_columns_to_sides, drop_team_score_rows
from processor.loaders.tables.details import read_round_heading
from processor.loaders.tables.players import (
    find_player_columns,
    mark_blanks_unrated,
    parse_player_columns,
)
from processor.loaders.tables.ratings import report_unused_ratings, use_type_column_as_rating
from processor.loaders.tables.rows import (
    refuse_duplicate_columns,
    split_data_and_notes,
    warn_of_skipped_rows,
)
from processor.loaders.tables.section import SIDES, Section
from processor.model.arrays import (
    NO_ROW,
    Array,
    factorize,
    group_rows,
    map_distinct,
    max_by_group,
    object_array,
)
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.inputs import Entries, Pairings, SourceFormat, WrittenDate
from processor.model.locations import NOWHERE, Location
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.table import COUNT, TEXT, Column, Unit
from processor.text.names.folding import fold_alphanumeric

_BLANK, _NO_OPPONENT = -1, -2  # in place of an entry: an empty cell, and a word such as "bye"
_BOTH_SCORES = Unit(
    "White's and Black's half points, and the Status", np.int8, (LOSS, LOSS, GameStatus.UNFINISHED)
)
_ONCE = {"result", "event", "type", "start", "end", "date", "round", "time_control"}
_ONCE |= {f"{side}{field}" for side in SIDES for field in ("", "_id", "_rating")}
_ONE_NIL_AS_DATE = "2000-01-01"  # what Excel makes of 1-0


def read_game_rows(
    section: Section, into: Collector, context: ReaderContext, *, is_compiled: bool
) -> bool:
    """False if it has no games."""
    use_type_column_as_rating(section)
    assign_columns_to_sides(section)
    refuse_duplicate_columns(section, section.fields, _ONCE)
    sides = _sides(section)
    result = section.find_column("result")
    missing = [
        side for side, columns in zip(SIDES, sides, strict=True) if _label_at(columns) is None
    ]
    if result is None or missing:
        raise refusal(
            "missing-column",
            section.location,
            column=phrase(f"column.{missing[0] if missing else 'result'}"),
        )
    rows, notes = split_data_and_notes(section, [result], context)
    rows = drop_team_score_rows(section, rows, result)
    if rows:
        _GameRows(section, rows, into, context, is_compiled).read(sides, result, notes)
        report_unused_ratings(
            section, context, has_rating_column=any(Entries.rating in columns for columns in sides)
        )
    return bool(rows)


def read_prepared_game_rows(
    section: Section, rows: list[int], into: Collector, context: ReaderContext
) -> None:
    """From a table of our own making, whose columns and rows need no finding."""
    result = section.fields.index("result")
    _GameRows(section, rows, into, context, compiled=False).read(_sides(section), result, notes=[])


def _sides(section: Section) -> list[dict[Column, int]]:
    return [
        find_player_columns([_of_side(name, side) for name in section.fields]) for side in SIDES
    ]


def _of_side(name: str, side: str) -> str:
    if name == side:
        return "name"
    return name.removeprefix(f"{side}_") if name.startswith(f"{side}_") else ""


def _label_at(columns: dict[Column, int]) -> int | None:
    return columns.get(Entries.name, columns.get(Entries.id))


class _GameRows:
    def __init__(
        self,
        section: Section,
        rows: list[int],
        into: Collector,
        context: ReaderContext,
        compiled: bool,
    ) -> None:
        self.section, self.sheet, self.rows = section, section.sheet, np.array(rows, int)
        self.into, self.context, self.compiled = into, context, compiled
        self._cells: dict[int, Array] = {}
        self.first_game = into.pairings.row_count
        self.event = np.full(len(rows), NO_ROW)

    def cells(self, column: int) -> Array:
        if column not in self._cells:
            self._cells[column] = self.sheet.interned_column(self.rows, column)
        return self._cells[column]

    def at(self, game: int, column: int) -> Location:
        events = [] if self.event[game] == NO_ROW else [int(self.event[game])]
        return self.sheet.location_at(int(self.rows[game]), column).with_events(
            *events, game=self.first_game + game
        )

    def parsed(self, field: str, parser: Callable[[Any], Any], unit: Unit = TEXT) -> Array:
        column = self.section.find_column(field)
        if column is None:
            return np.full(len(self.rows), unit.blank, unit.dtype)
        return self.context.parse_column(
            self.cells(column), parser, lambda game: self.at(game, column), unit
        )

    def read(self, sides: list[dict[Column, int]], result: int, notes: list[int]) -> None:
        self._read_events()
        white_score, black_score, status = self._read_results(result)
        errors = len(self.context.problems.errors)
        white, black = (
            self._read_side(side, columns) for side, columns in zip(SIDES, sides, strict=True)
        )
        was_unreadable = len(self.context.problems.errors) > errors
        rounds, dates = self._read_rounds(notes)

        alone = (white < 0) | (black < 0)
        unnamed = (white == _BLANK) | (black == _BLANK)
        two_scores = map_distinct(
            self.cells(result), lambda cell: len(normalise_symbols(cell)) > 1, bool
        )
        # A result such as 1-0 against a blank is more likely a lost name than a bye.
        lost = (unnamed & two_scores & (status == PLAYED)) | ((white < 0) & (black < 0))
        for game in np.flatnonzero(lost).tolist():
            columns = sides[0] if white[game] < 0 else sides[1]
            label = _label_at(columns) or 0
            if not (was_unreadable and self.sheet.text(self.rows[game], label)):
                self.context.report_bad_cell(self.at(game, label), "", "player")
        colour = self._colours_on_the_left()
        swap = (white < 0) | ((colour == "b") & ~alone)  # the player of a bye is always White
        by_side = self.compiled or ("white" in self.section.fields and not self._teams())
        self.into.pairings.add(
            len(self.rows),
            {
                Pairings.event: self.event,
                Pairings.file: self.sheet.source.name,
                Pairings.round: rounds,
                Pairings.written_date: dates,
                Pairings.white: np.maximum(np.where(swap, black, white), NO_ROW),
                Pairings.black: np.where(alone, NO_ROW, np.where(swap, white, black)),
                Pairings.white_score: np.where(
                    swap & (two_scores | ~alone), black_score, white_score
                ),
                Pairings.black_score: np.where(
                    alone, LOSS, np.where(swap, white_score, black_score)
                ),
                Pairings.status: np.where(alone, GameStatus.BYE, status),
                Pairings.has_colours: by_side | (colour != ""),
                Pairings.white_row: self.rows,
                Pairings.black_row: self.rows,
                Pairings.white_column: result,
                Pairings.black_column: result,
            },
        )

    def _colours_on_the_left(self) -> Array:
        """`w` or `b`, where a team's boards say."""
        column = self.section.find_column("colour")
        if column is None or self.compiled or not self._teams():
            return np.full(len(self.rows), "")
        letters = map_distinct(self.cells(column), lambda cell: normalise_symbols(cell)[:1])
        white = notations.letter_for_white(set(letters))
        return np.where(letters == "", "", np.where(letters == white, "w", "b"))

    def _teams(self) -> bool:
        """On a team's boards the left-hand player is the home team's, whatever the colour."""
        return any(
            re.fullmatch(r"\d+[./-]\d+", cell)
            for cell in self.section.sample_cells(self.section.find_column("board") or 0)
        )

    def _read_events(self) -> None:
        """Rows are one event while they agree in name, type, start and time control; a blank agrees with anything."""
        vocabulary = self.context.vocabulary
        names = self.parsed("event", parse_text)
        named, _ = group_rows(map_distinct(names, lambda name: fold_alphanumeric(name) or name))
        said = {
            field: self._filled(field, named) for field in ("type", "start", "time_control", "end")
        }

        def as_days(cell: Any) -> str:
            written = parse_date(cell, vocabulary, NOWHERE)
            return str(written.dates_by_order if written and written.dates_by_order else cell)

        starts = map_distinct(said["start"], as_days)
        kinds = map_distinct(
            said["type"], lambda cell: vocabulary.find_rating_type(cell_text(cell)) or cell
        )
        controls = np.where(kinds == "", said["time_control"], "")
        group, first = group_rows(named, kinds, starts, controls)
        self.event = group + len(self.into.events)
        self.parsed(
            "type", CellParsers(vocabulary).parse_rating_type
        )  # reports the cells that name no type
        last_with_end = max_by_group(
            group, np.where(said["end"] != "", np.arange(len(group)), 0), len(first)
        )
        base = self.section.build_event(vocabulary, is_compiled=self.compiled)
        is_page = self.sheet.medium is SourceFormat.PAGE

        def day(field: str, game: int) -> WrittenDate | None:
            return parse_date(
                said[field][game], vocabulary, self.at(game, self.section.find_column(field) or 0)
            )

        for number, game in enumerate(first.tolist()):
            control = cell_text(said["time_control"][game])[:300]
            kind = vocabulary.find_rating_type(
                cell_text(said["type"][game])
            ) or vocabulary.find_rating_type(control)
            event = replace(
                base,
                name=names[game] or base.name,
                has_name=bool(names[game]) or base.has_name,
                origin=base.origin
                if is_page
                else replace(base.origin, location=self.sheet.location_at(int(self.rows[game]))),
                type=kind or base.type,
                time_control=control or base.time_control,
                start=day("start", game) or base.start,
                end=day("end", max(int(last_with_end[number]), game)) or base.end,
                references=frozenset() if names[game] else base.references,
            )
            self.into.add_event(event)
        if len(blank := np.flatnonzero(names == "")) not in (0, len(names)):
            where = self.at(int(blank[0]), self.section.find_column("event") or 0)
            self.context.problems.warn(
                "event-unnamed", replace(where, game=None), count=len(blank), name=base.name
            )

    def _filled(self, field: str, named: Array) -> Array:
        """A column's cells, where a blank takes the value from the nearest row above of the same event."""
        column = self.section.find_column(field)
        if column is None:
            return np.full(len(self.rows), "", object)
        cells = map_distinct(self.cells(column), lambda cell: cell if cell_text(cell) else "")
        blank = cells == ""
        if blank.any() and not blank.all():
            latest = dict(zip(named[~blank][::-1].tolist(), cells[~blank][::-1], strict=True))
            for game, event in enumerate(named.tolist()):
                if blank[game]:
                    cells[game] = latest.get(event, "")
                latest[event] = cells[game]
        return cells

    def _read_results(self, column: int) -> tuple[Array, Array, Array]:
        cells = self.cells(column)
        different = factorize(cells)[1]
        three = any(
            re.fullmatch(r"3 ?[-:] ?0|0 ?[-:] ?3", normalise_symbols(cell)) for cell in different
        )
        three = three and not any(
            notations.parse_result(cell) == (WIN, LOSS, PLAYED) and len(normalise_symbols(cell)) > 1
            for cell in different
        )

        def parse(cell: Any) -> tuple[int, int, GameStatus]:
            if notations.is_half_as_date(cell):
                return DRAW, DRAW, PLAYED
            found = notations.parse_result(
                "1-0" if isinstance(cell, date) and cell_text(cell) == _ONE_NIL_AS_DATE else cell,
                three,
            )
            if found is None:
                raise UnreadableCell("result")
            return found

        results = self.context.parse_column(
            cells, parse, lambda game: self.at(game, column), _BOTH_SCORES
        )
        dated = np.flatnonzero(
            map_distinct(cells, lambda cell: isinstance(cell, date), bool)
            & (results[:, 2] == PLAYED)
        )
        if len(dated):
            self.context.problems.warn(
                "result-as-date", self.at(int(dated[0]), column), count=len(dated)
            )
        return results[:, 0], results[:, 1], results[:, 2]

    def _read_side(self, side: str, columns: dict[Column, int]) -> Array:
        """Each game's entry for one side."""
        vocabulary = self.context.vocabulary
        cells = {column: self.cells(at) for column, at in columns.items()}
        seats = self.parsed(f"{side}_number", parse_start_number, COUNT)
        if Entries.name in cells and not self.compiled:
            cells[Entries.name] = np.where(
                self._without_opponent(seats), "bye", cells[Entries.name]
            )
        entry, first = group_rows(self.event, seats, *cells.values())
        own = {column: values[first].tolist() for column, values in cells.items()}
        players = parse_player_columns(
            own,
            lambda at, column: replace(self.at(int(first[at]), columns[column]), game=None),
            self.context,
        )
        if not self.compiled:
            mark_blanks_unrated(players, own)
        blank = np.full(len(first), "", object)
        names, ids = players.get(Entries.name, blank), players.get(Entries.id, blank)

        def means_nobody(word: str) -> bool:
            return not word[:1].isdigit() and (
                vocabulary.has_meaning(word, "bye") or vocabulary.has_meaning(word, "not_paired")
            )

        no_id = np.fromiter(
            (not own or (not own.isdigit() and means_nobody(own)) for own in ids), bool, len(ids)
        )
        word = no_id & (
            (ids != "") | map_distinct(names, lambda name: means_nobody(name) or name == "-", bool)
        )
        real = ~word & ~(no_id & (names == ""))
        number = np.where(
            real,
            self.into.entries.row_count + np.cumsum(real) - 1,
            np.where(word, _NO_OPPONENT, _BLANK),
        )
        place = {
            Entries.event: self.event[first[real]],
            Entries.start_number: 0 if self._teams() else seats[first[real]],
            Entries.row: self.rows[first[real]],
            Entries.column: _label_at(columns),
        }
        self.into.entries.add(
            int(real.sum()), {column: values[real] for column, values in players.items()} | place
        )
        entries: Array = number[entry]
        return entries

    def _without_opponent(self, seats: Array) -> Array:
        """A pairing program gives "not paired" no number and only one score, in whatever language."""
        if self._teams() or 2 * np.count_nonzero(seats) <= len(seats):
            return np.zeros(len(seats), bool)
        results = self.cells(self.section.fields.index("result"))
        signs = map_distinct(results, lambda cell: len(normalise_symbols(cell)), int)
        found: Array = (seats == 0) & (signs == 1) & (2 * np.count_nonzero(signs > 1) > len(signs))
        return found

    def _read_rounds(self, notes: list[int]) -> tuple[Array, Array]:
        """From the columns, else from the `Round 1 on 2026/08/08` line above each game."""
        details, vocabulary = self.section.details, self.context.vocabulary
        lines = {
            row: read_round_heading(
                self.sheet.filled_cells(row)[0][1], self.sheet.location_at(row), vocabulary
            )
            for row in notes
        }
        warn_of_skipped_rows(
            self.section, [row for row, found in lines.items() if not found], self.context
        )
        marks = {self.section.header_row: (details.round, details.round_date)} | {
            r: f for r, f in lines.items() if f
        }
        under = np.searchsorted(list(marks), self.rows) - 1
        rounds = object_array(name for name, _ in marks.values())[under]
        dates = np.array([self.into.add_date(day) for _, day in marks.values()])[under]
        if self.section.find_column("round") is not None:
            own = self.parsed("round", lambda cell: parse_round_name(cell, vocabulary))
            rounds = np.where(own != "", own, rounds)
        if (column := self.section.find_column("date")) is not None:
            group, first = group_rows(self.event, self.cells(column))
            days = [
                parse_date(self.sheet.cell(self.rows[g], column), vocabulary, self.at(g, column))
                for g in first.tolist()
            ]
            own = np.array([self.into.add_date(day) for day in days])[group]
            dates = np.where(own >= 0, own, dates)
        return rounds, dates
