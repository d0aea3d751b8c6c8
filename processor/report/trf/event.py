"""One event's rounds, dates and details."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta

import numpy as np

from processor.model.arrays import NO_ROW, group_rows
from processor.model.codes import PLAYED, GameStatus
from processor.model.inputs import WrittenGames
from processor.model.months import Month, date_from_number
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.report.trf import TrfGame, TrfPlayer, TrfReport, TrfSupplement
from processor.model.resolved import Event, Games, ResolvedMonth
from processor.report.trf.players import PlayerRecords, build_reported_players
from processor.resources import setting
from processor.rules.editions import Rules


@dataclass(frozen=True)
class TrfBuilder:
    month: ResolvedMonth
    written: WrittenGames
    records: PlayerRecords
    rules: Rules  # FIDE's
    today: date

    def reportable_events(self) -> list[Event]:
        """Of two copies of one event, the one that says more."""
        games = self.month.games

        def merit(event: Event) -> tuple[int, ...]:
            own = (games.event == event.number) & (games.black != NO_ROW)
            return (
                int((own & games.has_colours & (games.round != "")).sum()),
                int(own.sum()),
                -event.number,
            )

        copies = defaultdict(list)
        for event in [
            event for event in self.month.events if not event.is_left_out and merit(event)[1]
        ]:
            copies[self.month.event_keys[event.number]].append(event)
        return sorted(
            (max(own, key=merit) for own in copies.values()), key=lambda event: event.number
        )

    def build_report(self, event: Event, added: TrfSupplement, problems: Problems) -> TrfReport:
        """`problems` has what is already known to be wrong with it."""
        games = self._games(event)
        venue = added.venue.filled_from(self.written.events[event.number].venue)
        rounds = _round_numbers(games)
        _check_games(event, games, rounds, self.month, problems)
        dates = _round_dates(event, games, rounds, added)
        start, end = event.start or min(filter(None, dates), default=None), event.end
        end = max(filter(None, (end, *dates)), default=None)
        name = added.name or event.stated_name
        _check_records(event, {"name": name, "start": start, **asdict(venue)}, problems)
        if undated := sorted(own for own in set(rounds.values()) if not dates[own - 1]):
            problems.error("trf-round-dates", event.location, rounds=undated)
        elif start and any(day and day < start for day in dates):
            problems.error("trf-round-early", event.location, start=start)
        elif (known := list(filter(None, dates))) != sorted(known):
            problems.warn("trf-round-order", event.location)
        if 0 < len(added.round_dates) < len(dates) or (
            dates and any(added.round_dates[len(dates) :])
        ):
            problems.error(
                "trf-round-count",
                event.location,
                given=sum(map(bool, added.round_dates)),
                count=len(dates),
            )
        self._check_whole(event, set(rounds.values()), start, end, problems)
        if not event.time_control:
            problems.warn("trf-no-time-control", event.location)
        self._check_deadline(event, end, problems)
        players = self._players(event, games, rounds, problems)
        return TrfReport(
            name=name,
            venue=venue,
            start=start,
            end=end,
            type="" if event.type_is_assumed else event.type,
            time_control=event.time_control,
            clocks=event.clocks,
            round_dates=dates,
            players=players,
            objections=problems.items,
        )

    def _games(self, event: Event) -> Games:
        """A game that our own lists have rated is still FIDE's to rate; one that the officer left out is not."""
        games, written = self.month.games, self.written.pairings.status
        pasted = (games.status == GameStatus.ALREADY_RATED) & (games.reason == event.location.file)
        status = np.where(games.status < GameStatus.EXCLUDED, games.status, written)
        status[(games.status == GameStatus.EXCLUDED) & (written == PLAYED)] = GameStatus.NOT_RATED
        return replace(games, status=status).rows(
            (games.event == event.number) & ~pasted & (games.white != NO_ROW)
        )

    def _check_whole(
        self,
        event: Event,
        rounds: set[int],
        start: date | None,
        end: date | None,
        problems: Problems,
    ) -> None:
        """Only a long event is reported in parts."""
        last = min(
            max(*rounds, self.written.events[event.number].round_count, 0),
            setting("limits", "rounds"),
        )
        longest = self.rules.edition_on(
            event.list_type, event.effective_start(self.month.period)
        ).calendar.long_event_days
        is_long = start and end and (end - start).days + 1 > longest
        if rounds and not is_long and (missing := sorted(set(range(1, last + 1)) - rounds)):
            problems.error("trf-rounds-missing", event.location, rounds=missing)

    def _check_deadline(self, event: Event, end: date | None, problems: Problems) -> None:
        """7.1.3, 9.1"""
        if end:
            calendar = self.rules.edition_on(event.list_type, end).calendar
            last = Month.from_date(end).plus(calendar.last_list)
            closing = last.first_day - timedelta(calendar.closing_days)
            if self.today > closing:
                problems.warn("trf-late", event.location, end=end, last=last, closing=closing)

    def _players(
        self, event: Event, games: Games, rounds: dict[str, int], problems: Problems
    ) -> list[TrfPlayer]:
        field = self.month.identified
        entries = np.flatnonzero(field.entries.event == event.number)
        entries = entries[group_rows(field.player_by_entry[entries])[1]]
        reported = build_reported_players(
            self.month, event, entries.tolist(), self.records, problems
        )
        seats = field.entries.start_number[entries].tolist()
        # The file's own order, if it has one; else as a pairing program would seed them.
        has_order = len(set(seats) - {0}) == len(seats)
        order = sorted(
            range(len(entries)),
            key=lambda at: (
                (seats[at], "")
                if has_order
                else (-reported[at].person.rating, reported[at].person.name)
            ),
        )
        number = {
            int(field.player_by_entry[entries[at]]): place for place, at in enumerate(order, 1)
        } | {NO_ROW: 0}
        played: dict[int, dict[int, TrfGame]] = defaultdict(dict)
        for game in range(len(games)) if rounds else ():
            white, black, status = (
                int(own[game]) for own in (games.white_player, games.black_player, games.status)
            )
            sides = (
                (white, black, games.white_score[game], True),
                (black, white, games.black_score[game], False),
            )
            for player, opponent, score, is_white in sides if games.round[game] else ():
                colour = is_white if games.has_colours[game] and black != NO_ROW else None
                own = TrfGame(number[opponent], colour, int(score), status)
                cells, at = played[number[player]], rounds[games.round[game]]
                cells[at] = cells[at] if at in cells and not own.opponent else own
        return [
            TrfPlayer(n, reported[at].person, reported[at].title, played[n])
            for n, at in enumerate(order, 1)
        ]


