"""Whether two workings of one month come to the same ratings."""

from processor.arrays import col, cols
from processor.month import Month


def _figures(month: Month) -> object:
    if month.ratings is None:
        return None
    ids = col(month.ratings.players, "id")
    figures = {}
    for kind, own in month.ratings.by_type.items():
        for name, table, columns in (
            ("changes", own.changes, "new_rating games"),
            ("first", own.progress, "games score opponents_sum"),
        ):
            figures[kind, name] = set(zip(ids[col(table, "player")], *cols(table, columns), strict=True))
    return figures


def same_ratings(one: Month, other: Month) -> bool:
    """Pending games count too: they decide a later month's first rating."""
    return _figures(one) == _figures(other)
