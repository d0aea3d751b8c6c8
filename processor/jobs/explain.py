"""`explain`: one player's stored calculation, over one report or several."""

from collections.abc import Sequence
from pathlib import Path

from processor.archive.statements import names_by_id, stored_statements
from processor.archive.stored import Stored, is_report
from processor.jobs.reading import reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.document import Document
from processor.loaders.context import Context, noting_faults
from processor.model.decisions import Person
from processor.model.options import Options
from processor.model.problems import refusal
from processor.model.report.statement import PlayerHistory
from processor.text.names import name_key
from processor.text.similarity import NameIndex

_MOST_OFFERED = 10


def explain_player(player: str, paths: Sequence[Path], options: Options) -> PlayerHistory:
    """`player` is an ID, or a name that fits exactly one."""
    reports = _open(paths, reading_context(options))
    found = _find(player, reports)
    return PlayerHistory(found, [stored_statements(stored, found.id) for stored in reports])


def _open(paths: Sequence[Path], context: Context) -> list[Stored]:
    reports = []
    for path in paths:
        source = source_of(path, context)
        with noting_faults(source, context):
            document = Document(source, context)
            if not is_report(document):
                raise refusal("not-a-report", source.where)
            reports.append(Stored(document, context))
    context.problems.stop_on_errors()
    return sorted(reports, key=lambda stored: stored.period)


def _find(player: str, reports: list[Stored]) -> Person:
    known: dict[str, str] = {}
    for stored in reports:
        known |= names_by_id(stored)
    if player.strip() in known:
        return Person(known[player.strip()], player.strip())
    key, ids, index = name_key(player), list(known), NameIndex(list(known.values()))
    exact = index.exact({key})[key]
    near = exact or [row for _, row in index.closest([key]).get(key, [])]
    near = (
        near or [row for row, other in enumerate(index.keys) if set(key.split()) <= set(other.split())][:_MOST_OFFERED]
    )
    candidates = [Person(known[ids[row]], ids[row]) for row in near]
    if len(exact) == 1:
        return candidates[0]
    raise refusal("player-ambiguous" if exact else "player-unknown", name=player, candidates=candidates)
