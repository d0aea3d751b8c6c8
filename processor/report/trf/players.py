"""Finds each player's FIDE ID, rating and details for an event's report, and checks them."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from processor.model.arrays import NO_ROW, find_positions, object_array
from processor.model.codes import STANDARD
from processor.model.decisions import Person
from processor.model.federation import Register
from processor.model.inputs import Entries, ListFacts, Players, SuppliedList
from processor.model.months import Month, nearest_known_month
from processor.model.problems import Problems
from processor.model.report.trf import EntryPlace
from processor.model.resolved import Event, ResolvedMonth
from processor.resources import load_config
from processor.text.names.folding import strip_title, vocabulary_words
from processor.text.names.similarity import could_be_same_name

_FEDERATION_CODE = re.compile(r"[A-Z]{3}")
_FIDE_ID = re.compile(r"[1-9][0-9]{0,10}")


@dataclass(frozen=True)
class PlayerRecords:
    """What is known of players beyond the event's own files."""

    lists: list[SuppliedList]
    register: Register
    # If this is false, the ratings on our lists and in the files are national ones.
    uses_fide_ratings: bool
    rating_floor: int
    federations: frozenset[str]  # These are the codes that FIDE knows.
    # The register has these today, and may not have had them when the month was published.
    fide_ids: Mapping[EntryPlace, str] = field(default_factory=dict)


def fide_federations(lists: list[SuppliedList]) -> frozenset[str]:
    """Returns the codes that we know, and any that FIDE's own lists have besides."""
    codes = set(load_config("fide.toml")["federations"].split())
    for supplied_list in lists:
        if supplied_list.is_from_fide:
            codes.update(filter(_FEDERATION_CODE.fullmatch, set(supplied_list.players.federation)))
    return frozenset(codes)


@dataclass(frozen=True)
class ReportedPlayer:
    """A player as the report shows them, with FIDE's ID, rating and title."""

    person: Person
    title: str

    def with_rating(self, rating: int) -> "ReportedPlayer":
        return replace(self, person=replace(self.person, rating=rating))

    def without_federation(self) -> "ReportedPlayer":
        return replace(self, person=replace(self.person, federation=""))


def build_reported_players(
    month: ResolvedMonth,
    event: Event,
    entries: list[int],
    records: PlayerRecords,
    problems: Problems,
) -> list[ReportedPlayer]:
    """Returns a player for each entry.

    A list downloaded from FIDE has the last word, then our lists, and then the event's file.
    """
    players = [_read_from_our_records(month, event, entry, records) for entry in entries]
    fide_lists = [supplied_list for supplied_list in records.lists if supplied_list.is_from_fide]
    for fide_list in _sort_by_authority(fide_lists, _start_month(event, month), month.period):
        players = _update_from_fide_list(players, fide_list, event)
    players = [
        player if player.person.rating >= records.rating_floor else player.with_rating(0)
        for player in players
    ]

    persons = [player.person for player in players]
    checker = _PlayerChecker(event, persons, problems)
    checker.check_ids()
    checker.check_ids_are_listed(fide_lists, registered_ids=set(records.fide_ids.values()))
    checker.compare_with_file(month.identified.entries.rows(np.array(entries, int)))
    checker.check_details()
    checker.check_federations(records.federations)
    return [
        player if player.person.federation in records.federations else player.without_federation()
        for player in players
    ]


@dataclass(frozen=True)
class _PlayerChecker:
    """Adds to `problems` what FIDE would object to in an event's players."""

    event: Event
    persons: list[Person]
    problems: Problems

    def check_ids(self) -> None:
        self._add_error("trf-no-fide-id", [person.name for person in self.persons if not person.id])
        ids = [person.id for person in self.persons]
        players_sharing_ids = [
            f"{person.name} ({person.id})"
            for person in self.persons
            if person.id and ids.count(person.id) > 1
        ]
        self._add_error("trf-id-twice", players_sharing_ids)

    def check_ids_are_listed(
        self, fide_lists: list[SuppliedList], registered_ids: set[str]
    ) -> None:
        """An ID that the officer gave may be newer than FIDE's list, and only draws a warning."""
        ids = object_array(person.id for person in self.persons)
        if not fide_lists:
            if any(ids):
                self.problems.warn("trf-ids-unchecked", self.event.location)
            return
        is_listed = np.zeros(len(ids), bool)
        for fide_list in fide_lists:
            is_listed |= find_positions(fide_list.players.id, ids) != NO_ROW
        unknown_players: list[str] = []
        new_players: list[str] = []
        for person, is_on_list in zip(self.persons, is_listed.tolist(), strict=True):
            if person.id and not is_on_list:
                players = new_players if person.id in registered_ids else unknown_players
                players.append(f"{person.name} ({person.id})")
        self._add_error("trf-id-unknown", unknown_players)
        self._add_warning("trf-id-new", new_players)

    def compare_with_file(self, entries: Entries) -> None:
        """Warns of the names and ratings that the event's file prints differently."""
        other_names = []
        other_ratings = []
        rows = zip(self.persons, entries.name.tolist(), entries.rating.tolist(), strict=True)
        for person, printed_name, printed_rating in rows:
            if printed_name and not could_be_same_name(printed_name, person.name):
                other_names.append(f"{printed_name} / {person.name}")
            if printed_rating >= 0 and printed_rating != person.rating:
                other_ratings.append(f"{person.name} ({printed_rating} / {person.rating})")
        self._add_warning("trf-other-name", other_names)
        self._add_warning("trf-other-rating", other_ratings)

    def check_details(self) -> None:
        incomplete_players = [
            person.name
            for person in self.persons
            if not (person.name and person.sex and person.federation and person.birth_year)
        ]
        self._add_warning("trf-details", incomplete_players)

    def check_federations(self, known_codes: frozenset[str]) -> None:
        strangers = [
            f"{person.name} ({person.federation})"
            for person in self.persons
            if person.federation and person.federation not in known_codes
        ]
        self._add_warning("trf-federation", strangers)

    def _add_error(self, code: str, names: list[str]) -> None:
        if names:
            self.problems.error(code, self.event.location, count=len(names), names=names)

    def _add_warning(self, code: str, names: list[str]) -> None:
        if names:
            self.problems.warn(code, self.event.location, count=len(names), names=names)


