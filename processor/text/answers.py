"""An answer as a sentence, from its own cells."""

from collections.abc import Callable
from datetime import date

from processor.model.codes import STANDARD
from processor.model.decisions import (
    GAME_DECISIONS,
    IDENTITY_DECISIONS,
    NO_TIME_CONTROL,
    Decision,
    DecisionKind,
)
from processor.model.phrase import Phrase, phrase, type_phrase


def id_phrase(player_id: str) -> Phrase:
    return phrase("answer.bare_id", id=player_id)


def event_phrase(answer: Decision) -> Phrase:
    if answer.file and not answer.event.startswith(answer.file):
        return phrase("answer.event_in_file", name=answer.event, file=answer.file)
    return phrase("common.quoted", words=answer.event)


def decision_phrase(answer: Decision, named: Callable[[str], Phrase] = id_phrase) -> Phrase:
    """`named` puts a player's ID into words."""
    said = phrase(
        f"answer.{answer.kind}{_variant(answer)}",
        player=answer.name or named(answer.id),
        listed=named(answer.id),
        kept=named(answer.value) if answer.kind is DecisionKind.SAME_PERSON else "",
        event=event_phrase(answer),
        game=_game(answer, named),
        other=answer.opponent,
        type=type_phrase(answer.type or STANDARD),
        value=_value(answer),
    )
    if answer.event and answer.kind in (*IDENTITY_DECISIONS, DecisionKind.LEAVE_OUT_PLAYER):
        return phrase("answer.only_in", answer=said, event=event_phrase(answer))
    return said


def _variant(answer: Decision) -> str:
    if answer.kind in (DecisionKind.SAME_EVENT, DecisionKind.CORRECTS_EVENT) and answer.other_copy:
        return "-of"
    if answer.kind in (DecisionKind.GUEST, DecisionKind.RATED_PLAYER) and answer.value:
        return "-at"
    return (
        "-none"
        if answer.kind is DecisionKind.TIME_CONTROL and answer.value == NO_TIME_CONTROL
        else ""
    )


def _value(answer: Decision) -> object:
    if answer.kind is DecisionKind.TYPE:
        return type_phrase(answer.value)
    if answer.kind in (DecisionKind.START, DecisionKind.END):
        return date.fromisoformat(answer.value)
    return "½" if answer.kind is DecisionKind.RESULT and answer.value == "0.5" else answer.value


def _game(answer: Decision, named: Callable[[str], Phrase]) -> Phrase:
    parts = [phrase("answer.round", round=answer.round)] if answer.round else []
    if answer.opponent and answer.kind in GAME_DECISIONS:
        is_id = answer.opponent[-1].isdigit()
        parts.append(
            phrase("answer.against", opponent=named(answer.opponent) if is_id else answer.opponent)
        )
    return phrase("answer.which_game", parts=parts)
