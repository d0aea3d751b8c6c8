"""Runs the steps that resolve a month, in their order."""

from dataclasses import dataclass, field, replace

from processor.model.codes import GameStatus
from processor.model.decisions import DecisionKind
from processor.model.inputs import (
    CarryOver,
    CodePageBasis,
    EventMemory,
    Inputs,
    Pairings,
    SuppliedList,
)
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState, Options
from processor.model.problems import Problem, Problems, Severity
from processor.model.resolved import Event, ResolvedMonth, map_events
from processor.resolve.answers.added_games import add_games, settle_added_games
from processor.resolve.answers.game_finder import is_result_given
from processor.resolve.answers.left_out_files import account_for_left_out_files, is_dormant
from processor.resolve.answers.newcomers import declare_newcomers
from processor.resolve.answers.targets import applies_to_event, applies_to_file, pin_to_file
from processor.resolve.answers.unused import check_decisions_used
from processor.resolve.context import MonthContext
from processor.resolve.dates import DateDoubt, DateOrder, choose_date_orders
from processor.resolve.decisions import Decisions
from processor.resolve.event_decisions import DecidedEvent, apply_event_decisions
from processor.resolve.events import Schedule, resolve_dates
from processor.resolve.games import apply_game_decisions, check_games
from processor.resolve.identity.details import fill_player_details
from processor.resolve.identity.identify import Identification, identify_players
from processor.resolve.identity.questions import DOUBT_CODES, ask_identity_questions
from processor.resolve.identity.register import (
    add_known_people,
    find_crossed_rows,
    find_sought_names,
    with_zeros_of,
)
from processor.resolve.identity.written_names import apply_name_decisions
from processor.resolve.list_selection import select_lists
from processor.resolve.lists import MergedLists, merge_lists
from processor.resolve.opening import build_opening_lists
from processor.resolve.period import (
    check_events_in_period,
    check_lists_exist,
    resolve_period,
    start_lists_unasked,
    stated_period,
)
from processor.resolve.publication import resolve_list_membership
from processor.resolve.rating_types import TypeResolver
from processor.resolve.repeats.settling import settle_repeats
from processor.resolve.repeats.submissions import collect_submissions
from processor.resolve.sides import make_sides
from processor.resolve.twins.settling import Copies, settle_twins
from processor.rules.editions import Rules
from processor.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class PassOverrides:
    """What a further pass over the same inputs should take differently."""

    skipped_events: frozenset[int] = frozenset()
    date_orders_by_file: dict[str, DateOrder] = field(default_factory=dict)


@dataclass(frozen=True)
class Resolution:
    month: ResolvedMonth | None  # This is None if the lists are too faulty to go on.
    date_doubts: dict[str, DateDoubt]  # The keys are files.
    problems: list[Problem]


def resolve_month(
    inputs: Inputs,
    options: Options,
    rules: Rules,
    vocabulary: Vocabulary,
    overrides: PassOverrides,
) -> Resolution:
    """Resolves a month's inputs, and returns the month with its problems.

    A published month is not stopped by a doubt about who is who that its own release did not have.
    It is matched as it was then, and the doubt is a warning.
    """
    options = replace(options, register=with_zeros_of(inputs.lists, options.register))
    resolution = _resolve_with_copies_found(inputs, options, rules, vocabulary, overrides)
    doubts = _open_doubts(resolution)
    if not doubts or options.state is not MonthState.PUBLISHED:
        return resolution
    options = replace(options, matches_as_first_published=True)
    as_published = _resolve_with_copies_found(inputs, options, rules, vocabulary, overrides)
    if _open_doubts(as_published):
        return resolution
    warnings = [replace(doubt, severity=Severity.WARNING, is_persistent=True) for doubt in doubts]
    return replace(as_published, problems=[*as_published.problems, *warnings])


def _open_doubts(resolution: Resolution) -> list[Problem]:
    errors = Problems(resolution.problems).errors
    return [error for error in errors if error.code in DOUBT_CODES]


def _resolve_with_copies_found(
    inputs: Inputs,
    options: Options,
    rules: Rules,
    vocabulary: Vocabulary,
    overrides: PassOverrides,
) -> Resolution:
    """Resolves the month again whenever an event turns out to be a copy, and leaves that out."""
    copies = Copies()
    while True:
        known_count = len(copies.original_by_event)
        resolution = _resolve_without_copies(inputs, options, rules, vocabulary, overrides, copies)
        if len(copies.original_by_event) == known_count:
            break
    month = resolution.month and _show_as_waiting(resolution.month, copies.in_question)
    return Resolution(month, resolution.date_doubts, [*resolution.problems, *copies.problems])


def _show_as_waiting(month: ResolvedMonth, event_numbers: set[int]) -> ResolvedMonth:
    """Keeps the copies that only wait for an answer from being shown as left out."""
    events = list(month.events)
    for number in event_numbers:
        decisions = replace(events[number].decisions, left_out_reason=None, reason="")
        events[number] = replace(events[number], decisions=decisions)
    return replace(month, events=events)


