"""Words each of the officer's decisions as a sentence, with names and with what the files say."""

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
    """Describes the decisions of one month.

    `month` is None if the lists are too faulty to go on. The sentences then say less.
    """

    def __init__(self, inputs: Inputs, month: ResolvedMonth | None) -> None:
        self.inputs = inputs
        self.month = month

    def describe(self, decision: Decision, game_rows: list[int]) -> Phrase:
        """Returns the sentence for a decision, which is about these rows of the month's games."""
        sentence = None
        if decision.kind in GAME_DECISIONS and len(game_rows) == 1:
            sentence = self._describe_game_decision(decision, game_rows[0])
        sentence = sentence or decision_phrase(decision, self._describe_player)
        original = self._original_value(decision, game_rows)
        if not original:
            return sentence
        origin = "list" if decision.kind is DecisionKind.RATING else "file"
        return phrase(f"answer.instead_of_{origin}", answer=sentence, before=original)

    def _describe_player(self, player_id: str) -> Phrase:
        players = self.month.identified.players if self.month and player_id else Players()
        names = players.name[players.id == player_id]
        if len(names) and names[0]:
            return phrase("answer.named_id", name=names[0], id=player_id)
        return id_phrase(player_id)

    def _describe_game_decision(self, decision: Decision, game: int) -> Phrase | None:
        """Returns a sentence that names both players of the game, or None if it is a bye."""
        assert self.month
        games = self.month.games
        if games.black_player[game] == NO_ROW:
            return None
        place = event_phrase(decision)
        if games.round[game]:
            place = phrase("answer.round_of", round=games.round[game], event=place)
        return phrase(
            f"answer.{decision.kind}-found",
            place=place,
            white=self.month.identified.label(games.white_player[game]),
            black=self.month.identified.label(games.black_player[game]),
            result=format_result(games.white_score[game], games.black_score[game], PLAYED),
        )

    def _original_value(self, decision: Decision, game_rows: list[int]) -> object:
        """Returns what the file or the list says in the decision's place, if it says anything."""
        if decision.kind is DecisionKind.RESULT:
            if self.month and len(game_rows) == 1:
                return format_result_in_file(self.month.games, game_rows[0])
            return None
        if decision.kind is DecisionKind.RATING:
            return self._find_listed_rating(decision)
        event = self._find_written_event(decision)
        if not event:
            return None
        value_by_kind = {
            DecisionKind.TYPE: event.type and type_phrase(event.type),
            DecisionKind.START_DATE: event.start and event.start.text,
            DecisionKind.END_DATE: event.end and event.end.text,
            DecisionKind.TIME_CONTROL: event.time_control,
        }
        return value_by_kind.get(decision.kind)

    def _find_written_event(self, decision: Decision) -> WrittenEvent | None:
        """Returns the event that the decision is about, if only one fits."""
        events = [
            event
            for event in self.inputs.games.events
            if decision.event in (event.name, event.location.file)
            and decision.file in ("", *event.origin.files)
        ]
        return events[0] if len(events) == 1 else None

    def _find_listed_rating(self, decision: Decision) -> int:
        """Returns the player's rating on the latest supplied list that has them, or 0."""
        rating_by_month = {}
        for supplied_list in self.inputs.lists:
            players = supplied_list.players
            is_player = players.id == decision.id if decision.id else players.name == decision.name
            for part in supplied_list.parts:
                rows = np.flatnonzero(is_player[part.rows])
                if len(rows) and (part.type or STANDARD) == (decision.type or STANDARD):
                    rating_by_month[part.month or 0] = int(part.facts.rating[rows[0]])
        return rating_by_month[max(rating_by_month)] if rating_by_month else 0
