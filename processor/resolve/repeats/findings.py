"""What the officer is asked, or told, about repeats."""

from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from processor.model.arrays import NO_ROW, Array
from processor.model.codes import PLAYED, GameStatus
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

_SCORES = ("0", "½", "1")
_OFTEN = 5  # an arbiter seldom corrects one result in so many


class RepeatReporter:
    def __init__(
        self,
        events: list[Event],
        games: Games,
        field: IdentifiedPlayers,
        sendings: list[Submission],
        context: MonthContext,
    ) -> None:
        self.events, self.games, self.field, self.sendings = events, games, field, sendings
        self.problems = context.problems
        self.context = context

    @cached_property
    def _with_rows_in_question(self) -> set[int]:
        about_players = (
            own for own in self.problems.errors if own.question and own.question.person
        )
        return {number for own in about_players for number in own.location.events}

    def report_pasted_rows(self, event: Event, pasted: PastedRows, verdict: RepeatVerdict) -> None:
        where = replace(locate_game(self.events, self.games, pasted.copy_rows[0]), game=None)
        first, last = (
            locate_game(self.events, self.games, row).place
            for row in (pasted.original_rows[0], pasted.copy_rows[-1])
        )
        details = {"name": event.name, "count": len(pasted.copy_rows), "last": last, "first": first}
        answers = (
            REPEAT_DECISIONS
            if pasted.changed_result_count
            else (DecisionKind.SAME_EVENT, DecisionKind.SEPARATE_EVENT)
        )
        ask = Question(answers, event=event.unique_name, opponent=OWN_ROWS)
        if verdict is RepeatVerdict.SAME:
            self.problems.note("rows-rated-once", where, **details)
        elif verdict is RepeatVerdict.ASK:
            ask = replace(
                ask,
                suggestion=Suggestion(
                    DecisionKind.CORRECTS_EVENT
                    if pasted.changed_result_count
                    else DecisionKind.SAME_EVENT
                ),
            )
            self.problems.error(
                "rows-twice", where, ask, **details, changed=pasted.changed_result_count
            )
        else:
            self.problems.warn("rows-alike", where, ask, **details)

    def report_changed_pairings(self, event: Event, own: RepeatOdds) -> None:
        months = sorted({Month(old.period) for _, old in own.overlap.replaced_games})
        self.problems.error(
            "corrects-pairings",
            event.location,
            name=event.name,
            months=months,
            differences=self._differences(own),
        )

    def ask_if_repeat(self, event: Event, asked: list[RepeatOdds]) -> None:
        if (
            any(own.overlap.replaced_games for own in asked)
            and event.number in self._with_rows_in_question
        ):
            return  # those rows may be all the difference
        changed = [
            pair
            for own in asked
            for pair in own.overlap.changed_results + own.overlap.replaced_games
        ]
        shared = sum(len(own.overlap.shared_games) for own in asked)
        details = {
            "name": event.name,
            "other": list(dict.fromkeys(map(self._other, asked))),
            "count": shared,
            "same": shared - sum(len(own.overlap.changed_results) for own in asked),
            "differences": [difference for own in asked for difference in self._differences(own)],
        }
        this_month = [own.old_index for own in asked if not self.sendings[own.old_index].memory_key]
        other_results = sum(len(own.overlap.changed_results) for own in asked)
        is_mended = any(own.overlap.swapped_player_games for own in asked)
        if (
            not is_mended
            and _OFTEN * other_results > shared
            and max(own.log_odds for own in asked) < log_odds_setting("certain_odds")
        ):
            is_reversed = any(
                own.overlap.evidence_if_reversed > log_odds_setting("certain_odds") for own in asked
            )
            likeliest = None if is_reversed else Suggestion(DecisionKind.SEPARATE_EVENT)
        elif this_month and changed:
            likeliest = self._likelier_copy(event, self.events[this_month[0]])
        else:
            likeliest = Suggestion(
                DecisionKind.CORRECTS_EVENT if changed else DecisionKind.SAME_EVENT
            )
        if (
            likeliest
            and likeliest.kind is DecisionKind.CORRECTS_EVENT
            and event.origin.source_format is SourceFormat.PGN
        ):
            likeliest = Suggestion(DecisionKind.SAME_EVENT)  # it may show a forfeit as a game
        ask = Question(
            REPEAT_DECISIONS,
            event=event.unique_name,
            opponent=self._repeated(asked),
            suggestion=likeliest,
        )
        if not changed:
            self.problems.error("same-games", event.location, ask, **details)
            return
        where = locate_game(self.events, self.games, changed[0][0].row).with_events(
            event.number, *this_month
        )
        if this_month:
            self.problems.error("copies-differ", where, ask, **details)
        else:
            self.problems.error("result-changed", where, ask, **details)

    def _repeated(self, repeats: list[RepeatOdds]) -> str:
        """Returns the one thing that these repeat, or "" for several of this month's events."""
        repeated = {
            EARLIER_LISTS
            if self.sendings[own.old_index].memory_key
            else self.events[own.old_index].address
            for own in repeats
        }
        return repeated.pop() if len(repeated) == 1 else ""

    def _arrival(self, event: Event) -> int:
        """Returns 0 unless the event's file, or the zip that it came in, was uploaded in the app."""
        file = PurePosixPath(event.location.file)
        return max(
            self.context.options.upload_order.get(str(path), 0) for path in (file, *file.parents)
        )

    def _likelier_copy(self, event: Event, first: Event) -> Suggestion:
        """Prefers the later upload; or else the one that says it is corrected, the fuller, the later by name."""
        arrivals = [self._arrival(first), self._arrival(event)]
        if arrivals[0] != arrivals[1]:
            return Suggestion(
                DecisionKind.CORRECTS_EVENT
                if arrivals[1] > arrivals[0]
                else DecisionKind.SAME_EVENT
            )
        says_so = not vocabulary_words("corrected").isdisjoint(
            folded_words(f"{first.name} {first.location.file}")
        )
        is_fuller = np.count_nonzero(self.games.event == first.number) > np.count_nonzero(
            self.games.event == event.number
        )
        return Suggestion(
            DecisionKind.SAME_EVENT if says_so or is_fuller else DecisionKind.CORRECTS_EVENT
        )

    def report_same_event(self, event: Event, merged: list[RepeatOdds], status: Array) -> None:
        """`status` is by game."""
        own, others = (
            status[[game.row for game in merged[0].overlap.new_games]],
            list(dict.fromkeys(map(self._other, merged))),
        )
        if event.is_left_out:
            ask = Question(
                (DecisionKind.CORRECTS_EVENT,), event=event.unique_name, opponent=EARLIER_LISTS
            )
            self.problems.warn(
                "stays-out", replace(event.location, events=()), ask, name=event.name, other=others
            )
        elif count := np.count_nonzero(own == GameStatus.ALREADY_RATED):
            rest = np.count_nonzero(own == PLAYED)
            # A club's two evenings can come out the same, once in a long while.
            undecided = not event.decisions.repeat_kind_for(self._repeated(merged))
            on_other_dates = all(
                self.sendings[own.new_index].dates_overlap(self.sendings[own.old_index]) is False
                for own in merged
            )
            tell = self.problems.warn if undecided and on_other_dates else self.problems.note
            tell(
                "already-rated",
                event.location,
                name=event.name,
                other=others,
                count=count,
                rest=rest,
            )

    def report_both_rated(self, event: Event, own: RepeatOdds, is_decided: bool) -> None:
        if not is_decided:
            self.problems.warn(
                "alike-events", event.location, name=event.name, other=self._other(own)
            )
        elif own.verdict is RepeatVerdict.SAME:
            self.problems.warn(
                "rated-again", event.location, name=event.name, other=self._other(own)
            )

    def report_corrected_copy(self, event: Event, repeat: RepeatOdds) -> None:
        ask = Question(REPEAT_DECISIONS, event=event.unique_name, opponent=self._repeated([repeat]))
        details = {
            "name": event.name,
            "other": self._other(repeat),
            "differences": self._differences(repeat),
        }
        self.context.error_if_open("rated-twice-perhaps", event.location, ask, **details)

    def report_hand_results_kept(self, event: Event, overruled: list[GameCopies]) -> None:
        differences = [
            phrase("common.here_there", here=self._game(new), there=self._game(old))
            for new, old in overruled
        ]
        months = sorted({Month(old.period) for _, old in overruled})
        self.problems.warn(
            "hand-result-kept",
            event.location,
            name=event.name,
            months=months,
            differences=differences,
        )

    def report_copy_left_out(self, event: Event, copy: Event) -> None:
        self.problems.warn("copy-left-out", event.location, name=event.name, other=_in_file(copy))

    def report_amendments(self, event: Event, needed: tuple[Amendment, ...]) -> None:
        months = sorted({own.period for own in needed})
        details = {
            "name": event.name,
            "months": months,
            "decisions": [own.decision for own in needed],
        }
        self.problems.items.append(
            Problem(Severity.ERROR, "corrects-earlier", event.location, details, amendments=needed)
        )

    def _other(self, own: RepeatOdds) -> Phrase:
        theirs = self.sendings[own.old_index]
        if not theirs.memory_key:
            return _in_file(self.events[own.old_index])
        months = sorted(
            {
                Month(old.period)
                for _, old in own.overlap.shared_games + own.overlap.swapped_player_games
            }
        )
        key = "common.left_out_on" if theirs.is_left_out else "common.rated_on"
        return phrase(key, name=theirs.name or phrase("common.unnamed"), months=months)

    def _game(self, game: SubmittedGame) -> str | Phrase:
        low, high = (
            self.field.label(player) if player != NO_ROW else "?" for player in game.players
        )
        played = f"{low} {_SCORES[game.low_score]}-{_SCORES[game.high_score]} {high}"
        return played if game.status == PLAYED else phrase("common.not_played", game=played)

    def _differences(self, own: RepeatOdds) -> list[Phrase]:
        ours, theirs = self.sendings[own.new_index], self.sendings[own.old_index]
        pairs: list[tuple[object, object]] = [
            (self._game(new), self._game(old))
            for new, old in own.overlap.changed_results + own.overlap.replaced_games
        ]
        if ours.type != theirs.type:
            pairs.append((type_phrase(ours.type), type_phrase(theirs.type)))
        if ours.start and theirs.start and ours.start != theirs.start:
            pairs.append((ours.start, theirs.start))
        if theirs.memory_key:
            return [phrase("common.here_there", here=here, there=there) for here, there in pairs]
        files = {
            "file": self.events[own.new_index].address,
            "other": self.events[own.old_index].address,
        }
        return [phrase("common.in_each", here=here, there=there, **files) for here, there in pairs]


def _in_file(event: Event) -> Phrase:
    return phrase("common.in_file", name=event.name, file=event.address)
