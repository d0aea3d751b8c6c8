"""Warns of effects of a federation's custom rules that its officer may not expect."""

from collections.abc import Iterator
from datetime import date

from processor.model.phrase import phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import Event, RatedMonth
from processor.model.rules.summary import BelowFloor
from processor.rules.editions import EARLIEST_DAY, Rules
from processor.rules.files import fide_rules


def check_new_floor(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    """Warns of the players on the list whom a new floor has raised or dropped."""
    identified = month.resolved.identified
    is_published = month.resolved.membership.is_published
    for rating_type, rated_type in month.by_type.items():
        players = rated_type.players_moved_by_floor
        floor = rules.edition_for_list(rating_type, month.resolved.period).floor
        if names := sorted(map(identified.label, players[is_published[players]])):
            code = "held-at-floor" if floor.below is BelowFloor.HOLD else "dropped-by-floor"
            problems.warn(code, floor=floor.rating, type=type_phrase(rating_type), names=names)


def check_custom_rules_in_force(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    """Warns of custom rules that begin too late for this month, so that FIDE's were used.

    Only a federation's first month is checked. Later on, a change from FIDE's rules is likely to be
    deliberate, as it is in rules that say what has always held. The app saves only such rules.
    """
    has_always_held = rules.edition_dates[0] <= EARLIEST_DAY
    if month.resolved.previous_figures_digest or not rules.checksum or has_always_held:
        return
    late_sections: set[str] = set()
    for event in month.resolved.events:
        if not event.is_left_out and event.type in month.by_type:
            late_sections.update(_sections_beginning_later(event, month, rules))
    if late_sections:
        parts = [phrase(f"rules_part.{section}") for section in sorted(late_sections)]
        problems.warn("rules-begin-later", parts=parts)


def _sections_beginning_later(event: Event, month: RatedMonth, rules: Rules) -> Iterator[str]:
    """Yields the sections of the rules that are FIDE's for this event, but custom later on."""
    period = month.resolved.period
    has_earlier_ratings = month.by_type[event.type].previous_list.rating.any()
    k_month = period.previous if has_earlier_ratings else period
    deciding_day_by_section = {
        "gap_cap": event.effective_start(period),
        "first_rating": period.first_day,
        "floor": period.first_day,
        "k": k_month.first_day,
    }

    def rule_on(source: Rules, section: str, day: date) -> object:
        return getattr(source.edition_on(event.type, day), section)

    for section, day in deciding_day_by_section.items():
        used_rule = rule_on(rules, section, day)
        latest_rule = rule_on(rules, section, date.max)
        was_fides = used_rule == rule_on(fide_rules(), section, day)
        if was_fides and latest_rule not in (used_rule, rule_on(fide_rules(), section, date.max)):
            yield section
