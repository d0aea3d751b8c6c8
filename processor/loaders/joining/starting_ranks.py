"""A starting rank gives its crosstable the IDs, and whatever else that lacks."""

from collections import defaultdict

from processor.loaders.collector import EntrantList
from processor.loaders.joining.draft import (
    EventsDraft,
    merge_event_details,
    references_match,
    start_dates_conflict,
)
from processor.loaders.joining.people import (
    fill_missing_details,
    group_into_entrants,
    match_entrants,
)
from processor.model.inputs import Entries, WrittenEvent, WrittenGames
from processor.model.locations import Location
from processor.model.problems import Problems
from processor.text.names.folding import fold_alphanumeric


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
            problems.warn("starting-rank-alone", rank.event.location, name=rank.event.name)
        for number in companions:
            draft.events[number] = merge_event_details(draft.events[number], rank.event)
            unmatched[number].append((rank.event.location, _fill_in(draft, number, rank)))
    for own in unmatched.values():
        if entries := set.intersection(*(entries for _, entries in own)):
            names = {draft.entries[Entries.name][entry] for entry in entries}
            problems.warn("starting-rank-lacks", own[0][0], names=sorted(names))
    return draft.finish(problems)


def _companions(rank: WrittenEvent, events: list[WrittenEvent]) -> list[int]:
    possible = [
        n
        for n, own in enumerate(events)
        if not own.origin.is_hand_compiled and references_match(rank, own) is not False
    ]
    for fits in (
        lambda event: references_match(rank, event),
        lambda event: (
            rank.has_name
            and fold_alphanumeric(event.name) == fold_alphanumeric(rank.name)
            and not start_dates_conflict(rank, event)
        ),
        lambda event: (
            rank.has_name and fold_alphanumeric(event.name) == fold_alphanumeric(rank.name)
        ),
        lambda event: (
            event.location.file == rank.location.file and not (rank.has_name and event.has_name)
        ),
    ):
        if found := [number for number in possible if fits(events[number])]:
            return found
    return []


def _fill_in(draft: EventsDraft, event: int, rank: EntrantList) -> set[int]:
    """Gives the entries that the starting rank does not single out."""
    ranked = {column: rank.players[column] for column in Entries.columns}
    # Each row is a person, though two be written alike.
    listed = [own for row in range(len(rank.players)) for own in group_into_entrants(ranked, [row])]
    playing = group_into_entrants(draft.entries, draft.entry_rows_of(event))
    found = match_entrants(listed, playing)
    for entrant, other in found.items():
        if rank.has_preferred_rating:
            draft.entries[Entries.rating][entrant.entry_rows] = other.rating
        fill_missing_details(draft.entries, entrant, ranked, other)
    return {entry for own in playing if own not in found for entry in own.entry_rows}
