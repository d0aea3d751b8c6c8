"""Puts the games that the officer has added into their events, unless a file has them by now."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct, take_or_default
from processor.model.codes import NOT_GIVEN, PLAYED, SCORE_SYMBOLS, WIN
from processor.model.decisions import Decision, DecisionKind, Person
from processor.model.inputs import Entries
from processor.model.months import day_number
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Severity
from processor.model.resolved import DatedGames, Event, IdentifiedPlayers
from processor.resolve.answers.newcomers import plain_local_id
from processor.resolve.answers.targets import applies_to_event
from processor.resolve.answers.unused import undo_remedy
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_local_id
from processor.resolve.events import Schedule
from processor.resolve.lists import MergedLists
from processor.text.names.folding import name_key


@dataclass(frozen=True)
class Meeting:
    """A game between two players, as the player who is said to have had White sees it."""

    round: str
    has_other_colours: bool

    def could_be(self, round_name: str) -> bool:
        """Says no only for a return game, which has both another round and the other colours."""
        return not (self.is_in_other_round(round_name) and self.has_other_colours)

    def is_in_other_round(self, round_name: str) -> bool:
        return bool(self.round and round_name) and self.round != round_name


def meetings_by_row(
    games: DatedGames, player_by_entry: Array, event_number: int, white: int, black: int
) -> dict[int, Meeting]:
    """Returns the games that an event's files have between two players."""
    rows = np.flatnonzero((games.event == event_number) & ~games.is_added)
    whites = take_or_default(player_by_entry, games.white[rows], NO_ROW)
    blacks = take_or_default(player_by_entry, games.black[rows], NO_ROW)
    is_reversed = (whites == black) & (blacks == white)
    is_meeting = is_reversed | ((whites == white) & (blacks == black))
    has_other_colours = is_reversed & games.has_colours[rows]
    return {
        int(row): Meeting(games.round[row], bool(is_other))
        for row, is_other in zip(rows[is_meeting], has_other_colours[is_meeting], strict=True)
    }


def add_games(
    schedule: Schedule, lists: MergedLists, context: MonthContext
) -> tuple[Schedule, list[Decision]]:
    """Returns the schedule with the added games at its end, and the decision of each."""
    decisions = []
    for decision in context.decisions.of_kind(DecisionKind.ADD_GAME):
        events = [event for event in schedule.events if applies_to_event(decision, event)]
        if not events:
            continue
        context.decisions.mark_used(decision)
        event, *others = [event for event in events if not event.is_left_out] or events[:1]
        if others:
            addresses = [event.address for event in (event, *others)]
            context.problems.error("added-game-which-event", decision.location, events=addresses)
            continue
        schedule = _with_game(schedule, event, decision, lists, context)
        decisions.append(decision)
    return schedule, decisions


def _with_game(
    schedule: Schedule, event: Event, decision: Decision, lists: MergedLists, context: MonthContext
) -> Schedule:
    entries = schedule.entries
    sides = []
    for person in decision.white_and_black:
        rows = _entries_written_as(person, entries, event, lists)
        has_several_rows = len(set(entries.start_number[rows])) > 1 and not person.id
        if has_several_rows or len(set(entries.id[rows]) - {""}) > 1:
            context.problems.error("decision-namesakes", decision.location, name=person.name)
        if not person.name and not _is_known_id(person.id, entries, lists, context):
            context.problems.error("added-game-unknown-id", decision.location, id=person.id)
        if not len(rows):
            entries = Entries.concat([entries, _new_entry(person, event)])
        sides.append(int(rows[0]) if len(rows) else len(entries) - 1)

    games = schedule.games
    white_score = round(float(decision.value) * WIN)
    game = DatedGames(
        event=[event.number],
        white=sides[0],
        black=sides[1],
        white_score=white_score,
        black_score=WIN - white_score,
        status=PLAYED,
        has_colours=True,
        round=decision.round,
        written_date=NO_ROW,
        date=_day_of(decision, games, event),
        file=event.location.file,
        white_row=NO_ROW,
        black_row=NO_ROW,
        is_added=True,
    )
    return replace(schedule, entries=entries, games=DatedGames.concat([games, game]))


def _entries_written_as(
    person: Person, entries: Entries, event: Event, lists: MergedLists
) -> Array:
    """Returns the event's entries that show this person, whoever they may turn out to be."""
    rows = np.flatnonzero(entries.event == event.number)
    has_id = entries.id[rows] == person.id
    if not person.name:
        return np.asarray(rows[has_id])
    has_name = map_distinct(entries.name[rows], name_key) == name_key(person.name)
    # A corrected file has a newcomer by name, and knows nothing of the ID that we gave them.
    is_newcomer = person.id == plain_local_id(person.name) and person.id not in lists.id_index
    is_known_by_name = is_newcomer or not person.id
    return np.asarray(rows[has_name & (has_id | is_known_by_name)])


def _is_known_id(
    player_id: str, entries: Entries, lists: MergedLists, context: MonthContext
) -> bool:
    known_ids = (lists.id_index, context.options.register, entries.id)
    return any(context.decisions.canonical_id(player_id) in ids for ids in known_ids)


