"""explain and compare."""

from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.model.options import Options

_DIFFERENCES_ON_SCREEN = 200


@click.command()
@click.argument("player")
@click.argument("reports", nargs=-1, required=True, type=common.PATH_TYPE, metavar="REPORT...")
@common.lang_option
def explain(player: str, reports: tuple[Path, ...], lang: str) -> None:
    """Answer "why is my rating this?" from stored reports.

    PLAYER is an ID or a name. Several reports, or a folder of them, add the history.

    \b
    Example:
      rating-processor explain "Kaya, Eren" ratings-2026-01.xlsx ratings-2026-02.xlsx
    """
    from processor.cli import statement, terminal
    from processor.jobs.explain import explain_player

    with common.command_context(lang) as say:
        terminal.print_lines(
            *statement.history_lines(explain_player(player, reports, Options(lang=lang)), say)
        )


@click.command()
@click.argument("a", type=common.PATH_TYPE)
@click.argument("b", type=common.PATH_TYPE)
@click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="FILE.xlsx",
    help="Write the differences to a workbook.",
)
@common.reading_options
@common.lang_option
def compare(a: Path, b: Path, output: Path | None, **given: Any) -> None:
    """Set two lists or reports side by side. Exits with 1 if they differ.

    \b
    Example:
      rating-processor compare ratings-2026-01.xlsx players_list.zip --federation TUR -o differences.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.compare import compare_lists, write_comparison

    with common.command_context(given["lang"]) as say:
        found = compare_lists(a, b, Options(**given))
        terminal.show_problems(found.problems, say)
        lines = [f"A: {a}", f"B: {b}"]
        lines += [
            say("compare.one_sided", type=say(f"type.{kind}")) for kind in found.unshared_types
        ]
        lines.append(
            say(
                "compare.differ" if len(found.differences) else "compare.agree",
                count=len(found.differences),
                players=found.player_count,
            )
        )
        if output:
            write_comparison(found, (a, b), say, output)
            terminal.warn_of_workbook_name(output, say)
            lines.append(say("terminal.open", path=output))
        elif len(found.differences):
            lines += [
                "",
                *terminal.difference_lines(found.differences, say, _DIFFERENCES_ON_SCREEN),
            ]
        terminal.print_lines(*lines)
    raise click.exceptions.Exit(1 if len(found.differences) else 0)
