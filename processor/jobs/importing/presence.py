"""What a federation's months hold already, so that an import adds nothing twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from processor.archive.federation.digests import file_digest
from processor.archive.federation.month_folder import MonthFolder, files_in
from processor.jobs.drafts.months import read_month_events
from processor.jobs.drafts.reading import with_answers
from processor.jobs.federation.answering import saved_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.importing.found import Bundle, FoundEvent
from processor.jobs.importing.reading import EventDescriber
from processor.jobs.month_inputs import read_inputs
from processor.jobs.month_view.cards import card_name
from processor.jobs.other_lists import drop_games_of_other_lists
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import WrittenEvent
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.resolve.period import stated_period
from processor.text.vocabulary import load_vocabulary


class Place(NamedTuple):
    """Where an event's main file lies in the federation's folder."""

    period: Month
    file: str


def first_possible_period(federation: Federation) -> Month | None:
    """Returns the list that follows the opening list, or None if any month may come first."""
    lists = federation.opening_lists()
    if not lists:
        return None
    if published_months := federation.folder.published_months():
        return published_months[0]
    options = federation.reading_options
    inputs = read_inputs(replace(options, lists=lists))
    return stated_period(inputs.lists, options) or min(federation.folder.months(), default=None)


class Presence:
    def __init__(self, federation: Federation) -> None:
        self._federation = federation
        self._periods = federation.folder.months_with_folders()
        self._places_by_digest: dict[str, list[Place]] = defaultdict(list)
        self._digests_by_period: dict[Month, set[str]] = {}
        self._decisions_by_period: dict[Month, list[Decision]] = {}
        for period in self._periods:
            digests = federation.month_digests(period)
            self._digests_by_period[period] = set(digests.values())
            for name, digest in digests.items():
                self._places_by_digest[digest].append(Place(period, name))

    def place_of(self, event: FoundEvent) -> Place | None:
        """Returns where a month has the event's very files, and rates it."""
        digests = event.bundle.digests_by_name
        main_name = card_name(event.file)
        for period, name in self._places_by_digest.get(digests[main_name], ()):
            place = Place(period, name + event.file.removeprefix(main_name))
            has_all_files = self._digests_by_period[period] >= set(digests.values())
            if has_all_files and not self._is_for_other_list(event, place):
                return place
        return None

    def decisions_about(self, event: FoundEvent, place: Place) -> list[Decision]:
        if place.period not in self._decisions_by_period:
            self._decisions_by_period[place.period] = []
            with suppress(Refusal):  # A faulty answers.csv is among the questions.
                decisions = saved_decisions(self._federation, place.period)
                self._decisions_by_period[place.period] = decisions
        # An event without a name of its own is named by its file, whatever that is called now.
        labels = (event.label, place.file + event.label.removeprefix(event.file))
        return [
            decision
            for decision in self._decisions_by_period[place.period]
            if decision.file == place.file and decision.event in labels
        ]

    def _is_for_other_list(self, event: FoundEvent, place: Place) -> bool:
        kinds = {decision.kind for decision in self.decisions_about(event, place)}
        is_other_part = event.games_month and event.games_month.next != place.period
        return DecisionKind.OTHER_LIST in kinds or bool(
            is_other_part and DecisionKind.BY_MONTH in kinds
        )

    @cached_property
    def _removed_digests(self) -> set[str]:
        paths = [
            path
            for period in self._periods
            for path in MonthFolder(self._federation.folder, period).removed_files().values()
        ]
        files = (file for path in paths for file in files_in(path).values() or [path])
        return set(map(file_digest, files))

    def was_removed(self, event: FoundEvent) -> bool:
        """Says whether the officer has taken its main file out of a month, or replaced it."""
        return event.bundle.digests_by_name[card_name(event.file)] in self._removed_digests

    def events_in(self, periods: Iterable[Month]) -> list[FoundEvent]:
        """Returns the events that these months rate, which may have come in another form."""
        periods = sorted(set(periods) & set(self._periods))
        return [event for period in periods for event in self._events_of_month(period)]

    def _events_of_month(self, period: Month) -> Iterator[FoundEvent]:
        def bundle_of(event: WrittenEvent) -> Bundle:
            return Bundle((str(period),), {card_name(event.location.file): ""})

        federation = self._federation
        rules = federation.rules_for(period)
        inputs = with_answers(federation, period, read_month_events(federation, period))
        games = drop_games_of_other_lists(inputs, Options(period=period), rules).games
        return EventDescriber(games, rules, load_vocabulary()).describe_all(bundle_of, "", "")
