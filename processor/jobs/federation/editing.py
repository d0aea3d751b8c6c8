"""Changes to a month's files. Each is on the disk when it returns, and can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path

from processor.archive.decisions import format_decisions_csv
from processor.archive.federation.arrivals import Arrival, sort_uploads
from processor.archive.federation.folder import ANSWERS_FILE
from processor.archive.federation.month_folder import (
    MonthFolder,
    files_in,
    removed_file_name,
    safe_file_name,
    set_aside,
    unused_path,
)
from processor.jobs.federation.answering import (
    add_decisions,
    decisions_about_file,
    load_decisions,
    remove_decisions,
    rename_file_in_decision,
    rename_file_in_saved_decisions,
    restore_file_decisions,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.loaders.containers.discovery import without_copy_number
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE
from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import Upload
from processor.model.problems import Refusal, refusal
from processor.resources import setting


@dataclass
class UploadResult:
    """What became of the files of one upload."""

    added_files: list[str] = field(default_factory=list)
    # These are the files that the month had already, by their names in its folder.
    duplicate_files: list[str] = field(default_factory=list)
    # Each of these folders is kept under a new name, beside another that has its own.
    renamed_folders: dict[str, str] = field(default_factory=dict)
    restored_decisions: list[Decision] = field(default_factory=list)


def add_files(federation: Federation, period: Month, uploads: Sequence[Upload]) -> UploadResult:
    """Adds uploaded files and folders to a month, except for those whose content it has already.

    Another of the same name is kept beside the first, since two arbiters may both send
    `crosstable.xlsx`. One that was removed, from this month or another, comes back with its
    decisions.
    """
    result = UploadResult()
    arrivals = _check_and_sort(uploads)
    with federation.edit_month(period) as month_folder:
        names_by_size = defaultdict(list)
        for name, path in month_folder.files_and_folders().items():
            names_by_size[None if path.is_dir() else path.stat().st_size].append(name)
        for arrival in arrivals:
            similar_names = names_by_size[None if arrival.is_folder else len(arrival.content)]
            if duplicate_name := _find_same(arrival, month_folder, similar_names):
                result.duplicate_files.append(duplicate_name)
                continue
            target = unused_path(month_folder.path, arrival.name, is_folder=arrival.is_folder)
            if removal := month_folder.find_removed(arrival.is_same_as):
                origin, key = removal
                decisions = _restore_removed_file(federation, origin, key, month_folder, target)
                result.restored_decisions += decisions
            else:
                arrival.write(target)
            result.added_files.append(target.name)
            similar_names.append(target.name)
            if arrival.is_folder and target.name != arrival.name:
                result.renamed_folders[target.name] = arrival.name
        month_folder.record_upload(result.added_files)
    return result


def _check_and_sort(uploads: Sequence[Upload]) -> list[Arrival]:
    for upload in uploads:
        megabytes = len(upload.content) / MEGABYTE
        check_limit("workbook_megabytes", megabytes, Location(safe_file_name(upload.name)))
    arrivals = sort_uploads(uploads)
    if not arrivals:
        raise refusal("nothing-added")
    return arrivals


def _find_same(arrival: Arrival, month_folder: MonthFolder, names: list[str]) -> str | None:
    """Returns the first of the names under which the month has the same content."""
    return next((name for name in names if arrival.is_same_as(month_folder.path / name)), None)


def replace_file(
    federation: Federation, period: Month, name: str, *uploads: Upload
) -> list[Decision]:
    """Replaces a file or folder, and returns the decisions about it that still hold.

    They hold because the new one takes the old one's name.
    """
    arrival, *others = _check_and_sort(uploads)
    with federation.edit_month(period) as month_folder:
        old_path = month_folder.files_and_folders().get(name)
        if not old_path or others or old_path.is_dir() != arrival.is_folder:
            raise refusal("out-of-date")
        decisions = decisions_about_file(federation, period, name)
        if arrival.is_same_as(old_path):
            return decisions

        month_folder.remove(name, format_decisions_csv(decisions) if decisions else b"")
        new_name = old_path.name if arrival.is_folder else old_path.stem + Path(arrival.name).suffix
        new_path = unused_path(old_path.parent, new_name, is_folder=arrival.is_folder)
        arrival.write(new_path)
        new_name = new_path.relative_to(month_folder.path).as_posix()
        month_folder.record_upload([new_name])

        remaining_decisions = _drop_outdated_decisions(federation, month_folder, decisions)
        if remaining_decisions and new_name != name:
            rename_file_in_saved_decisions(federation, month_folder, name, new_name)
        return remaining_decisions


def replace_with_namesake(
    federation: Federation, period: Month, name: str, newer_name: str
) -> list[Decision]:
    """Lets the folder `a (2)` take the place of `a`. Returns the decisions about `a` that hold."""
    with federation.edit_month(period) as month_folder:
        paths = month_folder.files_and_folders()
        is_namesake = name != newer_name and name == without_copy_number(newer_name)
        if not is_namesake or not {name, newer_name} <= paths.keys():
            raise refusal("out-of-date")
        decisions = decisions_about_file(federation, period, name)
        month_folder.remove(name, format_decisions_csv(decisions) if decisions else b"")
        month_folder.move_out(newer_name, paths[name])
        month_folder.record_upload([name])

        remaining_decisions = _drop_outdated_decisions(federation, month_folder, decisions)
        # Saved again, an answer about the newer folder outranks the like one about the older.
        newer_decisions = decisions_about_file(federation, period, newer_name)
        remove_decisions(federation, month_folder, newer_decisions)
        restore_file_decisions(federation, month_folder, newer_decisions, newer_name, paths[name])
        return remaining_decisions


def _drop_outdated_decisions(
    federation: Federation, month_folder: MonthFolder, decisions: list[Decision]
) -> list[Decision]:
    """Removes those of a replaced file's decisions that cannot hold, and returns the others."""
    outdated_decisions = list(filter(_rests_on_content, decisions))
    remove_decisions(federation, month_folder, outdated_decisions)
    return list(filterfalse(_rests_on_content, decisions))


