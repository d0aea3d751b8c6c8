"""Builds the lists that the period starts from.

They are the supplied lists with three additions: newcomers, players who join at a rating, and the
officer's corrections.
"""

from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import Array, group_rows, max_by_group
from processor.model.codes import NOT_GIVEN, RATING_TYPES, STANDARD, RatingSource
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import ListFacts, Players
from processor.model.months import Month, nearest_known_month
from processor.model.options import UnlistedPolicy
from processor.model.phrase import type_phrase
from processor.model.ratings import AddedRatings, ListFactsByType, OpeningState
from processor.model.resolved import Event, IdentifiedPlayers, map_events
from processor.resolve.context import MonthContext
from processor.resolve.lists import MergedLists, withdraw_peak
from processor.resolve.repeats.settling import SettledEvents
from processor.text.names.folding import name_key


@dataclass(frozen=True)
class OpeningLists:
    state: OpeningState
    # Each entry has its printed rating where that stands in for a list, and otherwise NOT_GIVEN.
    printed_ratings: Array


def build_opening_lists(
    settled: SettledEvents,
    identified: IdentifiedPlayers,
    merged_lists: MergedLists,
    joins_by_decision: Array,
    context: MonthContext,
) -> OpeningLists:
    """Returns the opening lists, with a row for every identified player.

    `joins_by_decision` marks the entries whose players are to join at their printed rating.
    """
    player_count = len(identified.players)
    does_everyone_join = context.options.unlisted == UnlistedPolicy.RATED
    has_lists = bool(merged_lists.by_type or (does_everyone_join and context.options.start_lists))
    printed_ratings = _usable_printed_ratings(settled.events, identified, has_lists, context)
    if has_lists:
        lists = _pad_lists(merged_lists.by_type, player_count)
    else:
        lists = _lists_from_events(settled, identified, printed_ratings, context)
    _start_new_lists(lists, merged_lists, player_count, context)

    adder = _RatingAdder(settled, identified, lists, context)
    if has_lists:
        new_types = [
            rating_type for rating_type in lists if rating_type not in merged_lists.by_type
        ]
        types_from_files = [
            rating_type
            for rating_type in new_types
            if rating_type in context.types_started_from_files
        ]
        starts_a_list = np.isin(adder.entry_types, types_from_files)
        may_join = joins_by_decision | starts_a_list | does_everyone_join
        adder.admit_players(may_join, joins_by_decision, new_types)

    decided_k: dict[str, dict[int, int]] = {}
    default_type = next(iter(lists)) if len(lists) == 1 else STANDARD
    for decision in context.decisions.of_kind(DecisionKind.RATING, DecisionKind.K):
        rating_type = decision.type or default_type
        player = _find_corrected_player(decision, identified.players, context)
        if player is None or rating_type not in lists or identified.is_guest[player]:
            continue
        context.decisions.mark_used(decision)
        if decision.kind is DecisionKind.K:
            decided_k.setdefault(rating_type, {})[player] = int(decision.value)
        else:
            adder.correct_rating(rating_type, player, decision)
            is_of_type = adder.entry_types == rating_type
            is_corrected = is_of_type & (identified.player_by_entry == player)
            printed_ratings = np.where(is_corrected, NOT_GIVEN, printed_ratings)

    if context.options.is_from_zero:
        _count_from_zero(lists, merged_lists.by_type)
    state = OpeningState(
        birth_year=identified.players.birth_year,
        lists=lists,
        pending=merged_lists.pending_games,
        decided_k=decided_k,
        added_ratings=AddedRatings.concat(adder.added_ratings),
    )
    return OpeningLists(state, printed_ratings)


def _count_from_zero(lists: ListFactsByType, supplied_lists: ListFactsByType) -> None:
    """States, in place, that whoever has joined a list has no games yet, and no unknown peak."""
    for rating_type, lists_by_month in lists.items():
        for month, facts in lists_by_month.items():
            has_joined = facts.rating > 0
            if (supplied := supplied_lists.get(rating_type, {}).get(month)) is not None:
                has_joined &= supplied.pad_to(len(facts)).rating == 0
            lists_by_month[month] = replace(
                facts,
                total_games=np.where(has_joined, 0, facts.total_games),
                peak=np.where(has_joined, np.maximum(facts.peak, facts.rating), facts.peak),
            )


