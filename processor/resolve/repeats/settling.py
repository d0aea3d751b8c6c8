"""Marks the games that were sent before, and asks where that is only likely."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import NOBODY, Array, objects, places
from processor.model.codes import Status
from processor.model.decisions import Answer
from processor.model.inputs import Memory
from processor.model.months import Month, day_number, month_text
from processor.model.resolved import Event, Field, Games, LeftOut, by_event
from processor.resolve.context import MonthContext
from processor.resolve.repeats.amendments import amendments
from processor.resolve.repeats.findings import RepeatWording
from processor.resolve.repeats.pasted import Pasted, find_pasted
from processor.resolve.repeats.screening import Screen
from processor.resolve.repeats.sendings import Met, Sendings
from processor.resolve.repeats.verdicts import Likelihood, Verdict, find_repeats


@dataclass(frozen=True)
class Settled:
    """The month's events and games, with those that were sent before marked as such."""

    events: list[Event]
    keys: list[str]
    games: Games

    @property
    def order(self) -> Array:
        """By event: its rank by start."""
        return np.unique(objects(self.keys), return_inverse=True)[1]


def settle_repeats(
    events: list[Event], games: Games, field: Field, sendings: Sendings, memory: Memory, context: MonthContext
) -> Settled:
    settler = _Settler(events, games, field, sendings, memory, context)
    for pasted in find_pasted(sendings, by_event(events, lambda event: event.origin.mirrored, bool)):
        settler.settle_pasted(pasted)
    table = sendings.table
    is_pasted = np.isin(table.row, np.flatnonzero(settler.seen)) & (table.period == 0)
    if is_pasted.any():
        sendings = settler.sendings = Sendings(events, memory, table.rows(~is_pasted))
    of_event = defaultdict(list)
    for own in find_repeats(sendings, Screen(sendings, _ranks(events, sendings))):
        of_event[own.new].append(own)
    for new, found in of_event.items():
        settler.settle(new, found, of_event.keys())
    return settler.settled()


def _keys(events: list[Event], period: Month) -> list[str]:
    """Keys such as 2026-01/00007, in order of start; they also decide which of a player's events is the first."""

    def order(event: Event) -> tuple[object, ...]:
        place = event.where.file, event.origin.addresses.sheet
        return event.start_in(period), day_number(event.end), event.name, event.type, *place

    place = {event.number: at for at, event in enumerate(sorted(events, key=order), 1)}
    return [f"{period}/{place[event.number]:05}" for event in events]


def _ranks(events: list[Event], sendings: Sendings) -> Array:
    """Which of two sendings is the first: what was rated before, and then the copy that says the most."""

    def precedence(number: int) -> tuple[object, ...]:
        own = sendings.all[number]
        if own.key:
            return 0, number
        says_less = own.left_out, own.may_be_excerpt, not own.start, -sendings.sizes[number], not own.name
        return 1, *says_less, own.start, events[number].address

    return places(np.array(sorted(range(len(sendings.all)), key=precedence), int))


