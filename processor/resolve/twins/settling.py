"""Asks about twins, and says which copies are not to be rated."""

from dataclasses import dataclass, field

from processor.model.decisions import REPEAT_DECISIONS, DecisionKind, Question, Suggestion
from processor.model.options import MonthState
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.resolved import IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.repeats.settling import SettledEvents, find_decision_between
from processor.resolve.twins.lineups import Lineup, collect_lineups
from processor.resolve.twins.pairs import TwinFinder, Twins

_EXAMPLE_NAMES = 2


@dataclass
class Copies:
    """The events that are set aside as copies, over all the passes that it takes to find them.

    A copy's players must neither join the list nor raise questions, so the month is resolved again
    without it.
    """

    # The value is the address of the event that stands for the copy.
    original_by_event: dict[int, str] = field(default_factory=dict)
    in_question: set[int] = field(default_factory=set)  # These only wait for an answer.
    problems: Problems = field(default_factory=Problems)  # These say why each is set aside.


def settle_twins(
    settled: SettledEvents,
    identified: IdentifiedPlayers,
    listed_count: int,
    copies: Copies,
    context: MonthContext,
) -> None:
    """Adds to `copies` the twins that the officer has rejected, and those likely to be."""
    lineups = collect_lineups(settled.events, settled.games, identified, listed_count)
    undecided_twins = []
    for twins in TwinFinder(settled, lineups).find_twins():
        decision = _find_decision(twins)
        if decision is None:
            undecided_twins.append(twins)
        elif decision is not DecisionKind.SEPARATE_EVENT and _are_both_rated(twins, copies):
            _reject_copy(twins, decision, copies)

    asked_events = set()
    for twins in undecided_twins:
        number = twins.copy.event.number
        if number in asked_events or not _are_both_rated(twins, copies):
            continue
        asked_events.add(number)
        # A month that stands as it was published is rated as it was.
        if twins.is_likely_copy and context.options.state is not MonthState.PUBLISHED:
            copies.original_by_event[number] = twins.first.event.address
            copies.in_question.add(number)
            _ask(twins, copies.problems)
        else:
            _ask(twins, context.problems)


def _are_both_rated(twins: Twins, copies: Copies) -> bool:
    numbers = (twins.first.event.number, twins.copy.event.number)
    return copies.original_by_event.keys().isdisjoint(numbers)


def _find_decision(twins: Twins) -> DecisionKind | None:
    """Returns what the officer said of the twins, as if it were said of the copy."""
    first = twins.first.event
    copy = twins.copy.event
    decision = find_decision_between(copy, first, first_is_a_repeat=False)
    names_the_other = first.address in dict(copy.decisions.repeat_kinds_by_target)
    names_the_other |= copy.address in dict(first.decisions.repeat_kinds_by_target)
    # A "same event" that was meant for an earlier list must not drop a section of the same name.
    is_plainly_meant = names_the_other or twins.is_likely_copy
    return decision if is_plainly_meant or decision is DecisionKind.SEPARATE_EVENT else None


def _reject_copy(twins: Twins, decision: DecisionKind, copies: Copies) -> None:
    is_first_right = decision is DecisionKind.SAME_EVENT
    kept = twins.first if is_first_right else twins.copy
    rejected = twins.copy if is_first_right else twins.first
    copies.original_by_event[rejected.event.number] = kept.event.address
    report = copies.problems.warn if _has_more_rounds(rejected, kept) else copies.problems.note
    report("copy-not-rated", rejected.event.location, **_describe(rejected, kept))


def _has_more_rounds(lineup: Lineup, other: Lineup) -> bool:
    return len(set(lineup.rounds_in_file) - {""}) > len(set(other.rounds_in_file) - {""}) > 0


def _ask(twins: Twins, problems: Problems) -> None:
    event = twins.copy.event
    likeliest = _suggest_decision(twins)
    question = Question(
        REPEAT_DECISIONS,
        event=event.address,
        opponent=twins.first.event.address,
        suggestion=Suggestion(likeliest) if likeliest else None,
    )
    problems.error(
        "same-pattern" if twins.has_same_pattern else "same-name-and-date",
        event.location,
        question,
        **_describe(twins.copy, twins.first),
        names=_example_names(twins.copy, twins.first),
        other_names=_example_names(twins.first, twins.copy),
    )


def _suggest_decision(twins: Twins) -> DecisionKind | None:
    """Returns None if the same people played, or if the likelier copy would lose a round."""
    if twins.is_likely_copy:
        return None if _has_more_rounds(twins.copy, twins.first) else DecisionKind.SAME_EVENT
    return DecisionKind.SEPARATE_EVENT if twins.has_other_players else None


def _describe(lineup: Lineup, other: Lineup) -> dict[str, object]:
    return {
        "name": lineup.event.name,
        "count": len(lineup.rounds_in_file),
        "other": phrase("common.in_file", name=other.event.name, file=other.event.address),
        "other_count": len(other.rounds_in_file),
    }


def _example_names(lineup: Lineup, other: Lineup) -> list[str]:
    """Returns a few of an event's players, and first those who are not in the other."""
    players = sorted(lineup.name_by_player, key=lambda player: player in other.name_by_player)
    return [
        lineup.name_by_player[player] or lineup.identified.label(player)
        for player in players[:_EXAMPLE_NAMES]
    ]
