"""Changes to a month's files and answers. Each is on the disk when it returns, and can be undone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from processor.archive.decisions import decisions_csv
from processor.archive.federation.folder import ANSWERS
from processor.archive.federation.kept import MonthFolder, files_in, free_path, safe_name, set_aside
from processor.jobs.federation.desk import Shelved, pinned_answers, work_month
from processor.jobs.federation.opened import Federation
from processor.jobs.reading import read_decisions_file, reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE
from processor.loaders.context import noting_faults
from processor.model.decisions import ABOUT_A_GAME, IS_IT_A_REPEAT, Decision
from processor.model.months import Month
from processor.model.options import Given, Upload
from processor.model.places import NOWHERE, Where
from processor.model.problems import Refusal, refusal
from processor.resolve.answers.targets import answer_key
from processor.resolve.decisions import subject_of
from processor.resources import setting
from processor.writers.atomic import BRIEF_WAIT, turn_at, write_whole


@contextmanager
def changing(federation: Federation, period: Month) -> Iterator[MonthFolder]:
    """A published month is first copied, so that the correction can be abandoned."""
    folder = federation.folder
    month = MonthFolder(folder, period)
    with turn_at(folder.path, BRIEF_WAIT):
        if (record := federation.record(period)) and record.files == federation.month_digests(period):
            month.keep_as_published()
        yield month


def add_files(federation: Federation, period: Month, uploads: Sequence[Upload]) -> tuple[list[str], list[str]]:
    """Gives the names under which they were added, and those of the files that were there already.

    Another file of the same name is kept beside the first: two arbiters may both send `crosstable.xlsx`.
    """
    added, there = [], []
    for upload in uploads:
        check_limit("workbook_megabytes", len(upload.content) / MEGABYTE, Where(safe_name(upload.name)))
    with changing(federation, period) as month:
        by_size = defaultdict(list)
        for name, path in month.files().items():
            by_size[path.stat().st_size].append((name, path))
        for upload in uploads:
            same_size = by_size[len(upload.content)]
            if twin := next((name for name, path in same_size if path.read_bytes() == upload.content), None):
                there.append(twin)
                continue
            write_whole(target := free_path(month.path, safe_name(upload.name)), upload.content)
            added.append(target.name)
            same_size.append((target.name, target))
        month.note_arrival(added)
    return added, there


def replace_file(federation: Federation, period: Month, name: str, upload: Upload) -> list[Decision]:
    """The new one takes the old one's name, so that the answers about it still hold. Gives those."""
    check_limit("workbook_megabytes", len(upload.content) / MEGABYTE, Where(safe_name(upload.name)))
    with changing(federation, period) as month:
        if not (old := month.files().get(name)):
            raise refusal("out-of-date")
        answers = _answers_about(federation, period, name)
        if old.read_bytes() != upload.content:
            # Which of two copies is right was said of the old content.
            answers = [answer for answer in answers if not _other_copy(answer)]
            _take_out(federation, month, name)
            write_whole(new := free_path(old.parent, old.stem + Path(safe_name(upload.name)).suffix), upload.content)
            month.note_arrival([new.relative_to(month.path).as_posix()])
            _answer_again(federation, month, answers, name, new)
        return answers


def _is_within(address: str, file: str) -> bool:
    return address == file or address.startswith((f"{file} #", f"{file}/"))


def _is_about(answer: Decision, file: str) -> bool:
    return _is_within(answer.file or answer.event, file) or _is_within(_other_copy(answer), file)


def _other_copy(answer: Decision) -> str:
    return answer.opponent if answer.kind in IS_IT_A_REPEAT else ""


def _renamed(answer: Decision, before: str, now: str) -> Decision:
    def moved(address: str) -> str:
        return now + address.removeprefix(before) if _is_within(address, before) else address

    opponent = moved(_other_copy(answer)) or answer.opponent
    return replace(answer, event=moved(answer.event), file=moved(answer.file), opponent=opponent)


def _answer_again(federation: Federation, month: MonthFolder, answers: list[Decision], before: str, now: Path) -> None:
    """Gives the answers about a file again, under the name that it has now."""
    if answers:
        name = now.relative_to(month.path).as_posix()
        add_answers(federation, month.period, [_renamed(answer, before, name) for answer in answers])


def _answers_about(federation: Federation, period: Month, file: str) -> list[Decision]:
    with suppress(Refusal):  # a faulty answers.csv is shown as such, and must not stop this
        return [answer for answer in own_answers(federation, period) if _is_about(answer, file)]
    return []


def _forget_answers(federation: Federation, month: MonthFolder, answers: list[Decision]) -> None:
    if answers:
        _save(month, [answer for answer in own_answers(federation, month.period) if answer not in answers])


def remove_file(federation: Federation, period: Month, name: str) -> tuple[list[Decision], list[Decision]]:
    """Returns the answers that went with it, and those that now stand for them in another copy of its event."""
    with changing(federation, period) as month:
        if name not in month.files():
            return [], []
        answers = _answers_about(federation, period, name)
        handed_on = []
        if any(answer.kind in ABOUT_A_GAME for answer in answers):
            with suppress(Refusal):  # a month that cannot be read has no copies
                handed_on = work_month(federation, period).for_other_copies(answers, name)
        _take_out(federation, month, name)
        if handed_on:
            add_answers(federation, period, handed_on)
        return answers, handed_on


