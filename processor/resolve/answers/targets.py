"""Which file and which event an answer is about."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from processor.model.decisions import Decision
from processor.model.inputs import EventOrigin, WrittenEvent
from processor.model.locations import NOWHERE
from processor.model.resolved import Event
from processor.text.digest import digest
from processor.text.names import squeezed


def event_addresses(events: Sequence[WrittenEvent]) -> list[str]:
    """Returns `league.xlsx` for a file's only event, and `league.xlsx #2` for one of several."""
    in_file = Counter(event.where.file for event in events)
    so_far: Counter[str] = Counter()
    addresses = []
    for event in events:
        file = event.where.file
        so_far[file] += 1
        addresses.append(file if in_file[file] == 1 else f"{file} #{so_far[file]}")
    return addresses


def _spelling(file: str) -> str:
    return file.replace("\\", "/").casefold()


def is_about_whole_file(decision: Decision) -> bool:
    return bool(decision.file) and _spelling(decision.event) == _spelling(decision.file)


def narrowing_file(decision: Decision) -> str:
    """Returns the answer's file, if that tells it from another answer about the same event name."""
    return "" if is_about_whole_file(decision) else decision.file


def answer_key(decision: Decision) -> str:
    """Returns a key that lasts as long as the answer, wherever in its file it stands."""
    return digest(replace(decision, where=NOWHERE, file=narrowing_file(decision)))


def with_exact_file(decision: Decision, files: Collection[str]) -> Decision:
    """An answer that gives a file's whole name is not about its namesake in a zip or a folder."""
    if decision.file or not decision.event:
        return decision
    named = [file for file in files if _spelling(file) == _spelling(decision.event)]
    exact = [file for file in named if file == decision.event] or named
    return replace(decision, file=exact[0]) if len(exact) == 1 else decision


def namesake_files(decision: Decision, files: Collection[str]) -> list[str]:
    """Returns the files that an answer names only by the last part of their paths."""
    if decision.file:
        return []
    wanted = _spelling(decision.event)
    return sorted(file for file in files if _spelling(PurePosixPath(file).name) == wanted)


def names_file(decision: Decision, file: str) -> bool:
    """Says whether the answer is about all of this file, or of the zip or mail that it came in."""
    path = PurePosixPath(file)
    archives = [parent for parent in path.parents if parent.suffix]
    if decision.file:
        return is_about_whole_file(decision) and decision.file in (file, *map(str, archives))
    names = (file, path.name, path.stem, *map(str, archives), *(each.name for each in archives))
    return _spelling(decision.event) in map(_spelling, names)


def means_event(decision: Decision, name: str, origin: EventOrigin, address: str) -> bool:
    """An event is named by its name, its file or its address. No name at all means every event."""
    if not decision.event or names_file(decision, origin.where.file):
        return True
    if decision.file and decision.file not in origin.files:
        return False
    return decision.event == address or squeezed(decision.event) == squeezed(name)


def names_event(decision: Decision, event: Event) -> bool:
    return means_event(decision, event.name, event.origin, event.address)


def pinned_to_event(decision: Decision, events: Sequence[WrittenEvent]) -> Decision:
    """Returns the answer with its event's file and name, so that no later event can be taken for it.

    It is returned as it is unless it means exactly one event.
    """
    if not decision.event or decision.file:
        return decision
    addressed = list(zip(event_addresses(events), events, strict=True))
    meant = [(address, event) for address, event in addressed if address == decision.event] or [
        (address, event)
        for address, event in addressed
        if squeezed(event.name) == squeezed(decision.event)
    ]
    if len(meant) != 1:
        return decision
    address, event = meant[0]
    file = event.where.file
    names = [squeezed(other.name) for other in events if other.where.file == file]
    has_name = event.named and squeezed(event.name) and names.count(squeezed(event.name)) == 1
    return replace(decision, file=file, event=event.name if has_name else address)
