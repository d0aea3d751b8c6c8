"""Marks the games that were sent before, and asks where that is only likely."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, object_array, ranks_from_order
from processor.model.codes import PLAYED, GameStatus
from processor.model.decisions import EARLIER_LISTS, OWN_ROWS, DecisionKind
from processor.model.inputs import EventMemory
from processor.model.months import Month, day_number, format_month_number
from processor.model.options import MonthState
from processor.model.resolved import Event, Games, IdentifiedPlayers, LeftOutReason, map_events
from processor.resolve.context import MonthContext
from processor.resolve.repeats.amendments import build_amendments
from processor.resolve.repeats.corrected_copies import find_corrected_copies
from processor.resolve.repeats.findings import RepeatReporter
from processor.resolve.repeats.hand_changes import HandChanges
from processor.resolve.repeats.overlap import GameCopies
from processor.resolve.repeats.pasted import PastedRows, find_pasted_rows
from processor.resolve.repeats.screening import RepeatScreen
from processor.resolve.repeats.submissions import Submissions, SubmittedGame
from processor.resolve.repeats.verdicts import (
    RepeatOdds,
    RepeatVerdict,
    find_repeats,
    have_same_name,
)


@dataclass(frozen=True)
class SettledEvents:
    """The month's events and games, with those that were sent before marked as such."""

    events: list[Event]
    event_keys: list[str]
    games: Games

    @property
    def event_ranks(self) -> Array:
        """By event: its rank by start."""
        return np.unique(object_array(self.event_keys), return_inverse=True)[1]


def settle_repeats(
    events: list[Event],
    games: Games,
    field: IdentifiedPlayers,
    sendings: Submissions,
    memory: EventMemory,
    context: MonthContext,
) -> SettledEvents:
    settler = _Settler(events, games, field, sendings, memory, context)
    for pasted in find_pasted_rows(
        sendings, games, map_events(events, lambda event: event.origin.is_mirrored, bool)
    ):
        settler.settle_pasted(pasted)
    table = sendings.table
    is_pasted = np.isin(table.row, np.flatnonzero(settler.seen)) & (table.period == 0)
    if is_pasted.any():
        sendings = settler.sendings = Submissions(events, memory, table.rows(~is_pasted))
    of_event = defaultdict(list)
    rank = _ranks(events, sendings)
    repeats = find_repeats(sendings, RepeatScreen(sendings, rank))
    judged = {
        (repeat.new_index, repeat.old_index)
        for repeat in repeats
        if repeat.verdict is RepeatVerdict.ASK
    }
    for repeat in (*repeats, *find_corrected_copies(sendings, rank, judged)):
        of_event[repeat.new_index].append(repeat)
    for new in sorted(of_event, key=rank.__getitem__):
        settler.settle(new, of_event[new], of_event.keys())
    return settler.settled()


_FROM_THE_OTHER_SIDE = {
    DecisionKind.SAME_EVENT: DecisionKind.CORRECTS_EVENT,
    DecisionKind.CORRECTS_EVENT: DecisionKind.SAME_EVENT,
    DecisionKind.SEPARATE_EVENT: DecisionKind.SEPARATE_EVENT,
}


def copy_order(address: str) -> tuple[str, int]:
    """Puts `a.xlsx` before `a (2).xlsx`, which is how a second file of one name is saved."""
    numbered = re.fullmatch(r"(.*) \((\d{1,4})\)(\.\w+(?:/.*| #\d+)?)", address)
    return (numbered[1] + numbered[3], int(numbered[2])) if numbered else (address, 0)


def _keys(events: list[Event], period: Month) -> list[str]:
    """Keys such as 2026-01/00007, in order of start; they also decide which of a player's events is the first."""

    def order(event: Event) -> tuple[object, ...]:
        place = event.location.file, event.origin.addresses.sheet
        return event.effective_start(period), day_number(event.end), event.name, event.type, *place

    place = {event.number: at for at, event in enumerate(sorted(events, key=order), 1)}
    return [f"{period}/{place[event.number]:05}" for event in events]


