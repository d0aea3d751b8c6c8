"""Each side of each game: at which ratings it is played, and whether it counts."""

import numpy as np
import pandas as pd

from processor.arrays import Array, cols, mapped, with_columns
from processor.engine.k import k_from_standard
from processor.engine.lists import DatedRules, Lists, known_month, look_up, months_in_force, ratings_on
from processor.rules import Edition
from processor.tables import PLAYED, Note, Source, Status


def assess(
    sides: pd.DataFrame, lists: Lists, kind: str, period: int, dated: DatedRules, rules: Edition
) -> pd.DataFrame:
    """Adds both ratings, the listed K, where they come from, and the status."""
    player, opponent, status, match, guest = cols(sides, "player opponent status match guest")
    printed, opponent_printed = cols(sides, "printed opponent_printed")
    borrow = rules.standard_start.applies
    months = months_in_force(sides, period, dated)
    last = np.full(len(sides), period - 1)

    in_force, borrowed = ratings_on(lists, kind, months, player, borrow)
    in_force, borrowed = np.where(printed >= 0, printed, in_force), borrowed & (printed < 0)
    opposing = np.where(opponent_printed >= 0, opponent_printed, ratings_on(lists, kind, months, opponent, borrow)[0])
    opposing = np.where(opponent >= 0, opposing, 0)
    previous, borrowed_before = ratings_on(lists, kind, last, player, borrow)

    # 8.2.4: a player rated since the event began is rated in their own games, and unrated in their opponents'.
    newly_rated = (in_force == 0) & (previous > 0)
    rating = np.where(newly_rated, previous, in_force)
    borrowed = np.where(newly_rated, borrowed_before, borrowed)
    own_months = np.where(newly_rated, last, months)
    k = np.where(borrowed, k_from_standard(rating, rules.k), look_up(lists, kind, own_months, player, "k"))
    k = np.where((k == 0) & (rating > 0), k_from_standard(rating, rules.k), k)

    rated, opponent_rated = previous > 0, opposing > 0
    unrated_match = match & ((in_force == 0) | ~opponent_rated)  # 6.1
    gap, above = dated.each(lambda r: r.gap_exclusion.gap), dated.each(lambda r: r.gap_exclusion.above)
    # RB 7.3.1
    too_wide = (gap > 0) & (rating > 0) & (abs(rating - opposing) >= gap) & (np.maximum(rating, opposing) > above)
    verdict = _first_fit(
        Status.PENDING,  # 7.1.4
        (unrated_match | guest, Status.NOT_RATED),
        (~opponent_rated & rated, Status.UNRATED_OPPONENT),  # 8.3.1
        (~opponent_rated, Status.BOTH_UNRATED),
        (too_wide, Status.RATING_GAP),
        (rated, Status.COUNTED),
    )
    note = _first_fit(
        Note.NONE, (guest, Note.GUEST), (unrated_match, Note.MATCH), ((in_force > 0) & ~rated, Note.LOST_RATING)
    )
    source = _first_fit(
        Source.LIST,
        (rating == 0, Source.NONE),
        (borrowed, Source.STANDARD),
        (newly_rated, Source.PREVIOUS),
        (printed >= 0, Source.PRINTED),
    )
    played = status == PLAYED
    return with_columns(
        sides,
        rating=rating,
        opponent_rating=opposing,
        listed_k=k,
        source=source,
        wanted_list=months,
        list=mapped(months, lambda month: known_month(lists[kind], month), np.int32),
        status=np.where(played, verdict, status),
        note=np.where(played, note, np.int8(Note.NONE)),
    )


def _first_fit(otherwise: int, *lines: tuple[Array, int]) -> Array:
    found = np.full(len(lines[0][0]), otherwise, np.int8)
    for fits, value in reversed(lines):
        found[fits] = value
    return found
