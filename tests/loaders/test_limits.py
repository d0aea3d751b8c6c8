"""Files that are broken, or far beyond real use, are refused without being loaded."""

import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.support import club, layouts
from tests.support.layouts import save_file
from tests.support.running import error_codes, rate, rating_errors, write_file

SHEET = "xl/worksheets/sheet1.xml"


def sound(name="event.xlsx"):
    return save_file(Path(name), layouts.chess_results(club.swiss_event(), club.PLAYERS))


def rewritten(change, part=SHEET, name="event.xlsx"):
    with zipfile.ZipFile(sound(name)) as archive:
        parts = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in parts.items():
            archive.writestr(member, change(content) if member == part else content)
    return Path(name)


@pytest.mark.parametrize("cell", ["A1048576", "CQ1048576", "XFD3"])
def test_a_stray_cell(cell):
    book = openpyxl.load_workbook(sound())
    book.active[cell] = "x"
    book.save("event.xlsx")
    assert rating_errors("event.xlsx")[["code", "place"]].to_numpy().tolist() == [
        ["stray-cell", f"Sheet1!{cell}"]
    ]


def test_a_stray_cell_in_ods():
    far = b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    far += b'<table:table-row><table:table-cell office:value-type="float" office:value="1"/>'
    far += b"</table:table-row></table:table>"
    assert error_codes(
        rewritten(lambda xml: xml.replace(b"</table:table>", far), "content.xml", "event.ods")
    ) == ["stray-cell"]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml.replace(b'ref="A1:J15"', b'ref="A1:B2"'),
        lambda xml: xml.replace(b'ref="A1:J15"', b'ref="A1:XFD1048576"'),
        lambda xml: xml.replace(
            b"</sheetData>", b'<row r="1048576"><c r="CQ1048576" s="0"/></row></sheetData>'
        ),
    ],
)
def test_a_false_size_record_or_a_far_empty_cell_does_no_harm(change):
    assert club.ratings_by_id(
        rate(rewritten(change), club.rating_list())
    ) == club.reference_ratings(club.swiss_event())


def test_a_small_file_that_unpacks_to_a_huge_one():
    path = rewritten(lambda xml: xml + b" " * 30_000_000)
    assert error_codes(path) == ["over-limit"]
    with zipfile.ZipFile(path) as archive:
        size = struct.pack("<I", archive.getinfo(SHEET).file_size)
    path.write_bytes(path.read_bytes().replace(size, struct.pack("<I", 5000)))
    assert error_codes(path) == ["damaged-file"]


def test_xml_entities():
    declaration = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
    assert error_codes(rewritten(lambda xml: declaration.encode() + xml)) == ["xml-entities"]
    assert error_codes(
        [], write_file("list.xml", f"{declaration}<playerslist>&b;</playerslist>")
    ) == ["xml-entities"]


@pytest.mark.parametrize("container", ["xlsx", "xls", "ods"])
def test_truncated_workbooks(container):
    path = sound(f"event.{container}")
    path.write_bytes(path.read_bytes()[:1500])
    assert error_codes(path) == ["damaged-file"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "no-games"),
        (bytes(range(256)) * 20, "no-games"),
        (
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
            + bytes(600)
            + "EncryptedPackage".encode("utf-16-le"),
            "password",
        ),
        (b"white,black,result\n" + b"x" * 200_000, "over-limit"),
        (b"white,black,result" + b",x" * 2000, "over-limit"),
        (
            b"Name," + b",".join(b"%d.Rd" % n for n in range(1, 300)) + b"\nA" + b",-1" * 299,
            "over-limit",
        ),
    ],
    ids=["empty", "binary", "password", "line", "columns", "rounds"],
)
def test_other_refusals(content, code):
    Path("event.xlsx").write_bytes(content)
    assert error_codes("event.xlsx") == [code]
