"""Finds the events that are only stale copies of a fuller one.

It is cautious, since a copy is not brought in at all. Whatever it leaves apart meets the search for
repeated events in its month, which asks.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from processor.jobs.importing.found import FoundEvent, GameResult
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric

# A copy is looked for among the events that have one of its first so many keys.
_SAMPLED_KEYS = 16


def find_originals(
    events: Sequence[FoundEvent], settled_events: Sequence[FoundEvent] = ()
) -> dict[FoundEvent, FoundEvent]:
    """Returns the fullest version of each event that is a copy.

    `settled_events` lie in a month already. They are never copies, but others may be of them.
    """
    originals_by_key: dict[Hashable, list[FoundEvent]] = defaultdict(list)
    original_by_copy = {}
    settled = set(settled_events)
    for event in [*settled_events, *sorted(events, key=_fullest_first)]:
        keys = islice(_search_keys(event), _SAMPLED_KEYS)
        candidates = dict.fromkeys(other for key in keys for other in originals_by_key[key])
        originals = (other for other in candidates if _is_copy(event, other))
        if event not in settled and (original := next(originals, None)):
            original_by_copy[event] = original
            continue
        for key in _search_keys(event):
            originals_by_key[key].append(event)
    return original_by_copy


def _search_keys(event: FoundEvent) -> Iterator[Hashable]:
    """A result recurs over the years, so a small event is compared only with those of its start."""
    is_telling = event.results.total() >= setting("import", "telling_games")
    for result in event.results:
        yield event.span.start, result.sides
        if is_telling:
            yield result


def _fullest_first(event: FoundEvent) -> tuple[object, ...]:
    """A PGN file comes last of equals, since it cannot tell a forfeit from a game."""
    return -event.results.total(), event.is_pgn, not event.span.start, -event.id_count


def _without_rounds(event: FoundEvent) -> Counter[GameResult]:
    results: Counter[GameResult] = Counter()
    for result, count in event.results.items():
        results[result._replace(round="")] += count
    return results


def _is_copy(event: FoundEvent, other: FoundEvent) -> bool:
    # Two views of one folder that disagree are a question for their month.
    if event.bundle == other.bundle or (other.is_pgn and not event.is_pgn):
        return False
    total = event.results.total()
    missing_count = (_without_rounds(event) - _without_rounds(other)).total()
    if missing_count and not _is_superseded(event, other):
        return False
    shared_percent = 100 * (total - missing_count) / total
    if event.span.start and event.span.start == other.span.start:
        if fold_alphanumeric(event.name) == fold_alphanumeric(other.name):
            return shared_percent >= setting("import", "copy_percent")
        if not missing_count and total >= setting("import", "copy_games"):
            return True
    is_telling = total >= setting("import", "telling_games")
    return is_telling and shared_percent >= setting("import", "telling_percent")


def _is_superseded(event: FoundEvent, other: FoundEvent) -> bool:
    """Says whether the other is a later version, with its own word on each game that differs.

    So it is if a result or a name was corrected: one of the two players is in that round there too.
    """
    if other.results.total() <= event.results.total():
        return False
    seats = {(result.round, name) for result in other.results for name, _ in result.sides}
    return all(
        result.round and any((result.round, name) in seats for name, _ in result.sides)
        for result in event.results - other.results
    )
