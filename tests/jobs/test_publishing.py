"""What goes into public/, and what must never."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file

LIST = """id,name,rating,k,birth_year,sex,club,region,total_games,peak,national_id,Telefon
    1,"Kaya, Eren",2295,20,1987,M,Martı SK,Ankara,50,2295,10000000146,5550001122
    2,"Demir, Ali",2295,20,1963,M,Kule SK,İzmir,50,2295,10000000214,5550003344
    7654321,"Gizlioğlu, Saklıhan",1800,40,2013,F,Martı SK,Ankara,50,1800,10000000382,5550005566
    4,"=Şen, <b>Umut</b>",1800,40,2011,M,,,50,1800,,"""
GAMES = """event,date,round,white_id,black_id,result
    Lale Kupası,2025-12-06,1,1,2,1-0
    Lale Kupası,2025-12-06,1,7654321,4,1-0
    Lale Kupası,2025-12-06,2,4,2,0-1"""
PRIVATE = [
    "10000000146",
    "10000000214",
    "10000000382",
    "5550001122",
    "Telefon",
    "telefonla",
    "hakemden",
    "uyeler",
]
HIDDEN = ["Gizlioğlu", "Gizlioglu", "Saklıhan", "Saklihan", "7654321"]
BORN = ["1987", "1963", "2013", "2011"]


@pytest.fixture(autouse=True)
def club():
    options = [
        "--type",
        "standard",
        "--name",
        "Moda Satranç",
        "--list",
        f"2025-12={write_file('uyeler.csv', LIST)}",
    ]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/hakemden-1.csv", GAMES)
    write_file(
        "club/2026-01/decisions.csv",
        "decision,id,round,event,reason\nleave out game,4,2,Lale Kupası,telefonla hile",
    )
    write_file(
        "club/2026-02/hakemden-2.csv", "date,white_id,black_id,result\n2026-01-10,4,7654321,1/2-1/2"
    )
    write_file(
        "club/2026-02/hakemden-3.csv",
        "event,date,white_id,black_id,result\nSaklıhan Gizlioğlu Günü,2026-01-20,1,7654321,1-0",
    )


def publish(*options):
    done = run_cli("publish", "club", *options)
    assert done.exit_code == 0, done.output


def leaks(secrets, folder="club/public"):
    """Looks in every byte and every name, inside workbooks too."""
    contents = {}
    for path in [path for path in Path(folder).rglob("*") if path.is_file()]:
        contents[str(path)] = path.read_bytes() if path.suffix != ".xlsx" else b""
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                # Namespaces and the theme have years and long numbers of their own.
                contents |= {
                    f"{path}/{name}": book.read(name)
                    for name in book.namelist()
                    if "theme" not in name
                }
    assert len(contents) > 10
    return sorted(
        {
            secret
            for name, data in contents.items()
            for secret in secrets
            if secret.lower() in name.lower()
            or secret.lower() in data.decode("utf-8", "replace").lower()
        }
    )


def setting(line):
    key, path = line.split()[0], Path("club/federation.toml")
    lines = path.read_text(encoding="utf-8").splitlines()
    write_file(path, "\n".join([*(own for own in lines if not own.startswith(f"{key} ")), line]))


def cells(path, sheet=None):
    book = openpyxl.load_workbook(path)
    return [
        [cell for cell in row if cell is not None]
        for row in (book[sheet] if sheet else book.worksheets[0]).values
    ]


def test_nothing_private_goes_out():
    publish()
    assert leaks(PRIVATE + BORN) == []
    assert leaks(["10000000146", "telefonla", "hakemden", "1987"], "club/reports") != []
    assert leaks(["Gizlioğlu", "U14", "Lale Kupası"]) == ["Gizlioğlu", "Lale Kupası", "U14"]


@pytest.mark.parametrize(("shown", "found"), [("year", ["1987", "2013", "U14"]), ("none", [])])
def test_what_is_shown_of_a_birth(shown, found):
    publish()
    setting(f'public_birth = "{shown}"')
    publish()
    assert leaks(["1987", "2013", "U14"]) == found
    assert ("2013" in Path("club/public/ratings-2026-02.txt").read_text(encoding="utf-8")) == (
        shown == "year"
    )


def test_a_hidden_player_goes_from_every_month_and_their_games_still_count():
    publish()
    write_file("club/2026-01/hakemden-1.csv", GAMES.replace("7654321,4,1-0", "7654321,4,0-1"))
    publish("--replace")
    write_file("club/Players.CSV", "id,hidden\n7654321,yes")
    publish()
    assert leaks(HIDDEN + PRIVATE) == []
    assert {own["id"]: own["rating"] for own in read_csv("club/public/ratings-2026-01.csv")} == {
        "1": "2305",
        "2": "2285",
        "4": "1820",
    }


def test_ids_that_are_national_ids_do_not_go_out():
    shutil.rmtree("club")
    listed = write_file(
        "tc.csv",
        "National ID,name,rating,k\n10000000146,Kaya Eren,1800,20\n10000000214,Demir Ali,1800,20",
    )
    assert (
        run_cli("init", "club", "--type", "standard", "--list", f"2025-12={listed}").exit_code == 0
    )
    write_file("club/2026-01/games.csv", "event,white,black,result\nKupa,Kaya Eren,Demir Ali,1-0")
    publish()
    assert leaks([*PRIVATE, "Kaya"]) == ["Kaya"]


def test_the_workbook_has_a_cover_and_no_empty_columns():
    Image.new("RGB", (300, 200), "navy").save("club/logo.png")
    setting('logo = "logo.png"')
    publish()
    book = openpyxl.load_workbook(path := "club/public/ratings-2026-01.xlsx")
    assert book.sheetnames == ["Title page", "Standard list", "Top standard", "Changes", "Events"]
    assert cells(path)[1:3] == [["Moda Satranç"], ["Rating list, January 2026"]]
    assert any(name.endswith(".png") for name in zipfile.ZipFile(path).namelist())
    for sheet in book.worksheets[1:]:
        assert all(
            any(cell.value is not None for cell in column[1:]) for column in sheet.columns
        ), sheet.title
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n", "d"}
    assert {"Martı SK", "İzmir"} <= {
        str(row[0]).split(": ")[-1] for row in cells(path, "Top standard")
    }
    assert "not for publication" in str(cells("club/reports/ratings-2026-01.xlsx")).lower()


def test_a_correction_is_marked_and_has_a_notice():
    publish()
    before = Path("club/public/ratings-2026-01.csv").read_bytes()
    write_file("club/2026-01/hakemden-1.csv", GAMES.replace("1,1,2,1-0", "1,1,2,0-1"))
    assert run_cli("publish", "club").exit_code == 1
    assert Path("club/public/ratings-2026-01.csv").read_bytes() == before
    publish("--replace")
    assert [
        row[:1] + row[2:] for row in cells("club/public/corrections-1.xlsx", "Corrections")[1:]
    ] == [
        ["2026-01", "1", "Kaya, Eren", 2305, 2285, -20, "Lale Kupası"],
        ["2026-01", "2", "Demir, Ali", 2285, 2305, 20, "Lale Kupası"],
        ["2026-02", "1", "Kaya, Eren", 2307, 2287, -20, "Lale Kupası"],
        ["2026-02", "2", "Demir, Ali", 2285, 2305, 20, "Lale Kupası"],
    ]
    assert "Revised" in str(cells("club/public/ratings-2026-01.xlsx"))
    assert '"revised":true' in Path("club/public/site/data/about.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("has_own_rules", [False, True])
def test_titles_are_pointed_out_under_fide_s_rules_only(has_own_rules):
    if has_own_rules:
        rules = (REPO_ROOT / "config" / "rules.toml").read_text(encoding="utf-8")
        Path("club/rules.toml").write_text(
            rules.replace("ordinary = 20", "ordinary = 21"), encoding="utf-8"
        )
    publish()
    news = [
        Path(f"club/public/site/data/2026-0{month}/news.js").read_text(encoding="utf-8")
        for month in (1, 2)
    ]
    assert ['"titles":[["Kaya, Eren","FM","2305","1"]]' in own for own in news] == [
        not has_own_rules,
        False,
    ]


def test_rate_writes_the_public_files_too():
    options = ["--list", "2025-12=uyeler.csv", "--type", "standard", "-o", "report.xlsx"]
    assert (
        run_cli("rate", "club/2026-01/hakemden-1.csv", *options, "--public", "out").exit_code == 0
    )
    assert sorted(path.suffix for path in Path("out").iterdir()) == [".csv", ".txt", ".xlsx"]
    assert leaks([*PRIVATE, *BORN, "2305"], "out") == ["2305"]


def test_public_is_made_again_when_it_is_lost():
    publish()
    before = {path: path.read_bytes() for path in Path("club/public/site").rglob("*.js")}
    shutil.rmtree("club/public/site/data/2026-01")
    publish()
    assert {path: path.read_bytes() for path in Path("club/public/site").rglob("*.js")} == before
