"""Writes a list under Swiss-Manager's national headers, for arbiters to pair with."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from processor.model.arrays import Array, map_distinct
from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable, blank_zeros
from processor.model.report.public import is_stand_in
from processor.model.report.tables import ListTable
from processor.resources import load_config
from processor.text.language import Language
from processor.writers.workbook.xlsx import WorkbookWriter


class _NationalList(ReportTable):
    """One sheet. A program reads it, so it is the same in every language."""

    id: ReportColumn = ReportColumn(ColumnKind.ID, heading="ID_No")
    name: ReportColumn = ReportColumn(ColumnKind.TEXT, heading="Name")
    sex: ReportColumn = ReportColumn(ColumnKind.TEXT, heading="Sex")
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT, heading="Fed")
    club: ReportColumn = ReportColumn(ColumnKind.TEXT, heading="ClubName")
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="Birthday")
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="Rtg_Nat")
    fide_id: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="Fide_No")
    fide_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="Rtg_Int")
    title: ReportColumn = ReportColumn(ColumnKind.TEXT, heading="Title")


def write_swiss_manager_list(
    rating_list: ListTable,
    uses_national_ratings: bool,
    say: Language,
    path: Path,
    fide_ids_by_id: Mapping[str, str] | None = None,
) -> None:
    """Writes a sheet for each type that has players.

    Unless the rules read national ratings from arbiters' files, our ratings and IDs go in FIDE's
    columns too, since those are read next month. `fide_ids_by_id` has the players whose FIDE ID is
    known to be another, or a blank.
    """
    # A stand-in would come back as an ID that is not the player's, and so speak against them.
    ids = np.where(map_distinct(rating_list.id, is_stand_in, bool), "", rating_list.id)
    players = _NationalList(
        id=ids,
        name=rating_list.name,
        sex=rating_list.sex,
        federation=rating_list.federation,
        club=rating_list.club,
        birth_year=rating_list.birth_year,
        rating=rating_list.rating,
        fide_id=blank_zeros(_fide_numbers(ids, uses_national_ratings, fide_ids_by_id or {})),
        fide_rating=np.nan if uses_national_ratings else rating_list.rating,
        title=rating_list.title,
    )
    book = WorkbookWriter(say, title="", is_for_a_program=True)
    rating_types = sorted(set(rating_list.type), key=RATING_TYPES.index)
    for rating_type in rating_types or [STANDARD]:
        book.add_table(rating_type.title(), players.rows(rating_list.type == rating_type))
    book.save(path)


def _fide_numbers(
    ids: Array, uses_national_ratings: bool, fide_ids_by_id: Mapping[str, str]
) -> Array:
    """Returns each row's FIDE ID, or 0. A club's own number would be a stranger's at FIDE."""
    fide_id_pattern = re.compile(load_config("settings.toml")["swiss_manager"]["fide_id"])

    def fide_number(player_id: str) -> int:
        fide_id = fide_ids_by_id.get(player_id, "" if uses_national_ratings else player_id)
        return int(fide_id) if fide_id_pattern.fullmatch(fide_id) else 0

    return map_distinct(ids, fide_number, int)
