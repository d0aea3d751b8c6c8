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
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


def parse_table(text):
    """From lines of comma-separated text."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return pd.read_csv(io.StringIO(lines), dtype=str, keep_default_na=False)


def write_file(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "\n".join(line.strip() for line in text.strip().splitlines()) + "\n", encoding="utf-8"
    )
    return path


def rate(events, lists=(), **options):
    return processor.rate(events, lists, **{"period": "2026-01", "type": "standard", **options})


def rating_errors(events, lists=(), **options):
    with pytest.raises(processor.RatingError) as refused:
        rate(events, lists, **options)
    problems = refused.value.problems
    return problems[problems["severity"] == "error"]


def error_codes(events, lists=(), **options):
    return rating_errors(events, lists, **options)["code"].tolist()


def problem_codes(report):
    return report.tables["problems"]["code"].tolist()


def player_rows(report, name, player):
    own = report.tables[name]
    return own[own["id"] == player].astype(object).where(own.notna(), None).to_dict("records")


def player_row(report, name, player):
    (only,) = player_rows(report, name, player)
    return only


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
