"""Merging a duplicate into a player, and undoing that."""

from dataclasses import dataclass, replace

from processor.archive.federation.register import rewritten
from processor.jobs.corrections.register import (
    listed_players,
    still_hidden,
    with_row,
    without_aliases,
)
from processor.jobs.federation.answering import own_answers
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_stamp, remake_stale
from processor.jobs.federation.replay import ReplayMode, ReplayResult
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import reading_context
from processor.model.decisions import DecisionKind
from processor.model.federation import (
    FolderStatus,
    RegisterEntry,
    RegisterRows,
    is_id,
)
from processor.model.options import Progress, no_progress
from processor.model.problems import refusal
from processor.resolve.decisions import about_whom
from processor.resolve.identity.register import registered
from processor.text.names import name_key
from processor.writers.atomic import turn_at

_FILLED_IN = ("birth_year", "sex", "club", "region")  # from a duplicate, where the player has none


def _hidden_ids(federation: Federation) -> set[str]:
    players = (player for player in federation.register.values() if player.hidden)
    return {player_id for player in players for player_id in (player.id, *player.duplicates)}


@dataclass(frozen=True)
class RegisterChange:
    """A merge, or the undoing of one. It is written only together with the lists that follow from it."""

    federation: Federation
    rows: RegisterRows
    is_exact: bool = True  # not for a merge under `aliases`, which kept no rows of the duplicate's

    @property
    def _trial(self) -> Federation:
        return replace(self.federation, trial_rows=self.rows)

    def status(self) -> FolderStatus:
        return folder_status(self._trial)

    def shown_again(self) -> list[str]:
        """Returns the IDs that are kept out of public files now, and would not be afterwards."""
        return sorted(_hidden_ids(self.federation) - _hidden_ids(self._trial))

    def newly_hidden(self) -> list[str]:
        return sorted(_hidden_ids(self._trial) - _hidden_ids(self.federation))

    def filled_in(self) -> dict[str, object]:
        """Returns the details that a merge gives the player who stays."""
        added = [row for row in self.rows if row not in self.federation.rows]
        return {name: value for row in added for name, value in row.said(_FILLED_IN).items()}

    def run(self, stamp: str, mode: ReplayMode, progress: Progress = no_progress) -> ReplayResult:
        federation = self.federation
        with turn_at(federation.folder.path):
            check_stamp(federation, stamp)
            path, content = rewritten(
                federation.folder, self.rows, reading_context(federation.given)
            )
            return remake_stale(self._trial.reporting(progress), mode, {path: content})


def merging(
    federation: Federation, kept: RegisterEntry, duplicate: RegisterEntry
) -> RegisterChange:
    """A merge is one more row. Both players' own rows stay as they are, so that it can be undone exactly."""
    following = folder_status(federation).next
    for answer in own_answers(federation, following) if following else []:
        is_theirs = about_whom(answer) in (duplicate.id, name_key(duplicate.name))
        if answer.kind in (DecisionKind.RATING, DecisionKind.K) and is_theirs:
            raise refusal("answer-about-duplicate", name=duplicate.name)
    # The merge holds for the published lists, so it takes no detail that is dated for a later one.
    in_force = federation.register_for(max(federation.folder.reports()))
    everyone = registered(listed_players(federation), in_force).players
    stays, goes = (everyone.rows(everyone.id == player.id) for player in (kept, duplicate))
    if not (len(stays) and len(goes)):
        raise refusal("out-of-date")
    is_renamed = any(
        row.name for row in federation.rows if row.id == kept.id and not row.duplicates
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
    return RegisterChange(federation, tuple(with_row(federation.rows, replace(row, **filled))))


def merges_into(federation: Federation, player_id: str) -> dict[str, str]:
    """Returns the ID and the name of each duplicate that has been merged into this player."""
    found: dict[str, str] = {}
    for row in [row for row in federation.rows if row.id == player_id]:
        found |= dict.fromkeys(row.duplicates, next(iter(row.aliases), ""))
        # Release 2.0 kept a merge under `aliases`, as an ID and then a name.
        for alias, following in zip(row.aliases, (*row.aliases[1:], ""), strict=False):
            if is_id(alias) and not row.duplicates:
                found[alias] = "" if is_id(following) else following
    return found


def unmerging(federation: Federation, player_id: str, duplicate_id: str) -> RegisterChange:
    merges = merges_into(federation, player_id)
    if duplicate_id not in merges:
        raise refusal("out-of-date")
    rows = []
    for row in federation.rows:
        if row.id != player_id:
            rows.append(row)
        elif duplicate_id not in row.duplicates:
            rows.append(
                without_aliases(row, (duplicate_id, merges[duplicate_id]))
                if duplicate_id in row.aliases
                else row
            )
        elif others := tuple(other for other in row.duplicates if other != duplicate_id):
            rows.append(replace(row, duplicates=others))
    was_an_alias = any(
        row.id == player_id and duplicate_id in row.aliases for row in federation.rows
    )
    if was_an_alias and federation.register[player_id].hidden:
        rows = still_hidden(rows, [duplicate_id])
    return RegisterChange(federation, tuple(rows), is_exact=not was_an_alias)
