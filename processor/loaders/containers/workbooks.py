"""Spreadsheet files as sheets of cells."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from processor.loaders.containers.grid import Sheet, check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.containers.workbook_scan import (
    CellOverrides,
    check_compression_ratio,
    scan_ods,
    scan_xlsx_sheet,
    xlsx_sheet_paths,
)
from processor.model.locations import Location
from processor.model.problems import Refusal, refusal


class WorkbookFormat(Enum):
    XLSX = auto()
    XLS = auto()
    ODS = auto()


class Workbook:
    """Sheets are read one at a time, so that a report's long reading sheets cost nothing next month."""

    def __init__(self, source: Source, kind: WorkbookFormat) -> None:
        self.source = source
        self.hidden_sheets: set[str] = set()
        self._sheets: dict[str, list[list[Any]]] = {}
        self._marks: dict[str, CellOverrides] = {}
        self._parts: dict[str, str] = {}
        check_limit("workbook_megabytes", source.megabytes, source.location)
        data = source.read()
        with self._damage():
            if kind is WorkbookFormat.XLS:
                self._read_xls(data)
                return
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            check_compression_ratio(self._archive.infolist(), source.location)
            if kind is WorkbookFormat.ODS:
                self._marks = scan_ods(self._archive, source.name)
            else:
                self._parts = xlsx_sheet_paths(self._archive, source.location)
            # Given an open file, calamine goes by the content and not the extension.
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [
                sheet
                for sheet in self._book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
            self.sheet_names: list[str] = [sheet.name for sheet in sheets]
            self.hidden_sheets = {
                sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible
            }

    @contextmanager
    def _damage(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, MemoryError, KeyboardInterrupt, SystemExit):
            raise
        except PasswordError as error:
            raise refusal("password", self.source.location) from error
        # The libraries raise all sorts on a broken file, and a panic in calamine is not even an Exception.
        except BaseException as error:
            raise refusal(
                "password" if "encrypted" in str(error) else "damaged-file", self.source.location
            ) from error

    def _load(self, name: str) -> CalamineSheet:
        if self._parts:
            self._marks[name] = scan_xlsx_sheet(
                self._archive, self._parts[name], self.source.name, name
            )
        return self._book.get_sheet_by_name(name)

    def read_sheet(self, name: str) -> Sheet:
        if name in self._sheets:
            return Sheet(self.source, name, self._sheets[name])
        with self._damage():
            loaded = self._load(name)
            rows: list[list[Any]] = loaded.to_python(skip_empty_area=False)
        for (row, column), mark in self._marks.get(name, {}).items():
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = mark
        return Sheet(self.source, name, rows)

    def _read_xls(self, data: bytes) -> None:
        """With xlrd, which unlike calamine shows error cells and cannot abort the process on a broken file."""
        import xlrd

        if (
            "EncryptedPackage".encode("utf-16-le") in data
            or "EncryptionInfo".encode("utf-16-le") in data
        ):
            raise refusal("password", self.source.location)
        if "WordDocument".encode("utf-16-le") in data:
            raise self.source.unusable_error("document")
        if "__substg1.0_".encode("utf-16-le") in data:
            raise self.source.unusable_error("outlook")
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)

        def value(cell: Any) -> Any:
            if cell.ctype == xlrd.XL_CELL_DATE:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
            return (
                xlrd.error_text_from_code.get(cell.value, "#N/A")
                if cell.ctype == xlrd.XL_CELL_ERROR
                else cell.value
            )

        for sheet in book.sheets():
            check_limit("cells", sheet.nrows * sheet.ncols, Location(self.source.name, sheet.name))
            self._sheets[sheet.name] = [[value(cell) for cell in row] for row in sheet.get_rows()]
        self.sheet_names = list(self._sheets)
        self.hidden_sheets = {sheet.name for sheet in book.sheets() if sheet.visibility}
