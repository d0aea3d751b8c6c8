"""The commands `rate`, `check`, `replay` and `publish`, which rate one month or several."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from processor.cli import common
from processor.cli.privacy import show_privacy_findings
from processor.model.federation import BirthDisplay
from processor.model.months import Month
from processor.model.options import Options
from processor.model.phrase import phrase
from processor.model.problems import (
    Problem,
    Refusal,
    Severity,
    condense_by_severity,
    group_by_cause,
    refusal,
)
from processor.text.language import Language

if TYPE_CHECKING:
    from processor.jobs.replaying.results import ReplayResult
    from processor.model.report.month import MonthReport

_MAX_CHANGES_ON_SCREEN = 500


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
    type=click.Choice([display.value for display in BirthDisplay]),
    default=BirthDisplay.AGE_GROUP.value,
    help="What those say of ages. Default: age-group.",
)
def rate(
    output: Path | None,
    folder: Path | None,
    fide_list: Path | None,
    public: Path | None,
    public_birth: str,
    **option_values: Any,
) -> None:
    """Rate a month's events and write the next list.

    PATH is an event's file, or a folder of them.

    \b
    Example:
      rating-processor rate december --list list.xlsx -o january.xlsx
      rating-processor rate january --list january.xlsx --lang tr
    """
    with common.command_context(option_values["lang"], closing_key="terminal.not_written") as say:
        # In here, the imports too are spared garbage collection.
        from processor.cli import terminal
        from processor.jobs import outputs

        with terminal.progress_display(say) as progress:
            options = Options(**option_values, progress=progress)
            report = _rate_or_write_problems(options, folder, say)
            workbook = output
            backup_warnings: list[Problem] = []
            if not output and not folder:
                workbook, backup_warnings = outputs.choose_workbook_path(report)
            progress(phrase("progress.writing"))
            if public:
                from processor.jobs.public.month import write_public_lists_from_report

                other_outputs = [workbook, fide_list]
                write_public_lists_from_report(report, public_birth, public, other_outputs, say)
            outputs.write_report(report, say, workbook=workbook, folder=folder, fide_list=fide_list)

        terminal.show_problems([*report.problems, *backup_warnings], say)
        terminal.warn_of_workbook_name(workbook, say)
        lines = terminal.summary_lines(report.period, report.summary, report.problems, say)
        paths_by_key = {"csv": folder, "fide_list": fide_list, "public": public, "open": workbook}
        lines += [say(f"terminal.{key}", path=path) for key, path in paths_by_key.items() if path]
        terminal.print_lines(*lines)


def _rate_or_write_problems(
    options: Options, csv_folder: Path | None, say: Language
) -> "MonthReport":
    """Rates the month. If it is refused, the problems still go to the CSV folder."""
    from processor.jobs.month import rate_month
    from processor.jobs.outputs import write_problems

    try:
        return rate_month(options)
    except Refusal as rating_refusal:
        if csv_folder:
            try:
                write_problems(rating_refusal.problems, csv_folder, say)
            except Refusal as writing_refusal:
                rating_refusal.problems += writing_refusal.problems
        raise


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
def check(output: Path | None, folder: Path | None, **option_values: Any) -> None:
    """Run all the checks of rate, and make no list.

    \b
    Example:
      rating-processor check december --list list.xlsx -o findings.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.forms import write_findings
    from processor.jobs.month import check_month
    from processor.jobs.outputs import write_problems

    with common.command_context(option_values["lang"]) as say:
        with terminal.progress_display(say) as progress:
            result = check_month(Options(**option_values, progress=progress))
        terminal.show_problems(result.problems, say, all_warnings=True)
        common.mention_teaching(result.problems, say)
        event_count = len(result.job.inputs.games.events)
        error_count = len(group_by_cause(result.problems.errors))
        warning_count = len(condense_by_severity(result.problems, Severity.WARNING))
        lines = [
            say("terminal.checked", events=event_count, errors=error_count, warnings=warning_count)
        ]
        if output:
            write_findings(result, say, output)
            terminal.warn_of_workbook_name(output, say)
            lines.append(say("terminal.findings", path=output))
        if folder:
            csv_path = write_problems(result.problems, folder, say)
            lines.append(say("terminal.csv", path=csv_path))
        terminal.print_lines(*lines)
    raise click.exceptions.Exit(1 if error_count else 0)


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
def replay(folder: Path, start: Month | None, replace: bool, **option_values: Any) -> None:
    """Rate a federation's months in order.

    FOLDER holds the opening list, and a folder for each list to make (2026-01, 2026-02, ...)
    with its events and any decisions. Reports go to FOLDER/reports. If a published one would
    change, nothing is written without --replace.

    \b
    Example:
      rating-processor replay federation
      rating-processor replay federation --from 2026-02 --replace
    """
    from processor.cli import terminal
    from processor.jobs.federation.replay import replay_folder

    option_values["lang"] = common.resolve_language(folder, option_values["lang"])
    with common.command_context(option_values["lang"]) as say:
        with terminal.progress_display(say) as progress:
            options = Options(**option_values, progress=progress)
            result = replay_folder(folder, options, start, may_replace=replace)
        if result.status_before:
            causes = terminal.stale_cause_lines(result.status_before, say, with_advice=not replace)
            terminal.print_lines(*causes)
        _show_replay_result(result, say)