def _start_month(event: Event, month: ResolvedMonth) -> Month:
    return Month.from_date(event.effective_start(month.period))


def _read_player(players: Players, row: int, fide_id: str, rating: int) -> ReportedPlayer:
    """Returns a row of `players`, without a title that FIDE would not know."""
    title = players.title[row]
    person = Person(
        name=strip_title(players.name[row]),
        id=fide_id,
        federation=players.federation[row],
        birth_year=int(players.birth_year[row]),
        rating=max(rating, 0),
        sex=players.sex[row],
    )
    is_fide_title = title.lower() in vocabulary_words("fide_titles")
    return ReportedPlayer(person, title if is_fide_title else "")


def _read_from_our_records(
    month: ResolvedMonth, event: Event, entry: int, records: PlayerRecords
) -> ReportedPlayer:
    """Returns a player as our lists have them, or else as the event's file does."""
    identified = month.identified
    player = int(identified.player_by_entry[entry])
    is_on_our_lists = month.has_lists and not identified.is_guest[player]
    if not records.uses_fide_ratings:
        rating = 0
    elif is_on_our_lists and event.list_type in _supplied_types(records.lists, month):
        lists_by_month = month.opening.lists[event.list_type]
        list_month = nearest_known_month(lists_by_month, _start_month(event, month))
        rating = int(lists_by_month[list_month].rating[player])
    else:
        rating = int(identified.entries.rating[entry])
    return _read_player(identified.players, player, _find_fide_id(month, entry, records), rating)


def _supplied_types(lists: list[SuppliedList], month: ResolvedMonth) -> set[str]:
    """Returns the rating types of which a list was supplied. The others are only being started."""
    rating_types = {
        part.type or STANDARD for supplied_list in lists for part in supplied_list.parts
    }
    return rating_types & set(month.opening.lists)


def _find_fide_id(month: ResolvedMonth, entry: int, records: PlayerRecords) -> str:
    """Returns the player's FIDE ID, or a blank.

    It is never an ID of our own making, and never a national one, which may be an identity number.
    """
    players = month.identified.players
    entries = month.identified.entries
    player = month.identified.player_by_entry[entry]
    register_entry = records.register.get(players.id[player])
    registered_id = register_entry.fide_id if register_entry else ""
    # An event that was paired from our list for Swiss-Manager has the FIDE ID in both its fields.
    national_ids = {entries.national_id[entry]} - {entries.id[entry]}
    national_ids.add(players.national_id[player])
    current_id = records.fide_ids.get(EntryPlace.of(entries, entry), "")
    candidates: list[str] = [current_id, registered_id, players.id[player], entries.id[entry]]
    for candidate in candidates:
        if _FIDE_ID.fullmatch(candidate) and candidate not in national_ids:
            return candidate
    return ""


def _sort_by_authority(
    fide_lists: list[SuppliedList], start_month: Month, period: Month
) -> list[SuppliedList]:
    """Sorts the lists so that each may overrule those before it.

    First come the lists from after the event's start, with the nearest last. Then come the others,
    up to the one that was in force at the start.
    """

    def authority(fide_list: SuppliedList) -> tuple[bool, int]:
        list_month = fide_list.parts[0].month or period.previous
        return list_month <= start_month, -abs(list_month - start_month)

    return sorted(fide_lists, key=authority)


def _update_from_fide_list(
    players: list[ReportedPlayer], fide_list: SuppliedList, event: Event
) -> list[ReportedPlayer]:
    """Returns the players as this list has them. Those who are not on it stay as they are."""
    ids = object_array(player.person.id for player in players)
    rows = find_positions(fide_list.players.id, ids).tolist()
    rated_parts = [
        part
        for part in fide_list.parts
        if (part.type or STANDARD) == event.list_type and part.facts.has(ListFacts.rating)
    ]

    def update(player: ReportedPlayer, row: int) -> ReportedPlayer:
        rating = int(rated_parts[0].facts.rating[row]) if rated_parts else player.person.rating
        fide_player = _read_player(fide_list.players, row, player.person.id, rating)
        # We keep the details that FIDE leaves blank, except for the rating.
        our_details = {
            name: value
            for name, value in asdict(player.person).items()
            if not getattr(fide_player.person, name)
        }
        person = replace(fide_player.person, **our_details)
        return ReportedPlayer(person, fide_player.title).with_rating(rating)

    return [
        player if row == NO_ROW else update(player, row)
        for player, row in zip(players, rows, strict=True)
    ]
