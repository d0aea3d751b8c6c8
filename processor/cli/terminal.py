"""Plain text for the terminal and for emails.

Text from users' files is never taken for markup or control codes.
"""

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
    group_by_cause,
)
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.month import Summary
from processor.model.report.tables import DifferencesTable
from processor.resources import setting
from processor.text.figures import filled_columns
from processor.text.language import Language
from processor.text.wording import (
    cause_phrase,
    describe_months,
    grouped_stale_causes,
    is_abridged,
    problem_line,
)

# These are the control codes, and the marks that change the direction of writing.
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_WARNINGS_ON_SCREEN = 40


def escape_controls(line: str) -> str:
    """Returns the line with its control characters spelt out as Python's escapes."""
    return _CONTROL_CHARACTERS.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def print_lines(*lines: str) -> None:
    if lines:
        click.echo("\n".join(map(escape_controls, lines)))


def grid_lines(
    headers: Sequence[str], rows: Sequence[Sequence[str]], right_aligned: Sequence[bool]
) -> list[str]:
    """Returns the rows in aligned columns, under their headers and a line of dashes."""
    grid = [[escape_controls(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    return ["  ".join(map(_pad_cell, row, widths, right_aligned)).rstrip() for row in grid]


def _pad_cell(cell: str, width: int, is_right_aligned: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if is_right_aligned else cell + padding


def table_lines(table: ReportTable, columns: Sequence[ReportColumn], say: Language) -> list[str]:
    """Returns the table as a grid, without the columns that are blank throughout."""
    cells_by_column = filled_columns(table, columns, say)
    headers = [say(f"column.{column.heading}") for column in cells_by_column]
    rows = list(zip(*cells_by_column.values(), strict=True))
    right_aligned = [column.is_numeric for column in cells_by_column]
    return grid_lines(headers, rows, right_aligned)


def difference_lines(differences: DifferencesTable, say: Language, max_rows: int) -> list[str]:
    lines = table_lines(differences.rows(slice(max_rows)), differences.report_columns(), say)
    if len(differences) > max_rows:
        lines.append(say("compare.more", count=len(differences) - max_rows))
    return lines


def show_problems(problems: Iterable[Problem], say: Language, all_warnings: bool = False) -> None:
    """Prints warnings and errors on standard error. The errors come last, where the eye falls."""
    say = replace(say, max_names=setting("messages", "names_in_terminal"))
    errors = []
    warnings = []
    for problem in group_by_cause(problems):
        if problem.is_error or problem.is_skipped:
            errors.append(problem)
        elif problem.severity is Severity.WARNING:
            warnings.append(problem)

    max_warnings = len(warnings) if all_warnings else _MAX_WARNINGS_ON_SCREEN
    for problem in warnings[:max_warnings]:
        _show_labelled(problem_line(problem, say), "yellow")
    if len(warnings) > max_warnings:
        _show_labelled(say("terminal.more_warnings", count=len(warnings) - max_warnings), "yellow")
    for problem in errors:
        _show_labelled(problem_line(problem, say), "red")
    if any(is_abridged(problem, say) for problem in (*warnings[:max_warnings], *errors)):
        click.echo(say("terminal.abridged"), err=True)


def _show_labelled(line: str, colour: str) -> None:
    """Prints a line on standard error. On a terminal it is wrapped, and its first word coloured."""
    line = escape_controls(line)
    if not sys.stderr.isatty():
        click.echo(line, err=True)
        return
    from rich.console import Console

    width = shutil.get_terminal_size().columns - 1
    wrapped_text = textwrap.fill(line, width, subsequent_indent="    ", break_on_hyphens=False)
    label, space, message = wrapped_text.partition(" ")
    # Rich also colours the classic Command Prompt, which would print escape codes as they are.
    Console(stderr=True).out(label, style=f"bold {colour}", end="", highlight=False)
    click.echo(space + message, err=True)


def warn_of_workbook_name(path: Path | None, say: Language) -> None:
    """Warns if a workbook's name does not end in .xlsx.

    The warning is shown on screen only, since a report's bytes must not depend on its name.
    """
    if path and path.suffix.lower() != ".xlsx":
        problems = Problems()
        problems.warn("workbook-name", Location(str(path)))
        show_problems(problems, say)


def summary_lines(
    period: Month, summary: Summary, problems: list[Problem], say: Language
) -> list[str]:
    """Returns the month's figures, with a column for each rating type, and a count of warnings."""
    counts_by_label = {say(f"figure.{name}"): counts for name, counts in summary.figures.items()}
    games_read = [sum(counts) for counts in zip(*summary.games.values(), strict=True)]
    counts_by_label[say("summary.games_read")] = games_read
    counts_by_label[say("outcome.counted")] = summary.games[GameStatus.COUNTED.code]
    type_names = [say(f"type.{rating_type}") for rating_type in summary.types]
    headers = [say("summary.title", period=period), *type_names]
    rows = [[label, *map(str, counts)] for label, counts in counts_by_label.items()]

    lines = []
    if summary.nothing_counted:
        lines += [say("summary.nothing_counted", count=summary.games_read), ""]
    lines += grid_lines(headers, rows, right_aligned=[False] + [True] * len(summary.types))
    if summary.left_out_events:
        lines += ["", say("summary.left_out", names=summary.left_out_events)]
    warning_count = len(condense_by_severity(problems, Severity.WARNING))
    lines += ["", say("terminal.warnings", count=warning_count)]
    return lines


@contextmanager
def progress_display(say: Language) -> Iterator[Progress]:
    """Yields a callback that shows a status line on a terminal, and nothing when piped."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console

    with Console(stderr=True).status("", spinner="line") as status:
        yield lambda step: status.update(say.format_value(step))


def stale_cause_lines(status: FolderStatus, say: Language, with_advice: bool = True) -> list[str]:
    """Returns a line for each cause, with the published lists that it touches.

    The advice is that a change to the register or the rules could begin with the next list instead.
    """
    lines = [
        say("folder.cause", months=describe_months(months), cause=cause_phrase(cause))
        for cause, months in grouped_stale_causes(status)
    ]
    datable_causes = (StaleCauseKind.REGISTER, StaleCauseKind.DETAILS, StaleCauseKind.RULES)
    if with_advice and status.has_cause(*datable_causes):
        lines.append(say("folder.or_from_next", month=status.published_months[-1].next))
    return lines
