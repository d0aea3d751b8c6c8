"""Reads the officer's decisions from a sheet or a CSV file, and writes them as CSV."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from processor.archive.words import accepted_words, released_words
from processor.loaders.cells.dates import possible_dates
from processor.loaders.cells.values import (
    CellParsers,
    UnreadableCell,
    parse_count,
    parse_half_points,
    parse_player_id,
    parse_round_name,
    parse_text,
)
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind
from processor.loaders.registry import FileContents
from processor.loaders.tables.section import Section
from processor.model.codes import WIN
from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind, Person
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import DecisionRows
from processor.text.code_pages import offered_code_pages
from processor.text.csv_text import csv_bytes, unescape_formula
from processor.text.names.folding import fold_alphanumeric

DECISIONS_FORMAT = 3
_FORMAT_MARK = re.compile(r"\(format (\d+)\)")

# Only the app writes these columns, which tie a decision to one file and one game.
_FILE_COLUMN = ReportColumn(ColumnKind.TEXT)
_GAME_COLUMN = ReportColumn(ColumnKind.WHOLE)
_HEADERS_BY_APP_COLUMN = {_FILE_COLUMN: "event_file", _GAME_COLUMN: "which_game"}


class QuestionsTable(DecisionRows):
    """The officer's sheet. "yes" under Decision accepts the suggestion."""

    file_stem = "decisions"
    question: ReportColumn = ReportColumn(ColumnKind.PROSE)
    candidates: ReportColumn = ReportColumn(ColumnKind.PROSE)
    suggestion: ReportColumn = ReportColumn(language_section="decision")
    suggested_id: ReportColumn = ReportColumn(ColumnKind.ID)
    suggested_value: ReportColumn = ReportColumn(ColumnKind.TEXT)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)

    @classmethod
    def row_for(cls, decision: Decision) -> dict[ReportColumn, Any]:
        return super().row_for(decision) | {cls.period: str(decision.period or "")}


class AddedGamesTable(QuestionsTable):
    """The same with more about each added game. A file has these columns only if it adds one."""

    date: ReportColumn = ReportColumn(ColumnKind.TEXT)
    white_birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    white_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    black_id: ReportColumn = ReportColumn(ColumnKind.ID)
    black_birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    black_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)

    @classmethod
    def row_for(cls, decision: Decision) -> dict[ReportColumn, Any]:
        white, black = decision.side_details
        return super().row_for(decision) | {
            cls.date: decision.day,
            cls.white_birth_year: white.birth_year or None,
            cls.white_rating: white.rating or None,
            cls.black_id: black.id,
            cls.black_birth_year: black.birth_year or None,
            cls.black_rating: black.rating or None,
        }


def table_for(decisions: Sequence[Decision]) -> type[QuestionsTable]:
    return AddedGamesTable if any(decision.adds_game for decision in decisions) else QuestionsTable


