"""What a federation's folder remembers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from processor.model.months import Month
from processor.model.problems import Problem


class BirthDisplay(StrEnum):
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
    public_birth: str = BirthDisplay.AGE_GROUP.value
    encoding: str = ""  # The code page of text that is not Unicode.


# In the register these say that the player has no such detail, whatever the lists and files say.
CLEARED = "-"
UNKNOWN_YEAR = -1
PLAYER_DETAILS = (
    "name",
    "birth_year",
    "sex",
    "title",
    "federation",
    "club",
    "region",
    "fide_id",
    "national_id",
)
CLEARED_VALUES: dict[str, str | int] = {
    **dict.fromkeys(("sex", "title", "federation", "club", "region"), CLEARED),
    "birth_year": UNKNOWN_YEAR,
}


@dataclass(frozen=True)
class RegisterEntry:
    """What the officer says of one player, in one row of the register or in all. A blank says nothing."""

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
    duplicates: tuple[str, ...] = ()  # the IDs that were merged into this one
    since: Month | None = None  # of a row: the first list for which it holds

    def corrections(self, details: Iterable[str]) -> dict[str, object]:
        """Returns those of these details that it corrects, with a blank for one that it clears."""
        given = {name: value for name in details if (value := getattr(self, name))}
        cleared = [name for name, value in given.items() if value == CLEARED_VALUES.get(name)]
        return given | {name: getattr(RegisterEntry, name) for name in cleared}

    @property
    def other_ids(self) -> list[str]:
        ids = [*filter(is_id, self.aliases), self.fide_id, *self.duplicates]
        return [other for other in dict.fromkeys(ids) if other and other != self.id]

    @property
    def other_names(self) -> list[str]:
        return [alias for alias in self.aliases if not is_id(alias)]

    @property
    def is_empty(self) -> bool:
        return self == RegisterEntry(self.id, since=self.since)

    @property
    def row_key(self) -> tuple[object, ...]:
        """No two rows of a register have the same."""
        return self.id, self.since, self.duplicates

    def updated_with(self, later: "RegisterEntry") -> "RegisterEntry":
        """Returns these details with the later row's filled cells in their place."""
        given = {name: value for name in PLAYER_DETAILS if (value := getattr(later, name))}
        return replace(
            self,
            **given,
            aliases=tuple(dict.fromkeys(self.aliases + later.aliases)),
            duplicates=tuple(dict.fromkeys(self.duplicates + later.duplicates)),
        )


def is_id(alias: str) -> bool:
    return bool(re.fullmatch(r"[^\s,]*\d[^\s,]*", alias))


Register = dict[str, RegisterEntry]  # by ID
RegisterRows = tuple[RegisterEntry, ...]


def rows_in_force(rows: Iterable[RegisterEntry], period: Month) -> RegisterRows:
    """Returns the rows that a list is made with. Hiding a player changes no report, and is left out."""
    shown = (replace(row, hidden=False) if row.hidden else row for row in rows)
    return tuple(row for row in shown if (row.since or period) <= period and not row.is_empty)


def build_register(rows: Iterable[RegisterEntry]) -> Register:
    """Puts each player's rows together, and each merged duplicate under the player who stays."""
    register: Register = {}
    # A merge only fills gaps, so every other row outranks it.
    for row in sorted(rows, key=lambda row: (not row.duplicates, row.since or 0)):
        so_far = register.get(row.id, RegisterEntry(row.id))
        register[row.id] = replace(so_far.updated_with(row), hidden=so_far.hidden or row.hidden)
    for player_id in list(register):
        while kept := register.get(player_id):
            waiting = [
                other for other in kept.duplicates if other in register and other != player_id
            ]
            if not waiting:
                break
            register[player_id] = _absorbed(kept, register.pop(waiting[0]))
    return register


def _absorbed(kept: RegisterEntry, duplicate: RegisterEntry) -> RegisterEntry:
    spellings = filter(None, (duplicate.name, *duplicate.aliases, duplicate.fide_id))
    both = kept.updated_with(
        RegisterEntry(kept.id, aliases=tuple(spellings), duplicates=duplicate.duplicates)
    )
    national_id = kept.national_id or duplicate.national_id
    return replace(both, national_id=national_id, hidden=kept.hidden or duplicate.hidden)


class StaleCauseKind(StrEnum):
    """Why a published list would now come out differently. `status --json` prints the values."""

    FILE = "file"
    ANSWERS = "answers"
    OPENING_LIST = "opening-list"
    REGISTER = "register"
    DETAILS = "details"  # in the register, but none that a rating rests on
    RULES = "rules"
    SETTING = "setting"
    REPORT = "report"  # it cannot be read, or does not follow from the one before
    REPORT_EDITED = "report-edited"  # a player's details were corrected in the workbook
    EARLIER_LIST = "earlier-list"


@dataclass(frozen=True)
class StaleCause:
    kind: StaleCauseKind
    name: str  # of the file, the setting or the earlier list
    players: tuple[str, ...] = ()  # the IDs whose rows differ
    columns: tuple[str, ...] = ()  # in which they differ
    file_change: str = ""  # of a file: added, changed or removed

    def __str__(self) -> str:
        players = f" ({', '.join(self.players)})" if self.players else ""
        return f"{self.kind}: {self.name}{players}"


@dataclass(frozen=True)
class FolderStatus:
    published_months: list[Month]
    open_months: list[Month]
    stale_months: dict[Month, list[StaleCause]] = field(
        default_factory=dict
    )  # the published lists that are stale
    problems: list[Problem] = field(
        default_factory=list
    )  # what lies in the folder and is not accounted for

    @property
    def next_period(self) -> Month | None:
        """Returns the list to make now, or None until the first month is chosen."""
        if self.open_months:
            return self.open_months[0]
        return self.published_months[-1].next if self.published_months else None

    @property
    def blocking_months(self) -> list[Month]:
        """Returns the changed lists that must be settled before the next is made."""
        harmless = (
            StaleCauseKind.DETAILS,
            StaleCauseKind.REPORT_EDITED,
            StaleCauseKind.EARLIER_LIST,
        )
        causes = self.stale_months.items()
        return [
            month for month, found in causes if any(cause.kind not in harmless for cause in found)
        ]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]

    @property
    def months_by_cause(self) -> dict[StaleCause, list[Month]]:
        found = defaultdict(list)
        for month, causes in self.stale_months.items():
            for cause in causes:
                found[cause].append(month)
        return dict(found)

    def has_cause(self, *kinds: StaleCauseKind) -> bool:
        return any(cause.kind in kinds for cause in self.months_by_cause)
