"""Proposes the pairs of known people who are likely one person, and remembers those who are two."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from math import prod

from processor.archive.federation.history import PlayedEvent
from processor.archive.federation.two_people import IdPair, read_two_people, save_two_people
from processor.jobs.federation.federation import Federation
from processor.jobs.register.appearances import played_events
from processor.jobs.register.people import PeopleLookup
from processor.jobs.register.splits import find_splits
from processor.model.federation import RegisterEntry
from processor.model.report.privacy import bare_id
from processor.resolve.decisions import is_local_id
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric
from processor.text.names.index import NameIndex
from processor.text.names.similarity import NameLikeness, compare_names
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

_Positions = tuple[int, int]


@cache
def _setting(key: str) -> int:
    return setting("duplicates", key)


@dataclass(frozen=True)
class Proposal:
    """Two people who may be one. In a merge the first would stay."""

    people: tuple[RegisterEntry, RegisterEntry]
    events: tuple[list[PlayedEvent], list[PlayedEvent]]
    clues: tuple[str, ...]  # These are keys under [duplicates] in the settings.

    @property
    def ids(self) -> IdPair:
        return self.people[0].id, self.people[1].id

    @property
    def reasons(self) -> list[str]:
        """Returns the clues that speak for one person."""
        return [clue for clue in self.clues if _setting(clue) > 0]


def _score(clues: tuple[str, ...]) -> int:
    return sum(map(_setting, clues))


class _PairFinder:
    """Weighs each person against a bounded number of others, so the work grows with their count."""

    def __init__(self, people: list[RegisterEntry]) -> None:
        self.people = people
        self.index = NameIndex([person.name for person in people])
        self.words = [key.split() for key in self.index.keys]
        self.word_counts = Counter(word for words in self.words for word in set(words))
        self.has_real_id = [not is_local_id(person.id) for person in people]
        self.is_common = list(map(self._is_common, self.words))
        self._namesakes_by_detail: dict[int, dict[object, list[int]]] = {}

    def _is_common(self, words: list[str]) -> bool:
        """Says whether so many others have each word that two could have the name by chance."""
        count = len(self.people)
        shares = (max(self.word_counts[word] - 2, 0) / count for word in words)
        return 100 * count * prod(shares) >= _setting("common_name_percent")

    def find(self) -> dict[_Positions, tuple[str, ...]]:
        """Returns the clues of each pair that is likely enough."""
        pairs = {(min(pair), max(pair)) for pair in self._pairs_by_name() if pair[0] != pair[1]}
        pairs_by_id = set(self._pairs_by_id())
        clues_by_pair = {}
        for pair in pairs | pairs_by_id:
            clues = self._weigh(*pair, has_same_id=pair in pairs_by_id)
            if _score(clues) >= _setting("propose"):
                clues_by_pair[pair] = clues
        return clues_by_pair

    def _pairs_by_id(self) -> Iterator[_Positions]:
        holders_by_id = defaultdict(list)
        for position, person in enumerate(self.people):
            # A spreadsheet may have dropped the zeros in front of an ID.
            holders_by_id["national", bare_id(person.national_id)].append(position)
            for player_id in {person.id, person.fide_id}:
                holders_by_id["main", bare_id(player_id)].append(position)
        for (kind, number), holders in holders_by_id.items():
            # A number that many have only stands in for a missing one.
            if not number or len(holders) > _setting("most_for_one"):
                continue
            # `7` and `007` may well be two players' IDs, so their names must agree too.
            yield from (
                pair
                for pair in combinations(sorted(set(holders)), 2)
                if kind == "national" or self._compare(*pair) is not NameLikeness.OTHER
            )

    def _pairs_by_name(self) -> Iterator[_Positions]:
        # Two IDs and a common name are two people, unless all of the name and a detail agree.
        is_open = [
            not has_real_id or not is_common
            for has_real_id, is_common in zip(self.has_real_id, self.is_common, strict=True)
        ]
        names = [person.name for person in self.people]
        namesakes_by_name = self.index.find_namesakes(names)
        groups_by_name = self.index.find_similar(
            name for name, is_sought in zip(names, is_open, strict=True) if is_sought
        )
        limit = _setting("compared")
        for position, name in enumerate(names):
            for group in (namesakes_by_name[name], *groups_by_name.get(name, [])):
                others = self._with_same_detail(position, group) if len(group) > 1 else []
                if is_open[position]:
                    others += group[:limit]
                yield from ((position, other) for other in others)

    def _with_same_detail(self, position: int, namesakes: list[int]) -> list[int]:
        """Returns some of the namesakes who have this person's year of birth or club."""
        by_detail = self._namesakes_by_detail.setdefault(namesakes[0], defaultdict(list))
        if not by_detail:
            for namesake in namesakes:
                by_detail[self.people[namesake].birth_year].append(namesake)
                by_detail[self.people[namesake].club].append(namesake)
        person = self.people[position]
        details = filter(None, (person.birth_year, person.club))
        return [other for detail in details for other in by_detail[detail][: _setting("compared")]]

    def _compare(self, first: int, second: int) -> NameLikeness:
        # One word is only a given name or a surname, even if the other has no more.
        if min(len(self.words[first]), len(self.words[second])) < 2:
            return NameLikeness.OTHER
        return compare_names(self.people[first].name, self.people[second].name)

    def _weigh(self, first: int, second: int, has_same_id: bool) -> tuple[str, ...]:
        """Returns the clues for and against, or none if the two cannot be one."""
        person = self.people[first]
        other = self.people[second]
        if person.birth_year and other.birth_year and person.birth_year != other.birth_year:
            return ()
        likeness = self._compare(first, second)
        if likeness is NameLikeness.OTHER and not has_same_id:
            return ()
        clues = [] if likeness is NameLikeness.OTHER else [likeness.value]
        if has_same_id:
            clues.append("same_id")
        elif self.has_real_id[first] and self.has_real_id[second]:
            clues.append("other_id")
        if self.is_common[first] or self.is_common[second]:
            clues.append("common_name")
        if likeness is not NameLikeness.SAME and self._are_both_names_in_use(first, second):
            clues.append("name_in_use")
        for detail in ("birth_year", "club"):
            if getattr(person, detail) and getattr(person, detail) == getattr(other, detail):
                clues.append(f"same_{detail}")
        for detail in ("sex", "federation", "national_id"):
            values = {bare_id(getattr(person, detail)), bare_id(getattr(other, detail))}
            if len(values - {""}) > 1:
                clues.append(f"other_{detail}")
        return tuple(clues)

    def _are_both_names_in_use(self, first: int, second: int) -> bool:
        """Says whether other people too have the words that differ, as with Eren and Ceren."""
        words = set(self.words[first])
        other_words = set(self.words[second])
        return all(
            any(len(word) > 1 and self.word_counts[word] > 1 for word in differing_words)
            for differing_words in (words - other_words, other_words - words)
        )


