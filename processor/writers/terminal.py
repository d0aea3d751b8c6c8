"""Plain text for the terminal and for emails. Users' text is never taken for markup or control codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import click
import pandas as pd
from rich.cells import cell_len

from processor.language import Language
from processor.layouts import TABLES, Column
from processor.months import month_text
from processor.problems import Problem, condensed
from processor.results import Results
from processor.writers.cells import different, number_text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NAMED_ON_SCREEN = 25
_WARNINGS_ON_SCREEN = 40


def printable(words: str) -> str:
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), words)


def show(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))


def grid(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if to_right else cell + space

    return ["  ".join(map(padded, row, widths, right)).rstrip() for row in cells]


def cell_words(value: Any, column: Column, say: Language) -> str:
    if column.numeric:
        return number_text(value, column.kind, signs=True)
    return say(f"{column.kind[1:]}.{value}") if column.kind.startswith("@") and value else str(value)


def table_lines(name: str, rows: pd.DataFrame, names: str, say: Language) -> list[str]:
    """Some columns of one of our tables; those that are blank throughout are left out."""
    shown = {}
    for column in (TABLES[name][own] for own in names.split()):
        codes, found = different(rows[column.name], column)
        words = [cell_words(value, column, say) for value in found]
        if any(words):
            shown[column] = [words[code] for code in codes]
    headers = [say(f"column.{column.label}") for column in shown]
    return grid(headers, list(zip(*shown.values(), strict=True)), [column.numeric for column in shown])


def difference_lines(differences: pd.DataFrame, say: Language, most: int) -> list[str]:
    lines = table_lines("differences", differences.head(most), " ".join(TABLES["differences"]), say)
    return lines + [say("compare.more", count=len(differences) - most)] * (len(differences) > most)


def show_problems(problems: Iterable[Problem], say: Language, everything: bool = False) -> None:
    """On standard error, with the errors last, where the eye falls."""
    told, say = condensed(problems), replace(say, most_named=_NAMED_ON_SCREEN)
    errors = [problem for problem in told if problem.severity == "error" or problem.skipped]
    warnings = [problem for problem in told if problem.severity != "error" and not problem.skipped]
    most = len(warnings) if everything else _WARNINGS_ON_SCREEN
    lines = [(problem.line(say), "yellow") for problem in warnings[:most]]
    lines += [(say("terminal.more_warnings", count=len(warnings) - most), "yellow")] * (len(warnings) > most)
    for line, colour in lines + [(problem.line(say), "red") for problem in errors]:
        words = printable(line)
        if sys.stderr.isatty():
            words = textwrap.fill(
                words, shutil.get_terminal_size().columns - 1, subsequent_indent="    ", break_on_hyphens=False
            )
        label, space, rest = words.partition(" ")
        click.echo(click.style(label, fg=colour, bold=True) + space + rest, err=True)


def summary_lines(results: Results) -> list[str]:
    say, summary = results.language, results.summary
    counts = {say(f"figure.{name}"): own for name, own in summary.figures.items()}
    read = [sum(column) for column in zip(*summary.games.values(), strict=True)]
    counts |= {say("summary.games_read"): read, say("outcome.counted"): summary.games["counted"]}
    headers = [
        say("summary.title", period=month_text(results.period)),
        *(say(f"type.{kind}") for kind in summary.types),
    ]
    lines = grid(
        headers, [[label, *map(str, own)] for label, own in counts.items()], [False] + [True] * len(summary.types)
    )
    lines += ["", say("summary.left_out", names=summary.left_out)] if summary.left_out else []
    return [*lines, "", say("terminal.warnings", count=len(results.tables["problems"]))]


@contextmanager
def progress(say: Language) -> Iterator[Callable[..., None]]:
    """A status line on a terminal; nothing when piped."""
    if not sys.stderr.isatty():
        yield lambda _step, **_details: None
        return
    from rich.console import Console

    with Console(stderr=True).status("", spinner="line") as status:
        yield lambda step, **details: status.update(say(f"progress.{step}", **details))
