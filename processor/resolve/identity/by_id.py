"""Rows with an ID that a listed player has."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import NOBODY, Array, groups, mapped, positions, split_by
from processor.model.inputs import Players
from processor.resolve.identity.evidence import CandidateFit, Evidence, weight
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.similarity import NameLikeness

_LONGEST_ID = 15  # digits, with its padding


def one_id_one_seat(roster: Roster) -> None:
    entries, ids = roster.entries, roster.own_ids
    rows = np.flatnonzero(_is_open(roster) & (ids != "") & (entries.seat > 0))
    group, first = groups(entries.event[rows], ids[rows])
    for number in np.unique(group[entries.seat[rows] != entries.seat[rows[first]][group]]).tolist():
        owner = roster.holder(ids[rows[first[number]]])
        name = "" if owner is None else roster.detail(owner, Players.name)
        sharing = rows[group == number].tolist()
        keeper = min(
            sharing,
            key=lambda own: (not roster.played[own], entries.name[own] != name, entries.seat[own]),
        )
        for entry in [entry for entry in sharing if entries.seat[entry] != entries.seat[keeper]]:
            roster.doubt(entry, "id-twice", id=ids[entry], other=entries.name[keeper])


def _is_open(roster: Roster) -> Array:
    found: Array = (roster.player == NOBODY) & ~roster.decided
    return found


def by_id(roster: Roster, evidence: Evidence) -> None:
    owner = positions(roster.known.ids, roster.own_ids)
    for entry in np.flatnonzero(
        _is_open(roster) & (owner == NOBODY) & (roster.own_ids != "")
    ).tolist():
        if padded := _padded_otherwise(roster, roster.own_ids[entry]):
            best, *others = evidence.ranked(evidence.fit(entry, player) for player in padded)
            if others and others[0].score == best.score:
                roster.doubt(entry, "namesakes", tuple(padded))
            else:
                owner[entry] = best.player
    _add_national_ids(roster, evidence, owner)
    rows = np.flatnonzero(_is_open(roster) & (owner != NOBODY))
    roster.player[rows] = owner[rows]
    _check_owners(
        roster, evidence, rows[_differs(roster, evidence, rows) & ~roster.aliased[rows]].tolist()
    )


def _padded_otherwise(roster: Roster, player_id: str) -> list[int]:
    """The listed players whose IDs are this one with more or fewer zeros before it, or in apostrophes."""
    bare = player_id.lstrip("0")
    spellings = (
        [bare.zfill(length) for length in range(len(bare), _LONGEST_ID)] if bare.isdecimal() else []
    )
    found = (roster.holder(own) for own in (*spellings, f"'{player_id}'", f"'{player_id}"))
    return [player for player in found if player is not None and player < roster.listed]


def _add_national_ids(roster: Roster, evidence: Evidence, owner: Array) -> None:
    national = roster.entries.national_id
    rows = np.flatnonzero(_is_open(roster) & (owner == NOBODY) & (national != ""))
    wanted, holders = set(national[rows]), defaultdict(list)
    for player, number in enumerate(roster.known.players.national_id if wanted else []):
        if number in wanted:
            holders[number].append(player)
    for entry, as_main_id in zip(
        rows.tolist(), positions(roster.known.ids, national[rows]).tolist(), strict=True
    ):
        if len(holders[national[entry]]) == 1:
            owner[entry] = holders[national[entry]][0]
        elif as_main_id != NOBODY and evidence.fit(entry, as_main_id).name is NameLikeness.SAME:
            owner[entry] = as_main_id  # the list's own IDs are the national ones


def _differs(roster: Roster, evidence: Evidence, rows: Array) -> Array:
    """Most rows show just what the list does, and need no weighing."""
    entries, players = roster.entries, roster.player[rows]
    shown, listed = entries.name[rows], roster.known.players.name[players]
    differs: Array = (shown != "") & (listed != "") & (listed != shown)
    # Pairing programs leave out the comma. A year that the list lacks may point to a namesake.
    has_no_more = (entries.birth_year[rows] == 0) | (roster.known.players.birth_year[players] > 0)
    respelt = np.flatnonzero(differs & has_no_more)
    differs[respelt] = mapped(listed[respelt], lambda name: name.replace(",", "")) != shown[respelt]
    for column in (Players.birth_year, Players.sex, Players.federation, Players.national_id):
        shown = entries[column][rows]
        given = np.flatnonzero(shown != column.unit.blank)
        listed = roster.known.players[column][players[given]]
        differs[given] |= (listed != column.unit.blank) & (listed != shown[given])
    printed = np.flatnonzero(entries.rating[rows] >= 0)
    for own in split_by(entries.event[rows[printed]], printed):
        listed = evidence.in_force(entries.event[rows[own[0]]], players[own])
        differs[own] |= abs(entries.rating[rows[own]] - listed) > setting("matching", "near_rating")
    return differs


def _check_owners(roster: Roster, evidence: Evidence, rows: list[int]) -> None:
    """An ID is trusted unless the rest of the row speaks against it, or fits another listed player better."""
    names = roster.entries.name
    fits = {entry: evidence.fit(entry, int(roster.player[entry])) for entry in rows}
    unsure = {
        entry: fit
        for entry, fit in fits.items()
        if fit.against or fit.name is not NameLikeness.SAME or _bare(fit)
    }
    namesakes = roster.index.namesakes(names[entry] for entry in unsure)
    alike = roster.index.alike(
        names[entry] for entry, fit in unsure.items() if fit.name is not NameLikeness.SAME
    )
    seated = (
        set(zip(roster.entries.event.tolist(), roster.player.tolist(), strict=True))
        if unsure
        else set()
    )
    for entry, fit in unsure.items():
        near = [namesakes[names[entry]], *alike[names[entry]]]
        others = {player for group in near for player in evidence.nearest(entry, group)} - {
            fit.player
        }
        event, has_seat = roster.entries.event[entry], roster.entries.seat[entry] > 0
        rivals = evidence.ranked(
            evidence.fit(entry, own) for own in others if not (has_seat and (event, own) in seated)
        )
        _judge(
            roster,
            entry,
            fit,
            [rival.player for rival in rivals if rival.score > max(fit.score, 0)],
        )


def _bare(fit: CandidateFit) -> bool:
    """Nothing but the name speaks for it."""
    return fit.score <= weight(fit.name.value)


def _judge(roster: Roster, entry: int, fit: CandidateFit, better: list[int]) -> None:
    details = {"id": roster.own_ids[entry] or roster.entries.national_id[entry]}
    details["other"] = roster.detail(fit.player, Players.name)
    if fit.name is NameLikeness.OTHER or (better and fit.name is not NameLikeness.SAME):
        roster.doubt(entry, "id-other-name", (*better, fit.player), **details)
    elif better:
        roster.doubt(entry, "id-of-namesake", (*better, fit.player), **details)
    elif fit.score + weight("same_id") < weight("trust_id"):
        roster.doubt(entry, "id-contradicted", (fit.player,), **details, conflict=list(fit.against))
