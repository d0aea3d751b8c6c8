"""Reads a recognised file for its events, or for its rating lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from processor.loaders.collector import Collector, FileWithoutGames
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.joining.companions import skip_companion_files
from processor.loaders.joining.coverage import check_rounds, report_events_without_games
from processor.loaders.joining.printed_points import check_points_beside_pairings
from processor.loaders.joining.rounds import join_rounds
from processor.loaders.joining.starting_ranks import join_starting_ranks
from processor.loaders.joining.views import join_event_views
from processor.loaders.lists import rating_list
from processor.loaders.lookalikes import is_prose
from processor.loaders.reader import ContentKind
from processor.loaders.registry import FileContents
from processor.loaders.sites.joining import join_sites
from processor.loaders.tables.section import Section
from processor.model.inputs import SuppliedList, WrittenGames
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problems, refusal


class _UnusedPart(NamedTuple):
    """A sheet, table or whole file that gave no games."""

    location: Location
    description_key: str  # A key under [seems] in the language files.


def read_events(
    contents: FileContents,
    collector: Collector,
    context: ReaderContext,
    is_also_used_elsewhere: bool = False,
) -> None:
    """Collects a file's events. Raises Refusal if it has none, and warns of parts that have none.

    `is_also_used_elsewhere` says that the file's lists and decisions are being used too.
    """
    source = contents.source
    if contents.page:
        collector.pages_by_file[source.name] = contents.page
    unused_parts = [
        _UnusedPart(Location(source.name, sheet), "unknown")
        for sheet in contents.unrecognised_sheets
    ]
    has_events = False
    for part in contents.parts:
        is_companion = part.layout.content_kind in (ContentKind.RATINGS, ContentKind.DECISIONS)
        if is_companion and is_also_used_elsewhere:
            continue
        if not is_companion and part.read(collector, context):
            has_events = True
        else:
            unused_parts.append(_UnusedPart(part.content.location, part.layout.description_key))

    if not has_events:
        file = _describe_file_without_games(contents, unused_parts)
        collector.files_without_games[source.name] = file
        raise source.unusable_error(file.description_key)
    for location, description_key in unused_parts:
        # On a page of pairings, a team with a bye has a header and no boards. The standings may
        # follow the games.
        if contents.page and description_key in ("no_players", "ranking"):
            continue
        description = phrase(f"seems.{description_key}")
        context.problems.warn("sheet-without-games", location, seems=description)


def _describe_file_without_games(
    contents: FileContents, unused_parts: list[_UnusedPart]
) -> FileWithoutGames:
    description_key = unused_parts[-1].description_key if unused_parts else "empty"
    if contents.page and description_key in ("empty", "unknown"):
        description_key = "chess_results_page" if contents.page.references else "web_page"
    elif contents.unrecognised_sheets == [""] and is_prose(contents.source):
        description_key = "note"
    sections = [part.content for part in contents.parts if isinstance(part.content, Section)]
    references = frozenset(
        reference for section in sections for reference in section.details.references
    )
    return FileWithoutGames(description_key, references)


def finish_events(
    collector: Collector, sources: Sequence[Source], problems: Problems
) -> WrittenGames:
    """Once all files are read, joins those that show one event, and reports what is missing."""
    joined_sites = join_sites(collector, problems)
    games = join_rounds(joined_sites.games, problems)
    games = join_event_views(games, problems)
    games = join_starting_ranks(games, joined_sites.other_entrant_lists, problems)
    report_events_without_games(games, problems)
    games = check_rounds(games, problems)
    games = check_points_beside_pairings(games, problems)
    skip_companion_files(sources, games.events, collector, joined_sites.files, problems)
    return games


def read_lists(
    contents: FileContents, month: Month | None, context: ReaderContext
) -> list[SuppliedList]:
    """Returns a file's rating lists. `month` overrules the month that the file gives."""
    source = contents.source
    collector = Collector()
    fallback_parts = [
        replace(part, reader=rating_list)
        for part in contents.parts
        if part.layout.can_be_rating_list
    ]
    for part in contents.parts_of_kind(ContentKind.RATINGS) or fallback_parts:
        part.read(collector, context)
    if not collector.lists:
        raise refusal("not-a-list", source.location)
    for sheet in contents.unrecognised_sheets:
        context.problems.warn("sheet-without-list", Location(source.name, sheet), sheet=sheet)
    return [_override_month(supplied_list, month) for supplied_list in collector.lists]


def _override_month(supplied_list: SuppliedList, month: Month | None) -> SuppliedList:
    parts = [replace(part, month=month or part.month) for part in supplied_list.parts]
    return replace(supplied_list, parts=parts)
