"""Makes a month's rating lists as the site loads them."""

from typing import Any

from processor.model.report.fields import fill_blanks
from processor.model.report.public import (
    PublicList,
)


def list_rows(rating_list: PublicList) -> list[tuple[Any, ...]]:
    columns = (
        rating_list.id,
        fill_blanks(rating_list.rank, 0).tolist(),
        fill_blanks(rating_list.rating, 0).tolist(),
        fill_blanks(rating_list.change, 0).tolist(),
        fill_blanks(rating_list.games, 0).tolist(),
        rating_list.inactive.astype(int).tolist(),
        rating_list.age_group,
    )
    return list(zip(*columns, strict=True))
