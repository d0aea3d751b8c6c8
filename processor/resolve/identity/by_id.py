"""Identifies the entries that have a listed player's ID."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    find_positions,
    group_rows,
    map_distinct,
    split_by_key,
)
from processor.model.inputs import Players
from processor.model.report.privacy import bare_id
from processor.resolve.identity.attendance import Attendance
from processor.resolve.identity.evidence import CandidateFit, Evidence
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.similarity import NameLikeness

# An ID has fewer digits than this, even with its leading zeros.
_ID_LENGTH_LIMIT = 15


def check_duplicate_ids(roster: Roster) -> None:
    """Asks about the rows of one crosstable that share an ID, except the likeliest owner's."""
    entries = roster.entries
    ids = roster.entry_ids
    start_numbers = entries.start_number
    rows = np.flatnonzero(_unsettled_entry_mask(roster) & (ids != "") & (start_numbers > 0))
    groups, first_in_group = group_rows(entries.event[rows], ids[rows])
    is_another_row = start_numbers[rows] != start_numbers[rows[first_in_group]][groups]
    for group in np.unique(groups[is_another_row]).tolist():
        sharing_entries = rows[groups == group].tolist()
        keeper = _choose_keeper_of_id(roster, sharing_entries)
        for entry in sharing_entries:
            if start_numbers[entry] != start_numbers[keeper]:
                roster.add_doubt(entry, "id-twice", id=ids[entry], other=entries.name[keeper])


def _choose_keeper_of_id(roster: Roster, sharing_entries: list[int]) -> int:
    """Returns the entry that keeps a shared ID, preferring one with games and the listed name."""
    owner = roster.player_with_id(roster.entry_ids[sharing_entries[0]])
    listed_name = "" if owner is None else roster.player_detail(owner, Players.name)

    def sort_key(entry: int) -> tuple[bool, bool, int]:
        has_other_name = roster.entries.name[entry] != listed_name
        return not roster.has_played[entry], has_other_name, roster.entries.start_number[entry]

    return min(sharing_entries, key=sort_key)


def _unsettled_entry_mask(roster: Roster) -> Array:
    is_unsettled: Array = (roster.player_of_entry == NO_ROW) & ~roster.is_decided
    return is_unsettled


def match_by_id(roster: Roster, evidence: Evidence) -> None:
    """Takes each entry to be the owner of its ID, and asks where its other details disagree."""
    owner_by_entry = find_positions(roster.merged_lists.id_index, roster.entry_ids)
    _add_owners_of_padded_ids(roster, evidence, owner_by_entry)
    _add_owners_of_national_ids(roster, evidence, owner_by_entry)
    rows = np.flatnonzero(_unsettled_entry_mask(roster) & (owner_by_entry != NO_ROW))
    roster.player_of_entry[rows] = owner_by_entry[rows]
    needs_check = _differs_from_list(roster, evidence, rows) & ~roster.id_is_alias[rows]
    _check_owners(roster, evidence, rows[needs_check].tolist())


def _add_owners_of_padded_ids(roster: Roster, evidence: Evidence, owner_by_entry: Array) -> None:
    """Fills in the owners of IDs that the list writes another way, and asks about a tie."""
    has_unknown_id = (owner_by_entry == NO_ROW) & (roster.entry_ids != "")
    for entry in np.flatnonzero(_unsettled_entry_mask(roster) & has_unknown_id).tolist():
        players = _players_with_padded_id(roster, roster.entry_ids[entry])
        if not players:
            continue
        best_fit, *other_fits = evidence.rank(evidence.weigh(entry, player) for player in players)
        if other_fits and other_fits[0].score == best_fit.score:
            roster.add_doubt(entry, "namesakes", tuple(players))
        else:
            owner_by_entry[entry] = best_fit.player


def _players_with_padded_id(roster: Roster, player_id: str) -> list[int]:
    """Returns the listed players who have this ID with other leading zeros, or in apostrophes."""
    digits = bare_id(player_id)
    spellings = []
    if digits.isdecimal():
        spellings = [digits.zfill(length) for length in range(len(digits), _ID_LENGTH_LIMIT)]
    spellings += [f"'{player_id}'", f"'{player_id}"]
    players = map(roster.player_with_id, spellings)
    return [player for player in players if player is not None and player < roster.listed_count]


def _add_owners_of_national_ids(roster: Roster, evidence: Evidence, owner_by_entry: Array) -> None:
    """Fills in the owners of the remaining entries by their national IDs."""
    national_ids = roster.entries.national_id
    needs_owner = _unsettled_entry_mask(roster) & (owner_by_entry == NO_ROW)
    rows = np.flatnonzero(needs_owner & (national_ids != ""))
    if not len(rows):
        return
    sought_ids = set(national_ids[rows])
    holders_by_id = defaultdict(list)
    for player, national_id in enumerate(roster.merged_lists.players.national_id):
        if national_id in sought_ids:
            holders_by_id[national_id].append(player)

    # The list's main IDs may be the national ones, as they are in our list for Swiss-Manager.
    main_id_owners = find_positions(roster.merged_lists.id_index, national_ids[rows])
    for entry, main_id_owner in zip(rows.tolist(), main_id_owners.tolist(), strict=True):
        holders = holders_by_id[national_ids[entry]]
        if (
            main_id_owner != NO_ROW
            and evidence.weigh(entry, main_id_owner).name_likeness is NameLikeness.SAME
        ):
            owner_by_entry[entry] = main_id_owner
        elif len(holders) == 1:
            owner_by_entry[entry] = holders[0]


