"""One month of a federation, checked as `check` would. Only changed inputs are read again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.federation.folder import ANSWERS_FILE
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.federation.status import folder_digest
from processor.jobs.month import CheckResult, check_inputs
from processor.jobs.month_inputs import read_inputs
from processor.jobs.month_view.checked_month import CheckedMonth
from processor.jobs.reading import add_decisions_file, read_saved_decisions
from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.inputs import Inputs
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import ListArgument, Options
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import (
    pin_to_event,
)
from processor.rules.editions import Rules
from processor.text.digest import short_digest


@dataclass(frozen=True)
class CachedInputs:
    """A month's files as they were read, with a digest that shows whether they have changed."""

    digest: str
    inputs: Inputs


def pin_decisions(
    federation: Federation,
    period: Month,
    decisions: Sequence[Decision],
    cached_inputs: CachedInputs | None = None,
) -> list[Decision]:
    """Returns the decisions pointing at their files, events and games as the month has them now."""
    if not any(decision.event for decision in decisions):
        return list(decisions)
    cached_inputs = read_month(federation, period, cached_inputs)
    events = cached_inputs.inputs.games.events
    pinned_decisions = [pin_to_event(decision, events) for decision in decisions]
    if any(decision.kind in GAME_DECISIONS and not decision.game for decision in pinned_decisions):
        checked_month = check_federation_month(federation, period, cached_inputs)
        return pin_to_games(pinned_decisions, checked_month.check_result)
    return pinned_decisions


def pin_to_games(decisions: Sequence[Decision], check_result: CheckResult) -> list[Decision]:
    """Returns the decisions pointing at their games, or unchanged if the month is not resolved."""
    if not check_result.month:
        return list(decisions)
    month = check_result.month.resolved
    finder = GameFinder(month.events, month.games, month.identified)
    return [finder.pin_to_game(decision) for decision in decisions]


def read_month(
    federation: Federation, period: Month, cached_inputs: CachedInputs | None = None
) -> CachedInputs:
    """Reads all but the answers. It returns `cached_inputs` if the files are still the same."""
    lists = federation.lists_before(period)
    rules = federation.rules_for(period)
    options = federation.month_options(period, lists)
    answers_path = federation.folder.month_dir(period) / ANSWERS_FILE
    code_page_decisions = _code_page_decisions(answers_path, options)
    digest = short_digest((_files_digest(federation, period, lists, rules), code_page_decisions))
    if cached_inputs and cached_inputs.digest == digest:
        return cached_inputs
    return CachedInputs(digest, read_inputs(options, rules, [answers_path], code_page_decisions))


def _files_digest(
    federation: Federation, period: Month, lists: list[ListArgument], rules: Rules
) -> str:
    """Returns a digest of the month's event files and lists, which are slow to read."""
    event_digests = federation.month_digests(period)
    event_digests.pop(ANSWERS_FILE, None)
    list_paths = [argument.file for argument in lists if isinstance(argument.file, Path)]
    list_digests = [(path.name, content_digest(path)) for path in list_paths if path.exists()]
    options = federation.reading_options
    text_options = (options.encoding_language, options.encoding, options.federation)
    reading = (text_options, rules.printed_rating, options.lessons)
    return short_digest((period, reading, event_digests, list_digests))


def _code_page_decisions(answers_path: Path, options: Options) -> list[Decision]:
    """Returns the choices of code page and the files left out, which change what is read."""
    if not answers_path.is_file():
        return []
    decisions, _ = read_saved_decisions(answers_path, options)
    return [
        replace(decision, location=NOWHERE)
        for decision in decisions
        if decision.kind in (DecisionKind.CODE_PAGE, DecisionKind.LEAVE_OUT_FILE)
    ]


def check_federation_month(
    federation: Federation, period: Month, cached_inputs: CachedInputs | None = None
) -> CheckedMonth:
    """Checks a month with its saved answers. The latest month also checks the register."""
    federation = federation.fresh_copy()
    digest = folder_digest(federation)
    file_names = list(MonthFolder(federation.folder, period).files())
    cached_inputs = read_month(federation, period, cached_inputs)
    options = replace(federation.month_options(period, lists=[]), is_in_app=True)
    inputs = cached_inputs.inputs
    answers_path = federation.folder.month_dir(period) / ANSWERS_FILE
    if answers_path.is_file():
        inputs = add_decisions_file(inputs, answers_path, options)
    result = check_inputs(options, inputs, federation.rules_for(period))
    if result.month and period >= max(federation.folder.months(), default=period):
        player_ids = result.month.resolved.identified.players.id
        result.problems.items += federation.register_problems(period, player_ids)
    return CheckedMonth(period, digest, file_names, result)
