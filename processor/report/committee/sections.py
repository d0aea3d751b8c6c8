"""Makes a section out of a table that may be too long to print."""

from collections.abc import Sequence

from processor.model.committee.document import Listing, Section
from processor.model.phrase import Phrase, phrase
from processor.model.report.fields import ReportColumn, ReportTable
from processor.resources import setting


def short_section(
    table: ReportTable,
    columns: Sequence[ReportColumn],
    lead: Phrase,
    heading: Phrase | None = None,
    row_count: int | None = None,
) -> Section:
    """Returns a section with the table's first rows, which says where the others are."""
    sheet = phrase(f"committee_sheet.{table.file_stem}")
    heading = heading or sheet
    if not len(table):
        return Section(heading, [lead, phrase("committee.nobody")])
    shown = table.rows(slice(row_count or setting("committee", "rows_shown")))
    sentences = [lead]
    if len(shown) < len(table):
        details = {"shown": len(shown), "count": len(table), "sheet": sheet}
        sentences.append(phrase("committee.first_rows", **details))
    return Section(heading, sentences, listing=Listing(shown, columns))