def _differs_from_list(roster: Roster, evidence: Evidence, rows: Array) -> Array:
    """Marks which of these entries show something that the list does not show for their player.

    Most show just what the list does, and need no weighing.
    """
    entries = roster.entries
    players = roster.player_of_entry[rows]
    differs = _name_differs_from_list(roster, rows)
    for column in (Players.birth_year, Players.sex, Players.federation, Players.national_id):
        blank = column.unit.blank
        written_values = entries[column][rows]
        positions = np.flatnonzero(written_values != blank)
        listed_values = roster.merged_lists.players[column][players[positions]]
        is_other_value = listed_values != written_values[positions]
        differs[positions] |= is_other_value & (listed_values != blank)

    positions_with_rating = np.flatnonzero(entries.rating[rows] >= 0)
    event_numbers = entries.event[rows[positions_with_rating]]
    for positions in split_by_key(event_numbers, positions_with_rating):
        event_rows = rows[positions]
        listed_ratings = evidence.ratings_in_force(entries.event[event_rows[0]], players[positions])
        gaps = abs(entries.rating[event_rows] - listed_ratings)
        differs[positions] |= gaps > setting("matching", "near_rating")
    return differs


def _name_differs_from_list(roster: Roster, rows: Array) -> Array:
    listed_players = roster.merged_lists.players
    players = roster.player_of_entry[rows]
    written_names = roster.entries.name[rows]
    listed_names = listed_players.name[players]
    differs: Array = (written_names != "") & (listed_names != "") & (listed_names != written_names)
    # Pairing programs leave out the comma, which is no difference. But an entry with a year of
    # birth that the list lacks is still weighed, since the year may point to a namesake.
    adds_no_year = (roster.entries.birth_year[rows] == 0) | (listed_players.birth_year[players] > 0)
    positions = np.flatnonzero(differs & adds_no_year)
    names_without_commas = map_distinct(listed_names[positions], lambda name: name.replace(",", ""))
    differs[positions] = names_without_commas != written_names[positions]
    return differs


def _check_owners(roster: Roster, evidence: Evidence, entries: list[int]) -> None:
    """Asks about each entry whose details speak against its ID, or fit another player better."""
    unsure_fits_by_entry = {}
    for entry in entries:
        fit = evidence.weigh(entry, int(roster.player_of_entry[entry]))
        has_support = fit.name_likeness is NameLikeness.SAME and fit.score_without_name > 0
        if fit.conflicts or not has_support:
            unsure_fits_by_entry[entry] = fit
    if not unsure_fits_by_entry:
        return

    names = roster.entries.name
    namesakes_by_name = roster.name_index.find_namesakes(
        names[entry] for entry in unsure_fits_by_entry
    )
    similar_groups_by_name = roster.name_index.find_similar(
        names[entry]
        for entry, fit in unsure_fits_by_entry.items()
        if fit.name_likeness is not NameLikeness.SAME
    )
    attendance = Attendance(roster)
    for entry, fit in unsure_fits_by_entry.items():
        groups = [namesakes_by_name[names[entry]], *similar_groups_by_name[names[entry]]]
        rivals = set(evidence.closest_in_groups(entry, groups)) - {fit.player}
        rivals = {rival for rival in rivals if not attendance.is_someone_else(rival, [entry])}
        rival_fits = evidence.rank(evidence.weigh(entry, rival) for rival in rivals)
        better_players = [rival.player for rival in rival_fits if rival.score > max(fit.score, 0)]
        _ask_if_id_is_doubtful(roster, entry, fit, better_players)


def _ask_if_id_is_doubtful(
    roster: Roster, entry: int, owner_fit: CandidateFit, better_players: list[int]
) -> None:
    details = {
        "id": roster.entry_ids[entry] or roster.entries.national_id[entry],
        "other": roster.player_detail(owner_fit.player, Players.name),
    }
    candidates = (*better_players, owner_fit.player)
    if better_players and owner_fit.name_likeness is NameLikeness.SAME:
        roster.add_doubt(entry, "id-of-namesake", candidates, **details)
    elif better_players or owner_fit.name_likeness is NameLikeness.OTHER:
        roster.add_doubt(entry, "id-other-name", candidates, **details)
    elif not owner_fit.supports_id:
        conflicts = list(owner_fit.conflicts)
        roster.add_doubt(entry, "id-contradicted", candidates, **details, conflict=conflicts)
