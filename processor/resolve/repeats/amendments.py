"""What an earlier month must be told, when a later sending corrects it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from processor.model.codes import PLAYED, WIN
from processor.model.decisions import Amendment, Decision, DecisionKind
from processor.model.inputs import EventMemory
from processor.model.months import Month
from processor.resolve.repeats.overlap import GameCopies
from processor.resolve.repeats.submissions import SubmittedGame


def build_amendments(
    changed: Sequence[GameCopies],
    retyped: Sequence[GameCopies],
    memory: EventMemory,
    number_of: Callable[[str], int],
    source: str,
    new_type: str,
) -> Iterator[Amendment]:
    """`number_of` finds a player by their ID of the time. `source` is given as the reason.

    The events of the games in `retyped` get `new_type`.
    """
    games = memory.games

    def about(old: SubmittedGame, kind: DecisionKind, value: str = "") -> Amendment:
        event = memory.events[games.event[old.row]]
        low, high = games.white[old.row], games.black[old.row]
        if number_of(low) != old.low_player:
            low, high = high, low
        decision = Decision(kind, event=event.address or event.name, value=value, reason=source)
        if kind is not DecisionKind.TYPE:
            decision = replace(decision, id=low, opponent=high, round=old.round)
        return Amendment(Month(old.period), replace(decision, period=Month(old.period)))

    for new, old in changed:
        if new.status != PLAYED:
            yield about(old, DecisionKind.LEAVE_OUT_GAME)
        else:
            yield about(old, DecisionKind.RESULT, f"{new.low_score / WIN:g}")
    yield from dict.fromkeys(about(old, DecisionKind.TYPE, new_type) for _, old in retyped)
