"""What a federation keeps private, and what its officer has chosen to show."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from processor.model.months import Month


class NationalIds(StrEnum):
    """Whether a federation's IDs are national identity numbers."""

    NOT_SAID = ""
    YES = "yes"
    NO = "no"


def bare_id(player_id: str) -> str:
    """Returns an ID as Excel saves it, which is without its leading zeros."""
    return player_id.lstrip("0") or player_id


@dataclass(frozen=True)
class PublicName:
    """What the public sees in place of an event's name, or a text that may go out as it is."""

    name: str
    public: str
    period: Month | None = None  # It holds for this list alone, since files' names recur.
    # The officer has seen that `public` holds these words of hidden players' names.
    allowed: tuple[str, ...] = ()


def find_public_name(
    names: Iterable[PublicName], name: str, period: Month | None
) -> PublicName | None:
    """Returns the entry for this list's event, or else the one for all the events of that name."""
    entries_by_period = {entry.period: entry for entry in names if entry.name == name}
    return entries_by_period.get(period) or entries_by_period.get(None)


class PublicEvent(NamedTuple):
    """An event's name in a report and in public. It is kept as JSON, and so has plain values."""

    period: str
    name: str
    public_name: str  # This is blank for an event that has only its file's name.
    is_unnamed: bool
    # While the name would give these away, the public does not see it.
    hidden_names: list[str]
    private_numbers: list[str]

    @property
    def is_withheld(self) -> bool:
        return bool(self.hidden_names or self.private_numbers)
