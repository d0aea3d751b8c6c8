"""The job behind `explain`, which reads one player's calculation from one report or several."""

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

_MAX_CANDIDATES = 10


def explain_player(id_or_name: str, paths: Sequence[Path], options: Options) -> PlayerHistory:
    """Returns the player's statements, oldest first. A name must fit exactly one player."""
    reports: list[StoredReport] = []
    for path in paths:
        reports += [open_report(report_path, options) for report_path in _report_paths(path)]
    reports.sort(key=lambda report: report.period)

    player = _find_player(_resolve_alias(id_or_name, paths), reports)
    all_ids = [player.id, *read_former_ids(reports[-1], player.id)]
    months = []
    for report in reports:
        names_by_id = read_names_by_id(report)
        ids_in_report = (player_id for player_id in all_ids if player_id in names_by_id)
        months.append(read_statements(report, next(ids_in_report, player.id)))
    return PlayerHistory(player, months)


def _resolve_alias(id_or_name: str, paths: Sequence[Path]) -> str:
    """Returns the ID of the one player who had this name or ID before, or else the text itself.

    Only a federation's folder knows its players' earlier names and IDs, from its register.
    """
    key = loose_name_key(id_or_name)
    matching_ids = set()
    for folder in filter(Path.is_dir, paths):
        for entry in Federation.at(folder).register.values():
            if key in map(loose_name_key, (*entry.aliases, *entry.other_ids)):
                matching_ids.add(entry.id)
    return matching_ids.pop() if len(matching_ids) == 1 else id_or_name


def _report_paths(path: Path) -> list[Path]:
    """Returns the path itself, or for a folder the reports that `replay` or `rate` left in it."""
    if not path.is_dir() or is_report_folder(path):
        return [path]
    csv_folders = sorted(
        child for child in path.iterdir() if child.is_dir() and is_report_folder(child)
    )
    published_reports = list(FederationFolder(path).report_paths().values())
    # Excel's lock files begin with a tilde.
    return published_reports or csv_folders or sorted(path.glob("[!~]*.xlsx")) or [path]


def _find_player(id_or_name: str, reports: list[StoredReport]) -> Person:
    """Returns the player with this ID or name, or refuses with the likeliest candidates."""
    names_by_id: dict[str, str] = {}
    for report in reports:
        names_by_id |= read_names_by_id(report)
    for old_id, new_id in read_merged_ids(reports[-1]).items():
        if new_id in names_by_id:
            names_by_id.pop(old_id, None)
            if id_or_name.strip() == old_id:
                id_or_name = new_id
    player_id = id_or_name.strip()
    if player_id in names_by_id:
        return Person(names_by_id[player_id], player_id)
    return _find_by_name(id_or_name, names_by_id)


def _find_by_name(name: str, names_by_id: dict[str, str]) -> Person:
    ids = list(names_by_id)
    index = NameIndex(list(names_by_id.values()))
    namesake_rows = index.find_namesakes([name])[name]
    candidate_rows = namesake_rows or _rows_of_similar_names(name, index)[:_MAX_CANDIDATES]
    candidates = [Person(names_by_id[ids[row]], ids[row]) for row in candidate_rows]
    if len(namesake_rows) == 1:
        return candidates[0]
    code = "player-ambiguous" if namesake_rows else "player-unknown"
    raise refusal(code, name=name, candidates=candidates)


def _rows_of_similar_names(name: str, index: NameIndex) -> list[int]:
    """Returns the rows of the name's other spellings, or else of names that have all its words."""
    groups = index.find_similar([name])[name]
    if spelling_rows := [row for group in groups for row in group]:
        return spelling_rows
    words = set(loose_name_key(name).split())
    return [row for row, key in enumerate(index.keys) if words <= set(key.split())]
