"""No game is rated twice: knows an event again under another name or format, in this month or an earlier one."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, frame, objects, positions, stacked, with_columns
from processor.checks.decisions import Decisions
from processor.checks.games import game_at, players_of
from processor.checks.identity import Identified
from processor.checks.sendings import Met, Sending, apart, differs, judge, match_games, replaced_games
from processor.language import text
from processor.months import first_day, month_text
from processor.names import squeezed
from processor.problems import Problems
from processor.rated_games import REMEMBERED, unpack
from processor.records import Event, Games, RatedGames
from processor.resources import setting
from processor.tables import PLAYED, Status


def _remembered(
    rated: list[RatedGames], ids: Array, decisions: Decisions, first: int
) -> tuple[list[Sending], pd.DataFrame]:
    by_key = {row.key: row for row in sorted(rated, key=lambda row: row.period)}
    numbers = {key: number for number, key in enumerate(by_key, first)}
    sendings = [
        Sending(squeezed(row.event), row.type, row.start, row.end, frozenset(row.references.split()), row.event, key)
        for key, row in by_key.items()
    ]
    unpacked = [unpack(row.games) for row in rated]
    white, black, status, white_score, black_score, coloured = (
        list(zip(*(g for games in unpacked for g in games), strict=True)) or [()] * 6
    )
    kept = {old: decisions.kept_id(old) for old in decisions.aliases()}
    both = (
        objects(kept.get(player_id, player_id) for player_id in (*white, *black)) if kept else objects((*white, *black))
    )
    players = positions(ids, both) if len(both) else np.zeros(0, int)
    sizes = np.array(list(map(len, unpacked)), int)
    columns = {
        "sending": np.repeat(np.array([numbers[row.key] for row in rated], int), sizes),
        "white": players[: len(white)],
        "black": players[len(white) :],
        "status": np.array(status, np.int8),
        "white_score": np.array(white_score, np.int8),
        "black_score": np.array(black_score, np.int8),
        "coloured": np.array(coloured, bool),
        "round": np.repeat(objects(row.round for row in rated), sizes),
        "date": np.repeat(np.array([row.date for row in rated], int), sizes),
        "period": np.repeat(np.array([row.period for row in rated], int), sizes),
        "row": np.full(len(white), -1),
    }
    return sendings, frame(columns)


def mark_repeats(
    games: Games, identified: Identified, rated: list[RatedGames], decisions: Decisions, period: int, problems: Problems
) -> Games:
    events = games.events
    white, black = players_of(games, identified.player)
    live = np.array([not event.left_out and bool(event.type) for event in events], bool)[col(games.games, "event")]
    rows = np.flatnonzero(live & np.isin(col(games.games, "status"), REMEMBERED) & (black >= 0))
    same = ("status", "white_score", "black_score", "coloured", "round", "date")
    own = {"sending": col(games.games, "event")[rows], "white": white[rows], "black": black[rows], "row": rows}
    own |= {name: col(games.games, name)[rows] for name in same} | {"period": np.zeros(len(rows), int)}
    sendings = [Sending(squeezed(e.name) * e.named, e.type, e.start, e.end, e.references, e.name) for e in events]
    earlier, table = _remembered(rated, col(identified.players, "id"), decisions, len(events))
    repeats = _Repeats(games, identified, sendings + earlier, stacked([frame(own), table]), period, problems)
    return repeats.mark()


def _with_keys(games: Games, period: int) -> list[Event]:
    """Keys such as 2026-01/00007, in order of start; they also decide which of a player's events is the first."""
    previous_list = first_day(period - 1).toordinal()

    def order(number: int) -> tuple[object, ...]:
        event = games.events[number]
        return event.start or previous_list, event.end, event.name, event.type, event.where.file, event.sheet

    place = {number: at for at, number in enumerate(sorted(range(len(games.events)), key=order), 1)}
    return [replace(event, key=f"{month_text(period)}/{place[n]:05}") for n, event in enumerate(games.events)]


