"""One month of a federation, checked as `check` would. Its files are read again only when they change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from processor.archive.federation.folder import ANSWERS_FILE
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.federation.status import folder_digest
from processor.jobs.month import CheckResult, check_inputs
from processor.jobs.reading import (
    add_decisions_file,
    read_inputs,
    read_saved_decisions,
)
from processor.jobs.trf import FideReports
from processor.model.arrays import NO_ROW, map_distinct
from processor.model.codes import WIN
from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.inputs import CodePageFile, Inputs
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import ListArgument, Options
from processor.model.problems import Problem, condense_problems
from processor.model.report.month import MonthReport
from processor.model.report.preview import (
    CrosstablePreview,
    DecisionPreview,
    EventPreview,
    FilePreview,
    GamePreview,
)
from processor.report.answers import AnswerWording
from processor.report.month import make_report
from processor.report.preview import preview_crosstable, preview_events
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import (
    applies_to_file,
    decision_key,
    pin_to_event,
    pin_to_file,
)
from processor.rules.editions import Rules
from processor.text.digest import short_digest
from processor.text.language import Language
from processor.text.names.folding import folded_words


def _files_digest(
    federation: Federation, period: Month, lists: list[ListArgument], rules: Rules
) -> str:
    """Returns a digest of the month's event files and lists, which are slow to read."""
    files = federation.month_digests(period)
    files.pop(ANSWERS_FILE, None)
    paths = [given.file for given in lists if isinstance(given.file, Path) and given.file.exists()]
    listed = [(path.name, content_digest(path)) for path in paths]
    options = federation.reading_options
    text_options = options.lang, options.encoding, options.federation
    return short_digest((period, text_options, rules.printed_rating, files, listed))


def filter_games(games: list[GamePreview], search: str) -> list[GamePreview]:
    """Returns those whose players' names or IDs have all the words, with or without Turkish letters."""
    words = folded_words(search)

    def fits(game: GamePreview) -> bool:
        labels = " ".join(
            f"{player.name} {player.id}" for player in (game.white, game.black) if player
        )
        return all(word in " ".join(folded_words(labels)) for word in words)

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
    folder_digest: str
    file_names: list[str]  # of the files in its folder
    check_result: CheckResult
    cached_inputs: CachedInputs

    @property
    def errors(self) -> list[Problem]:
        return self.check_result.problems.errors

    @property
    def code_page_files(self) -> dict[str, CodePageFile]:
        return self.cached_inputs.inputs.code_page_files

    def code_page_files_in(self, file_name: str) -> list[CodePageFile]:
        """Returns those in one of the month's files. With no name, it returns those outside them."""
        found = []
        for file in self.code_page_files.values():
            container = self.containing_file(file.name)
            if file_name == (container if container in self.file_names else ""):
                found.append(file)
        return found

    @cached_property
    def questions(self) -> list[Problem]:
        return [
            problem
            for problem in condense_problems(self.errors, keep_questions=True)
            if problem.can_be_answered
        ]

    @cached_property
    def unanswerable_errors(self) -> list[Problem]:
        """The errors that no answer settles."""
        return condense_problems(problem for problem in self.errors if not problem.can_be_answered)

    def preview_decisions(self, answers: Iterable[Decision]) -> list[DecisionPreview]:
        month = self.check_result.month.resolved if self.check_result.month else None
        wording = AnswerWording(self.check_result.job.inputs, month)
        found = []
        for answer in answers:
            key = decision_key(answer)
            games = month.games_by_decision.get(key, []) if month else []
            found.append(DecisionPreview(answer, key, wording.describe(answer, games)))
        return found

    @property
    def decisions(self) -> list[Decision]:
        return self.check_result.job.inputs.decisions

    @property
    def carried_decisions(self) -> list[Decision]:
        """Returns the carried answers that this month used."""
        used = self.check_result.month.resolved.decisions_used if self.check_result.month else []
        return [answer for answer in used if answer.is_carried_over]

    def decisions_about_game(self, game: GamePreview) -> list[Decision]:
        answered = (
            self.check_result.month.resolved.games_by_decision if self.check_result.month else {}
        )
        return [
            answer
            for answer in self.decisions
            if game.row in answered.get(decision_key(answer), [])
        ]

    @cached_property
    def events(self) -> list[EventPreview]:
        return preview_events(self.check_result.month.resolved) if self.check_result.month else []

    def crosstable(self, event: EventPreview) -> CrosstablePreview:
        assert self.check_result.month
        return preview_crosstable(self.check_result.month.resolved, event.number)

    def search_games(self, search: str) -> list[tuple[EventPreview, GamePreview]]:
        """Returns the games, in any event, whose players' names or IDs have all the words searched for."""
        if not (self.check_result.month and (words := folded_words(search))):
            return []
        field = self.check_result.month.resolved.identified
        players = field.players.rows(field.player_by_entry)
        fits = map_distinct(
            players.name + " " + players.id,
            lambda label: words[0] in " ".join(folded_words(label)),
            bool,
        )
        events = (self.events[number] for number in sorted(set(field.entries.event[fits].tolist())))
        return [
            (event, game)
            for event in events
            for game in filter_games(self.crosstable(event).games, search)
        ]

    @cached_property
    def _finder(self) -> GameFinder:
        assert self.check_result.month
        month = self.check_result.month.resolved
        return GameFinder(month.events, month.games, month.identified)

    def blank_decision_for(self, event: EventPreview, game: GamePreview) -> Decision:
        """Returns the cells by which an answer means this game, with White as its player."""
        about = pin_to_event(
            Decision(DecisionKind.RESULT, event=event.address),
            self.check_result.job.inputs.games.events,
        )
        return self._finder.pin_to_game(about, game.row)

    def decisions_for_other_copies(self, answers: Iterable[Decision], file: str) -> list[Decision]:
        """Returns those of a file's answers that are about a game which another file has too, pinned to that one."""
        if not self.check_result.month:
            return []
        month = self.check_result.month.resolved
        games = month.games
        found = []
        for answer in [answer for answer in answers if answer.kind in GAME_DECISIONS]:
            for row in games.duplicate_row[
                month.games_by_decision.get(decision_key(answer), [])
            ].tolist():
                if (
                    row == NO_ROW
                    or self.containing_file(month.events[games.event[row]].location.file) == file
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
                    self._finder.pin_to_game(
                        pin_to_event(about, self.check_result.job.inputs.games.events), row
                    )
                )
        return found

    def containing_file(self, file: str) -> str:
        """Of the folder's files, the zip or mail that it came in, or else itself."""
        return next(
            (name for name in map(str, PurePosixPath(file).parents) if name in self.file_names),
            file,
        )

    @cached_property
    def files(self) -> list[FilePreview]:
        inputs, events, problems = (
            self.check_result.job.inputs,
            defaultdict(list),
            defaultdict(list),
        )
        for event in self.events:
            events[self.containing_file(inputs.games.events[event.number].location.file)].append(
                event
            )
        for problem in condense_problems(self.check_result.problems, keep_questions=True):
            problems[self.containing_file(problem.location.file)].append(problem)
        roles = {own.name: own.role for own in inputs.files}
        left_out = [own for own in inputs.decisions if own.kind is DecisionKind.LEAVE_OUT_EVENT]

        def is_left_out(name: str) -> bool:
            are_all_out = bool(events[name]) and all(event.is_left_out for event in events[name])
            return are_all_out or any(
                applies_to_file(pin_to_file(answer, self.file_names), name) for answer in left_out
            )

        found = [
            FilePreview(name, roles.get(name), events[name], problems[name], is_left_out(name))
            for name in self.file_names
            if name != ANSWERS_FILE
            or any(problem.is_error and not problem.can_be_answered for problem in problems[name])
        ]
        return sorted(found, key=_urgency)

    @cached_property
    def fide_reports(self) -> FideReports:
        job = self.check_result.job
        return FideReports(job.options, job.inputs, rates_as_fide=not job.rules.checksum)

    @cached_property
    def report(self) -> MonthReport | None:
        """None while there are errors."""
        checked = self.check_result
        if checked.month is None or self.errors:
            return None
        return make_report(
            checked.month,
            checked.job.rules,
            checked.problems.items,
            checked.job.inputs.files,
            Language(checked.job.options.lang),
        )


