"""A large CSV file that is just as we wrote it, read by pandas. Anything unusual is left to `text.py`."""

import warnings
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from processor.loaders.containers.sources import MEGABYTE, Source
from processor.model.table import PooledTexts


def read_plain_csv(
    source: Source, header: Sequence[str], wanted: Collection[str], unique: Collection[str]
) -> dict[str, PooledTexts] | None:
    """The wanted columns; None if it is not plain. The texts of `unique` ones seldom repeat."""
    with source.open() as file:
        if file.readline(MEGABYTE) != ",".join(header).encode("utf-8-sig") + b"\r\n":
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
                    usecols=list(wanted),
                    dtype={name: object if name in unique else "category" for name in wanted},
                    na_filter=False,
                    index_col=False,
                )
        except (ValueError, pd.errors.ParserWarning):
            return None
    return {name: _picked(table[name]) for name in wanted}


def _picked(column: "pd.Series[str]") -> PooledTexts:
    if column.dtype == object:
        return PooledTexts(column.to_numpy(), np.arange(len(column)))
    return PooledTexts(column.cat.categories.to_numpy(object), column.cat.codes.to_numpy())
