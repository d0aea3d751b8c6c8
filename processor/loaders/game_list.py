"""Tables with one game a row: our game list, and pairing sheets by round."""

import re
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any

import numpy as np

from processor.arrays import Array, distinct, groups, largest, mapped, objects
from processor.language import text
from processor.loaders import notations
from processor.loaders.context import Collector, Context
from processor.loaders.dates import written_date
from processor.loaders.details import read_round
from processor.loaders.grid import cell_text
from processor.loaders.pairing_sheet import place_sides, without_match_rows
from processor.loaders.players import blank_is_unrated, read_players
from processor.loaders.rows import data_rows, pass_over, refuse_doubled
from processor.loaders.sections import Section
from processor.loaders.sources import Source
from processor.loaders.values import Unreadable, Values, round_name, symbols, whole_number, words
from processor.names import squeezed
from processor.problems import Where, refusal
from processor.tables import DRAW, LOSS, NOT_GIVEN, PLAYED, WIN, Status

_SIDES = ("white", "black")
_ONCE = {"result", "event", "type", "start", "end", "date", "round", "time_control"}
_ONCE |= {f"{side}{field}" for side in _SIDES for field in ("", "_id", "_rating")}
_BATCH = 500  # rows, few enough to stay in the processor's cache
_ONE_NIL_AS_DATE = "2000-01-01"  # what Excel makes of 1-0


def read_game_list(section: Section, source: Source, into: Collector, context: Context) -> bool:
    """False if it has no games."""
    place_sides(section)
    refuse_doubled(section, section.fields, _ONCE)
    sides = [section.player_columns([_of_side(name, side) for name in section.fields]) for side in _SIDES]
    result = section.find("result")
    missing = [side for side, columns in zip(_SIDES, sides, strict=True) if not {"name", "id"} & columns.keys()]
    if result is None or missing:
        column = text(f"column.{missing[0] if missing else 'result'}")
        raise refusal("missing-column", section.sheet.at(section.header), column=column)
    rows, notes = data_rows(section, [result], context)
    rows = without_match_rows(section, rows, result)
    if rows:
        _GameList(section, rows, source, into, context).read(sides, result, notes)
    return bool(rows)


def _of_side(name: str, side: str) -> str:
    return "name" if name == side else name.removeprefix(f"{side}_") if name.startswith(f"{side}_") else ""


