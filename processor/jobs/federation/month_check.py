"""One month of a federation, checked as `check` would. Its files are read again only when they change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from processor.archive.federation.folder import ANSWERS
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.federation.status import folder_stamp
from processor.jobs.month import CheckResult, check_inputs
from processor.jobs.reading import read_inputs, reading_context, with_decisions
from processor.jobs.trf import FideReports
from processor.model.arrays import NOBODY, mapped
from processor.model.codes import WIN
from processor.model.decisions import ABOUT_A_GAME, Decision, DecisionKind
from processor.model.inputs import Inputs
from processor.model.months import Month
from processor.model.options import ListArgument
from processor.model.problems import Problem, condensed
from processor.model.report.month import MonthReport
from processor.model.report.preview import (
    AnswerPreview,
    CrosstablePreview,
    EventPreview,
    FilePreview,
    GamePreview,
)
from processor.report.answers import AnswerWording
from processor.report.month import make_report
from processor.report.preview import crosstable_read, events_read
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import (
    answer_key,
    names_file,
    pinned_to_event,
    with_exact_file,
)
from processor.rules.editions import Rules
from processor.text.digest import digest
from processor.text.names import words_of


def _files_digest(
    federation: Federation, period: Month, lists: list[ListArgument], rules: Rules
) -> str:
    """Returns a digest of the month's event files and lists, which are slow to read."""
    files = federation.month_digests(period)
    files.pop(ANSWERS, None)
    paths = [given.file for given in lists if isinstance(given.file, Path) and given.file.exists()]
    listed = [(path.name, content_digest(path)) for path in paths]
    return digest((period, federation.given.lang, rules.printed_rating, files, listed))


def games_matching(games: list[GamePreview], search: str) -> list[GamePreview]:
    """Returns those whose players' names or IDs have all the words, with or without Turkish letters."""
    words = words_of(search)

    def fits(game: GamePreview) -> bool:
        labels = " ".join(
            f"{player.name} {player.id}" for player in (game.white, game.black) if player
        )
        return all(word in " ".join(words_of(labels)) for word in words)

    return list(filter(fits, games)) if words else games


def _urgency(file: FilePreview) -> tuple[bool, bool]:
    """Files to be mended come first, and then those with questions."""
    errors = [problem for problem in file.problems if problem.is_error]
    return all(problem.can_be_answered for problem in errors), not errors


@dataclass(frozen=True)
class CachedInputs:
    """A month's files as they were read."""

    stamp: str
    inputs: Inputs


