"""Builds one event's report for FIDE from its games, rounds and details."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW, group_rows
from processor.model.codes import PLAYED, GameStatus
from processor.model.inputs import WrittenGames
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.report.trf import TrfGame, TrfPlayer, TrfReport, TrfSupplement
from processor.model.resolved import Event, Games, ResolvedMonth
from processor.report.trf.players import (
    FEDERATION_CODE,
    PlayerRecords,
    ReportedPlayer,
    build_reported_players,
)
from processor.report.trf.rounds import (
    check_date_count,
    check_round_dates,
    date_rounds,
    number_rounds,
)
from processor.resources import setting
from processor.rules.editions import Rules

_NO_OPPONENT = 0  # This takes the place of the opponent's starting rank in a bye.


class _Completeness(NamedTuple):
    """How much one copy of an event says. The greater of two is the better copy."""

    games_with_round_and_colours: int
    games: int


@dataclass(frozen=True)
class TrfBuilder:
    """Builds the reports of one month's events."""

    month: ResolvedMonth
    written_games: WrittenGames
    records: PlayerRecords
    fide_rules: Rules
    today: date

    def reportable_events(self) -> list[Event]:
        """Returns the events that have games. Of two copies, it takes the one that says more."""
        copies_by_key = defaultdict(list)
        for event in self.month.events:
            if not event.is_left_out and self._measure_completeness(event).games:
                copies_by_key[self.month.event_keys[event.number]].append(event)
        # Where copies say as much as each other, `max` keeps the first.
        events = [max(copies, key=self._measure_completeness) for copies in copies_by_key.values()]
        return sorted(events, key=lambda event: event.number)

    def _measure_completeness(self, event: Event) -> _Completeness:
        games = self.month.games
        is_game = (games.event == event.number) & (games.black != NO_ROW)
        is_complete = is_game & games.has_colours & (games.round != "")
        return _Completeness(int(is_complete.sum()), int(is_game.sum()))

    def build_report(
        self, event: Event, supplement: TrfSupplement, problems: Problems
    ) -> TrfReport:
        """Returns the event's report. `problems` has what is already known to be wrong with it."""
        games = self._select_games(event)
        name = supplement.name or event.stated_name
        venue = supplement.venue.filled_from(self.written_games.events[event.number].venue)
        number_by_round = number_rounds(games)
        round_numbers = set(number_by_round.values())
        round_dates = date_rounds(event, games, number_by_round, supplement)
        start = event.start or min((day for day in round_dates if day), default=None)
        end = max((day for day in (event.end, *round_dates) if day), default=None)

        if number_by_round:
            self._check_games(event, games, problems)
        else:
            problems.error("trf-no-rounds", event.location, name=event.name)
        _check_details(event, {"name": name, "start": start, **asdict(venue)}, problems)
        check_round_dates(event, round_numbers, round_dates, start, problems)
        check_date_count(event, supplement, len(round_dates), problems)
        # Only a long event is reported in parts.
        if round_numbers and not self._is_long(event, start, end):
            self._check_no_round_is_missing(event, round_numbers, problems)
        if not event.time_control:
            problems.warn("trf-no-time-control", event.location)
        if end:
            self._check_deadline(event, end, problems)

        players = self._build_players(event, games, number_by_round, problems)
        return TrfReport(
            name=name,
            venue=venue,
            start=start,
            end=end,
            type="" if event.is_type_assumed else event.type,
            time_control=event.time_control,
            clocks=event.clocks,
            round_dates=round_dates,
            players=players,
            objections=problems.items,
        )

    def _select_games(self, event: Event) -> Games:
        """Returns the event's games, each with the status that it has for FIDE.

        A game that our own lists have rated is still FIDE's to rate. One that the officer left
        out is not.
        """
        games = self.month.games
        written_statuses = games.status_in_file
        is_excluded = games.status == GameStatus.EXCLUDED
        is_repeat = games.status == GameStatus.ALREADY_RATED
        statuses = np.where(is_excluded | is_repeat, written_statuses, games.status)
        statuses[is_excluded & (written_statuses == PLAYED)] = GameStatus.NOT_RATED
        # A repeat's reason says where it was rated before. If that is here, it was pasted twice.
        is_pasted_twice = is_repeat & (games.reason == event.location.file)
        is_reported = (games.event == event.number) & ~is_pasted_twice & (games.white != NO_ROW)
        return replace(games, status=statuses).rows(is_reported)

    def _check_games(self, event: Event, games: Games, problems: Problems) -> None:
        """Checks that every game has its colours and a result."""
        colourless_count = np.count_nonzero((games.status == PLAYED) & ~games.has_colours)
        if colourless_count:
            problems.error("trf-no-colours", event.location, count=colourless_count)
        is_unfinished = (games.status == GameStatus.UNFINISHED) & (games.black != NO_ROW)
        label = self.month.identified.label
        pairings = [
            f"{label(games.white_player[game])} - {label(games.black_player[game])}"
            for game in np.flatnonzero(is_unfinished).tolist()
        ]
        if pairings:
            problems.error("trf-unfinished", event.location, names=pairings)

    def _is_long(self, event: Event, start: date | None, end: date | None) -> bool:
        if not start or not end:
            return False
        rules_day = event.effective_start(self.month.period)
        calendar = self.fide_rules.edition_on(event.list_type, rules_day).calendar
        return (end - start).days + 1 > calendar.long_event_days

    def _check_no_round_is_missing(
        self, event: Event, round_numbers: set[int], problems: Problems
    ) -> None:
        stated_count = self.written_games.events[event.number].round_count
        last_round = min(max(*round_numbers, stated_count), setting("limits", "rounds"))
        missing_rounds = sorted(set(range(1, last_round + 1)) - round_numbers)
        if missing_rounds:
            problems.error("trf-rounds-missing", event.location, rounds=missing_rounds)

    def _check_deadline(self, event: Event, end: date, problems: Problems) -> None:
        """Warns if the last list that may rate the event has closed (7.1.3, 9.1)."""
        calendar = self.fide_rules.edition_on(event.list_type, end).calendar
        last_list = Month.from_date(end).plus(calendar.last_list)
        closing_day = last_list.first_day - timedelta(calendar.closing_days)
        if self.today > closing_day:
            problems.warn("trf-late", event.location, end=end, last=last_list, closing=closing_day)

    def _build_players(
        self, event: Event, games: Games, number_by_round: dict[str, int], problems: Problems
    ) -> list[TrfPlayer]:
        """Returns the players with their games, in order of starting rank."""
        identified = self.month.identified
        entries = np.flatnonzero(identified.entries.event == event.number)
        _, first_rows = group_rows(identified.player_by_entry[entries])
        entries = entries[first_rows]
        players = build_reported_players(
            self.month, event, entries.tolist(), self.records, problems
        )
        order = _starting_order(players, identified.entries.start_number[entries].tolist())
        player_rows = identified.player_by_entry[entries].tolist()
        rank_by_player = {player_rows[index]: rank for rank, index in enumerate(order, 1)}
        rank_by_player[NO_ROW] = _NO_OPPONENT
        games_by_rank = _arrange_games(games, number_by_round, rank_by_player)
        return [
            TrfPlayer(rank, players[index].person, players[index].title, games_by_rank[rank])
            for rank, index in enumerate(order, 1)
        ]


