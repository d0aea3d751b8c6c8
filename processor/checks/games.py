"""Games left out by decision, and games that look wrong once the players are known."""

from dataclasses import replace

import numpy as np

from processor.arrays import Array, col, cols, groups, mapped, with_columns
from processor.checks.decisions import Decisions, names_event
from processor.checks.identity import Identified
from processor.checks.questions import cell_at
from processor.names import name_key
from processor.problems import Problems, Where
from processor.records import Games
from processor.tables import PLAYED, WIN, Status


def who_played(games: Games) -> Array:
    """By entry: whether they have a game that could be rated."""
    played = np.zeros(len(games.entries), bool)
    rows = col(games.games, "status") == PLAYED
    for side in ("white", "black"):
        played[col(games.games, side)[rows]] = True
    return played


def game_at(games: Games, game: int) -> Where:
    event, row, column = (int(values[game]) for values in cols(games.games, "event white_row white_column"))
    return replace(cell_at(games.events[event], row, column), events=(event,), game=game)


def players_of(games: Games, player: Array) -> list[Array]:
    """White's and Black's player; −1 for nobody."""
    return [np.append(player, -1)[entries] for entries in cols(games.games, "white black")]


def leave_out(games: Games, identified: Identified, decisions: Decisions, problems: Problems) -> Games:
    event, white, black, rounds = cols(games.games, "event white black round")
    status, reason = (values.copy() for values in cols(games.games, "status reason"))
    for number, own in enumerate(games.events):
        if own.left_out:
            status[event == number], reason[event == number] = Status.EXCLUDED, own.reason

    def entries_of(name: str, player_id: str) -> Array:
        fits = np.zeros(len(games.entries), bool)
        for table, rows in ((games.entries, slice(None)), (identified.players, identified.player)):
            if player_id:
                fits |= col(table, "id")[rows] == decisions.kept_id(player_id)
            if name and not fits.any():
                fits |= mapped(col(table, "name")[rows], name_key) == name_key(name)
        return np.append(np.isin(identified.player, identified.player[fits]), False)

    for decision in decisions.having("leave-out-game", "leave-out-player"):
        rows = np.array([names_event(decision, own) for own in games.events], bool)[event]
        one = entries_of("" if decision.id else decision.name, decision.id)
        other = entries_of(decision.opponent, decision.opponent) if decision.opponent else np.ones(len(one), bool)
        rows &= (one[white] & other[black]) | (one[black] & other[white])
        if decision.round:
            rows &= (rounds == decision.round) | ((rounds == "") & bool(decision.opponent))
        meant = np.unique(identified.player[np.concatenate([side[rows & one[side]] for side in (white, black)])])
        if (~identified.guest[meant]).sum() > 1:
            problems.error("decision-namesakes", decision.where, name=decision.name)
        if rows.any():
            status[rows], reason[rows] = Status.EXCLUDED, decision.reason
            decisions.use(decision)
    return replace(games, games=with_columns(games.games, status=status, reason=reason))


def check_games(games: Games, identified: Identified, problems: Problems) -> None:
    event, status, rounds, white_score, black_score = cols(games.games, "event status round white_score black_score")
    white, black = players_of(games, identified.player)
    names, ids = cols(identified.players, "name id")
    live = (status < Status.EXCLUDED) & (black >= 0)
    faulty = np.zeros(len(status), bool)
    faulty[[problem.where.game for problem in problems.errors if problem.where.game >= 0]] = True
    broken = np.isin(
        event, [number for problem in problems.errors if problem.code == "table-cut" for number in problem.where.events]
    )

    def name(player: int) -> str:
        return str(names[player] or ids[player])

    for game in np.flatnonzero(live & (white == black)).tolist():
        problems.error("plays-self", game_at(games, game), name=name(white[game]))

    def warn_by_event(code: str, chosen: Array) -> None:
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(event[rows], kind="stable")]
        for own in np.split(rows, np.flatnonzero(np.diff(event[rows])) + 1) if len(rows) else []:
            pairs = [f"{name(white[game])} - {name(black[game])}" for game in own.tolist()]
            problems.warn(code, replace(game_at(games, own[0]), game=-1), count=len(own), names=pairs)

    warn_by_event("unfinished", live & (status == Status.UNFINISHED) & ~faulty & ~broken)
    warn_by_event("odd-result", live & (status == PLAYED) & (white_score + black_score != WIN))

    layouts = np.array([own.layout for own in games.events], object)
    listed = np.isin(layouts, ["games", "pairings"])[event]
    rows = np.flatnonzero(live & listed & (status == PLAYED) & (rounds != "") & (white != black))
    in_round, _ = groups(event[rows], rounds[rows])
    seated, first = groups((in_round * len(ids) + np.stack([white[rows], black[rows]])).ravel("F"))
    for at in np.flatnonzero(first[seated] != np.arange(len(seated)))[:300].tolist():
        game, other = rows[at // 2], rows[first[seated[at]] // 2]
        tell = problems.warn if layouts[event[game]] == "games" else problems.error
        details = {
            "name": name((white, black)[at % 2][game]),
            "round": rounds[game],
            "other": game_at(games, other).place,
        }
        if not (at % 2 and first[seated[at - 1]] // 2 == first[seated[at]] // 2):  # a repeated row is told once
            tell("two-in-a-round", game_at(games, game), None, **details)
