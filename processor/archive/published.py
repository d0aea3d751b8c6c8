"""A published list, read back from its report."""

from dataclasses import replace

from processor.archive.carry_tables import CarriedPlayers
from processor.archive.corrections import list_sheet
from processor.archive.stored import Stored
from processor.model.arrays import positions
from processor.model.codes import TYPES
from processor.model.report.tables import ListTable


def published_list(stored: Stored) -> ListTable:
    """From a workbook. It lacks only the columns that may be guesses."""
    people, parts = stored.table(CarriedPlayers), []
    for kind in [kind for kind in TYPES if stored.sheets(list_sheet(kind))]:
        shown = stored.in_codes(stored.table(ListTable, ListTable.on_sheet(), stored.sheets(list_sheet(kind))))
        rows = positions(people.id, shown.id)
        parts.append(
            replace(shown, type=kind, period=str(stored.period), club=people.club[rows], region=people.region[rows])
        )
    return ListTable.stacked(parts)
