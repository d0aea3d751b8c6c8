"""`check -o`: the findings as a workbook, with the decisions so far and the open questions."""

from dataclasses import replace
from pathlib import Path

from processor.language import Language
from processor.loaders.contents import of_file
from processor.loaders.context import Context
from processor.loaders.decisions import read_decisions
from processor.loaders.sources import guarded, single
from processor.month import Job, Month
from processor.problems import NOWHERE, Where, refusal
from processor.records import Decision
from processor.results.findings import problems_table, questions_table
from processor.writers.atomic import Output
from processor.writers.forms import write_findings
from processor.writers.outputs import protect


def _answers_in(path: Path, job: Job) -> list[Decision]:
    context = Context(job.vocabulary)
    source = single(path, context)
    with guarded(source, context):
        return [own for part in of_file(source, context).having("decisions") for own in read_decisions(part, context)]
    return []


def save_findings(job: Job, month: Month, say: Language, path: Path) -> None:
    options, answered = job.options, job.inputs.decisions
    named = [*options.events, *options.decisions, *(table for _, table in options.lists)]
    protect(
        [*(own for own in named if isinstance(own, Path) and own.is_file()), *(f.path for f in job.inputs.files)], path
    )
    kept = {replace(decision, where=NOWHERE) for decision in answered}
    if any(replace(decision, where=NOWHERE) not in kept for decision in _answers_in(path, job)):
        raise refusal("answers-would-be-lost", Where(str(path)))
    with Output() as output:
        tables = problems_table(month.problems, say), questions_table(month.problems, answered, say)
        write_findings(*tables, say, output.file(path))
