"""What a federation's own rules do that its officer may not expect."""

from processor.model.phrase import phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import RatedMonth
from processor.model.rules.summary import BelowFloor
from processor.rules.editions import Rules
from processor.rules.files import fide_rules


def check_new_floor(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    field, published = month.resolved.identified, month.resolved.membership.is_published
    for kind, rated in month.by_type.items():
        moved, floor = (
            rated.players_moved_by_floor,
            rules.edition_for_list(kind, month.resolved.period).floor,
        )
        if names := sorted(map(field.label, moved[published[moved]])):
            code = "held-at-floor" if floor.below is BelowFloor.HOLD else "dropped-by-floor"
            problems.warn(code, floor=floor.rating, type=type_phrase(kind), names=names)


def check_custom_rules_in_force(month: RatedMonth, rules: Rules, problems: Problems) -> None:
    """In a federation's first month only: later on, a change from FIDE's rules is likely to be meant."""
    if month.resolved.previous_figures_digest or not rules.checksum:
        return
    period, fides, late = month.resolved.period, fide_rules(), set()
    for event in [
        event
        for event in month.resolved.events
        if not event.is_left_out and event.type in month.by_type
    ]:
        used_on = {
            "gap_cap": event.effective_start(period),
            "first_rating": period.first_day,
            "floor": period.first_day,
        }
        used_on["k"] = (
            period.previous if month.by_type[event.type].previous_list.rating.any() else period
        ).first_day
        for part, day in used_on.items():
            is_fides, stays_fides = (
                getattr(rules.edition_on(event.type, own), part)
                == getattr(fides.edition_on(event.type, own), part)
                for own in (day, rules.edition_dates[-1])
            )
            if is_fides and not stays_fides:
                late.add(part)
    if late:
        problems.warn(
            "rules-begin-later", parts=[phrase(f"rules_part.{part}") for part in sorted(late)]
        )
