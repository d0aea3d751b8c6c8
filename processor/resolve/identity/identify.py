"""Who is who: by decision, by ID, and then by name."""

from dataclasses import dataclass

from processor.model.resolved import Field
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resolve.identity.by_decision import ByDecision
from processor.resolve.identity.by_id import by_id, one_id_one_seat
from processor.resolve.identity.by_name import ByName
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.roster import Roster
from processor.resolve.lists import Known


@dataclass(frozen=True)
class Identified:
    field: Field  # a row in doubt stands in it as a guest
    roster: Roster
    evidence: Evidence


def identify(schedule: Schedule, known: Known, context: MonthContext) -> Identified:
    roster = Roster(schedule, known, context)
    evidence = Evidence(roster)
    decided = ByDecision(roster, evidence)
    decided.apply()
    one_id_one_seat(roster)
    by_id(roster, evidence)
    ByName(roster, evidence).apply()
    decided.finish()
    return Identified(roster.field(), roster, evidence)
