"""A new check never locks an officer out of a month that an earlier release published."""

from dataclasses import replace

from processor.model.options import MonthState
from processor.model.problems import Problems, Severity

# Release 2.0 accepted what these object to. After any of them the month can still be rated.
_NEW_ERROR_CODES = frozenset(
    {
        "game-in-one-view",
        "list-without-names",
        "list-without-ratings",
        "not-a-person",
        "numbered-names",
        "pgn-open-comment",
        "register-two-players",
        "results-differ",
        "same-name-and-date",
        "same-pattern",
        "teams-among-players",
    }
)


def soften_new_checks(problems: Problems, state: MonthState) -> None:
    """Turns those errors into warnings, if the month's files are as they were published."""
    if state is MonthState.PUBLISHED:
        problems.items = [
            replace(problem, severity=Severity.WARNING, is_persistent=True)
            if problem.is_error and problem.code in _NEW_ERROR_CODES
            else problem
            for problem in problems
        ]
