"""Makes a month's news as the site loads it."""

from typing import Any

import numpy as np

from processor.model.report.public import (
    CensoredMonth,
    TitlesTable,
)
from processor.model.report.tables import ChangesTable, FirstRatingsTable
from processor.resources import setting
from processor.text.language import Language
from processor.writers.site.data import column_headers, format_rows
from processor.writers.site.events import event_rows
from processor.writers.site.lists import leader_boards, split_by_type

_MAX_FIRST_RATINGS_IN_NEWS = 100

# In each row, the ID of the player follows these cells.
_GAIN_COLUMNS = (ChangesTable.name, ChangesTable.type, ChangesTable.change, ChangesTable.new_rating)
_FIRST_RATING_COLUMNS = (FirstRatingsTable.name, FirstRatingsTable.type, FirstRatingsTable.rating)
_TITLE_COLUMNS = (TitlesTable.name, TitlesTable.title, TitlesTable.rating)


def news_table_headers(say: Language) -> dict[str, Any]:
    return {
        "gains": column_headers(_GAIN_COLUMNS, say),
        "firsts": column_headers(_FIRST_RATING_COLUMNS, say),
        "titles": column_headers(_TITLE_COLUMNS, say),
    }


def news_page(public: CensoredMonth, say: Language) -> dict[str, Any]:
    changes = public.month.tables.changes
    gain_order = np.argsort(-changes.change, kind="stable")
    best_changes = changes.rows(gain_order[: setting("ready_lists", "gains")])
    gains = best_changes.rows(best_changes.change > 0)

    first_ratings = public.month.tables.first_ratings
    rating_order = np.argsort(-first_ratings.rating, kind="stable")
    best_firsts = first_ratings.rows(rating_order[:_MAX_FIRST_RATINGS_IN_NEWS])

    rating_list = public.month.rating_list
    return {
        "boards": {
            rating_type: leader_boards(list_of_type)
            for rating_type, list_of_type in split_by_type(rating_list).items()
        },
        "playerCount": len(set(rating_list.id)),
        "gains": format_rows(gains, (*_GAIN_COLUMNS, ChangesTable.id), say),
        "firsts": format_rows(best_firsts, (*_FIRST_RATING_COLUMNS, FirstRatingsTable.id), say),
        "moreFirsts": len(first_ratings) - len(best_firsts),
        "titles": format_rows(public.titles, (*_TITLE_COLUMNS, TitlesTable.id), say),
        "events": event_rows(public.month.events, say),
    }
