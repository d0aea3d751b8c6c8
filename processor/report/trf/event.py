"""Builds one event's report for FIDE from its games, rounds and details."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from processor.model.arrays import NO_ROW
from processor.model.inputs import WrittenGames
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.report.trf import TrfReport, TrfRound, TrfSupplement
from processor.model.resolved import Event, ResolvedMonth
from processor.report.trf.games import check_games, select_games
from processor.report.trf.kept_records import keep_records
from processor.report.trf.players import PlayerRecords, build_reported_players
from processor.report.trf.rounds import Calendar, check_date_count, date_rounds, number_rounds
from processor.report.trf.standings import EventField
from processor.report.trf.teams import check_teams
from processor.resources import setting
from processor.rules.editions import Rules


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
        written_event = self.written_games.events[event.number]
        name = supplement.name or event.stated_name
        venue = supplement.venue.filled_from(written_event.venue)
        all_games = select_games(self.month, event)
        is_part = all_games.is_continued and not supplement.has_all_rounds
        reported_games = all_games.latest_part() if is_part else all_games
        games = reported_games.games

        number_by_round = number_rounds(all_games.games)
        played_rounds = sorted({number_by_round.get(label, 0) for label in games.round} - {0})
        date_by_round = date_rounds(event, games, number_by_round, played_rounds, supplement)
        calendar = Calendar(event, date_by_round, self.today)
        is_long = self._is_long(event, calendar.start, calendar.end)
        # A long event is reported in parts, and a part has only the rounds that have its games.
        round_numbers = played_rounds
        if played_rounds and not (is_long or is_part):
            round_numbers = list(range(1, played_rounds[-1] + 1))
            self._check_no_round_is_missing(event, set(played_rounds), problems)
        start, end = calendar.span_of_rounds if is_part else (calendar.start, calendar.end)

        if number_by_round:
            check_games(self.month, event, games, problems)
        else:
            problems.error("trf-no-rounds", event.location, name=event.name)
        self._check_details(event, {"name": name, "start": start, **asdict(venue)}, problems)
        calendar.check(played_rounds, problems)
        check_date_count(event, supplement, played_rounds, len(round_numbers), problems)
        if is_part and played_rounds:
            all_games.warn_of_earlier_part(event, played_rounds, problems)
        reported_games.warn_of_repeats(event, problems)
        if not event.time_control:
            problems.warn("trf-no-time-control", event.location)
        if end:
            self._check_deadline(event, end, problems)

        field = EventField(self.month, event, written_event.extras, games, is_part)
        # In a long event the ratings that count are those of the day of play.
        rated_event = replace(event, start=start) if is_part and is_long else event
        records = replace(self.records, fide_ids=supplement.fide_ids)
        players = build_reported_players(
            self.month, rated_event, field.first_entries, records, problems
        )
        standings = field.standings(players, number_by_round, round_numbers)
        check_teams(event, written_event.extras, standings.teams, standings.players, problems)
        kept_records = keep_records(written_event, event, standings.is_as_written, problems)
        return TrfReport(
            name=name,
            venue=venue,
            start=start,
            end=end,
            type="" if event.is_type_assumed else event.type,
            time_control=event.time_control,
            clocks=event.clocks,
            rounds=[TrfRound(number, date_by_round.get(number)) for number in round_numbers],
            players=standings.players,
            teams=standings.teams,
            kept_records=kept_records,
            is_continued=all_games.is_continued,
            objections=problems.items,
        )

    def _check_details(self, event: Event, details: dict[str, object], problems: Problems) -> None:
        """Checks that none of the details that FIDE needs is blank, and that it knows the host."""
        for name, value in details.items():
            if not value:
                problems.error("trf-missing", event.location, what=phrase(f"trf_record.{name}"))
        host = details["federation"]
        if host and host not in self.records.federations:
            problems.error("trf-host", event.location, value=host)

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
