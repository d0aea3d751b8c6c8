"""Runs every review of a rated month."""

from processor.model.problems import Problem, Problems
from processor.model.resolved import RatedMonth
from processor.review.events import check_dates_and_time_controls, check_unconfirmed_matches
from processor.review.games import check_decided_matches, check_hours_per_day, check_rounds_per_day
from processor.review.lists import check_lists_can_grow, check_lists_in_force, check_printed_ratings
from processor.review.own_rules import check_custom_rules_in_force, check_new_floor
from processor.review.players import check_players
from processor.rules.editions import Rules


def review_month(month: RatedMonth, rules: Rules) -> list[Problem]:
    problems = Problems()
    check_dates_and_time_controls(month, rules, problems)
    check_unconfirmed_matches(month, problems)
    if "timetable" in rules.checks:
        check_decided_matches(month.resolved, problems)
        check_rounds_per_day(month.resolved, rules, problems)
        check_hours_per_day(month.resolved, rules, problems)
    check_players(month, problems)
    check_new_floor(month, rules, problems)
    check_custom_rules_in_force(month, rules, problems)
    check_lists_can_grow(month, problems)
    if month.resolved.has_lists:
        check_lists_in_force(month, problems)
        check_printed_ratings(month, rules, problems)
    return problems.items
