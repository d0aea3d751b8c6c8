"""Events that have no games, and pages and PGN files that seem to hold only part of one."""

from collections import defaultdict

import numpy as np

from processor.loaders.joining.rounds import is_from_pairing_sheets
from processor.model.arrays import NO_ROW
from processor.model.inputs import Pairings, SourceFormat, WrittenEvent, WrittenGames
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problems
from processor.resources import setting


def report_events_without_games(games: WrittenGames, problems: Problems) -> None:
    """A table of players before its first round, for instance."""
    paired = set(np.unique(games.pairings.event[games.pairings.black != NO_ROW]).tolist())
    explained = {games.events[number].location.file for number in paired}
    faulty = {problem.location.file for problem in problems.errors}
    for number, event in enumerate(games.events):
        if (
            number not in paired
            and event.location.file not in faulty
            and not event.origin.is_hand_compiled
        ):
            where, seems = event.location.with_events(number), phrase("seems.no_results")
            if event.location.file in explained:
                problems.warn("sheet-without-games", where, seems=seems)
            else:
                problems.error("no-games", where, seems=seems)


def report_partial_events(games: WrittenGames, problems: Problems) -> None:
    for number, event in enumerate(games.events):
        if is_from_pairing_sheets(event) and event.origin.source_format is not SourceFormat.EXPORT:
            own = games.pairings.rows(games.pairings.event == number)
            if sign := _rounds_lacking(event, own) or _games_lacking(event, own, games):
                problems.warn(
                    "part-of-event", event.location.with_events(number), name=event.name, sign=sign
                )


def _rounds_lacking(event: WrittenEvent, pairings: Pairings) -> Phrase | None:
    rounds = {int(own) for own in set(pairings.round) if own.isascii() and own.isdigit()}
    last = min(max([*rounds, event.round_count]), setting("limits", "rounds"))
    if not rounds or (len(rounds) > 1 and len(rounds) >= last) or event.round_count == 1:
        return None
    if len(rounds) == 1:
        return phrase("sign.one_round", round=min(rounds))
    return phrase("sign.rounds", rounds=sorted(set(range(1, last + 1)) - rounds))


def _games_lacking(event: WrittenEvent, pairings: Pairings, games: WrittenGames) -> Phrase | None:
    """A broadcast has the top boards, where most players come only now and then."""
    if event.origin.source_format is not SourceFormat.PGN:
        return None
    played: dict[str, int] = defaultdict(int)
    for entry in [own for own in (*pairings.white, *pairings.black) if own != NO_ROW]:
        played[games.entries.name[entry]] += 1
    most = max(len(set(pairings.round)), *played.values(), 1)
    if most == 1:
        return phrase("sign.one_game")
    if 100 * sum(played.values()) >= setting("companions", "seats_percent") * most * len(played):
        return None
    return phrase(
        "sign.games",
        count=sum(own < most for own in played.values()),
        players=len(played),
        most=most,
    )
