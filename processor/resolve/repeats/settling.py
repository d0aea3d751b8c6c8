"""Marks the games that were submitted before, and asks where that is only likely."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, object_array
from processor.model.codes import PLAYED, GameStatus
from processor.model.decisions import EARLIER_LISTS, OWN_ROWS, DecisionKind
from processor.model.inputs import EventMemory
from processor.model.months import format_month_number
from processor.model.options import MonthState
from processor.model.resolved import Event, Games, IdentifiedPlayers, LeftOutReason, map_events
from processor.resolve.context import MonthContext
from processor.resolve.repeats.amendments import AmendmentBuilder
from processor.resolve.repeats.corrected_copies import find_corrected_copies
from processor.resolve.repeats.findings import RepeatReporter
from processor.resolve.repeats.hand_changes import HandChanges, is_set_aside
from processor.resolve.repeats.ordering import copy_order, make_event_keys, rank_submissions
from processor.resolve.repeats.overlap import GameCopies
from processor.resolve.repeats.pasted import PastedRows, find_pasted_rows
from processor.resolve.repeats.screening import RepeatScreen
from processor.resolve.repeats.submissions import THIS_MONTH, Submissions, SubmittedGame
from processor.resolve.repeats.verdicts import (
    RepeatOdds,
    RepeatVerdict,
    find_repeats,
    have_same_name,
)

# A decision about one copy of an event amounts to this decision about the other copy.
_DECISION_FOR_OTHER_COPY = {
    DecisionKind.SAME_EVENT: DecisionKind.CORRECTS_EVENT,
    DecisionKind.CORRECTS_EVENT: DecisionKind.SAME_EVENT,
    DecisionKind.SEPARATE_EVENT: DecisionKind.SEPARATE_EVENT,
}


@dataclass(frozen=True)
class SettledEvents:
    """The month's events and games, with those that were submitted before marked as such."""

    events: list[Event]
    event_keys: list[str]
    games: Games

    @property
    def event_ranks(self) -> Array:
        """Returns each event's rank in order of start."""
        _, ranks = np.unique(object_array(self.event_keys), return_inverse=True)
        return ranks


def settle_repeats(
    events: list[Event],
    games: Games,
    identified: IdentifiedPlayers,
    submissions: Submissions,
    memory: EventMemory,
    context: MonthContext,
) -> SettledEvents:
    """Settles the rows that are pasted within an event, and then the events that repeat another."""
    settler = _Settler(events, games, identified, submissions, memory, context)
    is_crosstable = map_events(events, lambda event: event.origin.is_mirrored, bool)
    for pasted_rows in find_pasted_rows(submissions, games, is_crosstable):
        settler.settle_pasted(pasted_rows)

    # Pasted rows take no part in comparing one event with another.
    table = submissions.table
    marked_rows = np.flatnonzero(settler.games.is_in_other_submission)
    is_pasted = np.isin(table.row, marked_rows) & (table.period == THIS_MONTH)
    if is_pasted.any():
        submissions = Submissions(events, memory, table.rows(~is_pasted))
        settler.submissions = submissions

    ranks = rank_submissions(events, submissions)
    repeats_by_event = _find_repeats_by_event(submissions, ranks)
    for new_index in sorted(repeats_by_event, key=lambda index: ranks[index]):
        settler.settle(new_index, repeats_by_event[new_index], repeats_by_event.keys())
    return SettledEvents(settler.events, settler.event_keys, settler.games)


def _find_repeats_by_event(submissions: Submissions, ranks: Array) -> dict[int, list[RepeatOdds]]:
    repeats = find_repeats(submissions, RepeatScreen(submissions, ranks))
    pairs_in_question = {
        (repeat.new_index, repeat.old_index)
        for repeat in repeats
        if repeat.verdict is RepeatVerdict.ASK
    }
    repeats.extend(find_corrected_copies(submissions, ranks, pairs_in_question))
    repeats_by_event = defaultdict(list)
    for repeat in repeats:
        repeats_by_event[repeat.new_index].append(repeat)
    return repeats_by_event


