"""Everyone whom a federation knows: from its latest list, its open month and its register."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from processor.archive.carry_tables import CarriedPlayers, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.statements import read_merged_ids
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs, check_federation_month
from processor.jobs.federation.players import published_guests, refresh_history
from processor.jobs.reading import open_report
from processor.model.arrays import object_array
from processor.model.decisions import DecisionKind
from processor.model.federation import MEMBER, PLAYER_DETAILS, RegisterEntry
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.resolved import ResolvedMonth
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.text.names.folding import folded_words

_MAX_SEARCH_WORDS = 8


class PersonKind(StrEnum):
    MEMBER = "member"
    VISITOR = "visitor"
    PLAYER = "player"  # This is neither of those, since nobody is marked as a member.
    NEWCOMER = "newcomer"  # They first play in the open month.
    GUEST = "guest"


@dataclass(frozen=True)
class KnownPerson:
    """One person, with the register's corrections, whichever lists those hold for."""

    details: RegisterEntry  # Its `duplicates` are all their former IDs.
    kinds: tuple[PersonKind, ...]
    ratings: Mapping[str, int]  # These are the latest list's, by rating type.

    @property
    def is_guest(self) -> bool:
        return PersonKind.GUEST in self.kinds

    @cached_property
    def search_text(self) -> str:
        details = self.details
        terms = (details.id, *details.names, *details.other_ids, details.club)
        return " ".join(folded_words(" ".join(terms)))


@dataclass(frozen=True)
class ListedPeople:
    """The people of a report or of the open month, before the register corrects them."""

    details_by_id: dict[str, RegisterEntry] = field(default_factory=dict)
    ratings_by_id: dict[str, dict[str, int]] = field(default_factory=dict)
    current_ids_by_old: dict[str, str] = field(default_factory=dict)
    newcomer_ids: frozenset[str] = frozenset()
    guest_ids: frozenset[str] = frozenset()
    month: ResolvedMonth | None = None  # Only the open month has this.


def _details_by_id(players: Players) -> dict[str, RegisterEntry]:
    names = [column.name for column in Players.columns]
    rows = zip(*(players[column].tolist() for column in Players.columns), strict=True)
    entries = (RegisterEntry(**dict(zip(names, row, strict=True))) for row in rows)
    return {entry.id: entry for entry in entries}


def published_people(federation: Federation) -> ListedPeople:
    """Returns the people of the latest report, or nobody if there is none that can be read."""
    months = federation.folder.published_months()
    if not months:
        return ListedPeople()
    path = federation.folder.report_path(months[-1])
    return _read_published_people(path, file_digest(path))


@lru_cache(maxsize=1)
def _read_published_people(path: Path, _digest: str) -> ListedPeople:
    """The digest is only part of the cache's key, so that a replaced report is read again."""
    with suppress(Refusal):
        report = open_report(path, Options())
        ratings = report.read_table(CarriedRatings)
        ratings = ratings.rows(ratings.rating > 0)
        ratings_by_id: dict[str, dict[str, int]] = defaultdict(dict)
        for player_id, kind, rating in zip(ratings.id, ratings.type, ratings.rating, strict=True):
            ratings_by_id[player_id][kind] = int(rating)
        players = Players.from_table(report.read_table(CarriedPlayers))
        return ListedPeople(_details_by_id(players), dict(ratings_by_id), read_merged_ids(report))
    return ListedPeople()


def open_period(federation: Federation) -> Month | None:
    """Returns the month to check for people whom no report has, if there can be any."""
    folder = federation.folder
    if published_months := folder.published_months():
        period = published_months[-1].next
        return period if MonthFolder(folder, period).files() else None
    if months := folder.months():
        return months[0]
    list_months = [opening.month for opening in federation.opening_lists() if opening.month]
    return max(list_months).next if list_months else Month.after_today()


