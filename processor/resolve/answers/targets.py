"""Which file and which event an answer is about."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from processor.model.decisions import Decision
from processor.model.inputs import EventOrigin, WrittenEvent
from processor.model.locations import NOWHERE
from processor.model.resolved import Event
from processor.text.digest import short_digest
from processor.text.names.folding import fold_alphanumeric


def event_addresses(events: Sequence[WrittenEvent]) -> list[str]:
    """Returns `league.xlsx` for a file's only event, and `league.xlsx #2` for one of several."""
    in_file = Counter(event.location.file for event in events)
    so_far: Counter[str] = Counter()
    addresses = []
    for event in events:
        file = event.location.file
        so_far[file] += 1
        addresses.append(file if in_file[file] == 1 else f"{file} #{so_far[file]}")
    return addresses


def _spelling(file: str) -> str:
    return file.replace("\\", "/").casefold()


def is_about_whole_file(decision: Decision) -> bool:
    return bool(decision.file) and _spelling(decision.event) == _spelling(decision.file)


def distinguishing_file(decision: Decision) -> str:
    """Returns the answer's file, if that tells it from another answer about the same event name."""
    return "" if is_about_whole_file(decision) else decision.file


def decision_key(decision: Decision) -> str:
    """Returns a key that lasts as long as the answer, wherever in its file it stands."""
    return short_digest(replace(decision, location=NOWHERE, file=distinguishing_file(decision)))


def pin_to_file(decision: Decision, files: Collection[str]) -> Decision:
    """An answer that gives a file's whole name is not about its namesake in a zip or a folder."""
    if decision.file or not decision.event:
        return decision
    named = [file for file in files if _spelling(file) == _spelling(decision.event)]
    exact = [file for file in named if file == decision.event] or named
    return replace(decision, file=exact[0]) if len(exact) == 1 else decision


def files_matching_basename(decision: Decision, files: Collection[str]) -> list[str]:
    """Returns the files that an answer names only by the last part of their paths."""
    if decision.file:
        return []
    wanted = _spelling(decision.event)
    return sorted(file for file in files if _spelling(PurePosixPath(file).name) == wanted)


def applies_to_file(decision: Decision, file: str) -> bool:
    """Says whether the answer is about all of this file, or of the zip or mail that it came in."""
    path = PurePosixPath(file)
    archives = [parent for parent in path.parents if parent.suffix]
    if decision.file:
        return is_about_whole_file(decision) and decision.file in (file, *map(str, archives))
    names = (file, path.name, path.stem, *map(str, archives), *(each.name for each in archives))
    return _spelling(decision.event) in map(_spelling, names)


def applies_to_event_named(
    decision: Decision, name: str, origin: EventOrigin, address: str
) -> bool:
    """An event is named by its name, its file or its address. No name at all means every event."""
    if not decision.event or applies_to_file(decision, origin.location.file):
        return True
    if decision.file and decision.file not in origin.files:
        return False
    return decision.event == address or fold_alphanumeric(decision.event) == fold_alphanumeric(name)


def applies_to_event(decision: Decision, event: Event) -> bool:
    return applies_to_event_named(decision, event.name, event.origin, event.address)


def pin_to_event(decision: Decision, events: Sequence[WrittenEvent]) -> Decision:
    """Returns the answer with its event's file and name, so that no later event can be taken for it.

    It is returned as it is unless it means exactly one event.
    """
    if not decision.event or decision.file:
        return decision
    addressed = list(zip(event_addresses(events), events, strict=True))
    meant = [(address, event) for address, event in addressed if address == decision.event] or [
        (address, event)
        for address, event in addressed
        if fold_alphanumeric(event.name) == fold_alphanumeric(decision.event)
    ]
    if len(meant) != 1:
        return decision
    address, event = meant[0]
    file = event.location.file
    names = [fold_alphanumeric(other.name) for other in events if other.location.file == file]
    has_name = (
        event.has_name
        and fold_alphanumeric(event.name)
        and names.count(fold_alphanumeric(event.name)) == 1
    )
    return replace(decision, file=file, event=event.name if has_name else address)