def _resolve_without_copies(
    inputs: Inputs,
    options: Options,
    rules: Rules,
    vocabulary: Vocabulary,
    overrides: PassOverrides,
    copies: Copies,
) -> Resolution:
    """Makes one pass over a month's inputs, and adds to `copies` any more that it finds."""
    problems = Problems(list(inputs.problems))
    carry_over = inputs.latest_carry_over
    known_period = stated_period(inputs.lists, options)
    decisions = _gather_decisions(inputs, options, known_period, problems)

    decided_events = apply_event_decisions(
        inputs.games.events,
        decisions,
        overrides.skipped_events,
        copies.original_by_event,
        options.is_in_folder,
    )
    date_orders, date_doubts = choose_date_orders(decided_events, inputs.games, known_period, rules)
    date_orders |= overrides.date_orders_by_file
    games, spans = resolve_dates(decided_events, inputs.games, date_orders, rules, problems)
    type_resolver = TypeResolver(
        options=options,
        has_lists=bool(inputs.lists) or not inputs.are_lists_valid,
        entries=inputs.games.entries,
        games=games,
        rules=rules,
        vocabulary=vocabulary,
    )
    events = type_resolver.resolve_types(decided_events, spans, problems)
    schedule = Schedule(events, inputs.games.entries, games)

    errors_before_lists = len(problems.errors)
    period = resolve_period(inputs, events, options, problems)
    context = MonthContext(period, options, rules, decisions, problems)
    merged_lists = merge_lists(select_lists(inputs.lists, context), carry_over, context)
    _mark_code_pages_used(inputs, decisions)
    left_out_files = _find_left_out_files(inputs, events, decisions)
    are_lists_sound = inputs.are_lists_valid and len(problems.errors) == errors_before_lists
    account_for_left_out_files(inputs, context)
    if options.is_in_folder:
        check_events_in_period(events, context)

    month = None
    # Against a faulty list, every player would raise a question.
    if are_lists_sound:
        month = _resolve_players_and_games(schedule, merged_lists, carry_over, copies, context)
        check_decisions_used(inputs.event_files, context)
        month = replace(month, settings_used=month.settings_used | _encoding_settings_used(inputs))
        if _needs_default_type(decided_events, events, inputs.lists):
            month = replace(month, settings_used=month.settings_used | {"type"})

    final_games = month.games if month else games
    remaining_problems = [
        problem
        for problem in problems
        if not _is_left_out(problem.location, events, final_games, left_out_files)
        and not (month and is_result_given(problem, month.games))
    ]
    return Resolution(month, date_doubts, remaining_problems)


def _gather_decisions(
    inputs: Inputs, options: Options, period: Month | None, problems: Problems
) -> Decisions:
    """Combines the carried decisions, this month's, and the register's merged IDs."""
    carry_over = inputs.latest_carry_over
    carried_decisions = carry_over.decisions if carry_over else []
    files = {*inputs.event_files, *(supplied_list.file for supplied_list in inputs.lists)}
    new_decisions = [pin_to_file(decision, files) for decision in inputs.decisions]
    new_decisions = [decision for decision in new_decisions if not is_dormant(decision, inputs)]
    decisions = Decisions(carried_decisions, new_decisions, period, problems)
    decisions.add_register_aliases(options.register)
    return decisions


