"""What is done before any month is made, so that no correction can bring a hidden player out."""

import csv
from contextlib import suppress

import numpy as np

from processor.archive.privacy.hidden import (
    SavedHidden,
    read_saved_hidden,
    save_hidden,
)
from processor.archive.published import read_published_list
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.players import published_guests
from processor.jobs.public.month import public_list_paths, read_public_rows
from processor.jobs.reading import open_report
from processor.jobs.register.people import published_people
from processor.model.federation import ListedPlayers
from processor.model.inputs import Players
from processor.model.locations import NOWHERE
from processor.model.problems import Problems, Refusal
from processor.model.report.fields import fill_blanks
from processor.resolve.identity.register import find_crossed_rows
from processor.text.csv_text import unescape_formula


def recover_hidden(federation: Federation) -> None:
    """Works out who was hidden from the last public list, if the note of it is missing.

    Release 2.0 kept no such note. Whoever is on a report's list but not on its public copy was
    hidden.
    """
    folder = federation.folder
    shows_everyone = federation.settings.public_players == ListedPlayers.ALL
    if read_saved_hidden(folder) or not shows_everyone:
        return
    for period in reversed(folder.published_months()):
        csv_path = public_list_paths(folder.public_dir, period)[1]
        with suppress(OSError, KeyError, csv.Error, Refusal):
            public_rows = {
                (row["type"], unescape_formula(row["name"]), row["rating"])
                for row in read_public_rows(csv_path)
            }
            listed = read_published_list(
                open_report(folder.report_path(period), federation.options)
            )
            ratings = map(str, fill_blanks(listed.rating).tolist())
            rows = list(zip(listed.type, listed.name, ratings, strict=True))
            # Otherwise the report has been corrected since, and the two cannot be compared.
            if public_rows <= set(rows):
                missing = listed.rows(np.array([row not in public_rows for row in rows], bool))
                hidden_ids = federation.hidden_ids
                names_by_id = {
                    player_id: name
                    for player_id, name in zip(missing.id, missing.name, strict=True)
                    # Under another ID than their row's, they would seem to have lost that row.
                    if player_id in hidden_ids or not federation.hiding.has_any(player_id)
                }
                save_hidden(folder, SavedHidden(names_by_id))
            return


def check_register(federation: Federation) -> None:
    """Checks the register against the latest list, before a correction could write a slip in."""
    if not any(entry.name for entry in federation.register.values()):
        return
    listed_players = list(published_people(federation).details_by_id.values())
    _check_hidden_guests(federation, {player.id for player in listed_players})
    players = Players(
        id=[player.id for player in listed_players], name=[player.name for player in listed_players]
    )
    Problems(list(find_crossed_rows(players, federation.register))).stop_on_errors()


def _check_hidden_guests(federation: Federation, listed_ids: set[str]) -> None:
    """Refuses a name in a row that hides a guest, since it would make them one of our players."""
    entries = [
        entry
        for entry in federation.register.values()
        if entry.hidden and entry.gives_only_a_name and entry.id not in listed_ids
    ]
    guest_ids = published_guests(federation, federation.options.progress) if entries else {}
    problems = Problems()
    for entry in entries:
        if entry.id in guest_ids:
            problems.error("hidden-guest-has-name", NOWHERE, name=entry.name, id=entry.id)
    problems.stop_on_errors()
