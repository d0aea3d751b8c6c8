"""The context that every step is given once the period is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from processor.model.decisions import DecisionKind, Question
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState, Options, UnlistedPolicy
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
    unasked_list_types: tuple[str, ...] = ()  # These lists start now, and nobody had to say so.

    @cached_property
    def new_list_types(self) -> list[str]:
        """Returns the rating types for which the federation is allowed to have no list yet."""
        decisions = self.decisions.of_kind(DecisionKind.START_LIST, DecisionKind.START_FROM_FILES)
        decided_types = [decision.type for decision in decisions]
        return [*self.options.start_lists, *decided_types, *self.unasked_list_types]

    @cached_property
    def types_started_from_files(self) -> list[str]:
        """Returns the rating types whose first list takes the ratings that the events print."""
        decisions = self.decisions.of_kind(DecisionKind.START_FROM_FILES)
        may_join = self.options.unlisted in (None, UnlistedPolicy.RATED)
        unasked_types = self.unasked_list_types if may_join else ()
        return [*(decision.type for decision in decisions), *unasked_types]

    def error_if_unpublished(
        self,
        code: str,
        location: Location,
        question: Question | None,
        /,
        *remedies: Remedy,
        **details: Any,
    ) -> None:
        """Reports an error in an unpublished month of a folder, and a warning anywhere else."""
        severity = Severity.ERROR if self.options.state is MonthState.OPEN else Severity.WARNING
        problem = Problem(
            severity, code, location, details, question, remedies=remedies, is_persistent=True
        )
        self.problems.items.append(problem)

    def rating_floor(self, rating_type: str) -> int:
        return self.rules.edition_for_list(rating_type, self.period).floor.rating
