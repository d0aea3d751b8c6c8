"""These tests check what goes into public/, and what must never go there."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file

OPENING_LIST = """id,name,rating,k,birth_year,sex,club,region,total_games,peak,national_id,Telefon
    1,"Kaya, Eren",2295,20,1987,M,Martı SK,Ankara,50,2295,10000000146,5550001122
    2,"Demir, Ali",2295,20,1963,M,Kule SK,İzmir,50,2295,10000000214,5550003344
    7654321,"Gizlioğlu, Saklıhan",1800,40,2013,F,Martı SK,Ankara,50,1800,10000000382,5550005566
    4,"=Şen, <b>Umut</b>",1800,40,2011,M,,,50,1800,,"""
JANUARY_GAMES = """event,date,round,white_id,black_id,result
    Lale Kupası,2025-12-06,1,1,2,1-0
    Lale Kupası,2025-12-06,1,7654321,4,1-0
    Lale Kupası,2025-12-06,2,4,2,0-1"""
JANUARY_DECISIONS = """decision,id,round,event,reason
    leave out game,4,2,Lale Kupası,telefonla hile"""
UNNAMED_EVENT = """date,white_id,black_id,result
    2026-01-10,4,7654321,1/2-1/2"""
EVENT_NAMED_AFTER_A_PLAYER = """event,date,white_id,black_id,result
    Saklıhan Gizlioğlu Günü,2026-01-20,1,7654321,1-0"""

NATIONAL_IDS = ["10000000146", "10000000214", "10000000382"]
# The rest are a phone number, its column's header, a decision's reason and two files' names.
PRIVATE_TEXTS = [*NATIONAL_IDS, "5550001122", "Telefon", "telefonla", "hakemden", "uyeler"]
HIDDEN_PLAYER_TEXTS = ["Gizlioğlu", "Gizlioglu", "Saklıhan", "Saklihan", "7654321"]
BIRTH_YEARS = ["1987", "1963", "2013", "2011"]


@pytest.fixture(autouse=True)
def _init_club():
    write_file("uyeler.csv", OPENING_LIST)
    options = ["--type", "standard", "--name", "Moda Satranç", "--list", "2025-12=uyeler.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/hakemden-1.csv", JANUARY_GAMES)
    write_file("club/2026-01/decisions.csv", JANUARY_DECISIONS)
    write_file("club/2026-02/hakemden-2.csv", UNNAMED_EVENT)
    write_file("club/2026-02/hakemden-3.csv", EVENT_NAMED_AFTER_A_PLAYER)


def filled_cells(path, sheet_name=None):
    """Returns the rows of a sheet, by default the first, without their empty cells."""
    workbook = openpyxl.load_workbook(path)
    sheet = workbook[sheet_name] if sheet_name else workbook.worksheets[0]
    return [[cell for cell in row if cell is not None] for row in sheet.values]


def test_nothing_private_goes_out():
    publish()
    assert find_leaks(PRIVATE_TEXTS + BIRTH_YEARS) == []
    # The search does find what is there.
    assert find_leaks(["10000000146", "telefonla", "hakemden", "1987"], "club/reports") != []
    assert find_leaks(["Gizlioğlu", "U14", "Lale Kupası"]) == ["Gizlioğlu", "Lale Kupası", "U14"]


@pytest.mark.parametrize(
    ("public_birth", "expected_texts"),
    slow.after_the_first([("year", ["1987", "2013", "U14"]), ("none", [])]),
)
def test_a_setting_says_how_much_of_a_birth_is_public(public_birth, expected_texts):
    publish()
    change_setting("public_birth", public_birth)
    publish()
    assert find_leaks(["1987", "2013", "U14"]) == expected_texts
    text_list = Path("club/public/ratings-2026-02.txt").read_text(encoding="utf-8")
    assert ("2013" in text_list) == (public_birth == "year")


@slow.many_months
def test_a_hidden_player_goes_from_every_month_and_their_games_still_count():
    publish()
    corrected_games = JANUARY_GAMES.replace("7654321,4,1-0", "7654321,4,0-1")
    write_file("club/2026-01/hakemden-1.csv", corrected_games)
    publish("--replace")
    write_file("club/Players.CSV", "id,hidden\n7654321,yes")
    assert "[event-names-hidden]" in run_cli("publish", "club").stderr
    assert find_leaks(HIDDEN_PLAYER_TEXTS + PRIVATE_TEXTS) == []
    ratings = {row["id"]: row["rating"] for row in read_csv("club/public/ratings-2026-01.csv")}
    assert ratings == {"1": "2305", "2": "2285", "4": "1820"}


def test_ids_that_are_national_ids_do_not_go_out():
    shutil.rmtree("club")
    opening_list = """National ID,name,rating,k
        10000000146,Kaya Eren,1800,20
        10000000214,Demir Ali,1800,20"""
    write_file("tc.csv", opening_list)
    assert run_cli("init", "club", "--type", "standard", "--list", "2025-12=tc.csv").exit_code == 0
    write_file("club/2026-01/games.csv", "event,white,black,result\nKupa,Kaya Eren,Demir Ali,1-0")
    publish()
    assert find_leaks([*PRIVATE_TEXTS, "Kaya"]) == ["Kaya"]


def test_the_workbook_has_a_cover_and_no_empty_columns():
    Image.new("RGB", (300, 200), "navy").save("club/logo.png")
    change_setting("logo", "logo.png")
    publish()
    path = "club/public/ratings-2026-01.xlsx"
    workbook = openpyxl.load_workbook(path)
    expected_sheets = ["Title page", "Standard list", "Top standard", "Changes", "Events"]
    assert workbook.sheetnames == expected_sheets
    assert filled_cells(path)[1:3] == [["Moda Satranç"], ["Rating list, January 2026"]]
    assert any(name.endswith(".png") for name in zipfile.ZipFile(path).namelist())
    for sheet in workbook.worksheets[1:]:
        for column in sheet.columns:
            assert any(cell.value is not None for cell in column[1:]), sheet.title
        # Each cell is a string, a number or a date, and so none is a formula.
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n", "d"}
    top_list_groups = {str(row[0]).split(": ")[-1] for row in filled_cells(path, "Top standard")}
    assert {"Martı SK", "Kule SK"} <= top_list_groups
    assert "not for publication" in str(filled_cells("club/reports/ratings-2026-01.xlsx")).lower()


def test_a_correction_is_marked_and_has_a_notice():
    publish()
    list_before = Path("club/public/ratings-2026-01.csv").read_bytes()
    write_file("club/2026-01/hakemden-1.csv", JANUARY_GAMES.replace("1,1,2,1-0", "1,1,2,0-1"))
    assert run_cli("publish", "club").exit_code == 1
    assert Path("club/public/ratings-2026-01.csv").read_bytes() == list_before
    publish("--replace")
    _header, *rows = filled_cells("club/public/corrections-1.xlsx", "Corrections")
    assert [[month, *cells] for month, _rating_type, *cells in rows] == [
        ["2026-01", "1", "Kaya, Eren", 2305, 2285, -20, "Lale Kupası"],
        ["2026-01", "2", "Demir, Ali", 2285, 2305, 20, "Lale Kupası"],
        ["2026-02", "1", "Kaya, Eren", 2307, 2287, -20, "Lale Kupası"],
        ["2026-02", "2", "Demir, Ali", 2285, 2305, 20, "Lale Kupası"],
    ]
    assert "Revised" in str(filled_cells("club/public/ratings-2026-01.xlsx"))
    assert '"revised":true' in Path("club/public/site/data/about.js").read_text(encoding="utf-8")


def read_news(month):
    return Path(f"club/public/site/data/{month}/news.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("has_custom_rules", slow.after_the_first([False, True]))
def test_titles_are_pointed_out_under_fides_rules_only(has_custom_rules):
    if has_custom_rules:
        fide_rules = (REPO_ROOT / "config" / "rules.toml").read_text(encoding="utf-8")
        custom_rules = fide_rules.replace("{ k = 20 }", "{ k = 21 }")
        Path("club/rules.toml").write_text(custom_rules, encoding="utf-8")
    publish()
    title_news = '"titles":[["Kaya, Eren","FM","2305","1"]]'
    assert (title_news in read_news("2026-01")) == (not has_custom_rules)
    assert title_news not in read_news("2026-02")


def test_rate_writes_the_public_files_too():
    options = ["--list", "2025-12=uyeler.csv", "--type", "standard", "-o", "report.xlsx"]
    result = run_cli("rate", "club/2026-01/hakemden-1.csv", *options, "--public", "out")
    assert result.exit_code == 0
    names = [f"ratings-2026-01.{suffix}" for suffix in ("csv", "txt", "xlsx")]
    names.append("swiss-manager-2026-01.xlsx")
    assert sorted(path.name for path in Path("out").iterdir()) == names
    assert find_leaks([*PRIVATE_TEXTS, *BIRTH_YEARS, "2305"], "out") == ["2305"]


def read_site_scripts():
    return {path: path.read_bytes() for path in Path("club/public/site").rglob("*.js")}


@slow.many_months
def test_public_files_that_were_lost_are_made_again():
    publish()
    scripts_before = read_site_scripts()
    shutil.rmtree("club/public/site/data/2026-01")
    publish()
    assert read_site_scripts() == scripts_before
