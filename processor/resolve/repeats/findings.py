"""Words what the officer is asked, or told, about repeats."""

from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from processor.model.arrays import NO_ROW, Array
from processor.model.codes import PLAYED, SCORE_SYMBOLS, GameStatus
from processor.model.decisions import (
    EARLIER_LISTS,
    OWN_ROWS,
    REPEAT_DECISIONS,
    Amendment,
    DecisionKind,
    Question,
    Suggestion,
)
from processor.model.inputs import SourceFormat
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.problems import Problem, Severity
from processor.model.resolved import Event, Games, IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.games import locate_game
from processor.resolve.repeats.overlap import GameCopies
from processor.resolve.repeats.pasted import PastedRows
from processor.resolve.repeats.submissions import Submission, SubmittedGame, log_odds_setting
from processor.resolve.repeats.verdicts import RepeatOdds, RepeatVerdict
from processor.text.names.folding import folded_words, vocabulary_words

# An arbiter seldom corrects more than one result in this many.
_GAMES_PER_CORRECTION = 5


class RepeatReporter:
    """Adds the questions, warnings and notes about repeats to the month's problems."""

    def __init__(
        self,
        events: list[Event],
        games: Games,
        identified: IdentifiedPlayers,
        submissions: list[Submission],
        context: MonthContext,
    ) -> None:
        self.events = events
        self.games = games
        self.identified = identified
        self.submissions = submissions
        self.problems = context.problems
        self.context = context

    @cached_property
    def _events_with_player_questions(self) -> set[int]:
        """Returns the numbers of the events with a row whose player is still in question."""
        event_numbers: set[int] = set()
        for error in self.problems.errors:
            if error.question and error.question.person:
                event_numbers.update(error.location.events)
        return event_numbers

    def report_pasted_rows(
        self, event: Event, pasted_rows: PastedRows, verdict: RepeatVerdict
    ) -> None:
        location = replace(self._locate(pasted_rows.copy_rows[0]), game=None)
        details = {
            "name": event.name,
            "count": len(pasted_rows.copy_rows),
            "last": self._locate(pasted_rows.copy_rows[-1]).place,
            "first": self._locate(pasted_rows.original_rows[0]).place,
        }
        if verdict is RepeatVerdict.SAME:
            self.problems.note("rows-rated-once", location, **details)
            return

        changed_count = pasted_rows.changed_result_count
        choices: tuple[DecisionKind, ...]
        if changed_count:
            choices = REPEAT_DECISIONS
            likeliest = DecisionKind.CORRECTS_EVENT
        else:
            choices = (DecisionKind.SAME_EVENT, DecisionKind.SEPARATE_EVENT)
            likeliest = DecisionKind.SAME_EVENT
        question = Question(choices, event=event.unique_name, opponent=OWN_ROWS)
        if verdict is RepeatVerdict.ASK:
            question = replace(question, suggestion=Suggestion(likeliest))
            self.problems.error("rows-twice", location, question, **details, changed=changed_count)
        else:
            self.problems.warn("rows-alike", location, question, **details)

    def report_changed_pairings(self, event: Event, repeat: RepeatOdds) -> None:
        self.problems.error(
            "corrects-pairings",
            event.location,
            name=event.name,
            months=_months_of_old_games(repeat.overlap.replaced_games),
            differences=self._describe_differences(repeat),
        )

    def ask_if_repeat(self, event: Event, repeats: list[RepeatOdds]) -> None:
        """Asks one question about all that the event may repeat."""
        has_replaced_games = any(repeat.overlap.replaced_games for repeat in repeats)
        if has_replaced_games and event.number in self._events_with_player_questions:
            return  # Those rows may be all the difference.

        differing_games = []
        differences = []
        for repeat in repeats:
            differing_games += repeat.overlap.changed_results + repeat.overlap.replaced_games
            differences += self._describe_differences(repeat)
        shared_count = _count_shared_games(repeats)
        details = {
            "name": event.name,
            "other": self._describe_old_submissions(repeats),
            "count": shared_count,
            "same": shared_count - _count_changed_results(repeats),
            "differences": differences,
        }
        # These are the numbers of this month's events among those that it may repeat.
        other_copies = [repeat.old_index for repeat in repeats if not self._is_remembered(repeat)]
        likeliest = self._suggest_decision(event, repeats, other_copies, bool(differing_games))
        question = Question(
            REPEAT_DECISIONS,
            event=event.unique_name,
            opponent=self._repeat_target(repeats),
            suggestion=Suggestion(likeliest) if likeliest else None,
        )
        if not differing_games:
            self.problems.error("same-games", event.location, question, **details)
            return

        first_difference, _ = differing_games[0]
        location = self._locate(first_difference.row).with_events(event.number, *other_copies)
        if other_copies:
            self.problems.error("copies-differ", location, question, **details)
        else:
            self.problems.error("result-changed", location, question, **details)

    def _suggest_decision(
        self, event: Event, repeats: list[RepeatOdds], other_copies: list[int], games_differ: bool
    ) -> DecisionKind | None:
        """Returns the likeliest decision, or None if the results seem to be the wrong way round."""
        certainty = log_odds_setting("certain_odds")
        has_swapped_player = any(repeat.overlap.swapped_player_games for repeat in repeats)
        changed_count = _count_changed_results(repeats)
        has_many_changes = _GAMES_PER_CORRECTION * changed_count > _count_shared_games(repeats)
        is_certain = any(repeat.log_odds >= certainty for repeat in repeats)
        if has_many_changes and not has_swapped_player and not is_certain:
            if any(repeat.overlap.evidence_if_reversed > certainty for repeat in repeats):
                return None
            return DecisionKind.SEPARATE_EVENT

        if not games_differ:
            return DecisionKind.SAME_EVENT
        if event.origin.source_format is SourceFormat.PGN:
            return DecisionKind.SAME_EVENT  # A PGN file may show a forfeit as a game.
        if other_copies and not self._is_likelier_copy(event, self.events[other_copies[0]]):
            return DecisionKind.SAME_EVENT
        return DecisionKind.CORRECTS_EVENT

    def _repeat_target(self, repeats: list[RepeatOdds]) -> str:
        """Returns the one thing that these repeat, or "" for several of this month's events."""
        targets = {
            EARLIER_LISTS if self._is_remembered(repeat) else self.events[repeat.old_index].address
            for repeat in repeats
        }
        return targets.pop() if len(targets) == 1 else ""

    def _upload_position(self, event: Event) -> int:
        """Returns when the event's file, or the zip it came in, was uploaded in the app, or 0."""
        file = PurePosixPath(event.location.file)
        upload_order = self.context.options.upload_order
        return max(upload_order.get(str(path), 0) for path in (file, *file.parents))

    def _is_likelier_copy(self, event: Event, first: Event) -> bool:
        """Says whether `event` is likelier than `first` to be the right one of two copies.

        The later upload is preferred. Failing that, it is the one that says it is corrected, then
        the fuller, and then the later by name.
        """
        event_position = self._upload_position(event)
        first_position = self._upload_position(first)
        if event_position != first_position:
            return event_position > first_position
        words_of_first = folded_words(f"{first.name} {first.location.file}")
        first_says_corrected = not vocabulary_words("corrected").isdisjoint(words_of_first)
        first_is_fuller = self._count_games(first) > self._count_games(event)
        return not (first_says_corrected or first_is_fuller)

    def report_same_event(
        self, event: Event, repeats: list[RepeatOdds], status_by_game: Array
    ) -> None:
        """Tells the officer that an event was merged with its earlier copies."""
        others = self._describe_old_submissions(repeats)
        if event.is_left_out:
            choices = (DecisionKind.CORRECTS_EVENT,)
            question = Question(choices, event=event.unique_name, opponent=EARLIER_LISTS)
            location = replace(event.location, events=())
            self.problems.warn("stays-out", location, question, name=event.name, other=others)
            return

        statuses = status_by_game[[game.row for game in repeats[0].overlap.new_games]]
        already_rated_count = np.count_nonzero(statuses == GameStatus.ALREADY_RATED)
        if not already_rated_count:
            return
        # A club's two evenings can come out the same, once in a long while.
        is_undecided = not event.decisions.repeat_kind_for(self._repeat_target(repeats))
        is_on_other_dates = all(
            self.submissions[repeat.new_index].dates_conflict(self.submissions[repeat.old_index])
            for repeat in repeats
        )
        report = self.problems.warn if is_undecided and is_on_other_dates else self.problems.note
        report(
            "already-rated",
            event.location,
            name=event.name,
            other=others,
            count=already_rated_count,
            rest=np.count_nonzero(statuses == PLAYED),
        )

    def report_both_rated(self, event: Event, repeat: RepeatOdds, is_decided: bool) -> None:
        """Warns that two events are both rated though they share a name, or even their games."""
        other = self._describe_old_submission(repeat)
        if not is_decided:
            self.problems.warn("alike-events", event.location, name=event.name, other=other)
        elif repeat.verdict is RepeatVerdict.SAME:
            self.problems.warn("rated-again", event.location, name=event.name, other=other)

    def report_corrected_copy(self, event: Event, repeat: RepeatOdds) -> None:
        target = self._repeat_target([repeat])
        question = Question(REPEAT_DECISIONS, event=event.unique_name, opponent=target)
        details = {
            "name": event.name,
            "other": self._describe_old_submission(repeat),
            "differences": self._describe_differences(repeat),
        }
        self.context.error_if_unpublished(
            "rated-twice-perhaps", event.location, question, **details
        )

    def report_hand_results_kept(self, event: Event, overruled_games: list[GameCopies]) -> None:
        differences = [
            phrase(
                "common.here_there", here=self._describe_game(new), there=self._describe_game(old)
            )
            for new, old in overruled_games
        ]
        self.problems.warn(
            "hand-result-kept",
            event.location,
            name=event.name,
            months=_months_of_old_games(overruled_games),
            differences=differences,
        )

    def report_copy_left_out(self, event: Event, copy: Event) -> None:
        other = _describe_event(copy)
        self.problems.warn("copy-left-out", event.location, name=event.name, other=other)

    def report_amendments(self, event: Event, amendments: tuple[Amendment, ...]) -> None:
        details = {
            "name": event.name,
            "months": sorted({amendment.period for amendment in amendments}),
            "decisions": [amendment.decision for amendment in amendments],
        }
        problem = Problem(
            Severity.ERROR, "corrects-earlier", event.location, details, amendments=amendments
        )
        self.problems.items.append(problem)

    def _locate(self, row: int) -> Location:
        return locate_game(self.events, self.games, row)

    def _count_games(self, event: Event) -> int:
        return int(np.count_nonzero(self.games.event == event.number))

    def _is_remembered(self, repeat: RepeatOdds) -> bool:
        """Says whether the old submission is from an earlier month."""
        return bool(self.submissions[repeat.old_index].memory_key)

    def _describe_old_submissions(self, repeats: list[RepeatOdds]) -> list[Phrase]:
        """Describes each different submission that these repeat, once."""
        return list(dict.fromkeys(map(self._describe_old_submission, repeats)))

    def _describe_old_submission(self, repeat: RepeatOdds) -> Phrase:
        if not self._is_remembered(repeat):
            return _describe_event(self.events[repeat.old_index])
        old = self.submissions[repeat.old_index]
        copies = repeat.overlap.shared_games + repeat.overlap.swapped_player_games
        key = "common.left_out_on" if old.is_left_out else "common.rated_on"
        name = old.name or phrase("common.unnamed")
        return phrase(key, name=name, months=_months_of_old_games(copies))

    def _describe_player(self, player: int) -> str:
        return "?" if player == NO_ROW else self.identified.label(player)

    def _describe_game(self, game: SubmittedGame) -> str | Phrase:
        low_player = self._describe_player(game.low_player)
        high_player = self._describe_player(game.high_player)
        result = f"{SCORE_SYMBOLS[game.low_score]}-{SCORE_SYMBOLS[game.high_score]}"
        text = f"{low_player} {result} {high_player}"
        return text if game.status == PLAYED else phrase("common.not_played", game=text)

    def _describe_differences(self, repeat: RepeatOdds) -> list[Phrase]:
        """Lists the games, the type and the start in which the two submissions differ."""
        new = self.submissions[repeat.new_index]
        old = self.submissions[repeat.old_index]
        differing_games = repeat.overlap.changed_results + repeat.overlap.replaced_games
        pairs: list[tuple[object, object]] = [
            (self._describe_game(new_game), self._describe_game(old_game))
            for new_game, old_game in differing_games
        ]
        if new.type != old.type:
            pairs.append((type_phrase(new.type), type_phrase(old.type)))
        if new.start and old.start and new.start != old.start:
            pairs.append((new.start, old.start))

        if old.memory_key:
            return [phrase("common.here_there", here=here, there=there) for here, there in pairs]
        new_file = self.events[repeat.new_index].address
        old_file = self.events[repeat.old_index].address
        return [
            phrase("common.in_each", here=here, there=there, file=new_file, other=old_file)
            for here, there in pairs
        ]


def _describe_event(event: Event) -> Phrase:
    return phrase("common.in_file", name=event.name, file=event.address)


def _months_of_old_games(copies: list[GameCopies]) -> list[Month]:
    return sorted({Month(old.period) for _, old in copies})


def _count_shared_games(repeats: list[RepeatOdds]) -> int:
    return sum(len(repeat.overlap.shared_games) for repeat in repeats)


def _count_changed_results(repeats: list[RepeatOdds]) -> int:
    return sum(len(repeat.overlap.changed_results) for repeat in repeats)
