"""Recognising the files and folders that lie beside the month folders."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from processor.archive.federation.digests import file_digest, file_digests
from processor.archive.federation.month_folder import files_in
from processor.archive.federation.register import are_register_fields
from processor.archive.stored_report import StoredReport, is_report
from processor.jobs.month_inputs import read_inputs
from processor.jobs.reading import reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.reader import ContentKind
from processor.loaders.registry import recognise_file
from processor.model.decisions import DecisionKind
from processor.model.lessons.lesson import Lessons
from processor.model.months import Month
from processor.model.options import InputSource, MonthState, Options
from processor.model.problems import Problem, Refusal
from processor.rules.files import fide_rules
from processor.text.code_pages import offered_code_pages
from processor.text.digest import short_digest

_PLACING_KINDS = (
    DecisionKind.START_DATE,
    DecisionKind.END_DATE,
    DecisionKind.RATE_HERE,
    DecisionKind.OTHER_LIST,
    DecisionKind.BY_MONTH,
)


class LooseKind(Enum):
    LIST = auto()
    REPORT = auto()
    REGISTER = auto()  # It lacks the register's name, and so is not read.
    DAMAGED = auto()  # It may have been a list.
    OTHER = auto()


@dataclass(frozen=True)
class LooseFile:
    """A file or folder that lies beside the month folders."""

    path: Path
    kind: LooseKind
    period: Month | None = None  # Only a report has one.


@dataclass(frozen=True)
class FolderContents:
    """What is found when a file or folder is read as a month's events."""

    has_games_or_answers: bool
    last_day: date | None
    is_placed_by_answers: bool  # An answer outranks what the files' dates say of their month.


def content_digest(path: Path) -> str:
    """Returns a digest of a file, or of all the files in a folder."""
    return short_digest(file_digests(files_in(path))) if path.is_dir() else file_digest(path)


class _TextOptions(NamedTuple):
    """The options that bear on reading a file, as the key of a cache."""

    encoding_language: str
    encoding: str | None
    federation: str | None
    vocabulary: Path | None
    lessons: Path | Lessons | None


def _text_options(options: Options) -> _TextOptions:
    language = options.encoding_language or options.lang
    return _TextOptions(
        language, options.encoding, options.federation, options.vocabulary, options.lessons
    )


def classify_loose_file(path: Path, options: Options) -> LooseFile:
    """Finds out what kind of file this is. It is read again only if its content has changed."""
    return _classify_cached(path, content_digest(path), _text_options(options))


@lru_cache(maxsize=256)
def _classify_cached(path: Path, _digest: str, text_options: _TextOptions) -> LooseFile:
    options = Options(**text_options._asdict())
    try:
        kind, period = _recognise(path, options)
    except Refusal as error:
        if is_list_in_another_code_page(path, error.problems, options):
            return LooseFile(path, LooseKind.LIST)
        is_damaged = error.problems[0].code != "no-games"
        return LooseFile(path, LooseKind.DAMAGED if is_damaged else LooseKind.OTHER)
    return LooseFile(path, kind, period)


def _recognise(file: InputSource, options: Options) -> tuple[LooseKind, Month | None]:
    """Returns a file's kind, and its period if it is a report. Raises Refusal if it is faulty."""
    context = reader_context_for(options)
    document = Document(make_source(file, context), context)
    if is_report(document):
        return LooseKind.REPORT, StoredReport(document, context).period
    contents = recognise_file(document, context)
    if not contents.parts_of_kind(ContentKind.RATINGS):
        return LooseKind.OTHER, None
    tables = contents.sections_of_kind(ContentKind.RATINGS)
    is_register = tables and all(are_register_fields(table.fields) for table in tables)
    return (LooseKind.REGISTER if is_register else LooseKind.LIST), None


def is_list_in_another_code_page(
    file: InputSource, problems: list[Problem], options: Options
) -> bool:
    """Says whether a file that gave these problems is a rating list in an offered code page."""
    if [problem.code for problem in problems if problem.is_error] != ["wrong-encoding"]:
        return False
    for code_page in offered_code_pages():
        with suppress(Refusal):
            kind, _ = _recognise(file, replace(options, encoding=code_page))
            if kind is LooseKind.LIST:
                return True
    return False


def inspect_contents(path: Path, options: Options) -> FolderContents:
    """Reads a file or folder as events. It is read again only if its content has changed."""
    return _inspect_cached(path, content_digest(path), _text_options(options))


@lru_cache(maxsize=256)
def _inspect_cached(path: Path, _digest: str, text_options: _TextOptions) -> FolderContents:
    options = Options(events=[path], state=MonthState.OPEN, **text_options._asdict())
    inputs = read_inputs(options, fide_rules())
    events = inputs.games.events
    written_dates = list(inputs.games.dates)
    for event in events:
        written_dates += [day for day in (event.start, event.end) if day]
    # A date such as 03/04/2026 can be read in several ways, and the latest of them counts.
    days = (day for written_date in written_dates for day in written_date.dates_by_order.values())
    return FolderContents(
        has_games_or_answers=bool(events or inputs.decisions),
        last_day=max(days, default=None),
        is_placed_by_answers=any(decision.kind in _PLACING_KINDS for decision in inputs.decisions),
    )
