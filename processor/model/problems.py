"""What is wrong with the input, and where.

The wording is in the language files, under `[problem]`.
"""

import errno
import traceback
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from processor.model.decisions import Amendment, Question
from processor.model.locations import NOWHERE, Location
from processor.model.months import Month
from processor.model.phrase import Phrase
from processor.resources import load_config, setting

# Not every system has EDQUOT.
_DISK_FULL_ERRORS = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
_WRITE_DENIED_ERRORS = (errno.EROFS, errno.EBUSY)


class Severity(StrEnum):
    """How much a problem matters. The gravest comes first."""

    ERROR = "error"  # It could put a wrong rating on the list.
    WARNING = "warning"  # The officer would want to act on it.
    NOTE = "note"  # It is only for the record.


class RemedyKind(StrEnum):
    """What one click can do to a federation's folder."""

    MOVE = "move"  # A file or folder goes to another month.
    SET_ASIDE = "set-aside"  # A file or folder is kept, but no longer read.
    EMPTY_MONTH = "empty-month"  # The month is taken to have had no events.
    MAKE_OPENING_LIST = "start-after"  # The month's report becomes the opening list.
    UNDO = "undo"  # A decision is withdrawn.
    # These are about one player, or else about all whom the register no longer hides.
    KEEP_HIDDEN = "keep-hidden"
    SHOW = "show"


@dataclass(frozen=True)
class Remedy:
    """A way out of a problem that no decision settles."""

    kind: RemedyKind
    path: str = ""  # The path is relative to the federation's folder.
    month: Month | None = None
    key: str = ""  # This is a decision's key, an event's address or a player's ID.


@dataclass(frozen=True)
class Problem:
    """An error, a warning or a note, with whatever the officer can do about it."""

    severity: Severity
    code: str  # This is the key of its message.
    location: Location
    details: dict[str, Any]  # These fill the blanks of its message.
    question: Question | None = None
    similar_problems: tuple["Problem", ...] = ()  # These are reported together with this one.
    is_skipped: bool = False  # It was an error, which --skip-invalid turned into a warning.
    # Making an earlier month again with these decisions would settle it.
    amendments: tuple[Amendment, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    # A persistent warning is reported even for a month that stands as it was published.
    is_persistent: bool = False
    period: Month | None = None  # In a run over several months, it arose in this one.

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def can_be_answered(self) -> bool:
        """Says whether a click in the app can settle it."""
        return bool(self.question or self.amendments or self.remedies)

    @property
    def cause(self) -> Hashable:
        """Returns what problems of one cause share: the code, and the phrases in their blanks.

        So a PDF and an empty file have different causes, though neither has games.
        """
        phrases = (detail for detail in self.details.values() if isinstance(detail, Phrase))
        return self.severity, self.is_skipped, self.code, *(phrase.key for phrase in phrases)

    @property
    def unfolded(self) -> tuple["Problem", ...]:
        """Returns this problem and those that are reported with it, each by itself."""
        return replace(self, similar_problems=()), *self.similar_problems


class Refusal(Exception):
    """Work on a file, or on the whole run, cannot go on."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(", ".join(problem.code for problem in problems))
        self.problems = list(problems)


def refusal(code: str, location: Location = NOWHERE, /, **details: Any) -> Refusal:
    """Returns a refusal with one error, for the caller to raise."""
    return Refusal(Problem(Severity.ERROR, code, location, details))


def refusal_for_write_error(error: OSError, target: Path) -> Refusal:
    """Returns a refusal that says why a file could not be written."""
    code = "cannot-write"
    if error.errno in _DISK_FULL_ERRORS:
        code = "disk-full"
    elif isinstance(error, PermissionError) or error.errno in _WRITE_DENIED_ERRORS:
        code = "write-denied"
    return refusal(code, Location(str(target)), cause=error.strerror or error)


def as_refusal(error: Exception) -> Refusal:
    """Turns any exception into one that the command line or the app can put into words."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MemoryError):
        return refusal("out-of-memory")
    if isinstance(error, OSError):
        return refusal_for_write_error(error, Path(error.filename or ""))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return refusal("program-fault", cause=f"{error!r}, {Path(frame.filename).name}:{frame.lineno}")


@dataclass
class Problems:
    """Collects the problems of a run, in the order in which they are found."""

    items: list[Problem] = field(default_factory=list)

    def error(
        self,
        code: str,
        location: Location = NOWHERE,
        question: Question | None = None,
        /,
        **details: Any,
    ) -> None:
        self.items.append(Problem(Severity.ERROR, code, location, details, question))

    def warn(
        self,
        code: str,
        location: Location = NOWHERE,
        question: Question | None = None,
        /,
        **details: Any,
    ) -> None:
        self.items.append(Problem(Severity.WARNING, code, location, details, question))

    def note(self, code: str, location: Location = NOWHERE, /, **details: Any) -> None:
        self.items.append(Problem(Severity.NOTE, code, location, details))

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.items)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.items if problem.is_error]

    def stop_on_errors(self) -> None:
        """Raises a Refusal with all the problems, if any of them is an error."""
        if self.errors:
            raise Refusal(*self.items)


