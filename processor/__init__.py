"""Exact FIDE ratings from a month of crosstables.

The names in `__all__` are the whole public API.
"""

from typing import TYPE_CHECKING, Any

from processor.version import __version__

if TYPE_CHECKING:
    from processor.api import RatingError, Report, rate


__all__ = ["RatingError", "Report", "__version__", "rate"]


def __getattr__(name: str) -> Any:
    # The API is imported on first use, so that --help does not wait for pandas.
    if name in __all__:
        from processor import api

        return getattr(api, name)
    raise AttributeError(name)
