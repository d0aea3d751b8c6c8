"""Chooses the records of an event's own TRF file that are still true of its report."""

import re
from dataclasses import replace

from processor.model.inputs import WrittenEvent
from processor.model.problems import Problems
from processor.model.report.trf_extras import TrfRecord, is_national_code
from processor.model.resolved import Event

_EVENT_TYPE = "092"
_TIME_CONTROL = "122"
# These say how the event was run, whoever played and whatever the results: its deputy arbiters,
# first colour, scoring, program, pairing system, tie-breaks, and the colours and points of matches.
_DESCRIPTIVE_CODES = frozenset(
    {"112", "152", "162", "182", "192", "202", "212", "352", "362", "XXC"}
)
# These give points in ways that the players' totals do not follow.
_OTHER_POINTS = re.compile(r"299|XXS|BB.")
_NATIONAL_ID_SPAN = slice(57, 68)
_BIRTH_YEAR = re.compile(r"[0-9]{4}")


def keep_records(
    written_event: WrittenEvent, event: Event, is_as_written: bool, problems: Problems
) -> list[TrfRecord]:
    """Returns the records to repeat, and warns of the others.

    `is_as_written` says that the report has the file's own starting ranks, rounds and results. Any
    record that we do not know may rest on those.
    """
    source = written_event.extras.source

    def is_true(code: str) -> bool:
        if code == _EVENT_TYPE:
            return event.type == written_event.type or source.named_rating_type in ("", event.type)
        if code == _TIME_CONTROL:
            return event.time_control == written_event.time_control
        return code in _DESCRIPTIVE_CODES or (is_as_written and not _OTHER_POINTS.fullmatch(code))

    # We write those two anew, so nothing is lost with them.
    lost_codes = {record.code for record in source.records if not is_true(record.code)}
    lost_codes -= {_EVENT_TYPE, _TIME_CONTROL}
    if lost_codes:
        problems.warn("trf-records-dropped", event.location, codes=sorted(lost_codes))
    return [_without_private_details(record) for record in source.records if is_true(record.code)]


def _without_private_details(record: TrfRecord) -> TrfRecord:
    """A national number may be an identity number, and a date of birth keeps only its year."""
    if not is_national_code(record.code):
        return record
    start = record.text[: _NATIONAL_ID_SPAN.start].ljust(_NATIONAL_ID_SPAN.stop)
    year = _BIRTH_YEAR.search(record.text[_NATIONAL_ID_SPAN.stop :])
    return replace(record, text=f"{start} {year[0]}/00/00" if year else start.rstrip())
