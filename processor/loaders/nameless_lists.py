"""Checks, once all is read, that the lists can be matched with the events' players."""

from collections.abc import Sequence

from processor.model.inputs import Entries, ListFacts, SuppliedList
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Problems


def check_names_are_given(
    lists: Sequence[SuppliedList], entries: Entries, problems: Problems
) -> None:
    """Reports lists of bare IDs, on which a player who comes without an ID could not be found."""
    rated_lists = [
        supplied_list
        for supplied_list in lists
        if any(part.facts.has(ListFacts.rating) and len(part.rows) for part in supplied_list.parts)
    ]
    # Our own report has all the names that there are, and the officer could not add any to it.
    has_names = any(each.carry_over or any(each.players.name) for each in lists)
    if has_names or not rated_lists:
        return
    names = entries.name[(entries.id == "") & (entries.national_id == "")]
    if len(names):
        advice = phrase("list_advice.no_names", name=names[0])
        problems.error("list-without-names", Location(rated_lists[0].file), advice=advice)
