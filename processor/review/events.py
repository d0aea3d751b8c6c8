"""An event's dates and time control, against the regulations."""

from datetime import timedelta
from itertools import compress

import numpy as np

from processor.model.arrays import max_by_group, split_by_key
from processor.model.clocks import Clocks
from processor.model.codes import STANDARD, GameNote, GameStatus
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import Event, RatedMonth
from processor.rules.editions import MINUTE, Edition, Rules, TimeControl, Timetable
from processor.rules.files import fide_rules


def check_dates_and_time_controls(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    events, period = month.resolved.events, month.resolved.period
    highest, active = np.zeros(len(events), int), np.zeros(len(events), bool)
    for rated in month.by_type.values():
        played = rated.sides.status <= GameStatus.RATING_GAP
        event = rated.sides.event[played]
        highest = np.maximum(highest, max_by_group(event, rated.sides.rating[played], len(events)))
        active[event] = True
    for own in compress(events, active):
        _check_calendar(own, period, rules, problems)
        if own.clocks and not own.decisions.is_time_control_approved:
            edition, fides = (
                whose.edition_on(own.type, own.effective_start(period))
                for whose in (rules, fide_rules())
            )
            _check_time(
                own, own.clocks, int(highest[own.number]), edition.time_control, fides, problems
            )
            _check_periods(own, own.clocks, edition.timetable, fides, problems)
        if not own.start and len(month.by_type[own.type].lists) > 2:
            problems.warn("no-date", own.location, name=own.name, month=period.previous)


def check_unconfirmed_matches(month: RatedMonth, problems: Problems) -> None:
    """6.1, where only the games said that it is a match."""
    for rated in month.by_type.values():
        sides = rated.sides.rows(rated.sides.note == GameNote.MATCH)
        for rows in split_by_key(sides.event, np.arange(len(sides))):
            event = month.resolved.events[sides.event[rows[0]]]
            if event.decisions.is_match is None:
                names = sorted(set(map(month.resolved.identified.label, sides.player[rows])))
                ask = Question(
                    (DecisionKind.MATCH, DecisionKind.NOT_A_MATCH),
                    event=event.unique_name,
                    suggestion=Suggestion(DecisionKind.MATCH),
                )
                problems.warn("match-not-rated", event.location, ask, name=event.name, names=names)


def cite_fide_article(number: str, own: object, fides: object) -> Phrase | str:
    """Cited only while the federation's section of the rules is FIDE's."""
    return phrase("common.article", number=number) if own == fides else ""


def _check_calendar(event: Event, period: Month, rules: Rules, problems: Problems) -> None:
    if event.start and event.start < rules.edition_dates[0]:
        problems.warn("before-rules", event.location, name=event.name, since=rules.edition_dates[0])
    if not event.end:
        return
    calendar = rules.edition_for_list(event.type, period).calendar
    fides = fide_rules().edition_for_list(event.type, period).calendar
    details = {"name": event.name, "end": event.end}
    closing, last = calendar.closing_days, Month.from_date(event.end).plus(calendar.last_list)
    if event.end > period.first_day - timedelta(closing):  # 7.1.3
        article = cite_fide_article("7.1.3", closing, fides.closing_days)
        problems.warn(
            "ends-late", event.location, **details, days=closing, period=period, article=article
        )
    elif period > last:  # 9.1
        article = cite_fide_article("9.1", calendar.last_list, fides.last_list)
        problems.warn("reported-late", event.location, **details, last=last, article=article)


def _about_time(event: Event) -> Question:
    answers = (DecisionKind.APPROVE_TIME_CONTROL, DecisionKind.TYPE, DecisionKind.LEAVE_OUT_EVENT)
    return Question(
        answers, event=event.unique_name, suggestion=Suggestion(DecisionKind.APPROVE_TIME_CONTROL)
    )


def _check_periods(
    event: Event, clocks: Clocks, limits: Timetable, fides: Edition, problems: Problems
) -> None:
    """1.2, RB 1.2"""
    if 0 < clocks.first_control_moves < limits.first_control_moves:
        details = {"moves": clocks.first_control_moves, "needed": limits.first_control_moves}
        article = cite_fide_article(
            "1.2", limits.first_control_moves, fides.timetable.first_control_moves
        )
        problems.warn(
            "first-control-short",
            event.location,
            _about_time(event),
            name=event.name,
            **details,
            article=article,
        )
    if limits.equal_times and clocks.white != clocks.black:
        article = cite_fide_article("RB 1.2", limits.equal_times, fides.timetable.equal_times)
        problems.warn(
            "unequal-times",
            event.location,
            _about_time(event),
            name=event.name,
            value=event.time_control,
            article=article,
        )


def _check_time(
    event: Event,
    clocks: Clocks,
    highest: int,
    limits: TimeControl,
    fides: Edition,
    problems: Problems,
) -> None:
    """1.1, RB 1.1"""
    seconds, ask = clocks.seconds_for(limits.moves), _about_time(event)
    details = {"name": event.name, "minutes": f"{seconds / MINUTE:g}", "moves": limits.moves}
    needs = [
        (rating, least)
        for rating, least in zip(limits.ratings, limits.minutes, strict=True)
        if highest >= rating
    ]
    if limits.type_for(seconds) != event.type or seconds <= limits.blitz_over * MINUTE:
        problems.warn("time-control", event.location, ask, **details, type=type_phrase(event.type))
    elif event.type == STANDARD and needs:
        rating, least = needs[-1]
        if seconds < least * MINUTE:
            article = cite_fide_article("1.1", limits, fides.time_control)
            problems.warn(
                "time-too-short",
                event.location,
                ask,
                **details,
                rating=rating,
                needed=least,
                article=article,
            )
