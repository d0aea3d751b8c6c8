"""The report workbook: reading sheets first, carry-over last."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from processor.arrays import col, mapped
from processor.language import Language
from processor.layouts import CARRIED, SHEET_COLUMNS, TABLES, Column, from_rows
from processor.months import month_text
from processor.results import Results
from processor.writers.first_sheet import write_first_sheet
from processor.writers.xlsx import DARK, Book

_WORKING = ("changes", "first_ratings", "first_games", "pending", "games", "events", "problems", "decisions")
_GREY = "A6A6A6"


def sheet_columns(name: str) -> list[Column]:
    return [TABLES[name][column] for column in SHEET_COLUMNS.get(name, " ".join(TABLES[name])).split()]


def _with_reasons(results: Results) -> tuple[pd.DataFrame, list[Column]]:
    """The reasons for K quote the rules' numbers, which may differ by type."""
    rows, worded = results.tables["changes"], {}
    for name in ("k_reason", "new_k_reason"):
        words = np.full(len(rows), "", object)
        for kind, numbers in results.rule_numbers.items():
            own = (col(rows, "type") == kind) & (col(rows, name) != "")
            words[own] = mapped(col(rows, name)[own], lambda code, n=numbers: results.language(f"k_reason.{code}", **n))  # type: ignore[misc]
        worded[name] = pd.Series(words, dtype=object)
    return rows.assign(**worded), [replace(c, kind="text") if c.name in worded else c for c in sheet_columns("changes")]


def write_workbook(results: Results, path: Path) -> None:
    say, tables = results.language, results.tables
    book = Book(say, say("summary.title", period=month_text(results.period)))
    contents = {}
    for name in ("list", "top"):
        for kind in results.summary.types:
            rows = tables[name][col(tables[name], "type") == kind]
            book.add_table(say(f"sheet.{name}_{kind}"), rows, sheet_columns(name), DARK)
            contents[f"{name}_{kind}"] = len(rows)
    for name in _WORKING:
        rows, columns = _with_reasons(results) if name == "changes" else (tables[name], sheet_columns(name))
        # On paper, the columns that trace a game to its file would make the rest too small to read.
        printed = columns.index(TABLES[name]["note"]) + 1 if name == "games" else 0
        book.add_table(say(f"sheet.{name}"), rows, columns, printed=printed)
        contents[name] = len(rows)
    for name in CARRIED:
        book.add_table(say(f"sheet.{name}"), tables[name], sheet_columns(name), _GREY)
    write_first_sheet(book, results, contents)
    book.save(path)


def write_differences(differences: pd.DataFrame, names: tuple[str, str], say: Language, path: Path) -> None:
    book = Book(say, say("sheet.differences"))
    book.add_table(say("sheet.differences"), differences, sheet_columns("differences"))
    compared = from_rows("compared", [{"list": letter, "file": name} for letter, name in zip("AB", names, strict=True)])
    book.add_table(say("sheet.compared"), compared, sheet_columns("compared"))
    book.save(path)