def _round_numbers(games: Games) -> dict[str, int]:
    """Empty unless every game has a round, and nobody has two in one. Rounds such as 3.1 are numbered in order."""
    paired = games.rows(games.black != NO_ROW)
    seats = group_rows(
        np.tile(paired.round, 2), np.concatenate([paired.white_player, paired.black_player])
    )[1]
    if not all(paired.round) or len(seats) < 2 * len(paired):
        return {}
    names, most = set(games.round) - {""}, setting("limits", "rounds")
    if all(re.fullmatch(r"[1-9][0-9]{0,2}", name) and int(name) <= most for name in names):
        return {name: int(name) for name in names}
    in_order = sorted(
        names, key=lambda name: ([int(part) for part in re.findall(r"[0-9]{1,6}", name)], name)
    )
    return {name: number for number, name in enumerate(in_order, 1)}


def _check_games(
    event: Event, games: Games, rounds: dict[str, int], month: ResolvedMonth, problems: Problems
) -> None:
    if not rounds:
        problems.error("trf-no-rounds", event.location, name=event.name)
        return
    if count := np.count_nonzero((games.status == PLAYED) & ~games.has_colours):
        problems.error("trf-no-colours", event.location, count=count)
    unfinished = np.flatnonzero(
        (games.status == GameStatus.UNFINISHED) & (games.black != NO_ROW)
    ).tolist()
    label = month.identified.label
    if names := [
        f"{label(games.white_player[own])} - {label(games.black_player[own])}" for own in unfinished
    ]:
        problems.error("trf-unfinished", event.location, names=names)


def _round_dates(
    event: Event, games: Games, rounds: dict[str, int], added: TrfSupplement
) -> list[date | None]:
    """The officer's, else the first day on which a game of the round was played, else the event's only day."""
    only_day = event.start if event.end_is_given and event.start == event.end else None
    dates: dict[int, date | None] = dict.fromkeys(rounds.values(), only_day)
    for name, number in rounds.items():
        if len(days := games.date[(games.round == name) & (games.date > 0)]):
            dates[number] = date_from_number(int(days.min()))
    if (
        len(dates) > 1
        and set(dates.values()) == {event.start}
        and event.end_is_given
        and not only_day
    ):
        dates = {}  # some programs stamp every game with the event's first day
    dates |= {number: day for number, day in enumerate(added.round_dates, 1) if day}
    return [dates.get(number) for number in range(1, max(rounds.values(), default=0) + 1)]


def _check_records(event: Event, records: dict[str, object], problems: Problems) -> None:
    for name in [name for name, value in records.items() if not value]:
        problems.error("trf-missing", event.location, what=phrase(f"trf_record.{name}"))
    if (host := str(records["federation"])) and not re.fullmatch(r"[A-Z]{3}", host):
        problems.error("trf-host", event.location, value=host)
