"""Each of the officer's answers as a sentence, with names and with what the files say."""

from datetime import date

import numpy as np

from processor.model.arrays import NOBODY
from processor.model.codes import PLAYED, STANDARD
from processor.model.decisions import ABOUT_A_GAME, NO_TIME_CONTROL, Answer, Decision
from processor.model.inputs import Inputs, Players, WrittenEvent
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.resolved import ResolvedMonth
from processor.report.desk import result_in_file, result_text


class AnswerWording:
    """`month` is None if the lists are too faulty to go on. The sentences then say less."""

    def __init__(self, inputs: Inputs, month: ResolvedMonth | None) -> None:
        self.inputs = inputs
        self.month = month

    def sentence(self, answer: Decision, games: list[int]) -> Phrase:
        """`games` are the rows of the month's games that the answer is about."""
        said = self._about_a_game(answer, games[0]) if answer.kind in ABOUT_A_GAME and len(games) == 1 else None
        said = said or self._plain(answer)
        if before := self._before(answer, games):
            key = "list" if answer.kind is Answer.RATING else "file"
            return phrase(f"answer.instead_of_{key}", answer=said, before=before)
        return said

    def _plain(self, answer: Decision) -> Phrase:
        key = str(answer.kind)
        if answer.kind in (Answer.SAME_EVENT, Answer.CORRECTS_EVENT) and answer.file and answer.opponent:
            key += "-of"
        elif answer.kind in (Answer.GUEST, Answer.RATED_PLAYER) and answer.value:
            key += "-at"
        elif answer.kind is Answer.TIME_CONTROL and answer.value == NO_TIME_CONTROL:
            key += "-none"
        said = phrase(
            f"answer.{key}",
            player=answer.name or self._player(answer.id),
            listed=self._player(answer.id),
            kept=self._player(answer.value) if answer.kind is Answer.SAME_PERSON else "",
            event=self._event(answer),
            game=self._game_as_typed(answer),
            other=answer.opponent,
            type=type_phrase(answer.type or STANDARD),
            value=self._value(answer),
        )
        is_about_a_player = answer.kind in (
            Answer.IS,
            Answer.NEW_PLAYER,
            Answer.RATED_PLAYER,
            Answer.GUEST,
            Answer.LEAVE_OUT_PLAYER,
        )
        return (
            phrase("answer.only_in", answer=said, event=self._event(answer))
            if is_about_a_player and answer.event
            else said
        )

    def _value(self, answer: Decision) -> object:
        if answer.kind is Answer.TYPE:
            return type_phrase(answer.value)
        if answer.kind in (Answer.START, Answer.END):
            return date.fromisoformat(answer.value)
        return "½" if answer.kind is Answer.RESULT and answer.value == "0.5" else answer.value

    def _player(self, player_id: str) -> Phrase:
        players = self.month.field.players if self.month and player_id else Players()
        names = players.name[players.id == player_id]
        if len(names) and names[0]:
            return phrase("answer.named_id", name=names[0], id=player_id)
        return phrase("answer.bare_id", id=player_id)

    def _event(self, answer: Decision) -> Phrase:
        if answer.file and not answer.event.startswith(answer.file):
            return phrase("answer.event_in_file", name=answer.event, file=answer.file)
        return phrase("common.quoted", words=answer.event)

    def _game_as_typed(self, answer: Decision) -> Phrase:
        parts: list[object] = [phrase("answer.round", round=answer.round)] if answer.round else []
        if answer.opponent and answer.kind in ABOUT_A_GAME:
            is_id = answer.opponent[-1:].isdigit()
            parts.append(phrase("answer.against", opponent=self._player(answer.opponent) if is_id else answer.opponent))
        return phrase("answer.which_game", parts=parts)

    def _about_a_game(self, answer: Decision, row: int) -> Phrase | None:
        assert self.month
        games = self.month.games
        if games.black_player[row] == NOBODY:
            return None
        place = self._event(answer)
        if games.round[row]:
            place = phrase("answer.round_of", round=games.round[row], event=place)
        return phrase(
            f"answer.{answer.kind}-found",
            place=place,
            white=self.month.field.label(games.white_player[row]),
            black=self.month.field.label(games.black_player[row]),
            result=result_text(games.white_score[row], games.black_score[row], PLAYED),
        )

    def _before(self, answer: Decision, games: list[int]) -> object:
        """Returns what the file or the list says in the answer's place, if it says anything."""
        if answer.kind is Answer.RESULT:
            return result_in_file(self.month.games, games[0]) if self.month and len(games) == 1 else None
        if answer.kind is Answer.RATING:
            return self._listed_rating(answer)
        if not (event := self._written_event(answer)):
            return None
        written = {
            Answer.TYPE: event.type and type_phrase(event.type),
            Answer.START: event.start and event.start.text,
            Answer.END: event.end and event.end.text,
            Answer.TIME_CONTROL: event.time_control,
        }
        return written.get(answer.kind)

    def _written_event(self, answer: Decision) -> WrittenEvent | None:
        events = [
            event
            for event in self.inputs.games.events
            if answer.event in (event.name, event.where.file) and answer.file in ("", *event.origin.files)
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
