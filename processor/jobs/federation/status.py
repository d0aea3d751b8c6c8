"""`status`: which months are published, which are open, and which have changed since."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from processor.archive.federation.content import recorded_inputs
from processor.archive.federation.folder import FederationFolder, report_name
from processor.archive.federation.kept import MonthFolder
from processor.jobs.reading import open_report
from processor.loaders.containers.sources import Source, checksum
from processor.model.federation import FolderStatus
from processor.model.inputs import Role
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal

Stamp = tuple[Path, int, int]


def stamp_of(path: Path) -> Stamp:
    """Changes whenever the file does."""
    facts = path.stat()
    return path, facts.st_size, facts.st_mtime_ns


@lru_cache(1 << 15)
def _checksum(stamp: Stamp) -> str:
    return checksum([Source("", stamp[0])])


@dataclass(frozen=True)
class _Record:
    inputs: dict[str, tuple[Role, str]]
    figures: str
    follows: str


@lru_cache(1 << 9)
def _record(report: Stamp) -> _Record | None:
    try:
        stored = open_report(report[0], Options())
        return _Record(recorded_inputs(stored), stored.figures, stored.follows)
    except Refusal:
        return None


def _rests_on_another(folder: FederationFolder, period: Month, record: _Record) -> bool:
    """The list before it has been made again without it, or a correction was cut off."""
    previous = folder.report(period.previous)
    before = _record(stamp_of(previous)) if record.follows and previous.is_file() else None
    return before is not None and before.figures != record.follows


def _is_lost(folder: FederationFolder, name: str, then: str) -> bool:
    """An opening list. A folder without settings may have been given one from elsewhere."""
    if not folder.settings.exists() or (folder.path / name).exists():
        return False
    return not any(path.is_dir() or _checksum(stamp_of(path)) == then for path in folder.loose_files())


def folder_status(path: Path) -> FolderStatus:
    folder = FederationFolder(path)
    months = folder.months()
    published = [month for month in months if folder.report(month).exists()]
    changed = {month: changed_files(folder, month, MonthFolder(folder, month).files()) for month in published}
    return FolderStatus(
        published=published,
        open=[month for month in months if month not in published],
        changed={month: files for month, files in changed.items() if files},
    )


def changed_files(folder: FederationFolder, period: Month, files: dict[str, Path]) -> list[str]:
    """Those that are not as the published report records them: altered, added or gone."""
    record = _record(stamp_of(folder.report(period)))
    if record is None:
        return [report_name(period)]
    is_first = period == folder.month_folders()[0]
    expected = {}
    for name, (role, then) in record.inputs.items():
        if role in (Role.RULES, Role.VOCABULARY) or name == report_name(period.previous):
            continue
        if is_first and role is Role.LIST and name not in files:
            if (folder.path / name).is_file():
                files = files | {name: folder.path / name}
            elif not _is_lost(folder, name, then):
                continue
        expected[name] = then
    now = {name: _checksum(stamp_of(path)) for name, path in files.items()}
    differing = [name for name in sorted(now.keys() | expected.keys()) if now.get(name) != expected.get(name)]
    # A report among the events is passed over, and so is on no record.
    differing = [name for name in differing if name in expected or _record(stamp_of(files[name])) is None]
    return [report_name(period.previous), *differing] if _rests_on_another(folder, period, record) else differing
