"""Problems and figures in words, the same for every face."""

from dataclasses import replace

from processor.model.problems import Problem
from processor.text.language import Language


def problem_message(problem: Problem, say: Language) -> str:
    message = say(f"problem.{problem.code}", **problem.details)
    if problem.is_error and not say.in_app and problem.question and (likeliest := problem.question.suggestion):
        message += " " + say(
            "common.likeliest", answer=replace(problem.question.answered(likeliest), name="", event="", opponent="")
        )
    if problem.others:
        others = [other.details.get("name") or other.where.place for other in problem.others]
        message += " " + say("common.likewise", count=len(others), places=others)
    return say("common.skipped", message=message) if problem.skipped else message


def problem_line(problem: Problem, say: Language) -> str:
    """With its severity, code and place."""
    location = ", ".join(part for part in (problem.where.file, say.show(problem.where.place)) if part)
    label = f"{say(f'severity.{problem.severity}')} [{problem.code}] {location}".rstrip()
    return f"{label}: {problem_message(problem, say)}"
