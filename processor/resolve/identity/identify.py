"""Who is who: by decision, by ID, and then by name."""

from dataclasses import dataclass

from processor.model.resolved import IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resolve.identity.by_decision import DecisionMatcher
from processor.resolve.identity.by_id import by_id, one_id_one_seat
from processor.resolve.identity.by_name import NameMatcher
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.roster import Roster
from processor.resolve.lists import MergedLists


@dataclass(frozen=True)
class Identification:
    field: IdentifiedPlayers  # a row in doubt stands in it as a guest
    roster: Roster
    evidence: Evidence


def identify(schedule: Schedule, known: MergedLists, context: MonthContext) -> Identification:
    roster = Roster(schedule, known, context)
    evidence = Evidence(roster)
    decided = DecisionMatcher(roster, evidence)
    decided.apply()
    one_id_one_seat(roster)
    by_id(roster, evidence)
    NameMatcher(roster, evidence).apply()
    decided.finish()
    return Identification(roster.field(), roster, evidence)
