"""The job behind `import`."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.decisions_sheet import add_decisions_sheet
from processor.jobs.corrections.rehearsal import copy_federation
from processor.jobs.federation.answering import load_decisions, pin_and_add_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.preferences import is_federation
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.federation.status import folder_status
from processor.jobs.importing.placing import place_events
from processor.jobs.importing.plan import ImportPlan, make_plan
from processor.jobs.importing.questions import check_open_months
from processor.jobs.importing.survey import Surveyor
from processor.jobs.outputs import refuse_overwriting_report
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import Problem, refusal
from processor.text.language import Language
from processor.writers.atomic import StagedOutput, folder_lock, refuse_overwriting_inputs
from processor.writers.report_tables import problem_cells
from processor.writers.workbook.xlsx import WorkbookWriter


@dataclass(frozen=True)
class ImportRequest:
    paths: Sequence[Path]
    decisions: Sequence[Path] = ()  # Each row goes to the month under its Period.
    unlisted: str = ""  # This is saved as the folder's setting.


@dataclass(frozen=True)
class ImportResult:
    plan: ImportPlan  # It is as it was before anything was copied.
    questions: list[Problem]
    stale_months: list[Month]


def import_events(federation: Federation, request: ImportRequest, is_dry_run: bool) -> ImportResult:
    """Copies each event into its month, and checks the months. A dry run uses a scratch copy."""
    path = federation.folder.path
    if not is_federation(path):
        raise refusal("not-a-federation" if path.is_dir() else "not-found", Location(str(path)))
    with folder_lock(path), tempfile.TemporaryDirectory() as scratch:
        findings = Surveyor().survey(federation, request.paths)
        if is_dry_run:
            federation = copy_federation(federation, Path(scratch))
        if request.unlisted:
            change_settings(federation.folder.path, {"unlisted": request.unlisted})
        federation = federation.fresh_copy()
        plan = make_plan(federation, findings, {})
        place_events(federation, request.paths, plan)
        _save_answers(federation, request.decisions)
        errors = map(_locate_in_folder, check_open_months(federation).errors)
        stale_months = list(folder_status(federation).stale_months)
        return ImportResult(plan, [*plan.questions, *errors], stale_months)


def _save_answers(federation: Federation, paths: Sequence[Path]) -> None:
    periods = federation.folder.months()
    decisions_by_period = defaultdict(list)
    for path in paths:
        for decision in load_decisions(path, federation):
            if decision.period not in periods:
                raise refusal("decision-without-month", decision.location)
            decisions_by_period[decision.period].append(decision)
    for period, decisions in sorted(decisions_by_period.items()):
        pin_and_add_decisions(federation, period, decisions)


def _locate_in_folder(problem: Problem) -> Problem:
    """Names a month's file by its path in the federation's folder."""
    location = problem.location
    if not problem.period or not location.file or problem.remedies:
        return problem
    return replace(problem, location=replace(location, file=f"{problem.period}/{location.file}"))


def question_records(questions: Sequence[Problem], say: Language) -> list[dict[str, str]]:
    """Returns the questions with the columns of `problems.csv`, and the list that each is about."""
    return [
        problem_cells(question, say) | {"period": str(question.period or "")}
        for question in questions
    ]


def write_questions(
    questions: Sequence[Problem], request: ImportRequest, path: Path, say: Language
) -> None:
    """Writes a decisions sheet with a row for each question."""
    refuse_overwriting_inputs(request.paths, path)
    refuse_overwriting_report(path)
    if path.exists() and not any(path.samefile(answers) for answers in request.decisions):
        raise refusal("would-overwrite", Location(str(path)))
    workbook = WorkbookWriter(say, say("sheet.decisions"))
    add_decisions_sheet(workbook, [], questions)
    with StagedOutput() as output:
        workbook.save(output.stage_file(path))