class _GameList:
    def __init__(self, section: Section, rows: list[int], source: Source, into: Collector, context: Context) -> None:
        self.section, self.sheet, self.rows = section, section.sheet, rows
        self.source, self.into, self.context = source, into, context
        self._cells: dict[int, Array] = {}
        self.first_game = into.games.size
        self.event = np.full(len(rows), -1)

    def cells(self, column: int) -> Array:
        """Equal cells become one object, which makes every later pass over them quick."""
        if column not in self._cells:
            shared: dict[Any, Any] = {}
            batches = (
                self.sheet.column(self.rows[at : at + _BATCH], column) for at in range(0, len(self.rows), _BATCH)
            )
            self._cells[column] = objects(chain.from_iterable(map(shared.setdefault, own, own) for own in batches))
        return self._cells[column]

    def at(self, game: int, column: int) -> Where:
        event = int(self.event[game])
        return self.sheet.at(self.rows[game], column, (event,) * (event >= 0), self.first_game + game)

    def parsed(self, field: str, parser: Any, blank: Any = "", dtype: Any = object) -> Array:
        column = self.section.find(field)
        if column is None:
            return np.full(len(self.rows), blank, dtype)
        cells = self.cells(column)
        return self.context.parse(cells, parser, lambda game: self.at(game, column), blank, dtype)

    def read(self, sides: list[dict[str, int]], result: int, notes: list[int]) -> None:
        self._read_events()
        white_score, black_score, status = self._read_results(result)
        white, black = (self._read_side(side, columns) for side, columns in zip(_SIDES, sides, strict=True))
        rounds, dates = self._read_rounds(notes)

        alone = (white < 0) | (black < 0)
        unnamed = (white == -1) | (black == -1)
        two_scores = mapped(self.cells(result), lambda cell: len(symbols(cell)) > 1, bool)
        # A result such as 1-0 against a blank is more likely a lost name than a bye.
        lost = (unnamed & two_scores & (status == PLAYED)) | ((white < 0) & (black < 0))
        for game in np.flatnonzero(lost).tolist():
            columns = sides[int(white[game] >= 0)]
            self.context.bad_cell(self.at(game, columns.get("name", columns.get("id", 0))), "", "player")
        swap = white < 0
        rows = np.array(self.rows)
        self.into.games.add(
            len(rows),
            event=self.event,
            file=self.source.name,
            round=rounds,
            written_date=dates,
            white=np.maximum(np.where(swap, black, white), -1),
            black=np.where(alone, -1, black),
            white_score=np.where(swap & two_scores, black_score, white_score),
            black_score=black_score * ~alone,
            status=np.where(alone, Status.BYE, status),
            coloured=self.section.layout == "games" or (self.section.find("white") is not None and not self._teams()),
            white_row=rows,
            black_row=rows,
            white_column=result,
            black_column=result,
        )

    def _teams(self) -> bool:
        """On a team's boards the left-hand player is the home team's, whatever the colour."""
        return any(re.fullmatch(r"\d+[./-]\d+", cell) for cell in self.section.sample(self.section.find("board") or 0))

    def _read_events(self) -> None:
        """Rows are one event while they agree in name, type, start and time control; a blank agrees with anything."""
        vocabulary = self.context.vocabulary
        names = self.parsed("event", words)
        named, _ = groups(mapped(names, lambda name: squeezed(name) or name))
        said = {field: self._filled(field, named) for field in ("type", "start", "time_control", "end")}
        starts = mapped(
            said["start"], lambda cell: str(getattr(written_date(cell, vocabulary, Where()), "readings", "") or cell)
        )
        kinds = mapped(said["type"], lambda cell: vocabulary.type_within(cell_text(cell)) or cell)
        controls = np.where(kinds == "", said["time_control"], "")
        group, first = groups(named, kinds, starts, controls)
        self.event = group + len(self.into.events)
        kinds = self.parsed("type", Values(vocabulary).type)
        last_with_end = largest(group, np.where(said["end"] != "", np.arange(len(group)), 0), len(first))
        base = self.section.details.event(self.source, self.sheet, self.section.header, self.section.layout, vocabulary)

        def day(field: str, game: int) -> Any:
            return written_date(said[field][game], vocabulary, self.at(game, self.section.find(field) or 0))

        for number, game in enumerate(first.tolist()):
            control = cell_text(said["time_control"][game])[:300]
            kind = vocabulary.type_within(cell_text(said["type"][game])) or vocabulary.type_within(control)
            event = replace(
                base,
                name=names[game] or base.name,
                named=bool(names[game]) or base.named,
                where=self.sheet.at(self.rows[game]),
                type=kind or base.type,
                time_control=control or base.time_control,
                written_start=day("start", game) or base.written_start,
                written_end=day("end", max(int(last_with_end[number]), game)) or base.written_end,
                references=frozenset() if names[game] else base.references,
            )
            self.into.add_event(event)
        if len(blank := np.flatnonzero(names == "")) not in (0, len(names)):
            where = self.at(int(blank[0]), self.section.find("event") or 0)
            self.context.problems.warn("event-unnamed", replace(where, game=-1), count=len(blank), name=base.name)

    def _filled(self, field: str, named: Array) -> Array:
        """A column's cells, where a blank takes the value from the nearest row above of the same event."""
        column = self.section.find(field)
        if column is None:
            return np.full(len(self.rows), "", object)
        cells = mapped(self.cells(column), lambda cell: cell if cell_text(cell) else "")
        blank = cells == ""
        if blank.any() and not blank.all():
            latest = dict(zip(named[~blank][::-1].tolist(), cells[~blank][::-1], strict=True))
            for game, event in enumerate(named.tolist()):
                cells[game] = latest[event] = latest.get(event, "") if blank[game] else cells[game]
        return cells

    def _read_results(self, column: int) -> tuple[Array, Array, Array]:
        cells = self.cells(column)
        different = distinct(cells)[1]
        three = any(re.fullmatch(r"3 ?[-:] ?0|0 ?[-:] ?3", symbols(cell)) for cell in different)
        three = three and not any(
            notations.result(cell) == (WIN, LOSS, PLAYED) and len(symbols(cell)) > 1 for cell in different
        )

        def parse(cell: Any) -> tuple[int, int, Status]:
            if notations.is_half_as_date(cell):
                return DRAW, DRAW, PLAYED
            found = notations.result(
                "1-0" if isinstance(cell, date) and cell_text(cell) == _ONE_NIL_AS_DATE else cell, three
            )
            if found is None:
                raise Unreadable("result")
            return found

        results = self.context.parse(
            cells, parse, lambda game: self.at(game, column), (LOSS, LOSS, Status.UNFINISHED), np.int8
        )
        dated = np.flatnonzero(mapped(cells, lambda cell: isinstance(cell, date), bool) & (results[:, 2] == PLAYED))
        if len(dated):
            self.context.problems.warn("result-as-date", self.at(int(dated[0]), column), count=len(dated))
        return results[:, 0], results[:, 1], results[:, 2]

    def _read_side(self, side: str, columns: dict[str, int]) -> Array:
        """Each game's entry for one side: −1 for a blank, −2 for a word that means no opponent."""
        vocabulary = self.context.vocabulary
        cells = {field: self.cells(column) for field, column in columns.items()}
        seats = self.parsed(f"{side}_number", lambda cell: max(whole_number(cell, "count"), 0), 0, np.int32)
        entry, first = groups(self.event, seats, *cells.values())
        own = {field: values[first].tolist() for field, values in cells.items()}
        players = read_players(
            own, lambda at, field: replace(self.at(int(first[at]), columns[field]), game=-1), self.context
        )
        if self.section.layout == "pairings":
            blank_is_unrated(players, own)
        blank = np.full(len(first), "", object)
        names, ids = players.get("name", blank), players.get("id", blank)

        def means_nobody(word: str) -> bool:
            return word[:1].isalpha() and (vocabulary.means(word, "bye") or vocabulary.means(word, "not_paired"))

        no_id = np.fromiter((not own or (not own.isdigit() and means_nobody(own)) for own in ids), bool, len(ids))
        word = no_id & ((ids != "") | mapped(names, lambda name: means_nobody(name) or name == "-", bool))
        real = ~word & ~(no_id & (names == ""))
        number = np.where(real, self.into.entries.size + np.cumsum(real) - 1, np.where(word, -2, -1))
        self.into.entries.add(
            int(real.sum()),
            **{"rating": NOT_GIVEN, **{field: values[real] for field, values in players.items()}},
            event=self.event[first[real]],
            seat=0 if self._teams() else seats[first[real]],
            row=np.array(self.rows)[first[real]],
            column=columns.get("name", columns.get("id", 0)),
        )
        entries: Array = number[entry]
        return entries

    def _read_rounds(self, notes: list[int]) -> tuple[Array, Array]:
        """From the columns, else from the `Round 1 on 2026/08/08` line above each game."""
        details, vocabulary = self.section.details, self.context.vocabulary
        lines = {row: read_round(self.sheet.filled(row)[0][1], self.sheet.at(row), vocabulary) for row in notes}
        pass_over(self.section, [row for row, found in lines.items() if not found], self.context)
        marks = {self.section.header: (details.round, details.round_date)} | {r: f for r, f in lines.items() if f}
        under = np.searchsorted(list(marks), self.rows) - 1
        rounds = objects(name for name, _ in marks.values())[under]
        dates = np.array([self.into.add_date(day) for _, day in marks.values()])[under]
        if self.section.find("round") is not None:
            own = self.parsed("round", lambda cell: round_name(cell, vocabulary))
            rounds = np.where(own != "", own, rounds)
        if (column := self.section.find("date")) is not None:
            group, first = groups(self.event, self.cells(column))
            days = [
                written_date(self.sheet.cell(self.rows[g], column), vocabulary, self.at(g, column))
                for g in first.tolist()
            ]
            own = np.array([self.into.add_date(day) for day in days])[group]
            dates = np.where(own >= 0, own, dates)
        return rounds, dates
