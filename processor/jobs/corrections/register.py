"""Changes to a player's details in the register, and undoing them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from processor.archive.carry_tables import CarriedPlayers
from processor.archive.federation.hidden import read_saved_hidden_ids, save_hidden_ids
from processor.archive.federation.register import parse_register_entry
from processor.archive.federation.register_writing import render_register_file
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import write_missing_records
from processor.jobs.reading import reader_context_for
from processor.loaders.cells.values import UnreadableCell
from processor.model.federation import (
    CLEARED_VALUES,
    PLAYER_DETAILS,
    RegisterEntry,
    build_register,
    is_id,
)
from processor.model.inputs import Players
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.text.digest import short_digest
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically

_LIST_DETAILS = ("name", "birth_year", "sex", "title", "federation", "club", "region")


def save_register(federation: Federation, rows: Iterable[RegisterEntry]) -> bool:
    """Writes the register, and says whether it is different now."""
    folder = federation.folder
    old_rows = federation.register_rows
    new_rows = tuple(row for row in rows if not row.is_empty or row in old_rows)
    if set(new_rows) == set(old_rows):
        return False
    write_missing_records(federation)
    context = reader_context_for(federation.reading_options)
    path, content = render_register_file(folder, new_rows, context)
    write_atomically(path, content)
    # These players are shown on purpose, so they must not be reported as having lost their rows.
    unhidden_ids = federation.hidden_ids - {row.id for row in new_rows if row.hidden}
    save_hidden_ids(folder, read_saved_hidden_ids(folder) - unhidden_ids)
    return True


def restore_hidden_rows(federation: Federation) -> None:
    """Gives the register back the rows that hid players in the last public files."""
    rows = hide_players(list(federation.register_rows), federation.no_longer_hidden_ids())
    save_register(federation, rows)


def add_or_merge_row(rows: Iterable[RegisterEntry], new_row: RegisterEntry) -> list[RegisterEntry]:
    """Adds a row, or adds what it says to the player's row for the same lists."""
    rows = list(rows)
    if all(row.row_key != new_row.row_key for row in rows):
        return [*rows, new_row]
    for index, row in enumerate(rows):
        if row.row_key == new_row.row_key:
            rows[index] = replace(row.updated_with(new_row), hidden=row.hidden or new_row.hidden)
    return rows


def latest_list_players(federation: Federation) -> Players:
    """Returns the players of the latest report, or none if there is no report that can be read."""
    months = federation.folder.published_months()
    report = federation.published_report(months[-1]) if months else None
    return Players.from_table(report.read_table(CarriedPlayers)) if report else Players()


def _parse_form(federation: Federation, player_id: str, cells: Mapping[str, str]) -> RegisterEntry:
    """Reads a form's cells as a row of the register, and refuses any that cannot be read."""
    context = reader_context_for(federation.reading_options)
    row_cells = {**cells, "id": player_id}
    locations = dict.fromkeys(row_cells, NOWHERE)
    try:
        return parse_register_entry(row_cells, locations, context)
    except UnreadableCell:
        raise Refusal(*context.problems) from None


def player_form_values(federation: Federation, player: RegisterEntry) -> dict[str, str]:
    """Returns what the form for a player's details holds when it is opened."""
    register_entry = federation.register.get(player.id, RegisterEntry(player.id))
    rows = [row for row in federation.register_rows if row.id == player.id and not row.duplicates]
    aliases = dict.fromkeys(alias for row in rows for alias in row.aliases if alias != player.name)
    national_ids = [row.national_id for row in rows if row.national_id]
    return {
        **{name: str(getattr(player, name) or "") for name in _LIST_DETAILS},
        "fide_id": register_entry.fide_id,
        "national_id": national_ids[-1] if national_ids else "",
        "aliases": "; ".join(aliases),
        "hidden": "yes" if register_entry.hidden else "",
    }


