"""What a federation's folder holds: its settings, its register, and the state of its months."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum
from operator import attrgetter
from typing import Any

from processor.model.months import Month
from processor.model.problems import Problem
from processor.model.report.privacy import bare_id


class BirthDisplay(StrEnum):
    """What the public files say of a player's age."""

    YEAR = "year"
    AGE_GROUP = "age-group"
    NONE = "none"


class FromZero(StrEnum):
    """Whether a federation has no past but its own months, and so counts games from zero."""

    NO = ""  # Releases up to 2.0 knew nothing else.
    AUTO = "auto"  # It does so if it has no opening list.
    YES = "yes"


class ListedPlayers(StrEnum):
    """Whom the public lists show."""

    ALL = "all"
    MEMBERS = "members"


@dataclass(frozen=True)
class Settings:
    """The keys of `federation.toml`. A blank one is not set."""

    name: str = ""
    code: str = ""  # Only this federation's players are published.
    language: str = "en"
    rules: str = ""  # This names a file in the folder, or is FIDE_RULES.
    unlisted: str = ""  # This is the value of an UnlistedPolicy.
    type: str = ""  # Events and lists that state no rating type have this one.
    logo: str = ""  # This names a file in the folder.
    public_birth: str = BirthDisplay.AGE_GROUP.value
    public_players: str = ListedPlayers.ALL.value
    national_ids: str = ""  # This is the value of a NationalIds.
    encoding: str = ""  # Text that is not Unicode is in this code page.
    encoding_language: str = ""  # Code pages are guessed by this language, or else by `language`.
    from_zero: str = FromZero.NO.value
    about: str = ""  # This is plain text for the website's front page.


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
# No rating depends on these details.
DISPLAY_DETAILS = frozenset({"name", "sex", "title", "club", "region", "national_id"})
MEMBER = "yes"
NOT_MEMBER = "no"
# These are the details that can be cleared, each with the value that clears it.
CLEARED_VALUES: dict[str, str | int] = {
    **dict.fromkeys(("sex", "title", "federation", "club", "region"), CLEARED),
    "birth_year": UNKNOWN_YEAR,
}


@dataclass(frozen=True)
class RegisterEntry:
    """What the officer says of one player, in one row of the register or in all their rows.

    A blank field says nothing.
    """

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
    aliases: tuple[str, ...] = ()  # These are the player's earlier spellings and earlier IDs.
    hidden: bool = False
    duplicates: tuple[str, ...] = ()  # These IDs were merged into this one.
    since: Month | None = None  # A row holds from this list on.
    member: str = ""  # This is MEMBER, NOT_MEMBER or blank.

    def corrections(self, details: Iterable[str]) -> dict[str, object]:
        """Returns those of these details that it corrects, with a blank for one that it clears."""
        corrections = self._filled_details(details)
        for detail, value in corrections.items():
            if value == CLEARED_VALUES.get(detail):
                corrections[detail] = getattr(RegisterEntry, detail)  # The default is the blank.
        return corrections

    def _filled_details(self, details: Iterable[str]) -> dict[str, Any]:
        return {detail: value for detail in details if (value := getattr(self, detail))}

    @property
    def other_ids(self) -> list[str]:
        ids = dict.fromkeys([*filter(is_id, self.aliases), self.fide_id, *self.duplicates])
        return [player_id for player_id in ids if player_id and player_id != self.id]

    @property
    def other_names(self) -> list[str]:
        return [alias for alias in self.aliases if not is_id(alias)]

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, *self.other_names) if name]

    @property
    def is_empty(self) -> bool:
        return not (self.hidden or self.member or self.bears_on_reports)

    @property
    def bears_on_reports(self) -> bool:
        """Says whether it tells more than who is hidden and who is a member."""
        return any(_cells_in_reports(self))

    @property
    def gives_only_a_name(self) -> bool:
        plain_entry = RegisterEntry(self.id, self.name, hidden=self.hidden, since=self.since)
        return bool(self.name) and self == plain_entry

    @property
    def row_key(self) -> tuple[object, ...]:
        """Returns a key that no two rows of a register share."""
        return self.id, self.since, self.duplicates

    def updated_with(self, later: "RegisterEntry") -> "RegisterEntry":
        """Returns these details with the later row's filled cells in their place."""
        return replace(
            self,
            **later._filled_details((*PLAYER_DETAILS, "member")),
            aliases=tuple(dict.fromkeys(self.aliases + later.aliases)),
            duplicates=tuple(dict.fromkeys(self.duplicates + later.duplicates)),
        )


