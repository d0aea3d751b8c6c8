"""What is wrong with the input, and where. The wording is in the language files, under `[problem]`."""

import errno
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from processor.model.decisions import Amendment, Question
from processor.model.locations import NOWHERE, Location
from processor.model.months import Month

# More than this many of one kind in one file have one cause, and are told as one.
_TOLD_SINGLY = 8


class Severity(StrEnum):
    ERROR = "error"  # it could put a wrong rating on the list
    WARNING = "warning"  # the officer would want to act on it
    NOTE = "note"  # for the record only


class RemedyKind(StrEnum):
    """What one click can do to a federation's folder."""

    MOVE = "move"  # a file or folder goes to another month
    SET_ASIDE = "set-aside"
    EMPTY_MONTH = "empty-month"  # the month is taken to have had no events
    START_AFTER = "start-after"  # the month's report becomes the opening list
    UNDO = "undo"  # an answer
    KEEP_HIDDEN = "keep-hidden"  # players whom the register no longer hides
    SHOW = "show"


@dataclass(frozen=True)
class Remedy:
    """A way out of a problem that no answer settles."""

    kind: RemedyKind
    path: str = ""  # within the federation's folder
    month: Month | None = None
    key: str = ""  # of an answer


@dataclass(frozen=True)
class Problem:
    severity: Severity
    code: str
    location: Location
    details: dict[str, Any]
    question: Question | None = None
    similar_problems: tuple["Problem", ...] = ()  # of the same kind, told with this one
    is_skipped: bool = False  # an error that --skip-invalid turned into a warning
    amendments: tuple[Amendment, ...] = ()  # which would settle it
    remedies: tuple[Remedy, ...] = ()
    is_persistent: bool = False  # a warning that is told even of a month that stands as published
    period: Month | None = None  # in a run over several months, the one that it arose in

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def can_be_answered(self) -> bool:
        """Says whether a click in the app can settle it."""
        return bool(self.question or self.amendments or self.remedies)


class Refusal(Exception):
    """Work on a file, or on the whole run, cannot go on."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(", ".join(problem.code for problem in problems))
        self.problems = list(problems)


def refusal(code: str, where: Location = NOWHERE, /, **details: Any) -> Refusal:
    return Refusal(Problem(Severity.ERROR, code, where, details))


def write_refusal(error: OSError, target: Path) -> Refusal:
    code = "cannot-write"
    if error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)):
        code = "disk-full"
    elif isinstance(error, PermissionError) or error.errno in (errno.EROFS, errno.EBUSY):
        code = "write-denied"
    return refusal(code, Location(str(target)), cause=error.strerror or error)


def as_refusal(error: Exception) -> Refusal:
    """Whatever went wrong, as something that a face can put into words."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MemoryError):
        return refusal("out-of-memory")
    if isinstance(error, OSError):
        return write_refusal(error, Path(error.filename or ""))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return refusal("program-fault", cause=f"{error!r}, {Path(place.filename).name}:{place.lineno}")


@dataclass
class Problems:
    items: list[Problem] = field(default_factory=list)

    def error(
        self, code: str, where: Location = NOWHERE, ask: Question | None = None, /, **details: Any
    ) -> None:
        self.items.append(Problem(Severity.ERROR, code, where, details, ask))

    def warn(
        self, code: str, where: Location = NOWHERE, ask: Question | None = None, /, **details: Any
    ) -> None:
        self.items.append(Problem(Severity.WARNING, code, where, details, ask))

    def note(self, code: str, where: Location = NOWHERE, /, **details: Any) -> None:
        self.items.append(Problem(Severity.NOTE, code, where, details))

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.items)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.items if problem.is_error]

    def stop_on_errors(self) -> None:
        if self.errors:
            raise Refusal(*self.items)


def condense_problems(problems: Iterable[Problem], keep_questions: bool = False) -> list[Problem]:
    """The gravest first, then by file, with the many of one kind told as one."""
    kinds: dict[tuple[int, str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        kinds[list(Severity).index(problem.severity), problem.location.file, problem.code].append(
            problem
        )
    told: list[Problem] = []
    for _, (first, *others) in sorted(kinds.items(), key=lambda item: item[0]):
        if len(others) < _TOLD_SINGLY or (keep_questions and (first.question or first.remedies)):
            told += [first, *others]
        else:
            told.append(replace(first, similar_problems=tuple(others)))
    return told


def condense_by_severity(problems: Iterable[Problem], severity: Severity) -> list[Problem]:
    return condense_problems(problem for problem in problems if problem.severity is severity)
