"""Puts a rated month's tables, summary and problems together as its report."""

from processor.model.codes import RATING_TYPES
from processor.model.inputs import InputFile
from processor.model.problems import Problem
from processor.model.report.month import MonthReport, MonthTables
from processor.model.report.tables import DecisionsTable
from processor.model.resolved import RatedMonth
from processor.report.events import events_table
from processor.report.games import games_table
from processor.report.ratings import (
    changes_table,
    first_games_table,
    first_ratings_table,
    list_table,
    pending_table,
)
from processor.report.source import ReportSource
from processor.report.summary import summarise_month
from processor.report.top_lists import top_table
from processor.rules.editions import Rules
from processor.rules.summary import summarise_rules
from processor.text.language import Language


def make_report(
    month: RatedMonth, rules: Rules, problems: list[Problem], files: list[InputFile], say: Language
) -> MonthReport:
    """Returns the report, which holds codes and no words. `say` only gives the order of names."""
    source = ReportSource(month, say.alphabet)
    period = month.resolved.period
    new_list = list_table(source)
    tables = MonthTables(
        new_list=new_list,
        top=top_table(new_list, period),
        changes=changes_table(source),
        first_ratings=first_ratings_table(source),
        first_games=first_games_table(source),
        pending=pending_table(source),
        games=games_table(source),
        events=events_table(source, problems),
        decisions=DecisionsTable.from_decisions(month.resolved.decisions_used, period),
    )
    return MonthReport(
        period=period,
        tables=tables,
        summary=summarise_month(source, tables),
        problems=problems,
        files=files,
        rules_name=rules.name,
        rules_checksum=rules.checksum,
        rules_text=rules.text,
        rule_summaries={
            rating_type: summarise_rules(rules.edition_for_list(rating_type, period))
            for rating_type in RATING_TYPES
        },
        rated_month=month,
        player_order=source.player_order,
        pending_games=source.pending_games,
    )
