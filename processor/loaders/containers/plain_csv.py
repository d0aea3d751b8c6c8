"""Reads a large CSV file quickly with pandas, if it is just as we wrote it.

Anything unusual is left to `delimited_text.py`.
"""

import warnings
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from processor.loaders.containers.sources import MEGABYTE, Source
from processor.model.table import PooledTexts


def read_plain_csv(
    source: Source,
    header: Sequence[str],
    wanted_columns: Collection[str],
    unique_columns: Collection[str],
) -> dict[str, PooledTexts] | None:
    """Returns the wanted columns by name, or None if the file is not as we wrote it.

    The texts of `unique_columns` seldom repeat, so they are not worth pooling.
    """
    header_line = ",".join(header).encode("utf-8-sig") + b"\r\n"
    dtypes = {name: object if name in unique_columns else "category" for name in wanted_columns}
    with source.open() as file:
        if file.readline(MEGABYTE) != header_line:
            return None
        while chunk := file.read(MEGABYTE):
            if b"\0" in chunk:
                return None
        file.seek(0)
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
                table = pd.read_csv(
                    file,
                    encoding="utf-8-sig",
                    engine="c",
                    usecols=list(wanted_columns),
                    dtype=dtypes,
                    na_filter=False,
                    index_col=False,
                )
        except (ValueError, pd.errors.ParserWarning):
            return None
    return {name: _to_pooled_texts(table[name]) for name in wanted_columns}


def _to_pooled_texts(column: "pd.Series[str]") -> PooledTexts:
    if column.dtype == object:
        return PooledTexts(column.to_numpy(), np.arange(len(column)))
    return PooledTexts(column.cat.categories.to_numpy(object), column.cat.codes.to_numpy())
