"""Asks the officer what identification left open, with candidates and the likeliest answer."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, group_rows, mask_of_rows
from processor.model.codes import RATING_TYPES
from processor.model.decisions import IDENTITY_DECISIONS, DecisionKind, Person, Question
from processor.model.inputs import Players
from processor.model.options import MonthState
from processor.model.resolved import Games
from processor.resolve.games import played_entry_mask
from processor.resolve.identity.doubts.namesakes import names_a_club
from processor.resolve.identity.doubts.newcomers import find_similar_newcomers
from processor.resolve.identity.doubts.non_persons import ask_about_non_persons
from processor.resolve.identity.doubts.suggestions import Suggester
from processor.resolve.identity.evidence import CandidateFit, evidence_weight
from processor.resolve.identity.identify import Identification
from processor.resolve.identity.roster import IdentityDoubt
from processor.resources import setting
from processor.text.language import format_person
from processor.text.names.folding import name_key
from processor.text.names.similarity import NameLikeness, loose_name_key, share_only_one_name

_CODES_ABOUT_ONE_ROW = ("id-twice", "name-twice")
_CODES_ABOUT_AN_ID = ("id-other-name", "id-of-namesake", "id-contradicted")
_CODES_ABOUT_NAMESAKES = ("namesakes", "newcomer-namesakes")
# A published month that now has one of these is matched again as it was when it was published.
DOUBT_CODES = frozenset(
    {
        *_CODES_ABOUT_ONE_ROW,
        *_CODES_ABOUT_AN_ID,
        *_CODES_ABOUT_NAMESAKES,
        "close-name",
        "name-contradicted",
        "decision-contradicted",
        "decision-unknown-id",
        "unlisted",
    }
)
# These doubts come without candidates of their own, so similar names are looked up for them.
_CODES_WITHOUT_CANDIDATES = (
    "id-twice",
    "decision-unknown-id",
    "decision-contradicted",
    "newcomer-namesakes",
)
_CHOICES_WITHOUT_RATING = (DecisionKind.IS, DecisionKind.NEW_PLAYER)


class _QuestionKey(NamedTuple):
    """Doubts with the same key are put as one question."""

    code: str  # This is blank if one answer settles any doubt about the name.
    name_key: str
    id: str
    event_number: int | None = None  # This is None if one question serves for every event.
    start_number: int = 0  # This is 0 if one question serves for every row.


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
    reporter.report_newcomers(has_played, may_be_no_person)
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
        self.suggester = Suggester(self.evidence)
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
            for same_doubts in doubts_by_question.values()
            if same_doubts[0].code in _CODES_WITHOUT_CANDIDATES
        )
        question_count_by_name = Counter(key.name_key for key in doubts_by_question)
        decided_names = {
            name_key(decision.name)
            for decision in self.roster.decisions.of_kind(*IDENTITY_DECISIONS)
            if not decision.event
            and not (decision.is_carried_over and decision.kind is DecisionKind.GUEST)
        }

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
                key.event_number is not None
                or key.code in _CODES_ABOUT_AN_ID
                or question_count_by_name[key.name_key] > 1
                or key.name_key in decided_names
            )
            self._ask(doubts_with_games, similar_players, is_for_one_event)

    def _group_by_question(
        self, doubts: list[IdentityDoubt]
    ) -> dict[_QuestionKey, list[IdentityDoubt]]:
        """Groups the doubts that one answer settles. Each group has a row with an ID first."""
        entries = self.entries
        doubts_by_name = defaultdict(list)
        for doubt in doubts:
            label = self._label(doubt.entry)
            # An entry with no name or ID is an error already.
            if label and not self.roster.is_left_out[doubt.entry]:
                doubts_by_name[name_key(label)].append(doubt)

        doubts_by_question = defaultdict(list)
        for name, name_doubts in doubts_by_name.items():
            ids = {entries.id[doubt.entry] for doubt in name_doubts} - {""}
            sole_id = next(iter(ids)) if len(ids) == 1 else ""
            for doubt in sorted(name_doubts, key=lambda doubt: not entries.id[doubt.entry]):
                entry = doubt.entry
                key = _QuestionKey(doubt.code, name, entries.id[entry])
                event_number = int(entries.event[entry])
                if doubt.code in _CODES_ABOUT_ONE_ROW:
                    number = entries.start_number[entry]
                    key = key._replace(event_number=event_number, start_number=number)
                elif self._is_between_namesakes(doubt):
                    key = key._replace(event_number=event_number)
                elif doubt.code not in _CODES_ABOUT_AN_ID:
                    key = key._replace(code="", id=key.id or sole_id)
                doubts_by_question[key].append(doubt)
        return doubts_by_question

    def _is_between_namesakes(self, doubt: IdentityDoubt) -> bool:
        """Says whether the answer is a choice that holds only for the entry's event."""
        person = self.roster.entry_as_person(doubt.entry)
        if person.id or names_a_club(person.name):
            return False
        names = [self.roster.player_detail(player, Players.name) for player in doubt.candidates]
        has_namesakes = len(set(map(loose_name_key, names))) < len(names)
        return doubt.code in _CODES_ABOUT_NAMESAKES or (has_namesakes and not person.birth_year)

    @cached_property
    def _names_without_id(self) -> set[str]:
        return set(map(name_key, set(self.entries.name[self.entries.id == ""])))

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
            if fit.player in doubt.candidates or self._is_worth_offering(entry, fit)
        ]
        question = self._build_question(entry, self.evidence.rank(plausible_fits), doubt.code)
        if is_for_one_event:
            question = replace(question, event=self.roster.event_of(entry).unique_name)
        elif self._has_new_id(entry) and name_key(question.name) in self._names_without_id:
            # With the ID in it, "new player" makes one newcomer of the rows with and without.
            question = replace(question, id=self.roster.entry_ids[entry])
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

    def _is_worth_offering(self, entry: int, fit: CandidateFit) -> bool:
        listed_name = self.roster.player_detail(fit.player, Players.name)
        is_close = not share_only_one_name(self.entries.name[entry], listed_name)
        return is_close and fit.score >= evidence_weight("ask")

    def _has_new_id(self, entry: int) -> bool:
        entry_id = self.roster.entry_ids[entry]
        return bool(entry_id) and entry_id not in self.roster.merged_lists.id_index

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
            suggestion=self.suggester.suggest(entry, offered_fits, code),
            person=person,
            event_name=event.name,
            candidates=tuple(self._describe_candidate(fit, event.type) for fit in offered_fits),
        )

    def _describe_candidate(self, fit: CandidateFit, rating_type: str) -> Person:
        """Gives the listed ID, since a real one that came this month may depend on the answer."""
        listed_id = self.roster.player_detail(fit.player, Players.id)
        return replace(self._describe(fit.player, rating_type), id=listed_id)

    def report_newcomers(self, has_played: Array, may_be_no_person: Array) -> None:
        """Notes who is new and who gained a real ID, and reports newcomers who may be one."""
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
        has_game = mask_of_rows(players[has_played], len(self.identified.players))
        is_open = roster.context.options.state is MonthState.OPEN
        for entry, ranked_fits in find_similar_newcomers(self.evidence, first_entries):
            # It stops a month that is about to be published, and could list somebody twice.
            is_error = is_open and has_game[players[entry]]
            report = self.problems.error if is_error else self.problems.warn
            question = self._build_question(entry, ranked_fits, "newcomers-alike")
            report(
                "newcomers-alike",
                roster.locate([entry]),
                question,
                name=self.entries.name[entry],
                candidates=list(question.candidates),
            )
