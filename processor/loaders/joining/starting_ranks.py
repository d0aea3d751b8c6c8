"""A starting rank gives its crosstable the IDs, and whatever else that lacks."""

from collections import defaultdict

from processor.loaders.collector import EntrantList
from processor.loaders.joining.draft import EventsDraft, same_reference, starts_differ, with_details
from processor.loaders.joining.people import counterparts, entrants, fill_in
from processor.model.inputs import Entries, WrittenEvent, WrittenGames
from processor.model.locations import Location
from processor.model.problems import Problems
from processor.text.names import squeezed


def join_starting_ranks(
    games: WrittenGames, ranks: list[EntrantList], problems: Problems
) -> WrittenGames:
    if not ranks:
        return games
    draft = EventsDraft(games)
    unmatched: dict[int, list[tuple[Location, set[int]]]] = defaultdict(list)
    for rank in ranks:
        companions = _companions(rank.event, games.events)
        if not companions:
            problems.warn("starting-rank-alone", rank.event.where, name=rank.event.name)
        for number in companions:
            draft.events[number] = with_details(draft.events[number], rank.event)
            unmatched[number].append((rank.event.where, _fill_in(draft, number, rank)))
    for own in unmatched.values():
        if entries := set.intersection(*(entries for _, entries in own)):
            names = {draft.entries[Entries.name][entry] for entry in entries}
            problems.warn("starting-rank-lacks", own[0][0], names=sorted(names))
    return draft.finished(problems)


def _companions(rank: WrittenEvent, events: list[WrittenEvent]) -> list[int]:
    possible = [
        n
        for n, own in enumerate(events)
        if not own.origin.compiled and same_reference(rank, own) is not False
    ]
    for fits in (
        lambda event: same_reference(rank, event),
        lambda event: (
            rank.named
            and squeezed(event.name) == squeezed(rank.name)
            and not starts_differ(rank, event)
        ),
        lambda event: rank.named and squeezed(event.name) == squeezed(rank.name),
        lambda event: event.where.file == rank.where.file and not (rank.named and event.named),
    ):
        if found := [number for number in possible if fits(events[number])]:
            return found
    return []


def _fill_in(draft: EventsDraft, event: int, rank: EntrantList) -> set[int]:
    """Gives the entries that the starting rank does not single out."""
    ranked = {column: rank.players[column] for column in Entries.columns}
    # Each row is a person, though two be written alike.
    listed = [own for row in range(len(rank.players)) for own in entrants(ranked, [row])]
    playing = entrants(draft.entries, draft.entries_of(event))
    found = counterparts(listed, playing)
    for entrant, other in found.items():
        if rank.has_the_rating:
            draft.entries[Entries.rating][entrant.entries] = other.rating
        fill_in(draft.entries, entrant, ranked, other)
    return {entry for own in playing if own not in found for entry in own.entries}
