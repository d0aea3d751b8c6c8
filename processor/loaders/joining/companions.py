"""Passes over the files without games that only came along with an event.

These companions are such things as a page's pictures, its other views, and the text of a mail.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from processor.loaders.collector import Collector
from processor.loaders.containers.sources import Source
from processor.loaders.joining.event_index import EventIndex
from processor.loaders.sites.joining import SiteFiles
from processor.model.inputs import WrittenEvent
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Severity
from processor.text.names.folding import fold_alphanumeric
from processor.text.vocabulary import load_vocabulary

# The folder that a browser saves beside `page.html`: `page_files`, `page_dosyalar`, `page-Dateien`.
_BROWSER_FOLDER = re.compile(
    r"(.+)[_.-](files|dosyalar|Dateien|archivos|fichiers|arquivos|ficheiros|file|pliki|bestanden)"
)
_SITE_ASSET_SUFFIXES = {
    ".css",
    ".js",
    ".map",
    ".ico",
    ".svg",
    ".woff",
    ".woff2",
    ".ttf",
    ".eot",
    ".otf",
    ".webmanifest",
}
# A site may have these beside its pages: its drawings, and its web server's data.
_SITE_DATA_SUFFIXES = {".json", ".ini", ".png", ".gif", ".webp"}
# These are keys under [seems] in the language files.
_VIEWS_WITHOUT_GAMES = {"ranking", "player_card", "teams"}
# No reader could get games out of these, and they often come with an event.
_ENCLOSURES = [phrase(f"seems.{key}") for key in ("pdf", "document", "picture", "note")]
# A file with one of these problems was recognised as a table of games.
_GAME_TABLE_PROBLEMS = {"missing-column", "column-twice"}


def skip_companion_files(
    sources: Sequence[Source],
    events: list[WrittenEvent],
    collected: Collector,
    site_files: SiteFiles,
    problems: Problems,
) -> None:
    """Replaces the problems of companion files with one note.

    A file that may be an event of its own keeps its error. If it was sent along with an event and
    cannot hold games that we could read, that becomes a warning.
    """
    finder = _CompanionFinder(sources, events, collected, site_files)
    problems_by_file = defaultdict(list)
    for problem in problems:
        problems_by_file[problem.location.file].append(problem)
    companions = site_files.passed_over - finder.used_files
    enclosed_files = set()
    for source in sources:
        file_problems = problems_by_file[source.name]
        has_error = any(problem.is_error for problem in file_problems)
        if source.name in finder.used_files or not has_error or source.name in site_files.refused:
            continue
        if finder.is_companion(source, file_problems):
            companions.add(source.name)
        elif finder.is_enclosure(source, file_problems):
            enclosed_files.add(source.name)

    def soften_if_enclosed(problem: Problem) -> Problem:
        if problem.location.file in enclosed_files and problem.code == "no-games":
            return replace(problem, severity=Severity.WARNING, code="beside-site")
        return problem

    problems.items = [
        soften_if_enclosed(problem)
        for problem in problems
        if problem.location.file not in companions
    ]
    if companions:
        problems.note("companions-passed-over", count=len(companions), names=sorted(companions))
    _report_unused_archives(sources, finder.used_files, problems)


def _report_unused_archives(
    sources: Sequence[Source], used_files: set[str], problems: Problems
) -> None:
    """Reports each archive in which no file is either used or named in a problem."""
    accounted_files = used_files | {problem.location.file for problem in problems}
    archives = {source.archive_name for source in sources if source.archive_name}
    accounted_archives = {
        source.archive_name for source in sources if source.name in accounted_files
    }
    for archive in sorted(archives - accounted_archives):
        problems.error("no-games", Location(archive), seems=phrase("seems.nothing_packed"))


class _CompanionFinder:
    def __init__(
        self,
        sources: Sequence[Source],
        events: list[WrittenEvent],
        collected: Collector,
        site_files: SiteFiles,
    ) -> None:
        self._site_files = site_files
        self._events = events
        self._event_index = EventIndex(events)
        self._pages_by_file = collected.pages_by_file
        self._files_without_games = collected.files_without_games
        entrant_events = [entrant_list.event for entrant_list in collected.entrant_lists]
        self.used_files = {
            file for event in (*events, *entrant_events) for file in event.origin.files
        }
        self._used_archives = {
            source.archive_name for source in sources if source.name in self.used_files
        }
        self._page_stems = {PurePosixPath(file).with_suffix("") for file in self._pages_by_file}
        self._images_of_used_pages: set[str] = set()
        for file, page in self._pages_by_file.items():
            if file in self.used_files:
                self._images_of_used_pages |= page.image_names
        self._used_folders = {PurePosixPath(file).parent for file in self.used_files}

    def is_enclosure(self, source: Source, problems: list[Problem]) -> bool:
        """Says whether the file came in one zip, mail or folder with an event, and is no table.

        The month's own folder and those named for a type hold many events, so they do not count.
        """
        path = PurePosixPath(source.name)
        if path.parent in self._site_files.whole_folders:
            return True
        if not any(problem.details.get("seems") in _ENCLOSURES for problem in problems):
            return False
        if source.archive_name:
            return source.archive_name in self._used_archives
        folder = path.parent
        is_events_folder = bool(folder.name) and not load_vocabulary().rating_type(folder.name)
        return is_events_folder and folder in self._used_folders

    def is_companion(self, source: Source, problems: list[Problem]) -> bool:
        """Says whether a file that gave no games, but these problems, can be passed over."""
        path = PurePosixPath(source.name)
        if self._is_another_view(source.name):
            return True
        if any(problem.code in _GAME_TABLE_PROBLEMS for problem in problems):
            return False
        if source.is_incidental:
            return source.name != source.archive_name or source.archive_name in self._used_archives
        if self._pages_by_file and self._is_page_asset(path):
            return True
        if path.parent in self._site_files.folders and self._is_site_data(path):
            return True
        picture = phrase("seems.picture")
        if not any(problem.details.get("seems") == picture for problem in problems):
            return False
        # A site keeps its flags in a subfolder. A photograph may be of another event.
        is_in_subfolder_of_site = path.parent.parent in self._site_files.folders
        is_in_subfolder_of_site &= not path.parent.suffix and path.parent not in self._used_folders
        return path.name in self._images_of_used_pages or is_in_subfolder_of_site

    def _is_site_data(self, path: PurePosixPath) -> bool:
        page = self._pages_by_file.get(str(path))
        is_menu = page is not None and not page.has_tables
        return is_menu or path.suffix.lower() in _SITE_DATA_SUFFIXES

    def _is_page_asset(self, path: PurePosixPath) -> bool:
        if path.suffix.lower() in _SITE_ASSET_SUFFIXES:
            return True
        return any(map(self._is_saved_with_page, path.parents))

    def _is_saved_with_page(self, folder: PurePosixPath) -> bool:
        match = _BROWSER_FOLDER.fullmatch(folder.name)
        return match is not None and folder.with_name(match[1]) in self._page_stems

    def _is_another_view(self, file: str) -> bool:
        """Says whether the file only shows more of an event that has been read.

        What we cannot make out may be one more round, unless a crosstable has all the rounds.
        """
        page = self._pages_by_file.get(file)
        description_key, references = self._files_without_games.get(file, ("", frozenset()))
        name = ""
        if page:
            references |= page.references
            name = fold_alphanumeric(page.name)

        def is_its_event(event: WrittenEvent) -> bool:
            if references and event.references:
                return bool(references & event.references)
            return bool(name) and fold_alphanumeric(event.name) == name

        like_events = (self._events[number] for number in self._event_index.find(name, references))
        its_events = list(filter(is_its_event, like_events))
        if description_key in _VIEWS_WITHOUT_GAMES:
            return bool(its_events)
        has_crosstable = any(event.origin.is_mirrored for event in its_events)
        return bool(page and page.program) and has_crosstable