_cells_in_reports = attrgetter(*PLAYER_DETAILS, "aliases", "duplicates")


def is_id(alias: str) -> bool:
    """Says whether an alias is an ID and not a name: it has a digit, and no space or comma."""
    return bool(re.fullmatch(r"[^\s,]*\d[^\s,]*", alias))


Register = dict[str, RegisterEntry]  # The key is the player's ID.
RegisterRows = tuple[RegisterEntry, ...]


def _ids_by_bare_form(ids: Set[str]) -> dict[str, str]:
    """Returns the IDs with leading zeros by their bare forms, where that can mean nobody else."""
    padded_ids = [player_id for player_id in ids if player_id.startswith("0")]
    if not padded_ids:
        return {}
    counts = Counter(map(bare_id, ids))
    pairs = ((bare_id(player_id), player_id) for player_id in padded_ids)
    return {bare: player_id for bare, player_id in pairs if counts[bare] == 1}


def restore_zeros(rows: RegisterRows, known_ids: Set[str]) -> RegisterRows:
    """Gives IDs back the leading zeros that Excel dropped, unless the whole ID has a row too."""
    ids_by_bare_form = _ids_by_bare_form(known_ids)
    if not ids_by_bare_form:
        return rows
    row_ids = {row.id for row in rows}

    def restored(player_id: str) -> str:
        return ids_by_bare_form.get(player_id, player_id)

    return tuple(
        replace(
            row,
            id=row.id if restored(row.id) in row_ids else restored(row.id),
            aliases=tuple(map(restored, row.aliases)),
            duplicates=tuple(map(restored, row.duplicates)),
        )
        for row in rows
    )


def rows_in_force(rows: Iterable[RegisterEntry], period: Month) -> RegisterRows:
    """Returns the rows that a list is made with.

    Who is hidden and who is a member changes no report, so that is left out of them.
    """
    return tuple(
        replace(row, hidden=False, member="") if row.hidden or row.member else row
        for row in rows
        if (row.since or period) <= period and row.bears_on_reports
    )


def membership(rows: Iterable[RegisterEntry], period: Month) -> dict[str, str]:
    """Returns MEMBER or NOT_MEMBER by ID, for all who are marked at the time of a list."""
    register = build_register(row for row in rows if (row.since or period) <= period)
    return {
        player_id: entry.member
        for entry in register.values()
        if entry.member
        for player_id in (entry.id, *entry.duplicates)
    }


def build_register(rows: Iterable[RegisterEntry]) -> Register:
    """Puts each player's rows together, and each merged duplicate under the player who stays."""
    register: Register = {}
    # A merge only fills gaps, so every other row outranks it.
    for row in sorted(rows, key=lambda row: (not row.duplicates, row.since or 0)):
        if row.id in register or row.aliases:
            entry = register.get(row.id, RegisterEntry(row.id))
            register[row.id] = replace(entry.updated_with(row), hidden=entry.hidden or row.hidden)
        else:
            register[row.id] = replace(row, since=None) if row.since else row
    for player_id in list(register):
        # A duplicate may bring duplicates of its own, so they are merged one at a time.
        while entry_to_keep := register.get(player_id):
            unmerged_ids = [
                duplicate_id
                for duplicate_id in entry_to_keep.duplicates
                if duplicate_id in register and duplicate_id != player_id
            ]
            if not unmerged_ids:
                break
            register[player_id] = _merge_duplicate(entry_to_keep, register.pop(unmerged_ids[0]))
    return register


def _merge_duplicate(entry: RegisterEntry, duplicate: RegisterEntry) -> RegisterEntry:
    """Returns the entry with the duplicate's names and IDs among its aliases."""
    names_and_ids = (duplicate.name, *duplicate.aliases, duplicate.fide_id)
    aliases = tuple(alias for alias in names_and_ids if alias)
    additions = RegisterEntry(entry.id, aliases=aliases, duplicates=duplicate.duplicates)
    return replace(
        entry.updated_with(additions),
        national_id=entry.national_id or duplicate.national_id,
        hidden=entry.hidden or duplicate.hidden,
        member=entry.member or duplicate.member,
    )


