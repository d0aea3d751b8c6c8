"""Tells who is hidden, from the register and from the note of who was hidden last time."""

from collections.abc import Callable
from functools import cached_property

from processor.archive.federation.folder import FederationFolder
from processor.archive.privacy.hidden import SavedHidden, read_saved_hidden
from processor.model.federation import Register
from processor.model.report.privacy import bare_id


class HiddenIds:
    """An ID is the same with or without its leading zeros, since Excel drops them."""

    def __init__(
        self,
        folder: FederationFolder,
        register: Register,
        ids_of_hiding_rows: set[str],
        read_shown_ids: Callable[[], set[str]],
    ) -> None:
        self._folder = folder
        self._register = register
        self._bare_ids_of_rows = set(map(bare_id, ids_of_hiding_rows))
        # This reads the register again, and so is called only if the answer matters.
        self._read_shown_ids = read_shown_ids

    @cached_property
    def bare_shown_ids(self) -> set[str]:
        return set(map(bare_id, self._read_shown_ids()))

    def is_said_to_be_shown(self, player_id: str) -> bool:
        return bare_id(player_id) in self.bare_shown_ids

    def _saved_ids(self) -> list[str]:
        return sorted((read_saved_hidden(self._folder) or SavedHidden()).names_by_id)

    def lost_ids(self) -> list[str]:
        """Returns the IDs that were hidden in the last public files, and whose rows are lost."""
        return [
            player_id
            for player_id in self._saved_ids()
            if bare_id(player_id) not in self._bare_ids_of_rows
            and not self.is_said_to_be_shown(player_id)
        ]

    def has_new_ids(self) -> bool:
        """Says whether the register hides someone whom the last public files did not."""
        return not self._bare_ids_of_rows <= set(map(bare_id, self._saved_ids()))

    @cached_property
    def all_ids(self) -> set[str]:
        """Returns every ID that the register gives a hidden player, and those of any lost rows."""
        ids = set(self.lost_ids())
        bare_ids = set(map(bare_id, ids))
        for entry in self._register.values():
            entry_ids = [entry.id, *entry.other_ids]
            if entry.hidden or not bare_ids.isdisjoint(map(bare_id, entry_ids)):
                ids.update(entry_ids)
        return ids

    @cached_property
    def _bare_ids(self) -> set[str]:
        return set(map(bare_id, self.all_ids))

    def has_any(self, *player_ids: str) -> bool:
        return not self._bare_ids.isdisjoint(map(bare_id, player_ids))
