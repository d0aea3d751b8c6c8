"""Plain text for the terminal and for emails. Users' text is never taken for markup or control codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click
from rich.cells import cell_len

from processor.model.codes import GameStatus
from processor.model.federation import FolderStatus, StaleCauseKind
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import Progress, no_progress
from processor.model.problems import (
    Problem,
    Problems,
    Severity,
    condense_by_severity,
    condense_problems,
)
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable
from processor.text.figures import format_cell
from processor.text.language import Language
from processor.text.wording import cause_phrase, describe_months, problem_line

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NAMED_ON_SCREEN = 25
_WARNINGS_ON_SCREEN = 40


def printable(line: str) -> str:
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), line)


def print_lines(*lines: str) -> None:
    if lines:
        click.echo("\n".join(map(printable, lines)))


def grid_lines(
    headers: Sequence[str], rows: Sequence[Sequence[str]], right_aligned: Sequence[bool]
) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if to_right else cell + space

    return ["  ".join(map(padded, row, widths, right_aligned)).rstrip() for row in cells]


def table_lines(table: ReportTable, columns: Sequence[ReportColumn], say: Language) -> list[str]:
    """Columns that are blank throughout are left out."""
    cells = {
        column: [format_cell(value, column, say) for value in table[column].tolist()]
        for column in columns
    }
    shown = {column: own for column, own in cells.items() if any(own)}
    headers = [say(f"column.{column.heading}") for column in shown]
    return grid_lines(
        headers, list(zip(*shown.values(), strict=True)), [column.is_numeric for column in shown]
    )


def difference_lines(differences: DifferencesTable, say: Language, most: int) -> list[str]:
    lines = table_lines(differences.rows(slice(most)), differences.report_columns(), say)
    if len(differences) > most:
        lines.append(say("compare.more", count=len(differences) - most))
    return lines


def show_problems(problems: Iterable[Problem], say: Language, all_warnings: bool = False) -> None:
    """On standard error, with the errors last, where the eye falls."""
    told, say = condense_problems(problems), replace(say, max_names=_NAMED_ON_SCREEN)
    errors = [problem for problem in told if problem.is_error or problem.is_skipped]
    warnings = [
        problem
        for problem in told
        if problem.severity is Severity.WARNING and not problem.is_skipped
    ]
    most = len(warnings) if all_warnings else _WARNINGS_ON_SCREEN
    for problem in warnings[:most]:
        _show_labelled(problem_line(problem, say), "yellow")
    if len(warnings) > most:
        _show_labelled(say("terminal.more_warnings", count=len(warnings) - most), "yellow")
    for problem in errors:
        _show_labelled(problem_line(problem, say), "red")


def _show_labelled(line: str, colour: str) -> None:
    line = printable(line)
    if not sys.stderr.isatty():
        click.echo(line, err=True)
        return
    from rich.console import Console

    width = shutil.get_terminal_size().columns - 1
    label, space, rest = textwrap.fill(
        line, width, subsequent_indent="    ", break_on_hyphens=False
    ).partition(" ")
    # Rich also colours the classic Command Prompt, which would print escape codes as they are.
    Console(stderr=True).out(label, style=f"bold {colour}", end="", highlight=False)
    click.echo(space + rest, err=True)


def warn_of_workbook_name(path: Path | None, say: Language) -> None:
    """Told on screen only: a report's bytes do not depend on its name."""
    if path and path.suffix.lower() != ".xlsx":
        problems = Problems()
        problems.warn("workbook-name", Location(str(path)))
        show_problems(problems, say)


def summary_lines(
    period: Month, summary: Summary, problems: list[Problem], say: Language
) -> list[str]:
    counts = {say(f"figure.{name}"): own for name, own in summary.figures.items()}
    counts[say("summary.games_read")] = list(map(sum, zip(*summary.games.values(), strict=True)))
    counts[say("outcome.counted")] = summary.games[GameStatus.COUNTED.code]
    headers = [
        say("summary.title", period=period),
        *(say(f"type.{kind}") for kind in summary.types),
    ]
    rows = [[label, *map(str, own)] for label, own in counts.items()]
    lines = grid_lines(headers, rows, right_aligned=[False] + [True] * len(summary.types))
    if summary.nothing_counted:
        lines = [say("summary.nothing_counted", count=summary.games_read), "", *lines]
    if summary.left_out_events:
        lines += ["", say("summary.left_out", names=summary.left_out_events)]
    return [
        *lines,
        "",
        say("terminal.warnings", count=len(condense_by_severity(problems, Severity.WARNING))),
    ]


@contextmanager
def progress_display(say: Language) -> Iterator[Progress]:
    """A status line on a terminal; nothing when piped."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console

    with Console(stderr=True).status("", spinner="line") as status:
        yield lambda step: status.update(say.format_value(step))


def stale_cause_lines(status: FolderStatus, say: Language, with_advice: bool = True) -> list[str]:
    """Returns a line for each cause, with the published lists that it touches."""
    lines = [
        say("folder.cause", months=describe_months(months), cause=cause_phrase(cause))
        for cause, months in status.months_by_cause.items()
    ]
    is_datable = with_advice and status.has_cause(
        StaleCauseKind.REGISTER, StaleCauseKind.DETAILS, StaleCauseKind.RULES
    )
    return (
        [*lines, say("folder.or_from_next", month=status.published_months[-1].next)]
        if is_datable
        else lines
    )
