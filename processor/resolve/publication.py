"""Who goes on the list, and who is carried over to next month."""

import numpy as np

from processor.model.arrays import marked
from processor.model.inputs import Carried
from processor.model.options import ALL_FEDERATIONS
from processor.model.ratings import Sides
from processor.model.resolved import Field, Publication
from processor.resolve.context import MonthContext
from processor.resources import setting


def settle_publication(field: Field, sides: Sides, report: Carried | None, context: MonthContext) -> Publication:
    """The federation of last month's report stays, unless another is asked for."""
    federation = (context.options.federation or (report.federation if report else "")).upper()
    known, own, problems = ~field.guest, field.players.federation, context.problems
    if federation in ("", ALL_FEDERATIONS):
        return Publication("", known, known)
    published = known & ((own == federation) | (own == ""))
    if not (own == federation).any():
        problems.error("federation-unknown", federation=federation)
    elif (unknown := known & (own == "")).any():
        problems.warn("federation-blank", federation=federation, names=sorted(field.players.name[unknown]))
    others = np.count_nonzero(known & ~published)
    if others <= setting("carry_over", "other_federations"):
        return Publication(federation, published, known)
    problems.warn("others-not-carried", count=others)
    return Publication(federation, published, published | (known & marked(sides.player, len(known))))
