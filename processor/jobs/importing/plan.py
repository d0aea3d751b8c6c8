"""The table of an import: what is to become of each event that was found."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property

from processor.archive.import_folder import RowChoice
from processor.jobs.federation.federation import Federation
from processor.jobs.importing.copies import find_originals
from processor.jobs.importing.found import Findings, FoundEvent, TypeBasis
from processor.jobs.importing.presence import Place, Presence, first_possible_period
from processor.model.decisions import DecisionKind
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Severity
from processor.resolve.events import DateSpan
from processor.resources import setting
from processor.text.digest import short_digest


class RowState(StrEnum):
    """`import --json` prints the values."""

    PLACED = "placed"  # It is in its month, or is to go there.
    COPY = "copy"
    EMPTY = "empty"
    ASKED = "asked"
    LEFT_OUT = "left-out"


@dataclass(frozen=True)
class ImportRow:
    """An event that was found, with the officer's changes."""

    event: FoundEvent
    key: str
    choice: RowChoice
    type: str
    type_basis: TypeBasis
    span: DateSpan
    period: Month | None
    state: RowState = RowState.PLACED
    place: Place | None = None  # A month has it already.
    question: Problem | None = None
    original: FoundEvent | None = None  # A copy is of this.
    was_removed: bool = False

    @property
    def is_to_place(self) -> bool:
        return self.state is RowState.PLACED and not self.place

    @property
    def state_phrase(self) -> Phrase:
        if self.original:
            return phrase("import.state_copy", source=self.original.bundle.source)
        if self.was_removed:
            return phrase("import.state_removed")
        return phrase("import.state_there" if self.place else f"import.state_{self.state}")

    @property
    def period_by_date(self) -> Month | None:
        """Returns the list that follows the event's last day."""
        return Month.from_date(self.span.end).next if self.span.end else None


@dataclass(frozen=True)
class ImportPlan:
    rows: list[ImportRow] = field(default_factory=list)  # They are in order of date.
    unused_files: list[Problem] = field(default_factory=list)
    file_count: int = 0
    first_period: Month | None = None  # The opening list is of the month before.

    def rows_in(self, *states: RowState) -> list[ImportRow]:
        return [row for row in self.rows if row.state in states]

    @property
    def rows_to_place(self) -> list[ImportRow]:
        return [row for row in self.rows if row.is_to_place]

    @property
    def questions(self) -> list[Problem]:
        return [row.question for row in self.rows if row.question]

    @cached_property
    def copies_by_original(self) -> dict[FoundEvent, list[ImportRow]]:
        copies: dict[FoundEvent, list[ImportRow]] = {}
        for row in self.rows:
            if row.original:
                copies.setdefault(row.original, []).append(row)
        return copies


def make_plan(
    federation: Federation, findings: Findings, choices_by_key: Mapping[str, RowChoice]
) -> ImportPlan:
    presence = Presence(federation)
    first_period = first_possible_period(federation)
    rows = [
        _make_row(_with_proven_order(event, findings.date_orders), choices_by_key, presence)
        for event in findings.events
    ]
    rows = _fold_copies(_without_second_placings(rows), presence)
    published_months = federation.folder.published_months()
    periods = sorted([*published_months, *filter(None, (row.period for row in rows))])
    rows = [_with_question(row, first_period, periods) if row.is_to_place else row for row in rows]
    rows.sort(
        key=lambda row: (row.span.end or date.min, row.span.start or date.min, row.event.name)
    )
    return ImportPlan(rows, findings.unused_files, findings.file_count, first_period)


def _with_proven_order(event: FoundEvent, proven_orders: frozenset[str]) -> FoundEvent:
    """Reads a date such as 03/04/2024 as the import's other dates must be read, if they agree."""
    if not event.spans_by_order or len(proven_orders) != 1:
        return event
    (order,) = proven_orders
    span = event.spans_by_order[order]
    return replace(event, span=span, spans_by_order={order: span})


def _make_row(
    event: FoundEvent, choices_by_key: Mapping[str, RowChoice], presence: Presence
) -> ImportRow:
    key = short_digest((event.bundle.folder, event.file, event.label, event.games_month))
    choice = choices_by_key.get(key, RowChoice())
    row = ImportRow(
        event,
        key,
        choice,
        type=choice.type or event.type,
        type_basis=TypeBasis.OFFICER if choice.type else event.type_basis,
        span=_changed_span(event.span, choice.start, choice.end),
        period=None,
    )
    row = replace(row, period=Month.parse(choice.period) or row.period_by_date)
    if place := presence.place_of(event):
        return _as_in_month(row, place, presence)
    if not event.played_count and not event.fault:
        return replace(row, state=RowState.EMPTY, period=None)
    was_removed = choice.is_wanted is None and presence.was_removed(event)
    if choice.is_wanted is False or was_removed:
        return replace(row, state=RowState.LEFT_OUT, was_removed=was_removed)
    return row


