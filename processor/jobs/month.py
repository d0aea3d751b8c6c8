"""`check` and `rate`: a month from its files to its report. Saving that is the caller's choice."""

from dataclasses import dataclass

from processor.jobs.passes import Job, with_dates_checked, without_invalid
from processor.jobs.reading import read_inputs, reading_context
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import Problems, Refusal
from processor.model.report.month import MonthReport
from processor.model.resolved import RatedMonth
from processor.report.month import make_report
from processor.rules.files import load_rules


@dataclass(frozen=True)
class Checked:
    job: Job
    month: RatedMonth | None  # None if the lists are too faulty to go on
    problems: Problems


def check_month(options: Options) -> Checked:
    context = reading_context(options)
    rules = load_rules(options.rules)
    job = Job(options, rules, context.vocabulary, read_inputs(options, context))
    options.progress(phrase("progress.rating"))
    done = with_dates_checked(job)
    if options.skip_invalid:
        done = without_invalid(job, done)
    return Checked(job, done.month, done.problems)


def rate_month(options: Options) -> MonthReport:
    """Raises Refusal, with every problem found, if any is an error."""
    checked = check_month(options)
    if checked.month is None or checked.problems.errors:
        raise Refusal(*checked.problems)
    options.progress(phrase("progress.tables"))
    return make_report(checked.month, checked.job.rules, checked.problems.found, checked.job.inputs.files)
