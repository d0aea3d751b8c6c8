"""A month's `answers.csv`: giving answers, undoing them, and keeping them with their files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from processor.archive.decisions import decisions_csv
from processor.archive.federation.folder import ANSWERS
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs, pinned_answers
from processor.jobs.reading import read_decisions_file, reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.context import noting_faults
from processor.model.decisions import Decision
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import Given, Upload
from processor.model.problems import Refusal
from processor.resolve.answers.targets import answer_key
from processor.resolve.decisions import subject_of
from processor.writers.atomic import BRIEF_WAIT, turn_at, write_whole


def _is_within(address: str, file: str) -> bool:
    return address == file or address.startswith((f"{file} #", f"{file}/"))


def _is_about(answer: Decision, file: str) -> bool:
    return _is_within(answer.file or answer.event, file) or _is_within(answer.other_copy, file)


def with_file_renamed(answer: Decision, before: str, now: str) -> Decision:
    def moved(address: str) -> str:
        return now + address.removeprefix(before) if _is_within(address, before) else address

    opponent = moved(answer.other_copy) or answer.opponent
    return replace(answer, event=moved(answer.event), file=moved(answer.file), opponent=opponent)


def answer_again(
    federation: Federation, month: MonthFolder, answers: list[Decision], before: str, now: Path
) -> None:
    """Gives the answers about a file again, under the name that it has now."""
    if answers:
        name = now.relative_to(month.path).as_posix()
        add_answers(
            federation,
            month.period,
            [with_file_renamed(answer, before, name) for answer in answers],
        )


def rename_in_answers(federation: Federation, month: MonthFolder, before: str, now: str) -> None:
    """The answers keep their order, since the later of two results holds."""
    _save(
        month,
        [
            with_file_renamed(answer, before, now)
            for answer in own_answers(federation, month.period)
        ],
    )


def answers_about(federation: Federation, period: Month, file: str) -> list[Decision]:
    with suppress(Refusal):  # a faulty answers.csv is shown as such, and must not stop this
        return [answer for answer in own_answers(federation, period) if _is_about(answer, file)]
    return []


def forget_answers(federation: Federation, month: MonthFolder, answers: list[Decision]) -> None:
    if answers:
        _save(
            month,
            [answer for answer in own_answers(federation, month.period) if answer not in answers],
        )


def answers_in(file: Given, federation: Federation) -> list[Decision]:
    context = reading_context(federation.given)
    source, found = source_of(file, context), []
    with noting_faults(source, context):
        found = read_decisions_file(source, context)
    context.problems.stop_on_errors()
    return found


def own_answers(federation: Federation, period: Month) -> list[Decision]:
    path = federation.folder.events(period) / ANSWERS
    return answers_in(path, federation) if path.is_file() else []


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
        checked = answers_in(Upload(ANSWERS, decisions_csv(dated)), federation)
    except Refusal as refused:
        raise Refusal(*(replace(problem, where=NOWHERE) for problem in refused.problems)) from None
    with federation.changing(period) as month:
        new = {subject_of(answer): answer for answer in checked}
        earlier = [
            answer for answer in own_answers(federation, period) if subject_of(answer) not in new
        ]
        _save(month, [*earlier, *new.values()])


def give_answers(
    federation: Federation,
    period: Month,
    answers: Sequence[Decision],
    shelved: CachedInputs | None = None,
) -> None:
    """Saves answers from the app, each pinned to what the officer saw. `shelved` may save reading the month."""
    with turn_at(federation.folder.path, BRIEF_WAIT):
        add_answers(federation, period, pinned_answers(federation, period, answers, shelved))


def undo_answer(federation: Federation, period: Month, file: str, key: str) -> bool:
    """Says whether there was such an answer. If it is in a file of the officer's, the others move to ours."""
    with federation.changing(period) as month:
        answers = answers_in(month.files()[file], federation) if file in month.files() else []
        if key not in map(answer_key, answers):
            return False
        others = [own for own in answers if answer_key(own) != key]
        _save(month, others if file == ANSWERS else [*own_answers(federation, period), *others])
        if file != ANSWERS:
            month.remove(file)
        return True
