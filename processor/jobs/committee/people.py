"""Follows each person through the months, whatever IDs they have had."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from processor.jobs.committee.months import StoredMonth
from processor.model.arrays import (
    NO_ROW,
    Array,
    find_positions,
    map_distinct,
    object_array,
    take_or_default,
)
from processor.model.committee.history import People
from processor.model.inputs import Players
from processor.report.committee.groups import name_age_groups
from processor.resolve.identity.register import apply_register
from processor.text.names.folding import fold_alphanumeric


class PeopleIndex:
    """The last month's players, as the register has them, and the guests of all the months."""

    def __init__(self, months: Sequence[StoredMonth]) -> None:
        last_month = months[-1]
        register = last_month.federation.register_for(last_month.period)
        players = apply_register(last_month.players, register).players
        # The report's national IDs tell which of its IDs are private.
        players = replace(players, national_id=last_month.players.national_id)
        player_ids = set(players.id)
        self.current_ids_by_old = {
            old_id: new_id
            for old_id, new_id in last_month.former_ids.items()
            if old_id not in player_ids and new_id in player_ids
        }
        guests = _find_guests(months, player_ids | self.current_ids_by_old.keys())
        everyone = Players.concat([players, guests])
        is_listed = np.arange(len(everyone)) < len(players)
        if code := last_month.report.federation:
            is_listed &= np.isin(everyone.federation, [code, ""])
        self.people = replace(
            People.from_table(everyone),
            age_group=name_age_groups(everyone.birth_year, last_month.period),
            club=_spell_alike(everyone.club),
            region=_spell_alike(everyone.region),
            is_listed=is_listed,
        )
        self._ids = pd.Index([*everyone.id, *self.current_ids_by_old], dtype=object)
        merged_rows = find_positions(everyone.id, object_array(self.current_ids_by_old.values()))
        self._person_by_id = np.concatenate([np.arange(len(everyone)), merged_rows])

    def find(self, ids: Array) -> Array:
        """Returns each ID's row among the people, or NO_ROW."""
        return take_or_default(self._person_by_id, find_positions(self._ids, ids), NO_ROW)


def _spell_alike(names: Array) -> Array:
    """Gives the commonest spelling to names that differ only in capitals, accents or spaces."""
    counts = Counter(names.tolist())
    rarest_first = sorted(counts, key=lambda name: (counts[name], name))
    spellings = {fold_alphanumeric(name) or name: name for name in rarest_first}
    return map_distinct(names, lambda name: spellings[fold_alphanumeric(name) or name])


def _find_guests(months: Sequence[StoredMonth], known_ids: set[str]) -> Players:
    names_by_id: dict[str, str] = {}
    for month in months:
        names_by_id.update(zip(month.games.id, month.games.name, strict=True))
    guest_ids = sorted(names_by_id.keys() - known_ids)
    return Players(id=guest_ids, name=[names_by_id[guest_id] for guest_id in guest_ids])
