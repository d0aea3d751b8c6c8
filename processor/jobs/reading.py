"""Reads one list, report or decisions file."""

from dataclasses import replace
from pathlib import Path

from processor.archive.carry_in import read_report_as_list
from processor.archive.decisions import read_decisions
from processor.archive.federation.lessons import read_lessons
from processor.archive.stored_report import StoredReport, is_report
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.files import read_lists
from processor.loaders.reader import ContentKind
from processor.loaders.registry import recognise_file
from processor.model.decisions import Decision
from processor.model.inputs import FileRole, InputFile, Inputs, SuppliedList
from processor.model.lessons.lesson import lessons_in_force
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problems, Refusal, refusal
from processor.text.code_pages import likely_code_pages
from processor.text.vocabulary import load_vocabulary


def reader_context_for(options: Options) -> ReaderContext:
    language = options.encoding_language or options.lang
    lessons = options.lessons or ()
    return ReaderContext(
        load_vocabulary(options.vocabulary),
        encoding=options.encoding,
        likely_code_pages=likely_code_pages(options.federation or "", language),
        lessons=lessons_in_force(read_lessons(lessons) if isinstance(lessons, Path) else lessons),
    )


def read_list_file(
    document: Document, month: Month | None, context: ReaderContext
) -> tuple[list[SuppliedList], InputFile]:
    """Reads a rating list of any layout, or a report of ours."""
    source = document.source
    if not is_report(document):
        lists = read_lists(recognise_file(document, context), month, context)
        return lists, source.as_input_file(FileRole.LIST)
    report = StoredReport(document, context)
    if month and month != report.period:
        raise refusal("report-month", source.location, given=month, own=report.period)
    return [read_report_as_list(report)], report.as_input_file()


def open_report(path: Path, options: Options) -> StoredReport:
    """Opens a report of ours, and raises Refusal for any other file."""
    context = reader_context_for(options)
    source = make_source(path, context)
    with report_file_errors(source, context):
        document = Document(source, context)
        if not is_report(document):
            raise refusal("not-a-report", source.location)
        return StoredReport(document, context)
    raise Refusal(*context.problems)


def read_decisions_file(source: Source, context: ReaderContext) -> list[Decision]:
    document = Document(source, context)
    # A report has a decisions sheet too, but that is a record and does not answer anything.
    if is_report(document):
        raise refusal("not-decisions", source.location)
    contents = recognise_file(document, context)
    if not contents.parts_of_kind(ContentKind.DECISIONS):
        raise refusal("not-decisions", source.location)
    return read_decisions(contents, context)


def read_saved_decisions(path: Path, options: Options) -> tuple[list[Decision], Problems]:
    """Reads a decisions file, and returns its problems instead of raising them."""
    context = reader_context_for(options)
    source = make_source(path, context)
    decisions = []
    with report_file_errors(source, context):
        decisions = read_decisions_file(source, context)
    return decisions, context.problems


def add_decisions_file(inputs: Inputs, path: Path, options: Options) -> Inputs:
    """Adds one more decisions file to what has been read."""
    decisions, problems = read_saved_decisions(path, options)
    return replace(
        inputs,
        decisions=[*inputs.decisions, *decisions],
        problems=(*inputs.problems, *problems),
    )
