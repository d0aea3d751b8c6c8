"""A starting rank gives its crosstable the IDs, and whatever else that lacks."""

from processor.loaders.collector import EntrantList
from processor.loaders.joining.draft import (
    EventsDraft,
    merge_event_details,
    references_match,
    start_dates_conflict,
)
from processor.loaders.joining.event_index import EventIndex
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
    """Fills in each event from its starting ranks, and warns of the players who are in none."""
    if not ranks:
        return games
    draft = EventsDraft(games)
    first_location_by_event: dict[int, Location] = {}
    unmatched_rows_by_event: dict[int, set[int]] = {}
    index = EventIndex(games.events)
    for rank in ranks:
        event_numbers = _find_events_of_rank(rank.event, games.events, index)
        if not event_numbers:
            problems.warn("starting-rank-alone", rank.event.location, name=rank.event.name)
        for number in event_numbers:
            draft.events[number] = merge_event_details(draft.events[number], rank.event)
            unmatched_rows = fill_in_players(draft, number, rank)
            if number in unmatched_rows_by_event:
                unmatched_rows_by_event[number] &= unmatched_rows
            else:
                unmatched_rows_by_event[number] = unmatched_rows
                first_location_by_event[number] = rank.event.location
    for number, rows in unmatched_rows_by_event.items():
        if rows:
            names = sorted({draft.entries[Entries.name][row] for row in rows})
            problems.warn("starting-rank-lacks", first_location_by_event[number], names=names)
    return draft.finish(problems)


def _find_events_of_rank(
    rank: WrittenEvent, events: list[WrittenEvent], index: EventIndex
) -> list[int]:
    """Returns the events that a starting rank belongs to, by the best evidence that finds any."""

    def has_same_reference(event: WrittenEvent) -> bool:
        return bool(references_match(rank, event))

    def has_same_name(event: WrittenEvent) -> bool:
        return rank.has_name and fold_alphanumeric(event.name) == fold_alphanumeric(rank.name)

    def has_same_name_and_start(event: WrittenEvent) -> bool:
        return has_same_name(event) and not start_dates_conflict(rank, event)

    def is_in_same_file(event: WrittenEvent) -> bool:
        are_both_named = rank.has_name and event.has_name
        return event.location.file == rank.location.file and not are_both_named

    candidates = [
        number
        for number in index.find_like(rank)
        if not events[number].origin.is_hand_compiled
        and references_match(rank, events[number]) is not False
    ]
    for fits in (has_same_reference, has_same_name_and_start, has_same_name, is_in_same_file):
        if event_numbers := [number for number in candidates if fits(events[number])]:
            return event_numbers
    return []


def fill_in_players(draft: EventsDraft, event: int, rank: EntrantList) -> set[int]:
    """Fills in the event's entries, and returns the rows of those that the rank lacks."""
    rank_entries = {column: rank.players[column] for column in Entries.columns}
    rank_entrants = []
    for row in range(len(rank.players)):
        # Each row is a person, even if two are written alike.
        rank_entrants += group_into_entrants(rank_entries, [row])
    event_entrants = group_into_entrants(draft.entries, draft.entry_rows_of(event))
    matches = match_entrants(rank_entrants, event_entrants)
    for entrant, rank_entrant in matches.items():
        if rank.has_preferred_rating:
            draft.entries[Entries.rating][entrant.entry_rows] = rank_entrant.rating
        fill_missing_details(draft.entries, entrant, rank_entries, rank_entrant)
    unmatched_entrants = [entrant for entrant in event_entrants if entrant not in matches]
    return {row for entrant in unmatched_entrants for row in entrant.entry_rows}