def _resolve_players_and_games(
    schedule: Schedule,
    merged_lists: MergedLists,
    carry_over: CarryOver | None,
    copies: Copies,
    context: MonthContext,
) -> ResolvedMonth:
    """Runs the steps that need sound lists: who is who, repeats, and the opening ratings."""
    events = schedule.events
    memory = carry_over.memory if carry_over else EventMemory()
    if carry_over and not merged_lists.untyped_files:
        context = start_lists_unasked(events, merged_lists.by_type, context)
    if merged_lists.by_type:
        check_lists_exist(
            events, merged_lists.by_type, merged_lists.untyped_files, carry_over, context
        )
    if carry_over and carry_over.rules_checksum != context.rules.checksum:
        context.problems.warn("other-rules", name=context.rules.name)

    schedule = apply_name_decisions(schedule, merged_lists.players, context.decisions)
    schedule, additions = add_games(schedule, merged_lists, context)
    listed_ids = merged_lists.id_index
    context.problems.items += find_crossed_rows(merged_lists.players, context.options.register)
    merged_lists = add_known_people(merged_lists, schedule.entries, context)
    declare_newcomers(schedule, merged_lists, context.decisions)
    identification = identify_players(schedule, merged_lists, context)
    identified = identification.identified
    schedule, added_rows = settle_added_games(schedule, additions, identified, context)
    games, games_by_decision = apply_game_decisions(schedule, identified, added_rows, context)
    may_be_no_person = ask_identity_questions(identification, games)
    identified = fill_player_details(identified, events, merged_lists, context)
    submissions = collect_submissions(events, games, identified, merged_lists, memory, context)
    settled = settle_repeats(events, games, identified, submissions, memory, context)
    settle_twins(settled, identified, identification.roster.listed_count, copies, context)
    check_games(settled.events, settled.games, identified, may_be_no_person, context.problems)
    opening_lists = build_opening_lists(
        settled, identified, merged_lists, identification.roster.joins_at_rating, context
    )
    sides = make_sides(settled, identified, opening_lists.printed_ratings)

    remembered_keys = {event.key for event in memory.events}
    new_events = [
        event for event in settled.events if settled.event_keys[event.number] not in remembered_keys
    ]
    context.decisions.check_reused(new_events, context.period, context.problems)
    has_unlisted_ratings = _has_unlisted_ratings(identification, merged_lists)
    return ResolvedMonth(
        period=context.period,
        events=settled.events,
        event_keys=settled.event_keys,
        games=settled.games,
        identified=identified,
        has_lists=bool(merged_lists.by_type),
        is_from_zero=context.options.is_from_zero,
        opening=opening_lists.state,
        sides=sides,
        membership=resolve_list_membership(identified, sides, carry_over, context),
        event_memory=memory,
        previous_figures_digest=carry_over.figures_digest if carry_over else "",
        decisions_used=list(context.decisions.used),
        decisions_to_carry_over=context.decisions.to_carry_over(context.period),
        games_by_decision=games_by_decision,
        settings_used=frozenset(["unlisted"] if has_unlisted_ratings else []),
        sought_names=find_sought_names(
            schedule.entries, listed_ids, identification.roster.name_index
        ),
    )


def _needs_default_type(
    decided_events: list[DecidedEvent], events: list[Event], lists: list[SuppliedList]
) -> bool:
    """Says whether any event or list is silent about its rating type."""
    for decided_event, event in zip(decided_events, events, strict=True):
        written_event = decided_event.written_event
        shows_type = written_event.type or written_event.folder_rating_type or event.clocks
        if not shows_type and not event.is_left_out:
            return True
    return any(not part.type for supplied_list in lists for part in supplied_list.parts)


def _has_unlisted_ratings(identification: Identification, merged_lists: MergedLists) -> bool:
    """Says whether a file prints a rating that no list has, and that no decision has settled."""
    roster = identification.roster
    identified = identification.identified
    entries = identified.entries
    entry_players = identified.player_by_entry
    entry_types = map_events(roster.events, lambda event: event.list_type, object)[entries.event]
    is_decided_guest = roster.is_decided & identified.is_guest[entry_players]
    is_unlisted = (entries.rating > 0) & ~roster.joins_at_rating & ~is_decided_guest
    for rating_type, lists_by_month in merged_lists.by_type.items():
        latest_list = lists_by_month[max(lists_by_month)]
        ratings = latest_list.pad_to(len(identified.players)).rating
        is_unlisted &= (entry_types != rating_type) | (ratings[entry_players] == 0)
    return bool(is_unlisted.any())


def _encoding_settings_used(inputs: Inputs) -> set[str]:
    """Returns the settings under which a file might have been read in another code page."""
    bases = {file.basis for file in inputs.code_page_files.values()}
    if CodePageBasis.GUESS in bases:
        return {"encoding", "encoding_language"}
    return {"encoding"} if bases - {CodePageBasis.DECISION} else set()


def _mark_code_pages_used(inputs: Inputs, decisions: Decisions) -> None:
    """Marks the decisions about code pages as used, since the readers have applied them.

    A decision about a file that has since become Unicode does no harm, so it counts too.
    """
    files = {*inputs.event_files, *(file.name for file in inputs.files)}
    for decision in decisions.of_kind(DecisionKind.CODE_PAGE):
        if any(applies_to_file(decision, file) for file in files):
            decisions.mark_used(decision)


def _find_left_out_files(inputs: Inputs, events: list[Event], decisions: Decisions) -> set[str]:
    """Returns the files that decisions leave out whole, and marks those decisions as used."""
    files = set()
    for decision in decisions.of_kind(DecisionKind.LEAVE_OUT_EVENT):
        for file in inputs.event_files:
            if applies_to_file(decision, file):
                files.add(file)
                decisions.mark_used(decision)
        if decision.file:
            # The address of a file's only event is the file's name.
            for event in events:
                if event.address == decision.file and applies_to_event(decision, event):
                    files.add(event.address)
    return files


def _is_left_out(
    location: Location, events: list[Event], games: Pairings, left_out_files: set[str]
) -> bool:
    """Says whether the file, event or game at a location is left out, so its faults do no harm."""
    if not location.events:
        return location.file in left_out_files
    if location.game is not None and games.status[location.game] == GameStatus.EXCLUDED:
        return True
    return all(events[number].is_left_out for number in location.events)