def _changed_span(span: DateSpan, start: date | None, end: date | None) -> DateSpan:
    """An event of one day stays one, if only its start is changed."""
    lasts_a_day = span.start == span.end
    end = end or (start if start and lasts_a_day else span.end)
    return DateSpan(start or span.start or end, end)


def _as_in_month(row: ImportRow, place: Place, presence: Presence) -> ImportRow:
    """Shows the type and dates that the event has in its month, whoever gave them."""
    event = row.event
    values = {answer.kind: answer.value for answer in presence.decisions_about(event, place)}
    start, end = (
        date.fromisoformat(values[kind]) if kind in values else None
        for kind in (DecisionKind.START_DATE, DecisionKind.END_DATE)
    )
    rating_type = values.get(DecisionKind.TYPE, event.type)
    return replace(
        row,
        place=place,
        period=place.period,
        type=rating_type,
        type_basis=event.type_basis if rating_type == event.type else TypeBasis.OFFICER,
        span=_changed_span(event.span, start, end),
    )


def _without_second_placings(rows: list[ImportRow]) -> list[ImportRow]:
    """Of identical files in several folders, only the first counts as the one that a month has."""
    first_by_place: dict[object, ImportRow] = {}
    single_rows = []
    for row in sorted(rows, key=lambda row: -len(row.event.bundle.digests_by_name)):
        key = (row.place, row.event.label.removeprefix(row.event.file), row.event.games_month)
        first = first_by_place.setdefault(key, row) if row.place else row
        if first is not row:
            row = replace(row, state=RowState.COPY, place=None, original=first.event)
        single_rows.append(row)
    return single_rows


def _fold_copies(rows: list[ImportRow], presence: Presence) -> list[ImportRow]:
    """A copy stays one if its original is left out, so that leaving out means what it says."""
    open_rows = [
        row for row in rows if not row.place and row.state in (RowState.PLACED, RowState.LEFT_OUT)
    ]
    placed_events = [row.event for row in rows if row.place]
    original_by_copy = find_originals([row.event for row in open_rows], placed_events)
    new_rows = [row for row in open_rows if row.is_to_place and row.event not in original_by_copy]
    events_in_months = presence.events_in(row.period for row in new_rows if row.period)
    original_by_copy |= find_originals([row.event for row in new_rows], events_in_months)
    return [
        replace(row, state=RowState.COPY, original=original_by_copy[row.event])
        if row.event in original_by_copy and not row.choice.is_wanted
        else row
        for row in rows
    ]


def _with_question(row: ImportRow, first_period: Month | None, periods: list[Month]) -> ImportRow:
    """Asks about a row whose list is not known, or seems wrong. `periods` has every row's."""
    event = row.event
    if event.fault and not row.period:
        return replace(row, state=RowState.ASKED, question=event.fault)
    code = _find_doubt(row, first_period, periods)
    if not code:
        return row
    ends = [span.end for span in event.spans_by_order.values()]
    details = {
        "name": event.name,
        "start": row.span.start,
        "end": row.span.end,
        "ends": ends,
        "period": row.period,
        "opening": first_period and first_period.previous,
    }
    question = Problem(Severity.ERROR, code, Location(event.bundle.source), details)
    return replace(row, state=RowState.ASKED, question=question)


def _find_doubt(row: ImportRow, first_period: Month | None, periods: list[Month]) -> str:
    """Returns a problem's code, or a blank."""
    span = row.span
    choice = row.choice
    if not row.period:
        return "import-undated"
    if span.start and span.end and span.start > span.end:
        return "import-ends-first"
    if first_period and row.period < first_period:
        return "import-before-opening"
    if choice.is_wanted:
        return ""
    is_dated_by_hand = choice.start or choice.end or choice.period
    if row.event.is_dated_by_name and not is_dated_by_hand:
        return "import-date-in-name"
    if len(set(row.event.spans_by_order.values())) > 1 and not is_dated_by_hand:
        return "import-date-two-ways"
    if row.period > Month.after_today():
        return "import-in-future"
    reach = setting("import", "lonely_months")
    near_count = bisect_right(periods, row.period + reach) - bisect_left(
        periods, row.period - reach
    )
    return "import-far-from-others" if near_count == 1 and len(periods) > 2 else ""
