"""A month's files as cards: one for each file, zip, mail or folder that lies in its folder."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePosixPath

from processor.archive.federation.folder import ANSWERS_FILE
from processor.loaders.containers.discovery import without_copy_number
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import FileRole, Inputs
from processor.model.problems import Problem, Severity, group_by_cause, is_for_arbiter
from processor.model.report.preview import EventPreview, FilePreview
from processor.resolve.answers.targets import applies_to_file, decision_key, pin_to_file
from processor.resources import setting

_LEAVE_OUT_KINDS = (DecisionKind.LEAVE_OUT_FILE, DecisionKind.LEAVE_OUT_EVENT)


class MemberState(StrEnum):
    """What became of a member. The values end keys of the language files."""

    LEFT_OUT = "left_out"
    FAULTY = "faulty"
    USED = "used"  # An event was read from it.
    LIST = "list"
    DECISIONS = "decisions"
    UNREAD = "unread"  # It gave no games, and has a warning.
    OTHER = "other"


@dataclass(frozen=True)
class Member:
    """One file in a zip, mail or folder."""

    name: str  # This begins with the card's name.
    state: MemberState
    is_on_disk: bool
    left_out_by: Decision | None

    @property
    def short_name(self) -> str:
        return self.name.partition("/")[2]

    @property
    def decision_key(self) -> str:
        return decision_key(self.left_out_by) if self.left_out_by else ""

    @property
    def needs_a_look(self) -> bool:
        return self.state in (MemberState.LEFT_OUT, MemberState.FAULTY, MemberState.UNREAD)


@dataclass(frozen=True)
class FileCard(FilePreview):
    """A card. Its `problems` are all that it has, each by itself."""

    is_folder: bool = False
    members: list[Member] = field(default_factory=list)
    # These are its errors and warnings by cause, without questions and what many cards share.
    messages: list[Problem] = field(default_factory=list)
    has_shared_messages: bool = False
    arbiter_messages: list[Problem] = field(default_factory=list)
    is_typed: bool = False  # It was typed in the app, and can be opened there again.
    namesake: str = ""  # This is the folder `a`, if the card is the folder `a (2)`.

    @property
    def needs_mending(self) -> bool:
        """Says whether there is an error that no answer settles."""
        return any(problem.is_error and not problem.can_be_answered for problem in self.problems)

    @property
    def question_count(self) -> int:
        return sum(map(_is_question, self.problems))

    @property
    def members_shown_unasked(self) -> list[Member]:
        most = setting("messages", "members_on_card")
        if len(self.members) <= most:
            return self.members
        return [member for member in self.members if member.needs_a_look][:most]


def card_name(file: str) -> str:
    """Returns the name of the card that a file is, or is a member of."""
    return file.partition("/")[0]


def _is_question(problem: Problem) -> bool:
    return problem.is_error and problem.can_be_answered


def _is_message(problem: Problem) -> bool:
    return problem.severity is not Severity.NOTE and not _is_question(problem)


def _identity(problem: Problem) -> object:
    return problem.cause, problem.location, repr(problem.details)


def _by_card(problems: Iterable[Problem]) -> dict[str, list[Problem]]:
    problems_by_card = defaultdict(list)
    for problem in problems:
        problems_by_card[card_name(problem.location.file)].append(problem)
    return problems_by_card


class CardMaker:
    """Deals a month's events and problems out to its cards."""

    def __init__(
        self,
        file_names: list[str],
        inputs: Inputs,
        events: list[EventPreview],
        problems: list[Problem],
    ) -> None:
        self._disk_files = set(file_names)
        self._card_names = list(dict.fromkeys(map(card_name, file_names)))
        self._folders = set(self._card_names) - self._disk_files
        self._problems_by_card = _by_card(problems)
        self._role_by_file = {file.name: file.role for file in inputs.files}
        self._used_files = {file for event in inputs.games.events for file in event.origin.files}
        self._typed_files = {
            event.location.file for event in inputs.games.events if event.origin.is_typed
        }
        self._events_by_card = defaultdict(list)
        for event in events:
            file = inputs.games.events[event.number].location.file
            self._events_by_card[card_name(file)].append(event)
        all_files = self._disk_files | inputs.event_files
        self._members_by_card = defaultdict(list)
        for file in sorted(all_files):
            if "/" in file:
                self._members_by_card[card_name(file)].append(file)
        # A zip in a folder is shown by its members.
        self._unpacked_files = {
            str(parent) for file in all_files for parent in PurePosixPath(file).parents
        }
        self._leave_out_decisions = [
            pin_to_file(decision, all_files)
            for decision in inputs.decisions
            if decision.kind in _LEAVE_OUT_KINDS
        ]
        self.shared_messages = self._find_shared_messages()
        self._shared_places = {
            _identity(problem) for message in self.shared_messages for problem in message.unfolded
        }

    def _find_shared_messages(self) -> list[Problem]:
        """Returns the messages that so many cards have that they are shown once, above them."""
        problems = [
            problem
            for name in self._card_names
            for problem in self._problems_by_card[name]
            if _is_message(problem)
        ]
        return [
            message
            for message in group_by_cause(problems)
            if len(_by_card(message.unfolded)) > setting("messages", "singly_in_files")
        ]

    def cards(self) -> list[FileCard]:
        """Returns the most urgent first. `answers.csv` is among them only if it must be mended."""
        cards = [self._make_card(name) for name in self._card_names]
        cards = [card for card in cards if card.name != ANSWERS_FILE or card.needs_mending]
        return sorted(cards, key=lambda card: (not card.needs_mending, not card.question_count))

    def _make_card(self, name: str) -> FileCard:
        events = self._events_by_card[name]
        problems = self._problems_by_card[name]
        messages = list(filter(_is_message, problems))
        own_messages = [
            problem for problem in messages if _identity(problem) not in self._shared_places
        ]
        is_folder = name in self._folders
        namesake = without_copy_number(name)
        has_namesake = is_folder and namesake != name and namesake in self._folders
        are_events_left_out = bool(events) and all(event.is_left_out for event in events)
        is_left_out_whole = self._left_out_by(name) is not None
        members = self._make_members(name, problems)
        are_members_left_out = bool(members) and all(member.left_out_by for member in members)
        return FileCard(
            name,
            FileRole.EVENTS if is_folder else self._role_by_file.get(name),
            events,
            problems,
            is_left_out=are_events_left_out or is_left_out_whole or are_members_left_out,
            is_folder=is_folder,
            members=members,
            messages=group_by_cause(own_messages),
            has_shared_messages=len(own_messages) < len(messages),
            arbiter_messages=group_by_cause(filter(self._is_for_arbiter, problems)),
            is_typed=name in self._typed_files,
            namesake=namesake if has_namesake else "",
        )

    def _is_for_arbiter(self, problem: Problem) -> bool:
        """Says no for the officer's own lists and answers, whose faults have the same codes."""
        path = PurePosixPath(problem.location.file)
        roles = (self._role_by_file.get(str(file)) for file in (path, *path.parents))
        return is_for_arbiter(problem) and FileRole.EVENTS in roles

    def _left_out_by(self, file: str) -> Decision | None:
        fitting = (item for item in self._leave_out_decisions if applies_to_file(item, file))
        return next(fitting, None)

    def _make_members(self, name: str, problems: list[Problem]) -> list[Member]:
        messages = list(filter(_is_message, problems))
        faulty_files = {problem.location.file for problem in messages if problem.is_error}
        warned_files = {problem.location.file for problem in messages}
        members = []
        for file in self._members_by_card[name]:
            if file in self._unpacked_files:
                continue
            decision = self._left_out_by(file)
            role = self._role_by_file.get(file)
            if decision:
                state = MemberState.LEFT_OUT
            elif file in faulty_files:
                state = MemberState.FAULTY
            elif file in self._used_files:
                state = MemberState.USED
            elif role in (FileRole.LIST, FileRole.DECISIONS):
                state = MemberState(role)
            else:
                state = MemberState.UNREAD if file in warned_files else MemberState.OTHER
            members.append(Member(file, state, file in self._disk_files, decision))
        return members
