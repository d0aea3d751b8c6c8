"""How well a row of a file fits a player, by all that both show. `[evidence]` in the settings has the weights."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind
from processor.model.inputs import Players
from processor.model.months import Month, nearest_known_month
from processor.model.phrase import Phrase, phrase
from processor.model.resolved import map_events
from processor.resolve.decisions import decision_player_key, is_local_id
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.folding import name_key
from processor.text.names.similarity import NameLikeness, compare_names

_WEIGHED = 6  # of many namesakes, the nearest in age and rating
_Clue = tuple[str, Phrase | None]  # its key in the settings, and what to say if it speaks against


@cache
def evidence_weight(clue: str) -> int:
    return setting("evidence", clue)


@dataclass(frozen=True)
class CandidateFit:
    player: int
    name_likeness: NameLikeness
    score: int  # the ID's own weight is not in it
    conflicts: tuple[Phrase, ...]


class Evidence:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.entries, self.lists = roster, roster.entries, roster.merged_lists.by_type
        self.corrected_player_keys = set(
            map(decision_player_key, roster.decisions.of_kind(DecisionKind.RATING))
        )
        period, rules = roster.context.period, roster.context.rules
        self.recent = period.plus(-setting("matching", "stale_periods"))
        self.every_list = [
            (month, own.rating) for lists in self.lists.values() for month, own in lists.items()
        ]
        # By event: the lists that its players' ratings should be from, each with the earlier ones of its type.
        self.types = [
            [own.type, STANDARD]
            if own.type and rules.edition_for_list(own.type, period).standard_start.applies
            else [own.type]
            for own in roster.events
        ]
        self.months = map_events(
            roster.events, lambda own: Month.from_date(own.effective_start(period)), int
        )
        self._nearest: dict[tuple[object, ...], Sequence[int]] = {}

    def weigh(self, entry: int, player: int) -> CandidateFit:
        shown, listed = self.entries.name[entry], self.roster.player_detail(player, Players.name)
        name = (
            compare_names(shown, listed)
            if shown and listed and shown != listed
            else NameLikeness.SAME
        )
        for other in self.roster.registered_players.other_names.get(player, []) if shown else []:
            name = min(name, compare_names(shown, other), key=list(NameLikeness).index)
        clues = [*self._details(entry, player), *self._rating(entry, player)]
        score = evidence_weight(name.value) + sum(evidence_weight(clue) for clue, _ in clues)
        return CandidateFit(
            player, name, score, tuple(conflict for _, conflict in clues if conflict)
        )

    def weigh_name_match(self, entry: int, player: int) -> CandidateFit:
        """For a row that does not have this player's ID."""
        fit, listed_id = self.weigh(entry, player), self.roster.player_detail(player, Players.id)
        if not self.roster.entry_ids[entry] or (
            is_local_id(listed_id) and player not in self.roster.real_id_by_player
        ):
            return fit
        conflict = phrase("conflict.id", shown=self.entries.id[entry])
        return CandidateFit(
            player,
            fit.name_likeness,
            fit.score + evidence_weight("other_id"),
            (*fit.conflicts, conflict),
        )

    def rank(self, fits: Iterable[CandidateFit]) -> list[CandidateFit]:
        return sorted(
            fits, key=lambda fit: (-fit.score, self.roster.player_detail(fit.player, Players.id))
        )

    def closest_namesakes(self, entry: int, namesakes: Sequence[int]) -> Sequence[int]:
        """Those of many listed namesakes who are worth weighing."""
        if len(namesakes) <= _WEIGHED:
            return namesakes
        event = self.entries.event[entry]
        shown = (
            *self.types[event],
            self.months[event],
            self.entries.birth_year[entry],
            self.entries.rating[entry],
        )
        if (key := (*shown, *namesakes)) not in self._nearest:
            self._nearest[key] = self._find_nearest(entry, namesakes)
        return self._nearest[key]

    def _find_nearest(self, entry: int, namesakes: Sequence[int]) -> Sequence[int]:
        players, born = np.array(namesakes), self.entries.birth_year[entry]
        their_year = self.roster.merged_lists.players.birth_year[players]
        other_age = (born > 0) & (their_year > 0) & (their_year != born)
        rating = self.ratings_in_force(self.entries.event[entry], players)
        gap = abs(rating - max(self.entries.rating[entry], 0))
        return list(players[np.lexsort((gap, their_year != born, other_age))[:_WEIGHED]].tolist())

    def ratings_in_force(self, event: int, players: Array) -> Array:
        found = np.zeros(len(players), int)
        for kind in [kind for kind in self.types[event] if kind in self.lists]:
            rating = self.lists[kind][
                nearest_known_month(self.lists[kind], self.months[event])
            ].rating[players]
            found = np.where(found > 0, found, rating)
        return found

    def _details(self, entry: int, player: int) -> Iterator[_Clue]:
        for column in (Players.birth_year, Players.national_id, Players.federation, Players.sex):
            shown, listed = self.entries[column][entry], self.roster.player_detail(player, column)
            if not (shown and listed):
                continue
            if (
                shown != listed
                and (player, column) in self.roster.registered_players.confirmed_details
            ):
                continue
            if shown != listed:
                near = column is Players.birth_year and abs(shown - listed) == 1
                conflict = phrase(f"conflict.{column.name}", shown=shown, listed=listed)
                yield "near_birth_year" if near else f"other_{column.name}", conflict
            elif column in (Players.birth_year, Players.national_id):
                yield f"same_{column.name}", None

    def _rating(self, entry: int, player: int) -> Iterator[_Clue]:
        shown, event = int(self.entries.rating[entry]), self.entries.event[entry]
        if shown < 0 or player >= self.roster.listed_count or self._is_corrected(player):
            return
        kind, listed = self._own_rating(event, player)
        conflict = phrase("conflict.rating", shown=shown, listed=listed)
        if not shown:
            if listed and not self._newly_rated(kind, player):
                yield "no_rating", conflict
            return
        # The file may print an earlier list's rating, or another type's.
        ever = (
            {listed}
            if shown == listed
            else {int(rating[player]) for _, rating in self.every_list} - {0}
        )
        gap = min((abs(shown - rating) for rating in ever), default=None)
        if gap == 0:
            yield "same_rating", None
        elif gap and gap <= setting("matching", "near_rating"):
            yield "near_rating", None
        elif gap and listed and gap > setting("matching", "far_rating"):
            yield "far_rating", conflict

    def _own_rating(self, event: int, player: int) -> tuple[str, int]:
        for kind in [kind for kind in self.types[event] if kind in self.lists]:
            if rating := self.lists[kind][
                nearest_known_month(self.lists[kind], self.months[event])
            ].rating[player]:
                return kind, int(rating)
        return "", 0

    def _newly_rated(self, kind: str, player: int) -> bool:
        return any(
            month >= self.recent and not own.rating[player]
            for month, own in self.lists[kind].items()
        )

    def _is_corrected(self, player: int) -> bool:
        players = self.roster.merged_lists.players
        return bool(self.corrected_player_keys) and bool(
            self.corrected_player_keys & {players.id[player], name_key(players.name[player])}
        )