def propose_duplicates(people: PeopleLookup) -> list[Proposal]:
    """Returns the likely duplicates, best first, with those that were said to be two people."""
    everyone = list(people.by_id.values())
    clues_by_pair = _PairFinder(everyone).find()
    events_by_id = played_events(
        people, {everyone[position].id for pair in clues_by_pair for position in pair}
    )
    split_pairs = {
        frozenset(map(people.current_id, (split.player_id, split.other_id)))
        for split in find_splits(people.federation)
    }

    def claim_to_stay(person: RegisterEntry, clues: tuple[str, ...]) -> tuple[object, ...]:
        # Of two spellings the more used is likelier right, but otherwise the fuller name is.
        fullness = (
            0 if NameLikeness.MISSPELT.value in clues else len(fold_alphanumeric(person.name))
        )
        is_registered = person.id in people.federation.register
        events = events_by_id[person.id]
        first_period = min((event.period for event in events), default=0)
        has_real_id = not is_local_id(person.id)
        return has_real_id, is_registered, fullness, len(events), -first_period, person.id

    proposals = []
    for pair, clues in clues_by_pair.items():
        both = (everyone[position] for position in pair)
        duplicate, kept = sorted(both, key=partial(claim_to_stay, clues=clues))
        events = (events_by_id[kept.id], events_by_id[duplicate.id])
        if set(events[0]).isdisjoint(events[1]) and {kept.id, duplicate.id} not in split_pairs:
            proposals.append(Proposal((kept, duplicate), events, clues))
    return sorted(proposals, key=lambda proposal: (-_score(proposal.clues), proposal.ids))


def open_proposals(people: PeopleLookup, proposals: list[Proposal]) -> list[Proposal]:
    """Leaves out the pairs who are two people, and all but the best few of any one person."""
    saved_pairs = read_two_people(people.federation.folder)
    settled_pairs = {frozenset(map(people.current_id, pair)) for pair in saved_pairs}
    counts: Counter[str] = Counter()
    remaining_proposals = []
    for proposal in proposals:
        is_full = any(counts[player_id] >= _setting("most_for_one") for player_id in proposal.ids)
        if not is_full and frozenset(proposal.ids) not in settled_pairs:
            counts.update(proposal.ids)
            remaining_proposals.append(proposal)
    return remaining_proposals


def said_to_be_two(federation: Federation) -> list[IdPair]:
    """Returns the pairs that the officer has said are two people, with the latest first."""
    return read_two_people(federation.folder)[::-1]


def set_two_people(federation: Federation, ids: IdPair, *, are_two: bool) -> None:
    """Remembers that these are two people, or forgets it."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        other_pairs = [pair for pair in read_two_people(folder) if set(pair) != set(ids)]
        save_two_people(folder, [*other_pairs, ids] if are_two else other_pairs)
