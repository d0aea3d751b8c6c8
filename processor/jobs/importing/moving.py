"""Moves one event to the month that rates it, even if it shares its file with others."""

from pathlib import Path

from processor.archive.federation.arrivals import Arrival
from processor.archive.federation.month_folder import MonthFolder, files_in, unused_path
from processor.jobs.federation.answering import (
    add_decisions,
    decisions_about_file,
    remove_decisions,
    rename_file_in_decision,
    restore_file_decisions,
)
from processor.jobs.federation.editing import move_file, remove_file
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.jobs.month_view.checked_month import CheckedMonth
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import WrittenEvent
from processor.model.months import Month
from processor.model.problems import refusal
from processor.resolve.answers.targets import (
    applies_to_event_named,
    event_addresses,
    event_labels,
    lies_in,
)
from processor.resolve.decisions import decision_subject
from processor.text.language import Language
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock


def find_better_months(federation: Federation, month: CheckedMonth) -> dict[int, Month]:
    """Returns the list that follows each event's last day, by event, where that is another one."""
    rated_month = month.check_result.month
    months_by_event = {
        event.number: Month.from_date(event.end).next
        for event in (rated_month.resolved.events if rated_month else ())
        if event.end
        and not (event.is_left_out or event.decisions.belongs_here)
        and not month.events[event.number].repeated_games
    }
    # No list can come before the one that follows the opening list.
    first = min(federation.folder.months(), default=month.period)
    return {
        number: better_month
        for number, better_month in months_by_event.items()
        if better_month != month.period
        and (better_month >= first or not federation.opening_lists())
    }


def move_event(federation: Federation, period: Month, address: str, new_period: Month) -> None:
    """Moves an event with its answers. A file that other events stay in is copied, not moved."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        month = check_federation_month(federation, period)
        events = month.check_result.job.inputs.games.events
        addresses = event_addresses(events)
        if address not in addresses or new_period == period:
            raise refusal("out-of-date")
        number = addresses.index(address)
        main_part = month.movable_part(number)
        other_files = [file for file in events[number].origin.files if not lies_in(file, main_part)]
        for name in month.file_names:
            if any(lies_in(file, name) for file in other_files):
                move_file(federation, period, name, new_period)
        if sum(lies_in(event.location.file, main_part) for event in events) == 1:
            move_file(federation, period, main_part, new_period)
        else:
            _SharedFile(federation, period, main_part, events).move(number, new_period)


class _SharedFile:
    """A workbook, zip or mail of a month that holds several events."""

    def __init__(
        self, federation: Federation, period: Month, name: str, events: list[WrittenEvent]
    ) -> None:
        self.federation = federation
        self.period = period
        self.name = name
        self.events = events
        self.addresses = event_addresses(events)
        self.decisions = decisions_about_file(federation, period, name)
        reason = Language(federation.options.lang)("reason.other-list")
        self.exclusions = {
            number: Decision(
                DecisionKind.OTHER_LIST, event=label, file=event.location.file, reason=reason
            )
            for number, (event, label) in enumerate(zip(events, event_labels(events), strict=True))
            if lies_in(event.location.file, name)
        }

    def _decisions_about(self, number: int) -> list[Decision]:
        event = self.events[number]
        return [
            decision
            for decision in self.decisions
            if applies_to_event_named(decision, event.name, event.origin, self.addresses[number])
        ]

    def move(self, number: int, new_period: Month) -> None:
        federation = self.federation
        others = self.exclusions.keys() - {number}
        own_decisions = self._decisions_about(number)
        shared_decisions = [item for other in others for item in self._decisions_about(other)]
        reading_kinds = (DecisionKind.CODE_PAGE, DecisionKind.LEAVE_OUT_FILE)
        decisions = [
            *own_decisions,
            *(item for item in self.decisions if item.kind in reading_kinds),
        ]
        with (
            federation.edit_month(self.period) as origin,
            federation.edit_month(new_period) as target,
        ):
            path = self._readmit(origin, target, number)
            if not path:
                path = unused_path(target.path, Path(self.name).name)
                _as_arrival(origin.path / self.name).write(path)
                decisions += [self.exclusions[other] for other in sorted(others)]
            restore_file_decisions(federation, target, decisions, self.name, path)
            remove_decisions(
                federation, origin, [item for item in own_decisions if item not in shared_decisions]
            )
            add_decisions(federation, self.period, [self.exclusions[number]])
            if all(map(self._is_for_other_list, others)):
                remove_file(federation, self.period, self.name)

    def _is_for_other_list(self, number: int) -> bool:
        return any(item.kind is DecisionKind.OTHER_LIST for item in self._decisions_about(number))

    def _readmit(self, origin: MonthFolder, target: MonthFolder, number: int) -> Path | None:
        """Lets the month rate the event from a copy of the file that it has, and returns that."""
        content = _as_arrival(origin.path / self.name)
        exclusion = self.exclusions[number]
        for name, path in target.files_and_folders().items():
            if not content.is_same_as(path):
                continue
            renamed = rename_file_in_decision(exclusion, self.name, name)
            for decision in decisions_about_file(self.federation, target.period, name):
                if decision_subject(decision) == decision_subject(renamed):
                    remove_decisions(self.federation, target, [decision])
                    return path
        return None


def _as_arrival(path: Path) -> Arrival:
    if path.is_file():
        return Arrival(path.name, path.read_bytes())
    return Arrival(path.name, {name: file.read_bytes() for name, file in files_in(path).items()})
