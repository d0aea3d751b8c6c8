"""Problems, decisions and open questions as tables."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import pandas as pd

from processor.language import Language
from processor.layouts import from_rows
from processor.months import month_text
from processor.problems import Problem, condensed
from processor.records import Decision


def problems_table(problems: Iterable[Problem], say: Language) -> pd.DataFrame:
    rows = [
        {
            "severity": p.severity,
            "code": p.code,
            "file": p.where.file,
            "place": say.show(p.where.place),
            "message": p.message(say),
        }
        for p in condensed(problems)
    ]
    return from_rows("problems", rows)


def _row(decision: Decision) -> dict[str, Any]:
    row = {field.name: getattr(decision, field.name) for field in fields(decision)}
    return row | {"decision": decision.kind, "number": decision.number or None}


def decisions_table(name: str, decisions: list[Decision], period: int) -> pd.DataFrame:
    rows = [_row(decision) | {"since": month_text(decision.period or period)} for decision in decisions]
    order = ("since", "decision", "event", "name", "id", "round", "opponent", "type", "value")
    return from_rows(name, sorted(rows, key=lambda row: (*(row[column] for column in order), row["number"] or 0)))


def questions_table(problems: Iterable[Problem], answered: list[Decision], say: Language) -> pd.DataFrame:
    """The decisions made so far, then a row to complete for each open question."""
    rows = [_row(decision) for decision in answered]
    for problem in sorted(problems, key=lambda problem: problem.severity):
        if problem.question:
            candidates = "\n".join(problem.question.get("candidates", []))
            rows.append(problem.question | {"question": problem.message(say), "candidates": candidates})
    return from_rows("questions", rows)
