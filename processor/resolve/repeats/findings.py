"""What the officer is asked, or told, about repeats."""

from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from processor.model.arrays import NOBODY, Array
from processor.model.codes import PLAYED, GameStatus
from processor.model.decisions import (
    EARLIER_LISTS,
    IS_IT_A_REPEAT,
    OWN_ROWS,
    Amendment,
    DecisionKind,
    Question,
    Suggestion,
)
from processor.model.inputs import Medium
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.problems import Problem, Severity
from processor.model.resolved import Event, Games, IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.games import game_at
from processor.resolve.repeats.overlap import Twins
from processor.resolve.repeats.pasted import PastedRows
from processor.resolve.repeats.submissions import Submission, SubmittedGame, evidence_of
from processor.resolve.repeats.verdicts import RepeatOdds, RepeatVerdict
from processor.text.names import known_words, words_of

_SCORES = ("0", "½", "1")
_OFTEN = 5  # an arbiter seldom corrects one result in so many


class RepeatWording:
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
        about_players = (own for own in self.problems.errors if own.question and own.question.row)
        return {number for own in about_players for number in own.where.events}

    def tell_of_pasted(self, event: Event, pasted: PastedRows, verdict: RepeatVerdict) -> None:
        where = replace(game_at(self.events, self.games, pasted.rows[0]), game=None)
        first, last = (
            game_at(self.events, self.games, row).place
            for row in (pasted.firsts[0], pasted.rows[-1])
        )
        details = {"name": event.name, "count": len(pasted.rows), "last": last, "first": first}
        answers = (
            IS_IT_A_REPEAT
            if pasted.changed
            else (DecisionKind.SAME_EVENT, DecisionKind.SEPARATE_EVENT)
        )
        ask = Question(answers, event=event.handle, opponent=OWN_ROWS)
        if verdict is RepeatVerdict.SAME:
            self.problems.note("rows-rated-once", where, **details)
        elif verdict is RepeatVerdict.ASK:
            ask = replace(
                ask,
                suggestion=Suggestion(
                    DecisionKind.CORRECTS_EVENT if pasted.changed else DecisionKind.SAME_EVENT
                ),
            )
            self.problems.error("rows-twice", where, ask, **details, changed=pasted.changed)
        else:
            self.problems.warn("rows-alike", where, ask, **details)

    def tell_of_other_pairings(self, event: Event, own: RepeatOdds) -> None:
        months = sorted({Month(old.period) for _, old in own.overlap.replaced})
        self.problems.error(
            "corrects-pairings",
            event.where,
            name=event.name,
            months=months,
            differences=self._differences(own),
        )

    def ask(self, event: Event, asked: list[RepeatOdds]) -> None:
        if (
            any(own.overlap.replaced for own in asked)
            and event.number in self._with_rows_in_question
        ):
            return  # those rows may be all the difference
        changed = [pair for own in asked for pair in own.overlap.changed + own.overlap.replaced]
        shared = sum(len(own.overlap.twins) for own in asked)
        details = {
            "name": event.name,
            "other": list(dict.fromkeys(map(self._other, asked))),
            "count": shared,
            "same": shared - sum(len(own.overlap.changed) for own in asked),
            "differences": [difference for own in asked for difference in self._differences(own)],
        }
        this_month = [own.old for own in asked if not self.sendings[own.old].key]
        other_results = sum(len(own.overlap.changed) for own in asked)
        is_mended = any(own.overlap.mended for own in asked)
        if (
            not is_mended
            and _OFTEN * other_results > shared
            and max(own.odds for own in asked) < evidence_of("certain_odds")
        ):
            is_reversed = any(
                own.overlap.evidence_if_reversed > evidence_of("certain_odds") for own in asked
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
            and event.origin.medium is Medium.PGN
        ):
            likeliest = Suggestion(DecisionKind.SAME_EVENT)  # it may show a forfeit as a game
        ask = Question(
            IS_IT_A_REPEAT, event=event.handle, opponent=self._repeated(asked), suggestion=likeliest
        )
        if not changed:
            self.problems.error("same-games", event.where, ask, **details)
            return
        where = game_at(self.events, self.games, changed[0][0].row).within(
            event.number, *this_month
        )
        if this_month:
            self.problems.error("copies-differ", where, ask, **details)
        else:
            self.problems.error("result-changed", where, ask, **details)

    def _repeated(self, repeats: list[RepeatOdds]) -> str:
        """Returns the one thing that these repeat, or "" for several of this month's events."""
        repeated = {
            EARLIER_LISTS if self.sendings[own.old].key else self.events[own.old].address
            for own in repeats
        }
        return repeated.pop() if len(repeated) == 1 else ""

    def _arrival(self, event: Event) -> int:
        """Returns 0 unless the event's file, or the zip that it came in, was uploaded in the app."""
        file = PurePosixPath(event.where.file)
        return max(
            self.context.options.arrivals.get(str(path), 0) for path in (file, *file.parents)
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
        says_so = not known_words("corrected").isdisjoint(
            words_of(f"{first.name} {first.where.file}")
        )
        is_fuller = np.count_nonzero(self.games.event == first.number) > np.count_nonzero(
            self.games.event == event.number
        )
        return Suggestion(
            DecisionKind.SAME_EVENT if says_so or is_fuller else DecisionKind.CORRECTS_EVENT
        )

    def tell_of_same(self, event: Event, merged: list[RepeatOdds], status: Array) -> None:
        """`status` is by game."""
        own, others = (
            status[[game.row for game in merged[0].overlap.new]],
            list(dict.fromkeys(map(self._other, merged))),
        )
        if event.left_out:
            ask = Question(
                (DecisionKind.CORRECTS_EVENT,), event=event.handle, opponent=EARLIER_LISTS
            )
            self.problems.warn(
                "stays-out", replace(event.where, events=()), ask, name=event.name, other=others
            )
        elif count := np.count_nonzero(own == GameStatus.ALREADY_RATED):
            rest = np.count_nonzero(own == PLAYED)
            # A club's two evenings can come out the same, once in a long while.
            undecided = not event.rulings.said_of(self._repeated(merged))
            on_other_dates = all(
                self.sendings[own.new].meets(self.sendings[own.old]) is False for own in merged
            )
            tell = self.problems.warn if undecided and on_other_dates else self.problems.note
            tell(
                "already-rated", event.where, name=event.name, other=others, count=count, rest=rest
            )

    def tell_of_both_rated(self, event: Event, own: RepeatOdds, decided: bool) -> None:
        if not decided:
            self.problems.warn("alike-events", event.where, name=event.name, other=self._other(own))
        elif own.verdict is RepeatVerdict.SAME:
            self.problems.warn("rated-again", event.where, name=event.name, other=self._other(own))

    def tell_of_mended(self, event: Event, repeat: RepeatOdds) -> None:
        ask = Question(IS_IT_A_REPEAT, event=event.handle, opponent=self._repeated([repeat]))
        details = {
            "name": event.name,
            "other": self._other(repeat),
            "differences": self._differences(repeat),
        }
        self.context.unaccounted("rated-twice-perhaps", event.where, ask, **details)

    def tell_of_overruled(self, event: Event, overruled: list[Twins]) -> None:
        differences = [
            phrase("common.here_there", here=self._game(new), there=self._game(old))
            for new, old in overruled
        ]
        months = sorted({Month(old.period) for _, old in overruled})
        self.problems.warn(
            "hand-result-kept", event.where, name=event.name, months=months, differences=differences
        )

    def tell_of_copy_left_out(self, event: Event, copy: Event) -> None:
        self.problems.warn("copy-left-out", event.where, name=event.name, other=_in_file(copy))

    def tell_of_amendments(self, event: Event, needed: tuple[Amendment, ...]) -> None:
        months = sorted({own.period for own in needed})
        details = {
            "name": event.name,
            "months": months,
            "decisions": [own.decision for own in needed],
        }
        self.problems.found.append(
            Problem(Severity.ERROR, "corrects-earlier", event.where, details, amendments=needed)
        )

    def _other(self, own: RepeatOdds) -> Phrase:
        theirs = self.sendings[own.old]
        if not theirs.key:
            return _in_file(self.events[own.old])
        months = sorted({Month(old.period) for _, old in own.overlap.twins + own.overlap.mended})
        key = "common.left_out_on" if theirs.left_out else "common.rated_on"
        return phrase(key, name=theirs.name or phrase("common.unnamed"), months=months)

    def _game(self, game: SubmittedGame) -> str | Phrase:
        low, high = (self.field.label(player) if player != NOBODY else "?" for player in game.pair)
        played = f"{low} {_SCORES[game.low_score]}-{_SCORES[game.high_score]} {high}"
        return played if game.status == PLAYED else phrase("common.not_played", game=played)

    def _differences(self, own: RepeatOdds) -> list[Phrase]:
        ours, theirs = self.sendings[own.new], self.sendings[own.old]
        pairs: list[tuple[object, object]] = [
            (self._game(new), self._game(old))
            for new, old in own.overlap.changed + own.overlap.replaced
        ]
        if ours.type != theirs.type:
            pairs.append((type_phrase(ours.type), type_phrase(theirs.type)))
        if ours.start and theirs.start and ours.start != theirs.start:
            pairs.append((ours.start, theirs.start))
        if theirs.key:
            return [phrase("common.here_there", here=here, there=there) for here, there in pairs]
        files = {"file": self.events[own.new].address, "other": self.events[own.old].address}
        return [phrase("common.in_each", here=here, there=there, **files) for here, there in pairs]


def _in_file(event: Event) -> Phrase:
    return phrase("common.in_file", name=event.name, file=event.address)
