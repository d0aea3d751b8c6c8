"""Hides a player or a guest in one step, or shows them again."""

from collections.abc import Iterable, Sequence

from processor.jobs.federation.federation import Federation
from processor.jobs.register.editing import Timing, editing_register
from processor.jobs.register.people import KnownPerson
from processor.model.problems import refusal


def hidden_people(federation: Federation, people: Iterable[KnownPerson]) -> list[KnownPerson]:
    return [
        person
        for person in people
        if person.details.hidden or federation.hiding.has_any(person.details.id)
    ]


def change_hiding(
    federation: Federation, people: Sequence[KnownPerson], player_id: str, is_hidden: bool
) -> str:
    """Saves the change, which holds for every list, and returns the person's name."""
    details = next((person.details for person in people if person.details.id == player_id), None)
    if not details:
        # The player was merged into another after the page was shown.
        raise refusal("out-of-date")
    with editing_register(federation, Timing()) as editor:
        editor.edit(details, {"hidden": "yes" if is_hidden else ""})
    return details.name or details.id