def edit_player(
    federation: Federation,
    player: RegisterEntry,
    cells: Mapping[str, str],
    since: Month | None = None,
    opened_with: Mapping[str, str] | None = None,
) -> bool:
    """Saves the cells that the officer changed, and says whether there were any.

    They hold from the list `since`, or else from the start. `opened_with` is what the form held at
    first, so that an old page undoes nothing that has been done since.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        if since and any(month >= since for month in federation.folder.published_months()):
            raise refusal("out-of-date")
        old_cells = player_form_values(federation, player) | dict(opened_with or {})
        changed_cells = {name: cell for name, cell in cells.items() if cell != old_cells[name]}
        if changed_cells.get("name") == "":
            raise refusal("cannot-be-blank", column=phrase("column.name"))
        new_values = _parse_form(federation, player.id, changed_cells)

        editor = _PlayerEditor(federation, player, since)
        if "aliases" in changed_cells:
            old_values = _parse_form(federation, player.id, {"aliases": old_cells["aliases"]})
            editor.set_aliases(old_values.aliases, new_values.aliases)
        for name in PLAYER_DETAILS:
            if name in changed_cells:
                editor.set_detail(name, getattr(new_values, name))
        if "hidden" in changed_cells:
            editor.set_hidden(new_values.hidden)
        editor.check_new_ids_are_free()
        return save_register(federation, editor.rows)


class _PlayerEditor:
    """Applies changes to one player's details to `rows`, which is a copy of the register."""

    def __init__(self, federation: Federation, player: RegisterEntry, since: Month | None) -> None:
        self.federation = federation
        self.player = player  # These are the details that the officer was shown.
        self.since = since
        self.rows = list(federation.register_rows)
        self.old_entry = federation.register.get(player.id, RegisterEntry(player.id))
        self.list_players = latest_list_players(federation)
        self.player_on_list = self.list_players.rows(self.list_players.id == player.id)

    def _is_player_row(self, row: RegisterEntry) -> bool:
        """Says whether a row holds this player's details. A merge's row does not count."""
        return row.id == self.player.id and not row.duplicates

    def _is_overridden(self, row: RegisterEntry) -> bool:
        """Says whether a row is the player's, and holds from no earlier than this change."""
        return self._is_player_row(row) and (row.since or 0) >= (self.since or 0)

    def _add_cells(self, **cells: Any) -> None:
        new_row = RegisterEntry(self.player.id, since=self.since, **cells)
        self.rows = add_or_merge_row(self.rows, new_row)

    def _clear_detail(self, name: str, applies_to: Callable[[RegisterEntry], bool]) -> None:
        blank_cell = {name: getattr(RegisterEntry, name)}
        self.rows = [replace(row, **blank_cell) if applies_to(row) else row for row in self.rows]

    def _drop_aliases(
        self, aliases: list[str], applies_to: Callable[[RegisterEntry], bool]
    ) -> None:
        self.rows = [drop_aliases(row, aliases) if applies_to(row) else row for row in self.rows]

    def _published_value(self, name: str) -> object:
        """Returns a detail as the latest list has it, or None if it lacks the detail or player."""
        if len(self.player_on_list) == 0 or name not in _LIST_DETAILS:
            return None
        return getattr(self.player_on_list, name)[0]

    def _has_value_anyway(self, name: str, value: object) -> bool:
        """Says whether the player has this value without the cells that have just been cleared."""
        entry = build_register(self.rows).get(self.player.id, RegisterEntry(self.player.id))
        if corrections := entry.corrections([name]):
            return bool(corrections[name] == value)
        # The latest list's value will do, unless that list itself took it from the register.
        months = self.federation.folder.published_months()
        record = self.federation.month_record(months[-1]) if months else None
        recorded_entry = build_register(record.register).get(self.player.id) if record else None
        came_from_register = recorded_entry and getattr(recorded_entry, name)
        return value == self._published_value(name) and not came_from_register

    def set_detail(self, name: str, value: Any) -> None:
        if not value and name not in CLEARED_VALUES:
            # An ID is the player's or it is not, on every list alike.
            self._clear_detail(name, applies_to=self._is_player_row)
            return
        self._clear_detail(name, applies_to=self._is_overridden)
        if not self._has_value_anyway(name, value):
            self._add_cells(**{name: value or CLEARED_VALUES[name]})
        if name == "name":
            self._keep_old_name_as_alias(value)

    def _keep_old_name_as_alias(self, new_name: str) -> None:
        """Keeps a name that has been on a list, since files go on using it.

        If an earlier name is being put back, the name that it replaces was a slip and is not kept.
        """
        old_name = self.player.name
        if new_name in self.old_entry.aliases:
            self._drop_aliases([new_name], applies_to=self._is_overridden)
        elif old_name and old_name == self._published_value("name"):
            # A semicolon would split the name into two aliases.
            self._add_cells(aliases=(old_name.replace(";", ","),))

    def set_aliases(self, old_aliases: tuple[str, ...], new_aliases: tuple[str, ...]) -> None:
        removed_aliases = [alias for alias in old_aliases if alias not in new_aliases]
        self._drop_aliases(removed_aliases, applies_to=self._is_player_row)
        self._add_cells(aliases=tuple(alias for alias in new_aliases if alias not in old_aliases))
        if self.old_entry.hidden:
            # Nothing says which of the IDs was the hidden one, so they all stay hidden.
            self.rows = hide_players(self.rows, filter(is_id, removed_aliases))

    def set_hidden(self, is_hidden: bool) -> None:
        """Hides or shows the player. This has no date, since it holds for every public file."""
        if is_hidden:
            self.rows = hide_players(self.rows, [self.player.id])
        else:
            ids = {self.player.id, *self.old_entry.duplicates}
            self.rows = [replace(row, hidden=False) if row.id in ids else row for row in self.rows]

    def check_new_ids_are_free(self) -> None:
        """Refuses an added ID that belongs to a player on the latest list or in the register."""
        list_ids = self.list_players.id.tolist()
        names_by_id = dict(zip(list_ids, self.list_players.name.tolist(), strict=True))
        for entry in self.federation.register.values():
            if entry.id != self.player.id:
                name = entry.name or names_by_id.get(entry.id, entry.id)
                names_by_id |= dict.fromkeys([entry.id, *entry.other_ids], name)
        new_entry = build_register(self.rows).get(self.player.id, self.old_entry)
        added_ids = set(new_entry.other_ids) - set(self.old_entry.other_ids)
        for player_id in sorted(added_ids):
            if player_id in names_by_id:
                raise refusal("id-taken", id=player_id, name=names_by_id[player_id])


