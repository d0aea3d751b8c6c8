"""Warns of effects of a federation's custom rules that its officer may not expect."""

from collections.abc import Iterator
from datetime import date

from processor.model.phrase import phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import Event, RatedMonth
from processor.model.rules.summary import BelowFloor
from processor.rules.editions import Rules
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
    deliberate.
    """
    if month.resolved.previous_figures_digest or not rules.checksum:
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

    def matches_fide(section: str, day: date) -> bool:
        rule = getattr(rules.edition_on(event.type, day), section)
        fide_rule = getattr(fide_rules().edition_on(event.type, day), section)
        return bool(rule == fide_rule)

    for section, day in deciding_day_by_section.items():
        if matches_fide(section, day) and not matches_fide(section, rules.edition_dates[-1]):
            yield section
