"""Finds the newcomers of one month who may be one person under two spellings."""

from collections.abc import Iterator

from processor.model.arrays import Array
from processor.model.decisions import DecisionKind
from processor.resolve.identity.attendance import Attendance
from processor.resolve.identity.evidence import CandidateFit, Evidence
from processor.text.names.folding import name_key
from processor.text.names.index import NameIndex
from processor.text.names.similarity import share_only_one_name

_MAX_NEWCOMERS_COMPARED_PER_NAME = 3


def find_similar_newcomers(
    evidence: Evidence, first_entries: Array
) -> Iterator[tuple[int, list[CandidateFit]]]:
    """Yields the entry of each newcomer who may be another, with those others, the best first.

    `first_entries` has an entry for each newcomer. Of two spellings, the shorter is asked about.
    Whoever has been asked about, or declared new, is not offered for anybody else.
    """
    roster = evidence.roster
    names = roster.entries.name
    players = roster.player_of_entry
    entries: list[int] = first_entries.tolist()
    open_entries = [
        entry for entry in entries if not roster.entry_ids[entry] and not roster.is_decided[entry]
    ]
    open_entries.sort(key=lambda entry: (-len(names[entry]), names[entry]))
    # This index gives positions in `first_entries`.
    candidates_by_name = NameIndex(names[first_entries]).find_candidates(names[open_entries])
    new_player_decisions = roster.decisions.of_kind(DecisionKind.NEW_PLAYER)
    declared_names = {name_key(decision.name) for decision in new_player_decisions}
    attendance = Attendance(roster)

    not_offered = set(open_entries)
    for entry in open_entries:
        similar_entries: set[int] = set()
        for namesakes in candidates_by_name[names[entry]]:
            positions = namesakes.players[:_MAX_NEWCOMERS_COMPARED_PER_NAME]
            offered_entries = {entries[position] for position in positions} - not_offered
            if offered_entries and namesakes.is_similar_to(names[entry]):
                similar_entries |= offered_entries
        fits = [
            evidence.weigh(entry, int(players[other]))
            for other in similar_entries
            if name_key(names[other]) not in declared_names
            and not share_only_one_name(names[entry], names[other])
            and not attendance.is_someone_else(
                int(players[other]), attendance.entries_of(int(players[entry]))
            )
        ]
        if likely_fits := [fit for fit in fits if fit.score > 0 and not fit.conflicts]:
            yield entry, evidence.rank(likely_fits)
        else:
            not_offered.remove(entry)
