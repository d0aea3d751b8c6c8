"""Takes from a month the games that lie in its files, but that other lists rate.

A season's workbook is kept in each month that rates a part of it. Decisions say which part.
"""

from dataclasses import replace

import numpy as np

from processor.loaders.joining.draft import EventsDraft
from processor.model.arrays import NO_ROW, Array, mask_of_rows
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import Entries, Inputs, Pairings, WrittenGames
from processor.model.months import Month, day_number
from processor.model.options import Options
from processor.model.problems import Problems
from processor.resolve.answers.targets import applies_to_event_named, event_addresses, pin_to_file
from processor.resolve.dates import choose_date_orders
from processor.resolve.event_decisions import undecided_events
from processor.resolve.events import resolve_dates
from processor.resolve.period import stated_period
from processor.rules.editions import Rules


def drop_games_of_other_lists(inputs: Inputs, options: Options, rules: Rules) -> Inputs:
    """Returns the inputs without those games and their players.

    The events themselves stay, so that `season.xlsx #7` is the same event in every month.
    """
    period = stated_period(inputs.lists, options)
    decisions = [
        pin_to_file(decision, inputs.event_files)
        for decision in inputs.decisions
        if decision.kind in (DecisionKind.OTHER_LIST, DecisionKind.BY_MONTH)
        and decision.period in (None, period)
    ]
    if not decisions:
        return inputs
    games = inputs.games
    is_elsewhere = _mark_events(games, decisions, DecisionKind.OTHER_LIST)
    is_divided = _mark_events(games, decisions, DecisionKind.BY_MONTH)
    pairings = games.pairings
    is_dropped = is_elsewhere[pairings.event]
    if period and is_divided.any():
        is_dropped |= is_divided[pairings.event] & _is_of_another_month(games, period, rules)

    seats = np.concatenate([pairings.white[~is_dropped], pairings.black[~is_dropped]])
    has_games = mask_of_rows(seats[seats != NO_ROW], len(games.entries))
    draft = EventsDraft(games)
    draft.pairings[Pairings.event][is_dropped] = NO_ROW
    is_thinned = (is_elsewhere | is_divided)[games.entries.event]
    draft.entries[Entries.event][is_thinned & ~has_games] = NO_ROW
    problems = Problems(
        [
            problem
            for problem in inputs.problems
            if problem.location.game is None or not is_dropped[problem.location.game]
        ]
    )
    remaining_games = draft.finish(problems)
    return replace(inputs, games=remaining_games, problems=tuple(problems))


def _mark_events(games: WrittenGames, decisions: list[Decision], kind: DecisionKind) -> Array:
    """Returns a mask of the events that a decision of this kind is about."""
    decisions = [decision for decision in decisions if decision.kind is kind]
    is_meant = [
        any(
            applies_to_event_named(decision, event.name, event.origin, address)
            for decision in decisions
        )
        for event, address in zip(games.events, event_addresses(games.events), strict=True)
    ]
    return np.array(is_meant, bool)


def _is_of_another_month(games: WrittenGames, period: Month, rules: Rules) -> Array:
    """Marks the games that are dated, and not in the month whose games make this list."""
    events = undecided_events(games.events)
    order_by_file, _ = choose_date_orders(events, games, None, rules)
    dated_games, _ = resolve_dates(events, games, order_by_file, rules, Problems())
    days = dated_games.date
    is_early = days < day_number(period.previous.first_day)
    is_late = days >= day_number(period.first_day)
    is_of_another_month: Array = (days > 0) & (is_early | is_late)
    return is_of_another_month
