"""Recognises the folders that a pairing program wrote, and the views of games in them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from processor.loaders.collector import Collector, EntrantList, Ranking, SavedPage
from processor.loaders.joining.draft import EventsDraft
from processor.loaders.joining.people import Entrant, group_into_entrants
from processor.model.arrays import NO_ROW
from processor.model.codes import GameStatus
from processor.model.inputs import Pairings, SourceFormat, WrittenEvent
from processor.resources import setting

_SEVILLA = "Sevilla"
_PROGRAMS_WITH_SITES = ("Vega", _SEVILLA)
# Vega writes over its pages of games under these names, and never deletes one.
_VEGAS_PAGE_NAME = re.compile(r"pairs\d+|schedule|(sorted)?crosstable(score)?")


@dataclass(frozen=True, eq=False)
class View:
    """One table of games in a site: a crosstable, a round's pairings or a round's PGN."""

    number: int  # This is its event's number in the draft.
    event: WrittenEvent
    entrants: list[Entrant]
    game_rows: list[int]
    rounds: frozenset[str]  # It has pairings in these.
    # A grid has no rounds, and Sevilla's crosstable also counts the evenings that have no number.
    has_own_rounds: bool
    result_count: int
    is_faulty: bool

    @property
    def file(self) -> str:
        return self.event.location.file

    @property
    def is_crosstable(self) -> bool:
        return self.event.origin.is_mirrored

    @property
    def is_pgn(self) -> bool:
        return self.event.origin.source_format is SourceFormat.PGN

    @property
    def witness(self) -> str:
        """Returns the name that it votes under. A page's .html and .php copies have one vote."""
        return "PGN" if self.is_pgn else PurePosixPath(self.file).stem

    @property
    def has_vegas_file_name(self) -> bool:
        """Says whether Vega may have left it from an earlier use of the folder."""
        stem = PurePosixPath(self.file).stem
        if self.is_pgn:
            return len(self.rounds) == 1 and stem.endswith(min(self.rounds) or "?")
        return bool(_VEGAS_PAGE_NAME.fullmatch(stem))


@dataclass(frozen=True)
class Site:
    """A folder with one program's pages, and the PGN files beside them."""

    folder: PurePosixPath
    pages_by_file: dict[str, SavedPage]
    event_numbers: list[int]  # These were read from its files, and may have no games.
    entrant_lists: list[EntrantList]
    rankings: list[Ranking]


def find_sites(collected: Collector) -> list[Site]:
    pages_by_folder: dict[PurePosixPath, dict[str, SavedPage]] = defaultdict(dict)
    for file, page in collected.pages_by_file.items():
        if page.program in _PROGRAMS_WITH_SITES:
            pages_by_folder[PurePosixPath(file).parent][file] = page
    site_by_folder = {
        folder: Site(folder, pages_by_file, [], [], [])
        for folder, pages_by_file in pages_by_folder.items()
        if len(pages_by_file) >= setting("companions", "site_pages")
    }
    site_by_page = {file: site for site in site_by_folder.values() for file in site.pages_by_file}
    for number, event in enumerate(collected.events):
        site = site_by_page.get(event.location.file)
        if event.origin.source_format is SourceFormat.PGN:
            site = site_by_folder.get(PurePosixPath(event.location.file).parent)
        if site:
            site.event_numbers.append(number)
    for entrant_list in collected.entrant_lists:
        if site := site_by_page.get(entrant_list.event.location.file):
            site.entrant_lists.append(entrant_list)
    for ranking in collected.rankings:
        if site := site_by_page.get(ranking.file):
            site.rankings.append(ranking)
    return list(site_by_folder.values())


def read_views(site: Site, draft: EventsDraft, faulty_events: set[int]) -> list[View]:
    """Returns the site's tables that have games, the most trusted first."""
    pairings = draft.pairings
    views = []
    for number in site.event_numbers:
        rows = draft.game_rows_of(number)
        paired_rows = [row for row in rows if pairings[Pairings.black][row] != NO_ROW]
        if not paired_rows:
            continue
        has_result = pairings[Pairings.status][paired_rows] != GameStatus.UNFINISHED
        event = draft.events[number]
        rounds = frozenset(pairings[Pairings.round][paired_rows])
        page = site.pages_by_file.get(event.location.file)
        is_sevillas_crosstable = event.origin.is_mirrored and page and page.program == _SEVILLA
        view = View(
            number=number,
            event=event,
            entrants=group_into_entrants(draft.entries, draft.entry_rows_of(number)),
            game_rows=rows,
            rounds=rounds,
            has_own_rounds="" not in rounds and not is_sevillas_crosstable,
            result_count=int(has_result.sum()),
            is_faulty=number in faulty_events,
        )
        views.append(view)
    return sorted(views, key=_most_trusted_first)


def _most_trusted_first(view: View) -> tuple[object, ...]:
    """A crosstable is written anew each time, and only a page tells a forfeit from a game.

    Rounds keep the order of their files, so that the event stays under one file as it goes on.
    """
    is_sound_crosstable = view.is_crosstable and not view.is_faulty
    fullness = view.result_count if view.is_crosstable else 0
    return not is_sound_crosstable, view.is_pgn, view.is_crosstable, -fullness, view.file