def pin_decisions(
    federation: Federation,
    period: Month,
    answers: Sequence[Decision],
    shelved: CachedInputs | None = None,
) -> list[Decision]:
    """Returns the answers pointing at their files, events and games as the month shows them now."""
    if not any(answer.event for answer in answers):
        return list(answers)
    shelved = read_month(federation, period, shelved)
    answers = [pin_to_event(answer, shelved.inputs.games.events) for answer in answers]
    if any(answer.kind in GAME_DECISIONS and not answer.game for answer in answers):
        return pin_to_games(
            answers, check_federation_month(federation, period, shelved).check_result
        )
    return list(answers)


def pin_to_games(answers: Sequence[Decision], checked: CheckResult) -> list[Decision]:
    if not checked.month:
        return list(answers)
    month = checked.month.resolved
    finder = GameFinder(month.events, month.games, month.identified)
    return list(map(finder.pin_to_game, answers))


def read_month(
    federation: Federation, period: Month, shelved: CachedInputs | None = None
) -> CachedInputs:
    """Reads all but the answers. `shelved` is returned if the files are still the same."""
    lists = federation.lists_before(period)
    rules = federation.rules_for(period)
    options = federation.month_options(period, lists)
    answers = federation.folder.month_dir(period) / ANSWERS_FILE
    code_pages = _code_page_decisions(answers, options)
    stamp = short_digest((_files_digest(federation, period, lists, rules), code_pages))
    if shelved and shelved.stamp == stamp:
        return shelved
    return CachedInputs(stamp, read_inputs(options, rules, [answers], code_pages))


def _code_page_decisions(answers_path: Path, options: Options) -> list[Decision]:
    """These are the only answers that change how the files are read."""
    if not answers_path.is_file():
        return []
    decisions, _ = read_saved_decisions(answers_path, options)
    return [
        replace(decision, location=NOWHERE)
        for decision in decisions
        if decision.kind is DecisionKind.CODE_PAGE
    ]


def check_federation_month(
    federation: Federation, period: Month, shelved: CachedInputs | None = None
) -> CheckedMonth:
    federation = federation.fresh_copy()
    stamp = folder_digest(federation)
    names = list(MonthFolder(federation.folder, period).files())
    shelved = read_month(federation, period, shelved)
    options = federation.month_options(period, [])
    answers = federation.folder.month_dir(period) / ANSWERS_FILE
    inputs = (
        add_decisions_file(shelved.inputs, answers, options)
        if answers.is_file()
        else shelved.inputs
    )
    checked = check_inputs(options, inputs, federation.rules_for(period))
    if checked.month and period >= max(federation.folder.months(), default=period):
        checked.problems.items += federation.register_problems(
            period, checked.month.resolved.identified.players.id
        )
    return CheckedMonth(period, stamp, names, checked, shelved)
