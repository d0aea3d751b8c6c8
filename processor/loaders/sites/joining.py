"""Makes one event of each site, and accounts for all its pages."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from processor.loaders.collector import Collector, EntrantList
from processor.loaders.joining.draft import EventsDraft
from processor.loaders.sites.finder import Site, View, find_sites, read_views
from processor.loaders.sites.grouping import ViewGroup, group_views
from processor.loaders.sites.merging import GroupMerger
from processor.model.inputs import WrittenGames
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric


@dataclass
class SiteFiles:
    """What `companions` needs to know of the sites, to judge their other files."""

    folders: set[PurePosixPath] = field(default_factory=set)
    # The program wrote these whole. In the others, the officer may have saved a few pages.
    whole_folders: set[PurePosixPath] = field(default_factory=set)
    passed_over: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)  # Each bears the error of a site without games.


@dataclass(frozen=True)
class JoinedSites:
    games: WrittenGames
    other_entrant_lists: list[EntrantList]  # These belong to no site.
    files: SiteFiles


def join_sites(collected: Collector, problems: Problems) -> JoinedSites:
    games = collected.build_games()
    sites = find_sites(collected)
    if not sites:
        return JoinedSites(games, collected.entrant_lists, SiteFiles())
    joiner = _SiteJoiner(EventsDraft(games), problems)
    for site in sites:
        joiner.join(site)
    problems.items = joiner.remaining_problems()
    other_entrant_lists = [
        entrant_list
        for entrant_list in collected.entrant_lists
        if entrant_list.event.location.file not in joiner.settled_files
    ]
    return JoinedSites(joiner.draft.finish(problems), other_entrant_lists, joiner.files)


class _SiteJoiner:
    def __init__(self, draft: EventsDraft, problems: Problems) -> None:
        self.draft = draft
        self.files = SiteFiles()
        # The problems of these files are replaced by those in `_site_problems`.
        self.settled_files: set[str] = set()
        self._site_problems = Problems()
        self._all_problems = problems.items
        self._problems_by_file: dict[str, list[Problem]] = defaultdict(list)
        for problem in problems:
            self._problems_by_file[problem.location.file].append(problem)
        self._faulty_events = {
            number for error in problems.errors for number in error.location.events
        }

    def remaining_problems(self) -> list[Problem]:
        other_problems = [
            problem
            for problem in self._all_problems
            if problem.location.file not in self.settled_files
        ]
        return other_problems + self._site_problems.items

    def join(self, site: Site) -> None:
        self.files.folders.add(site.folder)
        views = read_views(site, self.draft, self._faulty_events)
        if all(view.is_pgn for view in views) and self._has_event_elsewhere(site):
            self._pass_over_pages_beside_event(site)
        elif views:
            self._join_views(site, views)
        else:
            self._refuse(site)

    def _join_views(self, site: Site, views: list[View]) -> None:
        groups = group_views(self.draft, site, views)
        page_counts = {group: _count_current_pages(group) for group in groups}
        current_group = max(groups, key=page_counts.__getitem__)
        # Nobody who saves pages from a browser gets Vega's .php copies.
        has_copies = any(file.endswith(".php") for file in site.pages_by_file)
        has_many_pages = page_counts[current_group] >= setting("companions", "site_pages")
        is_whole_site = has_copies or has_many_pages
        for group in groups:
            is_outnumbered = is_whole_site and page_counts[group] < page_counts[current_group]
            if is_outnumbered and all(view.has_vegas_file_name for view in group.views):
                self._set_aside_leftover(group, current_group)
            elif group is current_group or not group.main_view.is_pgn:
                self._merge(site, group)

        self._drop_empty_tables(site, views)
        files_without_games = site.pages_by_file.keys() - {view.file for view in views}
        if is_whole_site:
            self.files.whole_folders.add(site.folder)
        else:
            files_without_games &= {file for group in groups for file in group.files}
        if not any(view.is_crosstable for view in views):
            files_without_games -= self._find_unreadable_rounds(files_without_games)
        self._pass_over(site, files_without_games)

    def _drop_empty_tables(self, site: Site, views: list[View]) -> None:
        """Drops the tables without games that stand in the file of a view."""
        view_files = {view.file for view in views} & self.settled_files
        kept_events = {view.number for view in views}
        for problem in self._site_problems:
            kept_events.update(problem.location.events)
        for number in set(site.event_numbers) - kept_events:
            if self.draft.events[number].location.file in view_files:
                self.draft.drop(number)

    def _has_event_elsewhere(self, site: Site) -> bool:
        """Says whether an export or a PGN file has the games that these pages lack."""
        names = {fold_alphanumeric(page.name) for page in site.pages_by_file.values()}
        return any(
            fold_alphanumeric(event.name) in names
            for event in self.draft.events
            if event.location.file not in site.pages_by_file
        )

    def _pass_over_pages_beside_event(self, site: Site) -> None:
        """The lists of players stay, to be joined to the event like any starting rank."""
        list_files = {entrant_list.event.location.file for entrant_list in site.entrant_lists}
        self._pass_over(site, site.pages_by_file.keys() - list_files)

    def _refuse(self, site: Site) -> None:
        """Says in one message that a site has no games."""
        self._pass_over(site, set(site.pages_by_file))
        file = min(site.pages_by_file, key=lambda file: (PurePosixPath(file).stem != "index", file))
        self.files.passed_over.discard(file)
        self.files.refused.add(file)
        description = phrase("seems.site_without_games")
        self._site_problems.error("no-games", Location(file), seems=description)

    def _find_unreadable_rounds(self, files: set[str]) -> set[str]:
        """Returns the pages that gave no games since something in them could not be read."""
        return {
            file
            for file in files
            for problem in self._problems_by_file[file]
            if problem.is_error and problem.code != "no-games"
        }

    def _pass_over(self, site: Site, files: set[str]) -> None:
        for number in site.event_numbers:
            if self.draft.events[number].location.file in files:
                self.draft.drop(number)
        self.settled_files |= files
        self.files.passed_over |= files

    def _set_aside_leftover(self, group: ViewGroup, current_group: ViewGroup) -> None:
        """Drops the views of an event that the folder was used for before."""
        files = sorted({view.file for view in group.views})
        self.settled_files.update(files)
        for view in group.views:
            self.draft.drop(view.number)
        main_view = current_group.main_view
        location = main_view.event.location.with_events(main_view.number)
        has_results = any(view.result_count for view in group.views)
        report = self._site_problems.warn if has_results else self._site_problems.note
        report("left-over-pages", location, name=group.main_view.event.name, files=files)

    def _merge(self, site: Site, group: ViewGroup) -> None:
        merger = GroupMerger(self.draft, site, group)
        merger.merge()
        for file in sorted({view.file for view in group.views} - self.settled_files):
            self.settled_files.add(file)
            self._site_problems.items += filter(merger.needs_problem, self._problems_by_file[file])
        if merger.entrant_lists:
            # The other lists of players only repeat what is said of the first one's ratings.
            list_problems = self._problems_by_file[merger.entrant_lists[0].event.location.file]
            self._site_problems.items += [
                problem for problem in list_problems if problem.code.startswith("rating-column")
            ]
        elif merger.has_ratings:
            main_view = group.main_view
            location = main_view.event.location.with_events(main_view.number)
            self._site_problems.warn("rating-column-unsure", location)
        merger.report(self._site_problems)


def _count_current_pages(group: ViewGroup) -> int:
    """Counts the event's pages that are written anew each time, such as its standings."""
    round_files = {view.file for view in group.views if not view.is_crosstable}
    files = group.files - round_files
    return len({PurePosixPath(file).stem for file in files})
