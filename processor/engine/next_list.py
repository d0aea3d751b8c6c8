"""The new list: ratings, K, game counts, peaks and activity."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, columns_of, frame, rows_of, with_columns
from processor.engine.k import deciding_guesses, k_of
from processor.months import year_of
from processor.rules import Edition, Rules
from processor.tables import PUBLISHED, Guess, Reason, make


def next_list(
    previous: Array,
    standing: pd.DataFrame,
    changes: pd.DataFrame,
    firsts: pd.DataFrame,
    birth_year: Array,
    period: int,
    rules: Edition,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The published list and the standing behind it. `previous` holds ratings of this type only."""
    rating = previous.astype(np.int32)
    facts = {name: values.copy() for name, values in columns_of(standing).items()}
    who, old_rating = cols(changes, "player old_rating")
    first = col(firsts, "player")

    entering = np.concatenate([who[previous[who] == 0], first])
    facts["guesses"][entering] |= Guess.AGE.value
    facts["guesses"][birth_year > 0] &= ~Guess.AGE.value
    facts["peak"][who] = np.maximum(facts["peak"][who], old_rating)
    rating[who] = old_rating + col(changes, "change")  # 7.1
    rating[first] = col(firsts, "rating")
    facts["games"][:] = 0
    facts["games"][who], facts["games"][first] = col(changes, "games"), col(firsts, "games")
    facts["total_games"] += facts["games"]

    # 7.2.2
    played = facts["games"] > 0
    facts["last_game"][played] = period
    facts["guesses"][played] &= ~Guess.LAST_GAME.value
    facts["inactive"] = ~played & (facts["inactive"] | (period - facts["last_game"] >= rules.activity.periods))

    # 7.2.1: under the floor a player is unrated, and starts afresh.
    unrated = rating < rules.floor.rating
    rating[unrated] = 0
    for name in ("games", "total_games", "last_game", "inactive"):
        facts[name][unrated] = 0
    facts["guesses"][unrated] &= (Guess.PEAK_UNKNOWN | Guess.PEAK_TOP | Guess.PEAK_JUNIOR).value
    facts["peak"] = np.maximum(facts["peak"], rating)

    after = frame(facts)
    k, _ = k_of(after, birth_year, year_of(period), rules.k)
    return make(PUBLISHED, len(rating), rating=rating, k=np.where(unrated, 0, k)), after


def explain_k(
    changes: pd.DataFrame,
    before: pd.DataFrame,
    after: pd.DataFrame,
    published: pd.DataFrame,
    birth_year: Array,
    decided_k: Array,
    kind: str,
    period: int,
    rules: Rules,
) -> pd.DataFrame:
    """Adds the new rating and K, the reason for each K, and the guesses that decided either."""
    who, listed_k, k_list, several, from_standard = cols(changes, "player listed_k k_list several_k from_standard")
    born, before, after = birth_year[who], rows_of(before, who), rows_of(after, who)
    reason = np.full(len(who), Reason.LISTED, np.int8)
    for month in np.unique(k_list).tolist():
        k, line = k_of(before, born, year_of(month), rules.of_list(kind, month).k)
        np.copyto(reason, line, where=(k_list == month) & (k == listed_k))
    reason[from_standard] = Reason.STANDARD
    reason[several] = Reason.SEVERAL
    reason[decided_k[who] > 0] = Reason.DECISION

    new_rating, k_rules = col(published, "rating")[who], rules.of_list(kind, period).k
    then = deciding_guesses(before, born, year_of(period - 1), rules.of_list(kind, period - 1).k)
    now = deciding_guesses(after, born, year_of(period), k_rules)
    guessed = {
        f"guessed_{column}": (then[column] & (reason < Reason.LISTED)) | (now[column] & (new_rating > 0))
        for column in now
    }
    return with_columns(
        changes,
        new_rating=new_rating,
        k_reason=reason,
        new_k=col(published, "k")[who],
        new_k_reason=k_of(after, born, year_of(period), k_rules)[1],
        **guessed,
    )
