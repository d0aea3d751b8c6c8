"""Works out who is who: first by decision, then by ID, and then by name."""

from dataclasses import dataclass

from processor.model.resolved import IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resolve.identity.by_decision import DecisionMatcher
from processor.resolve.identity.by_id import check_duplicate_ids, match_by_id
from processor.resolve.identity.by_name import NameMatcher
from processor.resolve.identity.doubts.re_entries import ReEntryMatcher
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.roster import Roster
from processor.resolve.lists import MergedLists


@dataclass(frozen=True)
class Identification:
    """The identified players, with what is needed to ask about the entries that are in doubt."""

    identified: IdentifiedPlayers  # An entry that is in doubt stands in it as a guest.
    roster: Roster
    evidence: Evidence


def identify_players(
    schedule: Schedule, merged_lists: MergedLists, context: MonthContext
) -> Identification:
    roster = Roster(schedule, merged_lists, context)
    evidence = Evidence(roster)
    decision_matcher = DecisionMatcher(roster, evidence)
    decision_matcher.match_entries()
    re_entry_matcher = ReEntryMatcher(roster, schedule.games)
    re_entry_matcher.set_other_rows_aside()
    check_duplicate_ids(roster)
    match_by_id(roster, evidence)
    NameMatcher(roster, evidence).match_entries()
    decision_matcher.match_deferred_entries()
    re_entry_matcher.match_other_rows()
    return Identification(roster.to_identified_players(), roster, evidence)
