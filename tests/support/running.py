"""Short ways to run the program and look at what it gives."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import processor
from processor.cli import main

REPO_ROOT = Path(__file__).parent.parent.parent


def run_cli(*arguments):
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def _strip_lines(text):
    return "\n".join(line.strip() for line in text.strip().splitlines())


def parse_table(text):
    """Returns a DataFrame of strings from comma-separated lines, which may be indented."""
    return pd.read_csv(io.StringIO(_strip_lines(text)), dtype=str, keep_default_na=False)


def write_file(name, text):
    """Writes the text without its indentation, and returns the file's path."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_strip_lines(text) + "\n", encoding="utf-8")
    return path


def rate(events, lists=(), **options):
    """Rates standard games for January 2026, unless the options say otherwise."""
    defaults = {"period": "2026-01", "type": "standard"}
    return processor.rate(events, lists, **(defaults | options))


def rating_errors(events, lists=(), **options):
    """Asserts that the program refuses to rate, and returns its table of errors."""
    with pytest.raises(processor.RatingError) as refusal:
        rate(events, lists, **options)
    problems = refusal.value.problems
    return problems[problems["severity"] == "error"]


def error_codes(events, lists=(), **options):
    return rating_errors(events, lists, **options)["code"].tolist()


def problem_codes(report):
    return report.tables["problems"]["code"].tolist()


def player_rows(report, table_name, player_id):
    """Returns a player's rows of one table as dicts, with None for each empty cell."""
    table = report.tables[table_name]
    rows = table[table["id"] == player_id]
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def player_row(report, table_name, player_id):
    (row,) = player_rows(report, table_name, player_id)
    return row


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
