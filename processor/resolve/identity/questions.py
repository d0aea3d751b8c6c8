"""Asks the officer what identification left open, with candidates and the likeliest answer."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, group_rows
from processor.model.codes import RATING_TYPES
from processor.model.decisions import IDENTITY_DECISIONS, DecisionKind, Person, Question, Suggestion
from processor.model.options import UnlistedPolicy
from processor.model.resolved import Games
from processor.resolve.games import played_entry_mask
from processor.resolve.identity.evidence import CandidateFit, evidence_weight
from processor.resolve.identity.identify import Identification
from processor.resolve.identity.non_persons import ask_about_non_persons
from processor.resolve.identity.roster import IdentityDoubt
from processor.resources import setting
from processor.text.language import format_person
from processor.text.names.folding import name_key
from processor.text.names.index import NameIndex
from processor.text.names.similarity import NameLikeness

_CODES_ABOUT_ONE_ROW = ("id-twice", "name-twice")
_CODES_ABOUT_AN_ID = ("id-other-name", "id-of-namesake", "id-contradicted")
_CODES_ANSWERED_PER_EVENT = (*_CODES_ABOUT_ONE_ROW, *_CODES_ABOUT_AN_ID)
_CODES_ASKED_PER_EVENT = (*_CODES_ANSWERED_PER_EVENT, "namesakes", "newcomer-namesakes")
# These doubts come without candidates of their own, so similar names are looked up for them.
_CODES_WITHOUT_CANDIDATES = (
    "id-twice",
    "decision-unknown-id",
    "decision-contradicted",
    "newcomer-namesakes",
)
_CHOICES_WITHOUT_RATING = (DecisionKind.IS, DecisionKind.NEW_PLAYER)
_DECISION_BY_POLICY = {
    UnlistedPolicy.RATED: DecisionKind.RATED_PLAYER,
    UnlistedPolicy.GUEST: DecisionKind.GUEST,
    UnlistedPolicy.UNRATED: DecisionKind.NEW_PLAYER,
}
_MAX_NEWCOMERS_COMPARED_PER_NAME = 3


class _QuestionKey(NamedTuple):
    """Doubts with the same key are put as one question."""

    code: str
    name_key: str
    id: str
    event_number: int  # This is 0 if one question serves for every event.
    start_number: int  # This is 0 if one question serves for every row.


def ask_identity_questions(identification: Identification, games: Games) -> Array:
    """Reports the doubts as problems with questions, and reports the month's newcomers.

    Returns a mask of the entries that may be no people, of which nothing else is to be asked yet.
    """
    entries = identification.identified.entries
    has_played = played_entry_mask(games, len(entries))
    may_be_no_person = ask_about_non_persons(identification.roster, games, has_played)
    doubts = identification.roster.doubts + _find_players_in_two_rows(identification, has_played)
    doubts = [doubt for doubt in doubts if not may_be_no_person[doubt.entry]]
    reporter = _IdentityReporter(identification)
    reporter.report_doubts(doubts, has_played)
    reporter.report_newcomers(may_be_no_person)
    return may_be_no_person


def _find_players_in_two_rows(
    identification: Identification, has_played: Array
) -> list[IdentityDoubt]:
    """Returns a doubt for each row of a crosstable that came out as the same player as another."""
    entries = identification.identified.entries
    players = identification.identified.player_by_entry
    start_numbers = entries.start_number
    rows = np.flatnonzero(has_played & (start_numbers > 0) & ~identification.roster.is_re_entry)
    groups, first_in_group = group_rows(entries.event[rows], players[rows])
    is_another_row = start_numbers[rows] != start_numbers[rows[first_in_group]][groups]
    shares_player = np.isin(groups, groups[is_another_row])
    doubtful_rows = rows[shares_player & ~identification.roster.is_decided[rows]]
    return [
        IdentityDoubt(entry, "name-twice", candidates=(int(players[entry]),))
        for entry in doubtful_rows.tolist()
    ]


class _IdentityReporter:
    def __init__(self, identification: Identification) -> None:
        self.identified = identification.identified
        self.roster = identification.roster
        self.evidence = identification.evidence
        self.entries = self.roster.entries
        self.problems = self.roster.context.problems
        self.latest_ratings_by_type = {
            rating_type: lists_by_month[max(lists_by_month)].rating
            for rating_type, lists_by_month in self.roster.merged_lists.by_type.items()
        }

    def _label(self, entry: int) -> str:
        return str(self.entries.name[entry] or self.entries.id[entry])

    def _describe(self, player: int, rating_type: str = "") -> Person:
        players = self.identified.players
        return Person(
            name=players.name[player],
            id=players.id[player],
            federation=players.federation[player],
            birth_year=int(players.birth_year[player]),
            rating=self._listed_rating(player, rating_type),
            sex=players.sex[player],
        )

    def _listed_rating(self, player: int, preferred_type: str) -> int:
        """Returns a player's latest rating of the preferred type, or else of any type, or 0."""
        if player >= self.roster.listed_count:
            return 0
        for rating_type in (preferred_type, *RATING_TYPES):
            ratings = self.latest_ratings_by_type.get(rating_type)
            if ratings is not None and ratings[player] > 0:
                return int(ratings[player])
        return 0

    def report_doubts(self, doubts: list[IdentityDoubt], has_played: Array) -> None:
        """Reports an error for each question, or just a note if its entries have no games."""
        doubts_by_question = self._group_by_question(doubts)
        names = self.entries.name
        similar_groups_by_name = self.roster.name_index.find_similar(
            names[same_doubts[0].entry]
            for key, same_doubts in doubts_by_question.items()
            if key.code in _CODES_WITHOUT_CANDIDATES
        )
        question_count_by_name = Counter(key.name_key for key in doubts_by_question)
        identity_decisions = self.roster.decisions.of_kind(*IDENTITY_DECISIONS)
        decided_names = {name_key(decision.name) for decision in identity_decisions}

        for key, same_doubts in doubts_by_question.items():
            doubts_with_games = [doubt for doubt in same_doubts if has_played[doubt.entry]]
            if not doubts_with_games:
                self._note_doubt_without_games(same_doubts[0])
                continue
            entry = same_doubts[0].entry
            similar_groups = similar_groups_by_name[names[entry]]
            similar_players = self.evidence.closest_in_groups(entry, similar_groups)
            # An answer that names no event lasts, so the event is filled in only where one name
            # needs several answers.
            is_for_one_event = (
                key.code in _CODES_ANSWERED_PER_EVENT
                or question_count_by_name[key.name_key] > 1
                or key.name_key in decided_names
            )
            self._ask(doubts_with_games, similar_players, is_for_one_event)

    def _group_by_question(
        self, doubts: list[IdentityDoubt]
    ) -> dict[_QuestionKey, list[IdentityDoubt]]:
        entries = self.entries
        doubts_by_question = defaultdict(list)
        for doubt in doubts:
            entry = doubt.entry
            label = self._label(entry)
            # An entry with no name or ID is an error already.
            if not label or self.roster.is_left_out[entry]:
                continue
            event_number = entries.event[entry] if doubt.code in _CODES_ASKED_PER_EVENT else 0
            start_number = entries.start_number[entry] if doubt.code in _CODES_ABOUT_ONE_ROW else 0
            key = _QuestionKey(
                doubt.code, name_key(label), entries.id[entry], event_number, start_number
            )
            doubts_by_question[key].append(doubt)
        return doubts_by_question

    def _note_doubt_without_games(self, doubt: IdentityDoubt) -> None:
        code = "id-twice-unplayed" if doubt.code == "id-twice" else "not-identified"
        location = self.roster.locate([doubt.entry])
        self.problems.note(code, location, name=self._label(doubt.entry), **doubt.details)

    def _ask(
        self, same_doubts: list[IdentityDoubt], similar_players: list[int], is_for_one_event: bool
    ) -> None:
        """Reports one error, with its question, for doubts that one answer would settle."""
        doubt = same_doubts[0]
        entry = doubt.entry
        players = {*doubt.candidates, *similar_players}
        fits = [self.evidence.weigh(entry, player) for player in players]
        plausible_fits = [
            fit
            for fit in fits
            if fit.player in doubt.candidates or fit.score >= evidence_weight("ask")
        ]
        question = self._build_question(entry, self.evidence.rank(plausible_fits), doubt.code)
        if is_for_one_event:
            question = replace(question, event=self.roster.event_of(entry).unique_name)
        if doubt.code in _CODES_ABOUT_ONE_ROW:
            question = replace(question, number=int(self.entries.start_number[entry]))
        self.problems.error(
            doubt.code,
            self.roster.locate([same_doubt.entry for same_doubt in same_doubts]),
            question,
            name=self._label(entry),
            candidates=list(question.candidates),
            **doubt.details,
        )

    def _build_question(self, entry: int, ranked_fits: list[CandidateFit], code: str) -> Question:
        event = self.roster.event_of(entry)
        person = self.roster.entry_as_person(entry)
        # Whoever has quite another name is offered only if nobody else is.
        related_fits = [fit for fit in ranked_fits if fit.name_likeness is not NameLikeness.OTHER]
        offered_fits = (related_fits or ranked_fits)[: setting("matching", "candidates")]
        return Question(
            choices=IDENTITY_DECISIONS if person.rating else _CHOICES_WITHOUT_RATING,
            name=person.name,
            id="" if person.name else person.id,
            suggestion=self._suggest_answer(entry, offered_fits, code),
            person=person,
            event_name=event.name,
            candidates=tuple(self._describe(fit.player, event.type) for fit in offered_fits),
        )

    def _suggest_answer(self, entry: int, fits: list[CandidateFit], code: str) -> Suggestion | None:
        """Returns the likeliest answer, or None if it would be the toss of a coin."""
        if code == "name-twice":
            return None
        if fits and (fits[0].score >= evidence_weight("ask") or code == "close-name"):
            is_tied = len(fits) > 1 and fits[1].score == fits[0].score
            if is_tied:
                return None
            return Suggestion(DecisionKind.IS, self.identified.players.id[fits[0].player])
        return Suggestion(self._likeliest_kind_if_unlisted(entry))

    def _likeliest_kind_if_unlisted(self, entry: int) -> DecisionKind:
        context = self.roster.context
        person = self.roster.entry_as_person(entry)
        if person.rating < context.rating_floor(self.roster.event_of(entry).list_type):
            return DecisionKind.NEW_PLAYER
        if context.options.unlisted:
            return _DECISION_BY_POLICY[UnlistedPolicy(context.options.unlisted)]
        is_foreign = person.federation and self._home_federation not in ("", person.federation)
        return DecisionKind.GUEST if is_foreign else DecisionKind.RATED_PLAYER

    @cached_property
    def _home_federation(self) -> str:
        """Returns the federation that most listed players have."""
        counts = Counter(self.roster.merged_lists.players.federation.tolist())
        return str(max(counts, key=counts.__getitem__, default=""))

    def report_newcomers(self, may_be_no_person: Array) -> None:
        """Notes who is new and who gained a real ID, and warns of newcomers who may be one."""
        roster = self.roster
        players = self.identified.player_by_entry
        is_newcomer = (players >= roster.listed_count) & ~self.identified.is_guest[players]
        newcomer_entries = np.flatnonzero(is_newcomer & ~may_be_no_person)
        _, first_of_each_player = group_rows(players[newcomer_entries])
        first_entries = newcomer_entries[first_of_each_player]
        if len(first_entries) and roster.merged_lists.by_type:
            names = sorted(map(self._describe, players[first_entries].tolist()), key=format_person)
            self.problems.note("newcomers", count=len(first_entries), names=names)
        if roster.real_id_by_player:
            names = [self._describe(player) for player in sorted(roster.real_id_by_player)]
            self.problems.note("real-ids", names=names)
        self._warn_of_similar_newcomers(newcomer_entries, first_entries)

    def _warn_of_similar_newcomers(self, newcomer_entries: Array, first_entries: Array) -> None:
        """Warns of two newcomers who may be one. `first_entries` has an entry for each newcomer."""
        roster = self.roster
        players = self.identified.player_by_entry
        crosstables_by_player = defaultdict(set)
        for entry in newcomer_entries[self.entries.start_number[newcomer_entries] > 0].tolist():
            crosstables_by_player[players[entry]].add(self.entries.event[entry])
        entries_without_id = [
            entry
            for entry in first_entries.tolist()
            if not roster.entry_ids[entry] and not roster.is_decided[entry]
        ]
        names = self.entries.name
        # This index gives positions in `first_entries`, and so in `newcomers`.
        groups_by_name = NameIndex(names[first_entries]).find_similar(names[entries_without_id])
        newcomers = players[first_entries].tolist()

        reported_players: set[int] = set()
        for entry in entries_without_id:
            player = int(players[entry])
            similar_players = {
                newcomers[position]
                for group in groups_by_name[names[entry]]
                for position in group[:_MAX_NEWCOMERS_COMPARED_PER_NAME]
            }
            # Two rows of one crosstable are two people.
            fits = [
                self.evidence.weigh(entry, other)
                for other in similar_players - {player} - reported_players
                if crosstables_by_player[player].isdisjoint(crosstables_by_player[other])
            ]
            likely_fits = [fit for fit in fits if fit.score > 0 and not fit.conflicts]
            if likely_fits:
                reported_players.add(player)
                self._warn_of_similar_newcomer(entry, self.evidence.rank(likely_fits))

    def _warn_of_similar_newcomer(self, entry: int, ranked_fits: list[CandidateFit]) -> None:
        question = self._build_question(entry, ranked_fits, "newcomers-alike")
        self.problems.warn(
            "newcomers-alike",
            self.roster.locate([entry]),
            question,
            name=self.entries.name[entry],
            candidates=list(question.candidates),
        )
