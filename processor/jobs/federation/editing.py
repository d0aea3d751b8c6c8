"""Changes to a month's files and answers. Each is on the disk when it returns, and can be undone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from processor.archive.decisions import decisions_csv
from processor.archive.federation.folder import ANSWERS
from processor.archive.federation.kept import MonthFolder, files_in, free_path, safe_name
from processor.jobs.federation.opened import Federation
from processor.jobs.federation.status import changed_files, folder_status
from processor.jobs.reading import read_decisions_file, reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE
from processor.loaders.context import noting_faults
from processor.model.decisions import Decision
from processor.model.months import Month
from processor.model.options import Given, Upload
from processor.model.places import NOWHERE, Where
from processor.model.problems import Refusal, refusal
from processor.resolve.decisions import subject_of
from processor.text.digest import digest
from processor.writers.atomic import BRIEF_WAIT, turn_at, write_whole


@contextmanager
def _changing(federation: Federation, period: Month) -> Iterator[MonthFolder]:
    """A published month is first copied, so that the correction can be abandoned."""
    folder = federation.folder
    month = MonthFolder(folder, period)
    with turn_at(folder.path, BRIEF_WAIT):
        if folder.report(period).exists() and not changed_files(folder, period, month.files()):
            month.keep_as_published()
        yield month


def add_files(federation: Federation, period: Month, uploads: Sequence[Upload]) -> tuple[list[str], list[str]]:
    """Gives the names under which they were added, and those of the files that were there already.

    Another file of the same name is kept beside the first: two arbiters may both send `crosstable.xlsx`.
    """
    added, there = [], []
    for upload in uploads:
        check_limit("workbook_megabytes", len(upload.content) / MEGABYTE, Where(safe_name(upload.name)))
    with _changing(federation, period) as month:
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
    return added, there


def replace_file(federation: Federation, period: Month, name: str, upload: Upload) -> list[Decision]:
    """The new one takes the old one's name, so that the answers about it still hold. Gives those."""
    check_limit("workbook_megabytes", len(upload.content) / MEGABYTE, Where(safe_name(upload.name)))
    with _changing(federation, period) as month:
        if not (old := month.files().get(name)):
            raise refusal("out-of-date")
        answers = _answers_about(federation, period, name)
        if old.read_bytes() != upload.content:
            remove_file(federation, period, name)
            write_whole(new := free_path(old.parent, old.stem + Path(safe_name(upload.name)).suffix), upload.content)
            _answer_again(federation, month, answers, name, new)
        return answers


def _answer_again(federation: Federation, month: MonthFolder, answers: list[Decision], before: str, now: Path) -> None:
    """About a file that may have another name by now."""
    if answers:
        name = now.relative_to(month.path).as_posix()
        add_answers(
            federation, month.period, [replace(own, event=name + own.event.removeprefix(before)) for own in answers]
        )


def _answers_about(federation: Federation, period: Month, file: str) -> list[Decision]:
    with suppress(Refusal):  # a faulty answers.csv is shown as such, and must not stop this
        within = (f"{file} #", f"{file}/")
        return [own for own in own_answers(federation, period) if own.event == file or own.event.startswith(within)]
    return []


def remove_file(federation: Federation, period: Month, name: str) -> None:
    """Its answers go with it, or they would apply to the next file of that name."""
    with _changing(federation, period) as month:
        if name in month.files():
            its_own = _answers_about(federation, period, name)
            month.remove(name, decisions_csv(its_own) if its_own else b"")
            if its_own:
                _save(month, [own for own in own_answers(federation, period) if own not in its_own])


def restore_file(federation: Federation, period: Month, key: str) -> None:
    with _changing(federation, period) as month:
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


def _save(month: MonthFolder, answers: Sequence[Decision]) -> None:
    """A file of that name with more in it than we write is the officer's own, and is kept."""
    path, header = month.path / ANSWERS, decisions_csv([])
    if path.is_file() and not path.read_bytes().startswith(header):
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
    with _changing(federation, period) as month:
        _save(month, list({subject_of(own): own for own in (*own_answers(federation, period), *checked)}.values()))


def answer_key(decision: Decision) -> str:
    """The same for as long as the answer is, wherever in its file it stands."""
    return digest(replace(decision, where=NOWHERE))


def undo_answer(federation: Federation, period: Month, file: str, key: str) -> None:
    """If it is in a decisions file of the officer's, that file's other answers move to ours."""
    with _changing(federation, period) as month:
        answers = _decisions_in(month.files()[file], federation) if file in month.files() else []
        if key not in map(answer_key, answers):
            return
        others = [own for own in answers if answer_key(own) != key]
        _save(month, others if file == ANSWERS else [*own_answers(federation, period), *others])
        if file != ANSWERS:
            month.remove(file)


def can_abandon(federation: Federation, period: Month) -> bool:
    """Not if the files were first changed outside the app."""
    kept = MonthFolder(federation.folder, period).as_published
    return kept.is_dir() and not changed_files(federation.folder, period, files_in(kept))


def abandon_corrections(federation: Federation) -> list[Month]:
    """Gives the months whose files were put back."""
    with turn_at(federation.folder.path, BRIEF_WAIT):
        months = [month for month in folder_status(federation.folder.path).changed if can_abandon(federation, month)]
        for month in months:
            MonthFolder(federation.folder, month).back_to_published()
        return months


def month_files(federation: Federation, period: Month) -> tuple[dict[str, Path], dict[str, Path]]:
    """By name, those in its folder; and by key, those that were removed or replaced."""
    month = MonthFolder(federation.folder, period)
    return month.files(), month.removed()