class _Settler:
    def __init__(
        self, events: list[Event], games: Games, field: Field, sendings: Sendings, memory: Memory, context: MonthContext
    ) -> None:
        self.events, self.games, self.keys = list(events), games, _keys(events, context.period)
        self.field, self.sendings, self.memory, self.context = field, sendings, memory, context
        self.status, self.reason, self.seen = games.status.copy(), games.reason.copy(), games.seen.copy()
        self.wording = RepeatWording(events, games, field, sendings.all, context.problems)

    def settled(self) -> Settled:
        games = replace(self.games, status=self.status, reason=self.reason, seen=self.seen)
        return Settled(self.events, self.keys, games)

    def settle_pasted(self, pasted: Pasted) -> None:
        event = self.events[pasted.event]
        rows = pasted.firsts if event.rulings.repeat is Answer.CORRECTS_EVENT else pasted.rows
        if event.rulings.repeat is Answer.SEPARATE_EVENT:
            return
        verdict = Verdict.SAME if event.rulings.repeat else pasted.verdict
        self.wording.tell_of_pasted(event, pasted, verdict)
        if verdict is not Verdict.NAMESAKE:
            self.status[rows], self.reason[rows], self.seen[rows] = Status.ALREADY_RATED, event.where.file, True

    def settle(self, new: int, found: list[Likelihood], in_question: Collection[int]) -> None:
        """`in_question` are the events that repeat another."""
        event = self.events[new]
        merged: list[Likelihood] = []
        asked: list[Likelihood] = []

        def precedence(own: Likelihood) -> tuple[bool, ...]:
            return self.sendings.all[own.old].left_out, not self._is_earlier(own), own.verdict is not Verdict.SAME

        for own in sorted(found, key=precedence):
            # The officer may have answered about either of two files.
            answer = event.rulings.repeat
            if not (answer or self._is_earlier(own) or own.old in in_question):
                answer = self.events[own.old].rulings.repeat
            fresh = [game for game, _ in own.overlap.twins if not self.seen[game.row]]
            if 2 * len(fresh) <= len(own.overlap.twins):
                continue  # it is a copy of a copy
            if answer is Answer.SEPARATE_EVENT or (own.verdict is Verdict.NAMESAKE and not answer):
                self.wording.tell_of_both_rated(event, own, decided=bool(answer))
            elif event.left_out:
                self._left_out_copy(own)
            elif event.rulings.repeat is Answer.CORRECTS_EVENT:
                self._correct(own)
                merged.append(own)
            elif answer or own.verdict is Verdict.SAME:
                self._keep_first(own)
                self._stay_out(own)
                merged.append(own)
            else:
                self._keep_first(own)
                asked.append(own)
        if asked:
            self.wording.ask(event, asked)
        if merged:
            self.wording.tell_of_same(self.events[new], merged, self.status)

    def _is_earlier(self, own: Likelihood) -> bool:
        return bool(self.sendings.all[own.old].key)

    def _mark(self, twins: list[tuple[Met, Met]]) -> None:
        """The first of each two is not rated, since the second is."""
        for game, kept in twins:
            if self.status[game.row] < Status.EXCLUDED:
                self.status[game.row] = Status.EXCLUDED if kept.status == Status.EXCLUDED else Status.ALREADY_RATED
                self.reason[game.row] = month_text(kept.period) or self.events[kept.sending].where.file
            self.seen[game.row] = True

    def _join(self, own: Likelihood) -> None:
        event, theirs = self.events[own.new], self.sendings.all[own.old]
        self.keys[own.new] = theirs.key or self.keys[own.old]
        if not event.start:
            self.events[own.new] = replace(event, start=theirs.start, end=theirs.end)

    def _keep_first(self, own: Likelihood) -> None:
        self._mark(own.overlap.twins + own.overlap.replaced)
        self._join(own)

    def _stay_out(self, own: Likelihood) -> None:
        """An event that was left out is left out again, with any rounds that it has gained."""
        if self.sendings.all[own.old].left_out:
            event, reason = self.events[own.new], month_text(own.overlap.twins[0][1].period)
            self._mark([(game, own.overlap.twins[0][1]) for game in own.overlap.new if not self.seen[game.row]])
            rulings = replace(event.rulings, left_out=LeftOut.BY_DECISION, reason=reason)
            self.events[own.new] = replace(event, rulings=rulings)

    def _left_out_copy(self, own: Likelihood) -> None:
        """The officer may have left out one copy so as to keep the other."""
        self.seen[[game.row for game, _ in own.overlap.twins + own.overlap.replaced]] = True
        self._join(own)
        is_plain_copy = own.verdict is Verdict.SAME and not self._is_earlier(own)
        if is_plain_copy and not self.events[own.old].left_out:
            self.wording.tell_of_copy_left_out(self.events[own.old], self.events[own.new])

    def _correct(self, own: Likelihood) -> None:
        overlap, event, theirs = own.overlap, self.events[own.new], self.sendings.all[own.old]
        if not theirs.key:
            self._mark([(old, new) for new, old in overlap.twins + overlap.replaced])
            self._join(own)
        elif not theirs.left_out:  # else it is rated now, as a new event
            self._mark(overlap.twins)
            self._join(own)
            new_type = event.type if event.type != theirs.type else ""
            source = f"{self.context.period}/{event.address}"
            if overlap.replaced:
                self.wording.tell_of_other_pairings(event, own)
            elif needed := tuple(amendments(overlap, self.memory, self._number_of, source, new_type)):
                self.wording.tell_of_amendments(event, needed)

    def _number_of(self, player_id: str) -> int:
        found = np.flatnonzero(self.field.players.id == self.context.decisions.kept_id(player_id))
        return int(found[0]) if len(found) else NOBODY
