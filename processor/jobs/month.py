"""The jobs behind `check` and `rate`, which take a month from its files to its report.

Saving the report is the caller's choice.
"""

from dataclasses import dataclass

from processor.archive.carry_in import read_rules_text
from processor.archive.stored_report import StoredReport
from processor.jobs.month_inputs import read_inputs
from processor.jobs.new_checks import soften_new_checks
from processor.jobs.other_lists import drop_games_of_other_lists
from processor.jobs.passes import MonthJob, run_with_date_check, skip_invalid_events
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
    month: RatedMonth | None  # This is None if the lists are too faulty to go on.
    problems: Problems


def check_month(options: Options, rules: Rules | None = None) -> CheckResult:
    """Reads and rates a month, and collects its problems.

    The rules are those given here, or in the options, or else those of last month's report.
    """
    return check_inputs(options, read_inputs(options, rules), rules)


def check_inputs(options: Options, inputs: Inputs, rules: Rules | None = None) -> CheckResult:
    """Does the same as `check_month` for files that have been read already."""
    if rules is None:
        rules = load_rules(options.rules_file) if options.rules else _carried_rules(inputs)
    inputs = drop_games_of_other_lists(inputs, options, rules)
    job = MonthJob(options, rules, load_vocabulary(options.vocabulary), inputs)
    options.progress(phrase("progress.rating"))
    result = run_with_date_check(job)
    soften_new_checks(result.problems, options.state)
    if options.skip_invalid:
        result = skip_invalid_events(job, result)
    return CheckResult(job, result.month, result.problems)


def _carried_rules(inputs: Inputs) -> Rules:
    """Returns the rules of the latest report among the lists, or FIDE's if there is no report."""
    carry_over = inputs.latest_carry_over
    if not carry_over:
        return fide_rules()
    file = next(
        supplied_list.file
        for supplied_list in inputs.lists
        if supplied_list.carry_over is carry_over
    )
    return parse_recorded_rules(carry_over.rules_text, carry_over.rules_checksum, file)


def rules_of_report(report: StoredReport) -> Rules:
    """Returns the rules that a report was made with."""
    return parse_recorded_rules(read_rules_text(report), report.rules_checksum, report.source.name)


def parse_recorded_rules(text: str, checksum: str, file: str) -> Rules:
    """Returns the rules that a report or a month's record holds.

    If it was made with custom rules and is too old to hold their text, the refusal names `file`.
    """
    if checksum and not text:
        raise refusal("rules-needed", Location(file))
    return parse_rules(text) if text else fide_rules()


def rate_month(options: Options, rules: Rules | None = None) -> MonthReport:
    """Returns the month's report. If any problem is an error, raises Refusal with all of them."""
    result = check_month(options, rules)
    if result.month is None or result.problems.errors:
        raise Refusal(*result.problems)
    options.progress(phrase("progress.tables"))
    job = result.job
    say = Language(options.lang)
    return make_report(result.month, job.rules, result.problems.items, job.inputs.files, say)
