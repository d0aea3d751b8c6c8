"""What is wrong with the input, and where. The wording is in the language files, under `[problem]`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from processor.language import Language, Text, text

# More than this many of one kind in one file have one cause, and are told as one.
_TOLD_SINGLY = 8


@dataclass(frozen=True)
class Where:
    file: str = ""
    place: str | Text = ""
    events: tuple[int, ...] = ()  # leaving these events out removes the problem
    game: int = -1  # and so does leaving this game out


NOWHERE = Where()


@dataclass(frozen=True)
class Problem:
    severity: str
    code: str
    where: Where
    details: dict[str, Any]
    question: dict[str, Any] | None = None  # cells to fill in on the decisions sheet
    others: tuple["Problem", ...] = ()
    skipped: bool = False

    def message(self, say: Language) -> str:
        words = say(f"problem.{self.code}", **self.details)
        if self.others:
            places = [other.details.get("name") or other.where.place for other in self.others]
            words += " " + say("common.likewise", count=len(places), places=places)
        return say("common.skipped", message=words) if self.skipped else words

    def line(self, say: Language) -> str:
        location = ", ".join(part for part in (self.where.file, say.show(self.where.place)) if part)
        heading = f"{say(f'severity.{self.severity}')} [{self.code}]"
        return f"{heading} {location}: {self.message(say)}" if location else f"{heading}: {self.message(say)}"


class Refusal(Exception):
    """Work on a file, or on the whole run, cannot go on."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(", ".join(problem.code for problem in problems))
        self.problems = list(problems)


def refusal(code: str, where: Where = NOWHERE, /, **details: Any) -> Refusal:
    return Refusal(Problem("error", code, where, details))


def at_line(file: str, number: int) -> Where:
    return Where(file, text("common.line", number=number))


@dataclass
class Problems:
    found: list[Problem] = field(default_factory=list)

    def error(self, code: str, where: Where = NOWHERE, ask: dict[str, Any] | None = None, /, **details: Any) -> None:
        self.found.append(Problem("error", code, where, details, ask))

    def warn(self, code: str, where: Where = NOWHERE, ask: dict[str, Any] | None = None, /, **details: Any) -> None:
        self.found.append(Problem("warning", code, where, details, ask))

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.found)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.found if problem.severity == "error"]

    def stop_on_errors(self) -> None:
        if self.errors:
            raise Refusal(*self.found)


def condensed(problems: Iterable[Problem]) -> list[Problem]:
    """Errors first, then by file, with the many of one kind told as one."""
    kinds: dict[tuple[str, str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        kinds[problem.severity, problem.where.file, problem.code].append(problem)
    told: list[Problem] = []
    for _, (first, *others) in sorted(kinds.items(), key=lambda item: item[0]):
        told += [replace(first, others=tuple(others))] if len(others) >= _TOLD_SINGLY else [first, *others]
    return told
