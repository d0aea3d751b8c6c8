"""Which changes to the register bear on a published month, and whether they can move a rating."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from processor.archive.federation.folder import REGISTER_FILES
from processor.archive.federation.records import MonthRecord
from processor.archive.statements import read_names_by_id
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import open_report
from processor.model.federation import (
    DISPLAY_DETAILS,
    PLAYER_DETAILS,
    RegisterEntry,
    RegisterRows,
    StaleCause,
    StaleCauseKind,
    build_register,
    rows_in_force,
)
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.privacy import bare_id
from processor.resolve.decisions import is_local_id
from processor.resolve.identity.register import (
    ids_that_names_could_mean,
    introduces_person,
    newcomer_ids,
)
from processor.text.names.folding import name_key

# This stands among the changed columns if a row has made its player known, or no longer does.
_PERSON = "person"


def register_causes(
    federation: Federation, period: Month, record: MonthRecord
) -> Iterator[StaleCause]:
    """Yields one cause for the changes that may affect ratings, and one for the other details."""
    register_paths = federation.folder.register_paths()
    file_name = register_paths[0].name if register_paths else REGISTER_FILES[0]
    try:
        rows = rows_in_force(federation.register_rows, period)
    except Refusal:
        yield StaleCause(StaleCauseKind.REGISTER, file_name)
        return
    if passed_over_ids := _people_passed_over(record, rows):
        yield StaleCause(StaleCauseKind.DETAILS, file_name, passed_over_ids, (_PERSON,))
    if rows == record.register:
        return
    comparison = _Comparison(federation, period, record, rows)
    changes_by_cause: dict[StaleCause, dict[str, set[str]]] = defaultdict(dict)
    for player_id, columns in comparison.changed_columns_by_player().items():
        cause = StaleCause(StaleCauseKind.REGISTER, file_name)
        if columns <= DISPLAY_DETAILS:
            # Where the register has only fallen silent, the public still sees the report's value.
            entry = comparison.new_register.get(player_id)
            is_shown = all(getattr(entry, column, "") for column in columns)
            cause = StaleCause(StaleCauseKind.DETAILS, file_name, is_shown=is_shown)
        changes_by_cause[cause][player_id] = columns
    for cause, columns_by_player in changes_by_cause.items():
        all_columns = sorted(set().union(*columns_by_player.values()))
        yield replace(cause, players=tuple(columns_by_player), columns=tuple(all_columns))


def _people_passed_over(record: MonthRecord, rows: RegisterRows) -> tuple[str, ...]:
    """Returns the people whom an earlier release gave another ID, though they had a row.

    The month was right by that release, so this does not hold up the next list.
    """
    if record.names:
        return ()
    return tuple(
        row.id
        for row in sorted(set(rows).intersection(record.register), key=lambda row: row.id)
        if row.id not in record.known_ids
        and introduces_person(row)
        and not record.known_ids.isdisjoint(newcomer_ids(row))
    )


class _Comparison:
    """Compares the register's rows with those that a month was made with."""

    def __init__(
        self, federation: Federation, period: Month, record: MonthRecord, rows: RegisterRows
    ) -> None:
        self.federation = federation
        self.period = period
        self.record = record
        self.old_register = build_register(record.register)
        self.new_register = build_register(rows)
        self.changed_ids = frozenset(
            player_id
            for player_id in self.old_register.keys() | self.new_register.keys()
            if self.old_register.get(player_id) != self.new_register.get(player_id)
        )

    def changed_columns_by_player(self) -> dict[str, set[str]]:
        """Returns what has changed of the players whom the month knew, or would know now."""
        columns_by_player = {}
        strangers = []
        for player_id in sorted(self.changed_ids):
            old = self.old_register.get(player_id) or RegisterEntry(player_id)
            new = self.new_register.get(player_id) or RegisterEntry(player_id)
            if not self.record.known_ids.isdisjoint([*possible_ids(old), *possible_ids(new)]):
                if columns := self._changed_columns(old, new):
                    columns_by_player[player_id] = columns
            elif old.names != new.names and introduces_person(new):
                strangers.append(new)
        for player_id in sorted(self._ids_meant(strangers)):
            columns_by_player[player_id] = {_PERSON}
        return columns_by_player

    def _ids_meant(self, people: list[RegisterEntry]) -> set[str]:
        """Returns those of these people whom the month's files could mean."""
        known_ids = self.record.known_ids
        if not people:
            return set()
        bare_ids = set(map(bare_id, known_ids))
        ids = {
            person.id
            for person in people
            if bare_id(person.id) in bare_ids or not known_ids.isdisjoint(newcomer_ids(person))
        }
        names = self.record.names
        return ids | ids_that_names_could_mean(people, names) if names else ids

    def _changed_columns(self, old: RegisterEntry, new: RegisterEntry) -> set[str]:
        if set(old.duplicates) != set(new.duplicates):
            return {"duplicates"}  # This also stands for whatever the merge filled in.
        columns = {name for name in PLAYER_DETAILS if getattr(old, name) != getattr(new, name)}
        if set(old.aliases) != set(new.aliases) and not self._is_only_renamed(old, new):
            columns.add("aliases")
        if "name" in columns and (self._was_guest(old, new) or self._loses_sought_name(old, new)):
            columns.add(_PERSON)
        elif "name" in columns and not old.name and new.name == self._published_names.get(new.id):
            columns.remove("name")  # The new row only repeats it, as one that hides may.
        return columns

    def _is_only_renamed(self, old: RegisterEntry, new: RegisterEntry) -> bool:
        """Says whether the one new spelling is the published name, and the new name nobody's."""
        if old.name == new.name:
            return False
        published_name = self._published_names.get(new.id)
        if not published_name or set(new.aliases) != {*old.aliases, published_name}:
            return False
        new_key = name_key(new.name)
        return new_key == name_key(published_name) or new_key not in self._sought_keys

    def _was_guest(self, old: RegisterEntry, new: RegisterEntry) -> bool:
        """Says whether a row makes a player of someone whom the month did not hand on."""
        return not old.name and introduces_person(new) and new.id not in self._published_names

    def _loses_sought_name(self, old: RegisterEntry, new: RegisterEntry) -> bool:
        """Says whether the month may have known the player only by a name that has now gone."""
        lost_keys = set(map(name_key, old.names)) - set(map(name_key, new.names))
        if not introduces_person(old) or lost_keys.isdisjoint(self._sought_keys):
            return False
        previous_record = self.federation.month_record(self.period.previous)
        return not previous_record or old.id not in previous_record.known_ids

    @property
    def _published_names(self) -> dict[str, str]:
        path = self.federation.folder.report_path(self.period)
        return _read_names(path, self.record.report, self.changed_ids)

    @cached_property
    def _sought_keys(self) -> set[str]:
        return set(map(name_key, self.record.names.all)) if self.record.names else set()


@lru_cache(maxsize=256)
def _read_names(path: Path, _digest: str, ids: frozenset[str]) -> dict[str, str]:
    """The digest is only part of the cache's key, so that a replaced report is read again."""
    with suppress(Refusal):
        names_by_id = read_names_by_id(open_report(path, Options()))
        return {player_id: names_by_id[player_id] for player_id in ids & names_by_id.keys()}
    return {}


def possible_ids(player: RegisterEntry) -> list[str]:
    """Returns every ID under which a month may know this player.

    A newcomer with a local ID may also be known under any other of their names.
    """
    ids = [player.id, *player.other_ids]
    if is_local_id(player.id) and not introduces_person(player):
        ids += newcomer_ids(player)
    return ids
