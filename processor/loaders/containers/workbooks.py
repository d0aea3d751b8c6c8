"""Reads spreadsheet files as sheets of cells."""

import inspect
import io
import zipfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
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
from processor.loaders.containers.plain_sheet import PlainSheet, UnusualSheet
from processor.loaders.containers.sources import Source
from processor.loaders.containers.workbook_scan import (
    CellOverrides,
    check_compression_method,
    check_compression_ratio,
    read_chunks,
    scan_ods,
    scan_xlsx_sheet,
    xlsx_sheet_paths,
)
from processor.model.locations import Location
from processor.model.problems import Refusal, refusal

_PREFETCH_THREADS = 3
# We do not use merged ranges. From 0.12 calamine wants to be told so, and before that it cannot be.
SHEET_OPTIONS = (
    {"load_merged_cells": False}
    if "load_merged_cells" in inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters
    else {}
)


class WorkbookFormat(Enum):
    XLSX = auto()
    XLS = auto()
    ODS = auto()


class Workbook:
    """An open spreadsheet file.

    Sheets are read one at a time, so that a report's long sheets for people to read cost nothing
    next month. Only an XLS file is read all at once.
    """

    def __init__(self, source: Source, workbook_format: WorkbookFormat) -> None:
        self.source = source
        self.sheet_names: list[str] = []
        self.hidden_sheets: set[str] = set()
        self._xls_rows_by_sheet: dict[str, list[list[Any]]] = {}
        self._xlsx_path_by_sheet: dict[str, str] = {}
        self._overrides_by_sheet: dict[str, CellOverrides] = {}
        self._prefetched_sheets: dict[str, Future[CalamineSheet]] = {}
        check_limit("workbook_megabytes", source.megabytes, source.location)
        data = source.read()
        self._data = data
        with self._refuse_on_library_error():
            if workbook_format is WorkbookFormat.XLS:
                self._read_xls(data)
            else:
                self._open_zipped_workbook(data, workbook_format)

    def read_sheet(self, name: str) -> Sheet:
        if name in self._xls_rows_by_sheet:
            return Sheet(self.source, name, self._xls_rows_by_sheet[name])
        with self._refuse_on_library_error():
            if name in self._prefetched_sheets:
                calamine_sheet = self._prefetched_sheets.pop(name).result()
            else:
                calamine_sheet = self._load_sheet(name, self._calamine_workbook)
            rows: list[list[Any]] = calamine_sheet.to_python(skip_empty_area=False)
        for (row, column), override in self._overrides_by_sheet.get(name, {}).items():
            # Calamine may have left the cell out, since it took it for a blank.
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = override
        return Sheet(self.source, name, rows)

    def open_plain_sheet(self, name: str) -> PlainSheet | None:
        """Returns a sheet for quick reading, or None if it does not begin as ours do."""
        if name in self._xlsx_path_by_sheet:
            with suppress(UnusualSheet):
                return PlainSheet(self._read_xml(name))
        return None

    def _read_xml(self, name: str) -> Iterator[bytes]:
        location = Location(self.source.name, name)
        part = self._xlsx_path_by_sheet[name]
        try:
            yield from read_chunks(self._archive, part, location)
        except Exception as error:
            # The careful reading will meet the fault again, and word it.
            raise UnusualSheet from error

    @contextmanager
    def prefetch_sheets(self, names: list[str]) -> Iterator[None]:
        """Loads these sheets on other threads, while the caller gets on with something else.

        Calamine releases the interpreter as it works. docs/speed.md says what this saves.
        """

        def load_apart(name: str) -> CalamineSheet:
            # Threads cannot share one of calamine's workbooks.
            return self._load_sheet(name, CalamineWorkbook.from_filelike(io.BytesIO(self._data)))

        threads = ThreadPoolExecutor(_PREFETCH_THREADS)
        for name in names:
            if name not in self._xls_rows_by_sheet:
                self._prefetched_sheets[name] = threads.submit(load_apart, name)
        try:
            yield
        finally:
            threads.shutdown(cancel_futures=True)
            self._prefetched_sheets.clear()

    @contextmanager
    def _refuse_on_library_error(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, MemoryError, KeyboardInterrupt, SystemExit):
            raise
        except PasswordError as error:
            raise refusal("password", self.source.location) from error
        except BaseException as error:
            # The libraries raise all sorts of errors on a broken file, and a panic in calamine is
            # not even an Exception.
            code = "password" if "encrypted" in str(error) else "damaged-file"
            raise refusal(code, self.source.location) from error

    def _open_zipped_workbook(self, data: bytes, workbook_format: WorkbookFormat) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        check_compression_ratio(self._archive.infolist(), self.source.location)
        check_compression_method(self._archive.infolist(), self.source)
        if workbook_format is WorkbookFormat.ODS:
            self._overrides_by_sheet = scan_ods(self._archive, self.source.name)
        else:
            self._xlsx_path_by_sheet = xlsx_sheet_paths(self._archive, self.source.location)
        # Given an open file, calamine goes by the content and not the extension.
        self._calamine_workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in self._calamine_workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                self.sheet_names.append(sheet.name)
                if sheet.visible != SheetVisibleEnum.Visible:
                    self.hidden_sheets.add(sheet.name)

    def _load_sheet(self, name: str, calamine_workbook: CalamineWorkbook) -> CalamineSheet:
        if self._xlsx_path_by_sheet:
            part = self._xlsx_path_by_sheet[name]
            overrides = scan_xlsx_sheet(self._archive, part, self.source.name, name)
            self._overrides_by_sheet[name] = overrides
        return calamine_workbook.get_sheet_by_name(name, **SHEET_OPTIONS)

    def _read_xls(self, data: bytes) -> None:
        """Reads every sheet with xlrd.

        Unlike calamine, xlrd shows error cells, and cannot abort the process on a broken file.
        """
        import xlrd

        self._refuse_other_office_files(data)
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)

        def cell_value(cell: Any) -> Any:
            if cell.ctype == xlrd.XL_CELL_DATE:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
            if cell.ctype == xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code.get(cell.value, "#N/A")
            return cell.value

        for sheet in book.sheets():
            check_limit("cells", sheet.nrows * sheet.ncols, Location(self.source.name, sheet.name))
            rows = [[cell_value(cell) for cell in cells] for cells in sheet.get_rows()]
            self._xls_rows_by_sheet[sheet.name] = rows
        self.sheet_names = list(self._xls_rows_by_sheet)
        self.hidden_sheets = {sheet.name for sheet in book.sheets() if sheet.visibility}

    def _refuse_other_office_files(self, data: bytes) -> None:
        """Refuses files that start as an XLS file does. The names of their streams tell them."""

        def has_stream(name: str) -> bool:
            return name.encode("utf-16-le") in data

        if has_stream("EncryptedPackage") or has_stream("EncryptionInfo"):
            raise refusal("password", self.source.location)
        if has_stream("WordDocument"):
            raise self.source.unusable_error("document")
        if has_stream("__substg1.0_"):
            raise self.source.unusable_error("outlook")