def _starting_order(players: list[ReportedPlayer], start_numbers: list[int]) -> list[int]:
    """Returns the file's own order if it has one, or else the order of a pairing program."""
    indexes = range(len(players))
    is_numbered = len(set(start_numbers) - {0}) == len(start_numbers)
    if is_numbered:
        return sorted(indexes, key=lambda index: start_numbers[index])
    persons = [player.person for player in players]
    return sorted(indexes, key=lambda index: (-persons[index].rating, persons[index].name))


def _arrange_games(
    games: Games, number_by_round: dict[str, int], rank_by_player: dict[int, int]
) -> dict[int, dict[int, TrfGame]]:
    """Returns each player's games, by the player's starting rank and then by round."""
    games_by_rank: dict[int, dict[int, TrfGame]] = defaultdict(dict)
    if not number_by_round:
        return games_by_rank
    for game in np.flatnonzero(games.round != "").tolist():
        round_number = number_by_round[games.round[game]]
        white = int(games.white_player[game])
        black = int(games.black_player[game])
        has_colours = games.has_colours[game] and black != NO_ROW
        sides = (
            (white, black, games.white_score[game], True),
            (black, white, games.black_score[game], False),
        )
        for player, opponent, score, is_white in sides:
            trf_game = TrfGame(
                opponent=rank_by_player[opponent],
                is_white=is_white if has_colours else None,
                score=int(score),
                status=int(games.status[game]),
            )
            games_by_round = games_by_rank[rank_by_player[player]]
            # A bye never replaces what the player already has in that round.
            if trf_game.opponent != _NO_OPPONENT or round_number not in games_by_round:
                games_by_round[round_number] = trf_game
    return games_by_rank


def _check_details(event: Event, details: dict[str, object], problems: Problems) -> None:
    """Checks that none of the details that FIDE needs is blank, and that the host is a code."""
    for name, value in details.items():
        if not value:
            problems.error("trf-missing", event.location, what=phrase(f"trf_record.{name}"))
    host = str(details["federation"])
    if host and not FEDERATION_CODE.fullmatch(host):
        problems.error("trf-host", event.location, value=host)
