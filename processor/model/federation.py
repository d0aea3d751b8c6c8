"""What a federation's folder remembers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from processor.model.months import Month


class Birth(StrEnum):
    """What the public files say of a player's age."""

    YEAR = "year"
    AGE_GROUP = "age-group"
    NONE = "none"


@dataclass(frozen=True)
class Settings:
    """The keys of `federation.toml`. A blank one is not set."""

    name: str = ""
    code: str = ""  # only this federation's players are published
    language: str = "en"
    rules: str = ""  # a file in the folder, or FIDE_RULES
    unlisted: str = ""
    type: str = ""  # of events and lists that do not say
    logo: str = ""  # a file in the folder
    public_birth: str = Birth.AGE_GROUP.value


CLEARED, CAN_BE_CLEARED = "-", ("title", "club", "region")  # in the register: the player has none


@dataclass(frozen=True)
class Particulars:
    """A row of the register: what the officer says of one player. A blank says nothing."""

    id: str
    name: str = ""
    birth_year: int = 0
    sex: str = ""
    title: str = ""
    federation: str = ""
    club: str = ""
    region: str = ""
    fide_id: str = ""
    national_id: str = ""
    aliases: tuple[str, ...] = ()  # earlier spellings, and IDs that were this player's
    hidden: bool = False

    def said(self, details: Iterable[str]) -> dict[str, object]:
        """Those of these details that it corrects."""
        given = {name: value for name in details if (value := getattr(self, name))}
        return given | {name: "" for name in CAN_BE_CLEARED if given.get(name) == CLEARED}

    @property
    def other_ids(self) -> list[str]:
        ids = [own for own in self.aliases if _is_id(own)] + [self.fide_id]
        return [own for own in ids if own and own != self.id]

    @property
    def other_names(self) -> list[str]:
        return [own for own in self.aliases if not _is_id(own)]


def _is_id(alias: str) -> bool:
    return bool(re.fullmatch(r"[^\s,]*\d[^\s,]*", alias))


# By ID.
Register = dict[str, Particulars]


@dataclass(frozen=True)
class FolderStatus:
    published: list[Month]
    open: list[Month]
    changed: dict[Month, list[str]] = field(default_factory=dict)  # published months, and their files that differ

    @property
    def next(self) -> Month | None:
        """The list to make now. None until the first month is chosen."""
        if self.open:
            return self.open[0]
        return self.published[-1].next if self.published else None