def _people_of_open_month(
    federation: Federation, inputs: CachedInputs | None = None
) -> ListedPeople:
    """Returns nobody if the month cannot be checked. Its own page says why."""
    with suppress(Refusal):
        period = open_period(federation)
        if not period:
            return ListedPeople()
        checked = check_federation_month(federation, period, inputs)
        if not checked.check_result.month:
            return ListedPeople()
        month = checked.check_result.month.resolved
        identified = month.identified
        ids = identified.players.id
        ratings_by_id: dict[str, dict[str, int]] = defaultdict(dict)
        for rating_type, lists_by_month in month.opening.lists.items():
            ratings = lists_by_month[max(lists_by_month)].rating
            for row in np.flatnonzero(ratings).tolist():
                ratings_by_id[ids[row]][rating_type] = int(ratings[row])
        supplied_lists = checked.check_result.job.inputs.lists
        listed_ids = {player_id for one in supplied_lists for player_id in one.players.id}
        # Whoever is in question stands in as a guest, and is nobody yet.
        is_shown = ~identified.is_guest | (not checked.questions)
        has_played = np.isin(np.arange(len(ids)), identified.player_by_entry)
        current_ids_by_old = {
            decision.id: decision.value
            for decision in month.decisions_to_carry_over
            if decision.kind is DecisionKind.SAME_PERSON
        }
        # A list without IDs gets them from its names.
        listed_names = {
            name for one in supplied_lists for name in one.players.name[one.players.id == ""]
        }
        listed_ids.update(ids[[name in listed_names for name in identified.players.name]])
        listed_ids |= {new for old, new in current_ids_by_old.items() if old in listed_ids}
        return ListedPeople(
            _details_by_id(identified.players.rows(is_shown)),
            dict(ratings_by_id),
            current_ids_by_old,
            newcomer_ids=frozenset(ids[has_played]) - listed_ids,
            guest_ids=frozenset(ids[identified.is_guest]),
            month=month,
        )
    return ListedPeople()


def known_people(federation: Federation, inputs: CachedInputs | None = None) -> list[KnownPerson]:
    """Returns everyone, in alphabetical order. `inputs` may save reading the open month again."""
    federation = federation.fresh_copy()
    people = _gather(federation, _people_of_open_month(federation, inputs))
    names = object_array(person.details.name for person in people)
    alphabet = Language(federation.options.lang).alphabet
    ranks = alphabetical_ranks(names, np.arange(len(people)), alphabet)
    return [people[row] for row in np.argsort(ranks).tolist()]


def _gather(federation: Federation, open_month: ListedPeople) -> list[KnownPerson]:
    register = federation.register
    published = published_people(federation)
    # Until the next list is made, a player stays under the ID that the public knows.
    pending_ids = {
        new for old, new in open_month.current_ids_by_old.items() if old in published.details_by_id
    }
    listed = {
        player_id: details
        for player_id, details in open_month.details_by_id.items()
        if player_id not in pending_ids
    } | published.details_by_id
    listed |= {
        entry.id: RegisterEntry(entry.id)
        for entry in register.values()
        if entry.name and entry.id not in listed
    }
    current_ids_by_old = {
        old: new
        for old, new in (open_month.current_ids_by_old | published.current_ids_by_old).items()
        if old not in published.details_by_id
    }
    current_ids_by_old |= {old: entry.id for entry in register.values() for old in entry.duplicates}
    former_ids = defaultdict(list)
    for old_id, new_id in current_ids_by_old.items():
        former_ids[new_id].append(old_id)

    guests = published_guests(federation, federation.options.progress)
    guest_ids = (guests.keys() - listed.keys()) | (open_month.guest_ids & listed.keys())
    guest_ids -= published.details_by_id.keys()
    listed = {
        player_id: RegisterEntry(player_id, name) for player_id, name in guests.items()
    } | listed
    ratings_by_id = published.ratings_by_id or open_month.ratings_by_id
    has_members = any(entry.member == MEMBER for entry in register.values())

    people = []
    for player_id, details in listed.items():
        if player_id in current_ids_by_old and current_ids_by_old[player_id] in listed:
            continue
        ids = [player_id, *former_ids.get(player_id, ())]
        details = with_corrections(federation, details, ids)
        is_new = player_id in open_month.newcomer_ids
        kinds = (
            (PersonKind.GUEST,) if player_id in guest_ids else _kinds(details, is_new, has_members)
        )
        ratings = next(filter(None, map(ratings_by_id.get, ids)), {})
        people.append(KnownPerson(details, kinds, ratings))
    return people


