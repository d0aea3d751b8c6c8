"""Reads everything that one run is given: its events, lists and decisions."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from processor.archive.carry_in import read_rules_text
from processor.archive.decisions import read_decisions
from processor.archive.stored_report import StoredReport, is_report, is_report_folder
from processor.jobs.new_checks import soften_new_checks
from processor.jobs.reading import read_decisions_file, read_list_file, reader_context_for
from processor.loaders.collector import Collector
from processor.loaders.containers.archives import unpack_archive
from processor.loaders.containers.discovery import find_sources, make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.files import finish_events, read_events, read_lists
from processor.loaders.nameless_lists import check_names_are_given
from processor.loaders.reader import ContentKind
from processor.loaders.registry import FileContents, is_archive, recognise_file
from processor.loaders.sites.finder import find_sites
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import FileRole, InputFile, Inputs, SuppliedList, WrittenGames
from processor.model.months import Month
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Severity
from processor.resolve.answers.left_out_files import (
    files_gone_with_their_events,
    find_left_out_files,
)
from processor.resolve.answers.targets import applies_to_file, pin_to_file
from processor.resolve.period import stated_period
from processor.rules.editions import PreferredRatingColumn, Rules
from processor.rules.files import fide_rules, load_rules, parse_rules
from processor.text.names.folding import folded_words


def read_inputs(
    options: Options,
    rules: Rules | None = None,
    ignored_paths: Sequence[Path] = (),
    other_decisions: Sequence[Decision] = (),
) -> Inputs:
    """Reads the events, lists and decisions.

    The rules say which of a file's ratings are read. They are those given here, or in the options,
    or else those of last month's report. `ignored_paths` are not read if they lie in a folder of
    events. `other_decisions` only choose code pages and leave out files.
    """
    if rules is None and options.rules:
        rules = load_rules(options.rules_file)

    def read_with(code_page_by_file: dict[str, str], left_out: Collection[str] = ()) -> Inputs:
        context = replace(reader_context_for(options), code_page_by_file=code_page_by_file)
        return _InputsReader(options, context, rules, ignored_paths, left_out).read()

    # A decisions file may lie among the events, so its code pages are known only after one reading.
    inputs = read_with({})
    decisions = [*inputs.decisions, *other_decisions]
    code_page_by_file = _decided_code_pages(decisions, inputs.code_page_files)
    period = stated_period(inputs.lists, options)
    if left_out := find_left_out_files(inputs, other_decisions, period):
        remaining_inputs = read_with(code_page_by_file, left_out)
        return replace(
            remaining_inputs,
            left_out_files=left_out & remaining_inputs.event_files,
            files_of_absent_events=files_gone_with_their_events(inputs, left_out),
        )
    return read_with(code_page_by_file) if code_page_by_file else inputs


def _decided_code_pages(decisions: Sequence[Decision], files: Collection[str]) -> dict[str, str]:
    """Returns the code page of each file for which the officer has chosen one."""
    code_page_by_file = {}
    for decision in decisions:
        if decision.kind is not DecisionKind.CODE_PAGE:
            continue
        for file in files:
            if applies_to_file(pin_to_file(decision, files), file):
                code_page_by_file[file] = decision.value
    return code_page_by_file


def _soften_rating_column_warning(problem: Problem) -> Problem:
    """Turns the warning that an event's file may print the other kind of rating into a note.

    When a list is supplied, nobody needs to act on it.
    """
    if problem.code in ("rating-column-national", "rating-column-fide", "rating-column-unsure"):
        return replace(problem, severity=Severity.NOTE)
    return problem


class _InputsReader:
    """Gathers the events, lists and decisions of one run. An instance reads them once."""

    def __init__(
        self,
        options: Options,
        context: ReaderContext,
        rules: Rules | None,
        ignored_paths: Sequence[Path],
        left_out_files: Collection[str],
    ) -> None:
        self.left_out_files = left_out_files
        self.options = options
        self.context = context
        self.problems = context.problems
        self.rules = rules
        self.collector = Collector()
        self.lists: list[SuppliedList] = []
        self.decisions: list[Decision] = []
        self.files: list[InputFile] = []
        self.event_files: set[str] = set()
        self.event_sources: list[Source] = []  # An archive is replaced by its members.
        self.list_documents_by_index: dict[int, Document] = {}
        self.lists_among_events: list[FileContents] = []
        other_inputs = (
            *(argument.file for argument in options.lists),
            *options.decisions,
            options.rules_file,
            options.vocabulary,
            options.lessons,
            *ignored_paths,
        )
        self.paths_with_other_roles = {
            path.resolve() for path in other_inputs if isinstance(path, Path)
        }

    def read(self) -> Inputs:
        # The lists are opened first, since a report among them may hold the rules.
        self._open_lists()
        rules = self.rules or self._rules_of_latest_report()
        self.context.uses_national_ratings = rules.printed_rating is PreferredRatingColumn.NATIONAL
        with self._prefetch_lists():
            games = self._read_events()
            error_count_before_lists = len(self.problems.errors)
            self._read_lists()
        if len(self.problems.errors) == error_count_before_lists:
            check_names_are_given(self.lists, games.entries, self.problems)
        list_problems = Problems(self.problems.errors[error_count_before_lists:])
        soften_new_checks(list_problems, self.options.state)
        are_lists_valid = not list_problems.errors
        self._read_decisions()
        self._record_file(self.options.rules_file, FileRole.RULES)
        self._record_file(self.options.vocabulary, FileRole.VOCABULARY)

        other_files = {file.name for file in self.files if file.role is not FileRole.EVENTS}
        event_files = self.event_files - other_files
        if not event_files and not self.problems.errors:
            self._report_no_events()
        role_order = list(FileRole)
        return Inputs(
            games=games,
            lists=self.lists,
            decisions=self.decisions,
            files=sorted(self.files, key=lambda file: role_order.index(file.role)),
            event_files=frozenset(event_files),
            site_files=frozenset(
                file for site in find_sites(self.collector) for file in site.pages_by_file
            ),
            are_lists_valid=are_lists_valid,
            problems=tuple(self.problems),
            code_page_files=self.context.code_page_files,
            folder_months=self._months_by_folder(event_files),
        )

    def _record_file(self, path: Path | None, role: FileRole) -> None:
        if path:
            self.files.append(make_source(path, self.context).as_input_file(role))

    def _report_no_events(self) -> None:
        if not self.lists:
            self.problems.error("no-events")
        elif self.options.is_in_folder:
            self.problems.note("quiet-month")
        else:
            self.problems.warn("no-events")

    def _list_source(self, index: int) -> Source:
        return make_source(self.options.lists[index].file, self.context, f"lists[{index + 1}]")

    def _quiet_context(self) -> ReaderContext:
        """Returns a context whose problems are thrown away."""
        return replace(self.context, problems=Problems())

    @contextmanager
    def _prefetch_lists(self) -> Iterator[None]:
        """Loads the lists' workbooks while the events are read. A report picks its own sheets."""
        with ExitStack() as stack:
            for document in self.list_documents_by_index.values():
                workbook = document.workbook
                if workbook and not is_report(document):
                    stack.enter_context(workbook.prefetch_sheets(workbook.sheet_names))
            yield

    def _open_lists(self) -> None:
        """Opens the lists that can be opened. A fault is reported later, when the list is read."""
        for index in range(len(self.options.lists)):
            source = self._list_source(index)
            with report_file_errors(source, self._quiet_context()):
                self.list_documents_by_index[index] = Document(source, self.context)

    def _rules_of_latest_report(self) -> Rules:
        rules_text_by_month: dict[Month, str] = {}
        for document in filter(is_report, self.list_documents_by_index.values()):
            quiet_context = self._quiet_context()
            with report_file_errors(document.source, quiet_context):
                report = StoredReport(document, quiet_context)
                rules_text_by_month[report.period] = read_rules_text(report)
        if not rules_text_by_month:
            return fide_rules()
        rules_text = rules_text_by_month[max(rules_text_by_month)]
        return parse_rules(rules_text) if rules_text else fide_rules()

    def _event_paths(self) -> list[Path]:
        return [argument for argument in self.options.events if isinstance(argument, Path)]

    def _months_by_folder(self, event_files: set[str]) -> dict[str, Month]:
        """Returns the month of each folder that the events came from, if it is named for one."""
        paths = [path.absolute() for path in self._event_paths()]
        folder_names = {path.name if path.is_dir() else path.parent.name for path in paths}
        for file in event_files:
            folder_names.update(PurePosixPath(file).parent.parts)
        return {
            name: month for name in sorted(folder_names) if (month := self._month_in_name(name))
        }

    def _month_in_name(self, folder_name: str) -> Month | None:
        """Returns the month in a name such as `2026-03`, `03.2026 list` or `Mart 2026`."""
        for first_word, second_word in pairwise(folded_words(folder_name)):
            for year, month_word in ((first_word, second_word), (second_word, first_word)):
                if re.fullmatch(r"\d\d", month_word):
                    month_number = int(month_word)
                else:
                    month_number = self.context.vocabulary.month_number(month_word)
                if month := Month.parse(f"{year}-{month_number:02}"):
                    return month
        return None

    def _has_other_role(self, source: Source) -> bool:
        """Says whether the file was also given in another role than events, such as a list."""
        return source.path is not None and source.path.resolve() in self.paths_with_other_roles

    def _find_event_sources(self) -> Iterator[Source]:
        paths = self._event_paths()
        for source in find_sources(paths, is_report_folder, self.context):
            if source.path in paths or not self._has_other_role(source):
                yield source
        for number, argument in enumerate(self.options.events, 1):
            if not isinstance(argument, Path):
                yield make_source(argument, self.context, f"events[{number}]")

    def _read_events(self) -> WrittenGames:
        sources = list(self._find_event_sources())
        for index, source in enumerate(sources):
            self.options.progress(phrase("progress.events", done=index, count=len(sources)))
            if source.path is None or source.path.exists():
                self.event_files.add(source.name)
            self._read_event_file(source)
        games = finish_events(self.collector, self.event_sources, self.problems)
        if self.options.lists:
            self.problems.items = list(map(_soften_rating_column_warning, self.problems))
        return games

    def _read_event_file(self, source: Source) -> None:
        role: FileRole | None = FileRole.EVENTS
        if source.name not in self.left_out_files:
            self.event_sources.append(source)
            with report_file_errors(source, self.context):
                role = self._read_document(Document(source, self.context))
        # Even a refused file is on record, or a month published without it would seem changed.
        if role and not source.archive_name:
            with suppress(OSError):
                self.files.append(source.as_input_file(role))

    def _read_document(self, document: Document) -> FileRole | None:
        """Reads a file that lies among the events, and returns the role to record it under.

        Returns None if the file is not an input, or will be read later.
        """
        source = document.source
        if is_report(document):
            # A report is not an input here, since running the month again may replace it.
            self.problems.note("report-passed-over", source.location)
            return None
        if is_archive(document):
            self._read_archive(document)
            return FileRole.EVENTS
        contents = recognise_file(document, self.context)
        has_events = contents.parts_of_kind(ContentKind.GAMES, ContentKind.ENTRANTS)
        if not has_events and contents.parts_of_kind(ContentKind.RATINGS, ContentKind.DECISIONS):
            return self._take_list_or_decisions(source, contents)
        has_other_role = self._has_other_role(source)
        read_events(contents, self.collector, self.context, is_also_used_elsewhere=has_other_role)
        return FileRole.EVENTS

    def _take_list_or_decisions(self, source: Source, contents: FileContents) -> FileRole | None:
        """Uses a list or decisions file that lies among the events, or warns that it is unused."""
        has_decisions = contents.parts_of_kind(ContentKind.DECISIONS)
        role = FileRole.DECISIONS if has_decisions else FileRole.LIST
        if source.archive_name:
            # Only the officer gives lists and decisions, and an archive is what somebody else sent.
            self.problems.warn("packed-not-used", source.location)
            return role
        if not self.options.is_in_folder:
            self.problems.warn("companion-not-used", source.location, option=f"--{role}")
            return FileRole.UNUSED
        if role is FileRole.LIST:
            self.lists_among_events.append(contents)
            return None
        self.decisions += read_decisions(contents, self.context)
        return role

    def _read_archive(self, document: Document) -> None:
        members = unpack_archive(document, is_archive, self.context)
        if not members:
            raise document.source.unusable_error("nothing_packed")
        self.event_sources.remove(document.source)
        for member in members:
            self.event_files.add(member.name)
            self._read_event_file(member)

    def _read_lists(self) -> None:
        self.options.progress(phrase("progress.lists"))
        for index, argument in enumerate(self.options.lists):
            source = self._list_source(index)
            with report_file_errors(source, self.context):
                # A list that could not be opened is tried again, so that its fault is reported.
                document = self.list_documents_by_index.pop(index, None)
                document = document or Document(source, self.context)
                lists, file = read_list_file(document, argument.month, self.context)
                self.lists += _mark_auto_detected(lists) if argument.is_auto_detected else lists
                self.files.append(file)
        for contents in self.lists_among_events:
            with report_file_errors(contents.source, self.context):
                self.lists += _mark_auto_detected(read_lists(contents, None, self.context))
                self.files.append(contents.source.as_input_file(FileRole.LIST))

    def _read_decisions(self) -> None:
        for number, argument in enumerate(self.options.decisions, 1):
            source = make_source(argument, self.context, f"decisions[{number}]")
            with report_file_errors(source, self.context):
                self.decisions += read_decisions_file(source, self.context)
                self.files.append(source.as_input_file(FileRole.DECISIONS))


def _mark_auto_detected(lists: list[SuppliedList]) -> list[SuppliedList]:
    return [replace(supplied_list, is_auto_detected=True) for supplied_list in lists]
