"""Reads everything that one run is given."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from processor.archive.carry_in import read_report_as_list, read_rules_text
from processor.archive.decisions import read_decisions
from processor.archive.stored_report import StoredReport, is_report, is_report_folder
from processor.loaders.collector import Collector
from processor.loaders.containers.archives import unpack_archive
from processor.loaders.containers.discovery import find_sources, make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.files import finish_events, read_events, read_lists
from processor.loaders.reader import ContentKind
from processor.loaders.registry import FileContents, is_archive, recognise_file
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import FileRole, InputFile, Inputs, SuppliedList, WrittenGames
from processor.model.months import Month
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Refusal, Severity, refusal
from processor.resolve.answers.targets import applies_to_file, pin_to_file
from processor.rules.editions import PrintedRating, Rules
from processor.rules.files import fide_rules, load_rules, parse_rules
from processor.text.code_pages import likely_code_pages
from processor.text.names.folding import folded_words
from processor.text.vocabulary import load_vocabulary


def reader_context_for(options: Options) -> ReaderContext:
    return ReaderContext(
        load_vocabulary(options.vocabulary),
        encoding=options.encoding,
        likely_code_pages=likely_code_pages(options.federation or "", options.lang),
    )


def read_list_file(
    document: Document, month: Month | None, context: ReaderContext
) -> tuple[list[SuppliedList], InputFile]:
    """A rating list of any layout, or a report of ours."""
    source = document.source
    if not is_report(document):
        return read_lists(recognise_file(document, context), month, context), source.as_input_file(
            FileRole.LIST
        )
    stored = StoredReport(document, context)
    if month and month != stored.period:
        raise refusal("report-month", source.location, given=month, own=stored.period)
    return [read_report_as_list(stored)], stored.as_input_file()


def open_report(path: Path, options: Options) -> StoredReport:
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
    # A report has a sheet of that name too, but it is a record, and no answer.
    if is_report(document) or not (contents := recognise_file(document, context)).parts_of_kind(
        ContentKind.DECISIONS
    ):
        raise refusal("not-decisions", source.location)
    return read_decisions(contents, context)


def read_inputs(
    options: Options,
    rules: Rules | None = None,
    passed_over: Sequence[Path] = (),
    other_decisions: Sequence[Decision] = (),
) -> Inputs:
    """Reads the events, lists and decisions.

    The rules say which of a file's ratings are read. They are those given here, or in the options,
    or else those of last month's report. `other_decisions` only choose code pages.
    """
    rules = rules or (load_rules(options.rules_file) if options.rules else None)

    def read_with(code_page_by_file: dict[str, str]) -> Inputs:
        context = replace(reader_context_for(options), code_page_by_file=code_page_by_file)
        reader = _InputsReader(options, context, rules)
        reader.given_otherwise.update(path.resolve() for path in passed_over)
        return reader.read()

    # A decisions file may lie among the events, so its code pages are known only after one reading.
    inputs = read_with({})
    decided = _decided_code_pages([*inputs.decisions, *other_decisions], inputs.code_page_files)
    return read_with(decided) if decided else inputs


def _decided_code_pages(decisions: Sequence[Decision], files: Collection[str]) -> dict[str, str]:
    return {
        file: decision.value
        for decision in decisions
        if decision.kind is DecisionKind.CODE_PAGE
        for file in files
        if applies_to_file(pin_to_file(decision, files), file)
    }


def read_saved_decisions(path: Path, options: Options) -> tuple[list[Decision], Problems]:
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


def _beside_a_list(problem: Problem) -> Problem:
    """With a list, nobody needs to act on an event's file printing the other kind of rating."""
    is_of_no_matter = problem.code in ("rating-column-national", "rating-column-fide")
    return replace(problem, severity=Severity.NOTE) if is_of_no_matter else problem


