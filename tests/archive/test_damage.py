"""Files of ours, or of the officer's, that are odd in ways that must not pass in silence."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

from processor.jobs.corrections.register import save_register
from processor.jobs.federation.federation import Federation
from tests.support.running import error_codes, parse_table, rate, run_cli, write_file

RATING_LIST = parse_table("id,name,rating\n1,Kaya Eren,1800\n2,Demir Ali,1700")


def test_ratings_of_a_type_that_the_report_has_no_list_for():
    rate([], RATING_LIST).write(csv="january")
    about = Path("january/carry_about.csv")
    swapped_types = {b"standard": b"rapid", b"rapid": b"standard"}
    list_type = re.compile(rb"(?<=lists\.)(standard|rapid)")
    about.write_bytes(list_type.sub(lambda match: swapped_types[match[0]], about.read_bytes()))
    assert error_codes([], "january", period=None) == ["report-damaged"]


def test_an_edit_goes_to_the_column_that_is_read():
    assert run_cli("init", "club").exit_code == 0
    write_file("club/players.csv", "id,club,hidden,hidden\n1,Martı SK,,")
    federation = Federation.at(Path("club"))
    (entry,) = federation.register_rows
    save_register(federation, [replace(entry, hidden=True)])
    assert Federation.at(Path("club")).hidden_ids == {"1"}


def test_a_workbook_that_is_packed_in_an_unusual_way_is_not_unpacked():
    RATING_LIST.to_excel("list.xlsx", index=False)
    with (
        zipfile.ZipFile("list.xlsx") as original,
        zipfile.ZipFile("repacked.xlsx", "w", zipfile.ZIP_BZIP2) as repacked,
    ):
        for name in original.namelist():
            repacked.writestr(name, original.read(name))
    assert error_codes([], "repacked.xlsx") == ["no-games"]
