"""Workbooks for the officer to fill in: the findings of `check`, and the templates."""

from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.decisions_sheet import add_decisions_sheet
from processor.jobs.month import CheckResult
from processor.jobs.outputs import refuse_overwriting_report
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


def write_findings(checked: CheckResult, say: Language, path: Path) -> None:
    """With a decisions sheet that has the answers so far, and the open questions."""
    options, inputs = checked.job.options, checked.job.inputs
    named = [*options.events, *options.decisions, *(own.file for own in options.lists)]
    refuse_overwriting_inputs(
        [
            *(own for own in named if isinstance(own, Path) and own.is_file()),
            *(f.path for f in inputs.files),
        ],
        path,
    )
    refuse_overwriting_report(path)
    kept = {replace(decision, location=NOWHERE) for decision in inputs.decisions}
    if any(
        replace(decision, location=NOWHERE) not in kept
        for decision in _answers_in(path, checked.job.vocabulary)
    ):
        raise refusal("answers-would-be-lost", Location(str(path)))
    book = WorkbookWriter(say, say("sheet.findings"))
    book.add_table(say("sheet.findings"), problems_table(checked.problems, say))
    add_decisions_sheet(
        book, inputs.decisions, checked.problems, stated_period(inputs.lists, options)
    )
    with StagedOutput() as output:
        book.save(output.stage_file(path))


def _answers_in(path: Path, vocabulary: Vocabulary) -> list[Decision]:
    context = ReaderContext(vocabulary)
    source = make_source(path, context)
    with report_file_errors(source, context):
        return read_decisions_file(source, context)
    return []


def _add_decisions_form(book: WorkbookWriter) -> None:
    example = Decision(
        DecisionKind.APPROVE_TIME_CONTROL,
        event=book.say("form.event_one"),
        reason=book.say("form.example"),
    )
    add_decisions_sheet(book, [example])


_TEMPLATES = {
    "list": add_list_form,
    "games": add_games_form,
    "crosstable": add_crosstable_form,
    "decisions": _add_decisions_form,
}


@dataclass(frozen=True)
class Template:
    name: str
    path: Path
    is_new: bool  # False if it was there already, and is left as it is


def write_templates(folder: Path, say: Language) -> list[Template]:
    paths = {name: folder / f"{name}.xlsx" for name in _TEMPLATES}
    templates = [Template(name, path, is_new=not path.exists()) for name, path in paths.items()]
    with StagedOutput() as output:
        for template in [template for template in templates if template.is_new]:
            book = WorkbookWriter(say, say(f"form.{template.name}"))
            _TEMPLATES[template.name](book)
            book.save(output.stage_file(template.path))
    return templates
