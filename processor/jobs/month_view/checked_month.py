"""A checked month, with the views of it that the app's pages show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from processor.jobs.month import CheckResult
from processor.jobs.month_view.cards import CardMaker, FileCard, card_name
from processor.jobs.trf import FideReports
from processor.model.arrays import NO_ROW, map_distinct
from processor.model.codes import WIN
from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.inputs import CodePageFile, Inputs
from processor.model.months import Month
from processor.model.problems import Problem, condense_problems, group_by_cause
from processor.model.report.month import MonthReport
from processor.model.report.preview import (
    CrosstablePreview,
    DecisionPreview,
    EventPreview,
    GamePreview,
)
from processor.model.resolved import ResolvedMonth
from processor.report.answers import AnswerWording
from processor.report.month import make_report
from processor.report.preview import preview_crosstable, preview_events
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import (
    decision_key,
    lies_in,
    pin_to_event,
)
from processor.text.language import Language
from processor.text.names.folding import folded_words


def _matches_word(label: str, word: str) -> bool:
    return word in " ".join(folded_words(label))


def filter_games(games: list[GamePreview], search: str) -> list[GamePreview]:
    """Returns the games whose players' names or IDs have all the words searched for.

    The words may be written with or without Turkish letters.
    """
    words = folded_words(search)
    if not words:
        return games

    def has_all_words(game: GamePreview) -> bool:
        players = [player for player in (game.white, game.black) if player]
        label = " ".join(f"{player.name} {player.id}" for player in players)
        return all(_matches_word(label, word) for word in words)

    return [game for game in games if has_all_words(game)]


@dataclass(frozen=True)
class CheckedMonth:
    """The result of checking a month, with the views of it that the app's pages show."""

    period: Month
    folder_digest: str
    file_names: list[str]  # These are the files in the month's folder.
    check_result: CheckResult

    @property
    def _resolved(self) -> ResolvedMonth | None:
        """Returns the resolved month, or None if the check stopped before there was one."""
        month = self.check_result.month
        return month.resolved if month else None

    @property
    def _inputs(self) -> Inputs:
        return self.check_result.job.inputs

    @property
    def errors(self) -> list[Problem]:
        return self.check_result.problems.errors

    @property
    def code_page_files(self) -> dict[str, CodePageFile]:
        return self._inputs.code_page_files

    def code_page_files_in(self, file_name: str) -> list[CodePageFile]:
        """Returns the files in a code page that one of the month's files is or contains.

        With a blank name, it returns those that are outside the month's files.
        """
        files = self.code_page_files.values()
        return [file for file in files if self.containing_file(file.name) == file_name]

    @cached_property
    def questions(self) -> list[Problem]:
        """Returns the errors that an answer settles."""
        errors = condense_problems(self.errors, keep_questions=True)
        return [problem for problem in errors if problem.can_be_answered]

    @cached_property
    def unanswerable_errors(self) -> list[Problem]:
        """Returns the errors that no answer settles."""
        return group_by_cause(problem for problem in self.errors if not problem.can_be_answered)

    def _game_rows(self, key: str) -> list[int]:
        """Returns the rows of the games that the decision with this key was applied to."""
        return self._resolved.games_by_decision.get(key, []) if self._resolved else []

    def preview_decisions(self, decisions: Iterable[Decision]) -> list[DecisionPreview]:
        wording = AnswerWording(self._inputs, self._resolved)
        previews = []
        for decision in decisions:
            key = decision_key(decision)
            description = wording.describe(decision, self._game_rows(key))
            previews.append(DecisionPreview(decision, key, description))
        return previews

    @property
    def decisions(self) -> list[Decision]:
        return self._inputs.decisions

    @property
    def carried_decisions(self) -> list[Decision]:
        """Returns the decisions from earlier months that this month used."""
        if not self._resolved:
            return []
        return [decision for decision in self._resolved.decisions_used if decision.is_carried_over]

    def decisions_about_game(self, game: GamePreview) -> list[Decision]:
        return [
            decision
            for decision in self.decisions
            if game.row in self._game_rows(decision_key(decision))
        ]

    @cached_property
    def events(self) -> list[EventPreview]:
        return preview_events(self._resolved) if self._resolved else []

    def crosstable(self, event: EventPreview) -> CrosstablePreview:
        assert self._resolved
        return preview_crosstable(self._resolved, event.number)

    def search_games(self, search: str) -> list[tuple[EventPreview, GamePreview]]:
        """Returns the games, in any event, whose players' names or IDs have all the words."""
        words = folded_words(search)
        if not self._resolved or not words:
            return []
        # A crosstable is built only for the events in which some player has the first word.
        identified = self._resolved.identified
        players = identified.players.rows(identified.player_by_entry)
        has_first_word = map_distinct(
            players.name + " " + players.id, lambda label: _matches_word(label, words[0]), bool
        )
        event_numbers = sorted(set(identified.entries.event[has_first_word].tolist()))
        events = [self.events[number] for number in event_numbers]
        return [
            (event, game)
            for event in events
            for game in filter_games(self.crosstable(event).games, search)
        ]

    @cached_property
    def _game_finder(self) -> GameFinder:
        month = self._resolved
        assert month
        return GameFinder(month.events, month.games, month.identified)

    def _pin_to_row(self, decision: Decision, game_row: int) -> Decision:
        """Points a decision that names an event at one of that event's games."""
        event_decision = pin_to_event(decision, self._inputs.games.events)
        return self._game_finder.pin_to_game(event_decision, game_row)

    def blank_decision_for(self, event: EventPreview, game: GamePreview) -> Decision:
        """Returns a decision with only the cells that name this game, and White as its player."""
        return self._pin_to_row(Decision(DecisionKind.RESULT, event=event.address), game.row)

    def decisions_for_other_copies(
        self, decisions: Iterable[Decision], file_name: str
    ) -> list[Decision]:
        """Returns a file's decisions about games that another file has too, pinned to that file."""
        month = self._resolved
        if not month:
            return []
        games = month.games
        new_decisions = []
        for decision in decisions:
            if decision.kind not in GAME_DECISIONS:
                continue
            game_rows = self._game_rows(decision_key(decision))
            if decision.adds_game:
                new_decisions += self._add_to_other_copy(decision, game_rows, file_name)
                continue
            for copy_row in games.duplicate_row[game_rows].tolist():
                if copy_row == NO_ROW:
                    continue
                event = month.events[games.event[copy_row]]
                if lies_in(event.location.file, file_name):
                    continue
                is_result = decision.kind is DecisionKind.RESULT
                value = f"{games.white_score[copy_row] / WIN:g}" if is_result else ""
                new_decision = Decision(
                    decision.kind, event=event.address, value=value, reason=decision.reason
                )
                new_decisions.append(self._pin_to_row(new_decision, copy_row))
        return new_decisions

    def _add_to_other_copy(
        self, decision: Decision, game_rows: list[int], file_name: str
    ) -> list[Decision]:
        """Returns the decision for another copy of its event, if that lacks the game too."""
        month = self._resolved
        assert month
        if not game_rows or month.games.duplicate_row[game_rows[0]] != NO_ROW:
            return []
        key = month.event_keys[month.games.event[game_rows[0]]]
        copies = [
            pin_to_event(replace(decision, event=event.address, file=""), self._inputs.games.events)
            for event in month.events
            if month.event_keys[event.number] == key
            if not lies_in(event.location.file, file_name)
        ]
        return copies[:1]

    def typed_file_of(self, event: EventPreview) -> str:
        """Returns the name of the event's file if it was typed in the app, and else a blank."""
        origin = self._inputs.games.events[event.number].origin
        file = origin.location.file
        return file if origin.is_typed and file in self.file_names else ""

    def containing_file(self, file_name: str) -> str:
        """Returns the month's file, zip, mail or folder that holds a file, or else a blank."""
        name = card_name(file_name)
        return name if name in self._card_names else ""

    @cached_property
    def _card_names(self) -> set[str]:
        return set(map(card_name, self.file_names))

    def movable_part(self, event_number: int) -> str:
        """Returns what to move with an event: the widest folder with no other, or else its file."""
        events = self._inputs.games.events
        path = PurePosixPath(events[event_number].location.file)
        other_folders = {
            folder
            for number, event in enumerate(events)
            if number != event_number
            for folder in PurePosixPath(event.location.file).parents
        }
        for part in reversed(path.parents[:-1]):
            file_count = sum(name.startswith(f"{part}/") for name in self.file_names)
            if str(part) in self.file_names or (file_count > 1 and part not in other_folders):
                return str(part)
        return str(path)

    @cached_property
    def _card_maker(self) -> CardMaker:
        problems = self.check_result.problems.items
        return CardMaker(self.file_names, self._inputs, self.events, problems)

    @cached_property
    def files(self) -> list[FileCard]:
        """Returns the month's cards, the most urgent first."""
        return self._card_maker.cards()

    @cached_property
    def messages_above_cards(self) -> list[Problem]:
        """Returns the errors that belong to no card, and the messages that many cards share."""
        errors = [
            problem
            for problem in self.errors
            if not problem.can_be_answered and not self.containing_file(problem.location.file)
        ]
        return [*group_by_cause(errors), *self._card_maker.shared_messages]

    @property
    def left_out_files(self) -> list[str]:
        return sorted(self._inputs.left_out_files)

    @cached_property
    def fide_reports(self) -> FideReports:
        job = self.check_result.job
        return FideReports(job.options, job.inputs, rates_as_fide=not job.rules.checksum)

    @cached_property
    def report(self) -> MonthReport | None:
        """Returns the month's report, or None while there are errors."""
        result = self.check_result
        if result.month is None or self.errors:
            return None
        job = result.job
        say = Language(job.options.lang)
        return make_report(result.month, job.rules, result.problems.items, job.inputs.files, say)