def drop_aliases(row: RegisterEntry, aliases: Iterable[str]) -> RegisterEntry:
    return replace(row, aliases=tuple(alias for alias in row.aliases if alias not in aliases))


def hide_players(rows: list[RegisterEntry], ids: Iterable[str]) -> list[RegisterEntry]:
    """Returns the rows with these players hidden."""
    for player_id in ids:
        rows = add_or_merge_row(rows, RegisterEntry(player_id, hidden=True))
    return rows


def row_digest(row: RegisterEntry) -> str:
    """Returns a key by which a page can refer to this row, for as long as it says the same."""
    return short_digest(row)


def remove_or_backdate_row(federation: Federation, digest: str, *, from_the_start: bool) -> None:
    """Takes a row of details out of the register, or makes it hold from the start.

    `digest` is the row's `row_digest`. A hidden player stays hidden.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        detail_rows = (row for row in federation.register_rows if not row.duplicates)
        old_row = next((row for row in detail_rows if row_digest(row) == digest), None)
        if not old_row:
            raise refusal("out-of-date")
        other_rows = [row for row in federation.register_rows if row != old_row]
        if from_the_start:
            new_row = replace(old_row, since=None)
        else:
            new_row = RegisterEntry(old_row.id, hidden=old_row.hidden)
        save_register(federation, add_or_merge_row(other_rows, new_row))