class _InputsReader:
    def __init__(self, options: Options, context: ReaderContext, rules: Rules | None) -> None:
        self.options, self.context, self.problems, self.rules = (
            options,
            context,
            context.problems,
            rules,
        )
        self.documents: dict[int, Document] = {}  # of the lists, by their place among them
        self.collector = Collector()
        self.lists: list[SuppliedList] = []
        self.decisions: list[Decision] = []
        self.files: list[InputFile] = []
        self.event_files: set[str] = set()
        self.sources: list[Source] = []  # of events, with those in archives
        self.adopted_lists: list[FileContents] = []
        named = (
            *(own.file for own in options.lists),
            *options.decisions,
            options.rules_file,
            options.vocabulary,
        )
        self.given_otherwise = {path.resolve() for path in named if isinstance(path, Path)}

    def read(self) -> Inputs:
        self._open_lists()
        rules = self.rules or self._rules_of_latest_report()
        self.context.uses_national_ratings = rules.printed_rating is PrintedRating.NATIONAL
        games = self._read_events()
        errors = len(self.problems.errors)
        self._read_lists()
        lists_sound = errors == len(self.problems.errors)
        self._read_decisions()
        for role, path in (
            (FileRole.RULES, self.options.rules_file),
            (FileRole.VOCABULARY, self.options.vocabulary),
        ):
            if path:
                self.files.append(make_source(path, self.context).as_input_file(role))

        event_files = self.event_files - {
            file.name for file in self.files if file.role is not FileRole.EVENTS
        }
        if not event_files and not self.problems.errors:
            if not self.lists:
                self.problems.error("no-events")
            elif self.options.is_in_folder:
                self.problems.note("quiet-month")
            else:
                self.problems.warn("no-events")
        files = sorted(self.files, key=lambda file: list(FileRole).index(file.role))
        paths = [given.absolute() for given in self.options.events if isinstance(given, Path)]
        folders = {path.name if path.is_dir() else path.parent.name for path in paths}
        folders.update(*(PurePosixPath(name).parent.parts for name in event_files))
        return Inputs(
            games=games,
            lists=self.lists,
            decisions=self.decisions,
            files=files,
            event_files=frozenset(event_files),
            are_lists_valid=lists_sound,
            problems=tuple(self.problems),
            code_page_files=self.context.code_page_files,
            folder_months={
                name: month for name in sorted(folders) if (month := self._month_named(name))
            },
        )

    def _list_source(self, number: int) -> Source:
        return make_source(self.options.lists[number].file, self.context, f"lists[{number + 1}]")

    def _open_lists(self) -> None:
        """Whatever is wrong with one is told later, when it is read."""
        for number in range(len(self.options.lists)):
            with report_file_errors(
                source := self._list_source(number), replace(self.context, problems=Problems())
            ):
                self.documents[number] = Document(source, self.context)

    def _rules_of_latest_report(self) -> Rules:
        carried: dict[Month, str] = {}
        for document in filter(is_report, self.documents.values()):
            with report_file_errors(
                document.source, aside := replace(self.context, problems=Problems())
            ):
                stored = StoredReport(document, aside)
                carried[stored.period] = read_rules_text(stored)
        return parse_rules(text) if carried and (text := carried[max(carried)]) else fide_rules()

    def _month_named(self, folder: str) -> Month | None:
        """`2026-03`, `03.2026 list` or `Mart 2026`."""
        for one, other in pairwise(folded_words(folder)):
            for year, month in ((one, other), (other, one)):
                number = (
                    int(month)
                    if re.fullmatch(r"\d\d", month)
                    else self.context.vocabulary.month_number(month)
                )
                if found := Month.parse(f"{year}-{number:02}"):
                    return found
        return None

    def _is_given_otherwise(self, source: Source) -> bool:
        return source.path is not None and source.path.resolve() in self.given_otherwise

    def _event_sources(self) -> Iterator[Source]:
        paths = [given for given in self.options.events if isinstance(given, Path)]
        for source in find_sources(paths, is_report_folder, self.context):
            if source.path in paths or not self._is_given_otherwise(source):
                yield source
        for number, given in enumerate(self.options.events, 1):
            if not isinstance(given, Path):
                yield make_source(given, self.context, f"events[{number}]")

    def _read_events(self) -> WrittenGames:
        sources = list(self._event_sources())
        for done, source in enumerate(sources):
            self.options.progress(phrase("progress.events", done=done, count=len(sources)))
            if source.path is None or source.path.exists():
                self.event_files.add(source.name)
            self._read_event_file(source)
        games = finish_events(self.collector, self.sources, self.problems)
        if self.options.lists:
            self.problems.items = list(map(_beside_a_list, self.problems))
        return games

    def _read_event_file(self, source: Source) -> None:
        role: FileRole | None = FileRole.EVENTS
        self.sources.append(source)
        with report_file_errors(source, self.context):
            role = self._read_document(Document(source, self.context))
        # Even a refused file is on record, or a month published without it would seem changed.
        if role and not source.archive_name:
            with suppress(OSError):
                self.files.append(source.as_input_file(role))

    def _read_document(self, document: Document) -> FileRole | None:
        """None if it is no input, or not yet read."""
        source = document.source
        if is_report(document):
            self.problems.note("report-passed-over", source.location)  # a re-run may replace it
            return None
        if is_archive(document):
            self._read_archive(document)
            return FileRole.EVENTS
        contents = recognise_file(document, self.context)
        if contents.parts_of_kind(
            ContentKind.GAMES, ContentKind.ENTRANTS
        ) or not contents.parts_of_kind(ContentKind.RATINGS, ContentKind.DECISIONS):
            read_events(
                contents,
                self.collector,
                self.context,
                is_also_used_elsewhere=self._is_given_otherwise(source),
            )
            return FileRole.EVENTS
        role = (
            FileRole.DECISIONS if contents.parts_of_kind(ContentKind.DECISIONS) else FileRole.LIST
        )
        if source.archive_name:
            # Only the officer gives lists and decisions, and an archive is what somebody else sent.
            self.problems.warn("packed-not-used", source.location)
        elif not self.options.is_in_folder:
            self.problems.warn("companion-not-used", source.location, option=f"--{role}")
            return FileRole.UNUSED
        elif role is FileRole.LIST:
            self.adopted_lists.append(contents)
            return None
        else:
            self.decisions += read_decisions(contents, self.context)
        return role

    def _read_archive(self, document: Document) -> None:
        members = unpack_archive(document, is_archive, self.context)
        if not members:
            raise document.source.unusable_error("nothing_packed")
        self.sources.remove(document.source)
        for member in members:
            self.event_files.add(member.name)
            self._read_event_file(member)

    def _read_lists(self) -> None:
        self.options.progress(phrase("progress.lists"))
        for number, given in enumerate(self.options.lists):
            with report_file_errors(source := self._list_source(number), self.context):
                document = self.documents.pop(number, None) or Document(source, self.context)
                lists, file = read_list_file(document, given.month, self.context)
                self.lists += (
                    [replace(own, is_auto_detected=True) for own in lists]
                    if given.is_auto_detected
                    else lists
                )
                self.files.append(file)
        for contents in self.adopted_lists:
            with report_file_errors(contents.source, self.context):
                self.lists += [
                    replace(own, is_auto_detected=True)
                    for own in read_lists(contents, None, self.context)
                ]
                self.files.append(contents.source.as_input_file(FileRole.LIST))

    def _read_decisions(self) -> None:
        for number, given in enumerate(self.options.decisions, 1):
            source = make_source(given, self.context, f"decisions[{number}]")
            with report_file_errors(source, self.context):
                self.decisions += read_decisions_file(source, self.context)
                self.files.append(source.as_input_file(FileRole.DECISIONS))
