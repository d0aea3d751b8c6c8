"""The lists as the period finds them: with newcomers, players who join at a rating, and the officer's corrections."""

from dataclasses import dataclass

import numpy as np

from processor.model.arrays import Array, group_rows, max_by_group
from processor.model.codes import NOT_GIVEN, RATING_TYPES, STANDARD, RatingSource
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import ListFacts, Players
from processor.model.months import Month, nearest_known_month
from processor.model.options import UnlistedPolicy
from processor.model.phrase import type_phrase
from processor.model.ratings import ListFactsByType, OpeningState, PlacedRatings
from processor.model.resolved import Event, IdentifiedPlayers, map_events
from processor.resolve.context import MonthContext
from processor.resolve.lists import MergedLists, withdraw_peak
from processor.resolve.repeats.settling import SettledEvents
from processor.text.names.folding import name_key


@dataclass(frozen=True)
class OpeningLists:
    state: OpeningState
    printed_ratings: (
        Array  # by entry: the printed rating where it stands in for a list, else NOT_GIVEN
    )


def build_opening_lists(
    settled: SettledEvents,
    field: IdentifiedPlayers,
    known: MergedLists,
    joins: Array,
    context: MonthContext,
) -> OpeningLists:
    """`joins` is by entry: a decision has them join at their printed rating."""
    size, options = len(field.players), context.options
    all_join = options.unlisted == UnlistedPolicy.RATED
    has_lists = bool(known.by_type or (all_join and options.start_lists))
    printed = _printed_ratings(settled.events, field, has_lists, context)
    lists = {
        kind: {month: own.pad_to(size) for month, own in months.items()}
        for kind, months in known.by_type.items()
    }
    if not has_lists:
        lists = _lists_from_events(settled, field, printed, context)
    for decision in context.decisions.of_kind(
        DecisionKind.START_LIST, DecisionKind.START_FROM_FILES
    ):
        if decision.type not in known.by_type:
            context.decisions.mark_used(decision)
    for kind in context.new_list_types or ([] if lists else [STANDARD]):
        lists.setdefault(kind, {context.period.previous: ListFacts.blank(size)})

    placer = _Placer(settled, field, lists, context)
    if has_lists:
        started = [kind for kind in lists if kind not in known.by_type]
        from_files = np.isin(
            placer.types, [kind for kind in started if kind in context.types_started_from_files]
        )
        placer.admit(joins | from_files | all_join, joins, started)
    decided_k: dict[str, dict[int, int]] = {}
    for decision in context.decisions.of_kind(DecisionKind.RATING, DecisionKind.K):
        kind = decision.type or (next(iter(lists)) if len(lists) == 1 else STANDARD)
        player = _corrected_player(decision, field.players, context)
        if player is None or kind not in lists or field.is_guest[player]:
            continue
        context.decisions.mark_used(decision)
        if decision.kind is DecisionKind.K:
            decided_k.setdefault(kind, {})[player] = int(decision.value)
        else:
            placer.correct(kind, player, decision)
            printed = np.where(
                (placer.types == kind) & (field.player_by_entry == player), NOT_GIVEN, printed
            )
    placed = PlacedRatings.concat(placer.placed)
    return OpeningLists(
        OpeningState(field.players.birth_year, lists, known.pending_games, decided_k, placed),
        printed,
    )


