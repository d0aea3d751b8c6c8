"""rate, check and replay."""

from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.months import month_text
from processor.options import Options
from processor.problems import Refusal, condensed

_CHANGES_ON_SCREEN = 500


@click.command()
@common.one_month
@click.option(
    "-o",
    "--output",
    type=common.PATH,
    metavar="REPORT.xlsx",
    help="The workbook. Default: ratings-YYYY-MM.xlsx, or none with --csv.",
)
@click.option("--csv", "folder", type=common.PATH, metavar="DIR", help="Write the same tables as CSV files.")
@click.option(
    "--fide-list",
    type=common.PATH,
    metavar="FILE.txt",
    help="Also write the list in FIDE's text layout, for pairing programs.",
)
def rate(output: Path | None, folder: Path | None, fide_list: Path | None, **given: Any) -> None:
    """Rate a month's events and write the next list.

    PATH is an event's file, or a folder of them.

    \b
    Example:
      rating-processor rate december --list list.xlsx -o january.xlsx
      rating-processor rate january --list january.xlsx --lang tr
    """
    from processor import pipeline
    from processor.results.findings import problems_table
    from processor.writers import outputs, terminal

    with common.speaking(given["lang"], "terminal.not_written") as say, pipeline.collector_paused():
        with terminal.progress(say) as progress:
            try:
                results = pipeline.rate(Options(**given, progress=progress))
            except Refusal as refused:
                try:
                    if folder:
                        outputs.write_problems(problems_table(refused.problems, say), folder)
                except Refusal as unwritten:
                    refused.problems += unwritten.problems
                raise
            workbook = output or (None if folder else Path(outputs.report_name(results.period)))
            progress("writing")
            outputs.write_outputs(results, workbook, folder, fide_list)
        terminal.show_problems(results.month.problems, say)
        common.check_workbook_name(workbook, say)
        written = {"csv": folder, "fide_list": fide_list, "open": workbook}
        terminal.show(
            *terminal.summary_lines(results),
            *(say(f"terminal.{key}", path=path) for key, path in written.items() if path),
        )


@click.command()
@common.one_month
@click.option(
    "-o",
    "--output",
    type=common.PATH,
    metavar="FINDINGS.xlsx",
    help="Write the findings, and a decisions sheet with the open questions.",
)
@click.option("--csv", "folder", type=common.PATH, metavar="DIR", help="Write problems.csv.")
def check(output: Path | None, folder: Path | None, **given: Any) -> None:
    """Run all the checks of rate, and make no list.

    \b
    Example:
      rating-processor check december --list list.xlsx -o findings.xlsx
    """
    from processor import pipeline
    from processor.jobs.findings import save_findings
    from processor.results.findings import problems_table
    from processor.writers import outputs, terminal

    with common.speaking(given["lang"]) as say, pipeline.collector_paused():
        with terminal.progress(say) as progress:
            job, month = pipeline.check(Options(**given, progress=progress))
        terminal.show_problems(month.problems, say, everything=True)
        problems = problems_table(month.problems, say)
        errors = len(condensed(month.problems.errors))
        lines = [
            say("terminal.checked", events=len(job.inputs.games.events), errors=errors, warnings=len(problems) - errors)
        ]
        if output:
            save_findings(job, month, say, output)
            common.check_workbook_name(output, say)
            lines.append(say("terminal.findings", path=output))
        if folder:
            lines.append(say("terminal.csv", path=outputs.write_problems(problems, folder)))
        terminal.show(*lines)
    raise click.exceptions.Exit(1 if errors else 0)


@click.command()
@click.argument("folder", type=common.PATH)
@click.option(
    "--from",
    "start",
    callback=common.month,
    metavar="YYYY-MM",
    help="Start here, from the published report of the month before.",
)
@click.option("--replace", is_flag=True, help="Replace the published reports that differ. The old ones are kept.")
@common.rating
def replay(folder: Path, start: int, replace: bool, **given: Any) -> None:
    """Rate a federation's months in order.

    FOLDER holds the opening list, and a folder for each list to make (2026-01, 2026-02, ...) with its events and any
    decisions. Reports go to FOLDER/reports. If a published one would change, nothing is written without --replace.

    \b
    Example:
      rating-processor replay federation
      rating-processor replay federation --from 2026-02 --replace
    """
    from processor.jobs.replay import make_all, publish
    from processor.writers import terminal

    with (
        common.speaking(given["lang"]) as say,
        make_all(folder, start, Options(**given), terminal.progress(say)) as made,
    ):
        for month in made:
            terminal.show_problems(month.problems, say)
        for month in made:
            changed = 0 if month.differences is None else len(month.differences)
            state = "details" if month.state == "differs" and not changed else month.state
            terminal.show(say(f"replay.{state}", period=month_text(month.period), count=changed))
            if month.differences is not None and changed:
                terminal.show(*terminal.difference_lines(month.differences, say, _CHANGES_ON_SCREEN), "")
        if not replace and any(month.outdated for month in made):
            terminal.show(say("replay.not_replaced"))
            return
        kept = publish(folder, made)
        terminal.show(*([say("replay.kept", path=kept)] if kept else []), say("terminal.open", path=made[-1].target))
