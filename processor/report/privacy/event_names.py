"""Decides what the public may call each event."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from processor.model.months import Month
from processor.model.report.privacy import PublicEvent, find_public_name
from processor.model.report.public import UncensoredMonth
from processor.report.privacy.search import numbers_in
from processor.report.privacy.settings import PrivacySettings
from processor.text.names.mentions import mentioned_words

# Any word gives away someone who played in the event. It takes two for someone who did not.
_WORDS_TO_NAME_AN_ABSENTEE = 2


class EventNames:
    """The public names of one month's events, and of the earlier ones that its tables mention."""

    def __init__(
        self,
        month: UncensoredMonth,
        privacy: PrivacySettings,
        hidden_names_by_id: Mapping[str, Collection[str]],
        private_numbers: Collection[str],
    ) -> None:
        self._month = month
        self._privacy = privacy
        self._hidden_names_by_id = hidden_names_by_id
        self._private_numbers = private_numbers
        self._hidden_ids_by_event = self._find_hidden_participants()
        self._events: dict[tuple[str, str], PublicEvent] = {}

    def _find_hidden_participants(self) -> dict[str, set[str]]:
        ids_by_event = defaultdict(set)
        if self._hidden_names_by_id:
            for games in (self._month.tables.games, self._month.tables.first_rating_games):
                for ids in (games.id, games.opponent_id):
                    for event, player_id in zip(games.event, ids, strict=True):
                        if player_id in self._hidden_names_by_id:
                            ids_by_event[event].add(player_id)
        return ids_by_event

    def review(self, name: str, period: str = "") -> PublicEvent:
        """Returns what becomes of an event's name. The list is this month's, unless it is given."""
        period = period or str(self._month.period)
        if (name, period) not in self._events:
            self._events[name, period] = self._review(name, period)
        return self._events[name, period]

    def _review(self, name: str, period: str) -> PublicEvent:
        month = Month.parse(period) or self._month.period
        entry = find_public_name(self._privacy.public_names, name, month)
        is_unnamed = name in self._month.unnamed_events
        own_name = "" if is_unnamed else name
        public_name = entry.public if entry else own_name
        allowed_words = set(entry.allowed) if entry else set()

        hidden_names = {}
        participant_ids = self._hidden_ids_by_event.get(name, ())
        for player_id, names in self._hidden_names_by_id.items():
            least_words = 1 if player_id in participant_ids else _WORDS_TO_NAME_AN_ABSENTEE
            for hidden_name in names:
                words = mentioned_words(public_name, hidden_name)
                if len(words) >= least_words and not words <= allowed_words:
                    hidden_names[player_id] = hidden_name
        numbers = [number for number in numbers_in(public_name) if number in self._private_numbers]
        return PublicEvent(
            period=period,
            name=name,
            public_name=public_name,
            is_unnamed=is_unnamed,
            hidden_names=sorted(set(hidden_names.values())),
            private_numbers=sorted(numbers),
        )

    def shown_name(self, name: str, period: str = "") -> str:
        """Returns what the public sees."""
        event = self.review(name, period)
        is_earlier = event.period != str(self._month.period)
        if event.is_withheld or (is_earlier and name in self._privacy.withheld_events):
            return self._privacy.withheld_event
        return event.public_name or self._privacy.unnamed_event