def _take_out(federation: Federation, month: MonthFolder, name: str) -> None:
    """A file's answers go with it, or they would apply to the next file of that name."""
    answers = _answers_about(federation, month.period, name)
    month.remove(name, decisions_csv(answers) if answers else b"")
    _forget_answers(federation, month, answers)


def move_file(federation: Federation, period: Month, name: str, wanted: Month) -> None:
    """Moves a file to another month, with the answers about it."""
    with changing(federation, period) as month, changing(federation, wanted) as target:
        answers = _answers_about(federation, period, name)
        moved = _take_in(target, month.files()[name], name)
        _answer_again(federation, target, answers, name, moved)
        _forget_answers(federation, month, answers)
        # Left behind, a folder with a mistyped year would begin a long run of empty lists.
        is_mistyped = wanted - period >= setting("plausible", "stale_months")
        if is_mistyped and not month.files() and not federation.folder.report(period).exists():
            set_aside(federation.folder, month.path)


def move_into_month(federation: Federation, path: Path, wanted: Month) -> None:
    """Moves a file, or all that a folder holds, from beside the month folders into one of them."""
    files = files_in(path) if path.is_dir() else {path.name: path}
    answers_file = files.pop(ANSWERS, None)
    answers = _decisions_in(answers_file, federation) if answers_file else []
    with changing(federation, wanted) as month:
        if path.is_dir() and not month.path.exists() and all(answer.period in (wanted, None) for answer in answers):
            path.rename(month.path)  # to the byte, in case the month was published from it
            return
        for name, file in files.items():
            now = _take_in(month, file, name).relative_to(month.path).as_posix()
            answers = [_renamed(answer, name, now) for answer in answers]
        if answers:
            add_answers(federation, wanted, answers)
        if path.exists():
            set_aside(federation.folder, path)


def _take_in(month: MonthFolder, file: Path, name: str) -> Path:
    target = free_path(month.path, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    return file.rename(target)


def restore_file(federation: Federation, period: Month, key: str) -> None:
    with changing(federation, period) as month:
        if key not in month.removed():
            return
        path = month.answers_of_removed(key)
        answers = _decisions_in(Upload(ANSWERS, path.read_bytes()), federation) if path.is_file() else []
        _answer_again(federation, month, answers, key.partition("/")[2], month.restore(key))


def _decisions_in(file: Given, federation: Federation) -> list[Decision]:
    context = reading_context(federation.given)
    source, found = source_of(file, context), []
    with noting_faults(source, context):
        found = read_decisions_file(source, context)
    context.problems.stop_on_errors()
    return found


def own_answers(federation: Federation, period: Month) -> list[Decision]:
    path = federation.folder.events(period) / ANSWERS
    return _decisions_in(path, federation) if path.is_file() else []


def _is_ours(path: Path) -> bool:
    """The app's own header ends in the format's version, in this release and the one before."""
    header = path.read_bytes().partition(b"\n")[0]
    return bool(re.fullmatch(rb"(\xef\xbb\xbf)?decision,[a-z_,]*\(format \d+\)\r?", header))


def _save(month: MonthFolder, answers: Sequence[Decision]) -> None:
    """A file of that name with more in it than we write is the officer's own, and is kept."""
    path = month.path / ANSWERS
    if path.is_file() and not _is_ours(path):
        month.remove(ANSWERS)
    if answers:
        write_whole(path, decisions_csv(answers))
    else:
        path.unlink(missing_ok=True)


def add_answers(federation: Federation, period: Month, answers: Sequence[Decision]) -> None:
    """Each takes the place of an earlier one about the same thing. They are checked as any decisions file is."""
    dated = [replace(own, period=period) for own in answers]
    try:
        checked = _decisions_in(Upload(ANSWERS, decisions_csv(dated)), federation)
    except Refusal as refused:
        raise Refusal(*(replace(problem, where=NOWHERE) for problem in refused.problems)) from None
    with changing(federation, period) as month:
        new = {subject_of(answer): answer for answer in checked}
        earlier = [answer for answer in own_answers(federation, period) if subject_of(answer) not in new]
        _save(month, [*earlier, *new.values()])


def give_answers(
    federation: Federation, period: Month, answers: Sequence[Decision], shelved: Shelved | None = None
) -> None:
    """Saves answers from the app, each pinned to what the officer saw. `shelved` may save reading the month."""
    with turn_at(federation.folder.path, BRIEF_WAIT):
        add_answers(federation, period, pinned_answers(federation, period, answers, shelved))


def undo_answer(federation: Federation, period: Month, file: str, key: str) -> bool:
    """Says whether there was such an answer. If it is in a file of the officer's, the others move to ours."""
    with changing(federation, period) as month:
        answers = _decisions_in(month.files()[file], federation) if file in month.files() else []
        if key not in map(answer_key, answers):
            return False
        others = [own for own in answers if answer_key(own) != key]
        _save(month, others if file == ANSWERS else [*own_answers(federation, period), *others])
        if file != ANSWERS:
            month.remove(file)
        return True


def month_files(federation: Federation, period: Month) -> tuple[dict[str, Path], dict[str, Path]]:
    """By name, those in its folder; and by key, those that were removed or replaced."""
    month = MonthFolder(federation.folder, period)
    return month.files(), month.removed()
