"""Finds the file that is to be taught, and looks after an opening list that waits for a lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from processor.archive.federation.month_folder import (
    MonthFolder,
    files_in,
    safe_file_name,
    set_aside,
)
from processor.archive.stored_report import is_report
from processor.jobs.federation.answering import saved_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.federation.setting_up import replace_opening_list, set_first_month
from processor.jobs.reading import reader_context_for
from processor.loaders.containers.archives import unpack_archive
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.lessons.contents import sheet_width
from processor.loaders.registry import FILE_READERS, is_archive, read_sheets
from processor.model.decisions import DecisionKind
from processor.model.lessons.lesson import can_be_taught
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import ListArgument, Options, Upload
from processor.model.problems import Problem, Problems, refusal
from processor.rules.editions import PreferredRatingColumn
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically


@dataclass(frozen=True)
class TableFile:
    """A file whose sheets can be shown and taught."""

    source: Source
    sheets: list[Sheet]
    context: ReaderContext
    period: Month | None  # This is None for an opening list.


def open_table_file(
    federation: Federation, name: str, period: Month | None, is_waiting: bool = False
) -> TableFile:
    """Opens a month's file or a member of one, or else an opening list, by the name it is shown by.

    Raises Refusal if there is none, or if it holds no table.
    """
    folder = federation.folder
    context = _reader_context(federation, period or min(folder.months(), default=None))
    month_paths = MonthFolder(folder, period).files() if period else {}
    source = _find_source(month_paths, name, context)
    if not source:
        period = None
        paths = files_in(folder.waiting_dir).values() if is_waiting else folder.loose_files()
        source = _find_source({path.name: path for path in paths}, name, context)
    if not source:
        raise refusal("not-found", Location(name))
    sheets = _read_tables(source, context)
    if not sheets:
        raise refusal("nothing-to-teach", source.location)
    return TableFile(source, sheets, context, period)


def _reader_context(federation: Federation, period: Month | None) -> ReaderContext:
    context = reader_context_for(federation.reading_options)
    if period:
        rules = federation.rules_for(period)
        context.uses_national_ratings = rules.printed_rating is PreferredRatingColumn.NATIONAL
        context.code_page_by_file = {
            decision.event: decision.value
            for decision in saved_decisions(federation, period)
            if decision.kind is DecisionKind.CODE_PAGE
        }
    return context


def _find_source(
    paths_by_name: dict[str, Path], name: str, context: ReaderContext
) -> Source | None:
    for file_name, path in paths_by_name.items():
        source = Source(file_name, path)
        if name == file_name:
            return source
        if name.startswith(f"{file_name}/"):
            with report_file_errors(source, context):
                document = Document(source, context)
                if is_archive(document):
                    members = unpack_archive(document, is_archive, context)
                    return next((member for member in members if member.name == name), None)
    return None


def _read_tables(source: Source, context: ReaderContext) -> list[Sheet]:
    """Returns the sheets that have two columns or more. A PDF, a PGN file or a report has none."""
    context = replace(context, problems=Problems(), keeps_every_table=True)
    with report_file_errors(source, context):
        document = Document(source, context)
        if document.file_format is FileFormat.FOLDER or is_report(document):
            return []
        if not any(reader.claims(document, context) for reader in FILE_READERS):
            sheets, _ = read_sheets(document, context)
            return [sheet for sheet in sheets if sheet_width(sheet) > 1]
    return []


def loose_table_names(federation: Federation) -> list[str]:
    """Returns the names of the files beside the month folders that hold a table."""
    register_paths = federation.folder.register_paths()
    paths = (path for path in federation.folder.loose_files() if path not in register_paths)
    return [path.name for path in paths if _holds_table(path, content_digest(path))]


@lru_cache(maxsize=64)
def _holds_table(path: Path, _digest: str) -> bool:
    """The digest is only part of the cache's key, so that a changed file is read again."""
    return bool(_read_tables(Source(path.name, path), reader_context_for(Options())))


def can_teach_list(upload: Upload, problems: Sequence[Problem], options: Options) -> bool:
    """Says whether a list that was refused with these problems is a table that could be taught."""
    if not any(problem.is_error and can_be_taught(problem) for problem in problems):
        return False
    return bool(_read_tables(Source(upload.name, upload.content), reader_context_for(options)))


def hold_list(federation: Federation, upload: Upload) -> str:
    """Keeps a list until it has been taught, in place of any other, and returns its name."""
    folder = federation.folder
    name = safe_file_name(upload.name)
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        drop_waiting_list(federation)
        write_atomically(folder.waiting_dir / name, upload.content)
    return name


def waiting_list_names(federation: Federation) -> list[str]:
    return list(files_in(federation.folder.waiting_dir))


def drop_waiting_list(federation: Federation) -> None:
    for path in files_in(federation.folder.waiting_dir).values():
        set_aside(federation.folder, path)


def adopt_waiting_list(federation: Federation, name: str) -> None:
    """Makes the list that has been taught the opening list. If it is faulty, it waits on."""
    federation = federation.fresh_copy()
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        path = files_in(folder.waiting_dir).get(name)
        if not path:
            raise refusal("out-of-date")
        first_period = replace_opening_list(federation, ListArgument(path))
        path.unlink()
        if first_period and not folder.months():
            set_first_month(federation, first_period)
