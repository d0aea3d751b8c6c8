"""Builds the decisions that an earlier month needs when a later submission corrects it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from processor.model.codes import PLAYED, WIN
from processor.model.decisions import Amendment, Decision, DecisionKind
from processor.model.inputs import EventMemory
from processor.model.months import Month
from processor.resolve.repeats.overlap import GameCopies
from processor.resolve.repeats.submissions import SubmittedGame


@dataclass(frozen=True)
class AmendmentBuilder:
    """Words amendments in the terms of the month that rated the games."""

    memory: EventMemory
    find_player: Callable[[str], int]  # This finds a player by the ID that they had at the time.

    def amend_results(self, changed_games: Sequence[GameCopies], reason: str) -> list[Amendment]:
        """Gives each old game its new copy's result, or leaves it out if that is not played."""
        amendments = []
        for new, old in changed_games:
            if new.status == PLAYED:
                score = f"{new.low_score / WIN:g}"
                decision = Decision(DecisionKind.RESULT, value=score, reason=reason)
            else:
                decision = Decision(DecisionKind.LEAVE_OUT_GAME, reason=reason)
            player_id, opponent_id = self._ids_of_players(old)
            decision = replace(decision, id=player_id, opponent=opponent_id, round=old.round)
            amendments.append(self._address_to_event(decision, old))
        return amendments

    def amend_type(
        self, shared_games: Sequence[GameCopies], rating_type: str, reason: str
    ) -> list[Amendment]:
        """Gives this rating type to each event that one of the old games was rated in."""
        decision = Decision(DecisionKind.TYPE, value=rating_type, reason=reason)
        amendments = (self._address_to_event(decision, old) for _, old in shared_games)
        return list(dict.fromkeys(amendments))

    def _ids_of_players(self, old_game: SubmittedGame) -> tuple[str, str]:
        """Returns the IDs that the game's low and high player had when it was rated."""
        white_id = self.memory.games.white[old_game.row]
        black_id = self.memory.games.black[old_game.row]
        if self.find_player(white_id) == old_game.low_player:
            return white_id, black_id
        return black_id, white_id

    def _address_to_event(self, decision: Decision, old_game: SubmittedGame) -> Amendment:
        """Points a decision at the month and the event in which the game was rated."""
        event = self.memory.events[self.memory.games.event[old_game.row]]
        period = Month(old_game.period)
        decision = replace(decision, event=event.address or event.name, period=period)
        return Amendment(period, decision)
