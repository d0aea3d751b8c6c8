"""Who goes on the list, and who is carried over to next month."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols
from processor.checks.identity import Identified
from processor.options import ALL_FEDERATIONS
from processor.problems import Problems
from processor.records import Carried
from processor.resources import setting


@dataclass(frozen=True)
class Publication:
    federation: str  # "" for all
    published: Array  # by player
    carried: Array


def settle_publication(
    identified: Identified, sides: pd.DataFrame, asked: str | None, report: Carried | None, problems: Problems
) -> Publication:
    """The federation of last month's report stays, unless another is asked for."""
    federation = (asked or (report.federation if report else "")).upper()
    known = ~identified.guest
    if federation in ("", ALL_FEDERATIONS):
        return Publication("", known, known)
    own, names = cols(identified.players, "federation name")
    published = known & ((own == federation) | (own == ""))
    if not (own == federation).any():
        problems.error("federation-unknown", federation=federation)
    elif (unknown := known & (own == "")).any():
        problems.warn("federation-blank", federation=federation, names=sorted(names[unknown]))
    others = int((known & ~published).sum())
    if others <= setting("carry_over", "other_federations"):
        return Publication(federation, published, known)
    problems.warn("others-not-carried", count=others)
    played = np.zeros(len(known), bool)
    played[col(sides, "player")] = True
    return Publication(federation, published, published | (known & played))
