"""Puts problems and the causes of stale lists into words, the same for every kind of output."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from processor.model.decisions import Person
from processor.model.federation import StaleCause, StaleCauseKind
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem
from processor.text.language import Language


def problem_message(problem: Problem, say: Language) -> str:
    """Returns a problem's message, with its likeliest answer and the other places that have it."""
    message = say(f"problem.{problem.code}", **problem.details)
    question = problem.question
    if problem.is_error and not say.in_app and question and question.suggestion:
        decision = question.to_decision(question.suggestion)
        short_decision = replace(decision, name="", event="", opponent="")
        message += " " + say("common.likeliest", answer=short_decision)
    if problem.similar_problems:
        places = [
            similar.details.get("name") or similar.location.place
            for similar in problem.similar_problems
        ]
        message += " " + say("common.likewise", count=len(places), places=places)
    return say("common.skipped", message=message) if problem.is_skipped else message


def problem_line(problem: Problem, say: Language) -> str:
    """Returns a problem's message, headed by its severity, code and location."""
    place = say.format_value(problem.location.place)
    location = ", ".join(part for part in (problem.location.file, place) if part)
    severity = say(f"severity.{problem.severity}")
    label = f"{severity} [{problem.code}] {location}".rstrip()
    return f"{label}: {problem_message(problem, say)}"


def cause_phrase(cause: StaleCause, names: Mapping[str, str] | None = None) -> Phrase:
    """Says why a list is stale. `names` has the players' names by ID, if the caller knows them."""
    if cause.kind is StaleCauseKind.SETTING:
        return phrase(f"cause.setting-{cause.name}")
    if cause.kind is StaleCauseKind.EARLIER_LIST:
        return phrase("cause.earlier-list", month=Month.parse(cause.name))
    if cause.kind is StaleCauseKind.REGISTER and not cause.columns:
        key = "cause.register-unread"
    elif cause.kind is StaleCauseKind.REGISTER and cause.columns == ("duplicates",):
        key = "cause.merge"
    else:
        key = f"cause.{cause.kind}"
    names = names or {}
    return phrase(
        key,
        name=cause.name,
        players=[Person(names.get(player_id, ""), player_id) for player_id in cause.players],
        cells=[phrase(f"register_cell.{column}") for column in cause.columns],
        how=phrase(f"cause.{cause.file_change}") if cause.file_change else "",
    )


def describe_months(months: Sequence[Month]) -> object:
    """Returns the months as a message's detail. A run of three or more is told by its two ends."""
    is_a_run = len(months) > 2 and months[-1] - months[0] == len(months) - 1
    return phrase("common.from_to", first=months[0], last=months[-1]) if is_a_run else list(months)
