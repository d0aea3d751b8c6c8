"""Who goes on the list, and who is carried over to next month."""

import numpy as np

from processor.model.arrays import mask_of_rows
from processor.model.inputs import CarryOver
from processor.model.options import ALL_FEDERATIONS
from processor.model.ratings import Sides
from processor.model.resolved import IdentifiedPlayers, ListMembership
from processor.resolve.context import MonthContext
from processor.resources import setting


def resolve_list_membership(
    field: IdentifiedPlayers, sides: Sides, report: CarryOver | None, context: MonthContext
) -> ListMembership:
    """The federation of last month's report stays, unless another is asked for."""
    federation = (context.options.federation or (report.federation if report else "")).upper()
    known, own, problems = ~field.is_guest, field.players.federation, context.problems
    if federation in ("", ALL_FEDERATIONS):
        return ListMembership("", known, known)
    published, unknown = known & ((own == federation) | (own == "")), known & (own == "")
    # A folder's code, or last month's, may go with a list that has no such column.
    is_standing = context.options.is_in_folder or not context.options.federation
    if not (own == federation).any():
        if not is_standing or 2 * unknown.sum() < known.sum():
            problems.error("federation-unknown", federation=federation)
    elif unknown.any():
        problems.warn(
            "federation-blank", federation=federation, names=sorted(field.players.name[unknown])
        )
    others = np.count_nonzero(known & ~published)
    if others <= setting("carry_over", "other_federations"):
        return ListMembership(federation, published, known)
    problems.warn("others-not-carried", count=others)
    return ListMembership(
        federation, published, published | (known & mask_of_rows(sides.player, len(known)))
    )
