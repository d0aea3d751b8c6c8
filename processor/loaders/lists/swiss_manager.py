"""What is particular to a national list in Swiss-Manager's layout."""

from dataclasses import replace

import numpy as np

from processor.loaders.tables.section import Section
from processor.model.inputs import Players
from processor.text.vocabulary import Vocabulary


def is_national_list(section: Section, vocabulary: Vocabulary) -> bool:
    headers = (text for _, text in section.sheet.filled_cells(section.header_row))
    return any(vocabulary.has_meaning(header, "swiss_manager_ratings") for header in headers)


def rename_fields(section: Section, vocabulary: Vocabulary) -> None:
    """Here `ID_No` is the national ID, which may be an identity number, and `Type` an age group."""
    fields = section.fields
    if "id" in fields and "national_id" not in fields:
        fields[fields.index("id")] = "national_id"
    type_column = section.find_column("type")
    if type_column is None:
        return
    if not any(map(vocabulary.find_rating_type, section.sample_cells(type_column))):
        fields[type_column] = ""


def fill_in_ids(players: Players) -> Players:
    """Gives the players without a FIDE ID their national one, which the public files replace."""
    return replace(players, id=np.where(players.id == "", players.national_id, players.id))