def _show_replay_result(result: "ReplayResult", say: Language) -> None:
    """Prints what became of each month, and raises Refusal if new months were held back."""
    from processor.cli import terminal
    from processor.jobs.same_report import ReportState

    terminal.show_problems(result.problems, say)
    if result.rules_file:
        terminal.print_lines(say("replay.rules", path=result.rules_file))
    for month in result.months:
        differences = month.differences
        lines = [say(f"replay.{month.state}", period=month.period, count=len(differences))]
        if month.summary.nothing_counted and month.state is not ReportState.SAME:
            lines.append(say("summary.nothing_counted", count=month.summary.games_read))
        if len(differences):
            lines += [*terminal.difference_lines(differences, say, _MAX_CHANGES_ON_SCREEN), ""]
        terminal.print_lines(*lines)
    if names := result.changed_names:
        terminal.print_lines(say("replay.changed_names", count=len(names), names=names))
    if result.backup_folder:
        terminal.print_lines(say("replay.kept", path=result.backup_folder))
    if result.is_published:
        terminal.print_lines(say("terminal.open", path=result.months[-1].report_path))
    else:
        terminal.print_lines(say("replay.not_replaced"))
    if result.held_back_months:
        raise refusal("replay-held-back", months=result.held_back_months)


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

    They go to FOLDER/public. If a published month would change, nothing is written without
    --replace.

    \b
    Example:
      rating-processor publish federation
    """
    from processor.cli import terminal
    from processor.jobs.federation.federation import Federation
    from processor.jobs.public.publishing import publish_folder

    with common.command_context(common.resolve_language(folder, lang)) as say:
        with terminal.progress_display(say) as progress:
            federation = Federation.at(folder, Options(lang=say.code, progress=progress))
            result = publish_folder(federation, may_replace=replace)
        terminal.show_problems(result.warnings, say)
        status = result.status_before if replace else result.status_after
        terminal.print_lines(*terminal.stale_cause_lines(status, say, with_advice=not replace))
        if result.replay_result:
            _show_replay_result(result.replay_result, say)

        public_files = result.public_files
        if not public_files:
            raise click.exceptions.Exit(1)
        if stale_months := list(result.status_after.stale_months):
            terminal.print_lines(say("folder.still_changed", months=stale_months))
        if result.replay_result and (notice := public_files.notice_for(result.replay_result)):
            terminal.print_lines(say("terminal.notice", path=notice))
        terminal.print_lines(
            say("terminal.public", path=public_files.list_files[0]),
            say("terminal.site", path=public_files.site_index),
        )
        show_privacy_findings(public_files, say)