class _Repeats:
    def __init__(
        self,
        games: Games,
        identified: Identified,
        sendings: list[Sending],
        table: pd.DataFrame,
        period: int,
        problems: Problems,
    ) -> None:
        self.games, self.sendings, self.table, self.problems = games, sendings, table, problems
        self.names = col(identified.players, "name"), col(identified.players, "id")
        self.events = _with_keys(games, period)
        self.status, self.reason, self.seen = (values.copy() for values in cols(games.games, "status reason seen"))
        sending = col(table, "sending")
        self.sizes = np.bincount(sending, minlength=len(sendings))
        self.order = np.argsort(sending, kind="stable")
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._games: dict[int, list[Met]] = {}

    def _precedence(self, number: int) -> tuple[object, ...]:
        """What was rated before comes first; then the copy that says the most."""
        own = self.sendings[number]
        file = "" if own.key else self.events[number].where.file
        return not own.key, not own.start, -self.sizes[number], not own.name, own.shown, file, number

    def _candidates(self) -> list[tuple[int, int]]:
        """Pairs of sendings, the later first, with enough pairings in common to be worth a look."""
        sending, white, black = cols(self.table, "sending white black")
        pair = np.minimum(white, black).astype(np.int64) * len(self.names[0]) + np.maximum(white, black)
        met = frame({"pair": pair, "sending": sending})[(white >= 0) & (black >= 0)]
        met = met[met["pair"].duplicated(keep=False)].drop_duplicates()
        both = met[met["sending"] < len(self.events)].merge(met, on="pair")
        shared = both[both["sending_x"] != both["sending_y"]].value_counts(["sending_x", "sending_y"]).reset_index()
        found = [
            (new, old)
            for new, old, count in shared.to_numpy().tolist()
            if (count >= setting("repeats", "large_pairings") or not apart(self.sendings[new], self.sendings[old]))
            and self._precedence(old) < self._precedence(new)
        ]
        return sorted(found, key=lambda pair: (self._precedence(pair[0]), self._precedence(pair[1])))

    def _of(self, number: int) -> list[Met]:
        if number not in self._games:
            rows = self.order[self.starts[number] : self.starts[number] + self.sizes[number]]
            names = "row white black status white_score black_score coloured round date period"
            self._games[number] = [
                Met(
                    row,
                    min(w, b),
                    max(w, b),
                    (status, *((ws, bs) if w < b else (bs, ws))),
                    w if coloured else -1,
                    *rest,
                )
                for row, w, b, status, ws, bs, coloured, *rest in zip(
                    *(v[rows].tolist() for v in cols(self.table, names)), strict=True
                )
            ]
        return self._games[number]

    def mark(self) -> Games:
        for new, old in self._candidates():
            event = self.events[new]
            other = None if self.sendings[old].key else self.events[old]
            one_table = other and (other.where.file, other.sheet, other.layout) == (
                event.where.file,
                event.sheet,
                "games",
            )
            if not (event.separate or one_table or (other and other.separate)):
                self._compare(new, old)
        table = with_columns(self.games.games, status=self.status, reason=self.reason, seen=self.seen)
        return replace(self.games, events=self.events, games=table)

    def _compare(self, new: int, old: int) -> None:
        ours, theirs = self.sendings[new], self.sendings[old]
        matched = match_games(self._of(new), self._of(old), by_date=not apart(ours, theirs))
        changed = [(game, before) for game, before in matched if differs(game, before)]
        verdict = judge(ours, theirs, self._of(new), self._of(old), matched, len(changed))
        where = replace(self.events[new].where, events=(new,))
        months = list(map(month_text, sorted({before.period for _, before in matched})))
        their_name = theirs.shown or text("common.unnamed")
        other = (
            text("common.rated_on", name=their_name, months=months)
            if theirs.key
            else text("common.in_file", name=theirs.shown, file=self.events[old].where.file)
        )
        ask = {"event": ours.shown}
        if verdict == "question":
            self.problems.error("same-games", where, ask, name=ours.shown, other=other, count=len(matched))
        elif verdict == "alike":
            self.problems.warn("alike-events", where, name=ours.shown, other=other, count=len(matched))
        if verdict != "same":
            return
        changed += replaced_games(self._of(new), self._of(old), matched)
        for game, before in changed:
            names = " - ".join(self.names[0][p] or self.names[1][p] for p in (game.low, game.high))
            if theirs.key:
                self.problems.error(
                    "result-changed",
                    game_at(self.games, game.row),
                    name=names,
                    event=their_name,
                    month=month_text(before.period),
                )
            else:
                first = game_at(self.games, before.row)
                at = replace(game_at(self.games, game.row), events=(new, old))
                self.problems.error("copies-differ", at, name=names, file=first.file, place=first.place)
        self.seen[[game.row for game, _ in matched]] = True
        fresh = list(compress(matched, self.status[[game.row for game, _ in matched]] < Status.EXCLUDED))
        rows = [game.row for game, _ in fresh]
        self.status[rows] = [
            Status.EXCLUDED if b.result[0] == Status.EXCLUDED else Status.ALREADY_RATED for _, b in fresh
        ]
        self.reason[rows] = [month_text(before.period) or self.events[old].where.file for _, before in fresh]
        if fresh:
            rest = np.count_nonzero(self.status[[game.row for game in self._of(new)]] == PLAYED)
            self.problems.warn("already-rated", where, name=ours.shown, other=other, count=len(fresh), rest=rest)
        event = self.events[new]
        key = theirs.key or self.events[old].key
        self.events[new] = replace(event, start=event.start or theirs.start, end=event.end or theirs.end, key=key)
