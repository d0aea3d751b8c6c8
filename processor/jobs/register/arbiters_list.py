"""Makes the arbiters' full list for Swiss-Manager. It is private, and never lies in the folder."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from processor.archive.published import read_published_list
from processor.archive.statements import read_merged_ids
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import open_report
from processor.model.arrays import NO_ROW, find_positions, mask_of_rows
from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.federation import Register
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import blank_zeros
from processor.model.report.privacy import NationalIds
from processor.model.report.tables import ListTable
from processor.report.privacy.ids import IdPolicy
from processor.resolve.identity.register import apply_register, introduces_person
from processor.rules.editions import PreferredRatingColumn
from processor.text.language import Language


def export_swiss_manager_list(federation: Federation, period: Month) -> bytes:
    """Returns a published list with everyone whom we know, and the register's details."""
    # This is imported here because openpyxl is slow to import.
    from processor.writers.workbook.swiss_manager import write_swiss_manager_list

    report = open_report(federation.folder.report_path(period), federation.options)
    carried_players = report.players
    rating_list = read_published_list(report)
    reported_players = Players.from_table(carried_players)
    register = federation.register
    new_people = _people_only_in_register(
        register, {*reported_players.id, *read_merged_ids(report)}
    )
    players = apply_register(Players.concat([reported_players, new_people]), register).players

    # Another federation's players are carried over too. They are not unrated, but unpublished.
    code = report.metadata.get("federation", "")
    if code:
        is_listed = mask_of_rows(find_positions(players.id, rating_list.id), len(players))
        players = players.rows(is_listed | np.isin(players.federation, ["", code]))

    id_policy = IdPolicy.of(reported_players, NationalIds(federation.settings.national_ids))
    rules = federation.rules_for(period.next)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "list.xlsx")
        write_swiss_manager_list(
            _with_unrated_players(rating_list, players),
            uses_national_ratings=rules.printed_rating is PreferredRatingColumn.NATIONAL,
            say=Language(federation.options.lang),
            path=path,
            fide_ids_by_id=_known_fide_ids(players, register, id_policy),
        )
        return path.read_bytes()


def _people_only_in_register(register: Register, reported_ids: set[str]) -> Players:
    return Players(
        id=[
            entry.id
            for entry in register.values()
            if introduces_person(entry) and reported_ids.isdisjoint([entry.id, *entry.other_ids])
        ]
    )


def _with_unrated_players(rating_list: ListTable, players: Players) -> ListTable:
    """Returns each type's list, followed by those of the players who are not on it."""
    everyone = ListTable(
        id=players.id,
        name=players.name,
        federation=players.federation,
        sex=players.sex,
        title=players.title,
        birth_year=blank_zeros(players.birth_year),
        club=players.club,
    )
    tables = []
    for rating_type in sorted(set(rating_list.type), key=RATING_TYPES.index) or [STANDARD]:
        listed = rating_list.rows(rating_list.type == rating_type)
        rated = everyone.rows(find_positions(players.id, listed.id))
        unrated = everyone.rows(find_positions(listed.id, players.id) == NO_ROW)
        tables.append(replace(rated, type=rating_type, rating=listed.rating))
        tables.append(replace(unrated, type=rating_type))
    return ListTable.concat(tables)


def _known_fide_ids(players: Players, register: Register, id_policy: IdPolicy) -> dict[str, str]:
    """Returns the register's FIDE IDs, and a blank for each other player whose ID is national."""
    national_ids = set(players.national_id)
    blanks = {
        player_id: "" for player_id in players.id if id_policy.is_private(player_id, national_ids)
    }
    return blanks | {entry.id: entry.fide_id for entry in register.values() if entry.fide_id}
