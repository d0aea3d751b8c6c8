"""Reads a month of a federation apart from its answers, so that a new answer needs no reading."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from processor.archive.federation.folder import ANSWERS_FILE
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.month_inputs import read_inputs
from processor.jobs.reading import add_decisions_file, read_saved_decisions
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import Inputs
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import ListArgument
from processor.text.digest import short_digest


def read_without_answers(
    federation: Federation, period: Month, lists: list[ListArgument]
) -> Inputs:
    return read_inputs(
        federation.month_options(period, lists),
        federation.rules_for(period),
        ignored_paths=[_answers_path(federation, period)],
        other_decisions=_reading_decisions(federation, period),
    )


def with_answers(federation: Federation, period: Month, inputs: Inputs) -> Inputs:
    path = _answers_path(federation, period)
    return (
        add_decisions_file(inputs, path, federation.reading_options) if path.is_file() else inputs
    )


def events_digest(federation: Federation, period: Month) -> str:
    """Returns a digest of the month's event files, which are slow to read, and of how to do so."""
    file_digests = federation.month_digests(period)
    file_digests.pop(ANSWERS_FILE, None)
    options = federation.reading_options
    text_options = (options.encoding_language, options.encoding, options.federation)
    reading = (text_options, federation.rules_for(period).printed_rating, options.lessons)
    return short_digest((period, reading, file_digests, _reading_decisions(federation, period)))


def lists_digest(lists: Sequence[ListArgument]) -> str:
    paths = [argument.file for argument in lists if isinstance(argument.file, Path)]
    return short_digest([(path.name, content_digest(path)) for path in paths if path.exists()])


def _answers_path(federation: Federation, period: Month) -> Path:
    return federation.folder.month_dir(period) / ANSWERS_FILE


def _reading_decisions(federation: Federation, period: Month) -> list[Decision]:
    """Returns the choices of code page and the files left out, which change what is read."""
    path = _answers_path(federation, period)
    if not path.is_file():
        return []
    decisions, _ = read_saved_decisions(path, federation.reading_options)
    return [
        replace(decision, location=NOWHERE)
        for decision in decisions
        if decision.kind in (DecisionKind.CODE_PAGE, DecisionKind.LEAVE_OUT_FILE)
    ]
