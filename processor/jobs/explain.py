"""`explain`: one player's stored calculation, over one report or several."""

from collections.abc import Sequence
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.archive.statements import (
    read_former_ids,
    read_merged_ids,
    read_names_by_id,
    read_statements,
)
from processor.archive.stored_report import StoredReport, is_report_folder
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import open_report
from processor.model.decisions import Person
from processor.model.options import Options
from processor.model.problems import refusal
from processor.model.report.statement import PlayerHistory
from processor.text.names.index import NameIndex
from processor.text.names.similarity import loose_name_key

_MOST_OFFERED = 10


def explain_player(player: str, paths: Sequence[Path], options: Options) -> PlayerHistory:
    """`player` is an ID, or a name that fits exactly one."""
    opened = (open_report(path, options) for given in paths for path in _reports_in(given))
    reports = sorted(opened, key=lambda stored: stored.period)
    found = _find(_by_register(player, paths), reports)
    earlier_ids = read_former_ids(reports[-1], found.id)
    months = []
    for stored in reports:
        known = read_names_by_id(stored)
        months.append(
            read_statements(
                stored, next((own for own in (found.id, *earlier_ids) if own in known), found.id)
            )
        )
    return PlayerHistory(found, months)


def _by_register(player: str, paths: Sequence[Path]) -> str:
    """A federation's folder also knows its players' earlier names and IDs."""
    rows = (own for path in paths if path.is_dir() for own in Federation.at(path).register.values())
    meant = {
        own.id
        for own in rows
        if loose_name_key(player) in map(loose_name_key, (*own.aliases, *own.other_ids))
    }
    return meant.pop() if len(meant) == 1 else player


def _reports_in(path: Path) -> list[Path]:
    """A folder stands for the reports in it, as replay or rate names them."""
    if not path.is_dir() or is_report_folder(path):
        return [path]
    inner = sorted(own for own in path.iterdir() if own.is_dir() and is_report_folder(own))
    return (
        list(FederationFolder(path).report_paths().values())
        or inner
        or sorted(path.glob("[!~]*.xlsx"))
        or [path]
    )


def _find(player: str, reports: list[StoredReport]) -> Person:
    known: dict[str, str] = {}
    for stored in reports:
        known |= read_names_by_id(stored)
    for old, new in read_merged_ids(reports[-1]).items():
        if new in known:
            known.pop(old, None)
            player = new if player.strip() == old else player
    if player.strip() in known:
        return Person(known[player.strip()], player.strip())
    ids, index = list(known), NameIndex(list(known.values()))
    exact = index.find_namesakes([player])[player]
    near = (
        exact
        or [row for group in index.find_similar([player])[player] for row in group][:_MOST_OFFERED]
    )
    words = set(loose_name_key(player).split())
    near = (
        near
        or [row for row, key in enumerate(index.keys) if words <= set(key.split())][:_MOST_OFFERED]
    )
    candidates = [Person(known[ids[row]], ids[row]) for row in near]
    if len(exact) == 1:
        return candidates[0]
    raise refusal(
        "player-ambiguous" if exact else "player-unknown", name=player, candidates=candidates
    )
