"""Checks each event's dates and time control against the regulations."""

from datetime import timedelta
from itertools import compress

import numpy as np

from processor.model.arrays import max_by_group, split_by_key
from processor.model.clocks import Clocks
from processor.model.codes import RATED_EVENT_STATUSES, STANDARD, GameNote
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import Event, RatedMonth
from processor.rules.editions import MINUTE, Edition, Rules, TimeControl, Timetable
from processor.rules.files import fide_rules


def check_dates_and_time_controls(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    events = month.resolved.events
    period = month.resolved.period
    highest_ratings = np.zeros(len(events), int)
    has_games = np.zeros(len(events), bool)
    for rated_type in month.by_type.values():
        sides = rated_type.sides
        is_played = np.isin(sides.status, RATED_EVENT_STATUSES)
        event_numbers = sides.event[is_played]
        highest_of_type = max_by_group(event_numbers, sides.rating[is_played], len(events))
        highest_ratings = np.maximum(highest_ratings, highest_of_type)
        has_games[event_numbers] = True

    played_events = list(compress(events, has_games))
    _check_rules_had_begun(played_events, month, rules, problems)
    for event in played_events:
        if rules.has_deadlines:
            _check_calendar(event, period, rules, problems)
        if event.clocks and not event.decisions.is_time_control_approved:
            start = event.effective_start(period)
            edition = rules.edition_on(event.type, start)
            fide_edition = fide_rules().edition_on(event.type, start)
            highest_rating = int(highest_ratings[event.number])
            clocks = event.clocks
            if "time_control" in rules.checks:
                limits = edition.time_control
                _check_thinking_time(event, clocks, highest_rating, limits, fide_edition, problems)
            if "timetable" in rules.checks:
                _check_clocks(event, clocks, edition.timetable, fide_edition, problems)
        # A date would choose among the earlier lists. The count includes the new list.
        if not event.start and len(month.by_type[event.type].lists) > 2:
            problems.warn("no-date", event.location, name=event.name, month=period.previous)


def check_unconfirmed_matches(month: RatedMonth, problems: Problems) -> None:
    """Warns of games left unrated as a match (6.1), where only the games suggest that it is one."""
    for rated_type in month.by_type.values():
        sides = rated_type.sides.rows(rated_type.sides.note == GameNote.MATCH)
        for rows in split_by_key(sides.event, np.arange(len(sides))):
            event = month.resolved.events[sides.event[rows[0]]]
            if event.decisions.is_match is not None:
                continue
            names = sorted(set(map(month.resolved.identified.label, sides.player[rows])))
            question = Question(
                (DecisionKind.MATCH, DecisionKind.NOT_A_MATCH),
                event=event.unique_name,
                suggestion=Suggestion(DecisionKind.MATCH),
            )
            problems.warn("match-not-rated", event.location, question, name=event.name, names=names)


def cite_fide_article(number: str, rule: object, fide_rule: object) -> Phrase | str:
    """Returns a citation of the article, or nothing if the federation's rule is not FIDE's."""
    return phrase("common.article", number=number) if rule == fide_rule else ""


def _check_rules_had_begun(
    events: list[Event], month: RatedMonth, rules: Rules, problems: Problems
) -> None:
    """Tells once of all the events that are older than the rules.

    It is only a note if our own lists go back that far, since the first of them gave the warning.
    """
    since = rules.edition_dates[0]
    old_events = [event for event in events if event.start and event.start < since]
    if not old_events:
        return
    earliest_list = min(min(rated_type.lists) for rated_type in month.by_type.values())
    was_told = month.resolved.previous_figures_digest and earliest_list.first_day < since
    report = problems.note if was_told else problems.warn
    names = [event.name for event in old_events]
    report("before-rules", old_events[0].location, names=names, since=since)


def _check_calendar(event: Event, period: Month, rules: Rules, problems: Problems) -> None:
    """Warns of an event that ends late (7.1.3) or is reported late (9.1)."""
    if not event.end:
        return
    calendar = rules.edition_for_list(event.type, period).calendar
    fide_calendar = fide_rules().edition_for_list(event.type, period).calendar
    closing_date = period.first_day - timedelta(days=calendar.closing_days)
    last_list = Month.from_date(event.end).plus(calendar.last_list)
    if event.end > closing_date:
        problems.warn(
            "ends-late",
            event.location,
            name=event.name,
            end=event.end,
            days=calendar.closing_days,
            period=period,
            article=cite_fide_article("7.1.3", calendar.closing_days, fide_calendar.closing_days),
        )
    elif period > last_list:
        problems.warn(
            "reported-late",
            event.location,
            name=event.name,
            end=event.end,
            last=last_list,
            article=cite_fide_article("9.1", calendar.last_list, fide_calendar.last_list),
        )


def _time_control_question(event: Event) -> Question:
    answers = (DecisionKind.APPROVE_TIME_CONTROL, DecisionKind.TYPE, DecisionKind.LEAVE_OUT_EVENT)
    suggestion = Suggestion(DecisionKind.APPROVE_TIME_CONTROL)
    return Question(answers, event=event.unique_name, suggestion=suggestion)


def _check_clocks(
    event: Event, clocks: Clocks, limits: Timetable, fide_edition: Edition, problems: Problems
) -> None:
    """Warns of a first control with too few moves (1.2), and of unequal times (RB 1.2)."""
    fide_limits = fide_edition.timetable
    moves_needed = limits.first_control_moves
    if 0 < clocks.first_control_moves < moves_needed:
        problems.warn(
            "first-control-short",
            event.location,
            _time_control_question(event),
            name=event.name,
            moves=clocks.first_control_moves,
            needed=moves_needed,
            article=cite_fide_article("1.2", moves_needed, fide_limits.first_control_moves),
        )
    if limits.equal_times and clocks.white != clocks.black:
        problems.warn(
            "unequal-times",
            event.location,
            _time_control_question(event),
            name=event.name,
            value=event.time_control,
            article=cite_fide_article("RB 1.2", limits.equal_times, fide_limits.equal_times),
        )


def _check_thinking_time(
    event: Event,
    clocks: Clocks,
    highest_rating: int,
    limits: TimeControl,
    fide_edition: Edition,
    problems: Problems,
) -> None:
    """Warns of a time that does not suit the event's type or its best player (1.1, RB 1.1)."""
    seconds = clocks.seconds_for(limits.moves)
    question = _time_control_question(event)
    details = {"name": event.name, "minutes": f"{seconds / MINUTE:g}", "moves": limits.moves}
    thresholds_reached = [
        (rating, minutes)
        for rating, minutes in zip(limits.ratings, limits.minutes, strict=True)
        if highest_rating >= rating
    ]
    is_too_fast_for_blitz = seconds <= limits.blitz_over * MINUTE
    if limits.type_for(seconds) != event.type or is_too_fast_for_blitz:
        problems.warn(
            "time-control", event.location, question, **details, type=type_phrase(event.type)
        )
    elif event.type == STANDARD and thresholds_reached:
        rating, minutes_needed = thresholds_reached[-1]
        if seconds < minutes_needed * MINUTE:
            problems.warn(
                "time-too-short",
                event.location,
                question,
                **details,
                rating=rating,
                needed=minutes_needed,
                article=cite_fide_article("1.1", limits, fide_edition.time_control),
            )
