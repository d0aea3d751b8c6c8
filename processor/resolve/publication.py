"""Decides who goes on the list, and who is carried over to next month."""

import numpy as np

from processor.model.arrays import mask_of_rows
from processor.model.inputs import CarryOver
from processor.model.options import ALL_FEDERATIONS
from processor.model.ratings import Sides
from processor.model.resolved import IdentifiedPlayers, ListMembership
from processor.resolve.context import MonthContext
from processor.resources import setting


def resolve_list_membership(
    identified: IdentifiedPlayers, sides: Sides, carry_over: CarryOver | None, context: MonthContext
) -> ListMembership:
    """Returns who is published and who is carried over.

    The list is for the federation of last month's report, unless the options name another.
    """
    options = context.options
    problems = context.problems
    previous_federation = carry_over.federation if carry_over else ""
    federation = (options.federation or previous_federation).upper()
    is_member = ~identified.is_guest
    if federation in ("", ALL_FEDERATIONS):
        return ListMembership("", is_published=is_member, is_carried_over=is_member)

    is_in_federation = identified.players.federation == federation
    has_no_federation = is_member & (identified.players.federation == "")
    is_published = (is_member & is_in_federation) | has_no_federation
    if not is_in_federation.any():
        # A folder's code, or last month's, may go with a list that has no such column.
        is_code_inherited = options.is_in_folder or not options.federation
        are_most_blank = 2 * has_no_federation.sum() >= is_member.sum()
        if not (is_code_inherited and are_most_blank):
            problems.error("federation-unknown", federation=federation)
    elif has_no_federation.any():
        names = sorted(identified.players.name[has_no_federation])
        problems.warn("federation-blank", federation=federation, names=names)

    foreign_count = np.count_nonzero(is_member & ~is_published)
    if foreign_count <= setting("carry_over", "other_federations"):
        return ListMembership(federation, is_published, is_carried_over=is_member)
    problems.warn("others-not-carried", count=foreign_count)
    has_played = mask_of_rows(sides.player, len(is_member))
    is_carried_over = is_published | (is_member & has_played)
    return ListMembership(federation, is_published, is_carried_over)