# A requirement is met if any one of its columns is filled.
_Requirement = tuple[ReportColumn, ...]
_PLAYER = (DecisionRows.name, DecisionRows.id)
_NAME = (DecisionRows.name,)
_ID = (DecisionRows.id,)
_EVENT = (DecisionRows.event,)
_GAME = (DecisionRows.round, DecisionRows.opponent)
_RATING_TYPE = (DecisionRows.type,)
_VALUE = (DecisionRows.value,)
_REASON = (DecisionRows.reason,)
_REQUIREMENTS_BY_KIND: dict[DecisionKind, list[_Requirement]] = {
    DecisionKind.IS: [_NAME, _ID],
    DecisionKind.NEW_PLAYER: [_PLAYER],
    DecisionKind.RATED_PLAYER: [_PLAYER],
    DecisionKind.GUEST: [_PLAYER],
    DecisionKind.SAME_PERSON: [_ID, _VALUE],
    DecisionKind.NOT_A_PLAYER: [(*_NAME, *_EVENT)],
    DecisionKind.RE_ENTRY: [_EVENT, _PLAYER],
    DecisionKind.DROP_NUMBERS: [_EVENT],
    DecisionKind.PEOPLE: [_EVENT],
    DecisionKind.TYPE: [_EVENT, _VALUE],
    DecisionKind.START_DATE: [_EVENT, _VALUE],
    DecisionKind.END_DATE: [_EVENT, _VALUE],
    DecisionKind.TIME_CONTROL: [_EVENT, _VALUE],
    DecisionKind.MATCH: [_EVENT],
    DecisionKind.APPROVE_TIME_CONTROL: [_EVENT],
    DecisionKind.NOT_A_MATCH: [_EVENT],
    DecisionKind.SAME_EVENT: [_EVENT],
    DecisionKind.CORRECTS_EVENT: [_EVENT],
    DecisionKind.SEPARATE_EVENT: [_EVENT],
    DecisionKind.RATE_HERE: [_EVENT],
    DecisionKind.OTHER_LIST: [_EVENT],
    DecisionKind.BY_MONTH: [_EVENT],
    DecisionKind.USE_LIST: [_EVENT],
    DecisionKind.NUMBER_PLAYERS: [_EVENT],
    DecisionKind.CODE_PAGE: [_EVENT, _VALUE],
    DecisionKind.START_LIST: [_RATING_TYPE],
    DecisionKind.START_FROM_FILES: [_RATING_TYPE],
    DecisionKind.RESULT: [_EVENT, _PLAYER, _VALUE, _GAME],
    DecisionKind.ADD_GAME: [_EVENT, _PLAYER, (DecisionRows.opponent,), _VALUE],
    DecisionKind.LEAVE_OUT_EVENT: [_EVENT, _REASON],
    DecisionKind.LEAVE_OUT_FILE: [_EVENT],
    DecisionKind.LEAVE_OUT_GAME: [_EVENT, _PLAYER, _REASON, _GAME],
    DecisionKind.LEAVE_OUT_PLAYER: [_PLAYER, _REASON],
    DecisionKind.RATING: [_PLAYER, _VALUE],
    DecisionKind.K: [_PLAYER, _VALUE],
}
_KINDS_ALLOWING_A_VALUE = {
    DecisionKind.RATED_PLAYER,
    DecisionKind.GUEST,
    *(kind for kind, requirements in _REQUIREMENTS_BY_KIND.items() if _VALUE in requirements),
}


@cache
def _kinds_by_word() -> dict[str, DecisionKind]:
    """Returns the kind of decision that each folded word means.

    Later entries replace earlier ones, so no rewording can take over a released word or a code.
    """
    kinds_by_word: dict[str, DecisionKind] = {}
    for words_for in (accepted_words, released_words().words_for):
        for kind in DecisionKind:
            for word in words_for(f"decision.{kind}"):
                kinds_by_word[fold_alphanumeric(word)] = kind
    for kind in DecisionKind:
        kinds_by_word[fold_alphanumeric(kind)] = kind
    return kinds_by_word


def read_decisions(contents: FileContents, context: ReaderContext) -> list[Decision]:
    return [
        decision
        for section in contents.sections_of_kind(ContentKind.DECISIONS)
        for decision in _DecisionsReader(section, context).read()
    ]