def _new_entry(person: Person, event: Event) -> Entries:
    return Entries(
        event=[event.number],
        id=person.id,
        name=person.name,
        birth_year=person.birth_year,
        rating=person.rating or NOT_GIVEN,
        is_newcomer=is_local_id(person.id),
    )


def _day_of(decision: Decision, games: DatedGames, event: Event) -> int:
    """Returns the day that the decision gives, or else that of the game's round, or else 0."""
    if decision.day:
        return day_number(date.fromisoformat(decision.day))
    if not decision.round:
        return 0
    days = games.date[(games.event == event.number) & (games.round == decision.round)]
    return int(min(days[days > 0], default=0))


def settle_added_games(
    schedule: Schedule,
    decisions: list[Decision],
    identified: IdentifiedPlayers,
    context: MonthContext,
) -> tuple[Schedule, dict[Decision, int]]:
    """Drops each added game that its event's file has too. Returns the rows of the others."""
    if not decisions:
        return schedule, {}
    games = schedule.games
    first_row = len(games) - len(decisions)
    checker = _Checker(schedule, identified, context)
    is_kept = np.ones(len(games), bool)
    row_by_decision: dict[Decision, int] = {}
    for row, decision in enumerate(decisions, first_row):
        if checker.is_in_file(decision, row):
            is_kept[row] = False
        else:
            checker.check_round(decision, row, is_kept)
            row_by_decision[decision] = first_row + len(row_by_decision)
    return replace(schedule, games=games.rows(is_kept)), row_by_decision


class _Checker:
    """Compares added games with the others of their events, now that the players are known."""

    def __init__(
        self, schedule: Schedule, identified: IdentifiedPlayers, context: MonthContext
    ) -> None:
        self.events = schedule.events
        self.games = schedule.games
        self.identified = identified
        self.context = context
        self.white = take_or_default(identified.player_by_entry, self.games.white, NO_ROW)
        self.black = take_or_default(identified.player_by_entry, self.games.black, NO_ROW)
        self.claimed_rows: set[int] = set()  # Each of these stands for one added game.

    def is_in_file(self, decision: Decision, row: int) -> bool:
        """Says whether the file has the game. One that only may be it is an error."""
        games = self.games
        meetings = meetings_by_row(
            games,
            self.identified.player_by_entry,
            games.event[row],
            self.white[row],
            self.black[row],
        )
        # Only the app says how many such games the file had. Without that, a round is believed.
        rivals = [
            other
            for other, meeting in meetings.items()
            if other not in self.claimed_rows
            and meeting.could_be(decision.round)
            and (decision.game or not meeting.is_in_other_round(decision.round))
        ]
        if len(rivals) < max(decision.game, 1):
            return False
        for other in rivals:
            meeting = meetings[other]
            is_same_round = bool(decision.round) and meeting.round == decision.round
            is_elsewhere = meeting.is_in_other_round(decision.round) or meeting.has_other_colours
            if self._have_same_result(row, other) and (is_same_round or not is_elsewhere):
                self.claimed_rows.add(other)
                location = self.events[games.event[row]].location
                self.context.problems.note("added-game-in-file", location, game=self._describe(row))
                return True
        self._report("added-game-differs", decision, row, rivals[-1])
        return True

    def _have_same_result(self, row: int, other: int) -> bool:
        games = self.games
        scores = games.white_score if self.white[other] == self.white[row] else games.black_score
        return bool(games.status[other] == PLAYED and scores[other] == games.white_score[row])

    def check_round(self, decision: Decision, row: int, is_kept: Array) -> None:
        """Reports a player who met somebody else in that round, perhaps under another spelling."""
        games = self.games
        if not decision.round:
            return
        players = [self.white[row], self.black[row]]
        has_one_player = np.isin(self.white, players) != np.isin(self.black, players)
        is_in_round = (games.event == games.event[row]) & (games.round == decision.round)
        is_clash = is_in_round & has_one_player & is_kept & (games.status == PLAYED)
        for other in np.flatnonzero(is_clash[:row]).tolist():
            # The file's game may be the wrong one, and leaving it out then settles this.
            culprit = None if games.is_added[other] else other
            self._report("added-game-clash", decision, row, other, culprit)

    def _report(
        self, code: str, decision: Decision, row: int, other: int, culprit: int | None = None
    ) -> None:
        event = self.events[self.games.event[row]]
        location = event.location.with_events(event.number, game=culprit)
        details = {"game": self._describe(row), "other": self._describe(other), "name": event.name}
        remedies = (undo_remedy(decision, self.context),)
        problem = Problem(Severity.ERROR, code, location, details, remedies=remedies)
        self.context.problems.items.append(problem)

    def _describe(self, row: int) -> str | Phrase:
        games = self.games
        white = self.identified.label(self.white[row])
        black = self.identified.label(self.black[row])
        result = f"{SCORE_SYMBOLS[games.white_score[row]]}-{SCORE_SYMBOLS[games.black_score[row]]}"
        text: str | Phrase = f"{white} {result} {black}"
        if games.status[row] != PLAYED:
            text = phrase("common.not_played", game=text)
        if games.round[row]:
            text = phrase("common.in_round", game=text, round=games.round[row])
        return text