def with_corrections(
    federation: Federation, details: RegisterEntry, ids: Sequence[str]
) -> RegisterEntry:
    """Returns a player's details as the register has them. `ids` begins with their present ID."""
    entries = [
        federation.register[player_id] for player_id in ids if player_id in federation.register
    ]
    is_hidden = federation.hiding.has_any(*ids)
    if not entries and len(ids) == 1 and not is_hidden:
        return details
    entry = federation.register.get(details.id, RegisterEntry(details.id))
    corrections: dict[str, Any] = entry.corrections(PLAYER_DETAILS)
    return replace(
        details,
        **corrections,
        aliases=entry.aliases,
        duplicates=tuple(ids[1:]),
        hidden=is_hidden,
        member=next((entry.member for entry in entries if entry.member), ""),
    )


def _kinds(details: RegisterEntry, is_new: bool, has_members: bool) -> tuple[PersonKind, ...]:
    if details.member == MEMBER:
        return (PersonKind.MEMBER, PersonKind.NEWCOMER) if is_new else (PersonKind.MEMBER,)
    if is_new:
        return (PersonKind.NEWCOMER,)
    return (PersonKind.VISITOR if details.member or has_members else PersonKind.PLAYER,)


def search_people(people: Iterable[KnownPerson], text: str) -> list[KnownPerson]:
    """Returns those who have every word in a name, an ID or their club. An exact ID comes first."""
    found = list(people)
    for word in folded_words(text)[:_MAX_SEARCH_WORDS]:
        found = [person for person in found if word in person.search_text]
    return sorted(found, key=lambda person: person.details.id != text)


class PeopleLookup:
    """Finds the known people who can be merged or split, by any ID that they have had."""

    def __init__(self, federation: Federation) -> None:
        self.federation = federation
        refresh_history(federation, federation.options.progress)  # Their events are read from it.
        open_month = _people_of_open_month(federation)
        self.open_month = open_month.month
        register = federation.register
        named_ids = {entry.id for entry in register.values() if entry.name}
        self.by_id = {
            person.details.id: person.details
            for person in _gather(federation, open_month)
            if not person.is_guest or person.details.id in named_ids
        }
        published = published_people(federation)
        self.ratings_by_id = published.ratings_by_id
        self._current_ids = published.current_ids_by_old | {
            other_id: entry.id for entry in register.values() for other_id in entry.other_ids
        }
        for old_id, new_id in open_month.current_ids_by_old.items():
            if old_id not in self.by_id:
                self._current_ids.setdefault(old_id, new_id)
            elif new_id not in self.by_id:
                # Until the month is published, a player who gains an ID in it goes by the old one.
                self._current_ids.pop(old_id, None)
                self._current_ids[new_id] = old_id
        # A merge under `aliases` may be waiting to be confirmed.
        for former_id, current_id in self._current_ids.items():
            if current_id in self.by_id:
                self.by_id.pop(former_id, None)

    def current_id(self, player_id: str) -> str:
        for _ in self._current_ids:
            if player_id in self.by_id or player_id not in self._current_ids:
                break
            player_id = self._current_ids[player_id]
        return player_id

    def find(self, player_id: str) -> RegisterEntry | None:
        """Returns the person who has this ID, or else the one who once had it."""
        return self.by_id.get(self.current_id(player_id))

    @cached_property
    def _former_ids(self) -> dict[str, list[str]]:
        ids_by_player = defaultdict(list)
        for former_id in sorted(self._current_ids.keys() - self.by_id.keys()):
            ids_by_player[self.current_id(former_id)].append(former_id)
        return ids_by_player

    def ids_of(self, player_id: str) -> list[str]:
        """Returns a person's ID, followed by all the others that they have had."""
        return [player_id, *self._former_ids.get(player_id, [])]

    def search(self, text: str) -> list[RegisterEntry]:
        """Returns the person with this ID, or else all who have every word of it in their name."""
        if person := self.find(text):
            return [person]
        words = folded_words(text)
        return [
            person
            for person in self.by_id.values()
            if words and all(map(" ".join(folded_words(person.name)).__contains__, words))
        ]
