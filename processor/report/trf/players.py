"""Each player's FIDE ID, rating and details."""

import re
from dataclasses import asdict, dataclass, replace

import numpy as np

from processor.model.arrays import NO_ROW, find_positions, object_array
from processor.model.codes import STANDARD
from processor.model.decisions import Person
from processor.model.federation import Register
from processor.model.inputs import ListFacts, Players, SuppliedList
from processor.model.months import Month, nearest_known_month
from processor.model.problems import Problems
from processor.model.resolved import Event, ResolvedMonth
from processor.text.names.folding import strip_title, vocabulary_words
from processor.text.names.similarity import could_be_same_name

_FIDE_ID = re.compile(r"[1-9][0-9]{0,10}")


@dataclass(frozen=True)
class PlayerRecords:
    """What is known of players beyond the event's own files."""

    lists: list[SuppliedList]
    register: Register
    uses_fide_ratings: bool  # else the ratings on our lists, and in the files, are national ones
    rating_floor: int


@dataclass(frozen=True)
class ReportedPlayer:
    person: Person
    title: str


def build_reported_players(
    month: ResolvedMonth,
    event: Event,
    entries: list[int],
    records: PlayerRecords,
    problems: Problems,
) -> list[ReportedPlayer]:
    """One for each entry. FIDE's own download has the last word, then our lists, then the file."""
    ours = [_as_we_know(month, event, entry, records) for entry in entries]
    downloads = [own for own in records.lists if own.is_from_fide]
    found = ours
    for download in _in_force_last(
        downloads, Month.from_date(event.effective_start(month.period)), month.period
    ):
        found = _as_fide_knows(found, download, event)
    found = [
        own if own.person.rating >= records.rating_floor else _with(own, rating=0) for own in found
    ]

    def tell(code: str, names: list[str], is_needed: bool = False) -> None:
        if names:
            (problems.error if is_needed else problems.warn)(
                code, event.location, count=len(names), names=names
            )

    people = [own.person for own in found]
    shown = month.identified.entries.rows(np.array(entries, int))
    tell("trf-no-fide-id", [own.name for own in people if not own.id], is_needed=True)
    ids = [own.id for own in people]
    tell(
        "trf-id-twice",
        [f"{own.name} ({own.id})" for own in people if own.id and ids.count(own.id) > 1],
        True,
    )
    if downloads:
        listed = np.any(
            [find_positions(own.players.id, object_array(ids)) != NO_ROW for own in downloads],
            axis=0,
        )
        unknown = [
            f"{own.name} ({own.id})"
            for own, has in zip(people, listed, strict=True)
            if own.id and not has
        ]
        tell("trf-id-unknown", unknown, is_needed=True)
    elif any(ids):
        problems.warn("trf-ids-unchecked", event.location)
    pairs = list(zip(shown.name.tolist(), shown.rating.tolist(), people, strict=True))
    other_names = [
        f"{name} / {own.name}"
        for name, _, own in pairs
        if name and not could_be_same_name(name, own.name)
    ]
    tell("trf-other-name", other_names)
    differing = [
        (own, printed) for _, printed, own in pairs if printed >= 0 and printed != own.rating
    ]
    tell(
        "trf-other-rating", [f"{own.name} ({printed} / {own.rating})" for own, printed in differing]
    )
    tell(
        "trf-details",
        [
            own.name
            for own in people
            if not (own.name and own.sex and own.federation and own.birth_year)
        ],
    )
    return found


def _with(reported: ReportedPlayer, rating: int) -> ReportedPlayer:
    return replace(reported, person=replace(reported.person, rating=rating))


def _reported(players: Players, row: int, fide_id: str, rating: int) -> ReportedPlayer:
    federation, title = players.federation[row], players.title[row]
    person = Person(
        name=strip_title(players.name[row]),
        id=fide_id,
        federation=federation if re.fullmatch(r"[A-Z]{3}", federation) else "",
        birth_year=int(players.birth_year[row]),
        rating=max(rating, 0),
        sex=players.sex[row],
    )
    return ReportedPlayer(person, title if title.lower() in vocabulary_words("fide_titles") else "")


def _as_we_know(
    month: ResolvedMonth, event: Event, entry: int, records: PlayerRecords
) -> ReportedPlayer:
    field = month.identified
    player = int(field.player_by_entry[entry])
    rating = int(field.entries.rating[entry])
    if (
        month.has_lists
        and not field.is_guest[player]
        and event.list_type in _types_of(records.lists, month)
    ):
        lists = month.opening.lists[event.list_type]
        rating = int(
            lists[
                nearest_known_month(lists, Month.from_date(event.effective_start(month.period)))
            ].rating[player]
        )
    return _reported(
        field.players,
        player,
        _fide_id(month, entry, records),
        rating if records.uses_fide_ratings else 0,
    )


def _types_of(lists: list[SuppliedList], month: ResolvedMonth) -> set[str]:
    """Those of which a list was given; the others are only started."""
    named = {part.type for own in lists for part in own.parts}
    return set(month.opening.lists) & (named | {STANDARD} if "" in named else named)


def _fide_id(month: ResolvedMonth, entry: int, records: PlayerRecords) -> str:
    """Never one of our own making, and never a national one, which may be an identity number."""
    players, entries, player = (
        month.identified.players,
        month.identified.entries,
        month.identified.player_by_entry[entry],
    )
    registered = records.register.get(players.id[player])
    national = {players.national_id[player], entries.national_id[entry]}
    candidates = (registered.fide_id if registered else "", players.id[player], entries.id[entry])
    return next((own for own in candidates if _FIDE_ID.fullmatch(own) and own not in national), "")


def _in_force_last(
    downloads: list[SuppliedList], wanted: Month, period: Month
) -> list[SuppliedList]:
    """Later lists, the nearest last; and then the others up to the one in force."""

    def nearness(download: SuppliedList) -> tuple[bool, int]:
        month = download.parts[0].month or period.previous
        return month <= wanted, -abs(month - wanted)

    return sorted(downloads, key=nearness)


def _as_fide_knows(
    known: list[ReportedPlayer], download: SuppliedList, event: Event
) -> list[ReportedPlayer]:
    rows = find_positions(
        download.players.id, object_array(own.person.id for own in known)
    ).tolist()
    parts = [
        own
        for own in download.parts
        if (own.type or STANDARD) == event.list_type and own.facts.has(ListFacts.rating)
    ]

    def as_listed(own: ReportedPlayer, row: int) -> ReportedPlayer:
        rating = int(parts[0].facts.rating[row]) if parts else own.person.rating
        listed = _reported(download.players, row, own.person.id, rating)
        blanks = {
            name: value
            for name, value in asdict(own.person).items()
            if not getattr(listed.person, name)
        }
        return _with(ReportedPlayer(replace(listed.person, **blanks), listed.title), rating)

    return [
        own if row == NO_ROW else as_listed(own, row) for own, row in zip(known, rows, strict=True)
    ]