def _pad_lists(lists: ListFactsByType, player_count: int) -> ListFactsByType:
    """Returns the lists with blank rows added for the newcomers and guests."""
    return {
        rating_type: {month: facts.pad_to(player_count) for month, facts in lists_by_month.items()}
        for rating_type, lists_by_month in lists.items()
    }


def _start_new_lists(
    lists: ListFactsByType, merged_lists: MergedLists, player_count: int, context: MonthContext
) -> None:
    """Adds a blank list of each rating type that starts now, or a standard one if there is none."""
    decisions = context.decisions
    for decision in decisions.of_kind(DecisionKind.START_LIST, DecisionKind.START_FROM_FILES):
        if decision.type not in merged_lists.by_type:
            decisions.mark_used(decision)
    new_types = context.new_list_types
    if not new_types and not lists:
        new_types = [STANDARD]
    for rating_type in new_types:
        lists.setdefault(rating_type, {context.period.previous: ListFacts.blank(player_count)})


def _type_unless_left_out(event: Event) -> str:
    return "" if event.is_left_out else event.type


class _RatingAdder:
    """Puts ratings on the opening lists, in place, and keeps a record of them."""

    def __init__(
        self,
        settled: SettledEvents,
        identified: IdentifiedPlayers,
        lists: ListFactsByType,
        context: MonthContext,
    ) -> None:
        self.identified = identified
        self.lists = lists
        self.context = context
        self.added_ratings: list[AddedRatings] = []

        def start_month(event: Event) -> Month:
            return Month.from_date(event.effective_start(context.period))

        entry_events = identified.entries.event
        self.entry_types = map_events(settled.events, _type_unless_left_out, object)[entry_events]
        self.entry_months = map_events(settled.events, start_month, int)[entry_events]
        self.entry_event_ranks = settled.event_ranks[entry_events]

    def admit_players(
        self, may_join: Array, joins_by_decision: Array, new_types: list[str]
    ) -> None:
        """Lists unrated players at the rating printed in the earliest event that prints one.

        Both masks are by entry. `new_types` are the rating types whose lists start this month.
        """
        if not may_join.any():
            return
        players = self.identified.player_by_entry
        # This is read first, so that those who join the standard list now still count as unrated.
        standard_ratings = self._latest_ratings(STANDARD) if STANDARD in self.lists else None
        for rating_type in self.lists:
            would_join = may_join & self._eligible_entry_mask(rating_type)
            edition = self.context.rules.edition_for_list(rating_type, self.context.period)
            borrows_standard = edition.standard_start.applies and rating_type not in new_types
            if borrows_standard and standard_ratings is not None:
                # RB 7.2.1 already gives a rating to a player who has a standard one.
                would_join &= joins_by_decision | (standard_ratings[players] == 0)
            was_rated = self._ever_rated_mask(rating_type)[players]
            self._warn_of_dropped_players(rating_type, np.unique(players[would_join & was_rated]))
            self._admit_entries(rating_type, np.flatnonzero(would_join & ~was_rated))

    def _latest_ratings(self, rating_type: str) -> Array:
        lists_by_month = self.lists[rating_type]
        return lists_by_month[max(lists_by_month)].rating

    def _eligible_entry_mask(self, rating_type: str) -> Array:
        """Marks the entries that print a rating of this type for an unrated player, bar guests."""
        players = self.identified.player_by_entry
        is_eligible: Array = self._latest_ratings(rating_type)[players] == 0
        is_eligible &= self.entry_types == rating_type
        is_eligible &= self.identified.entries.rating >= self.context.rating_floor(rating_type)
        is_eligible &= ~self.identified.is_guest[players]
        return is_eligible

    def _ever_rated_mask(self, rating_type: str) -> Array:
        """Marks the players who have a rating or a peak on any list of this type."""
        lists = self.lists[rating_type].values()
        was_rated: Array = np.logical_or.reduce(
            [(facts.rating > 0) | (facts.peak > 0) for facts in lists]
        )
        return was_rated

    def _warn_of_dropped_players(self, rating_type: str, players: Array) -> None:
        if len(players):
            names = sorted(map(self.identified.label, players))
            self.context.problems.warn(
                "dropped-stays-off", type=type_phrase(rating_type), names=names
            )

    def _admit_entries(self, rating_type: str, rows: Array) -> None:
        """Lists the players of these entries, each at the highest rating in their first event."""
        if not len(rows):
            return
        players = self.identified.player_by_entry
        ratings = self.identified.entries.rating
        months = self.entry_months
        rows = rows[np.lexsort((-ratings[rows], self.entry_event_ranks[rows], months[rows]))]
        _, first_of_each_player = group_rows(players[rows])
        rows = rows[first_of_each_player]
        self._add_to_lists(
            rating_type, players[rows], ratings[rows], months[rows], RatingSource.JOINED
        )
        names = sorted(f"{self.identified.label(players[row])} ({ratings[row]})" for row in rows)
        self.context.problems.note(
            "joined", type=type_phrase(rating_type), count=len(rows), names=names
        )

    def correct_rating(self, rating_type: str, player: int, decision: Decision) -> None:
        """Gives a player the decision's rating, or none if that is under the floor."""
        latest_month = max(self.lists[rating_type])
        rating = int(decision.value)
        floor = self.context.rules.edition_for_list(rating_type, latest_month).floor.rating
        if 0 < rating < floor:
            rating = 0
            self.context.problems.warn(
                "under-floor",
                decision.location,
                floor=floor,
                type=type_phrase(rating_type),
                names=[decision.name or decision.id],
            )
        self._add_to_lists(
            rating_type,
            players=np.array([player]),
            ratings=np.array([rating]),
            start_months=np.array([self._correction_start(rating_type, player)]),
            source=RatingSource.DECISION,
        )

    def _correction_start(self, rating_type: str, player: int) -> Month:
        """Returns the month from which a corrected rating holds.

        That is the latest list's, except that a rating for a player who had none holds from their
        earliest event on.
        """
        lists_by_month = self.lists[rating_type]
        latest_month = max(lists_by_month)
        type_code = RATING_TYPES.index(rating_type)
        has_just_joined = any(
            player in added.player[added.type == type_code] for added in self.added_ratings
        )
        if lists_by_month[latest_month].rating[player] and not has_just_joined:
            return latest_month

        uses_rating = (self.entry_types == rating_type) | (rating_type == STANDARD)
        is_affected = uses_rating & (self.identified.player_by_entry == player)
        start = Month(self.entry_months[is_affected].min(initial=latest_month))
        if not has_just_joined:
            # An earlier list on which they were rated stands.
            for month, facts in lists_by_month.items():
                if facts.rating[player]:
                    start = max(start, month.next)
        return start

    def _add_to_lists(
        self,
        rating_type: str,
        players: Array,
        ratings: Array,
        start_months: Array,
        source: RatingSource,
    ) -> None:
        """Writes each player's rating on the list of their start month, and on every later one."""
        lists_by_month = self.lists[rating_type]
        first_months = np.array(
            [nearest_known_month(lists_by_month, month) for month in start_months.tolist()], int
        )
        affected_months = [month for month in lists_by_month if month >= first_months.min()]
        for month in affected_months:
            facts = lists_by_month[month]
            has_started = first_months <= month
            old_columns = facts.present_columns() | {ListFacts.rating: facts.rating}
            columns = {column: values.copy() for column, values in old_columns.items()}
            withdraw_peak(columns, players[has_started])
            columns[ListFacts.rating][players[has_started]] = ratings[has_started]
            lists_by_month[month] = ListFacts.from_columns(columns, len(facts))
        type_code = RATING_TYPES.index(rating_type)
        self.added_ratings.append(
            AddedRatings(player=players, type=type_code, since=first_months, source=source)
        )


