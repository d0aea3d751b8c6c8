"""Puts a decision into a sentence, from the decision's own cells."""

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

_NARROWED_BY_EVENT = (*IDENTITY_DECISIONS, DecisionKind.LEAVE_OUT_PLAYER, DecisionKind.NOT_A_PLAYER)


def id_phrase(player_id: str) -> Phrase:
    """Names a player of whom only the ID is known."""
    return phrase("answer.bare_id", id=player_id)


def event_phrase(decision: Decision) -> Phrase:
    """Names the event that a decision is about, with its file if the name does not show it."""
    if decision.file and not decision.event.startswith(decision.file):
        return phrase("answer.event_in_file", name=decision.event, file=decision.file)
    return phrase("common.quoted", words=decision.event)


def decision_phrase(decision: Decision, name_player: Callable[[str], Phrase] = id_phrase) -> Phrase:
    """Returns the sentence for a decision. `name_player` puts a player's ID into words."""
    sentence = phrase(
        f"answer.{decision.kind}{_key_suffix(decision)}",
        player=decision.name or name_player(decision.id),
        listed=name_player(decision.id),
        kept=name_player(decision.value) if decision.kind is DecisionKind.SAME_PERSON else "",
        event=event_phrase(decision),
        game=_game_phrase(decision, name_player),
        other=decision.opponent,
        type=type_phrase(decision.type or STANDARD),
        value=_display_value(decision),
    )
    if decision.event and (decision.name or decision.id) and decision.kind in _NARROWED_BY_EVENT:
        return phrase("answer.only_in", answer=sentence, event=event_phrase(decision))
    return sentence


def _key_suffix(decision: Decision) -> str:
    """Chooses among the sentences of one kind of decision, such as `guest` and `guest-at`."""
    kind = decision.kind
    if kind in (DecisionKind.SAME_EVENT, DecisionKind.CORRECTS_EVENT) and decision.other_copy:
        return "-of"
    if kind in (DecisionKind.GUEST, DecisionKind.RATED_PLAYER) and decision.value:
        return "-at"
    if kind is DecisionKind.TIME_CONTROL and decision.value == NO_TIME_CONTROL:
        return "-none"
    if kind is DecisionKind.NOT_A_PLAYER and not decision.name:
        return "-teams"
    return ""


def _display_value(decision: Decision) -> object:
    if decision.kind is DecisionKind.TYPE:
        return type_phrase(decision.value)
    if decision.kind in (DecisionKind.START_DATE, DecisionKind.END_DATE):
        return date.fromisoformat(decision.value)
    if decision.kind in GAME_DECISIONS and decision.value == "0.5":
        return "½"
    return decision.value


def _game_phrase(decision: Decision, name_player: Callable[[str], Phrase]) -> Phrase:
    """Says which game is meant, by its round and opponent as far as the decision gives them."""
    parts = []
    if decision.round:
        parts.append(phrase("answer.round", round=decision.round))
    if decision.opponent and decision.kind in GAME_DECISIONS:
        is_id = decision.opponent[-1].isdigit()
        opponent = name_player(decision.opponent) if is_id else decision.opponent
        parts.append(phrase("answer.against", opponent=opponent))
    return phrase("answer.which_game", parts=parts)