class _DecisionsReader:
    """Reads one table of decisions. A row with a fault is reported and left out."""

    def __init__(self, section: Section, context: ReaderContext) -> None:
        self._section = section
        self._sheet = section.sheet
        self._context = context
        self._parsers = CellParsers(context.vocabulary)
        # A column that the sheet does not have has the position None.
        self._positions = {
            column: section.find_column(column.name) for column in AddedGamesTable.report_columns()
        }
        self._positions[DecisionRows.id] = section.find_column("id", "fide_id")
        for column, header in _HEADERS_BY_APP_COLUMN.items():
            self._positions[column] = section.find_column(header)

    def read(self) -> Iterator[Decision]:
        self._refuse_newer_format()
        for row in self._section.rows:
            # A table that we wrote without any rows says so in its first cell.
            if self._sheet.text(row, 0) in accepted_words("common.empty"):
                continue
            with suppress(UnreadableCell):  # The cell has been reported.
                decision = self._read_decision(row)
                if decision and self._check_decision(decision):
                    yield decision

    def _refuse_newer_format(self) -> None:
        for row in range(self._section.header_row + 1):
            row_text = " ".join(text for _, text in self._sheet.filled_cells(row))
            format_mark = _FORMAT_MARK.search(row_text)
            if format_mark and int(format_mark[1]) > DECISIONS_FORMAT:
                location = self._sheet.location_at(row)
                raise refusal(
                    "newer-format", location, found=format_mark[1], known=DECISIONS_FORMAT
                )

    def _cell_location(self, row: int, column: ReportColumn) -> Location:
        return self._sheet.location_at(row, self._positions[column] or 0)

    def _read_cell(
        self, row: int, column: ReportColumn, parse: Callable[[Any], Any] = parse_text
    ) -> Any:
        """Returns a cell's value. Raises UnreadableCell, after reporting the cell."""
        cell = self._sheet.cell(row, self._positions[column])
        is_text_file = not self._sheet.name
        if is_text_file and isinstance(cell, str):
            cell = unescape_formula(cell)
        try:
            return parse(cell)
        except UnreadableCell as fault:
            self._context.report_bad_cell(self._cell_location(row, column), cell, fault.expected)
            raise

    def _read_decision(self, row: int) -> Decision | None:
        """Returns the row's decision, or None for a question that is not yet answered.

        A name and an ID alone say that the player of that name has that ID.
        """
        subject = self._read_subject(row)
        answer = self._read_cell(row, DecisionRows.decision)
        if not answer and not (subject.name and subject.id):
            return None
        if self._context.vocabulary.has_meaning(answer, "yes"):
            return self._accept_suggestion(row, subject)
        kind = self._read_cell(row, DecisionRows.decision, _parse_kind)
        value = self._read_cell(row, DecisionRows.value, partial(self._parse_value, kind))
        decision = replace(subject, kind=kind, value=value)
        return self._with_game_details(row, decision) if decision.adds_game else decision

    def _with_game_details(self, row: int, decision: Decision) -> Decision:
        read_cell = partial(self._read_cell, row)
        table = AddedGamesTable

        def read_side(player_id: str, birth_year: ReportColumn, rating: ReportColumn) -> Person:
            return Person(
                name="",
                id=player_id,
                birth_year=max(read_cell(birth_year, self._parsers.parse_birth_year), 0),
                rating=max(read_cell(rating, self._parsers.parse_rating), 0),
            )

        white = read_side("", table.white_birth_year, table.white_rating)
        black_id = read_cell(table.black_id, parse_player_id)
        black = read_side(black_id, table.black_birth_year, table.black_rating)
        day = read_cell(table.date, partial(self._parse_value, DecisionKind.START_DATE))
        return replace(decision, day=day, side_details=(white, black))

    def _read_subject(self, row: int) -> Decision:
        """Returns what the row is about, as a decision whose kind and value are yet to be set."""
        read_cell = partial(self._read_cell, row)
        parse_round = partial(parse_round_name, vocabulary=self._context.vocabulary)
        return Decision(
            kind=DecisionKind.IS,
            location=self._cell_location(row, DecisionRows.decision),
            name=read_cell(DecisionRows.name),
            id=read_cell(DecisionRows.id, parse_player_id),
            event=read_cell(DecisionRows.event),
            number=read_cell(DecisionRows.number, parse_count),
            round=read_cell(DecisionRows.round, parse_round),
            opponent=read_cell(DecisionRows.opponent),
            type=read_cell(DecisionRows.type, self._parsers.parse_rating_type),
            reason=read_cell(DecisionRows.reason),
            period=Month(read_cell(QuestionsTable.period, self._parsers.parse_month)) or None,
            file=read_cell(_FILE_COLUMN, cell_text),
            game=read_cell(_GAME_COLUMN, parse_count),
        )

    def _accept_suggestion(self, row: int, subject: Decision) -> Decision | None:
        """Returns the suggested decision. The row's own ID and value outrank the suggested ones."""
        read_cell = partial(self._read_cell, row)
        if not read_cell(QuestionsTable.suggestion):
            self._context.problems.error("no-suggestion", subject.location)
            return None
        kind = read_cell(QuestionsTable.suggestion, _parse_kind)
        player_id = subject.id or read_cell(QuestionsTable.suggested_id, parse_player_id)
        parse_value = partial(self._parse_value, kind)
        value = read_cell(DecisionRows.value, parse_value)
        if not value:
            value = read_cell(QuestionsTable.suggested_value, parse_value)
        return replace(subject, kind=kind, id=player_id, value=value)

    def _check_decision(self, decision: Decision) -> bool:
        """Reports a value that has no use or cells that are missing. Says whether all is well."""
        problems = self._context.problems
        kind_name = phrase(f"decision.{decision.kind}")
        if decision.value and decision.kind not in _KINDS_ALLOWING_A_VALUE:
            is_about_identity = decision.kind in IDENTITY_DECISIONS
            code = "decision-rated-player" if is_about_identity else "decision-value-unused"
            problems.error(code, decision.location, decision=kind_name, value=decision.value)
            return False
        cells = DecisionRows.row_for(decision)
        missing_columns = [
            requirement[0]
            for requirement in _REQUIREMENTS_BY_KIND[decision.kind]
            if not any(cells[column] for column in requirement)
        ]
        if missing_columns:
            headings = [phrase(f"column.{column.heading}") for column in missing_columns]
            problems.error(
                "decision-incomplete", decision.location, decision=kind_name, columns=headings
            )
            return False
        return True

    def _parse_value(self, kind: DecisionKind, cell: Any) -> str:
        """Returns the value in a plain form, such as a type's code, an ISO date or a number."""
        text = parse_text(cell)
        if not text:
            return ""
        match kind:
            case DecisionKind.START_DATE | DecisionKind.END_DATE:
                return self._parse_date(cell, text)
            case DecisionKind.RESULT | DecisionKind.ADD_GAME:
                half_points = parse_half_points(cell)
                if half_points is None or half_points > WIN:
                    raise UnreadableCell("score")
                return f"{half_points / WIN:g}"
            case DecisionKind.RATING | DecisionKind.GUEST | DecisionKind.RATED_PLAYER:
                return str(max(self._parsers.parse_rating(cell), 0))
            case DecisionKind.K:
                k = self._parsers.parse_k(cell)
                if not k:
                    raise UnreadableCell("k")
                return str(k)
            case DecisionKind.TYPE:
                return self._parsers.parse_rating_type(cell)
            case DecisionKind.CODE_PAGE:
                return _parse_code_page(text)
            case DecisionKind.SAME_PERSON:
                return parse_player_id(cell)
        return text

    def _parse_date(self, cell: Any, text: str) -> str:
        """Returns an ISO date. It must have one reading, but `3.4.2026` has the day first."""
        dates_by_order = possible_dates(cell, self._context.vocabulary)
        if "dmy" in dates_by_order and re.fullmatch(r"\d+\.\d+\.\d{4}", text):
            return dates_by_order["dmy"].isoformat()
        dates = set(dates_by_order.values())
        if len(dates) != 1:
            raise UnreadableCell("plain_date")
        return dates.pop().isoformat()


