"""A month's `answers.csv`: giving answers, undoing them, and keeping them with their files."""

import re
from collections.abc import Sequence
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
from processor.model.decisions import Decision, DecisionKind
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import InputSource, Upload
from processor.model.problems import Refusal
from processor.resolve.answers.targets import decision_key, file_of_address, lies_in
from processor.resolve.decisions import decision_subject
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically

# The app's header ends in the format's version, in this release and the one before. It may follow
# a byte order mark.
_APP_HEADER = re.compile(rb"(\xef\xbb\xbf)?decision,[a-z_,]*\(format \d+\)\r?")


def _is_within(address: str, file_name: str) -> bool:
    """Says whether an address is the file itself, an event in it, or a file inside it."""
    return lies_in(address, file_name) or file_of_address(address) == file_name


def _is_about(decision: Decision, file_name: str) -> bool:
    address = decision.file or decision.event
    return _is_within(address, file_name) or _is_within(decision.other_copy, file_name)


def rename_file_in_decision(decision: Decision, old_name: str, new_name: str) -> Decision:
    def rename(address: str) -> str:
        if _is_within(address, old_name):
            return new_name + address.removeprefix(old_name)
        return address

    # A folder is often called just what its event is called, and the event keeps its name.
    is_event_an_address = not decision.file or _is_within(decision.event, decision.file)
    return replace(
        decision,
        event=rename(decision.event) if is_event_an_address else decision.event,
        file=rename(decision.file),
        # A decision about a repeated event keeps the other copy's address in this cell.
        opponent=rename(decision.other_copy) or decision.opponent,
    )


def restore_file_decisions(
    federation: Federation,
    month_folder: MonthFolder,
    decisions: list[Decision],
    old_name: str,
    new_path: Path,
) -> None:
    """Saves the decisions about a file again, under the name that it has now."""
    if not decisions:
        return
    new_name = new_path.relative_to(month_folder.path).as_posix()
    decisions = [rename_file_in_decision(decision, old_name, new_name) for decision in decisions]
    add_decisions(federation, month_folder.period, decisions)


def rename_file_in_saved_decisions(
    federation: Federation, month_folder: MonthFolder, old_name: str, new_name: str
) -> None:
    """Renames a file in the decisions. They keep their order, as the later of two results holds."""
    decisions = [
        rename_file_in_decision(decision, old_name, new_name)
        for decision in saved_decisions(federation, month_folder.period)
    ]
    _write_decisions(month_folder, decisions)


def decisions_about_file(federation: Federation, period: Month, file_name: str) -> list[Decision]:
    try:
        decisions = saved_decisions(federation, period)
    except Refusal:
        # A faulty answers.csv is shown as such, and must not stop a change to another file.
        return []
    return [decision for decision in decisions if _is_about(decision, file_name)]


def remove_decisions(
    federation: Federation, month_folder: MonthFolder, decisions: list[Decision]
) -> None:
    if not decisions:
        return
    remaining_decisions = [
        decision
        for decision in saved_decisions(federation, month_folder.period)
        if decision not in decisions
    ]
    _write_decisions(month_folder, remaining_decisions)


def load_decisions(file: InputSource, federation: Federation) -> list[Decision]:
    """Reads a file of decisions, and refuses it if it has any error."""
    context = reader_context_for(federation.reading_options)
    source = make_source(file, context)
    decisions = []
    with report_file_errors(source, context):
        decisions = read_decisions_file(source, context)
    context.problems.stop_on_errors()
    return decisions


def saved_decisions(federation: Federation, period: Month) -> list[Decision]:
    """Returns the decisions in a month's `answers.csv`."""
    path = federation.folder.month_dir(period) / ANSWERS_FILE
    return load_decisions(path, federation) if path.is_file() else []


def _was_written_by_app(path: Path) -> bool:
    header, _, _ = path.read_bytes().partition(b"\n")
    return bool(_APP_HEADER.fullmatch(header))


def _write_decisions(month_folder: MonthFolder, decisions: Sequence[Decision]) -> None:
    """Replaces `answers.csv`, or deletes it if there are no decisions.

    A file of that name with more in it than the app writes is the officer's own, and goes to
    `kept/` first.
    """
    path = month_folder.path / ANSWERS_FILE
    if path.is_file() and not _was_written_by_app(path):
        month_folder.remove(ANSWERS_FILE)
    if decisions:
        write_atomically(path, format_decisions_csv(decisions))
    else:
        path.unlink(missing_ok=True)


def _validate_decisions(federation: Federation, decisions: Sequence[Decision]) -> list[Decision]:
    """Writes the decisions out and reads them back, so they are checked as any file of them is."""
    try:
        return load_decisions(Upload(ANSWERS_FILE, format_decisions_csv(decisions)), federation)
    except Refusal as error:
        problems = [replace(problem, location=NOWHERE) for problem in error.problems]
        raise Refusal(*problems) from None


def add_decisions(federation: Federation, period: Month, decisions: Sequence[Decision]) -> None:
    """Checks and saves decisions. Each takes the place of an earlier one about the same thing."""
    dated_decisions = [replace(decision, period=period) for decision in decisions]
    new_decisions = _validate_decisions(federation, dated_decisions)
    with federation.edit_month(period) as month_folder:
        new_by_subject = {decision_subject(decision): decision for decision in new_decisions}
        earlier_decisions = [
            decision
            for decision in saved_decisions(federation, period)
            if decision_subject(decision) not in new_by_subject
        ]
        _write_decisions(month_folder, [*earlier_decisions, *new_by_subject.values()])


def pin_and_add_decisions(
    federation: Federation,
    period: Month,
    decisions: Sequence[Decision],
    cached_inputs: CachedInputs | None = None,
) -> None:
    """Saves answers from the app, each pinned to what the officer saw.

    `cached_inputs` may save reading the month again.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        pinned_decisions = pin_decisions(federation, period, decisions, cached_inputs)
        add_decisions(federation, period, pinned_decisions)


def leave_out_file(federation: Federation, period: Month, name: str) -> None:
    """Saves the decision not to read one member of a zip, mail or folder."""
    add_decisions(
        federation, period, [Decision(DecisionKind.LEAVE_OUT_FILE, event=name, file=name)]
    )


def undo_decision(federation: Federation, period: Month, file_name: str, key: str) -> bool:
    """Removes the decision with this key, and says whether there was one.

    If it is in a file of the officer's own, that file is removed, and its other decisions move to
    `answers.csv`.
    """
    with federation.edit_month(period) as month_folder:
        path = month_folder.files().get(file_name)
        decisions = load_decisions(path, federation) if path else []
        if key not in map(decision_key, decisions):
            return False
        other_decisions = [decision for decision in decisions if decision_key(decision) != key]
        if file_name == ANSWERS_FILE:
            _write_decisions(month_folder, other_decisions)
        else:
            _write_decisions(month_folder, [*saved_decisions(federation, period), *other_decisions])
            month_folder.remove(file_name)
        return True
