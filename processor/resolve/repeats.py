"""No game is rated twice: knows an event again under another name or format, in this month or an earlier one."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from processor.model.arrays import NOBODY, Array, mapped, objects, positions
from processor.model.codes import PLAYED, Status
from processor.model.decisions import Answer, Question
from processor.model.inputs import REMEMBERED, Memory, RememberedEvent
from processor.model.months import Month, day_number, day_of, month_text
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.resolved import Event, Field, Games, by_event
from processor.model.table import CODE, DAY, FLAG, MONTH, RESULT, ROW, TEXT, Column, Table
from processor.resolve.context import MonthContext
from processor.resolve.games import game_at
from processor.resolve.sendings import Met, Sending, apart, differs, judge, match_games, replaced_games
from processor.resources import setting
from processor.text.names import squeezed


@dataclass(frozen=True)
class Settled:
    """The month's events and games, with those that were sent before marked as such."""

    events: list[Event]
    keys: list[str]
    games: Games

    @property
    def order(self) -> Array:
        """By event: its rank by start."""
        return np.unique(objects(self.keys), return_inverse=True)[1]


class _Meetings(Table):
    row: Column = Column(ROW, "of Games; NOBODY for a remembered game")
    sending: Column = Column(ROW)
    white_player: Column = Column(ROW, "of Players")
    black_player: Column = Column(ROW, "of Players")
    status: Column = Column(CODE)
    white_score: Column = Column(RESULT)
    black_score: Column = Column(RESULT)
    coloured: Column = Column(FLAG)
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    period: Column = Column(MONTH, "0 for this month")


def _sending(event: Event | RememberedEvent, name: str, key: str = "") -> Sending:
    days = day_number(event.start), day_number(event.end)
    return Sending(squeezed(name), event.type, *days, event.references, event.name, key)


def settle_repeats(events: list[Event], games: Games, field: Field, memory: Memory, context: MonthContext) -> Settled:
    live = by_event(events, lambda event: not event.left_out and bool(event.type), bool)[games.event]
    rows = np.flatnonzero(live & np.isin(games.status, REMEMBERED) & (games.black_player != NOBODY))
    own = games.rows(rows)
    ours = replace(_Meetings.of(own), row=rows, sending=own.event)

    latest = {event.key: event for event in memory.events}
    numbers = {key: number for number, key in enumerate(latest, len(events))}
    ids = mapped(np.concatenate([memory.games.white, memory.games.black]), context.decisions.kept_id)
    white, black = np.split(positions(field.players.id, ids), 2) if len(ids) else (ids, ids)
    sending = np.array([numbers[event.key] for event in memory.events], int)[memory.games.event]
    theirs = replace(_Meetings.of(memory.games), sending=sending, white_player=white, black_player=black)
    sendings = [_sending(event, event.own_name) for event in events]
    sendings += [_sending(event, event.name, key) for key, event in latest.items()]
    settled = Settled(list(events), _keys(events, context.period), games)
    return _Repeats(settled, field, sendings, _Meetings.stacked([ours, theirs]), context.problems).mark()


def _keys(events: list[Event], period: Month) -> list[str]:
    """Keys such as 2026-01/00007, in order of start; they also decide which of a player's events is the first."""

    def order(event: Event) -> tuple[object, ...]:
        place = event.where.file, event.origin.addresses.sheet
        return event.start_in(period), day_number(event.end), event.name, event.type, *place

    place = {event.number: at for at, event in enumerate(sorted(events, key=order), 1)}
    return [f"{period}/{place[event.number]:05}" for event in events]


class _Repeats:
    def __init__(
        self, settled: Settled, field: Field, sendings: list[Sending], table: _Meetings, problems: Problems
    ) -> None:
        self.events, self.keys, self.games = settled.events, settled.keys, settled.games
        self.field, self.sendings, self.table, self.problems = field, sendings, table, problems
        self.status, self.reason, self.seen = self.games.status.copy(), self.games.reason.copy(), self.games.seen.copy()
        self.sizes = np.bincount(table.sending, minlength=len(sendings))
        self.order = np.argsort(table.sending, kind="stable")
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._games: dict[int, list[Met]] = {}

    def _precedence(self, number: int) -> tuple[object, ...]:
        """What was rated before comes first; then the copy that says the most."""
        own = self.sendings[number]
        file = "" if own.key else self.events[number].where.file
        return not own.key, not own.start, -self.sizes[number], not own.name, own.shown, file, number

    def _candidates(self) -> list[tuple[int, int]]:
        """Pairs of sendings, the later first, with enough pairings in common to be worth a look."""
        sending, white, black = self.table.sending, self.table.white_player, self.table.black_player
        pair = np.minimum(white, black).astype(np.int64) * len(self.field.players) + np.maximum(white, black)
        met = pd.DataFrame({"pair": pair, "sending": sending})[(white >= 0) & (black >= 0)]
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
            own = self.table
            columns = (
                own.row,
                own.white_player,
                own.black_player,
                own.status,
                own.white_score,
                own.black_score,
                own.coloured,
            )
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
                    *(v[rows].tolist() for v in (*columns, own.round, own.date, own.period)), strict=True
                )
            ]
        return self._games[number]

    def mark(self) -> Settled:
        for new, old in self._candidates():
            event = self.events[new]
            other = None if self.sendings[old].key else self.events[old]
            same_sheet = other and (other.where.file, other.origin.addresses) == (
                event.where.file,
                event.origin.addresses,
            )
            one_table = other and same_sheet and other.origin.compiled
            if not (event.rulings.separate or one_table or (other and other.rulings.separate)):
                self._compare(new, old)
        games = replace(self.games, status=self.status, reason=self.reason, seen=self.seen)
        return Settled(self.events, self.keys, games)

    def _compare(self, new: int, old: int) -> None:
        ours, theirs = self.sendings[new], self.sendings[old]
        matched = match_games(self._of(new), self._of(old), by_date=not apart(ours, theirs))
        changed = [(game, before) for game, before in matched if differs(game, before)]
        verdict = judge(ours, theirs, self._of(new), self._of(old), matched, len(changed))
        where = self.events[new].where
        months = list(map(month_text, sorted({before.period for _, before in matched})))
        their_name = theirs.shown or phrase("common.unnamed")
        other = (
            phrase("common.rated_on", name=their_name, months=months)
            if theirs.key
            else phrase("common.in_file", name=theirs.shown, file=self.events[old].where.file)
        )
        ask = Question((Answer.SEPARATE_EVENT, Answer.LEAVE_OUT_EVENT), event=ours.shown)
        if verdict == "question":
            self.problems.error("same-games", where, ask, name=ours.shown, other=other, count=len(matched))
        elif verdict == "alike":
            self.problems.warn("alike-events", where, name=ours.shown, other=other, count=len(matched))
        if verdict != "same":
            return
        changed += replaced_games(self._of(new), self._of(old), matched)
        for game, before in changed:
            names = " - ".join(self.field.label(p) for p in (game.low, game.high))
            if theirs.key:
                self.problems.error(
                    "result-changed",
                    game_at(self.events, self.games, game.row),
                    name=names,
                    event=their_name,
                    month=month_text(before.period),
                )
            else:
                first = game_at(self.events, self.games, before.row)
                at = replace(game_at(self.events, self.games, game.row), events=(new, old))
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
        self.keys[new] = theirs.key or self.keys[old]
        self.events[new] = replace(
            event, start=event.start or day_of(theirs.start), end=event.end or day_of(theirs.end)
        )
