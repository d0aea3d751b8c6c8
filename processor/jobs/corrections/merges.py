"""Merging a duplicate into a player, and undoing that."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from processor.archive.federation.register_writing import render_register_file
from processor.jobs.corrections.register import add_or_merge_row, drop_aliases, hide_players
from processor.jobs.federation.answering import saved_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_folder_unchanged, replay_stale_months
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import reader_context_for
from processor.jobs.register.people import published_people
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.decisions import DecisionKind
from processor.model.federation import (
    PLAYER_DETAILS,
    FolderStatus,
    RegisterEntry,
    RegisterRows,
    is_id,
)
from processor.model.options import Progress, no_progress
from processor.model.problems import refusal
from processor.resolve.decisions import decision_player_key
from processor.text.names.folding import name_key
from processor.writers.atomic import folder_lock, write_atomically

# A player takes these details from a duplicate, where they have none of their own.
_INHERITED_DETAILS = ("birth_year", "sex", "club", "region")


def _hidden_ids(federation: Federation) -> set[str]:
    """Returns the IDs of the hidden players, and of the duplicates merged into them."""
    players = (player for player in federation.register.values() if player.hidden)
    return {player_id for player in players for player_id in (player.id, *player.duplicates)}


@dataclass(frozen=True)
class RegisterChange:
    """A merge, or the undoing of one. It is written only with the lists that follow from it."""

    federation: Federation
    rows: RegisterRows  # This is the whole register after the change.
    # Undoing a merge under `aliases` is not exact, since it kept none of the duplicate's rows.
    is_exact_undo: bool = True

    @property
    def _changed_federation(self) -> Federation:
        return replace(self.federation, override_rows=self.rows)

    def preview_status(self) -> FolderStatus:
        """Returns the status that the folder would have with the changed register."""
        return folder_status(self._changed_federation)

    def newly_unhidden_ids(self) -> list[str]:
        """Returns the IDs that are kept out of public files now, and would not be afterwards."""
        return sorted(_hidden_ids(self.federation) - _hidden_ids(self._changed_federation))

    def newly_hidden_ids(self) -> list[str]:
        """Returns the IDs that may be in public files now, and would be kept out afterwards."""
        return sorted(_hidden_ids(self._changed_federation) - _hidden_ids(self.federation))

    def inherited_details(self) -> dict[str, object]:
        """Returns the details that a merge gives the player who stays."""
        details: dict[str, object] = {}
        for row in self.rows:
            if row not in self.federation.register_rows:
                details |= row.corrections(_INHERITED_DETAILS)
        return details

    def run(self, digest: str, mode: ReplayMode, progress: Progress = no_progress) -> ReplayResult:
        """Makes the lists again with the changed register, if the folder still has this digest."""
        federation = self.federation
        with folder_lock(federation.folder.path):
            check_folder_unchanged(federation, digest)
            context = reader_context_for(federation.reading_options)
            path, content = render_register_file(federation.folder, self.rows, context)
            if not federation.folder.published_months():
                if mode is not ReplayMode.DRY_RUN:
                    write_atomically(path, content)
                return ReplayResult([], is_published=False)
            changed_federation = self._changed_federation.with_progress(progress)
            return replay_stale_months(changed_federation, mode, extra_files={path: content})


def plan_merge(
    federation: Federation, player: RegisterEntry, duplicate: RegisterEntry
) -> RegisterChange:
    """Returns the change that merges a duplicate into the player who stays.

    A merge is one more row. Both players' own rows stay as they are, so that it can be undone
    exactly.
    """
    _check_no_rating_decision(federation, duplicate)
    player_details = _details_as_published(federation, player)
    duplicate_details = _details_as_published(federation, duplicate)
    has_registered_name = any(
        row.name for row in federation.register_rows if row.id == player.id and not row.duplicates
    )
    inherited_details = {
        name: getattr(duplicate_details, name)
        for name in _INHERITED_DETAILS
        if not getattr(player_details, name)
    }
    duplicate_name = duplicate_details.name
    merge_row = RegisterEntry(
        player.id,
        # The name is needed for the lists on which the duplicate came first.
        name="" if has_registered_name else player_details.name,
        # A semicolon would split the name into two aliases.
        aliases=(duplicate_name.replace(";", ","),) if duplicate_name else (),
        duplicates=(duplicate.id,),
        **inherited_details,
    )
    return RegisterChange(federation, tuple(add_or_merge_row(federation.register_rows, merge_row)))


def _details_as_published(federation: Federation, person: RegisterEntry) -> RegisterEntry:
    """Returns the person with the latest list's details, if it has them.

    A merge holds for the published lists, so it takes no detail that is dated for a later one.
    """
    listed = published_people(federation).details_by_id.get(person.id)
    if not listed:
        return person
    register = federation.register_for(federation.folder.published_months()[-1])
    entry = register.get(person.id, RegisterEntry(person.id))
    corrections: dict[str, Any] = entry.corrections(PLAYER_DETAILS)
    return replace(listed, **corrections)


def _check_no_rating_decision(federation: Federation, duplicate: RegisterEntry) -> None:
    """Refuses a merge while the next list has a decision that sets the duplicate's rating or K."""
    next_period = folder_status(federation).next_period
    if not next_period:
        return
    duplicate_keys = (duplicate.id, name_key(duplicate.name))
    for decision in saved_decisions(federation, next_period):
        is_about_duplicate = decision_player_key(decision) in duplicate_keys
        if decision.kind in (DecisionKind.RATING, DecisionKind.K) and is_about_duplicate:
            raise refusal("answer-about-duplicate", name=duplicate.name)


def merged_duplicates(federation: Federation, player_id: str) -> dict[str, str]:
    """Returns the ID and the name of each duplicate that has been merged into this player."""
    names_by_id: dict[str, str] = {}
    for row in federation.register_rows:
        if row.id != player_id:
            continue
        if row.duplicates:
            name = row.aliases[0] if row.aliases else ""
            names_by_id |= dict.fromkeys(row.duplicates, name)
            continue
        # A register from release 2.0 has a merge under `aliases`, as an ID and then a name.
        for alias, next_alias in pairwise((*row.aliases, "")):
            if is_id(alias):
                names_by_id[alias] = "" if is_id(next_alias) else next_alias
    return names_by_id


def plan_unmerge(federation: Federation, player_id: str, duplicate_id: str) -> RegisterChange:
    """Returns the change that makes a merged duplicate a separate player again."""
    names_by_id = merged_duplicates(federation, player_id)
    if duplicate_id not in names_by_id:
        raise refusal("out-of-date")
    rows = []
    for row in federation.register_rows:
        if row.id != player_id:
            rows.append(row)
        elif duplicate_id in row.duplicates:
            # The merge's row goes, unless it merges other duplicates too.
            other_ids = tuple(other_id for other_id in row.duplicates if other_id != duplicate_id)
            if other_ids:
                rows.append(replace(row, duplicates=other_ids))
        elif duplicate_id in row.aliases:
            rows.append(drop_aliases(row, (duplicate_id, names_by_id[duplicate_id])))
        else:
            rows.append(row)
    was_alias = any(
        row.id == player_id and duplicate_id in row.aliases for row in federation.register_rows
    )
    if was_alias and federation.register[player_id].hidden:
        rows = hide_players(rows, [duplicate_id])
    return RegisterChange(federation, tuple(rows), is_exact_undo=not was_alias)
