"""The new list, the changes, first ratings and pending players."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, largest, rows_of, with_columns
from processor.engine.change import POINT
from processor.engine.k import peak_taken
from processor.engine.period import Rated
from processor.layouts import fraction, table, whole
from processor.results.view import View, codes, guess_texts, month_texts
from processor.tables import WIN, Reason


def ranks(*keys: Array) -> Array:
    """For sorted rows: 1, 2, 2, 4 by the last key, starting again with each change of the others."""
    position = np.arange(len(keys[0]))

    def run_start(by: tuple[Array, ...]) -> Array:
        new = np.zeros(len(position), bool)
        for key in by:
            new[1:] |= key[1:] != key[:-1]
        return np.maximum.accumulate(position * new)

    found: Array = run_start(keys) - run_start(keys[:-1]) + 1
    return found


def new_list(view: View) -> pd.DataFrame:
    def rated(kind: str, own: Rated) -> pd.DataFrame:
        who = np.flatnonzero(col(own.lists[view.period], "rating"))
        change = np.zeros(len(view.published), np.int32)
        change[col(own.changes, "player")] = col(own.changes, "change")
        standing = rows_of(own.standing, who)
        return with_columns(
            standing,
            player=who,
            rating=col(own.lists[view.period], "rating")[who],
            k=col(own.lists[view.period], "k")[who],
            change=change[who],
            changed=(col(standing, "games") > 0) & ~view.first_rated(own)[who],
            peak=peak_taken(col(standing, "peak"), col(standing, "guesses"), view.rules.of_list(kind, view.period).k),
        )

    rows = view.gathered(rated)
    rows = rows_of(rows, np.lexsort((-col(rows, "rating"), col(rows, "type"))))
    player = col(rows, "player")
    born = view.players["birth_year"][player]
    return table(
        "list",
        **view.who(rows),
        **{name: view.players[name][player] for name in ("federation", "sex", "title")},
        **{name: whole(col(rows, name)) for name in ("rating", "games", "k", "total_games", "peak")},
        birth_year=whole(born, born == 0),
        inactive=col(rows, "inactive"),
        rank=whole(ranks(*cols(rows, "type rating"))),
        change=whole(col(rows, "change"), ~col(rows, "changed")),
        period=month_texts(np.full(len(rows), view.period)),
        guessed=guess_texts(col(rows, "guesses")),
    )


def changes(view: View) -> pd.DataFrame:
    rows = view.gathered(lambda _, own: own.changes)
    dropped = col(rows, "new_rating") == 0
    guessed = np.full(len(rows), "", object)
    for name in ("birth_year", "peak", "total_games"):
        guessed[col(rows, f"guessed_{name}")] = name
    return table(
        "changes",
        **view.who(rows),
        **{name: whole(col(rows, name)) for name in ("old_rating", "games", "k", "listed_k", "change")},
        **{name: whole(col(rows, name), dropped) for name in ("new_rating", "new_k")},
        **{name: fraction(col(rows, name), POINT) for name in ("expected", "change_exact")},
        score=fraction(col(rows, "score"), WIN),
        k_reason=codes(col(rows, "k_reason"), Reason),
        new_k_reason=np.where(dropped, "", codes(col(rows, "new_k_reason"), Reason)),
        guessed=guessed,
    )


def first_ratings(view: View) -> pd.DataFrame:
    def published(_kind: str, own: Rated) -> pd.DataFrame:
        rows = rows_of(own.progress, col(own.progress, "published"))
        return with_columns(rows, k=col(own.lists[view.period], "k")[col(rows, "player")])

    rows = view.gathered(published)
    return table(
        "first_ratings",
        **view.who(rows),
        **{name: whole(col(rows, name)) for name in ("games", "dp", "rating", "opponents_sum", "performance", "k")},
        **{name: fraction(col(rows, name), POINT) for name in ("average", "p")},
        score=fraction(col(rows, "score"), WIN),
    )


def pending_columns(view: View, rows: pd.DataFrame) -> dict[str, object]:
    same = {name: col(rows, name) for name in ("event", "round", "opponent_id", "opponent_name", "disregarded")}
    figures = {"opponent_rating": whole(col(rows, "opponent_rating")), "score": fraction(col(rows, "score"), WIN)}
    return {**view.who(rows), **same, **figures, "period": month_texts(col(rows, "period"))}


def first_games(view: View) -> pd.DataFrame:
    def behind_first_ratings(kind: str, own: Rated) -> pd.DataFrame:
        rows = view.pending_games(kind, own)
        return rows_of(rows, view.first_rated(own)[col(rows, "player")] & ~col(rows, "disregarded"))

    return table("first_games", **pending_columns(view, view.gathered(behind_first_ratings)))


def pending(view: View) -> pd.DataFrame:
    def waiting(kind: str, own: Rated) -> pd.DataFrame:
        rows = rows_of(own.progress, ~col(own.progress, "published"))
        counted = rows_of(own.pending, ~col(own.pending, "disregarded"))
        oldest = -largest(col(counted, "player"), -col(counted, "period"), len(view.published), -view.period)
        periods = view.rules.of_list(kind, view.period).first_rating.periods
        return with_columns(rows, kept_until=(oldest[col(rows, "player")] + periods - 1) * (col(rows, "games") > 0))

    rows = view.gathered(waiting)
    return table(
        "pending",
        **view.who(rows),
        **{name: whole(col(rows, name)) for name in ("games", "games_needed", "disregarded")},
        score=fraction(col(rows, "score"), WIN),
        estimate=whole(col(rows, "rating"), col(rows, "games") == 0),
        kept_until=month_texts(col(rows, "kept_until")),
    )