class _Placer:
    """Puts ratings on the lists."""

    def __init__(
        self,
        settled: SettledEvents,
        field: IdentifiedPlayers,
        lists: ListFactsByType,
        context: MonthContext,
    ) -> None:
        self.field, self.lists, self.context = field, lists, context
        event = field.entries.event
        # By entry:
        self.types = map_events(
            settled.events, lambda own: "" if own.is_left_out else own.type, object
        )[event]
        self.months = map_events(
            settled.events, lambda own: Month.from_date(own.effective_start(context.period)), int
        )[event]
        self.order = settled.event_ranks[event]
        self.placed: list[PlacedRatings] = []

    def admit(self, may_join: Array, decided: Array, started: list[str]) -> None:
        """At the rating printed in the earliest event that prints one. The first two are by entry."""
        if not may_join.any():
            return
        player, rating = self.field.player_by_entry, self.field.entries.rating
        rated_ever = {kind: self._rated_ever(kind) for kind in self.lists}
        standard = (
            self.lists[STANDARD][max(self.lists[STANDARD])].rating
            if STANDARD in self.lists
            else None
        )
        for kind, lists in self.lists.items():
            unrated = lists[max(lists)].rating[player] == 0
            wish = (
                may_join
                & unrated
                & (self.types == kind)
                & (rating >= self.context.rating_floor(kind))
            )
            wish &= ~self.field.is_guest[player]
            borrows = self.context.rules.edition_for_list(
                kind, self.context.period
            ).standard_start.applies
            if borrows and standard is not None and kind not in started:
                wish &= decided | (standard[player] == 0)  # RB 7.2.1 gives them one
            if len(dropped := np.unique(player[wish & rated_ever[kind][player]])):
                names = sorted(map(self.field.label, dropped))
                self.context.problems.warn("dropped-stays-off", type=type_phrase(kind), names=names)
            rows = np.flatnonzero(wish & ~rated_ever[kind][player])
            rows = rows[np.lexsort((-rating[rows], self.order[rows], self.months[rows]))]
            rows = rows[group_rows(player[rows])[1]]
            if len(rows):
                self._place(
                    kind, player[rows], rating[rows], self.months[rows], RatingSource.JOINED
                )
                names = sorted(f"{self.field.label(player[row])} ({rating[row]})" for row in rows)
                self.context.problems.note(
                    "joined", type=type_phrase(kind), count=len(rows), names=names
                )

    def _rated_ever(self, kind: str) -> Array:
        found: Array = np.logical_or.reduce(
            [(own.rating > 0) | (own.peak > 0) for own in self.lists[kind].values()]
        )
        return found

    def correct(self, kind: str, player: int, decision: Decision) -> None:
        """A rating for a player who had none holds from their earliest event on."""
        lists = self.lists[kind]
        month, rating = max(lists), int(decision.value)
        if 0 < rating < (floor := self.context.rules.edition_for_list(kind, month).floor.rating):
            names, rating = [decision.name or decision.id], 0
            self.context.problems.warn(
                "under-floor", decision.location, floor=floor, type=type_phrase(kind), names=names
            )
        joined = any(
            player in own.player[own.type == RATING_TYPES.index(kind)] for own in self.placed
        )
        since = month
        if joined or not lists[month].rating[player]:
            in_play = (self.field.player_by_entry == player) & (
                (self.types == kind) | (kind == STANDARD)
            )
            since = Month(self.months[in_play].min(initial=month))
            # An earlier list on which they were rated stands.
            since = max(
                [since, *(own.next for own in lists if lists[own].rating[player] and not joined)]
            )
        self._place(
            kind, np.array([player]), np.array([rating]), np.array([since]), RatingSource.DECISION
        )

    def _place(
        self, kind: str, players: Array, ratings: Array, since: Array, source: RatingSource
    ) -> None:
        lists = self.lists[kind]
        first = np.array([nearest_known_month(lists, month) for month in since.tolist()], int)
        for month in [month for month in lists if month >= first.min()]:
            listed, chosen = lists[month], first <= month
            columns = {
                own: values.copy()
                for own, values in (
                    listed.present_columns() | {ListFacts.rating: listed.rating}
                ).items()
            }
            withdraw_peak(columns, players[chosen])
            columns[ListFacts.rating][players[chosen]] = ratings[chosen]
            lists[month] = ListFacts.from_columns(columns, len(listed))
        self.placed.append(
            PlacedRatings(player=players, type=RATING_TYPES.index(kind), since=first, source=source)
        )


def _printed_ratings(
    events: list[Event], field: IdentifiedPlayers, has_lists: bool, context: MonthContext
) -> Array:
    entries, guest = field.entries, field.is_guest[field.player_by_entry]
    floor = map_events(events, lambda event: context.rating_floor(event.list_type), int)
    used = guest if has_lists else np.ones(len(entries), bool)
    low = used & (entries.rating > 0) & (entries.rating < floor[entries.event])
    for number in np.unique(entries.event[low & ~guest]).tolist():
        event, names = events[number], entries.name[low & (entries.event == number)].tolist()
        kind = type_phrase(event.list_type)
        context.problems.warn(
            "under-floor", event.location, floor=floor[number], type=kind, names=names
        )
    printed = np.where(used, np.where(low, 0, entries.rating), NOT_GIVEN)
    # A table of games may print a player's rating on some of their rows only.
    group, first = group_rows(entries.event, field.player_by_entry)
    return np.where(
        printed == NOT_GIVEN, max_by_group(group, printed, len(first), NOT_GIVEN)[group], printed
    )


def _lists_from_events(
    settled: SettledEvents, field: IdentifiedPlayers, printed: Array, context: MonthContext
) -> ListFactsByType:
    """With no list, each player's latest printed rating is their previous one."""
    event = field.entries.event
    order = settled.event_ranks[event]
    types = map_events(settled.events, lambda own: "" if own.is_left_out else own.type, object)
    lists: ListFactsByType = {}
    for kind in [kind for kind in RATING_TYPES if kind in types]:
        rows = np.flatnonzero(
            (types == kind)[event] & (printed != NOT_GIVEN) & ~field.is_guest[field.player_by_entry]
        )
        rows = rows[np.lexsort((printed[rows], order[rows]))]
        rating = np.zeros(len(field.players), np.int32)
        rating[field.player_by_entry[rows]] = printed[rows]
        lists[kind] = {context.period.previous: ListFacts(rating=rating)}
    all_start = all(
        context.rules.edition_for_list(kind, context.period).first_rating.starting_rating
        for kind in lists
    )
    if lists and not (all_start and (printed <= 0).all()):
        context.problems.warn("no-list")
    return lists


def _corrected_player(decision: Decision, players: Players, context: MonthContext) -> int | None:
    key = name_key(decision.name)
    named = (
        [player for player, name in enumerate(players.name) if name_key(name) == key]
        if decision.name
        else []
    )
    found = (
        np.flatnonzero(players.id == context.decisions.canonical_id(decision.id)).tolist()
        if decision.id
        else named
    )
    if found and named and found[0] not in named:
        other = players.name[found[0]]
        context.problems.error(
            "decision-id-and-name",
            decision.location,
            id=decision.id,
            name=decision.name,
            other=other,
        )
    if len(found) > 1:
        context.problems.error("decision-namesakes", decision.location, name=decision.name)
    return found[0] if found else None
