"""Tells whose ratings a file prints, by those of its players who are on our lists."""

from enum import Enum, auto
from functools import cached_property

import numpy as np

from processor.model.arrays import NO_ROW, Array, factorize, find_positions, group_rows
from processor.resolve.identity.roster import Roster
from processor.resources import setting


class RatingOrigin(Enum):
    """Whose ratings a file prints."""

    OURS = auto()
    FOREIGN = auto()  # They are another system's, or the file has 0 for everyone.
    UNKNOWN = auto()  # None of its other players shows which.


class PrintedRatings:
    """Compares the files' ratings with ours.

    A witness is a row that prints a rating, even 0, and has a rated player's ID or sole name.
    """

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.entries = roster.entries
        lists_by_type = roster.merged_lists.by_type.values()
        self.every_list = [facts.rating for lists in lists_by_type for facts in lists.values()]
        self._latest_lists = [lists[max(lists)].rating for lists in lists_by_type]

    def origin_for(self, entry: int) -> RatingOrigin:
        """Returns what the other players of an entry's file show."""
        if self.roster.context.options.matches_as_first_published:
            return RatingOrigin.OURS
        agreeing, total = self._other_witnesses[entry].tolist()
        if not total:
            return RatingOrigin.UNKNOWN
        is_ours = 100 * agreeing >= setting("matching", "our_ratings_percent") * total
        return RatingOrigin.OURS if is_ours else RatingOrigin.FOREIGN

    @cached_property
    def _other_witnesses(self) -> Array:
        """Returns, for each entry, how many other players of its file agree, and of how many."""
        file_by_event, files = factorize([event.location.file for event in self.roster.events])
        file_by_entry = file_by_event[self.entries.event]
        players = self._find_plain_players()
        rows = np.flatnonzero(players != NO_ROW)
        votes = self._votes_of(players[rows], self.entries.rating[rows])

        # A list of games has many rows for one player, who has one vote all the same.
        voters, first_rows = group_rows(file_by_entry[rows], players[rows])
        votes_by_voter = np.zeros((len(first_rows), 2), int)
        np.maximum.at(votes_by_voter, voters, votes)
        votes_by_file = np.zeros((len(files), 2), int)
        np.add.at(votes_by_file, file_by_entry[rows[first_rows]], votes_by_voter)
        votes_of_others: Array = votes_by_file[file_by_entry]
        votes_of_others[rows] -= votes_by_voter[voters]
        return votes_of_others

    def _find_plain_players(self) -> Array:
        """Returns, for each entry with a rating, the listed player with its ID or sole name."""
        roster = self.roster
        has_rating = self.entries.rating >= 0
        players = find_positions(roster.merged_lists.id_index, roster.entry_ids)
        rows = np.flatnonzero(has_rating & (players == NO_ROW))
        names = self.entries.name[rows]
        namesakes_by_name = roster.name_index.find_namesakes(names)
        groups = (namesakes_by_name[name] for name in names)
        players[rows] = [group[0] if len(group) == 1 else NO_ROW for group in groups]
        return np.where(has_rating, players, NO_ROW)

    def _votes_of(self, players: Array, printed: Array) -> Array:
        """Returns two flags for each row: whether it agrees, and whether it is a witness."""
        is_rated = np.zeros(len(players), bool)
        agrees = np.zeros(len(players), bool)
        for list_ratings in self._latest_lists:
            listed = list_ratings[players]
            is_rated |= listed > 0
            agrees |= (listed > 0) & (abs(printed - listed) <= setting("matching", "near_rating"))
        # The file may go by an earlier list.
        rows = np.flatnonzero(is_rated & ~agrees & (printed > 0))
        for list_ratings in self.every_list:
            agrees[rows] |= list_ratings[players[rows]] == printed[rows]
        return np.column_stack([agrees, is_rated]).astype(int)
