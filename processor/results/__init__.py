"""The engine's figures as the named tables of `layouts.py`, which the writers only have to show."""

from dataclasses import dataclass

import pandas as pd

from processor.language import Language
from processor.month import Job, Month
from processor.records import Input
from processor.results import carry, events, findings, games, ratings, ready_lists
from processor.results.summary import Summary, summarise
from processor.results.view import View, rule_numbers
from processor.rules import TYPES


@dataclass(frozen=True)
class Results:
    period: int
    language: Language
    tables: dict[str, pd.DataFrame]
    summary: Summary
    rules_name: str
    rule_numbers: dict[str, dict[str, int]]  # by type: what the wording of a reason may quote
    files: list[Input]
    month: Month


def tabulate(job: Job, month: Month, language: Language) -> Results:
    assert month.ratings is not None
    view = View(month.ratings, month.period, job.rules)
    tables = {"list": ratings.new_list(view)}
    tables |= {
        "top": ready_lists.ready_lists(tables["list"], month.period, language),
        "changes": ratings.changes(view),
        "first_ratings": ratings.first_ratings(view),
        "first_games": ratings.first_games(view),
        "pending": ratings.pending(view),
        "games": games.games(view),
        "events": events.events(view, month.problems),
        "problems": findings.problems_table(month.problems, language),
        "decisions": findings.decisions_table("decisions", list(month.decisions.used), month.period),
    }
    numbers = {kind: rule_numbers(job.rules.of_list(kind, month.period)) for kind in TYPES}
    tables |= carry.carry_over(view, month.decisions, tables["list"], numbers, language)
    return Results(
        month.period, language, tables, summarise(view, tables), job.rules.name, numbers, job.inputs.files, month
    )