@dataclass(frozen=True)
class SoughtNames:
    """The names by which a month had to find players. Each text has a name on each line."""

    with_namesake: str = ""  # Some listed player has the name.
    without_namesake: str = ""

    @property
    def unlisted(self) -> list[str]:
        return self.without_namesake.split("\n")

    @property
    def all(self) -> list[str]:
        return [*self.with_namesake.split("\n"), *self.unlisted]


class StaleCauseKind(StrEnum):
    """Why a published list would now come out differently. `status --json` prints the values."""

    FILE = "file"
    ANSWERS = "answers"
    OPENING_LIST = "opening-list"
    REGISTER = "register"
    DETAILS = "details"  # Details changed in the register, but none that a rating rests on.
    RULES = "rules"
    SETTING = "setting"
    LESSON = "lesson"  # The name is that of the file on which it was taught.
    REPORT = "report"  # The report cannot be read, or does not follow from the one before.
    REPORT_EDITED = "report-edited"  # A player's details were corrected in the workbook.
    EARLIER_LIST = "earlier-list"


# A list that is stale only for these causes does not hold up the next one.
_HARMLESS_CAUSES = (
    StaleCauseKind.DETAILS,
    StaleCauseKind.REPORT_EDITED,
    StaleCauseKind.EARLIER_LIST,
)


@dataclass(frozen=True)
class StaleCause:
    """One thing that has changed since a list was published."""

    kind: StaleCauseKind
    name: str  # This names the file, the setting or the earlier list.
    players: tuple[str, ...] = ()  # These are the IDs of the players whose rows differ.
    columns: tuple[str, ...] = ()  # Their rows differ in these columns.
    file_change: str = ""  # A file or lesson was "added", "changed" or "removed".
    # The public files show these new details already.
    is_shown: bool = field(default=False, kw_only=True)

    def __str__(self) -> str:
        players = f" ({', '.join(self.players)})" if self.players else ""
        return f"{self.kind}: {self.name}{players}"


@dataclass(frozen=True)
class FolderStatus:
    """The state of a folder's months: which are published, which open, and which stale."""

    published_months: list[Month]
    open_months: list[Month]
    # These published lists would now come out differently.
    stale_months: dict[Month, list[StaleCause]] = field(default_factory=dict)
    # These tell of whatever lies in the folder and is not accounted for.
    problems: list[Problem] = field(default_factory=list)

    @property
    def next_period(self) -> Month | None:
        """Returns the list to make now, or None until the first month is chosen."""
        if self.open_months:
            return self.open_months[0]
        return self.published_months[-1].next if self.published_months else None

    @property
    def blocking_months(self) -> list[Month]:
        """Returns the stale lists that must be settled before the next is made."""
        return [
            month
            for month, causes in self.stale_months.items()
            if any(cause.kind not in _HARMLESS_CAUSES for cause in causes)
        ]

    @property
    def waiting_months(self) -> dict[Month, list[StaleCause]]:
        """Returns the stale lists that the public would see otherwise, once they are made again."""
        return {
            month: causes
            for month, causes in self.stale_months.items()
            if any(not cause.is_shown and not self._follows_shown(cause) for cause in causes)
        }

    def _follows_shown(self, cause: StaleCause) -> bool:
        """Says whether the cause is only that an earlier list has details which are shown."""
        if cause.kind is not StaleCauseKind.EARLIER_LIST:
            return False
        earlier_causes = self.stale_months.get(Month.parse(cause.name) or Month(0))
        return bool(earlier_causes and all(earlier.is_shown for earlier in earlier_causes))

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]

    @property
    def months_by_cause(self) -> dict[StaleCause, list[Month]]:
        months_by_cause = defaultdict(list)
        for month, causes in self.stale_months.items():
            for cause in causes:
                months_by_cause[cause].append(month)
        return dict(months_by_cause)

    def has_cause(self, *kinds: StaleCauseKind) -> bool:
        return any(cause.kind in kinds for cause in self.months_by_cause)
