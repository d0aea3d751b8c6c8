"""One pass over a month's inputs, and the further passes for doubtful dates and --skip-invalid."""

from dataclasses import dataclass, replace

from processor.engine.period import rate_period
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.inputs import Inputs
from processor.model.options import Options
from processor.model.problems import Problem, Problems, Severity
from processor.model.resolved import RatedMonth
from processor.resolve.dates import DateDoubt, DateOrder
from processor.resolve.month import PassOverrides, resolve_month
from processor.review.month import review_month
from processor.rules.editions import Rules
from processor.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class MonthJob:
    """Everything that a pass starts from."""

    options: Options
    rules: Rules
    vocabulary: Vocabulary
    inputs: Inputs


@dataclass(frozen=True)
class PassResult:
    month: RatedMonth | None  # This is None if the lists are too faulty to go on.
    problems: Problems
    date_doubts: dict[str, DateDoubt]  # The keys are files.


def run_pass(job: MonthJob, overrides: PassOverrides) -> PassResult:
    """Resolves, rates and reviews the month once."""
    resolution = resolve_month(job.inputs, job.options, job.rules, job.vocabulary, overrides)
    problems = Problems(resolution.problems)
    resolved = resolution.month
    if resolved is None:
        return PassResult(None, problems, resolution.date_doubts)
    rated_types = rate_period(resolved.opening, resolved.sides, resolved.period, job.rules)
    month = RatedMonth(resolved, rated_types)

    misplaced_events = {
        error.location.events for error in problems.errors if error.code == "played-after-list"
    }
    for problem in review_month(month, job.rules):
        # This warning says that the event "is rated", which would contradict the error about it.
        if problem.code == "ends-late" and problem.location.events in misplaced_events:
            continue
        problems.items.append(problem)
    return PassResult(month, problems, resolution.date_doubts)


def run_with_date_check(job: MonthJob, skipped_events: frozenset[int] = frozenset()) -> PassResult:
    """Runs a pass, and reports the files whose dates can be read in more than one way.

    Such a date is an error only if rating the month with another reading gives other figures.
    """
    result = run_pass(job, PassOverrides(skipped_events))

    def changes_figures(orders_by_file: dict[str, DateOrder]) -> bool:
        other_result = run_pass(job, PassOverrides(skipped_events, orders_by_file))
        return _comparable_figures(result.month) != _comparable_figures(other_result.month)

    alternatives_by_file = {
        file: doubt.orders[1:]
        for file, doubt in result.date_doubts.items()
        if len(doubt.orders) > 1
    }
    # One pass with every file read the other way usually shows that nothing depends on it.
    has_one_alternative_each = all(len(orders) == 1 for orders in alternatives_by_file.values())
    if len(alternatives_by_file) > 1 and has_one_alternative_each:
        all_swapped = {file: orders[0] for file, orders in alternatives_by_file.items()}
        if not changes_figures(all_swapped):
            alternatives_by_file = {}

    for file, doubt in result.date_doubts.items():
        alternatives = alternatives_by_file.get(file, [])
        rival_orders = (order for order in alternatives if changes_figures({file: order}))
        _report_date_doubt(doubt, next(rival_orders, None), result.problems)
    return result


def _report_date_doubt(doubt: DateDoubt, rival_order: DateOrder | None, problems: Problems) -> None:
    """Asks for the event's start if a rival order changes the figures, and else leaves a note."""
    example = doubt.example
    location = example.location.with_events(*doubt.event_numbers)
    likeliest_date = doubt.orders[0].read_date(example)
    if not rival_order:
        problems.note("date-doubtful", location, value=example.text, taken=likeliest_date)
        return
    suggestion = Suggestion(DecisionKind.START_DATE, value=str(doubt.likeliest_start))
    question = Question((DecisionKind.START_DATE,), event=doubt.event_label, suggestion=suggestion)
    problems.error(
        "date-two-ways",
        location,
        question,
        value=example.text,
        one=likeliest_date,
        other=rival_order.read_date(example),
    )


def _comparable_figures(month: RatedMonth | None) -> object:
    """Returns the figures that two passes must agree on.

    Pending games count too, since they decide a later month's first rating.
    """
    if month is None:
        return None
    ids = month.resolved.identified.players.id
    figures_by_type = {}
    for rating_type, rated_type in month.by_type.items():
        changes = rated_type.changes
        first_ratings = rated_type.first_ratings
        change_rows = zip(ids[changes.player], changes.new_rating, changes.games, strict=True)
        first_rating_rows = zip(
            ids[first_ratings.player],
            first_ratings.games,
            first_ratings.score,
            first_ratings.opponents_sum,
            strict=True,
        )
        figures_by_type[rating_type] = (set(change_rows), set(first_rating_rows))
    return figures_by_type


def skip_invalid_events(job: MonthJob, result: PassResult) -> PassResult:
    """Leaves out each event with an error and runs the month again, for --skip-invalid.

    It stops when no error is left, or when an error belongs to no event and to no event's file.
    """
    events = job.inputs.games.events
    skipped_events: set[int] = set()
    skipped_errors: list[Problem] = []
    while errors := result.problems.errors:
        faulty_files = {error.location.file for error in errors if not error.location.events}
        if not faulty_files <= job.inputs.event_files:
            break
        for error in errors:
            skipped_events.update(error.location.events)
        for number, event in enumerate(events):
            if event.location.file in faulty_files:
                skipped_events.add(number)
        skipped_errors += errors
        job = _without_problems_of_files(job, faulty_files)
        result = run_with_date_check(job, frozenset(skipped_events))

    if len(skipped_events) == len(events):
        # Nothing sound is left to rate, so the errors stand.
        result.problems.items += skipped_errors
    else:
        result.problems.items += [
            replace(error, severity=Severity.WARNING, is_skipped=True) for error in skipped_errors
        ]
    return result


def _without_problems_of_files(job: MonthJob, files: set[str]) -> MonthJob:
    """Returns the job without the problems of reading these files. Those about an event stay."""
    remaining_problems = tuple(
        problem
        for problem in job.inputs.problems
        if problem.location.events or problem.location.file not in files
    )
    return replace(job, inputs=replace(job.inputs, problems=remaining_problems))
