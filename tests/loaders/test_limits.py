"""Files that are broken, or far beyond real use, are refused without being loaded."""

import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.support import club, layouts
from tests.support.layouts import save_file
from tests.support.running import error_codes, rate, rating_errors, write_file

SHEET_MEMBER = "xl/worksheets/sheet1.xml"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def save_valid_workbook(name="event.xlsx"):
    return save_file(Path(name), layouts.chess_results(club.swiss_event(), club.PLAYERS))


def save_edited_workbook(edit, member=SHEET_MEMBER, name="event.xlsx"):
    """Saves a workbook in which one member of the zip has been passed through `edit`."""
    with zipfile.ZipFile(save_valid_workbook(name)) as archive:
        content_by_member = {path: archive.read(path) for path in archive.namelist()}
    content_by_member[member] = edit(content_by_member[member])
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in content_by_member.items():
            archive.writestr(path, content)
    return Path(name)


@pytest.mark.parametrize("cell", ["A1048576", "CQ1048576", "XFD3"])
def test_a_stray_cell_far_from_the_table_is_named(cell):
    workbook = openpyxl.load_workbook(save_valid_workbook())
    workbook.active[cell] = "x"
    workbook.save("event.xlsx")
    errors = rating_errors("event.xlsx")
    assert errors[["code", "place"]].to_numpy().tolist() == [["stray-cell", f"Sheet1!{cell}"]]


def test_a_stray_cell_in_ods_is_refused():
    def add_stray_cell(xml):
        distant_row = (
            b'<table:table-row table:number-rows-repeated="1000000">'
            b"<table:table-cell/></table:table-row>"
            b'<table:table-row><table:table-cell office:value-type="float" office:value="1"/>'
            b"</table:table-row>"
        )
        return xml.replace(b"</table:table>", distant_row + b"</table:table>")

    path = save_edited_workbook(add_stray_cell, member="content.xml", name="event.ods")
    assert error_codes(path) == ["stray-cell"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'ref="A1:J15"', b'ref="A1:B2"'),
        (b'ref="A1:J15"', b'ref="A1:XFD1048576"'),
        (b"</sheetData>", b'<row r="1048576"><c r="CQ1048576" s="0"/></row></sheetData>'),
    ],
    ids=["size too small", "size too large", "far empty cell"],
)
def test_a_false_size_record_or_a_far_empty_cell_does_no_harm(old, new):
    path = save_edited_workbook(lambda xml: xml.replace(old, new))
    report = rate(path, club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(club.swiss_event())


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_even_if_it_hides_its_size():
    path = save_edited_workbook(lambda xml: xml + b" " * 30_000_000)
    assert error_codes(path) == ["over-limit"]

    with zipfile.ZipFile(path) as archive:
        true_size = struct.pack("<I", archive.getinfo(SHEET_MEMBER).file_size)
    false_size = struct.pack("<I", 5000)
    path.write_bytes(path.read_bytes().replace(true_size, false_size))
    assert error_codes(path) == ["damaged-file"]


def test_xml_entities_are_refused_in_a_workbook_and_in_a_list():
    declaration = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
    workbook = save_edited_workbook(lambda xml: declaration.encode() + xml)
    assert error_codes(workbook) == ["xml-entities"]
    rating_list = write_file("list.xml", f"{declaration}<playerslist>&b;</playerslist>")
    assert error_codes([], rating_list) == ["xml-entities"]


@pytest.mark.parametrize("container", ["xlsx", "xls", "ods"])
def test_a_truncated_workbook_is_a_damaged_file(container):
    path = save_valid_workbook(f"event.{container}")
    path.write_bytes(path.read_bytes()[:1500])
    assert error_codes(path) == ["damaged-file"]


def crosstable_with_rounds(count):
    round_headers = b",".join(b"%d.Rd" % number for number in range(1, count + 1))
    return b"Name," + round_headers + b"\nA" + b",-1" * count


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "no-games"),
        (bytes(range(256)) * 20, "no-games"),
        (OLE_SIGNATURE + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"white,black,result\n" + b"x" * 200_000, "over-limit"),
        (b"white,black,result" + b",x" * 2000, "over-limit"),
        (crosstable_with_rounds(299), "over-limit"),
    ],
    ids=["empty", "binary", "password", "line", "columns", "rounds"],
)
def test_an_unusable_file_is_one_error(content, code):
    Path("event.xlsx").write_bytes(content)
    assert error_codes("event.xlsx") == [code]
