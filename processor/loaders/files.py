"""A recognised file, read for its events or for its lists."""

from dataclasses import replace

import numpy as np

from processor.loaders.collector import Collector
from processor.loaders.context import Context
from processor.loaders.events.joining import join_rounds, join_starting_ranks
from processor.loaders.lists import rating_list
from processor.loaders.reader import Holds
from processor.loaders.registry import Contents
from processor.model.arrays import NOBODY
from processor.model.inputs import SuppliedList, WrittenGames
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import Problems, refusal


def read_events(contents: Contents, into: Collector, context: Context, also_given: bool = False) -> None:
    """`also_given` says that the file's lists and decisions are being used too."""
    source = contents.source
    idle = [(Where(source.name, sheet), "unknown") for sheet in contents.other_sheets]
    unread = 0
    for part in contents.parts:
        companion = part.layout.holds in (Holds.RATINGS, Holds.DECISIONS)
        if companion and also_given:
            unread += 1
        elif companion or not part.read(into, context):
            idle.append((part.piece.where, part.layout.seems))
    if len(idle) + unread == len(contents.parts) + len(contents.other_sheets):
        raise source.not_usable(idle[-1][1] if idle else "empty")
    for where, seems in idle:
        context.problems.warn("sheet-without-games", where, seems=phrase(f"seems.{seems}"))


def finish_events(collected: Collector, problems: Problems) -> WrittenGames:
    games = join_starting_ranks(join_rounds(collected.games(), problems), collected.entrants, problems)
    _name_events_without_games(games, problems)
    return games


def _name_events_without_games(games: WrittenGames, problems: Problems) -> None:
    """A table of players before its first round, for instance."""
    paired = set(np.unique(games.pairings.event[games.pairings.black != NOBODY]).tolist())
    explained = {games.events[number].where.file for number in paired}
    faulty = {problem.where.file for problem in problems.errors}
    for number, event in enumerate(games.events):
        if number not in paired and event.where.file not in faulty and not event.origin.compiled:
            where, seems = event.where.within(number), phrase("seems.no_results")
            if event.where.file in explained:
                problems.warn("sheet-without-games", where, seems=seems)
            else:
                problems.error("no-games", where, seems=seems)


def read_lists(contents: Contents, month: Month | None, context: Context) -> list[SuppliedList]:
    """`month` overrules the file's own."""
    source, into = contents.source, Collector()
    makeshift = [replace(part, reader=rating_list) for part in contents.parts if part.layout.serves_as_list]
    for part in contents.holding(Holds.RATINGS) or makeshift:
        part.read(into, context)
    if not into.lists:
        raise refusal("not-a-list", source.where)
    for sheet in contents.other_sheets:
        context.problems.warn("sheet-without-list", Where(source.name, sheet), sheet=sheet)
    return [
        replace(supplied, parts=[replace(part, month=month or part.month) for part in supplied.parts])
        for supplied in into.lists
    ]
