"""Finds the rows that are written just like one that the officer has answered for another event."""

from collections import defaultdict

from processor.model.decisions import Decision, DecisionKind, Person
from processor.resolve.identity.roster import Roster
from processor.text.names.folding import name_key


def find_precedents(roster: Roster) -> dict[int, Decision]:
    """Returns the answer that stands for each such entry, should it come into doubt.

    An answer about one numbered row says nothing of another, and nor do two answers that differ.
    """
    decisions = roster.decisions
    carried = [decision for decision in decisions.in_force if decision.is_carried_over]
    answers_by_row = defaultdict(list)
    for answer in (*carried, *decisions.used.values()):
        is_about_one_event = answer.event and answer.name and not answer.number
        if is_about_one_event and answer.kind in (DecisionKind.IS, DecisionKind.GUEST):
            answers_by_row[_as_written(answer.name, answer.original_person)].append(answer)
    if not answers_by_row:
        return {}

    precedents = {}
    for entry in roster.unidentified_entries():
        person = roster.entry_as_person(entry)
        answers = answers_by_row.get(_as_written(person.name, person), [])
        if len({(answer.kind, decisions.canonical_id(answer.id)) for answer in answers}) == 1:
            precedents[entry] = answers[-1]
    return precedents


def _as_written(name: str, person: Person) -> tuple[object, ...]:
    return name_key(name), person.id, person.birth_year, person.federation
