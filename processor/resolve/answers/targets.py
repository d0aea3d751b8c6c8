"""Works out which file and which event a decision is about."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import EventOrigin, WrittenEvent
from processor.model.locations import NOWHERE
from processor.model.resolved import Event
from processor.text.digest import short_digest
from processor.text.names.folding import fold_alphanumeric


def event_addresses(events: Sequence[WrittenEvent]) -> list[str]:
    """Returns `league.xlsx` for a file's only event, and `league.xlsx #2` for one of several."""
    total_by_file = Counter(event.location.file for event in events)
    position_by_file: Counter[str] = Counter()
    addresses = []
    for event in events:
        file = event.location.file
        position_by_file[file] += 1
        addresses.append(file if total_by_file[file] == 1 else f"{file} #{position_by_file[file]}")
    return addresses


def file_of_address(address: str) -> str:
    """Returns `league.xlsx` for `league.xlsx #2`."""
    return re.sub(r" #\d+$", "", address)


def lies_in(file: str, part: str) -> bool:
    """Says whether a file is this part of a month, or is inside that folder, zip or mail."""
    return f"{file}/".startswith(f"{part}/")


def _fold_path(path: str) -> str:
    """Returns a path in a form that ignores capitals and the direction of slashes."""
    return path.replace("\\", "/").casefold()


def is_about_whole_file(decision: Decision) -> bool:
    return bool(decision.file) and _fold_path(decision.event) == _fold_path(decision.file)


def distinguishing_file(decision: Decision) -> str:
    """Returns the decision's file, if that tells it from another about the same event name."""
    if decision.kind is DecisionKind.LEAVE_OUT_FILE:
        # Folded as an event's name is, `1.1.pgn` and `11.pgn` would be one.
        return decision.event
    return "" if is_about_whole_file(decision) else decision.file


def decision_key(decision: Decision) -> str:
    """Returns a key that lasts as long as the decision, wherever in its file it stands."""
    return short_digest(replace(decision, location=NOWHERE, file=distinguishing_file(decision)))


def pin_to_file(decision: Decision, files: Collection[str]) -> Decision:
    """Ties a decision to the file whose whole path it gives, if there is just one.

    It then does not apply to a file of the same name in a zip or a folder.
    """
    if decision.file or not decision.event:
        return decision
    loose_matches = [file for file in files if _fold_path(file) == _fold_path(decision.event)]
    exact_matches = [file for file in loose_matches if file == decision.event]
    matches = exact_matches or loose_matches
    return replace(decision, file=matches[0]) if len(matches) == 1 else decision


def files_matching_basename(decision: Decision, files: Collection[str]) -> list[str]:
    """Returns the files that a decision names only by the last part of their paths."""
    if decision.file:
        return []
    basename = _fold_path(decision.event)
    return sorted(file for file in files if _fold_path(PurePosixPath(file).name) == basename)


def applies_to_file(decision: Decision, file: str) -> bool:
    """Says whether a decision is about all of this file, or of the zip or mail that it came in."""
    path = PurePosixPath(file)
    archives = [parent for parent in path.parents if parent.suffix]
    full_paths = [file, *map(str, archives)]
    if decision.file:
        return is_about_whole_file(decision) and decision.file in full_paths
    names = [*full_paths, path.name, path.stem, *(archive.name for archive in archives)]
    return _fold_path(decision.event) in map(_fold_path, names)


def applies_to_event_named(
    decision: Decision, name: str, origin: EventOrigin, address: str
) -> bool:
    """Says whether a decision names an event, by its name, its file or its address.

    A decision that names no event applies to every one.
    """
    if not decision.event or applies_to_file(decision, origin.location.file):
        return True
    if decision.file and decision.file not in origin.files:
        return False
    return decision.event == address or fold_alphanumeric(decision.event) == fold_alphanumeric(name)


def applies_to_event(decision: Decision, event: Event) -> bool:
    return applies_to_event_named(decision, event.name, event.origin, event.address)


def pin_to_event(decision: Decision, events: Sequence[WrittenEvent]) -> Decision:
    """Returns the decision with its event's file and name, so no later event can be taken for it.

    It is returned as it is unless it means exactly one event.
    """
    if not decision.event or decision.file:
        return decision
    addresses = event_addresses(events)
    names = [fold_alphanumeric(event.name) for event in events]
    matches = [number for number, address in enumerate(addresses) if address == decision.event]
    if not matches:
        target_name = fold_alphanumeric(decision.event)
        matches = [number for number, name in enumerate(names) if name == target_name]
    if len(matches) != 1:
        return decision

    number = matches[0]
    return replace(decision, file=events[number].location.file, event=event_labels(events)[number])


def event_labels(events: Sequence[WrittenEvent]) -> list[str]:
    """Returns each event's name if no other in its file has it, and otherwise its address."""
    keys = [(event.location.file, fold_alphanumeric(event.name)) for event in events]
    counts = Counter(keys)
    return [
        event.name if event.has_name and name and counts[file, name] == 1 else address
        for event, (file, name), address in zip(events, keys, event_addresses(events), strict=True)
    ]
