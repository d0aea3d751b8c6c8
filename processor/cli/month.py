"""rate, check and replay."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from processor.cli import common
from processor.model.federation import BirthDisplay
from processor.model.months import Month
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import (
    Refusal,
    Severity,
    condense_by_severity,
    condense_problems,
    refusal,
)
from processor.text.language import Language

if TYPE_CHECKING:
    from processor.jobs.federation.replay import ReplayResult

_CHANGES_ON_SCREEN = 500


@click.command()
@common.one_month_options
@click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="REPORT.xlsx",
    help="The workbook. Default: ratings-YYYY-MM.xlsx, or none with --csv.",
)
@click.option(
    "--csv",
    "folder",
    type=common.PATH_TYPE,
    metavar="DIR",
    help="Write the same tables as CSV files.",
)
@click.option(
    "--fide-list",
    type=common.PATH_TYPE,
    metavar="FILE.txt",
    help="Also write the list in FIDE's text layout, for pairing programs.",
)
@click.option(
    "--public",
    type=common.PATH_TYPE,
    metavar="DIR",
    help="Also write the workbook and lists that may go out.",
)
@click.option(
    "--public-birth",
    type=click.Choice([own.value for own in BirthDisplay]),
    default=BirthDisplay.AGE_GROUP.value,
    help="What those say of ages. Default: age-group.",
)
def rate(
    output: Path | None,
    folder: Path | None,
    fide_list: Path | None,
    public: Path | None,
    public_birth: str,
    **given: Any,
) -> None:
    """Rate a month's events and write the next list.

    PATH is an event's file, or a folder of them.

    \b
    Example:
      rating-processor rate december --list list.xlsx -o january.xlsx
      rating-processor rate january --list january.xlsx --lang tr
    """
    from processor.cli import terminal
    from processor.jobs import outputs
    from processor.jobs.month import rate_month

    with common.command_context(given["lang"], "terminal.not_written") as say:
        with terminal.progress_display(say) as progress:
            try:
                report = rate_month(Options(**given, progress=progress))
            except Refusal as refused:
                try:
                    if folder:
                        outputs.write_problems(refused.problems, folder, say)
                except Refusal as unwritten:
                    refused.problems += unwritten.problems
                raise
            workbook, replaced = (
                (output, []) if output or folder else outputs.choose_workbook_path(report)
            )
            progress(phrase("progress.writing"))
            if public:
                from processor.jobs.public.month import write_public_lists_from_report

                write_public_lists_from_report(
                    report, public_birth, public, [workbook, fide_list], say
                )
            outputs.write_report(report, say, workbook=workbook, folder=folder, fide_list=fide_list)
        terminal.show_problems([*report.problems, *replaced], say)
        terminal.warn_of_workbook_name(workbook, say)
        written = {"csv": folder, "fide_list": fide_list, "public": public, "open": workbook}
        terminal.print_lines(
            *terminal.summary_lines(report.period, report.summary, report.problems, say),
            *(say(f"terminal.{key}", path=path) for key, path in written.items() if path),
        )


@click.command()
@common.one_month_options
@click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="FINDINGS.xlsx",
    help="Write the findings, and a decisions sheet with the open questions.",
)
@click.option("--csv", "folder", type=common.PATH_TYPE, metavar="DIR", help="Write problems.csv.")
def check(output: Path | None, folder: Path | None, **given: Any) -> None:
    """Run all the checks of rate, and make no list.

    \b
    Example:
      rating-processor check december --list list.xlsx -o findings.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.forms import write_findings
    from processor.jobs.month import check_month
    from processor.jobs.outputs import write_problems

    with common.command_context(given["lang"]) as say:
        with terminal.progress_display(say) as progress:
            checked = check_month(Options(**given, progress=progress))
        terminal.show_problems(checked.problems, say, all_warnings=True)
        errors, events = (
            len(condense_problems(checked.problems.errors)),
            len(checked.job.inputs.games.events),
        )
        warnings = len(condense_by_severity(checked.problems, Severity.WARNING))
        lines = [say("terminal.checked", events=events, errors=errors, warnings=warnings)]
        if output:
            write_findings(checked, say, output)
            terminal.warn_of_workbook_name(output, say)
            lines.append(say("terminal.findings", path=output))
        if folder:
            lines.append(say("terminal.csv", path=write_problems(checked.problems, folder, say)))
        terminal.print_lines(*lines)
    raise click.exceptions.Exit(1 if errors else 0)


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option(
    "--from",
    "start",
    callback=common.parse_month_option,
    metavar="YYYY-MM",
    help="Start here, from the published report of the month before.",
)
@click.option(
    "--replace",
    is_flag=True,
    help="Replace the published reports that differ. The old ones are kept.",
)
@common.rating_options
@common.folder_lang_option
def replay(folder: Path, start: Month | None, replace: bool, **given: Any) -> None:
    """Rate a federation's months in order.

    FOLDER holds the opening list, and a folder for each list to make (2026-01, 2026-02, ...) with its events and any
    decisions. Reports go to FOLDER/reports. If a published one would change, nothing is written without --replace.

    \b
    Example:
      rating-processor replay federation
      rating-processor replay federation --from 2026-02 --replace
    """
    from processor.cli import terminal
    from processor.jobs.federation.replay import replay_folder

    given["lang"] = common.resolve_language(folder, given["lang"])
    with common.command_context(given["lang"]) as say:
        with terminal.progress_display(say) as progress:
            replayed = replay_folder(
                folder, Options(**given, progress=progress), start, may_replace=replace
            )
        if replayed.status_before:
            terminal.print_lines(
                *terminal.stale_cause_lines(replayed.status_before, say, with_advice=not replace)
            )
        _tell_of_replay(replayed, say)


