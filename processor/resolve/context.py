"""What every step is given once the period is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from processor.model.decisions import DecisionKind, Question
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState, Options
from processor.model.problems import Problem, Problems, Remedy, Severity
from processor.resolve.decisions import Decisions
from processor.rules.editions import Rules


@dataclass(frozen=True)
class MonthContext:
    period: Month
    options: Options
    rules: Rules
    decisions: Decisions
    problems: Problems

    @cached_property
    def new_list_types(self) -> list[str]:
        """The types of which the federation may have no list yet."""
        decided = (
            own.type
            for own in self.decisions.of_kind(
                DecisionKind.START_LIST, DecisionKind.START_FROM_FILES
            )
        )
        return [*self.options.start_lists, *decided]

    @cached_property
    def types_started_from_files(self) -> list[str]:
        return [own.type for own in self.decisions.of_kind(DecisionKind.START_FROM_FILES)]

    def error_if_open(
        self, code: str, where: Location, ask: Question | None, /, *remedies: Remedy, **details: Any
    ) -> None:
        """Stops an unpublished month of a folder. Elsewhere it is a warning."""
        severity = Severity.ERROR if self.options.state is MonthState.OPEN else Severity.WARNING
        self.problems.items.append(
            Problem(severity, code, where, details, ask, remedies=remedies, is_persistent=True)
        )

    def rating_floor(self, kind: str) -> int:
        return self.rules.edition_for_list(kind, self.period).floor.rating
