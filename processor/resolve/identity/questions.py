"""Puts what identification left open to the officer, with candidates and the likeliest answer."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from processor.model.arrays import Array, group_rows
from processor.model.codes import RATING_TYPES
from processor.model.decisions import IDENTITY_DECISIONS, DecisionKind, Person, Question, Suggestion
from processor.model.locations import Location
from processor.model.options import UnlistedPolicy
from processor.model.resolved import Games
from processor.resolve.games import played_entry_mask
from processor.resolve.identity.evidence import CandidateFit, evidence_weight
from processor.resolve.identity.identify import Identification
from processor.resolve.identity.roster import IdentityDoubt
from processor.resolve.identity.teams import reject_team_tables
from processor.resources import setting
from processor.text.language import format_person
from processor.text.names.folding import name_key
from processor.text.names.index import NameIndex
from processor.text.names.similarity import NameLikeness

_OF_ONE_ROW = ("id-twice", "name-twice")
_ABOUT_AN_ID = ("id-other-name", "id-of-namesake", "id-contradicted")
_OF_ONE_EVENT = (*_OF_ONE_ROW, *_ABOUT_AN_ID, "namesakes", "newcomer-namesakes")
# These come without candidates of their own.
_TO_LOOK_UP = ("id-twice", "decision-unknown-id", "decision-contradicted", "newcomer-namesakes")


def ask_identity_questions(identified: Identification, games: Games) -> None:
    asker, played = _Asker(identified), played_entry_mask(games, len(identified.identified.entries))
    teams = reject_team_tables(identified.roster)
    doubts = identified.roster.doubts + _seats_shared(identified, played)
    asker.ask(
        [
            doubt
            for doubt in doubts
            if identified.identified.entries.event[doubt.entry] not in teams
        ],
        played,
    )
    asker.tell_of_newcomers()


def _seats_shared(identified: Identification, played: Array) -> list[IdentityDoubt]:
    """Two rows of one crosstable that came out as one player."""
    entries, player = identified.identified.entries, identified.identified.player_by_entry
    rows = np.flatnonzero(played & (entries.start_number > 0))
    group, first = group_rows(entries.event[rows], player[rows])
    other_seat = entries.start_number[rows] != entries.start_number[rows[first]][group]
    shared = rows[np.isin(group, group[other_seat]) & ~identified.roster.is_decided[rows]]
    return [IdentityDoubt(entry, "name-twice", (int(player[entry]),)) for entry in shared.tolist()]


class _Asker:
    def __init__(self, identified: Identification) -> None:
        self.field, self.roster, self.evidence = (
            identified.identified,
            identified.roster,
            identified.evidence,
        )
        self.entries, self.problems = self.roster.entries, self.roster.context.problems
        lists = self.roster.merged_lists.by_type
        self.latest = {
            kind: lists[kind][max(lists[kind])].rating for kind in RATING_TYPES if kind in lists
        }

    def _where(self, entries: list[int]) -> Location:
        first = entries[0]
        row, column, file = (
            int(self.entries.row[first]),
            int(self.entries.column[first]),
            self.entries.file[first],
        )
        cell = self.roster.event_of(first).origin.cell_location(row, column, file)
        return cell.with_events(*set(self.entries.event[entries].tolist()))

    def _who(self, entry: int) -> str:
        return str(self.entries.name[entry] or self.entries.id[entry])

    def _describe(self, player: int, kind: str = "") -> Person:
        own = self.field.players
        lists = [
            self.latest[key]
            for key in (kind, *RATING_TYPES)
            if key in self.latest and player < self.roster.listed_count
        ]
        rating = next((int(ratings[player]) for ratings in lists if ratings[player] > 0), 0)
        born = int(own.birth_year[player])
        return Person(
            own.name[player], own.id[player], own.federation[player], born, rating, own.sex[player]
        )

    def ask(self, doubts: list[IdentityDoubt], played: Array) -> None:
        asked: dict[tuple[object, ...], list[IdentityDoubt]] = defaultdict(list)
        for doubt in doubts:
            event, seat, own_id = (
                own[doubt.entry]
                for own in (self.entries.event, self.entries.start_number, self.entries.id)
            )
            scope = (
                event if doubt.code in _OF_ONE_EVENT else 0,
                seat if doubt.code in _OF_ONE_ROW else 0,
            )
            if (
                self._who(doubt.entry) and not self.roster.is_left_out[doubt.entry]
            ):  # a nameless row is an error already
                asked[doubt.code, name_key(self._who(doubt.entry)), own_id, *scope].append(doubt)
        names = self.entries.name
        alike = self.roster.name_index.find_similar(
            names[own[0].entry] for own in asked.values() if own[0].code in _TO_LOOK_UP
        )
        times = Counter(key[1] for key in asked)
        answered = {
            name_key(decision.name)
            for decision in self.roster.decisions.of_kind(*IDENTITY_DECISIONS)
        }
        for (code, key, *_), same in asked.items():
            entry = same[0].entry
            if playing := [doubt for doubt in same if played[doubt.entry]]:
                near = [
                    player
                    for group in alike[names[entry]]
                    for player in self.evidence.closest_namesakes(entry, group)
                ]
                # An answer that names no event lasts, so the event is filled in only where one name needs several.
                narrow = code in (*_OF_ONE_ROW, *_ABOUT_AN_ID) or times[key] > 1 or key in answered
                self._error(playing, near, narrow)
            else:
                unplayed = "id-twice-unplayed" if code == "id-twice" else "not-identified"
                self.problems.note(
                    unplayed, self._where([entry]), name=self._who(entry), **same[0].details
                )

    def _error(self, same: list[IdentityDoubt], near: list[int], of_one_event: bool) -> None:
        doubt = same[0]
        fits = [self.evidence.weigh(doubt.entry, player) for player in {*doubt.candidates, *near}]
        considered = [
            fit
            for fit in fits
            if fit.player in doubt.candidates or fit.score >= evidence_weight("ask")
        ]
        ask = self._question(doubt.entry, self.evidence.rank(considered), doubt.code)
        ask = replace(
            ask,
            event=self.roster.event_of(doubt.entry).unique_name if of_one_event else "",
            number=int(self.entries.start_number[doubt.entry]) if doubt.code in _OF_ONE_ROW else 0,
        )
        where, candidates = self._where([own.entry for own in same]), list(ask.candidates)
        self.problems.error(
            doubt.code,
            where,
            ask,
            name=self._who(doubt.entry),
            candidates=candidates,
            **doubt.details,
        )

    def _question(self, entry: int, fits: list[CandidateFit], code: str) -> Question:
        """Whoever has quite another name is offered only if nobody else is."""
        event, row = self.roster.event_of(entry), self.roster.entry_as_person(entry)
        offered = ([fit for fit in fits if fit.name_likeness is not NameLikeness.OTHER] or fits)[
            : setting("matching", "candidates")
        ]
        return Question(
            choices=tuple(
                kind
                for kind in IDENTITY_DECISIONS
                if row.rating or kind in (DecisionKind.IS, DecisionKind.NEW_PLAYER)
            ),
            name=row.name,
            id="" if row.name else row.id,
            suggestion=None if code == "name-twice" else self._likeliest(entry, offered, code),
            person=row,
            event_name=event.name,
            candidates=tuple(self._describe(fit.player, event.type) for fit in offered),
        )

    def _likeliest(self, entry: int, fits: list[CandidateFit], code: str) -> Suggestion | None:
        """None if it would be the toss of a coin."""
        if fits and (fits[0].score >= evidence_weight("ask") or code == "close-name"):
            tied = len(fits) > 1 and fits[1].score == fits[0].score
            return (
                None if tied else Suggestion(DecisionKind.IS, self.field.players.id[fits[0].player])
            )
        context, row = self.roster.context, self.roster.entry_as_person(entry)
        if row.rating < context.rating_floor(self.roster.event_of(entry).list_type):
            return Suggestion(DecisionKind.NEW_PLAYER)
        by_option = {
            UnlistedPolicy.RATED: DecisionKind.RATED_PLAYER,
            UnlistedPolicy.GUEST: DecisionKind.GUEST,
        }
        if context.options.unlisted:
            return Suggestion(
                by_option.get(UnlistedPolicy(context.options.unlisted), DecisionKind.NEW_PLAYER)
            )
        is_foreign = row.federation and self._home and row.federation != self._home
        return Suggestion(DecisionKind.GUEST if is_foreign else DecisionKind.RATED_PLAYER)

    @cached_property
    def _home(self) -> str:
        """The federation that most listed players have."""
        counts = Counter(self.roster.merged_lists.players.federation.tolist())
        return str(max(counts, key=counts.__getitem__, default=""))

    def tell_of_newcomers(self) -> None:
        player, roster = self.field.player_by_entry, self.roster
        rows = np.flatnonzero((player >= roster.listed_count) & ~self.field.is_guest[player])
        first = rows[group_rows(player[rows])[1]]
        if len(first) and roster.merged_lists.by_type:
            names = sorted(map(self._describe, player[first].tolist()), key=format_person)
            self.problems.note("newcomers", count=len(first), names=names)
        if linked := sorted(roster.real_id_by_player):
            self.problems.note("real-ids", names=list(map(self._describe, linked)))
        self._newcomers_alike(rows, first)

    def _newcomers_alike(self, rows: Array, first: Array) -> None:
        """Two newcomers who may be one. `rows` are the newcomers' entries, and `first` has one for each."""
        player, names, roster = self.field.player_by_entry, self.entries.name[first], self.roster
        seats = defaultdict(set)
        for entry in rows[self.entries.start_number[rows] > 0].tolist():
            seats[player[entry]].add(self.entries.event[entry])
        without_id = [
            at
            for at, entry in enumerate(first.tolist())
            if not (roster.entry_ids[entry] or roster.is_decided[entry])
        ]
        alike = NameIndex(names).find_similar(names[without_id])
        told: set[int] = set()
        for at in without_id:
            entry, own = int(first[at]), int(player[first[at]])
            others = (
                {int(player[first[other]]) for group in alike[names[at]] for other in group[:3]}
                - {own}
                - told
            )
            fits = [
                self.evidence.weigh(entry, other)
                for other in others
                if not seats[own] & seats[other]
            ]
            if likely := self.evidence.rank(
                fit for fit in fits if fit.score > 0 and not fit.conflicts
            ):
                told.add(own)
                ask = self._question(entry, likely, "newcomers-alike")
                self.problems.warn(
                    "newcomers-alike",
                    self._where([entry]),
                    ask,
                    name=names[at],
                    candidates=list(ask.candidates),
                )
