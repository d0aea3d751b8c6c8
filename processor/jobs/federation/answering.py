"""A month's `answers.csv`: giving answers, undoing them, and keeping them with their files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from processor.archive.decisions import format_decisions_csv
from processor.archive.federation.folder import ANSWERS_FILE
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs, pin_decisions
from processor.jobs.reading import read_decisions_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.context import report_file_errors
from processor.model.decisions import Decision
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import InputSource, Upload
from processor.model.problems import Refusal
from processor.resolve.answers.targets import decision_key
from processor.resolve.decisions import decision_subject
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically


def _is_within(address: str, file: str) -> bool:
    return address == file or address.startswith((f"{file} #", f"{file}/"))


def _is_about(answer: Decision, file: str) -> bool:
    return _is_within(answer.file or answer.event, file) or _is_within(answer.other_copy, file)


def rename_file_in_decision(answer: Decision, before: str, now: str) -> Decision:
    def moved(address: str) -> str:
        return now + address.removeprefix(before) if _is_within(address, before) else address

    opponent = moved(answer.other_copy) or answer.opponent
    return replace(answer, event=moved(answer.event), file=moved(answer.file), opponent=opponent)


def restore_file_decisions(
    federation: Federation, month: MonthFolder, answers: list[Decision], before: str, now: Path
) -> None:
    """Gives the answers about a file again, under the name that it has now."""
    if answers:
        name = now.relative_to(month.path).as_posix()
        add_decisions(
            federation,
            month.period,
            [rename_file_in_decision(answer, before, name) for answer in answers],
        )


def rename_file_in_saved_decisions(
    federation: Federation, month: MonthFolder, before: str, now: str
) -> None:
    """The answers keep their order, since the later of two results holds."""
    _save(
        month,
        [
            rename_file_in_decision(answer, before, now)
            for answer in saved_decisions(federation, month.period)
        ],
    )


def decisions_about_file(federation: Federation, period: Month, file: str) -> list[Decision]:
    with suppress(Refusal):  # a faulty answers.csv is shown as such, and must not stop this
        return [answer for answer in saved_decisions(federation, period) if _is_about(answer, file)]
    return []


def remove_decisions(federation: Federation, month: MonthFolder, answers: list[Decision]) -> None:
    if answers:
        _save(
            month,
            [
                answer
                for answer in saved_decisions(federation, month.period)
                if answer not in answers
            ],
        )


def load_decisions(file: InputSource, federation: Federation) -> list[Decision]:
    context = reader_context_for(federation.reading_options)
    source, found = make_source(file, context), []
    with report_file_errors(source, context):
        found = read_decisions_file(source, context)
    context.problems.stop_on_errors()
    return found


def saved_decisions(federation: Federation, period: Month) -> list[Decision]:
    path = federation.folder.month_dir(period) / ANSWERS_FILE
    return load_decisions(path, federation) if path.is_file() else []


def _is_ours(path: Path) -> bool:
    """The app's own header ends in the format's version, in this release and the one before."""
    header = path.read_bytes().partition(b"\n")[0]
    return bool(re.fullmatch(rb"(\xef\xbb\xbf)?decision,[a-z_,]*\(format \d+\)\r?", header))


def _save(month: MonthFolder, answers: Sequence[Decision]) -> None:
    """A file of that name with more in it than we write is the officer's own, and is kept."""
    path = month.path / ANSWERS_FILE
    if path.is_file() and not _is_ours(path):
        month.remove(ANSWERS_FILE)
    if answers:
        write_atomically(path, format_decisions_csv(answers))
    else:
        path.unlink(missing_ok=True)


def add_decisions(federation: Federation, period: Month, answers: Sequence[Decision]) -> None:
    """Each takes the place of an earlier one about the same thing. They are checked as any decisions file is."""
    dated = [replace(own, period=period) for own in answers]
    try:
        checked = load_decisions(Upload(ANSWERS_FILE, format_decisions_csv(dated)), federation)
    except Refusal as refused:
        raise Refusal(
            *(replace(problem, location=NOWHERE) for problem in refused.problems)
        ) from None
    with federation.edit_month(period) as month:
        new = {decision_subject(answer): answer for answer in checked}
        earlier = [
            answer
            for answer in saved_decisions(federation, period)
            if decision_subject(answer) not in new
        ]
        _save(month, [*earlier, *new.values()])


def pin_and_add_decisions(
    federation: Federation,
    period: Month,
    answers: Sequence[Decision],
    shelved: CachedInputs | None = None,
) -> None:
    """Saves answers from the app, each pinned to what the officer saw. `shelved` may save reading the month."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        add_decisions(federation, period, pin_decisions(federation, period, answers, shelved))


def undo_decision(federation: Federation, period: Month, file: str, key: str) -> bool:
    """Says whether there was such an answer. If it is in a file of the officer's, the others move to ours."""
    with federation.edit_month(period) as month:
        answers = load_decisions(month.files()[file], federation) if file in month.files() else []
        if key not in map(decision_key, answers):
            return False
        others = [own for own in answers if decision_key(own) != key]
        _save(
            month,
            others if file == ANSWERS_FILE else [*saved_decisions(federation, period), *others],
        )
        if file != ANSWERS_FILE:
            month.remove(file)
        return True