def _rests_on_content(decision: Decision) -> bool:
    """Says whether it is a choice of copy or of code page, which another content makes void."""
    return bool(decision.other_copy) or decision.kind is DecisionKind.CODE_PAGE


def remove_file(
    federation: Federation, period: Month, name: str
) -> tuple[list[Decision], list[Decision]]:
    """Removes a file or folder from a month.

    Returns the decisions that went with it, and those that now stand for them in another copy of
    its event.
    """
    with federation.edit_month(period) as month_folder:
        if name not in month_folder.files_and_folders():
            return [], []
        decisions = decisions_about_file(federation, period, name)
        transferred_decisions = []
        if any(decision.kind in GAME_DECISIONS for decision in decisions):
            with suppress(Refusal):  # A month that cannot be read has no copies.
                checked_month = check_federation_month(federation, period)
                transferred_decisions = checked_month.decisions_for_other_copies(decisions, name)
        # A file's decisions go with it, or they would apply to the next file of that name.
        month_folder.remove(name, format_decisions_csv(decisions) if decisions else b"")
        remove_decisions(federation, month_folder, decisions)
        if transferred_decisions:
            add_decisions(federation, period, transferred_decisions)
        return decisions, transferred_decisions


def move_file(federation: Federation, period: Month, name: str, new_period: Month) -> None:
    """Moves a file or folder to another month, with the decisions about it."""
    with federation.edit_month(period) as origin, federation.edit_month(new_period) as destination:
        decisions = decisions_about_file(federation, period, name)
        is_folder = origin.files_and_folders()[name].is_dir()
        new_path = origin.move_out(name, unused_path(destination.path, name, is_folder=is_folder))
        restore_file_decisions(federation, destination, decisions, name, new_path)
        remove_decisions(federation, origin, decisions)
        # Left behind, a folder with a mistyped year would begin a long run of empty lists.
        is_mistyped = new_period - period >= setting("plausible", "mistyped_year_months")
        is_published = federation.folder.report_path(period).exists()
        if is_mistyped and not origin.files() and not is_published:
            set_aside(federation.folder, origin.path)


def move_into_month(federation: Federation, path: Path, period: Month) -> None:
    """Moves a file, or all that a folder holds, from beside the month folders into one of them."""
    paths_by_name = files_in(path) if path.is_dir() else {path.name: path}
    answers_path = paths_by_name.pop(ANSWERS_FILE, None)
    decisions = load_decisions(answers_path, federation) if answers_path else []
    with federation.edit_month(period) as month_folder:
        decisions_fit_period = all(decision.period in (period, None) for decision in decisions)
        if path.is_dir() and not month_folder.path.exists() and decisions_fit_period:
            # Renaming keeps every byte, in case the month was published from this folder.
            path.rename(month_folder.path)
            return
        for name, old_path in paths_by_name.items():
            new_path = _move_under_free_name(old_path, month_folder, name)
            new_name = new_path.relative_to(month_folder.path).as_posix()
            decisions = [
                rename_file_in_decision(decision, name, new_name) for decision in decisions
            ]
        if decisions:
            add_decisions(federation, period, decisions)
        if path.exists():
            set_aside(federation.folder, path)


def _move_under_free_name(path: Path, destination: MonthFolder, name: str) -> Path:
    """Moves a file into a month as `name`, numbered if that is taken. Returns its new path."""
    target = unused_path(destination.path, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    return path.rename(target)


def restore_file(federation: Federation, period: Month, key: str) -> None:
    """Puts a removed file or folder back in its month, with the decisions about it."""
    with federation.edit_month(period) as month_folder:
        if path := month_folder.removed_files().get(key):
            target = unused_path(month_folder.path, removed_file_name(key), is_folder=path.is_dir())
            _restore_removed_file(federation, month_folder, key, month_folder, target)


def _restore_removed_file(
    federation: Federation, origin: MonthFolder, key: str, destination: MonthFolder, target: Path
) -> list[Decision]:
    """Moves a file that was removed from `origin` to `target`, and returns its decisions."""
    answers_path = origin.removed_answers_path(key)
    decisions = []
    if answers_path.is_file():
        decisions = load_decisions(Upload(ANSWERS_FILE, answers_path.read_bytes()), federation)
    origin.restore(key, target)
    restore_file_decisions(federation, destination, decisions, removed_file_name(key), target)
    return decisions


def present_and_removed_files(
    federation: Federation, period: Month
) -> tuple[dict[str, Path], dict[str, Path]]:
    """Returns a month's files by name, and its removed or replaced files by key."""
    month_folder = MonthFolder(federation.folder, period)
    return month_folder.files(), month_folder.removed_files()
