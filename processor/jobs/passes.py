"""One pass over a month's inputs, and the further passes that doubtful dates and --skip-invalid need."""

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
    options: Options
    rules: Rules
    vocabulary: Vocabulary
    inputs: Inputs


@dataclass(frozen=True)
class PassResult:
    month: RatedMonth | None  # None if the lists are too faulty to go on
    problems: Problems
    date_doubts: dict[str, DateDoubt]


def run_pass(job: MonthJob, trial: PassOverrides) -> PassResult:
    resolution = resolve_month(job.inputs, job.options, job.rules, job.vocabulary, trial)
    problems, resolved = Problems(resolution.problems), resolution.month
    if resolved is None:
        return PassResult(None, problems, resolution.date_doubts)
    month = RatedMonth(
        resolved, rate_period(resolved.opening, resolved.sides, resolved.period, job.rules)
    )
    # That such an event "is rated", late as it is, would contradict the question about it.
    misplaced = {
        problem.location.events
        for problem in problems.errors
        if problem.code == "played-after-list"
    }
    reviewed = review_month(month, job.rules)
    problems.items += [
        each
        for each in reviewed
        if each.code != "ends-late" or each.location.events not in misplaced
    ]
    return PassResult(month, problems, resolution.date_doubts)


def _figures(month: RatedMonth | None) -> object:
    """What two passes must agree on. Pending games count too: they decide a later month's first rating."""
    if month is None:
        return None
    ids, figures = month.resolved.identified.players.id, {}
    for kind, rated in month.by_type.items():
        changes, firsts = rated.changes, rated.first_ratings
        figures[kind] = (
            set(zip(ids[changes.player], changes.new_rating, changes.games, strict=True)),
            set(
                zip(
                    ids[firsts.player],
                    firsts.games,
                    firsts.score,
                    firsts.opponents_sum,
                    strict=True,
                )
            ),
        )
    return figures


def run_with_date_check(job: MonthJob, skipped: frozenset[int] = frozenset()) -> PassResult:
    """A date that reads two ways is an error only if rating it the other way gives something else."""
    first = run_pass(job, PassOverrides(skipped))

    def matters(readings: dict[str, DateOrder]) -> bool:
        return _figures(first.month) != _figures(
            run_pass(job, PassOverrides(skipped, readings)).month
        )

    others = {
        file: doubt.orders[1:] for file, doubt in first.date_doubts.items() if doubt.orders[1:]
    }
    # One pass with every file read the other way usually shows that nothing depends on it.
    two_ways_each = len(others) > 1 and all(len(readings) == 1 for readings in others.values())
    if two_ways_each and not matters({file: readings[0] for file, readings in others.items()}):
        others = {}
    for file, doubt in first.date_doubts.items():
        example = doubt.example
        where, taken = (
            example.location.with_events(*doubt.event_numbers),
            doubt.orders[0].read_date(example),
        )
        if other := next(
            (reading for reading in others.get(file, []) if matters({file: reading})), None
        ):
            likeliest = Suggestion(DecisionKind.START, value=str(doubt.likeliest_start))
            ask = Question((DecisionKind.START,), event=doubt.event_label, suggestion=likeliest)
            first.problems.error(
                "date-two-ways",
                where,
                ask,
                value=example.text,
                one=taken,
                other=other.read_date(example),
            )
        else:
            first.problems.note("date-doubtful", where, value=example.text, taken=taken)
    return first


def skip_invalid_events(job: MonthJob, latest: PassResult) -> PassResult:
    """--skip-invalid: leaves out each event with an error, until none is left or an error is not an event's."""
    skipped: set[int] = set()
    causes: list[Problem] = []
    events = job.inputs.games.events
    while errors := latest.problems.errors:
        files = {error.location.file for error in errors if not error.location.events}
        if not files <= job.inputs.event_files:
            break
        skipped.update(number for error in errors for number in error.location.events)
        skipped.update(
            number for number, event in enumerate(events) if event.location.file in files
        )
        causes += errors
        remaining = tuple(
            own
            for own in job.inputs.problems
            if own.location.events or own.location.file not in files
        )
        job = replace(job, inputs=replace(job.inputs, problems=remaining))
        latest = run_with_date_check(job, frozenset(skipped))
    if len(skipped) == len(events):
        latest.problems.items += causes  # nothing sound is left to rate
    else:
        latest.problems.items += [
            replace(cause, severity=Severity.WARNING, is_skipped=True) for cause in causes
        ]
    return latest
