"""Works out the rows of the register that give one player the details which the officer typed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from processor.jobs.corrections.register import add_or_merge_row, drop_aliases, hide_players
from processor.model.federation import CLEARED_VALUES, RegisterEntry, build_register, is_id
from processor.model.months import Month

LIST_DETAILS = ("name", "birth_year", "sex", "title", "federation", "club", "region")


class PlayerRows:
    """Applies changes to `rows`, which are those of one player and of their former IDs.

    Each change holds from the list `since`, or else from the start.
    """

    def __init__(
        self,
        player: RegisterEntry,
        rows: list[RegisterEntry],
        published: RegisterEntry | None,
        recorded: RegisterEntry | None,
    ) -> None:
        self.player = player  # These are the details that the officer was shown.
        self.rows = rows
        self.published = published  # This is the player as the latest list has them.
        self.recorded = recorded  # The register said this when that list was made.
        self.since: Month | None = None
        self.old_entry = self.entry

    @property
    def entry(self) -> RegisterEntry:
        """Returns what the rows say together."""
        return build_register(self.rows).get(self.player.id, RegisterEntry(self.player.id))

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
        return getattr(self.published, name) if self.published and name in LIST_DETAILS else None

    def _has_value_anyway(self, name: str, value: object) -> bool:
        """Says whether the player has this value without the cells that have just been cleared."""
        if corrections := self.entry.corrections([name]):
            return bool(corrections[name] == value)
        # The latest list's value will do, unless that list itself took it from the register.
        came_from_register = self.recorded and getattr(self.recorded, name)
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
        """Keeps a name that has been in use, since files go on using it.

        If an earlier name is being put back, the name that it replaces was a slip and is not kept.
        """
        old_name = self.player.name
        if new_name in self.old_entry.aliases:
            self._drop_aliases([new_name], applies_to=self._is_overridden)
        elif old_name and self._published_value("name") in (old_name, None):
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
            ids = {self.player.id, *self.old_entry.duplicates, *self.player.duplicates}
            self.rows = [replace(row, hidden=False) if row.id in ids else row for row in self.rows]
