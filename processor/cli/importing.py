"""The command `import`, which sorts past events into their months."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from processor.cli import common
from processor.model.options import Options
from processor.text.language import Language

if TYPE_CHECKING:
    from processor.jobs.importing.command import ImportResult
    from processor.jobs.importing.plan import ImportRow

_TABLE_COLUMNS = ("event", "start", "end", "type", "games", "list", "status")


@click.command("import")
@click.argument("folder", type=common.PATH_TYPE)
@click.argument("paths", nargs=-1, type=common.PATH_TYPE, metavar="[PATH]...")
@click.option("--dry-run", is_flag=True, help="Show what would be done, and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the events and questions as JSON.")
@click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="QUESTIONS.xlsx",
    help="Write a decisions sheet with the questions of all the months.",
)
@common.decisions_option
@common.unlisted_option
@common.folder_lang_option
def import_(
    folder: Path,
    paths: tuple[Path, ...],
    dry_run: bool,
    as_json: bool,
    output: Path | None,
    decisions: tuple[Path, ...],
    unlisted: str | None,
    lang: str | None,
) -> None:
    """Copy past events from folders and zips into the months that rate them.

    It publishes nothing, and adds nothing twice. The exit status is 1 while there are questions.
    The answers of --decisions and --unlisted are saved in FOLDER.

    \b
    Example:
      rating-processor import federation archive.zip -o questions.xlsx
      rating-processor import federation --decisions questions.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.federation.federation import Federation
    from processor.jobs.importing import command

    with common.command_context(common.resolve_language(folder, lang)) as say:
        request = command.ImportRequest(paths, decisions, unlisted or "")
        with terminal.progress_display(say) as progress:
            federation = Federation.at(folder, Options(lang=say.code, progress=progress))
            result = command.import_events(federation, request, dry_run)
        if as_json:
            events = list(map(_event_record, result.plan.rows))
            questions = command.question_records(result.questions, say)
            click.echo(json.dumps({"events": events, "questions": questions}))
        else:
            terminal.print_lines(*_table_lines(result, say))
        terminal.show_problems([*result.plan.unused_files, *result.questions], say)
        if output:
            command.write_questions(result.questions, request, output, say)
        if not as_json:
            terminal.print_lines(*_closing_lines(result, folder, output, dry_run, say))
    raise click.exceptions.Exit(1 if result.questions else 0)


def _event_record(row: "ImportRow") -> dict[str, object]:
    return {
        "name": row.event.name,
        "start": row.span.start and str(row.span.start),
        "end": row.span.end and str(row.span.end),
        "type": row.type or None,
        "type_from": row.type_basis.value if row.type else None,
        "games": row.event.played_count,
        "period": row.period and str(row.period),
        "files": row.event.bundle.paths,
        "state": row.state.value,
        "is_new": row.is_to_place,
        "copy_of": row.original and row.original.bundle.source,
    }


def _table_lines(result: "ImportResult", say: Language) -> list[str]:
    from processor.cli import terminal
    from processor.jobs.importing.found import TypeBasis

    rows = []
    has_proposals = False
    for row in result.plan.rows:
        is_proposed = row.is_to_place and row.type_basis is TypeBasis.PROPOSAL
        has_proposals |= is_proposed
        rows.append(
            [
                row.event.name,
                say.format_value(row.span.start or ""),
                say.format_value(row.span.end or ""),
                (say(f"type.{row.type}") if row.type else "") + ("*" if is_proposed else ""),
                str(row.event.played_count),
                str(row.period or ""),
                say.format_value(row.state_phrase),
            ]
        )
    if not rows:
        return []
    headers = [say(f"column.{name}") for name in _TABLE_COLUMNS]
    lines = terminal.grid_lines(headers, rows, [name == "games" for name in _TABLE_COLUMNS])
    return [*lines, say("import.proposed_types")] if has_proposals else lines


def _closing_lines(
    result: "ImportResult", folder: Path, output: Path | None, is_dry_run: bool, say: Language
) -> list[str]:
    rows = result.plan.rows_to_place
    lines = [
        say(
            "import.would_copy" if is_dry_run else "import.copied",
            count=len(rows),
            months=len({row.period for row in rows}),
            questions=len(result.questions),
        )
    ]
    if result.stale_months:
        lines.append(say("folder.changed", months=result.stale_months))
    if result.plan.questions:
        lines.append(say("import.not_copied", count=len(result.plan.questions)))
    if output and any(problem.question for problem in result.questions):
        lines.append(say("import.answer_in", path=output))
    elif result.questions and not is_dry_run:
        lines.append(say("import.to_answer", path=folder))
    if not result.questions and not is_dry_run:
        lines.append(
            say("folder.to_correct" if result.stale_months else "folder.to_publish", path=folder)
        )
    return lines