def find_decision_between(
    event: Event, first: Event, first_is_a_repeat: bool
) -> DecisionKind | None:
    """Returns what the officer said of either of two copies, as if it were said of the later."""
    if decision := dict(event.decisions.repeat_kinds_by_target).get(first.address):
        return decision
    if decision := dict(first.decisions.repeat_kinds_by_target).get(event.address):
        return _DECISION_FOR_OTHER_COPY[decision]

    # What is left is a decision that does not say which other copy it is about.
    first_decision = first.decisions.repeat_kind
    if event.decisions.repeat_kind or first_is_a_repeat or not first_decision:
        return event.decisions.repeat_kind
    # Release 2.0 took `a (2).xlsx` for the first copy, and so its "same event" about `a.xlsx` keeps
    # `a (2).xlsx`.
    is_later_copy = copy_order(event.address) > copy_order(first.address)
    was_first_in_release_2_0 = is_later_copy and event.address < first.address
    if first_decision is DecisionKind.SAME_EVENT and not was_first_in_release_2_0:
        return DecisionKind.SAME_EVENT
    return _DECISION_FOR_OTHER_COPY[first_decision]


class _Settler:
    """Acts on verdicts and decisions, changing its own copies of the month's events and games."""

    def __init__(
        self,
        events: list[Event],
        games: Games,
        identified: IdentifiedPlayers,
        submissions: Submissions,
        memory: EventMemory,
        context: MonthContext,
    ) -> None:
        self.hand_changes = HandChanges(games)
        self.games = self.hand_changes.games
        self.events = list(events)
        self.event_keys = make_event_keys(events, context.period)
        self.identified = identified
        self.submissions = submissions
        self.memory = memory
        self.context = context
        self.reporter = RepeatReporter(events, games, identified, submissions.all, context)
        # This column is read once for each shared game, so it is kept at hand.
        self.is_duplicate = self.games.is_in_other_submission

    def settle_pasted(self, pasted_rows: PastedRows) -> None:
        event = self.events[pasted_rows.event]
        decision = event.decisions.repeat_kind_for(OWN_ROWS)
        if decision is DecisionKind.SEPARATE_EVENT:
            return
        verdict = RepeatVerdict.SAME if decision else pasted_rows.verdict
        if verdict is RepeatVerdict.ASK and self.context.options.state is MonthState.PUBLISHED:
            verdict = RepeatVerdict.NAMESAKE  # An earlier release rated them without asking.
        self.reporter.report_pasted_rows(event, pasted_rows, verdict)
        if verdict is RepeatVerdict.NAMESAKE:
            return

        copy_rows = pasted_rows.copy_rows
        original_rows = pasted_rows.original_rows
        for copy_row, original_row in zip(copy_rows.tolist(), original_rows.tolist(), strict=True):
            self.hand_changes.link_copies(copy_row, original_row)
        unrated_rows = original_rows if decision is DecisionKind.CORRECTS_EVENT else copy_rows
        self.games.status[unrated_rows] = GameStatus.ALREADY_RATED
        self.games.reason[unrated_rows] = event.location.file
        self.is_duplicate[unrated_rows] = True

    def settle(
        self, new_index: int, repeats: list[RepeatOdds], repeating_events: Collection[int]
    ) -> None:
        """Settles one event against each submission that it may repeat.

        `repeating_events` are all the month's events that may repeat another.
        """
        event = self.events[new_index]
        is_month_published = self.context.options.state is MonthState.PUBLISHED
        merged_repeats: list[RepeatOdds] = []
        undecided_repeats: list[RepeatOdds] = []
        for repeat in self._sort_for_settling(repeats):
            if self._is_copy_of_a_copy(repeat) or (merged_repeats and self._is_superseded(repeat)):
                continue
            decision = self._find_decision(repeat, repeating_events)
            is_only_namesake = repeat.verdict is RepeatVerdict.NAMESAKE and not decision
            if decision is DecisionKind.SEPARATE_EVENT or is_only_namesake:
                self.reporter.report_both_rated(event, repeat, is_decided=bool(decision))
                continue

            self._share_hand_changes(repeat, decision)
            if event.is_left_out:
                self._settle_left_out_copy(repeat)
            elif decision is DecisionKind.CORRECTS_EVENT:
                self._apply_correction(repeat)
                merged_repeats.append(repeat)
            elif decision or repeat.verdict is RepeatVerdict.SAME:
                self._amend_earlier_months(repeat, changed_games=[])
                self._keep_first_copy(repeat)
                self._leave_out_again(repeat)
                merged_repeats.append(repeat)
            elif repeat.overlap.swapped_player_games and is_month_published:
                # The month was published by an earlier release, which did not ask about these.
                self.reporter.report_corrected_copy(event, repeat)
            else:
                self._keep_first_copy(repeat)
                undecided_repeats.append(repeat)

        if undecided_repeats:
            # One decision cannot serve for both an earlier list and another copy.
            of_earlier_lists = list(filter(self._is_of_earlier_month, undecided_repeats))
            self.reporter.ask_if_repeat(event, of_earlier_lists or undecided_repeats)
        if merged_repeats:
            settled_event = self.events[new_index]
            self.reporter.report_same_event(settled_event, merged_repeats, self.games.status)

    def _sort_for_settling(self, repeats: list[RepeatOdds]) -> list[RepeatOdds]:
        corrected_indexes = {
            repeat.old_index for repeat in repeats if repeat.overlap.swapped_player_games
        }

        def precedence(repeat: RepeatOdds) -> tuple[bool, ...]:
            # A swapped player's games would otherwise pass for new rounds of the same event.
            has_swapped_player = bool(repeat.overlap.swapped_player_games)
            is_plain_copy = (
                repeat.verdict is RepeatVerdict.SAME and repeat.old_index not in corrected_indexes
            )
            return (
                self.submissions.all[repeat.old_index].is_left_out,
                not self._is_of_earlier_month(repeat),
                self._is_superseded(repeat),
                not (has_swapped_player or is_plain_copy),
            )

        return sorted(repeats, key=precedence)

    def _share_hand_changes(self, repeat: RepeatOdds, decision: DecisionKind | None) -> None:
        """Links the games of two of this month's copies, if there is good reason to.

        A likeness that may be chance is no ground for changing another event's result.
        """
        new = self.submissions.all[repeat.new_index]
        old = self.submissions.all[repeat.old_index]
        is_one_event = decision or repeat.verdict is RepeatVerdict.SAME or have_same_name(new, old)
        if is_one_event and not self._is_of_earlier_month(repeat):
            for new_game, old_game in repeat.overlap.shared_games:
                self.hand_changes.link_copies(new_game.row, old_game.row)

    def _find_decision(
        self, repeat: RepeatOdds, repeating_events: Collection[int]
    ) -> DecisionKind | None:
        event = self.events[repeat.new_index]
        if self._is_of_earlier_month(repeat):
            return event.decisions.repeat_kind_for(EARLIER_LISTS)
        first = self.events[repeat.old_index]
        return find_decision_between(event, first, repeat.old_index in repeating_events)

    def _is_copy_of_a_copy(self, repeat: RepeatOdds) -> bool:
        """Says whether half the shared games, or more, have been matched with a third submission's.

        Games that both have in common with a third say nothing: two copies of a league's table
        share its old rounds with last month, and their new rounds with each other alone.
        """
        copies = repeat.overlap.shared_games + repeat.overlap.swapped_player_games
        if not self._is_of_earlier_month(repeat):
            copies = [
                (new, old)
                for new, old in copies
                if not (self.is_duplicate[new.row] and self.is_duplicate[old.row])
            ]
        unmatched_games = [new for new, _ in copies if not self.is_duplicate[new.row]]
        return 2 * len(unmatched_games) <= len(copies)

    def _is_superseded(self, repeat: RepeatOdds) -> bool:
        """Says whether the first of two copies has itself given way to a third."""
        if self._is_of_earlier_month(repeat):
            return False
        copies = repeat.overlap.shared_games + repeat.overlap.swapped_player_games
        return all(self.is_duplicate[old.row] for _, old in copies)

    def _is_of_earlier_month(self, repeat: RepeatOdds) -> bool:
        return bool(self.submissions.all[repeat.old_index].memory_key)

    def _mark_duplicates(self, pairs: list[tuple[SubmittedGame, SubmittedGame]]) -> None:
        """Keeps the first game of each pair from being rated, since the second stands for it."""
        for duplicate, kept_game in pairs:
            self.is_duplicate[duplicate.row] = True
            if is_set_aside(self.games, duplicate.row):
                continue
            if kept_game.status == GameStatus.EXCLUDED:
                self.games.status[duplicate.row] = GameStatus.EXCLUDED
            else:
                self.games.status[duplicate.row] = GameStatus.ALREADY_RATED
            if kept_game.period == THIS_MONTH:
                self.games.reason[duplicate.row] = self.events[kept_game.submission].location.file
            else:
                self.games.reason[duplicate.row] = format_month_number(kept_game.period)

    def _join_events(self, repeat: RepeatOdds) -> None:
        """Gives the new copy the old one's key, and its dates too if it has none."""
        event = self.events[repeat.new_index]
        old = self.submissions.all[repeat.old_index]
        self.event_keys[repeat.new_index] = old.memory_key or self.event_keys[repeat.old_index]
        if not event.start:
            self.events[repeat.new_index] = replace(event, start=old.start, end=old.end)

    def _keep_first_copy(self, repeat: RepeatOdds) -> None:
        self._mark_duplicates(repeat.overlap.shared_games + repeat.overlap.replaced_games)
        self._join_events(repeat)

    def _leave_out_again(self, repeat: RepeatOdds) -> None:
        """Leaves out the new copy, with any rounds that it has gained, if the old was left out."""
        if not self.submissions.all[repeat.old_index].is_left_out:
            return
        old_game = repeat.overlap.old_games[0]
        added_games = [game for game in repeat.overlap.new_games if not self.is_duplicate[game.row]]
        self._mark_duplicates([(game, old_game) for game in added_games])
        event = self.events[repeat.new_index]
        decisions = replace(
            event.decisions,
            left_out_reason=LeftOutReason.BY_DECISION,
            reason=format_month_number(old_game.period),
        )
        self.events[repeat.new_index] = replace(event, decisions=decisions)

    def _settle_left_out_copy(self, repeat: RepeatOdds) -> None:
        """Leaves the first copy alone, since the officer may have left this out to keep that."""
        copies = repeat.overlap.shared_games + repeat.overlap.replaced_games
        self.is_duplicate[[new.row for new, _ in copies]] = True
        self._join_events(repeat)
        if repeat.verdict is RepeatVerdict.SAME and not self._is_of_earlier_month(repeat):
            first = self.events[repeat.old_index]
            if not first.is_left_out:
                self.reporter.report_copy_left_out(first, copy=self.events[repeat.new_index])

    def _apply_correction(self, repeat: RepeatOdds) -> None:
        """Makes the new copy's results hold: at once, or by amending the month that rated them."""
        overlap = repeat.overlap
        if not self._is_of_earlier_month(repeat):
            copies = overlap.shared_games + overlap.replaced_games
            self._mark_duplicates([(old, new) for new, old in copies])
            self._join_events(repeat)
            return

        event = self.events[repeat.new_index]
        old_submission = self.submissions.all[repeat.old_index]
        if old_submission.is_left_out:
            return  # It is rated now, as a new event.
        if overlap.replaced_games:
            self.reporter.report_changed_pairings(event, repeat)
        else:
            new_type = event.type if event.type != old_submission.type else ""
            self._amend_earlier_months(repeat, overlap.changed_results, new_type)
        self._mark_duplicates(overlap.shared_games + overlap.swapped_player_games)
        self._join_events(repeat)

    def _amend_earlier_months(
        self, repeat: RepeatOdds, changed_games: list[GameCopies], new_type: str = ""
    ) -> None:
        """Takes the file's changes, and any made by hand, to the months that rated the games."""
        if not self._is_of_earlier_month(repeat):
            return
        event = self.events[repeat.new_index]
        shared_games = repeat.overlap.shared_games
        changed_by_hand = [
            (new, old)
            for new, old in shared_games
            if (new.is_set_by_hand and new.result_differs_from(old))
            or (self.games.is_left_out_by_hand[new.row] and old.status == PLAYED)
        ]
        overruled_games = [
            (new, old)
            for new, old in shared_games
            if old.is_set_by_hand and not new.is_set_by_hand and new.result_differs_from(old)
        ]
        if overruled_games:
            self.reporter.report_hand_results_kept(event, overruled_games)

        builder = AmendmentBuilder(self.memory, self._find_player)
        file_reason = f"{self.context.period}/{event.address}"
        hand_reason = f"{event.address}, {self.context.period}"
        amendments = builder.amend_results(changed_games, file_reason)
        if new_type:
            amendments += builder.amend_type(shared_games, new_type, file_reason)
        amendments += builder.amend_results(changed_by_hand, hand_reason)
        if amendments:
            self.reporter.report_amendments(event, tuple(amendments))

    def _find_player(self, player_id: str) -> int:
        """Returns the row of the player who has, or once had, this ID, or else NO_ROW."""
        current_id = self.context.decisions.canonical_id(player_id)
        rows = np.flatnonzero(self.identified.players.id == current_id)
        return int(rows[0]) if len(rows) else NO_ROW
