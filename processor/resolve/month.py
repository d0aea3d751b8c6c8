"""The steps of resolving a month, in their order."""

from dataclasses import dataclass, field, replace

from processor.model.codes import GameStatus
from processor.model.decisions import DecisionKind
from processor.model.inputs import CarryOver, EventMemory, Inputs, Pairings, SuppliedList
from processor.model.locations import Location
from processor.model.options import Options
from processor.model.problems import Problem, Problems
from processor.model.resolved import Event, ResolvedMonth, map_events
from processor.resolve.answers.targets import applies_to_event, applies_to_file, pin_to_file
from processor.resolve.answers.unused import check_decisions_used
from processor.resolve.context import MonthContext
from processor.resolve.dates import DateDoubt, DateOrder, choose_date_orders
from processor.resolve.decisions import Decisions
from processor.resolve.event_decisions import DecidedEvent, apply_event_decisions
from processor.resolve.events import Schedule, TypeResolver, resolve_dates
from processor.resolve.games import apply_game_decisions, check_games
from processor.resolve.identity.details import fill_player_details
from processor.resolve.identity.identify import Identification, identify_players
from processor.resolve.identity.questions import ask_identity_questions
from processor.resolve.list_selection import select_lists
from processor.resolve.lists import MergedLists, merge_lists
from processor.resolve.opening import build_opening_lists
from processor.resolve.period import (
    check_events_in_period,
    check_lists_exist,
    resolve_period,
    stated_period,
)
from processor.resolve.publication import resolve_list_membership
from processor.resolve.repeats.settling import settle_repeats
from processor.resolve.repeats.submissions import collect_submissions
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


def resolve_month(
    inputs: Inputs, options: Options, rules: Rules, vocabulary: Vocabulary, trial: PassOverrides
) -> Resolution:
    problems, report = Problems(list(inputs.problems)), inputs.latest_carry_over
    stated = stated_period(inputs.lists, options)
    files = {*inputs.event_files, *(supplied.file for supplied in inputs.lists)}
    given = [pin_to_file(decision, files) for decision in inputs.decisions]
    decisions = Decisions(report.decisions if report else [], given, stated, problems)
    decisions.add_register_aliases(options.register)

    ruled = apply_event_decisions(
        inputs.games.events, decisions, trial.skipped, options.is_in_folder
    )
    readings, doubts = choose_date_orders(ruled, inputs.games, stated, rules)
    games, spans = resolve_dates(ruled, inputs.games, readings | trial.readings, rules, problems)
    typing = TypeResolver(
        options.type, bool(inputs.lists) or not inputs.are_lists_valid, rules, vocabulary
    )
    schedule = Schedule(typing.resolve_types(ruled, spans, problems), inputs.games.entries, games)

    errors = len(problems.errors)
    period = resolve_period(inputs, schedule.events, options, problems)
    context = MonthContext(period, options, rules, decisions, problems)
    known = merge_lists(select_lists(inputs.lists, context), report, context)
    _mark_code_pages_used(inputs, decisions)
    files_left_out = _files_left_out(inputs, schedule.events, decisions)

    # Against a faulty list, every player would raise a question.
    sound = inputs.are_lists_valid and errors == len(problems.errors)
    if options.is_in_folder:
        check_events_in_period(schedule.events, context)
    month = _resolve_games(schedule, known, report, context) if sound else None
    if month:
        check_decisions_used(inputs.event_files, context)
        if inputs.code_page_files:
            month = replace(month, settings_used=month.settings_used | {"encoding"})
        if _needs_default_type(ruled, schedule.events, inputs.lists):
            month = replace(month, settings_used=month.settings_used | {"type"})
    final_games = month.games if month else games
    kept = [
        problem
        for problem in problems
        if _matters(problem.location, schedule.events, final_games, files_left_out)
    ]
    return Resolution(month, doubts, kept)


def _resolve_games(
    schedule: Schedule, known: MergedLists, report: CarryOver | None, context: MonthContext
) -> ResolvedMonth:
    memory = report.memory if report else EventMemory()
    if known.by_type:
        check_lists_exist(schedule.events, known.by_type, known.untyped_files, report, context)
    if report and report.rules_checksum != context.rules.checksum:
        context.problems.warn("other-rules", name=context.rules.name)

    identified = identify_players(schedule, known, context)
    games, answered_games = apply_game_decisions(schedule, identified.identified, context)
    ask_identity_questions(identified, games)
    field = fill_player_details(identified.identified, schedule.events, known, context)
    sendings = collect_submissions(schedule.events, games, field, known, memory, context)
    settled = settle_repeats(schedule.events, games, field, sendings, memory, context)
    check_games(settled.events, settled.games, field, context.problems)
    opened = build_opening_lists(settled, field, known, identified.roster.joins_at_rating, context)
    sides = make_sides(settled, field, opened.printed_ratings)

    remembered = {event.key for event in memory.events}
    new_events = [
        event for event in settled.events if settled.event_keys[event.number] not in remembered
    ]
    context.decisions.check_reused(new_events, context.period, context.problems)
    return ResolvedMonth(
        period=context.period,
        events=settled.events,
        event_keys=settled.event_keys,
        games=settled.games,
        identified=field,
        has_lists=bool(known.by_type),
        opening=opened.state,
        sides=sides,
        membership=resolve_list_membership(field, sides, report, context),
        event_memory=memory,
        previous_figures_digest=report.figures_digest if report else "",
        decisions_used=list(context.decisions.used),
        decisions_carried=context.decisions.to_carry_over(context.period),
        games_by_decision=answered_games,
        settings_used=frozenset(["unlisted"] if _has_unlisted(identified, known) else []),
    )


def _needs_default_type(
    ruled: list[DecidedEvent], events: list[Event], lists: list[SuppliedList]
) -> bool:
    """Says whether any event or list is silent about its type."""
    for written, event in zip((each.written_event for each in ruled), events, strict=True):
        if not (written.type or written.folder_rating_type or event.clocks or event.is_left_out):
            return True
    return any(not part.type for supplied in lists for part in supplied.parts)


def _has_unlisted(identified: Identification, known: MergedLists) -> bool:
    """Says whether a file prints a rating that no list has, and that no answer has settled."""
    roster = identified.roster
    field = identified.identified
    types = map_events(roster.events, lambda event: event.list_type, object)[field.entries.event]
    settled = roster.joins_at_rating | (roster.is_decided & field.is_guest[field.player_by_entry])
    in_question = (field.entries.rating > 0) & ~settled
    for kind, lists in known.by_type.items():
        rating = lists[max(lists)].pad_to(len(field.players)).rating
        in_question &= (types != kind) | (rating[field.player_by_entry] == 0)
    return bool(in_question.any())


def _mark_code_pages_used(inputs: Inputs, decisions: Decisions) -> None:
    """The readers have applied them. One about a file that is Unicode by now does no harm."""
    files = {*inputs.event_files, *(file.name for file in inputs.files)}
    for decision in decisions.of_kind(DecisionKind.CODE_PAGE):
        if any(applies_to_file(decision, file) for file in files):
            decisions.mark_used(decision)


def _files_left_out(inputs: Inputs, events: list[Event], decisions: Decisions) -> set[str]:
    files = set()
    for decision in decisions.of_kind(DecisionKind.LEAVE_OUT_EVENT):
        for file in [file for file in inputs.event_files if applies_to_file(decision, file)]:
            files.add(file)
            decisions.mark_used(decision)
        if decision.file:
            # The address of a file's only event is the file's name.
            meant = (event for event in events if applies_to_event(decision, event))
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
    return not all(events[number].is_left_out for number in where.events)