def _tell_of_replay(replayed: "ReplayResult", say: Language) -> None:
    from processor.cli import terminal
    from processor.jobs.same_report import ReportState

    terminal.show_problems(replayed.problems, say)
    if replayed.rules_file:
        terminal.print_lines(say("replay.rules", path=replayed.rules_file))
    for month in replayed.months:
        terminal.print_lines(
            say(f"replay.{month.state}", period=month.period, count=len(month.differences))
        )
        if month.summary.nothing_counted and month.state is not ReportState.SAME:
            terminal.print_lines(say("summary.nothing_counted", count=month.summary.games_read))
        if len(month.differences):
            terminal.print_lines(
                *terminal.difference_lines(month.differences, say, _CHANGES_ON_SCREEN), ""
            )
    if replayed.backup_folder:
        terminal.print_lines(say("replay.kept", path=replayed.backup_folder))
    if replayed.is_published:
        terminal.print_lines(say("terminal.open", path=replayed.months[-1].report_path))
    else:
        terminal.print_lines(say("replay.not_replaced"))
    if replayed.held_back_months:
        raise refusal("replay-held-back", months=replayed.held_back_months)


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option(
    "--replace",
    is_flag=True,
    help="Replace the published reports that differ. The old ones are kept.",
)
@common.folder_lang_option
def publish(folder: Path, replace: bool, lang: str | None) -> None:
    """Rate the open months, and write the lists and the website that may go out.

    They go to FOLDER/public. If a published month would change, nothing is written without --replace.

    \b
    Example:
      rating-processor publish federation
    """
    from processor.cli import terminal
    from processor.jobs.federation.federation import Federation
    from processor.jobs.public.folder import publish_folder

    with common.command_context(common.resolve_language(folder, lang)) as say:
        with terminal.progress_display(say) as progress:
            done = publish_folder(
                Federation.at(folder, Options(lang=say.code, progress=progress)), replace
            )
        terminal.show_problems(done.warnings, say)
        causes = terminal.stale_cause_lines(
            done.status_before if replace else done.status_after, say, with_advice=not replace
        )
        terminal.print_lines(*causes)
        if done.replay_result:
            _tell_of_replay(done.replay_result, say)
        if not done.public_files:
            raise click.exceptions.Exit(1)
        if done.status_after.stale_months:
            terminal.print_lines(
                say("folder.still_changed", months=list(done.status_after.stale_months))
            )
        if notice := done.replay_result and done.public_files.notice_for(done.replay_result):
            terminal.print_lines(say("terminal.notice", path=notice))
        terminal.print_lines(
            say("terminal.public", path=done.public_files.list_files[0]),
            say("terminal.site", path=done.public_files.site_index),
        )
