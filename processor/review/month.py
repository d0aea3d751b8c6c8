"""Every review of a rated month."""

from processor.model.problems import Problem, Problems
from processor.model.resolved import RatedMonth
from processor.review.events import check_events, check_matches
from processor.review.games import check_decided_matches, check_rounds_a_day
from processor.review.lists import check_lists_in_force, check_printed
from processor.review.own_rules import check_new_floor, check_rules_have_begun
from processor.review.players import check_players
from processor.rules.editions import Rules


def review(month: RatedMonth, rules: Rules) -> list[Problem]:
    problems = Problems()
    check_events(month, rules, problems)
    check_matches(month, problems)
    check_decided_matches(month.resolved, problems)
    check_rounds_a_day(month.resolved, rules, problems)
    check_players(month, problems)
    check_new_floor(month, rules, problems)
    check_rules_have_begun(month, rules, problems)
    if month.resolved.has_lists:
        check_lists_in_force(month, problems)
        check_printed(month, rules, problems)
    return problems.found
