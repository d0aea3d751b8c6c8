"""Rows with an ID that a listed player has."""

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
from processor.resolve.identity.evidence import CandidateFit, Evidence, evidence_weight
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.similarity import NameLikeness

_LONGEST_ID = 15  # digits, with its padding


def check_duplicate_ids(roster: Roster) -> None:
    entries, ids = roster.entries, roster.entry_ids
    rows = np.flatnonzero(_is_open(roster) & (ids != "") & (entries.start_number > 0))
    group, first = group_rows(entries.event[rows], ids[rows])
    for number in np.unique(
        group[entries.start_number[rows] != entries.start_number[rows[first]][group]]
    ).tolist():
        owner = roster.player_with_id(ids[rows[first[number]]])
        name = "" if owner is None else roster.player_detail(owner, Players.name)
        sharing = rows[group == number].tolist()
        keeper = min(
            sharing,
            key=lambda own: (
                not roster.has_played[own],
                entries.name[own] != name,
                entries.start_number[own],
            ),
        )
        for entry in [
            entry
            for entry in sharing
            if entries.start_number[entry] != entries.start_number[keeper]
        ]:
            roster.add_doubt(entry, "id-twice", id=ids[entry], other=entries.name[keeper])


def _is_open(roster: Roster) -> Array:
    found: Array = (roster.player_of_entry == NO_ROW) & ~roster.is_decided
    return found


def match_by_id(roster: Roster, evidence: Evidence) -> None:
    owner = find_positions(roster.merged_lists.id_index, roster.entry_ids)
    for entry in np.flatnonzero(
        _is_open(roster) & (owner == NO_ROW) & (roster.entry_ids != "")
    ).tolist():
        if padded := _padded_otherwise(roster, roster.entry_ids[entry]):
            best, *others = evidence.rank(evidence.weigh(entry, player) for player in padded)
            if others and others[0].score == best.score:
                roster.add_doubt(entry, "namesakes", tuple(padded))
            else:
                owner[entry] = best.player
    _add_national_ids(roster, evidence, owner)
    rows = np.flatnonzero(_is_open(roster) & (owner != NO_ROW))
    roster.player_of_entry[rows] = owner[rows]
    _check_owners(
        roster,
        evidence,
        rows[_differs(roster, evidence, rows) & ~roster.id_is_alias[rows]].tolist(),
    )


def _padded_otherwise(roster: Roster, player_id: str) -> list[int]:
    """The listed players whose IDs are this one with more or fewer zeros before it, or in apostrophes."""
    bare = player_id.lstrip("0")
    spellings = (
        [bare.zfill(length) for length in range(len(bare), _LONGEST_ID)] if bare.isdecimal() else []
    )
    found = (roster.player_with_id(own) for own in (*spellings, f"'{player_id}'", f"'{player_id}"))
    return [player for player in found if player is not None and player < roster.listed_count]


def _add_national_ids(roster: Roster, evidence: Evidence, owner: Array) -> None:
    national = roster.entries.national_id
    rows = np.flatnonzero(_is_open(roster) & (owner == NO_ROW) & (national != ""))
    wanted, holders = set(national[rows]), defaultdict(list)
    for player, number in enumerate(roster.merged_lists.players.national_id if wanted else []):
        if number in wanted:
            holders[number].append(player)
    for entry, as_main_id in zip(
        rows.tolist(),
        find_positions(roster.merged_lists.id_index, national[rows]).tolist(),
        strict=True,
    ):
        if len(holders[national[entry]]) == 1:
            owner[entry] = holders[national[entry]][0]
        elif (
            as_main_id != NO_ROW
            and evidence.weigh(entry, as_main_id).name_likeness is NameLikeness.SAME
        ):
            owner[entry] = as_main_id  # the list's own IDs are the national ones


def _differs(roster: Roster, evidence: Evidence, rows: Array) -> Array:
    """Most rows show just what the list does, and need no weighing."""
    entries, players = roster.entries, roster.player_of_entry[rows]
    shown, listed = entries.name[rows], roster.merged_lists.players.name[players]
    differs: Array = (shown != "") & (listed != "") & (listed != shown)
    # Pairing programs leave out the comma. A year that the list lacks may point to a namesake.
    has_no_more = (entries.birth_year[rows] == 0) | (
        roster.merged_lists.players.birth_year[players] > 0
    )
    respelt = np.flatnonzero(differs & has_no_more)
    differs[respelt] = (
        map_distinct(listed[respelt], lambda name: name.replace(",", "")) != shown[respelt]
    )
    for column in (Players.birth_year, Players.sex, Players.federation, Players.national_id):
        shown = entries[column][rows]
        given = np.flatnonzero(shown != column.unit.blank)
        listed = roster.merged_lists.players[column][players[given]]
        differs[given] |= (listed != column.unit.blank) & (listed != shown[given])
    printed = np.flatnonzero(entries.rating[rows] >= 0)
    for own in split_by_key(entries.event[rows[printed]], printed):
        listed = evidence.ratings_in_force(entries.event[rows[own[0]]], players[own])
        differs[own] |= abs(entries.rating[rows[own]] - listed) > setting("matching", "near_rating")
    return differs


def _check_owners(roster: Roster, evidence: Evidence, rows: list[int]) -> None:
    """An ID is trusted unless the rest of the row speaks against it, or fits another listed player better."""
    names = roster.entries.name
    fits = {entry: evidence.weigh(entry, int(roster.player_of_entry[entry])) for entry in rows}
    unsure = {
        entry: fit
        for entry, fit in fits.items()
        if fit.conflicts or fit.name_likeness is not NameLikeness.SAME or _bare(fit)
    }
    namesakes = roster.name_index.find_namesakes(names[entry] for entry in unsure)
    alike = roster.name_index.find_similar(
        names[entry] for entry, fit in unsure.items() if fit.name_likeness is not NameLikeness.SAME
    )
    seated = (
        set(zip(roster.entries.event.tolist(), roster.player_of_entry.tolist(), strict=True))
        if unsure
        else set()
    )
    for entry, fit in unsure.items():
        near = [namesakes[names[entry]], *alike[names[entry]]]
        others = {
            player for group in near for player in evidence.closest_namesakes(entry, group)
        } - {fit.player}
        event, has_seat = roster.entries.event[entry], roster.entries.start_number[entry] > 0
        rivals = evidence.rank(
            evidence.weigh(entry, own)
            for own in others
            if not (has_seat and (event, own) in seated)
        )
        _judge(
            roster,
            entry,
            fit,
            [rival.player for rival in rivals if rival.score > max(fit.score, 0)],
        )


def _bare(fit: CandidateFit) -> bool:
    """Nothing but the name speaks for it."""
    return fit.score <= evidence_weight(fit.name_likeness.value)


def _judge(roster: Roster, entry: int, fit: CandidateFit, better: list[int]) -> None:
    details = {"id": roster.entry_ids[entry] or roster.entries.national_id[entry]}
    details["other"] = roster.player_detail(fit.player, Players.name)
    if fit.name_likeness is NameLikeness.OTHER or (
        better and fit.name_likeness is not NameLikeness.SAME
    ):
        roster.add_doubt(entry, "id-other-name", (*better, fit.player), **details)
    elif better:
        roster.add_doubt(entry, "id-of-namesake", (*better, fit.player), **details)
    elif fit.score + evidence_weight("same_id") < evidence_weight("trust_id"):
        roster.add_doubt(
            entry, "id-contradicted", (fit.player,), **details, conflict=list(fit.conflicts)
        )
