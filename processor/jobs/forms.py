"""Workbooks for the officer to fill in: the findings of `check`, and the templates."""

from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.decisions_sheet import add_decisions_sheet
from processor.jobs.month import CheckResult
from processor.jobs.outputs import refuse_overwriting_report
from processor.jobs.passes import MonthJob
from processor.jobs.reading import read_decisions_file
from processor.loaders.containers.discovery import make_source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.model.decisions import Decision, DecisionKind
from processor.model.locations import NOWHERE, Location
from processor.model.problems import refusal
from processor.resolve.period import stated_period
from processor.text.language import Language
from processor.text.vocabulary import Vocabulary
from processor.writers.atomic import StagedOutput, refuse_overwriting_inputs
from processor.writers.report_tables import problems_table
from processor.writers.workbook.forms import add_crosstable_form, add_games_form, add_list_form
from processor.writers.workbook.xlsx import WorkbookWriter


def write_findings(check_result: CheckResult, say: Language, path: Path) -> None:
    """Writes the problems, and a decisions sheet with the answers so far and the open questions."""
    job = check_result.job
    refuse_overwriting_inputs(_input_paths(job), path)
    refuse_overwriting_report(path)
    _refuse_losing_answers(job, path)

    workbook = WorkbookWriter(say, say("sheet.findings"))
    workbook.add_table(say("sheet.findings"), problems_table(check_result.problems, say))
    period = stated_period(job.inputs.lists, job.options)
    add_decisions_sheet(workbook, job.inputs.decisions, check_result.problems, period)
    with StagedOutput() as output:
        workbook.save(output.stage_file(path))


def _input_paths(job: MonthJob) -> list[Path | None]:
    """Returns the files that the options name, readable or not, and the files that were read."""
    options = job.options
    list_files = [argument.file for argument in options.lists]
    arguments = [*options.events, *options.decisions, *list_files]
    named_paths = [path for path in arguments if isinstance(path, Path) and path.is_file()]
    return [*named_paths, *(file.path for file in job.inputs.files)]


def _refuse_losing_answers(job: MonthJob, path: Path) -> None:
    """Refuses to overwrite a file that holds answers which the new one would lack."""
    current_decisions = {replace(decision, location=NOWHERE) for decision in job.inputs.decisions}
    for decision in _read_answers(path, job.vocabulary):
        if replace(decision, location=NOWHERE) not in current_decisions:
            raise refusal("answers-would-be-lost", Location(str(path)))


def _read_answers(path: Path, vocabulary: Vocabulary) -> list[Decision]:
    """Returns the decisions in a file, or none if it is missing or is not a decisions file."""
    context = ReaderContext(vocabulary)
    source = make_source(path, context)
    with report_file_errors(source, context):
        return read_decisions_file(source, context)
    return []


def _add_decisions_form(workbook: WorkbookWriter) -> None:
    example = Decision(
        DecisionKind.APPROVE_TIME_CONTROL,
        event=workbook.say("form.event_one"),
        reason=workbook.say("form.example"),
    )
    add_decisions_sheet(workbook, [example])


_FORM_WRITERS_BY_NAME = {
    "list": add_list_form,
    "games": add_games_form,
    "crosstable": add_crosstable_form,
    "decisions": _add_decisions_form,
}


@dataclass(frozen=True)
class Template:
    name: str
    path: Path
    is_new: bool  # A file that was there already is left as it is.


def write_templates(folder: Path, say: Language) -> list[Template]:
    """Writes the templates that the folder lacks, and returns all of them."""
    templates = []
    for name in _FORM_WRITERS_BY_NAME:
        path = folder / f"{name}.xlsx"
        templates.append(Template(name, path, is_new=not path.exists()))
    with StagedOutput() as output:
        for template in templates:
            if template.is_new:
                workbook = WorkbookWriter(say, say(f"form.{template.name}"))
                add_form = _FORM_WRITERS_BY_NAME[template.name]
                add_form(workbook)
                workbook.save(output.stage_file(template.path))
    return templates
