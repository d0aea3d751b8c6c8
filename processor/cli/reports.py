"""The commands `explain` and `compare`, which read lists and reports that already exist."""

from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.model.options import Options

_MAX_DIFFERENCES_ON_SCREEN = 200


@click.command()
@click.argument("player")
@click.argument("reports", nargs=-1, required=True, type=common.PATH_TYPE, metavar="REPORT...")
@common.folder_lang_option
def explain(player: str, reports: tuple[Path, ...], lang: str | None) -> None:
    """Answer "why is my rating this?" from stored reports.

    PLAYER is an ID or a name. Several reports, or a folder of them, add the history.

    \b
    Example:
      rating-processor explain "Kaya, Eren" ratings-2026-01.xlsx ratings-2026-02.xlsx
    """
    from processor.cli import statement, terminal
    from processor.jobs.explain import explain_player

    folder = next(filter(Path.is_dir, reports), None)
    with common.command_context(common.resolve_language(folder, lang)) as say:
        history = explain_player(player, reports, Options(lang=say.code))
        terminal.print_lines(*statement.history_lines(history, say))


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
def compare(a: Path, b: Path, output: Path | None, **option_values: Any) -> None:
    """Set two lists or reports side by side. Exits with 1 if they differ.

    \b
    Example:
      rating-processor compare january.xlsx players_list.zip --federation TUR -o differences.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.compare import compare_lists, write_comparison

    with common.command_context(option_values["lang"]) as say:
        comparison = compare_lists(a, b, Options(**option_values))
        terminal.show_problems(comparison.problems, say)
        differences = comparison.differences
        lists_differ = len(differences) > 0
        lines = [f"A: {a}", f"B: {b}"]
        for rating_type in comparison.unshared_types:
            lines.append(say("compare.one_sided", type=say(f"type.{rating_type}")))
        verdict_key = "compare.differ" if lists_differ else "compare.agree"
        lines.append(say(verdict_key, count=len(differences), players=comparison.player_count))
        if output:
            write_comparison(comparison, (a, b), say, output)
            terminal.warn_of_workbook_name(output, say)
            lines.append(say("terminal.open", path=output))
        elif lists_differ:
            lines += ["", *terminal.difference_lines(differences, say, _MAX_DIFFERENCES_ON_SCREEN)]
        terminal.print_lines(*lines)
    raise click.exceptions.Exit(1 if lists_differ else 0)
