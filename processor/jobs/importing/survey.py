"""Reads an import's files a folder at a time, and accounts for every one of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from processor.archive.federation.month_folder import safe_file_name, unused_name
from processor.jobs.federation.federation import Federation
from processor.jobs.importing.found import Bundle, Findings, FoundEvent
from processor.jobs.importing.reading import EventDescriber, proven_date_orders
from processor.jobs.month_inputs import read_inputs
from processor.jobs.month_view.cards import card_name
from processor.jobs.reading import reader_context_for
from processor.loaders.containers.discovery import rating_type_of_folders
from processor.loaders.containers.sources import Source
from processor.loaders.context import report_file_errors
from processor.loaders.file_tree import FolderPath, TreeFile, open_file_tree
from processor.model.inputs import FileRole, Inputs, SourceFormat
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import Options, Upload
from processor.model.phrase import phrase
from processor.model.problems import Problem, Severity, group_by_cause
from processor.text.digest import short_digest

# These are keys under [seems] in the language files. The first are of events without games.
_UNPLAYED = ("not_paired", "no_results", "site_without_games")
# Such a file has games, though we cannot read them.
_WITH_GAMES = (
    "unread_crosstable",
    "own_file",
    "other_swiss_manager",
    "archive",
    "other_workbook",
    "outlook",
)
_PAGE_ASSETS = ("picture", "binary", "unknown", "note", "xml", "empty", "web_page")
_TABLE_SUFFIXES = (".xlsx", ".xls", ".ods", ".csv", ".trf", ".pgn", ".zip")


class Surveyor:
    """Reads folders and zips. It reads a folder again only if something in it has changed."""

    def __init__(self) -> None:
        self._findings_by_digest: dict[str, Findings] = {}

    def survey(self, federation: Federation, paths: Sequence[Path]) -> Findings:
        context = reader_context_for(federation.reading_options)
        findings = []
        done_count = 0
        folders_with_pages = set()
        with open_file_tree(paths, federation.folder.path, context) as tree:
            for folder, files in tree.files_by_folder.items():
                step = phrase("import.step_reading", done=done_count, count=tree.file_count)
                federation.options.progress(step)
                findings.append(self._survey_folder(_FolderReader(federation, folder, files)))
                done_count += len(files)
                if any(event.source_format is SourceFormat.PAGE for event in findings[-1].events):
                    folders_with_pages.add(PurePosixPath(*folder))
        unused_files = (problem for part in findings for problem in part.unused_files)
        return Findings(
            [event for part in findings for event in part.events],
            [_note_if_page_asset(problem, folders_with_pages) for problem in unused_files],
            frozenset().union(*(part.date_orders for part in findings)),
            done_count,
        )

    def _survey_folder(self, reader: "_FolderReader") -> Findings:
        digest = reader.digest
        if digest not in self._findings_by_digest:
            self._findings_by_digest[digest] = reader.read()
        return self._findings_by_digest[digest]


def _note_if_page_asset(problem: Problem, folders_with_pages: set[PurePosixPath]) -> Problem:
    """Nobody needs a warning of the flags and scripts that lie in a subfolder beside a page."""
    path = PurePosixPath(problem.location.file)
    is_below_page = not folders_with_pages.isdisjoint(path.parents[1:])
    is_asset = is_below_page and _seems_key(problem) in _PAGE_ASSETS
    return replace(problem, severity=Severity.NOTE) if is_asset else problem


def _seems_key(problem: Problem) -> str:
    seems = problem.details.get("seems")
    return seems.key.removeprefix("seems.") if seems else ""


def by_safe_name(files: Iterable[TreeFile]) -> dict[str, TreeFile]:
    """Returns a folder's files by the names that they can have in a month, on any system."""
    files_by_name = {}
    used_names: set[str] = set()
    for file in files:
        name = unused_name(safe_file_name(file.name), used_names)
        used_names.add(name.casefold())
        files_by_name[name] = file
    return files_by_name