def _usable_printed_ratings(
    events: list[Event], identified: IdentifiedPlayers, has_lists: bool, context: MonthContext
) -> Array:
    """Returns each entry's printed rating where that stands in for a list, or else NOT_GIVEN.

    It does so for guests, and for everyone if there is no list. One under the floor becomes 0.
    """
    entries = identified.entries
    is_guest = identified.is_guest[identified.player_by_entry]
    floor_by_event = map_events(events, lambda event: context.rating_floor(event.list_type), int)
    is_used = is_guest if has_lists else np.ones(len(entries), bool)
    is_too_low = is_used & (entries.rating > 0) & (entries.rating < floor_by_event[entries.event])
    for event_number in np.unique(entries.event[is_too_low & ~is_guest]).tolist():
        event = events[event_number]
        context.problems.warn(
            "under-floor",
            event.location,
            floor=floor_by_event[event_number],
            type=type_phrase(event.list_type),
            names=entries.name[is_too_low & (entries.event == event_number)].tolist(),
        )
    ratings = np.where(is_used, np.where(is_too_low, 0, entries.rating), NOT_GIVEN)
    # A table of games may print a player's rating on only some of their rows.
    groups, first_rows = group_rows(entries.event, identified.player_by_entry)
    highest_by_group = max_by_group(groups, ratings, len(first_rows), NOT_GIVEN)
    return np.where(ratings == NOT_GIVEN, highest_by_group[groups], ratings)


