"""The splits that a folder holds, and undoing one.

A split is kept as answers in the months that it bears on, and a row of the register. The reason of
each answer says which split it belongs to.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.decisions import format_decisions_csv
from processor.archive.federation.folder import ANSWERS_FILE
from processor.jobs.corrections.abandoning import back_up_register
from processor.jobs.corrections.register import drop_aliases, hide_players, save_register
from processor.jobs.corrections.rehearsal import rehearse
from processor.jobs.federation.answering import (
    add_decisions,
    load_decisions,
    remove_decisions,
    saved_decisions,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import replay_stale_months
from processor.jobs.federation.status import folder_status
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.decisions import Decision, SplitMark
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from processor.model.options import Progress
from processor.resolve.answers.targets import decision_key
from processor.resolve.decisions import decision_subject
from processor.text.digest import short_digest
from processor.text.names.folding import name_key, strip_title
from processor.writers.atomic import write_atomically

# A split's mark lists what it did to the register, so that undoing it takes back only that.
ADDED_PERSON = "new"
ADDED_NAME = "named"
HID_PERSON = "hidden"


def _overruled_path(federation: Federation, ids: tuple[str, str], period: Month) -> Path:
    return federation.folder.kept_dir / "splits" / f"{period} {short_digest(ids)}.csv"


def _remove_answers(federation: Federation, period: Month, answers: Collection[Decision]) -> None:
    """Removes answers from a month, wherever in its file they now stand."""
    keys = set(map(decision_key, answers))
    saved = [saved for saved in saved_decisions(federation, period) if decision_key(saved) in keys]
    with federation.edit_month(period) as month_folder:
        remove_decisions(federation, month_folder, saved)


def set_aside_answers(
    federation: Federation, period: Month, answers: list[Decision], mark: SplitMark
) -> None:
    """Moves the answers that a split overrules to `kept/`, until it is undone."""
    _remove_answers(federation, period, answers)
    others = [answer for answer in answers if not answer.split or answer.split.ids != mark.ids]
    if others:
        path = _overruled_path(federation, mark.ids, period)
        earlier = load_decisions(path, federation) if path.exists() else []
        write_atomically(path, format_decisions_csv([*earlier, *others]))


@dataclass(frozen=True)
class SavedSplit:
    """All that has been split off from one player to one other person."""

    federation: Federation
    player_id: str
    other_id: str
    answers_by_month: dict[Month, list[Decision]]

    @property
    def _answers(self) -> list[Decision]:
        return [answer for answers in self.answers_by_month.values() for answer in answers]

    @property
    def moved_events(self) -> list[str]:
        moved = (answer for answer in self._answers if answer.split and answer.split.is_moved)
        return list(dict.fromkeys(answer.event for answer in moved))

    def _did(self, deed: str) -> bool:
        return any(answer.split and deed in answer.split.additions for answer in self._answers)

    @property
    def added_person(self) -> bool:
        return self._did(ADDED_PERSON)

    @property
    def hid_person(self) -> bool:
        return self._did(HID_PERSON)

    def undo(self, digest: str, mode: ReplayMode, progress: Progress) -> ReplayResult:
        """Makes the lists again without the split, if the folder still has this digest."""
        return rehearse(self.federation.with_progress(progress), digest, mode, self._undo_in)

    def _undo_in(self, copy: Federation) -> ReplayResult:
        for period, answers in self.answers_by_month.items():
            _remove_answers(copy, period, answers)
        self._restore_overruled(copy)
        back_up_register(copy)
        save_register(copy, self._rows_without_split(copy))
        copy = copy.fresh_copy()
        if not folder_status(copy).stale_months:
            return ReplayResult([], is_published=True)
        return replay_stale_months(copy, ReplayMode.REPLACE)

    def _restore_overruled(self, copy: Federation) -> None:
        for period in copy.folder.months_with_folders():
            path = _overruled_path(copy, (self.player_id, self.other_id), period)
            if not path.exists():
                continue
            # An answer that has been given since is the later word.
            subjects = set(map(decision_subject, saved_decisions(copy, period)))
            answers = load_decisions(path, copy)
            answers = [answer for answer in answers if decision_subject(answer) not in subjects]
            add_decisions(copy, period, answers)
            path.unlink()

    def _rows_without_split(self, copy: Federation) -> list[RegisterEntry]:
        rows = list(map(self._without_additions, copy.register_rows))
        if not self.added_person:
            return rows
        rows = [row for row in rows if row.id != self.other_id]
        # The replaced lists name the person, and notices of corrections are made from those.
        return hide_players(rows, copy.hidden_ids & {self.other_id})

    def _without_additions(self, row: RegisterEntry) -> RegisterEntry:
        is_of_split = row.since in self.answers_by_month and not row.duplicates
        if not is_of_split or row.id not in (self.player_id, self.other_id):
            return row
        keys = {name_key(strip_title(answer.name)) for answer in self._answers}
        row = drop_aliases(row, [alias for alias in row.aliases if name_key(alias) in keys])
        if row.id == self.player_id:
            return row
        name = "" if self._did(ADDED_NAME) else row.name
        return replace(row, name=name, hidden=row.hidden and not self.hid_person)


def find_splits(federation: Federation) -> list[SavedSplit]:
    """Returns the splits that the months' answers hold."""
    answers_by_ids: dict[tuple[str, str], dict[Month, list[Decision]]] = defaultdict(dict)
    for period in federation.folder.months_with_folders():
        path = federation.folder.month_dir(period) / ANSWERS_FILE
        if not path.is_file() or SplitMark.WORD.encode() not in path.read_bytes():
            continue
        for decision in saved_decisions(federation, period):
            if mark := decision.split:
                answers_by_ids[mark.ids].setdefault(period, []).append(decision)
    return [SavedSplit(federation, *ids, answers) for ids, answers in answers_by_ids.items()]
