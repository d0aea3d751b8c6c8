"""Changes to a month's files. Each is on the disk when it returns, and can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from processor.archive.decisions import format_decisions_csv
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
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE
from processor.model.decisions import GAME_DECISIONS, Decision
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import Upload
from processor.model.problems import Refusal, refusal
from processor.resources import setting
from processor.writers.atomic import write_atomically


@dataclass
class UploadResult:
    added_files: list[str] = field(default_factory=list)
    duplicate_files: list[str] = field(default_factory=list)
    restored_decisions: list[Decision] = field(default_factory=list)


def add_files(federation: Federation, period: Month, uploads: Sequence[Upload]) -> UploadResult:
    """Another file of the same name is kept beside the first: two arbiters may both send `crosstable.xlsx`.

    A file that was removed, from this month or another, comes back with its answers.
    """
    arrival = UploadResult()
    for upload in uploads:
        check_limit(
            "workbook_megabytes",
            len(upload.content) / MEGABYTE,
            Location(safe_file_name(upload.name)),
        )
    with federation.edit_month(period) as month:
        by_size = defaultdict(list)
        for name, path in month.files().items():
            by_size[path.stat().st_size].append((name, path))
        for upload in uploads:
            same_size = by_size[len(upload.content)]
            if twin := next(
                (name for name, path in same_size if path.read_bytes() == upload.content), None
            ):
                arrival.duplicate_files.append(twin)
                continue
            target = unused_path(month.path, safe_file_name(upload.name))
            if removed := month.find_removed(upload.content):
                arrival.restored_decisions += _bring_back(federation, *removed, month, target)
            else:
                write_atomically(target, upload.content)
            arrival.added_files.append(target.name)
            same_size.append((target.name, target))
        month.record_upload(arrival.added_files)
    return arrival


def replace_file(
    federation: Federation, period: Month, name: str, upload: Upload
) -> list[Decision]:
    """The new one takes the old one's name, so that the answers about it still hold. Gives those."""
    check_limit(
        "workbook_megabytes", len(upload.content) / MEGABYTE, Location(safe_file_name(upload.name))
    )
    with federation.edit_month(period) as month:
        if not (old := month.files().get(name)):
            raise refusal("out-of-date")
        answers = decisions_about_file(federation, period, name)
        if old.read_bytes() != upload.content:
            month.remove(name, format_decisions_csv(answers) if answers else b"")
            write_atomically(
                new := unused_path(old.parent, old.stem + Path(safe_file_name(upload.name)).suffix),
                upload.content,
            )
            new_name = new.relative_to(month.path).as_posix()
            month.record_upload([new_name])
            # Which of two copies is right was said of the old content.
            remove_decisions(federation, month, [answer for answer in answers if answer.other_copy])
            answers = [answer for answer in answers if not answer.other_copy]
            if answers and new_name != name:
                rename_file_in_saved_decisions(federation, month, name, new_name)
        return answers


def remove_file(
    federation: Federation, period: Month, name: str
) -> tuple[list[Decision], list[Decision]]:
    """Returns the answers that went with it, and those that now stand for them in another copy of its event."""
    with federation.edit_month(period) as month:
        if name not in month.files():
            return [], []
        answers = decisions_about_file(federation, period, name)
        handed_on = []
        if any(answer.kind in GAME_DECISIONS for answer in answers):
            with suppress(Refusal):  # a month that cannot be read has no copies
                handed_on = check_federation_month(federation, period).decisions_for_other_copies(
                    answers, name
                )
        # A file's answers go with it, or they would apply to the next file of that name.
        month.remove(name, format_decisions_csv(answers) if answers else b"")
        remove_decisions(federation, month, answers)
        if handed_on:
            add_decisions(federation, period, handed_on)
        return answers, handed_on


def move_file(federation: Federation, period: Month, name: str, wanted: Month) -> None:
    """Moves a file to another month, with the answers about it."""
    with federation.edit_month(period) as month, federation.edit_month(wanted) as target:
        answers = decisions_about_file(federation, period, name)
        moved = _take_in(target, month.files()[name], name)
        restore_file_decisions(federation, target, answers, name, moved)
        remove_decisions(federation, month, answers)
        # Left behind, a folder with a mistyped year would begin a long run of empty lists.
        is_mistyped = wanted - period >= setting("plausible", "stale_months")
        if is_mistyped and not month.files() and not federation.folder.report_path(period).exists():
            set_aside(federation.folder, month.path)


def move_into_month(federation: Federation, path: Path, wanted: Month) -> None:
    """Moves a file, or all that a folder holds, from beside the month folders into one of them."""
    files = files_in(path) if path.is_dir() else {path.name: path}
    answers_file = files.pop(ANSWERS_FILE, None)
    answers = load_decisions(answers_file, federation) if answers_file else []
    with federation.edit_month(wanted) as month:
        if (
            path.is_dir()
            and not month.path.exists()
            and all(answer.period in (wanted, None) for answer in answers)
        ):
            path.rename(month.path)  # to the byte, in case the month was published from it
            return
        for name, file in files.items():
            now = _take_in(month, file, name).relative_to(month.path).as_posix()
            answers = [rename_file_in_decision(answer, name, now) for answer in answers]
        if answers:
            add_decisions(federation, wanted, answers)
        if path.exists():
            set_aside(federation.folder, path)


def _take_in(month: MonthFolder, file: Path, name: str) -> Path:
    target = unused_path(month.path, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    return file.rename(target)


def restore_file(federation: Federation, period: Month, key: str) -> None:
    with federation.edit_month(period) as month:
        if key in month.removed_files():
            _bring_back(
                federation, month, key, month, unused_path(month.path, removed_file_name(key))
            )


def _bring_back(
    federation: Federation, origin: MonthFolder, key: str, month: MonthFolder, target: Path
) -> list[Decision]:
    """Moves a removed file to `target`, and returns the answers that came with it."""
    path = origin.removed_answers_path(key)
    answers = (
        load_decisions(Upload(ANSWERS_FILE, path.read_bytes()), federation)
        if path.is_file()
        else []
    )
    origin.restore(key, target)
    restore_file_decisions(federation, month, answers, removed_file_name(key), target)
    return answers


def present_and_removed_files(
    federation: Federation, period: Month
) -> tuple[dict[str, Path], dict[str, Path]]:
    """By name, those in its folder; and by key, those that were removed or replaced."""
    month = MonthFolder(federation.folder, period)
    return month.files(), month.removed_files()
