"""What one run is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

if TYPE_CHECKING:
    import pandas as pd

Table = Union[Path, "pd.DataFrame"]
ALL_FEDERATIONS = "ALL"


def _silent(_step: str, **_details: Any) -> None:
    return None


@dataclass(frozen=True)
class Options:
    events: Sequence[Table] = ()
    lists: Sequence[tuple[int, Table]] = ()  # with the month given for each, or 0
    decisions: Sequence[Table] = ()
    period: int = 0
    type: str | None = None
    start_lists: Sequence[str] = ()
    unlisted: str | None = None
    federation: str | None = None
    skip_invalid: bool = False
    allow_gap: bool = False
    rules: Path | None = None
    vocabulary: Path | None = None
    encoding: str | None = None
    lang: str = "en"
    adopt_companions: bool = False  # use the lists and decisions found among the events, as replay does
    progress: Callable[..., None] = _silent
