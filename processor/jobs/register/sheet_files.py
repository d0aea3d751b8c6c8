"""Writes the register as a workbook, and reads any table of people, such as a list of members."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from processor.archive.federation.register import field_for_header
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import reader_context_for
from processor.jobs.register.editing import FORM_FIELDS, form_values
from processor.jobs.register.people import KnownPerson
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet, cell_text, check_limit
from processor.loaders.context import ReaderContext, report_file_errors
from processor.model.codes import RATING_TYPES
from processor.model.federation import MEMBER, NOT_MEMBER
from processor.model.options import Upload
from processor.model.problems import Problem, Refusal, refusal
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.resources import setting
from processor.text.language import Language
from processor.text.names.folding import folded_words
from processor.text.vocabulary import Vocabulary

_NAME_PARTS = ("last_name", "first_name")
_READ_FIELDS = ("id", *FORM_FIELDS, *_NAME_PARTS)
# A club's own list has more headers for these than a rating list has.
_ROLL_FIELDS = ("id", "name", "national_id", "aliases", *_NAME_PARTS)


class _PeopleTable(ReportTable):
    """The register as it is sent out. The last columns are only to be looked at."""

    file_stem = "people"
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    member: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    sex: ReportColumn = ReportColumn(language_section="sex")
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)
    region: ReportColumn = ReportColumn(ColumnKind.TEXT)
    fide_id: ReportColumn = ReportColumn(ColumnKind.ID)
    national_id: ReportColumn = ReportColumn(ColumnKind.ID)
    aliases: ReportColumn = ReportColumn(ColumnKind.TEXT)
    hidden: ReportColumn = ReportColumn(ColumnKind.TEXT)
    kind: ReportColumn = ReportColumn(language_section="person_kind")
    standard: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    rapid: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    blitz: ReportColumn = ReportColumn(ColumnKind.WHOLE)


def people_workbook(federation: Federation, people: Sequence[KnownPerson], say: Language) -> bytes:
    """Returns a workbook of these people, which can be edited and brought in again."""
    # This is imported here because openpyxl is slow to import.
    from processor.writers.workbook.xlsx import WorkbookWriter

    words = {MEMBER: say("common.yes"), NOT_MEMBER: say("common.no"), "": ""}
    rows = []
    for person in people:
        cells: dict[str, Any] = form_values(federation, person.details)
        cells |= {rating_type: person.ratings.get(rating_type) for rating_type in RATING_TYPES}
        cells |= {field: words[cells[field]] for field in ("member", "hidden")}
        cells["id"] = person.details.id
        cells["birth_year"] = person.details.birth_year or None
        cells["kind"] = person.kinds[0].value
        rows.append({column: cells[column.name] for column in _PeopleTable.report_columns()})
    book = WorkbookWriter(say, federation.settings.name)
    book.add_table(say("people.sheet"), _PeopleTable.from_rows(rows))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "people.xlsx")
        book.save(path)
        return path.read_bytes()


@dataclass(frozen=True)
class SheetRow:
    number: int  # This is as a spreadsheet shows it.
    cells: dict[str, Any]  # These are the filled cells, by field. The name is in one piece.


@dataclass(frozen=True)
class PeopleSheet:
    rows: list[SheetRow]
    has_member_column: bool
    unused_headers: list[str]
    unused_sheets: list[str]
    warnings: list[Problem]


def read_people_sheet(federation: Federation, upload: Upload) -> PeopleSheet:
    """Reads the first table that has a column of names or IDs. Raises Refusal if there is none."""
    context = reader_context_for(federation.reading_options)
    source = make_source(upload, context)
    with report_file_errors(source, context):
        document = Document(source, context)
        is_table = document.file_format in (FileFormat.WORKBOOK, FileFormat.TEXT)
        sheets = document.read_sheets() if is_table else []
        for sheet in sheets:
            if header := _find_header(sheet, context.vocabulary):
                check_limit("register_rows", len(sheet.rows), source.location)
                context.problems.stop_on_errors()
                others = [other.name for other in sheets if other is not sheet and other.rows]
                return _read_table(sheet, *header, others, context)
        raise refusal("no-people", source.location)
    raise Refusal(*context.problems)


def _field_of(cell: Any, vocabulary: Vocabulary) -> str:
    for field in _ROLL_FIELDS:
        if vocabulary.has_meaning(cell_text(cell), f"roll_{field}"):
            return field
    field = field_for_header(cell, vocabulary)
    return field if field in _READ_FIELDS else ""


def _find_header(sheet: Sheet, vocabulary: Vocabulary) -> tuple[int, dict[str, int]] | None:
    """Returns the header's row, and the first column of each field.

    A title may have a header's word in it, so the row that names the most fields is taken.
    """
    candidates = []
    for row, cells in enumerate(sheet.rows[: setting("limits", "register_header_rows")]):
        fields = [_field_of(cell, vocabulary) for cell in cells]
        columns = {field: fields.index(field) for field in fields if field}
        if not columns.keys().isdisjoint(("id", "name", "last_name", "fide_id")):
            candidates.append((row, columns))
    return max(candidates, key=lambda candidate: len(candidate[1]), default=None)


def _read_table(
    sheet: Sheet,
    header_row: int,
    columns: dict[str, int],
    other_sheets: list[str],
    context: ReaderContext,
) -> PeopleSheet:
    header_cells = sheet.rows[header_row]
    rows = []
    for row in range(header_row + 1, len(sheet.rows)):
        if not sheet.filled_cells(row) or sheet.rows[row] == header_cells:
            continue
        cells = {
            field: _on_one_line(sheet.cell(row, column))
            for field, column in columns.items()
            if sheet.text(row, column)
        }
        if name := _join_name(cells, columns):
            cells["name"] = name
        rows.append(SheetRow(row + 1, cells))
    unused_headers = [
        text for column, text in sheet.filled_cells(header_row) if column not in columns.values()
    ]
    return PeopleSheet(
        rows, "member" in columns, unused_headers, other_sheets, context.problems.items
    )


def _on_one_line(cell: Any) -> Any:
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def _join_name(cells: dict[str, Any], columns: dict[str, int]) -> str:
    """Takes the parts of the name out of the cells, and returns it as "Kaya, Eren"."""
    name, surname, given_name = (
        cell_text(cells.pop(field, "")) for field in ("name", *_NAME_PARTS)
    )
    # Beside one part, a plain "Name" is the other part, unless it has both.
    has_both_parts = all(part in columns for part in _NAME_PARTS)
    part = surname or given_name
    if name and (has_both_parts or set(folded_words(part)) < set(folded_words(name))):
        return name if not (surname and given_name) else f"{surname}, {given_name}"
    parts = (surname or name, given_name) if "first_name" in columns else (surname, name)
    return ", ".join(filter(None, parts))
