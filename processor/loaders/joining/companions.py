"""Passes over the files without games that only came along with an event.

These companions are such things as a page's pictures, its other views, and the text of a mail.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from processor.loaders.collector import Collector
from processor.loaders.containers.sources import Source
from processor.model.inputs import WrittenEvent
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Severity
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric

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
# These are keys under [seems] in the language files.
_VIEWS_WITHOUT_GAMES = {"ranking", "player_card", "teams"}
# A file with one of these problems was recognised as a table of games.
_GAME_TABLE_PROBLEMS = {"missing-column", "column-twice"}


def skip_companion_files(
    sources: Sequence[Source], events: list[WrittenEvent], collected: Collector, problems: Problems
) -> None:
    """Replaces the problems of companion files with one note.

    A file that may be an event of its own keeps its error.
    """
    finder = _CompanionFinder(sources, events, collected)
    problems_by_file = defaultdict(list)
    for problem in problems:
        problems_by_file[problem.location.file].append(problem)
    companions = set()
    files_in_sites = set()
    for source in sources:
        file_problems = problems_by_file[source.name]
        has_error = any(problem.is_error for problem in file_problems)
        if source.name in finder.used_files or not has_error:
            continue
        if finder.is_companion(source, file_problems):
            companions.add(source.name)
        elif finder.is_in_site(source.name):
            files_in_sites.add(source.name)

    def soften_if_in_site(problem: Problem) -> Problem:
        if problem.location.file in files_in_sites and problem.code == "no-games":
            return replace(problem, severity=Severity.WARNING, code="beside-site")
        return problem

    problems.items = [
        soften_if_in_site(problem)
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
        self, sources: Sequence[Source], events: list[WrittenEvent], collected: Collector
    ) -> None:
        self._events = events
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
        self._event_name_by_site = self._find_sites()

    def _find_sites(self) -> dict[PurePosixPath, str]:
        """Returns the folded event name of each folder that Vega wrote, if it holds no other."""
        page_counts = Counter(
            (PurePosixPath(file).parent, fold_alphanumeric(page.name))
            for file, page in self._pages_by_file.items()
            if page.program == "Vega"
        )
        least_pages = setting("companions", "site_pages")
        return {
            folder: name
            for (folder, name), page_count in page_counts.items()
            if page_count >= least_pages and self._event_names_under(folder) == {name}
        }

    def _event_names_under(self, folder: PurePosixPath) -> set[str]:
        return {
            fold_alphanumeric(event.name)
            for event in self._events
            if folder in PurePosixPath(event.location.file).parents
        }

    def is_in_site(self, file: str) -> bool:
        return any(folder in self._event_name_by_site for folder in PurePosixPath(file).parents)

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
        picture = phrase("seems.picture")
        if not any(problem.details.get("seems") == picture for problem in problems):
            return False
        # A site keeps its flags in a subfolder. A picture right beside the pages may be a
        # photograph of another event.
        is_in_subfolder_of_site = self.is_in_site(str(path.parent))
        return path.name in self._images_of_used_pages or is_in_subfolder_of_site

    def _is_page_asset(self, path: PurePosixPath) -> bool:
        if path.suffix.lower() in _SITE_ASSET_SUFFIXES:
            return True
        return any(map(self._is_saved_with_page, path.parents))

    def _is_saved_with_page(self, folder: PurePosixPath) -> bool:
        match = _BROWSER_FOLDER.fullmatch(folder.name)
        return match is not None and folder.with_name(match[1]) in self._page_stems

    def _is_another_view(self, file: str) -> bool:
        """Says whether the file only shows more of an event that has been read.

        What we cannot make out may be one more round, unless a crosstable or a whole site has all
        the rounds.
        """
        page = self._pages_by_file.get(file)
        description_key, references = self._files_without_games.get(file, ("", frozenset()))
        name = ""
        if page:
            references |= page.references
            name = fold_alphanumeric(page.name)
            site_name = self._event_name_by_site.get(PurePosixPath(file).parent)
            if description_key and name == site_name:
                return True

        def is_its_event(event: WrittenEvent) -> bool:
            if references and event.references:
                return bool(references & event.references)
            return bool(name) and fold_alphanumeric(event.name) == name

        its_events = [event for event in self._events if is_its_event(event)]
        if description_key in _VIEWS_WITHOUT_GAMES:
            return bool(its_events)
        has_crosstable = any(event.origin.is_mirrored for event in its_events)
        return bool(page and page.program) and has_crosstable