def condense_problems(problems: Iterable[Problem], keep_questions: bool = False) -> list[Problem]:
    """Sorts problems by severity and then by file, and folds many of one kind into one.

    With `keep_questions`, those that have a question or a remedy are never folded.
    """
    groups: dict[tuple[int, str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        severity_rank = list(Severity).index(problem.severity)
        groups[severity_rank, problem.location.file, problem.code].append(problem)
    condensed_problems: list[Problem] = []
    for key in sorted(groups):
        group = groups[key]
        first = group[0]
        needs_own_answer = keep_questions and (first.question or first.remedies)
        if len(group) <= setting("messages", "singly_in_a_file") or needs_own_answer:
            condensed_problems += group
        else:
            condensed_problems.append(_fold(group))
    return condensed_problems


def _fold(problems: list[Problem]) -> Problem:
    first, *others = (single for problem in problems for single in problem.unfolded)
    return replace(first, similar_problems=tuple(others))


def _split_by(key: Callable[[Problem], Hashable], problems: list[Problem]) -> list[list[Problem]]:
    groups = defaultdict(list)
    for problem in problems:
        groups[key(problem)].append(problem)
    return list(groups.values())


def group_by_cause(problems: Iterable[Problem], keep_questions: bool = False) -> list[Problem]:
    """Condenses problems for reading, and also makes one of a cause that several files have.

    Those with the very same words are always one. A question is never joined to another file's.
    With `keep_questions`, nothing that can be answered is folded at all.
    """
    messages = []
    groupable_problems = []
    for problem in sorted(problems, key=lambda problem: problem.location.file):
        if problem.can_be_answered and (problem.is_error or problem.is_skipped or keep_questions):
            messages.append(problem)
        else:
            groupable_problems.append(problem)
    for group in _split_by(lambda problem: problem.cause, groupable_problems):
        # Each error must be mended by itself, so its own words are worth more room.
        limit = "errors_singly_in_files" if group[0].is_error else "singly_in_files"
        if len({problem.location.file for problem in group}) > setting("messages", limit):
            messages.append(_fold(group))
        else:
            messages += map(_fold, _split_by(lambda problem: repr(problem.details), group))
    return condense_problems(messages, keep_questions)


def condense_by_severity(
    problems: Iterable[Problem], severity: Severity, keep_questions: bool = False
) -> list[Problem]:
    """Returns only the problems of this severity, grouped by cause."""
    problems = (problem for problem in problems if problem.severity is severity)
    return group_by_cause(problems, keep_questions)


def is_for_arbiter(problem: Problem) -> bool:
    """Says whether this is an error or warning of a kind that the file's sender can mend."""
    codes = load_config("arbiter.toml")["codes"]
    return problem.code in codes and problem.severity is not Severity.NOTE
