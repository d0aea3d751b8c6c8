"""Makes the answer that adds a game to an event, unless the game looks like a slip."""

from dataclasses import replace

import numpy as np

from processor.jobs.federation import answering
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs, check_federation_month
from processor.jobs.month_view.checked_month import CheckedMonth
from processor.jobs.typed_games.editing import checked_day
from processor.jobs.typed_games.game_file import TypedGame
from processor.jobs.typed_games.people import (
    TypedPlayer,
    checked_pair,
    checked_text,
    resolved_month,
    suggest_people,
)
from processor.loaders.cells.values import parse_round_name
from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED
from processor.model.decisions import Decision, DecisionKind, Person
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.resolved import Event, ResolvedMonth
from processor.resolve.answers.added_games import meetings_by_row
from processor.resolve.answers.targets import pin_to_event
from processor.resolve.decisions import decision_subject
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

SCORE_BY_RESULT = {"1-0": "1", "½-½": "0.5", "0-1": "0"}
# This refusal is only a doubt, which the officer can overrule.
MET_ALREADY = "typed-met-already"


def find_event(month: CheckedMonth, address: str) -> Event:
    for event in resolved_month(month).events:
        if event.address == address:
            return event
    raise refusal("out-of-date")


def has_dated_games(month: CheckedMonth, event: Event) -> bool:
    """Says whether the event's games have days of their own, which choose the list in force."""
    games = resolved_month(month).games
    return event.length_in_days > 1 and bool(games.date[games.event == event.number].any())


def add_missing_game(
    federation: Federation,
    period: Month,
    address: str,
    game: TypedGame,
    day: str = "",
    is_confirmed: bool = False,
    cached_inputs: CachedInputs | None = None,
) -> None:
    """Saves the answer. `is_confirmed` allows one more game of two players who have met."""
    if game.result not in SCORE_BY_RESULT:
        raise refusal("typed-unusable", column=phrase("column.result"))
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        month = check_federation_month(federation, period, cached_inputs)
        job = month.check_result.job
        resolved = resolved_month(month)
        event = find_event(month, address)
        white, black = checked_pair(game.white, game.black)
        round_name = parse_round_name(checked_text(game.round, "round"), job.vocabulary)
        player_by_typed = {
            person.typed: person.player
            for person in suggest_people(federation, month, event.number)
        }
        players = [player_by_typed.get(side, NO_ROW) for side in (white, black)]
        _refuse_slips(resolved, event, players, round_name, is_confirmed)

        decision = Decision(
            DecisionKind.ADD_GAME,
            name=white.name,
            id=white.id,
            event=address,
            round=round_name,
            opponent=black.name or black.id,
            value=SCORE_BY_RESULT[game.result],
            game=1 + _count_like_games(resolved, event, players, round_name),
            day=day and _checked_game_day(day, event),
            side_details=(replace(_details(white), id=""), _details(black)),
        )
        decision = pin_to_event(decision, job.inputs.games.events)
        if decision_subject(decision) in map(decision_subject, month.decisions):
            raise refusal("typed-added-already")
        answering.add_decisions(federation, period, [decision])


def _checked_game_day(text: str, event: Event) -> str:
    day = checked_day(text, "date")
    # The missing game may be the last, if only the other games say when the event ended.
    last_day = event.end if event.is_end_stated else None
    if not (event.start or day) <= day <= (last_day or day):
        raise refusal("typed-unusable", column=phrase("column.date"))
    return day.isoformat()


def _details(player: TypedPlayer) -> Person:
    return Person("", player.id, birth_year=player.birth_year, rating=player.rating)


def _count_like_games(month: ResolvedMonth, event: Event, players: list[int], name: str) -> int:
    """Counts the file's games that could be taken for this one, in the round of this name."""
    if NO_ROW in players:
        return 0
    player_by_entry = month.identified.player_by_entry
    meetings = meetings_by_row(month.games, player_by_entry, event.number, *players)
    return sum(meeting.could_be(name) for meeting in meetings.values())


def _refuse_slips(
    month: ResolvedMonth, event: Event, players: list[int], round_name: str, is_confirmed: bool
) -> None:
    games = month.games.rows((month.games.event == event.number) & (month.games.black != NO_ROW))
    label = month.identified.label
    has_white = np.isin(games.white_player, players)
    has_black = np.isin(games.black_player, players)
    if round_name:
        is_in_round = (games.round == round_name) & (games.status == PLAYED)
        for row in np.flatnonzero(is_in_round & (has_white != has_black)):
            name = label(games.white_player[row] if has_white[row] else games.black_player[row])
            raise refusal("typed-round-taken", name=name, round=round_name)
    if (has_white & has_black).any() and not is_confirmed:
        raise refusal(MET_ALREADY, white=label(players[0]), black=label(players[1]))
