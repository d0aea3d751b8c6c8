"""Merging a duplicate into a player, and undoing that."""

from dataclasses import dataclass, replace

from processor.archive.federation.register import render_register_file
from processor.jobs.corrections.register import (
    add_or_merge_row,
    drop_aliases,
    hide_players,
    latest_list_players,
)
from processor.jobs.federation.answering import saved_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_folder_unchanged, replay_stale_months
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import reader_context_for
from processor.model.decisions import DecisionKind
from processor.model.federation import (
    FolderStatus,
    RegisterEntry,
    RegisterRows,
    is_id,
)
from processor.model.options import Progress, no_progress
from processor.model.problems import refusal
from processor.resolve.decisions import decision_player_key
from processor.resolve.identity.register import apply_register
from processor.text.names.folding import name_key
from processor.writers.atomic import folder_lock

_FILLED_IN = ("birth_year", "sex", "club", "region")  # from a duplicate, where the player has none


def _hidden_ids(federation: Federation) -> set[str]:
    players = (player for player in federation.register.values() if player.hidden)
    return {player_id for player in players for player_id in (player.id, *player.duplicates)}


@dataclass(frozen=True)
class RegisterChange:
    """A merge, or the undoing of one. It is written only together with the lists that follow from it."""

    federation: Federation
    rows: RegisterRows
    is_exact_undo: bool = (
        True  # not for a merge under `aliases`, which kept no rows of the duplicate's
    )

    @property
    def _trial(self) -> Federation:
        return replace(self.federation, override_rows=self.rows)

    def preview_status(self) -> FolderStatus:
        return folder_status(self._trial)

    def newly_unhidden_ids(self) -> list[str]:
        """Returns the IDs that are kept out of public files now, and would not be afterwards."""
        return sorted(_hidden_ids(self.federation) - _hidden_ids(self._trial))

    def newly_hidden_ids(self) -> list[str]:
        return sorted(_hidden_ids(self._trial) - _hidden_ids(self.federation))

    def inherited_details(self) -> dict[str, object]:
        """Returns the details that a merge gives the player who stays."""
        added = [row for row in self.rows if row not in self.federation.register_rows]
        return {name: value for row in added for name, value in row.corrections(_FILLED_IN).items()}

    def run(self, stamp: str, mode: ReplayMode, progress: Progress = no_progress) -> ReplayResult:
        federation = self.federation
        with folder_lock(federation.folder.path):
            check_folder_unchanged(federation, stamp)
            path, content = render_register_file(
                federation.folder, self.rows, reader_context_for(federation.reading_options)
            )
            return replay_stale_months(self._trial.with_progress(progress), mode, {path: content})


def plan_merge(
    federation: Federation, kept: RegisterEntry, duplicate: RegisterEntry
) -> RegisterChange:
    """A merge is one more row. Both players' own rows stay as they are, so that it can be undone exactly."""
    following = folder_status(federation).next_period
    for answer in saved_decisions(federation, following) if following else []:
        is_theirs = decision_player_key(answer) in (duplicate.id, name_key(duplicate.name))
        if answer.kind in (DecisionKind.RATING, DecisionKind.K) and is_theirs:
            raise refusal("answer-about-duplicate", name=duplicate.name)
    # The merge holds for the published lists, so it takes no detail that is dated for a later one.
    in_force = federation.register_for(max(federation.folder.report_paths()))
    everyone = apply_register(latest_list_players(federation), in_force).players
    stays, goes = (everyone.rows(everyone.id == player.id) for player in (kept, duplicate))
    if not (len(stays) and len(goes)):
        raise refusal("out-of-date")
    is_renamed = any(
        row.name for row in federation.register_rows if row.id == kept.id and not row.duplicates
    )
    filled = {
        name: getattr(goes, name).tolist()[0] for name in _FILLED_IN if not getattr(stays, name)[0]
    }
    row = RegisterEntry(
        kept.id,
        name="" if is_renamed else stays.name[0],  # for the lists on which the duplicate came first
        aliases=(goes.name[0].replace(";", ","),) if goes.name[0] else (),
        duplicates=(duplicate.id,),
    )
    return RegisterChange(
        federation, tuple(add_or_merge_row(federation.register_rows, replace(row, **filled)))
    )


def merged_duplicates(federation: Federation, player_id: str) -> dict[str, str]:
    """Returns the ID and the name of each duplicate that has been merged into this player."""
    found: dict[str, str] = {}
    for row in [row for row in federation.register_rows if row.id == player_id]:
        found |= dict.fromkeys(row.duplicates, next(iter(row.aliases), ""))
        # Release 2.0 kept a merge under `aliases`, as an ID and then a name.
        for alias, following in zip(row.aliases, (*row.aliases[1:], ""), strict=False):
            if is_id(alias) and not row.duplicates:
                found[alias] = "" if is_id(following) else following
    return found


def plan_unmerge(federation: Federation, player_id: str, duplicate_id: str) -> RegisterChange:
    merges = merged_duplicates(federation, player_id)
    if duplicate_id not in merges:
        raise refusal("out-of-date")
    rows = []
    for row in federation.register_rows:
        if row.id != player_id:
            rows.append(row)
        elif duplicate_id not in row.duplicates:
            rows.append(
                drop_aliases(row, (duplicate_id, merges[duplicate_id]))
                if duplicate_id in row.aliases
                else row
            )
        elif others := tuple(other for other in row.duplicates if other != duplicate_id):
            rows.append(replace(row, duplicates=others))
    was_an_alias = any(
        row.id == player_id and duplicate_id in row.aliases for row in federation.register_rows
    )
    if was_an_alias and federation.register[player_id].hidden:
        rows = hide_players(rows, [duplicate_id])
    return RegisterChange(federation, tuple(rows), is_exact_undo=not was_an_alias)
