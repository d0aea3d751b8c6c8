"""Each of the officer's answers as a sentence, with names and with what the files say."""

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, STANDARD
from processor.model.decisions import GAME_DECISIONS, Decision, DecisionKind
from processor.model.inputs import Inputs, Players, WrittenEvent
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.resolved import ResolvedMonth
from processor.report.preview import format_result, format_result_in_file
from processor.text.answers import decision_phrase, event_phrase, id_phrase


class AnswerWording:
    """`month` is None if the lists are too faulty to go on. The sentences then say less."""

    def __init__(self, inputs: Inputs, month: ResolvedMonth | None) -> None:
        self.inputs = inputs
        self.month = month

    def describe(self, answer: Decision, games: list[int]) -> Phrase:
        """`games` are the rows of the month's games that the answer is about."""
        said = (
            self._about_a_game(answer, games[0])
            if answer.kind in GAME_DECISIONS and len(games) == 1
            else None
        )
        said = said or decision_phrase(answer, self._player)
        if before := self._before(answer, games):
            key = "list" if answer.kind is DecisionKind.RATING else "file"
            return phrase(f"answer.instead_of_{key}", answer=said, before=before)
        return said

    def _player(self, player_id: str) -> Phrase:
        players = self.month.identified.players if self.month and player_id else Players()
        names = players.name[players.id == player_id]
        if len(names) and names[0]:
            return phrase("answer.named_id", name=names[0], id=player_id)
        return id_phrase(player_id)

    def _about_a_game(self, answer: Decision, row: int) -> Phrase | None:
        assert self.month
        games = self.month.games
        if games.black_player[row] == NO_ROW:
            return None
        place = event_phrase(answer)
        if games.round[row]:
            place = phrase("answer.round_of", round=games.round[row], event=place)
        return phrase(
            f"answer.{answer.kind}-found",
            place=place,
            white=self.month.identified.label(games.white_player[row]),
            black=self.month.identified.label(games.black_player[row]),
            result=format_result(games.white_score[row], games.black_score[row], PLAYED),
        )

    def _before(self, answer: Decision, games: list[int]) -> object:
        """Returns what the file or the list says in the answer's place, if it says anything."""
        if answer.kind is DecisionKind.RESULT:
            return (
                format_result_in_file(self.month.games, games[0])
                if self.month and len(games) == 1
                else None
            )
        if answer.kind is DecisionKind.RATING:
            return self._listed_rating(answer)
        if not (event := self._written_event(answer)):
            return None
        written = {
            DecisionKind.TYPE: event.type and type_phrase(event.type),
            DecisionKind.START: event.start and event.start.text,
            DecisionKind.END: event.end and event.end.text,
            DecisionKind.TIME_CONTROL: event.time_control,
        }
        return written.get(answer.kind)

    def _written_event(self, answer: Decision) -> WrittenEvent | None:
        events = [
            event
            for event in self.inputs.games.events
            if answer.event in (event.name, event.location.file)
            and answer.file in ("", *event.origin.files)
        ]
        return events[0] if len(events) == 1 else None

    def _listed_rating(self, answer: Decision) -> int:
        ratings = {}
        for supplied in self.inputs.lists:
            players = supplied.players
            is_theirs = players.id == answer.id if answer.id else players.name == answer.name
            for part in supplied.parts:
                rows = np.flatnonzero(is_theirs[part.rows])
                if len(rows) and (part.type or STANDARD) == (answer.type or STANDARD):
                    ratings[part.month or 0] = int(part.facts.rating[rows[0]])
        return ratings[max(ratings)] if ratings else 0
