"""The FIDE IDs of an event's players, which the officer types and the register remembers."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.register.editing import RegisterEditor, Timing, editing_register
from processor.jobs.register.people import KnownPerson
from processor.model.federation import RegisterEntry
from processor.model.problems import Refusal, refusal
from processor.model.report.trf import EntryPlace
from processor.model.resolved import ResolvedMonth
from processor.resources import load_config

_FIELD = "fide_id"


def people_of_event(
    month: ResolvedMonth, address: str, people: Iterable[KnownPerson]
) -> dict[EntryPlace, RegisterEntry]:
    """Returns who each of an event's entries is today. Anyone still in question is left out."""
    details_by_id = {
        player_id: person.details
        for person in people
        for player_id in (person.details.id, *person.details.duplicates)
    }
    identified = month.identified
    numbers = [event.number for event in month.events if event.address == address]
    rows = np.flatnonzero(np.isin(identified.entries.event, numbers))
    ids = identified.players.id[identified.player_by_entry[rows]]
    return {
        EntryPlace.of(identified.entries, entry): details_by_id[player_id]
        for entry, player_id in zip(rows.tolist(), ids, strict=True)
        if player_id in details_by_id
    }


def save_fide_ids(
    federation: Federation,
    typed_ids: Mapping[str, str],
    people: list[KnownPerson],
    month: ResolvedMonth,
) -> bool:
    """Saves the FIDE IDs of these players, and says whether anything changed.

    They hold from the next list on, so that no published month is touched. If any is wrong, none is
    saved, and BadFields says why.
    """
    published_months = federation.folder.published_months()
    timing = Timing(published_months[-1].next if published_months else None)
    details_by_id = {person.details.id: person.details for person in people}
    owners_by_id = _owners_in_files(month) | details_by_id
    with editing_register(federation, timing, people) as editor:
        for player_id, text in typed_ids.items():
            fide_id = "".join(text.split())
            try:
                _check_id(fide_id, details_by_id[player_id], owners_by_id)
                _edit_without_staleness(editor, details_by_id[player_id], fide_id)
            except Refusal as failure:
                editor.problems_by_field[player_id, _FIELD] = failure.problems[0]
    return editor.is_saved


def _owners_in_files(month: ResolvedMonth) -> dict[str, RegisterEntry]:
    """Returns whom the month's files give each ID, though they may still be in question."""
    identified = month.identified
    players = identified.players.rows(identified.player_by_entry)
    return dict(
        zip(identified.entries.id, map(RegisterEntry, players.id, players.name), strict=True)
    )


def _check_id(
    fide_id: str, player: RegisterEntry, owners_by_id: Mapping[str, RegisterEntry]
) -> None:
    """The editor knows the IDs of the federation's own players. A guest's is taken too."""
    if not fide_id:
        return
    limits = load_config("fide.toml")["typed_id"]
    fewest = limits["fewest_digits"]
    most = limits["most_digits"]
    if not re.fullmatch(r"[1-9][0-9]*", fide_id) or not fewest <= len(fide_id) <= most:
        raise refusal("trf-bad-id", value=fide_id, fewest=fewest, most=most)
    if fide_id == player.national_id:
        raise refusal("trf-national-id", value=fide_id)
    owner = owners_by_id.get(fide_id, player)
    if owner.id not in (player.id, *player.duplicates):
        raise refusal("id-taken", id=fide_id, name=owner.name or owner.id)


def _edit_without_staleness(editor: RegisterEditor, player: RegisterEntry, fide_id: str) -> None:
    """Taking an ID away has no date, and so would change the lists that were made with it."""
    federation = editor.federation
    rows_before = tuple(editor.rows)
    editor.edit(player, {_FIELD: fide_id})
    if fide_id:
        return
    status_before = folder_status(replace(federation, override_rows=rows_before))
    status_after = folder_status(replace(federation, override_rows=tuple(editor.rows)))
    if status_after.stale_months != status_before.stale_months:
        raise refusal("trf-id-in-use")