def _ranks(events: list[Event], sendings: Submissions) -> Array:
    """Which of two sendings is the first: what was rated before, and then the copy that says the most."""

    def precedence(number: int) -> tuple[object, ...]:
        own = sendings.all[number]
        if own.memory_key:
            return 0, number
        says_less = (
            own.is_left_out,
            own.may_be_excerpt,
            not own.start,
            -sendings.game_counts[number],
            not own.name,
        )
        return 1, *says_less, own.start, copy_order(events[number].address)

    return ranks_from_order(np.array(sorted(range(len(sendings.all)), key=precedence), int))


class _Settler:
    def __init__(
        self,
        events: list[Event],
        games: Games,
        field: IdentifiedPlayers,
        sendings: Submissions,
        memory: EventMemory,
        context: MonthContext,
    ) -> None:
        self.hand_changes = HandChanges(games)
        self.events, self.games, self.keys = (
            list(events),
            self.hand_changes.games,
            _keys(events, context.period),
        )
        self.field, self.sendings, self.memory, self.context = field, sendings, memory, context
        self.status, self.reason, self.seen = (
            self.games.status,
            self.games.reason,
            self.games.is_in_other_submission,
        )
        self.wording = RepeatReporter(events, games, field, sendings.all, context)

    def settled(self) -> SettledEvents:
        return SettledEvents(self.events, self.keys, self.games)

    def settle_pasted(self, pasted: PastedRows) -> None:
        event = self.events[pasted.event]
        answer = event.decisions.repeat_kind_for(OWN_ROWS)
        rows = pasted.original_rows if answer is DecisionKind.CORRECTS_EVENT else pasted.copy_rows
        if answer is DecisionKind.SEPARATE_EVENT:
            return
        verdict = RepeatVerdict.SAME if answer else pasted.verdict
        self.wording.report_pasted_rows(event, pasted, verdict)
        if verdict is not RepeatVerdict.NAMESAKE:
            for row, first in zip(
                pasted.copy_rows.tolist(), pasted.original_rows.tolist(), strict=True
            ):
                self.hand_changes.link_copies(row, first)
            self.status[rows], self.reason[rows], self.seen[rows] = (
                GameStatus.ALREADY_RATED,
                event.location.file,
                True,
            )

    def settle(self, new: int, found: list[RepeatOdds], in_question: Collection[int]) -> None:
        """`in_question` are the events that repeat another."""
        event = self.events[new]
        merged: list[RepeatOdds] = []
        asked: list[RepeatOdds] = []
        mended = {repeat.old_index for repeat in found if repeat.overlap.swapped_player_games}

        def precedence(repeat: RepeatOdds) -> tuple[bool, ...]:
            left_out = self.sendings.all[repeat.old_index].is_left_out
            # A mended player's games would else pass for new rounds of the same event.
            is_first = bool(repeat.overlap.swapped_player_games) or (
                repeat.verdict is RepeatVerdict.SAME and repeat.old_index not in mended
            )
            return left_out, not self._is_earlier(repeat), self._is_superseded(repeat), not is_first

        for repeat in sorted(found, key=precedence):
            answer = self._answer(repeat, in_question)
            are_two = answer is DecisionKind.SEPARATE_EVENT or (
                repeat.verdict is RepeatVerdict.NAMESAKE and not answer
            )
            if self._is_copy_of_a_copy(repeat) or (merged and self._is_superseded(repeat)):
                continue
            if not are_two:
                self._share_hand_changes(repeat, answer)
            if are_two:
                self.wording.report_both_rated(event, repeat, is_decided=bool(answer))
            elif event.is_left_out:
                self._left_out_copy(repeat)
            elif answer is DecisionKind.CORRECTS_EVENT:
                self._correct(repeat)
                merged.append(repeat)
            elif answer or repeat.verdict is RepeatVerdict.SAME:
                self._amend(repeat, [])
                self._keep_first(repeat)
                self._stay_out(repeat)
                merged.append(repeat)
            elif (
                repeat.overlap.swapped_player_games
                and self.context.options.state is MonthState.PUBLISHED
            ):
                self.wording.report_corrected_copy(event, repeat)  # an earlier release did not ask
            else:
                self._keep_first(repeat)
                asked.append(repeat)
        if asked:
            # One answer cannot serve for both an earlier list and another copy.
            self.wording.ask_if_repeat(event, list(filter(self._is_earlier, asked)) or asked)
        if merged:
            self.wording.report_same_event(self.events[new], merged, self.status)

    def _share_hand_changes(self, repeat: RepeatOdds, answer: DecisionKind | None) -> None:
        """A likeness that may be chance is no ground for changing another event's result."""
        sendings = self.sendings.all[repeat.new_index], self.sendings.all[repeat.old_index]
        is_one_event = answer or repeat.verdict is RepeatVerdict.SAME or have_same_name(*sendings)
        if is_one_event and not self._is_earlier(repeat):
            for game, other in repeat.overlap.shared_games:
                self.hand_changes.link_copies(game.row, other.row)

    def _answer(self, repeat: RepeatOdds, in_question: Collection[int]) -> DecisionKind | None:
        """Returns what the officer said of either copy, as if it had been said of the later one."""
        event = self.events[repeat.new_index]
        if self._is_earlier(repeat):
            return event.decisions.repeat_kind_for(EARLIER_LISTS)
        first = self.events[repeat.old_index]
        if answer := dict(event.decisions.repeat_kinds_by_target).get(first.address):
            return answer
        if answer := dict(first.decisions.repeat_kinds_by_target).get(event.address):
            return _FROM_THE_OTHER_SIDE[answer]
        if (
            event.decisions.repeat_kind
            or repeat.old_index in in_question
            or not first.decisions.repeat_kind
        ):
            return event.decisions.repeat_kind
        # Release 2.0 took `a (2).xlsx` for the first, and so its "same event" about `a.xlsx` keeps that.
        was_the_later = event.address < first.address and copy_order(event.address) > copy_order(
            first.address
        )
        if first.decisions.repeat_kind is DecisionKind.SAME_EVENT and not was_the_later:
            return DecisionKind.SAME_EVENT
        return _FROM_THE_OTHER_SIDE[first.decisions.repeat_kind]

    def _is_copy_of_a_copy(self, repeat: RepeatOdds) -> bool:
        """Says whether half the games that two sendings share, or more, have been matched with a third's.

        Games that both have in common with a third say nothing: two copies of a league's table share
        its old rounds with last month, and their new rounds with each other alone.
        """
        is_earlier = self._is_earlier(repeat)
        twins = [
            game
            for game, other in repeat.overlap.shared_games + repeat.overlap.swapped_player_games
            if is_earlier or not (self.seen[game.row] and self.seen[other.row])
        ]
        fresh = [game for game in twins if not self.seen[game.row]]
        return 2 * len(fresh) <= len(twins)

    def _is_superseded(self, repeat: RepeatOdds) -> bool:
        """Says whether the first of two copies has itself given way to a third."""
        if self._is_earlier(repeat):
            return False
        return all(
            self.seen[old.row]
            for _, old in repeat.overlap.shared_games + repeat.overlap.swapped_player_games
        )

    def _is_earlier(self, own: RepeatOdds) -> bool:
        return bool(self.sendings.all[own.old_index].memory_key)

    def _mark(self, twins: list[tuple[SubmittedGame, SubmittedGame]]) -> None:
        """The first of each two is not rated, since the second is."""
        for game, kept in twins:
            if self.status[game.row] < GameStatus.EXCLUDED:
                self.status[game.row] = (
                    GameStatus.EXCLUDED
                    if kept.status == GameStatus.EXCLUDED
                    else GameStatus.ALREADY_RATED
                )
                self.reason[game.row] = (
                    format_month_number(kept.period) or self.events[kept.submission].location.file
                )
            self.seen[game.row] = True

    def _join(self, own: RepeatOdds) -> None:
        event, theirs = self.events[own.new_index], self.sendings.all[own.old_index]
        self.keys[own.new_index] = theirs.memory_key or self.keys[own.old_index]
        if not event.start:
            self.events[own.new_index] = replace(event, start=theirs.start, end=theirs.end)

    def _keep_first(self, own: RepeatOdds) -> None:
        self._mark(own.overlap.shared_games + own.overlap.replaced_games)
        self._join(own)

    def _stay_out(self, own: RepeatOdds) -> None:
        """An event that was left out is left out again, with any rounds that it has gained."""
        if self.sendings.all[own.old_index].is_left_out:
            event, reason = (
                self.events[own.new_index],
                format_month_number(own.overlap.old_games[0].period),
            )
            self._mark(
                [
                    (game, own.overlap.old_games[0])
                    for game in own.overlap.new_games
                    if not self.seen[game.row]
                ]
            )
            rulings = replace(
                event.decisions, left_out_reason=LeftOutReason.BY_DECISION, reason=reason
            )
            self.events[own.new_index] = replace(event, decisions=rulings)

    def _left_out_copy(self, own: RepeatOdds) -> None:
        """The officer may have left out one copy so as to keep the other."""
        self.seen[
            [game.row for game, _ in own.overlap.shared_games + own.overlap.replaced_games]
        ] = True
        self._join(own)
        is_plain_copy = own.verdict is RepeatVerdict.SAME and not self._is_earlier(own)
        if is_plain_copy and not self.events[own.old_index].is_left_out:
            self.wording.report_copy_left_out(
                self.events[own.old_index], self.events[own.new_index]
            )

    def _correct(self, own: RepeatOdds) -> None:
        overlap, event, theirs = (
            own.overlap,
            self.events[own.new_index],
            self.sendings.all[own.old_index],
        )
        if not theirs.memory_key:
            self._mark([(old, new) for new, old in overlap.shared_games + overlap.replaced_games])
            self._join(own)
        elif not theirs.is_left_out:  # else it is rated now, as a new event
            if overlap.replaced_games:
                self.wording.report_changed_pairings(event, own)
            else:
                self._amend(
                    own, overlap.changed_results, event.type if event.type != theirs.type else ""
                )
            self._mark(overlap.shared_games + overlap.swapped_player_games)
            self._join(own)

    def _amend(self, repeat: RepeatOdds, changed: list[GameCopies], new_type: str = "") -> None:
        """Takes the file's `changed` results, and any that were set by hand, to the month that rated them."""
        if not self._is_earlier(repeat):
            return
        event = self.events[repeat.new_index]
        twins = repeat.overlap.shared_games
        by_hand = [
            (new, old)
            for new, old in twins
            if (new.is_set_by_hand and new.result_differs_from(old))
            or (self.games.is_left_out_by_hand[new.row] and old.status == PLAYED)
        ]
        if overruled := [
            (new, old)
            for new, old in twins
            if old.is_set_by_hand and not new.is_set_by_hand and new.result_differs_from(old)
        ]:
            self.wording.report_hand_results_kept(event, overruled)
        source = f"{self.context.period}/{event.address}"
        retyped = twins if new_type else []
        needed = [
            *build_amendments(changed, retyped, self.memory, self._number_of, source, new_type),
            *build_amendments(
                by_hand,
                [],
                self.memory,
                self._number_of,
                f"{event.address}, {self.context.period}",
                "",
            ),
        ]
        if needed:
            self.wording.report_amendments(event, tuple(needed))

    def _number_of(self, player_id: str) -> int:
        found = np.flatnonzero(
            self.field.players.id == self.context.decisions.canonical_id(player_id)
        )
        return int(found[0]) if len(found) else NO_ROW
