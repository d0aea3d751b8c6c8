"""Keeps a choice between listed namesakes to the event that it was made for."""

from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import Players
from processor.resolve.identity.evidence import Evidence, evidence_weight
from processor.resolve.identity.roster import Roster
from processor.text.names.folding import strip_title, strip_title_and_club
from processor.text.names.similarity import NameLikeness


def is_of_later_event(roster: Roster, entry: int, decision: Decision) -> bool:
    """Says whether an entry's event is not the one that a carried decision was made for.

    An event of the same name is another if it began after the list that first used the decision.
    """
    context = roster.context
    if decision.since is None or context.options.matches_as_first_published:
        return False
    start = roster.event_of(entry).effective_start(context.period)
    return not decision.event or start >= decision.since.first_day


def names_a_club(name: str) -> bool:
    """Says whether a name comes with a club in brackets, which tells namesakes apart."""
    return strip_title_and_club(name) != strip_title(name)


class NamesakeChoices:
    """Looks again at the carried decisions whose name could be another listed player's."""

    def __init__(self, evidence: Evidence, carried: list[Decision]) -> None:
        self.evidence = evidence
        self.roster = roster = evidence.roster
        self.target_by_decision = {}
        for decision in carried:
            target = roster.player_with_id(roster.decisions.canonical_id(decision.id))
            if decision.kind is DecisionKind.IS and decision.name and target is not None:
                self.target_by_decision[decision] = target
        self.namesakes_by_name = roster.name_index.find_namesakes(
            name
            for decision, target in self.target_by_decision.items()
            for name in (decision.name, roster.player_detail(target, Players.name))
        )

    def _rivals(self, entry: int, decision: Decision) -> list[int]:
        """Returns the listed players who fit the entry's name as well as the target, or better."""
        target = self.target_by_decision[decision]
        rivals = self.namesakes_by_name[decision.name] if decision.event else []
        if self.evidence.weigh(entry, target).name_likeness is not NameLikeness.OTHER:
            target_name = self.roster.player_detail(target, Players.name)
            rivals = [*rivals, *self.namesakes_by_name[target_name]]
        closest = self.evidence.closest_namesakes(entry, sorted(set(rivals) - {target}))
        return list(closest)

    def is_open_again(self, entry: int, decision: Decision) -> bool:
        """Says whether the decision chose between namesakes, and this row does not say which."""
        if decision not in self.target_by_decision or names_a_club(decision.name):
            return False
        entry_id = self.roster.entries.id[entry]
        has_same_id = entry_id and entry_id == decision.original_person.id
        if has_same_id or not is_of_later_event(self.roster, entry, decision):
            return False
        target_fit = self.evidence.weigh(entry, self.target_by_decision[decision])
        to_beat = target_fit.score_without_name - evidence_weight("lead")
        rival_fits = (self.evidence.weigh(entry, rival) for rival in self._rivals(entry, decision))
        return any(fit.score_without_name > to_beat for fit in rival_fits)

    def reopen(self, entry: int, decision: Decision) -> None:
        """Asks again, unless matching by name will weigh the target against the others anyway."""
        target = self.target_by_decision[decision]
        if target not in self.namesakes_by_name[decision.name]:
            self.roster.add_doubt(entry, "namesakes", (target, *self._rivals(entry, decision)))
