"""Puts problems and the causes of stale lists into words, the same for every kind of output."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from processor.model.decisions import Person
from processor.model.federation import FolderStatus, StaleCause, StaleCauseKind
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem
from processor.resources import setting
from processor.text.language import Language, language_texts


def problem_message(problem: Problem, say: Language, section: str = "problem") -> str:
    """Returns a problem's message, with its likeliest answer and the other places that have it."""
    message = say(f"{section}.{problem.code}", **problem.details)
    question = problem.question
    if problem.is_error and not say.in_app and question and question.suggestion:
        decision = question.to_decision(question.suggestion)
        short_decision = replace(decision, name="", event="", opponent="")
        message += " " + say("common.likeliest", answer=short_decision)
    if places := _other_places(problem):
        message += " " + say("common.likewise", count=len(places), places=places)
    if files := _other_files(problem):
        message += " " + say("common.likewise_files", count=len(files), files=files)
    return say("common.skipped", message=message) if problem.is_skipped else message


def _other_places(problem: Problem) -> list[object]:
    """Names the similar problems in the same file, each by its player or event, or by its place."""
    places = []
    for similar in problem.similar_problems:
        if similar.location.file == problem.location.file:
            name = similar.details.get("name")
            tells_apart = name and name != problem.details.get("name")
            places.append(name if tells_apart else similar.location.place or name)
    return [place for place in places if place]


def _other_files(problem: Problem) -> list[str]:
    files = dict.fromkeys(similar.location.file for similar in problem.similar_problems)
    return [file for file in files if file and file != problem.location.file]


def is_abridged(problem: Problem, say: Language) -> bool:
    """Says whether the message leaves anything out: names, or what differs in similar problems."""
    lists = [detail for detail in problem.details.values() if isinstance(detail, list | tuple)]
    lists += [_other_places(problem), _other_files(problem)]
    if any(len(items) > say.max_names for items in lists):
        return True
    return any(
        repr(similar.details) != repr(problem.details)
        or (similar.location.place and similar.location.file != problem.location.file)
        for similar in problem.similar_problems
    )


def officer_message(problem: Problem, say: Language) -> str:
    """Returns a problem's message for the app, with a hint on what to click."""
    message = problem_message(problem, say)
    hint_key = f"app_hint.{problem.code}"
    return f"{message} {say(hint_key)}" if hint_key in language_texts(say.code) else message


def arbiter_message(problem: Problem, say: Language) -> str:
    """Returns a problem's message for the one who sent the file."""
    is_reworded = f"arbiter_problem.{problem.code}" in language_texts(say.code)
    return problem_message(problem, say, "arbiter_problem" if is_reworded else "problem")


def problem_line(problem: Problem, say: Language) -> str:
    """Returns a problem's message, headed by its severity, code and location."""
    place = say.format_value(problem.location.place)
    location = ", ".join(part for part in (problem.location.file, place) if part)
    severity = say(f"severity.{problem.severity}")
    label = f"{severity} [{problem.code}] {location}".rstrip()
    return f"{label}: {problem_message(problem, say)}"


@dataclass(frozen=True)
class _FolderCause(StaleCause):
    """Many files of one folder were added, changed or removed."""

    file_count: int = 0


def grouped_stale_causes(status: FolderStatus) -> list[tuple[StaleCause, list[Month]]]:
    """Returns why lists are stale, and which. One folder's many files are one cause."""
    groups = defaultdict(list)
    for cause, months in status.months_by_cause.items():
        folder, _, _ = cause.name.partition("/")
        is_file = cause.kind is StaleCauseKind.FILE
        groups[replace(cause, name=folder) if is_file else cause, tuple(months)].append(cause)
    causes_and_months = []
    for (whole, shared_months), causes in groups.items():
        if len(causes) > setting("messages", "singly_in_files"):
            causes = [_FolderCause(whole.kind, whole.name, (), (), whole.file_change, len(causes))]
        causes_and_months += [(cause, list(shared_months)) for cause in causes]
    return causes_and_months


def cause_phrase(cause: StaleCause, names: Mapping[str, str] | None = None) -> Phrase:
    """Says why a list is stale. `names` has the players' names by ID, if the caller knows them."""
    if isinstance(cause, _FolderCause):
        how = phrase(f"cause.{cause.file_change}")
        return phrase("cause.files", count=cause.file_count, name=cause.name, how=how)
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