def _parse_code_page(name: str) -> str:
    """Takes `cp1250`, `Windows-1250` and `1250` alike."""
    with suppress(LookupError, ValueError):
        code_page = codecs.lookup(name).name
        if code_page in offered_code_pages():
            return code_page
    raise UnreadableCell("code_page")


def _parse_kind(cell: Any) -> DecisionKind:
    word = parse_text(cell) or DecisionKind.IS
    if kind := _kinds_by_word().get(fold_alphanumeric(word)):
        return kind
    raise UnreadableCell("decision")


def format_decisions_csv(decisions: Sequence[Decision]) -> bytes:
    """Returns a CSV file of the decisions, in codes rather than the words of any language."""
    table = table_for(decisions)
    columns = [*DecisionRows.report_columns(), QuestionsTable.period]
    columns += table.report_columns()[len(QuestionsTable.columns) :]
    headers = [column.name for column in columns]
    headers += _HEADERS_BY_APP_COLUMN.values()
    headers.append(f"(format {DECISIONS_FORMAT})")
    rows = [headers]
    for decision in decisions:
        cells = table.row_for(decision)
        values = [cells[column] for column in columns]
        values += [decision.file, decision.game, ""]  # The format's column stays blank.
        rows.append([str(value or "") for value in values])
    return csv_bytes(rows)
