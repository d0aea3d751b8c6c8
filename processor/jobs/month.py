"""`check` and `rate`: a month from its files to its report. Saving that is the caller's choice."""

from dataclasses import dataclass

from processor.archive.carry_in import read_rules_text
from processor.archive.stored_report import StoredReport
from processor.jobs.passes import MonthJob, run_with_date_check, skip_invalid_events
from processor.jobs.reading import read_inputs
from processor.model.inputs import Inputs
from processor.model.locations import Location
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import Problems, Refusal, refusal
from processor.model.report.month import MonthReport
from processor.model.resolved import RatedMonth
from processor.report.month import make_report
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, load_rules, parse_rules
from processor.text.language import Language
from processor.text.vocabulary import load_vocabulary


@dataclass(frozen=True)
class CheckResult:
    job: MonthJob
    month: RatedMonth | None  # None if the lists are too faulty to go on
    problems: Problems


def check_month(options: Options, rules: Rules | None = None) -> CheckResult:
    """The rules are those given here, or in the options, or else those of last month's report."""
    return check_inputs(options, read_inputs(options, rules), rules)


def check_inputs(options: Options, inputs: Inputs, rules: Rules | None = None) -> CheckResult:
    rules = rules or (load_rules(options.rules_file) if options.rules else _rules_carried(inputs))
    job = MonthJob(options, rules, load_vocabulary(options.vocabulary), inputs)
    options.progress(phrase("progress.rating"))
    done = run_with_date_check(job)
    if options.skip_invalid:
        done = skip_invalid_events(job, done)
    return CheckResult(job, done.month, done.problems)


def _rules_carried(inputs: Inputs) -> Rules:
    report = inputs.latest_carry_over
    if not report:
        return fide_rules()
    file = next(own.file for own in inputs.lists if own.carry_over is report)
    return parse_recorded_rules(report.rules_text, report.rules_checksum, file)


def rules_of_report(stored: StoredReport) -> Rules:
    """Those that a report was made with."""
    return parse_recorded_rules(read_rules_text(stored), stored.rules_checksum, stored.source.name)


def parse_recorded_rules(text: str, checksum: str, file: str) -> Rules:
    """Returns the rules that a report or a record holds. `file` is named if it is too old to hold them."""
    if checksum and not text:
        raise refusal("rules-needed", Location(file))
    return parse_rules(text) if text else fide_rules()


def rate_month(options: Options, rules: Rules | None = None) -> MonthReport:
    """Raises Refusal, with every problem found, if any is an error."""
    checked = check_month(options, rules)
    if checked.month is None or checked.problems.errors:
        raise Refusal(*checked.problems)
    options.progress(phrase("progress.tables"))
    return make_report(
        checked.month,
        checked.job.rules,
        checked.problems.items,
        checked.job.inputs.files,
        Language(options.lang),
    )
