"""Files without games that only came along with an event: a page's pictures, its other views, a mail's text."""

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
_OF_A_SITE = {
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
_KNOWN_VIEWS = {"ranking", "player_card", "teams"}
_SEEN_TO_BE_GAMES = {"missing-column", "column-twice"}


def skip_companion_files(
    sources: Sequence[Source], events: list[WrittenEvent], collected: Collector, problems: Problems
) -> None:
    """Their problems give way to one note. A file that may be an event of its own keeps its error."""
    judge = _Judge(sources, events, collected)
    of_file = defaultdict(list)
    for problem in problems:
        of_file[problem.location.file].append(problem)
    idle = [
        own
        for own in sources
        if own.name not in judge.used and any(p.is_error for p in of_file[own.name])
    ]
    passed = {own.name for own in idle if judge.came_along(own, of_file[own.name])}
    beside = {own.name for own in idle if own.name not in passed and judge.is_in_site(own.name)}

    def softened(problem: Problem) -> Problem:
        is_beside = problem.location.file in beside and problem.code == "no-games"
        return (
            replace(problem, severity=Severity.WARNING, code="beside-site")
            if is_beside
            else problem
        )

    problems.items = [softened(own) for own in problems if own.location.file not in passed]
    if passed:
        problems.note("companions-passed-over", count=len(passed), names=sorted(passed))
    told = judge.used | {own.location.file for own in problems}
    for archive in sorted(
        {own.archive_name for own in sources}
        - {""}
        - {own.archive_name for own in sources if own.name in told}
    ):
        problems.error("no-games", Location(archive), seems=phrase("seems.nothing_packed"))


class _Judge:
    def __init__(
        self, sources: Sequence[Source], events: list[WrittenEvent], collected: Collector
    ) -> None:
        self.events, self.pages, self.idle = (
            events,
            collected.pages_by_file,
            collected.files_without_games,
        )
        self.used = {
            file
            for own in (*events, *(own.event for own in collected.entrant_lists))
            for file in own.origin.files
        }
        self.archives_used = {own.archive_name for own in sources if own.name in self.used}
        self.stems = {PurePosixPath(file).with_suffix("") for file in self.pages}
        self.pictures = {
            name
            for file, page in self.pages.items()
            if file in self.used
            for name in page.image_names
        }
        self.sites = self._sites()

    def _sites(self) -> dict[PurePosixPath, str]:
        """The folders that Vega wrote, and that hold no other event; and each one's event."""
        pages = Counter(
            (PurePosixPath(file).parent, fold_alphanumeric(page.name))
            for file, page in self.pages.items()
            if page.program == "Vega"
        )
        return {
            folder: name
            for (folder, name), count in pages.items()
            if count >= setting("companions", "site_pages")
            and {
                fold_alphanumeric(own.name)
                for own in self.events
                if folder in PurePosixPath(own.location.file).parents
            }
            == {name}
        }

    def is_in_site(self, file: str) -> bool:
        return not self.sites.keys().isdisjoint(PurePosixPath(file).parents)

    def came_along(self, source: Source, problems: list[Problem]) -> bool:
        path = PurePosixPath(source.name)
        if self._is_another_view(source.name):
            return True
        if any(own.code in _SEEN_TO_BE_GAMES for own in problems):
            return False
        if source.is_incidental:
            return source.name != source.archive_name or source.archive_name in self.archives_used
        if self.pages and (
            path.suffix.lower() in _OF_A_SITE or any(map(self._is_saved_with_page, path.parents))
        ):
            return True
        is_picture = phrase("seems.picture") in (own.details.get("seems") for own in problems)
        return is_picture and (path.name in self.pictures or self._is_in_folder_of_site(path))

    def _is_in_folder_of_site(self, path: PurePosixPath) -> bool:
        """Such as its flags. A picture right beside the pages may be a photograph of another event."""
        return self.is_in_site(str(path.parent))

    def _is_saved_with_page(self, folder: PurePosixPath) -> bool:
        found = _BROWSER_FOLDER.fullmatch(folder.name)
        return found is not None and folder.with_name(found[1]) in self.stems

    def _is_another_view(self, file: str) -> bool:
        """What we cannot make out may be one more round, unless a crosstable or a whole site has them all."""
        page = self.pages.get(file)
        seems, references = self.idle.get(file, ("", frozenset()))
        references |= page.references if page else frozenset()
        name = fold_alphanumeric(page.name) if page else ""

        def is_its_event(event: WrittenEvent) -> bool:
            if references and event.references:
                return bool(references & event.references)
            return bool(name) and fold_alphanumeric(event.name) == name

        its_events = list(filter(is_its_event, self.events))
        if page and seems and name == self.sites.get(PurePosixPath(file).parent):
            return True
        return any(
            seems in _KNOWN_VIEWS or (page and page.program and event.origin.is_mirrored)
            for event in its_events
        )
