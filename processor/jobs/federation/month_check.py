"""One month of a federation, checked as `check` would. Only changed inputs are read again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.drafts.months import follows_open_month, read_after_draft, read_month_events
from processor.jobs.drafts.reading import (
    events_digest,
    lists_digest,
    read_without_answers,
    with_answers,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_digest
from processor.jobs.month import CheckResult, check_inputs
from processor.jobs.month_view.checked_month import CheckedMonth
from processor.model.decisions import GAME_DECISIONS, Decision
from processor.model.inputs import Inputs
from processor.model.months import Month
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import (
    pin_to_event,
)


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
    if follows_open_month(federation, period):
        events = read_month_events(federation, period).games.events
    else:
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
    if follows_open_month(federation, period):
        return CachedInputs("", read_after_draft(federation, period))
    lists = federation.lists_before(period)
    digest = events_digest(federation, period) + lists_digest(lists)
    if cached_inputs and cached_inputs.digest == digest:
        return cached_inputs
    return CachedInputs(digest, read_without_answers(federation, period, lists))


def check_federation_month(
    federation: Federation, period: Month, cached_inputs: CachedInputs | None = None
) -> CheckedMonth:
    """Checks a month with its saved answers. The latest month also checks the register."""
    federation = federation.fresh_copy()
    digest = folder_digest(federation)
    file_names = list(MonthFolder(federation.folder, period).files())
    cached_inputs = read_month(federation, period, cached_inputs)
    options = replace(federation.month_options(period, lists=[]), is_in_app=True)
    inputs = with_answers(federation, period, cached_inputs.inputs)
    result = check_inputs(options, inputs, federation.rules_for(period))
    if result.month and period >= max(federation.folder.months(), default=period):
        player_ids = result.month.resolved.identified.players.id
        result.problems.items += federation.register_problems(period, player_ids)
    return CheckedMonth(period, digest, file_names, result)
