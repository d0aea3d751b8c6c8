"""Problems and figures in words, the same for every face."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from processor.model.decisions import Person
from processor.model.federation import StaleCause, StaleCauseKind
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem
from processor.text.language import Language


def problem_message(problem: Problem, say: Language) -> str:
    message = say(f"problem.{problem.code}", **problem.details)
    if (
        problem.is_error
        and not say.in_app
        and problem.question
        and (likeliest := problem.question.suggestion)
    ):
        message += " " + say(
            "common.likeliest",
            answer=replace(problem.question.to_decision(likeliest), name="", event="", opponent=""),
        )
    if problem.similar_problems:
        others = [
            other.details.get("name") or other.location.place for other in problem.similar_problems
        ]
        message += " " + say("common.likewise", count=len(others), places=others)
    return say("common.skipped", message=message) if problem.is_skipped else message


def problem_line(problem: Problem, say: Language) -> str:
    """With its severity, code and place."""
    location = ", ".join(
        part for part in (problem.location.file, say.format_value(problem.location.place)) if part
    )
    label = f"{say(f'severity.{problem.severity}')} [{problem.code}] {location}".rstrip()
    return f"{label}: {problem_message(problem, say)}"


def cause_phrase(cause: StaleCause, names: Mapping[str, str] | None = None) -> Phrase:
    """`names` are the players', by ID, where the caller knows them."""
    if cause.kind is StaleCauseKind.SETTING:
        return phrase(f"cause.setting-{cause.name}")
    if cause.kind is StaleCauseKind.EARLIER_LIST:
        return phrase("cause.earlier-list", month=Month.parse(cause.name))
    players = [Person((names or {}).get(player_id, ""), player_id) for player_id in cause.players]
    key = f"cause.{cause.kind}"
    if cause.kind is StaleCauseKind.REGISTER and cause.columns in ((), ("duplicates",)):
        key = "cause.merge" if cause.columns else "cause.register-unread"
    cells = [phrase(f"register_cell.{cell}") for cell in cause.columns]
    return phrase(
        key,
        name=cause.name,
        players=players,
        cells=cells,
        how=cause.file_change and phrase(f"cause.{cause.file_change}"),
    )


def describe_months(months: Sequence[Month]) -> object:
    """A run of months is told by its two ends."""
    is_a_run = len(months) > 2 and months[-1] - months[0] == len(months) - 1
    return phrase("common.from_to", first=months[0], last=months[-1]) if is_a_run else list(months)