def _lists_from_events(
    settled: SettledEvents,
    identified: IdentifiedPlayers,
    printed_ratings: Array,
    context: MonthContext,
) -> ListFactsByType:
    """Makes up last month's lists, when none is supplied, from the latest printed ratings."""
    entry_events = identified.entries.event
    entry_players = identified.player_by_entry
    entry_event_ranks = settled.event_ranks[entry_events]
    type_by_event = map_events(settled.events, _type_unless_left_out, object)
    is_usable = (printed_ratings != NOT_GIVEN) & ~identified.is_guest[entry_players]
    lists: ListFactsByType = {}
    for rating_type in RATING_TYPES:
        if rating_type not in type_by_event:
            continue
        rows = np.flatnonzero(is_usable & (type_by_event == rating_type)[entry_events])
        # The latest event's rating is assigned last, so it is the one that stays.
        rows = rows[np.lexsort((printed_ratings[rows], entry_event_ranks[rows]))]
        ratings = np.zeros(len(identified.players), np.int32)
        ratings[entry_players[rows]] = printed_ratings[rows]
        lists[rating_type] = {context.period.previous: ListFacts(rating=ratings)}

    has_starting_ratings = all(
        context.rules.edition_for_list(rating_type, context.period).first_rating.starting_rating
        for rating_type in lists
    )
    needs_no_list = has_starting_ratings and (printed_ratings <= 0).all()
    if lists and not needs_no_list:
        report = context.problems.note if context.options.is_from_zero else context.problems.warn
        report("no-list")
    return lists


def _find_corrected_player(
    decision: Decision, players: Players, context: MonthContext
) -> int | None:
    """Returns the player whom a correction of a rating or K names, by ID or else by name."""
    name_matches = []
    if decision.name:
        key = name_key(decision.name)
        name_matches = [player for player, name in enumerate(players.name) if name_key(name) == key]
    matches = name_matches
    if decision.id:
        player_id = context.decisions.canonical_id(decision.id)
        matches = np.flatnonzero(players.id == player_id).tolist()
    if not matches:
        return None

    player = matches[0]
    if name_matches and player not in name_matches:
        context.problems.error(
            "decision-id-and-name",
            decision.location,
            id=decision.id,
            name=decision.name,
            other=players.name[player],
        )
    if len(matches) > 1:
        context.problems.error("decision-namesakes", decision.location, name=decision.name)
    return player
