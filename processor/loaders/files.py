"""A recognised file, read for its events or for its lists."""

from collections.abc import Sequence
from dataclasses import replace

from processor.loaders.collector import Collector
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.joining.companions import skip_companion_files
from processor.loaders.joining.coverage import report_events_without_games, report_partial_events
from processor.loaders.joining.rounds import join_rounds
from processor.loaders.joining.starting_ranks import join_starting_ranks
from processor.loaders.joining.views import join_event_views
from processor.loaders.lists import rating_list
from processor.loaders.reader import ContentKind
from processor.loaders.registry import FileContents
from processor.loaders.tables.section import Section
from processor.model.inputs import SuppliedList, WrittenGames
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problems, refusal


def read_events(
    contents: FileContents,
    into: Collector,
    context: ReaderContext,
    is_also_used_elsewhere: bool = False,
) -> None:
    """`also_given` says that the file's lists and decisions are being used too."""
    source = contents.source
    idle = [(Location(source.name, sheet), "unknown") for sheet in contents.unrecognised_sheets]
    unread = 0
    if contents.page:
        into.pages_by_file[source.name] = contents.page
    for part in contents.parts:
        companion = part.layout.content_kind in (ContentKind.RATINGS, ContentKind.DECISIONS)
        if companion and is_also_used_elsewhere:
            unread += 1
        elif companion or not part.read(into, context):
            idle.append((part.content.location, part.layout.description_key))
    if len(idle) + unread == len(contents.parts) + len(contents.unrecognised_sheets):
        seems = idle[-1][1] if idle else "empty"
        if contents.page and seems in ("empty", "unknown"):
            seems = "chess_results_page" if contents.page.references else "web_page"
        tables = [part.content for part in contents.parts if isinstance(part.content, Section)]
        into.files_without_games[source.name] = (
            seems,
            frozenset(own for table in tables for own in table.details.references),
        )
        raise source.unusable_error(seems)
    # On a page of team pairings, a team with a bye has a header and no boards.
    for where, seems in [own for own in idle if not (contents.page and own[1] == "no_players")]:
        context.problems.warn("sheet-without-games", where, seems=phrase(f"seems.{seems}"))


def finish_events(
    collected: Collector, sources: Sequence[Source], problems: Problems
) -> WrittenGames:
    games = join_event_views(join_rounds(collected.build_games(), problems), problems)
    games = join_starting_ranks(games, collected.entrant_lists, problems)
    report_events_without_games(games, problems)
    report_partial_events(games, problems)
    skip_companion_files(sources, games.events, collected, problems)
    return games


def read_lists(
    contents: FileContents, month: Month | None, context: ReaderContext
) -> list[SuppliedList]:
    """`month` overrules the file's own."""
    source, into = contents.source, Collector()
    makeshift = [
        replace(part, reader=rating_list)
        for part in contents.parts
        if part.layout.can_be_rating_list
    ]
    for part in contents.parts_of_kind(ContentKind.RATINGS) or makeshift:
        part.read(into, context)
    if not into.lists:
        raise refusal("not-a-list", source.location)
    for sheet in contents.unrecognised_sheets:
        context.problems.warn("sheet-without-list", Location(source.name, sheet), sheet=sheet)
    return [
        replace(
            supplied, parts=[replace(part, month=month or part.month) for part in supplied.parts]
        )
        for supplied in into.lists
    ]
