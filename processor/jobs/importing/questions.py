"""The questions of all the open months, for one sitting."""

from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import NamedTuple

from processor.archive.federation.folder import ANSWERS_FILE
from processor.jobs.drafts.months import make_drafts, unsettled_months
from processor.jobs.drafts.reading import events_digest, lists_digest
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import read_saved_decisions
from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind, Question
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Severity, condense_problems
from processor.resolve.answers.targets import decision_key, file_of_address
from processor.resources import setting
from processor.text.answers import decision_phrase, id_phrase
from processor.text.digest import short_digest

# The table of events shows what these say.
_KINDS_IN_TABLE = (DecisionKind.TYPE, DecisionKind.OTHER_LIST, DecisionKind.BY_MONTH)

AnswersByKey = dict[tuple[Month, str], Decision]


class GivenAnswer(NamedTuple):
    period: Month
    key: str
    sentence: Phrase
    is_new: bool  # It was given after the months were last checked.


@dataclass(frozen=True)
class Sitting:
    """What was open when the months were last checked.

    Checking them all takes a while, so it is not done again after each answer.
    """

    basis_digest: str  # This covers all that the months rest on, but for their answers.
    periods: list[Month]
    errors: list[Problem]  # Each has its period, unless it is about all the months.
    answers: AnswersByKey = field(default_factory=dict)
    names_by_id: dict[str, str] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)

    def open_errors(self, answers: AnswersByKey) -> list[Problem]:
        """Returns the errors that none of the answers since the check seems to settle."""
        new_answers = [
            (period, decision)
            for (period, key), decision in answers.items()
            if (period, key) not in self.answers
        ]

        def is_answered(error: Problem) -> bool:
            amended_periods = {amendment.period for amendment in error.amendments}
            return any(
                period in amended_periods
                or (period == error.period and _is_answer_to(decision, error.question))
                for period, decision in new_answers
            )

        return list(filterfalse(is_answered, self.errors))

    def is_outdated(self, federation: Federation, answers: AnswersByKey) -> bool:
        """Says whether to check again, since all is answered or something else has changed."""
        if self.basis_digest != _basis_digest(federation):
            return True
        if answers.keys() == self.answers.keys():
            return False
        has_questions = any(error.question for error in self.open_errors(answers))
        return not has_questions or not self.answers.keys() <= answers.keys()

    def describe_answers(self, answers: AnswersByKey) -> list[GivenAnswer]:
        """Returns the answers to questions, with those of this sitting first."""

        def name_player(player_id: str) -> Phrase:
            name = self.names_by_id.get(player_id)
            return (
                phrase("answer.named_id", name=name, id=player_id) if name else id_phrase(player_id)
            )

        given_answers = [
            GivenAnswer(*key, decision_phrase(decision, name_player), key not in self.answers)
            for key, decision in answers.items()
            if decision.kind not in _KINDS_IN_TABLE
        ]
        return sorted(given_answers, key=lambda answer: not answer.is_new)


def _is_answer_to(decision: Decision, question: Question | None) -> bool:
    if not question or decision.kind not in (*question.choices, *IDENTITY_DECISIONS):
        return False
    is_same_event = decision.event == question.event or (
        bool(decision.file) and decision.file == file_of_address(question.event)
    )
    is_same_row = (decision.name, decision.number) == (question.name, question.number)
    return is_same_event and is_same_row and decision.type == question.type


def saved_answers(federation: Federation, periods: list[Month]) -> AnswersByKey:
    answers: AnswersByKey = {}
    for period in periods:
        path = federation.folder.month_dir(period) / ANSWERS_FILE
        if path.is_file():
            decisions, _ = read_saved_decisions(path, federation.reading_options)
            answers |= {(period, decision_key(decision)): decision for decision in decisions}
    return answers


def _basis_digest(federation: Federation) -> str:
    periods = unsettled_months(federation)
    return short_digest(
        (
            [lists_digest(federation.lists_before(period)) for period in periods[:1]],
            [events_digest(federation, period) for period in periods],
            [federation.rules_for(period).checksum for period in periods],
            federation.rating_settings,
            federation.register_rows,
            folder_status(federation).errors,
        )
    )


def check_open_months(federation: Federation) -> Sitting:
    """Checks every month that is to be made, each against a draft of the list before it."""
    federation = federation.fresh_copy()
    basis_digest = _basis_digest(federation)
    periods = unsettled_months(federation)
    answers = saved_answers(federation, periods)
    # A folder with a mistyped year would mean decades of drafts.
    if folder_errors := folder_status(federation).errors:
        return Sitting(basis_digest, periods, folder_errors, answers)
    drafts = make_drafts(federation)
    errors = [
        error for draft in drafts for error in condense_problems(draft.errors, keep_questions=True)
    ]
    names_by_id = {key: name for draft in drafts for key, name in draft.names_by_id.items()}
    for error in errors:
        candidates = error.question.candidates if error.question else ()
        names_by_id |= {candidate.id: candidate.name for candidate in candidates}
    warnings = [
        replace(warning, period=draft.period) for draft in drafts for warning in draft.warnings
    ]
    errors = _ask_once_about_unlisted(errors)
    return Sitting(basis_digest, periods, errors, answers, names_by_id, warnings)


def _ask_once_about_unlisted(errors: list[Problem]) -> list[Problem]:
    """Over years, many rated players are on no list yet. One setting answers for them all."""
    unlisted_errors = [error for error in errors if error.code == "unlisted"]
    if len(unlisted_errors) <= setting("import", "singly_unlisted"):
        return errors
    names = list(dict.fromkeys(error.details["name"] for error in unlisted_errors))
    details = {"count": len(names), "names": names[: setting("messages", "names_in_app")]}
    question = Problem(Severity.ERROR, "many-unlisted", NOWHERE, details)
    return [question, *(error for error in errors if error.code != "unlisted")]
