"""The steps of resolving a month, in their order."""

from dataclasses import dataclass, field, replace

from processor.model.codes import GameStatus
from processor.model.decisions import DecisionKind
from processor.model.inputs import CarryOver, EventMemory, Inputs, Pairings, SuppliedList
from processor.model.locations import Location
from processor.model.options import Options
from processor.model.problems import Problem, Problems
from processor.model.resolved import Event, ResolvedMonth, by_event
from processor.resolve.answers.targets import names_event, names_file, with_exact_file
from processor.resolve.answers.unused import check_answers_used
from processor.resolve.context import MonthContext
from processor.resolve.dates import DateDoubt, DateOrder, choose_readings
from processor.resolve.decisions import Decisions
from processor.resolve.event_decisions import DecidedEvent, apply_rulings
from processor.resolve.events import Schedule, TypeResolver, date_games
from processor.resolve.games import check_games, seat_players
from processor.resolve.identity.details import with_details
from processor.resolve.identity.identify import Identification, identify
from processor.resolve.identity.questions import ask_who_is_who
from processor.resolve.lists import MergedLists, merge_lists
from processor.resolve.opening import open_lists
from processor.resolve.overrides import lists_to_use
from processor.resolve.period import (
    check_events_belong,
    check_lists_exist,
    settle_period,
    stated_period,
)
from processor.resolve.publication import settle_publication
from processor.resolve.repeats.settling import settle_repeats
from processor.resolve.repeats.submissions import gather
from processor.resolve.sides import make_sides
from processor.rules.editions import Rules
from processor.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class PassOverrides:
    """What to take differently in one more pass over the same inputs."""

    skipped: frozenset[int] = frozenset()  # events
    readings: dict[str, DateOrder] = field(default_factory=dict)  # of some files' dates


@dataclass(frozen=True)
class Resolution:
    month: ResolvedMonth | None  # None if the lists are too faulty to go on
    date_doubts: dict[str, DateDoubt]
    problems: list[Problem]


def resolve(
    inputs: Inputs, options: Options, rules: Rules, vocabulary: Vocabulary, trial: PassOverrides
) -> Resolution:
    problems, report = Problems(list(inputs.problems)), inputs.report
    stated = stated_period(inputs.lists, options)
    files = {*inputs.event_files, *(supplied.file for supplied in inputs.lists)}
    given = [with_exact_file(decision, files) for decision in inputs.decisions]
    decisions = Decisions(report.decisions if report else [], given, stated, problems)
    decisions.take_in(options.register)

    ruled = apply_rulings(inputs.games.events, decisions, trial.skipped, options.in_folder)
    readings, doubts = choose_readings(ruled, inputs.games, stated, rules)
    games, spans = date_games(ruled, inputs.games, readings | trial.readings, rules, problems)
    typing = TypeResolver(
        options.type, bool(inputs.lists) or not inputs.lists_sound, rules, vocabulary
    )
    schedule = Schedule(typing.settle(ruled, spans, problems), inputs.games.entries, games)

    errors = len(problems.errors)
    period = settle_period(inputs, schedule.events, options, problems)
    context = MonthContext(period, options, rules, decisions, problems)
    known = merge_lists(lists_to_use(inputs.lists, context), report, context)
    files_left_out = _files_left_out(inputs, schedule.events, decisions)

    # Against a faulty list, every player would raise a question.
    sound = inputs.lists_sound and errors == len(problems.errors)
    if options.in_folder:
        check_events_belong(schedule.events, context)
    month = _resolve_games(schedule, known, report, context) if sound else None
    if month:
        check_answers_used(inputs.event_files, context)
        if _needs_default_type(ruled, schedule.events, inputs.lists):
            month = replace(month, settings_used=month.settings_used | {"type"})
    final_games = month.games if month else games
    kept = [
        problem
        for problem in problems
        if _matters(problem.where, schedule.events, final_games, files_left_out)
    ]
    return Resolution(month, doubts, kept)


def _resolve_games(
    schedule: Schedule, known: MergedLists, report: CarryOver | None, context: MonthContext
) -> ResolvedMonth:
    memory = report.memory if report else EventMemory()
    if known.lists:
        check_lists_exist(schedule.events, known.lists, known.untyped, report, context)
    if report and report.rules_checksum != context.rules.checksum:
        context.problems.warn("other-rules", name=context.rules.name)

    identified = identify(schedule, known, context)
    games, answered_games = seat_players(schedule, identified.field, context)
    ask_who_is_who(identified, games)
    field = with_details(identified.field, schedule.events, known, context)
    sendings = gather(schedule.events, games, field, known, memory, context)
    settled = settle_repeats(schedule.events, games, field, sendings, memory, context)
    check_games(settled.events, settled.games, field, context.problems)
    opened = open_lists(settled, field, known, identified.roster.joins, context)
    sides = make_sides(settled, field, opened.printed)

    remembered = {event.key for event in memory.events}
    new_events = [event for event in settled.events if settled.keys[event.number] not in remembered]
    context.decisions.check_given_again(new_events, context.period, context.problems)
    return ResolvedMonth(
        period=context.period,
        events=settled.events,
        event_keys=settled.keys,
        games=settled.games,
        field=field,
        has_lists=bool(known.lists),
        opening=opened.opening,
        sides=sides,
        publication=settle_publication(field, sides, report, context),
        memory=memory,
        follows=report.figures if report else "",
        decisions_used=list(context.decisions.used),
        decisions_carried=context.decisions.to_carry(context.period),
        answered_games=answered_games,
        settings_used=frozenset(["unlisted"] if _has_unlisted(identified, known) else []),
    )


def _needs_default_type(
    ruled: list[DecidedEvent], events: list[Event], lists: list[SuppliedList]
) -> bool:
    """Says whether any event or list is silent about its type."""
    for written, event in zip((each.written for each in ruled), events, strict=True):
        if not (written.type or written.folder_type or event.clocks or event.left_out):
            return True
    return any(not part.type for supplied in lists for part in supplied.parts)


def _has_unlisted(identified: Identification, known: MergedLists) -> bool:
    """Says whether a file prints a rating that no list has, and that no answer has settled."""
    roster = identified.roster
    field = identified.field
    types = by_event(roster.events, lambda event: event.list_type, object)[field.entries.event]
    settled = roster.joins | (roster.decided & field.guest[field.of_entry])
    in_question = (field.entries.rating > 0) & ~settled
    for kind, lists in known.lists.items():
        rating = lists[max(lists)].padded(len(field.players)).rating
        in_question &= (types != kind) | (rating[field.of_entry] == 0)
    return bool(in_question.any())


def _files_left_out(inputs: Inputs, events: list[Event], decisions: Decisions) -> set[str]:
    files = set()
    for decision in decisions.having(DecisionKind.LEAVE_OUT_EVENT):
        for file in [file for file in inputs.event_files if names_file(decision, file)]:
            files.add(file)
            decisions.use(decision)
        if decision.file:
            # The address of a file's only event is the file's name.
            meant = (event for event in events if names_event(decision, event))
            files.update(event.address for event in meant if event.address == decision.file)
    return files


def _matters(
    where: Location, events: list[Event], games: Pairings, files_left_out: set[str]
) -> bool:
    """What is wrong with a file, event or game that is left out no longer does."""
    if not where.events:
        return where.file not in files_left_out
    if where.game is not None and games.status[where.game] == GameStatus.EXCLUDED:
        return False
    return not all(events[number].left_out for number in where.events)