class _FolderReader:
    """Reads the files that lie directly in one folder. Nothing in a subfolder changes an event."""

    def __init__(self, federation: Federation, folder: FolderPath, files: list[TreeFile]) -> None:
        self.folder = folder
        self.usual_type = federation.options.type or federation.settings.type
        self.rules = federation.rules_for(Month.after_today())
        self.context = reader_context_for(federation.reading_options)
        self.uploads: list[Upload] = []
        for name, file in by_safe_name(files).items():
            with report_file_errors(Source(name, b""), self.context):
                self.uploads.append(Upload(name, file.read()))
        self.digests = {upload.name: sha256(upload.content).hexdigest() for upload in self.uploads}
        options = federation.reading_options
        self.options = Options(
            federation=options.federation,
            lessons=options.lessons,
            encoding=options.encoding,
            encoding_language=options.encoding_language or options.lang,
        )

    @property
    def digest(self) -> str:
        unreadable_files = [problem.location.file for problem in self.context.problems]
        settings = (self.options, self.usual_type, self.rules.checksum)
        return short_digest((self.folder, self.digests, unreadable_files, settings))

    def read(self) -> Findings:
        inputs = read_inputs(replace(self.options, events=self.uploads), self.rules)
        bundle_by_name = self._make_bundles(inputs)
        folders = (_without_zip_suffix(name) for name in reversed(self.folder))
        events = EventDescriber(inputs.games, self.rules, self.context.vocabulary).describe_all(
            lambda event: bundle_by_name[card_name(event.location.file)],
            rating_type_of_folders(folders, self.context),
            self.usual_type,
        )
        findings = Findings(
            _with_warnings(events, inputs), date_orders=proven_date_orders(inputs.games)
        )
        files_with_events = {card_name(event.file) for event in findings.events}
        used_bundles = [bundle_by_name[name] for name in files_with_events]
        used_files = {name for bundle in used_bundles for name in bundle.digests_by_name}
        # A file's first problem stands for all, and an error outranks a warning.
        problems = [*self.context.problems, *inputs.problems]
        problem_by_name: dict[str, Problem] = {}
        for problem in sorted(problems, key=lambda problem: not problem.is_error):
            if problem.location.file and problem.severity is not Severity.NOTE:
                problem_by_name.setdefault(card_name(problem.location.file), problem)
        lists = {file.name for file in inputs.files if file.role is FileRole.UNUSED}
        for name, problem in sorted(problem_by_name.items()):
            if name in lists:
                problem = Problem(Severity.WARNING, "not-an-event", Location(name), {})
            if name not in used_files:
                self._account_for(name, problem, findings)
        return findings

    def _make_bundles(self, inputs: Inputs) -> dict[str, Bundle]:
        """Returns the bundle of each file that is a page of a site, or gives an event."""
        groups = _join_overlapping(
            [inputs.site_files, *(event.origin.files for event in inputs.games.events)]
        )
        folder_name = _without_zip_suffix(self.folder[-1]) if self.folder else ""
        bundle_by_name: dict[str, Bundle] = {}
        for names in groups:
            own_name = PurePosixPath(min(names)).stem if len(names) > 1 else ""
            top_name = (folder_name if len(groups) == 1 else "") or own_name
            digests = {name: self.digests[name] for name in sorted(names)}
            bundle = Bundle(self.folder, digests, safe_file_name(top_name) if top_name else "")
            bundle_by_name |= dict.fromkeys(names, bundle)
        return bundle_by_name

    def _account_for(self, name: str, problem: Problem, findings: Findings) -> None:
        """Records a file that gave no event: as unplayed, as unreadable, or as of no use."""
        path = "/".join([*self.folder, problem.location.file])
        problem = replace(problem, location=Location(path, problem.location.place))
        seems_key = _seems_key(problem)
        is_table = PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES
        may_have_games = seems_key in ("", *_WITH_GAMES) or (seems_key == "unknown" and is_table)
        bundle = Bundle(self.folder, {name: self.digests.get(name, "")})
        if seems_key in _UNPLAYED or problem.code == "starting-rank-alone":
            is_site = seems_key == "site_without_games" and self.folder
            findings.events.append(FoundEvent(bundle, self.folder[-1] if is_site else name, name))
        elif problem.is_error and may_have_games:
            findings.events.append(FoundEvent(bundle, name, name, fault=problem))
        else:
            code = "not-imported" if seems_key else problem.code
            findings.unused_files.append(replace(problem, severity=Severity.WARNING, code=code))


def _with_warnings(events: Iterable[FoundEvent], inputs: Inputs) -> list[FoundEvent]:
    """Gives each event the warnings about its files, such as that a table is cut short."""
    warnings_by_name = defaultdict(list)
    for problem in inputs.problems:
        if problem.severity is Severity.WARNING:
            warnings_by_name[card_name(problem.location.file)].append(problem)
    events_with_warnings = []
    for event in events:
        names = event.bundle.digests_by_name
        warnings = group_by_cause(problem for name in names for problem in warnings_by_name[name])
        events_with_warnings.append(replace(event, warnings=tuple(warnings)))
    return events_with_warnings


def _without_zip_suffix(name: str) -> str:
    return name[: -len(".zip")] if name.lower().endswith(".zip") else name


def _join_overlapping(file_lists: Iterable[Iterable[str]]) -> list[set[str]]:
    """Joins the lists that share a file. A mail's members all count as the mail."""
    group_by_name: dict[str, set[str]] = defaultdict(set)
    for files in file_lists:
        names = set(map(card_name, files))
        group = names.union(*(group_by_name[name] for name in names))
        group_by_name |= dict.fromkeys(group, group)
    return list({id(group): group for group in group_by_name.values()}.values())
