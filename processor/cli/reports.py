"""explain and compare."""

from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.options import Options
from processor.problems import Problems

_DIFFERENCES_ON_SCREEN = 200


@click.command()
@click.argument("player")
@click.argument("reports", nargs=-1, required=True, type=common.PATH, metavar="REPORT...")
@common.lang
def explain(player: str, reports: tuple[Path, ...], lang: str) -> None:
    """Answer "why is my rating this?" from stored reports.

    PLAYER is an ID or a name. Several reports add the history.

    \b
    Example:
      rating-processor explain "Kaya, Eren" ratings-2026-01.xlsx ratings-2026-02.xlsx
    """
    from processor.jobs import explain as job
    from processor.writers import terminal

    with common.speaking(lang) as say:
        terminal.show(*job.explain(player, reports, say))


@click.command()
@click.argument("a", type=common.PATH)
@click.argument("b", type=common.PATH)
@click.option("-o", "--output", type=common.PATH, metavar="FILE.xlsx", help="Write the differences to a workbook.")
@common.reading
def compare(a: Path, b: Path, output: Path | None, **given: Any) -> None:
    """Set two lists or reports side by side. Exits with 1 if they differ.

    \b
    Example:
      rating-processor compare ratings-2026-01.xlsx players_list.zip --federation TUR -o differences.xlsx
    """
    from processor.jobs import compare as job
    from processor.writers import atomic, outputs, terminal, workbook

    with common.speaking(given["lang"]) as say:
        options, problems = Options(**given), Problems()
        found = job.compare(
            job.read_side(a, options, problems), job.read_side(b, options, problems), options.federation
        )
        terminal.show_problems(problems, say)
        lines = [f"A: {a}", f"B: {b}"]
        lines += [say("compare.one_sided", type=say(f"type.{kind}")) for kind in found.types_in_one]
        lines.append(
            say(
                "compare.differ" if len(found.differences) else "compare.agree",
                count=len(found.differences),
                players=found.players,
            )
        )
        if output:
            outputs.protect([a, b], output)
            with atomic.Output() as files:
                workbook.write_differences(found.differences, (a.name, b.name), say, files.file(output))
            common.check_workbook_name(output, say)
            lines.append(say("terminal.open", path=output))
        elif len(found.differences):
            lines += ["", *terminal.difference_lines(found.differences, say, _DIFFERENCES_ON_SCREEN)]
        terminal.show(*lines)
    raise click.exceptions.Exit(1 if len(found.differences) else 0)
