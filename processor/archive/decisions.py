"""Reads the officer's recorded answers."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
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
from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import DecisionRows
from processor.text.code_pages import offered_code_pages
from processor.text.csv_text import csv_bytes, unescape_formula
from processor.text.names.folding import fold_alphanumeric

DECISIONS_FORMAT = 3
# Columns that only the app writes, to pin an answer to one file and one game.
_FILE = ReportColumn(ColumnKind.TEXT)
_GAME = ReportColumn(ColumnKind.WHOLE)
_PINS = {_FILE: "event_file", _GAME: "which_game"}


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


_Cells = tuple[ReportColumn, ...]  # any one of these will do
_PLAYER = (DecisionRows.name, DecisionRows.id)
_NAME, _ID, _EVENT = (DecisionRows.name,), (DecisionRows.id,), (DecisionRows.event,)
_VALUE, _REASON = (DecisionRows.value,), (DecisionRows.reason,)
_NEEDS: dict[DecisionKind, list[_Cells]] = {
    DecisionKind.IS: [_NAME, _ID],
    DecisionKind.NEW_PLAYER: [_PLAYER],
    DecisionKind.RATED_PLAYER: [_PLAYER],
    DecisionKind.GUEST: [_PLAYER],
    DecisionKind.SAME_PERSON: [_ID, _VALUE],
    DecisionKind.TYPE: [_EVENT, _VALUE],
    DecisionKind.START: [_EVENT, _VALUE],
    DecisionKind.END: [_EVENT, _VALUE],
    DecisionKind.TIME_CONTROL: [_EVENT, _VALUE],
    DecisionKind.MATCH: [_EVENT],
    DecisionKind.APPROVE_TIME_CONTROL: [_EVENT],
    DecisionKind.NOT_A_MATCH: [_EVENT],
    DecisionKind.SAME_EVENT: [_EVENT],
    DecisionKind.CORRECTS_EVENT: [_EVENT],
    DecisionKind.SEPARATE_EVENT: [_EVENT],
    DecisionKind.RATE_HERE: [_EVENT],
    DecisionKind.USE_LIST: [_EVENT],
    DecisionKind.NUMBER_PLAYERS: [_EVENT],
    DecisionKind.CODE_PAGE: [_EVENT, _VALUE],
    DecisionKind.START_LIST: [(DecisionRows.type,)],
    DecisionKind.START_FROM_FILES: [(DecisionRows.type,)],
    DecisionKind.RESULT: [_EVENT, _PLAYER, _VALUE, (DecisionRows.round, DecisionRows.opponent)],
    DecisionKind.LEAVE_OUT_EVENT: [_EVENT, _REASON],
    DecisionKind.LEAVE_OUT_GAME: [
        _EVENT,
        _PLAYER,
        _REASON,
        (DecisionRows.round, DecisionRows.opponent),
    ],
    DecisionKind.LEAVE_OUT_PLAYER: [_PLAYER, _REASON],
    DecisionKind.RATING: [_PLAYER, _VALUE],
    DecisionKind.K: [_PLAYER, _VALUE],
}
_TAKE_A_VALUE = {
    DecisionKind.RATED_PLAYER,
    DecisionKind.GUEST,
    *(kind for kind, needs in _NEEDS.items() if _VALUE in needs),
}


@cache
def _kinds() -> dict[str, DecisionKind]:
    """Returns what each word means. No rewording can take over a code or a released word."""
    kinds: dict[str, DecisionKind] = {}
    for words_for in (accepted_words, released_words().words_for):
        kinds |= {
            fold_alphanumeric(word): kind
            for kind in DecisionKind
            for word in words_for(f"decision.{kind}")
        }
    return kinds | {fold_alphanumeric(kind): kind for kind in DecisionKind}


def read_decisions(contents: FileContents, context: ReaderContext) -> list[Decision]:
    return [
        own
        for section in contents.sections_of_kind(ContentKind.DECISIONS)
        for own in _DecisionsReader(section, context).read()
    ]


class _DecisionsReader:
    def __init__(self, section: Section, context: ReaderContext) -> None:
        self.section, self.sheet, self.context = section, section.sheet, context
        self.values = CellParsers(context.vocabulary)
        self.at = {
            column: section.find_column(column.name) for column in QuestionsTable.report_columns()
        }
        self.at[DecisionRows.id] = section.find_column("id", "fide_id")
        self.at |= {column: section.find_column(header) for column, header in _PINS.items()}

    def read(self) -> Iterator[Decision]:
        sheet = self.sheet
        for row in range(self.section.header_row + 1):
            version = re.search(
                r"\(format (\d+)\)", " ".join(line for _, line in sheet.filled_cells(row))
            )
            if version and int(version[1]) > DECISIONS_FORMAT:
                raise refusal(
                    "newer-format", sheet.location_at(row), found=version[1], known=DECISIONS_FORMAT
                )
        for row in self.section.rows:
            if sheet.text(row, 0) not in accepted_words("common.empty"):
                with suppress(UnreadableCell):  # which has been reported
                    if (decision := self._decision(row)) and self._is_complete(decision):
                        yield decision

    def _cell(
        self, row: int, column: ReportColumn, parser: Callable[[Any], Any] = parse_text
    ) -> Any:
        cell = self.sheet.cell(row, self.at[column])
        if isinstance(cell, str) and not self.sheet.name:
            cell = unescape_formula(cell)
        try:
            return parser(cell)
        except UnreadableCell as fault:
            self.context.report_bad_cell(
                self.sheet.location_at(row, self.at[column] or 0), cell, fault.expected
            )
            raise

    def _decision(self, row: int) -> Decision | None:
        """None for a question not yet answered. A name and an ID alone say that the one is the other."""
        cell = partial(self._cell, row)
        about = Decision(
            kind=DecisionKind.IS,
            location=self.sheet.location_at(row, self.at[DecisionRows.decision] or 0),
            name=cell(DecisionRows.name),
            id=cell(DecisionRows.id, parse_player_id),
            event=cell(DecisionRows.event),
            number=cell(DecisionRows.number, parse_count),
            round=cell(
                DecisionRows.round, partial(parse_round_name, vocabulary=self.context.vocabulary)
            ),
            opponent=cell(DecisionRows.opponent),
            type=cell(DecisionRows.type, self.values.parse_rating_type),
            reason=cell(DecisionRows.reason),
            period=Month(cell(QuestionsTable.period, self.values.parse_month)) or None,
            file=cell(_FILE, cell_text),
            game=cell(_GAME, parse_count),
        )
        said = cell(DecisionRows.decision)
        if not said and not (about.name and about.id):
            return None
        if not self.context.vocabulary.has_meaning(said, "yes"):
            kind = cell(DecisionRows.decision, _kind)
            return replace(
                about, kind=kind, value=cell(DecisionRows.value, partial(self._value, kind))
            )
        if not cell(QuestionsTable.suggestion):
            self.context.problems.error("no-suggestion", about.location)
            return None
        kind = cell(QuestionsTable.suggestion, _kind)
        values = (
            cell(own, partial(self._value, kind))
            for own in (DecisionRows.value, QuestionsTable.suggested_value)
        )
        own_id = about.id or cell(QuestionsTable.suggested_id, parse_player_id)
        return replace(about, kind=kind, id=own_id, value=next(filter(None, values), ""))

    def _is_complete(self, decision: Decision) -> bool:
        if decision.value and decision.kind not in _TAKE_A_VALUE:
            code = (
                "decision-rated-player"
                if decision.kind in IDENTITY_DECISIONS
                else "decision-value-unused"
            )
            kind_said = phrase(f"decision.{decision.kind}")
            self.context.problems.error(
                code, decision.location, decision=kind_said, value=decision.value
            )
            return False
        given = DecisionRows.row_for(decision)
        lacking = [
            cells[0]
            for cells in _NEEDS[decision.kind]
            if not any(given[column] for column in cells)
        ]
        if lacking:
            kind, columns = (
                phrase(f"decision.{decision.kind}"),
                [phrase(f"column.{own.heading}") for own in lacking],
            )
            self.context.problems.error(
                "decision-incomplete", decision.location, decision=kind, columns=columns
            )
        return not lacking

    def _value(self, kind: DecisionKind, cell: Any) -> str:
        """In a plain form: a type's code, an ISO date, a whole number."""
        if not (written := parse_text(cell)):
            return ""
        match kind:
            case DecisionKind.START | DecisionKind.END:
                days = possible_dates(cell, self.context.vocabulary)
                if "dmy" in days and re.fullmatch(r"\d+\.\d+\.\d{4}", written):
                    days = {"dmy": days["dmy"]}
                if len(set(days.values())) != 1:
                    raise UnreadableCell("plain_date")
                return days.popitem()[1].isoformat()
            case DecisionKind.RESULT:
                if (score := parse_half_points(cell)) is None or score > WIN:
                    raise UnreadableCell("score")
                return f"{score / WIN:g}"
            case DecisionKind.RATING | DecisionKind.GUEST | DecisionKind.RATED_PLAYER:
                return str(max(self.values.parse_rating(cell), 0))
            case DecisionKind.K:
                if not (k := self.values.parse_k(cell)):
                    raise UnreadableCell("k")
                return str(k)
            case DecisionKind.TYPE:
                return self.values.parse_rating_type(cell)
            case DecisionKind.CODE_PAGE:
                return _code_page(written)
            case DecisionKind.SAME_PERSON:
                return parse_player_id(cell)
        return written


def _code_page(name: str) -> str:
    """Takes `cp1250`, `Windows-1250` and `1250` alike."""
    with suppress(LookupError, ValueError):
        if (code_page := codecs.lookup(name).name) in offered_code_pages():
            return code_page
    raise UnreadableCell("code_page")


def _kind(cell: Any) -> DecisionKind:
    if kind := _kinds().get(fold_alphanumeric(parse_text(cell) or DecisionKind.IS)):
        return kind
    raise UnreadableCell("decision")


def format_decisions_csv(decisions: Iterable[Decision]) -> bytes:
    """In the words of no one language."""
    columns = [*DecisionRows.report_columns(), QuestionsTable.period]
    rows = [[*(column.name for column in columns), *_PINS.values(), f"(format {DECISIONS_FORMAT})"]]
    for decision in decisions:
        cells = QuestionsTable.row_for(decision)
        values = [*(cells[column] for column in columns), decision.file, decision.game, ""]
        rows.append([str(value or "") for value in values])
    return csv_bytes(rows)