@dataclass(frozen=True)
class CheckedMonth:
    period: Month
    stamp: str
    names: list[str]  # of the files in its folder
    checked: CheckResult
    shelved: CachedInputs

    @property
    def errors(self) -> list[Problem]:
        return self.checked.problems.errors

    @cached_property
    def questions(self) -> list[Problem]:
        return [
            problem
            for problem in condensed(self.errors, each_question=True)
            if problem.can_be_answered
        ]

    @cached_property
    def faults(self) -> list[Problem]:
        """The errors that no answer settles."""
        return condensed(problem for problem in self.errors if not problem.can_be_answered)

    def worded(self, answers: Iterable[Decision]) -> list[AnswerPreview]:
        month = self.checked.month.resolved if self.checked.month else None
        wording = AnswerWording(self.checked.job.inputs, month)
        found = []
        for answer in answers:
            key = answer_key(answer)
            games = month.answered_games.get(key, []) if month else []
            found.append(AnswerPreview(answer, key, wording.sentence(answer, games)))
        return found

    @property
    def answers(self) -> list[Decision]:
        return self.checked.job.inputs.decisions

    @property
    def earlier_answers(self) -> list[Decision]:
        """Returns the carried answers that this month used."""
        used = self.checked.month.resolved.decisions_used if self.checked.month else []
        return [answer for answer in used if answer.carried_over]

    def answers_about(self, game: GamePreview) -> list[Decision]:
        answered = self.checked.month.resolved.answered_games if self.checked.month else {}
        return [
            answer for answer in self.answers if game.row in answered.get(answer_key(answer), [])
        ]

    @cached_property
    def events(self) -> list[EventPreview]:
        return events_read(self.checked.month.resolved) if self.checked.month else []

    def crosstable(self, event: EventPreview) -> CrosstablePreview:
        assert self.checked.month
        return crosstable_read(self.checked.month.resolved, event.number)

    def games_of(self, search: str) -> list[tuple[EventPreview, GamePreview]]:
        """Returns the games, in any event, whose players' names or IDs have all the words searched for."""
        if not (self.checked.month and (words := words_of(search))):
            return []
        field = self.checked.month.resolved.field
        players = field.players.rows(field.of_entry)
        fits = mapped(
            players.name + " " + players.id,
            lambda label: words[0] in " ".join(words_of(label)),
            bool,
        )
        events = (self.events[number] for number in sorted(set(field.entries.event[fits].tolist())))
        return [
            (event, game)
            for event in events
            for game in games_matching(self.crosstable(event).games, search)
        ]

    @cached_property
    def _finder(self) -> GameFinder:
        assert self.checked.month
        month = self.checked.month.resolved
        return GameFinder(month.events, month.games, month.field)

    def answer_about(self, event: EventPreview, game: GamePreview) -> Decision:
        """Returns the cells by which an answer means this game, with White as its player."""
        about = pinned_to_event(
            Decision(DecisionKind.RESULT, event=event.address), self.checked.job.inputs.games.events
        )
        return self._finder.pinned(about, game.row)

    def for_other_copies(self, answers: Iterable[Decision], file: str) -> list[Decision]:
        """Returns those of a file's answers that are about a game which another file has too, pinned to that one."""
        if not self.checked.month:
            return []
        month = self.checked.month.resolved
        games = month.games
        found = []
        for answer in [answer for answer in answers if answer.kind in ABOUT_A_GAME]:
            for row in games.copy[month.answered_games.get(answer_key(answer), [])].tolist():
                if (
                    row == NOBODY
                    or self.file_holding(month.events[games.event[row]].where.file) == file
                ):
                    continue
                value = (
                    f"{games.white_score[row] / WIN:g}"
                    if answer.kind is DecisionKind.RESULT
                    else ""
                )
                address = month.events[games.event[row]].address
                about = Decision(answer.kind, event=address, value=value, reason=answer.reason)
                found.append(
                    self._finder.pinned(
                        pinned_to_event(about, self.checked.job.inputs.games.events), row
                    )
                )
        return found

    def file_holding(self, file: str) -> str:
        """Of the folder's files, the zip or mail that it came in, or else itself."""
        return next(
            (name for name in map(str, PurePosixPath(file).parents) if name in self.names), file
        )

    @cached_property
    def files(self) -> list[FilePreview]:
        inputs, events, problems = self.checked.job.inputs, defaultdict(list), defaultdict(list)
        for event in self.events:
            events[self.file_holding(inputs.games.events[event.number].where.file)].append(event)
        for problem in condensed(self.checked.problems, each_question=True):
            problems[self.file_holding(problem.where.file)].append(problem)
        roles = {own.name: own.role for own in inputs.files}
        left_out = [own for own in inputs.decisions if own.kind is DecisionKind.LEAVE_OUT_EVENT]

        def is_left_out(name: str) -> bool:
            are_all_out = bool(events[name]) and all(event.left_out for event in events[name])
            return are_all_out or any(
                names_file(with_exact_file(answer, self.names), name) for answer in left_out
            )

        found = [
            FilePreview(name, roles.get(name), events[name], problems[name], is_left_out(name))
            for name in self.names
            if name != ANSWERS
            or any(problem.is_error and not problem.can_be_answered for problem in problems[name])
        ]
        return sorted(found, key=_urgency)

    @cached_property
    def for_fide(self) -> FideReports:
        job = self.checked.job
        return FideReports(job.options, job.inputs, rates_as_fide=not job.rules.checksum)

    @cached_property
    def report(self) -> MonthReport | None:
        """None while there are errors."""
        checked = self.checked
        if checked.month is None or self.errors:
            return None
        return make_report(
            checked.month, checked.job.rules, checked.problems.found, checked.job.inputs.files
        )


def pinned_answers(
    federation: Federation,
    period: Month,
    answers: Sequence[Decision],
    shelved: CachedInputs | None = None,
) -> list[Decision]:
    """Returns the answers pointing at their files, events and games as the month shows them now."""
    if not any(answer.event for answer in answers):
        return list(answers)
    shelved = read_month(federation, period, shelved)
    answers = [pinned_to_event(answer, shelved.inputs.games.events) for answer in answers]
    if any(answer.kind in ABOUT_A_GAME and not answer.game for answer in answers):
        return pinned_to_games(answers, work_month(federation, period, shelved).checked)
    return list(answers)


def pinned_to_games(answers: Sequence[Decision], checked: CheckResult) -> list[Decision]:
    if not checked.month:
        return list(answers)
    month = checked.month.resolved
    finder = GameFinder(month.events, month.games, month.field)
    return list(map(finder.pinned, answers))


def read_month(
    federation: Federation, period: Month, shelved: CachedInputs | None = None
) -> CachedInputs:
    """Reads all but the answers. `shelved` is returned if the files are still the same."""
    lists = federation.lists_before(period)
    rules = federation.rules_for(period)
    stamp = _files_digest(federation, period, lists, rules)
    if shelved and shelved.stamp == stamp:
        return shelved
    options = federation.month_options(period, lists)
    answers = federation.folder.events(period) / ANSWERS
    return CachedInputs(stamp, read_inputs(options, reading_context(options), rules, [answers]))


def work_month(
    federation: Federation, period: Month, shelved: CachedInputs | None = None
) -> CheckedMonth:
    federation = federation.reopened()
    stamp = folder_stamp(federation)
    names = list(MonthFolder(federation.folder, period).files())
    shelved = read_month(federation, period, shelved)
    options = federation.month_options(period, [])
    answers = federation.folder.events(period) / ANSWERS
    inputs = (
        with_decisions(shelved.inputs, answers, options) if answers.is_file() else shelved.inputs
    )
    checked = check_inputs(options, inputs, federation.rules_for(period))
    if checked.month and period >= max(federation.folder.months(), default=period):
        checked.problems.found += federation.register_problems(
            period, checked.month.resolved.field.players.id
        )
    return CheckedMonth(period, stamp, names, checked, shelved)
