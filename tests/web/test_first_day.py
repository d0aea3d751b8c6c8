"""The first day in a browser: from a zip of old files to a website."""

from pathlib import Path

from tests.importing.history import DECEMBER_CUP, MONTHS, game_rows, init_club, save_games
from tests.support import layouts, pages, slow
from tests.support.running import read_csv
from tests.web.conftest import running_app
from tests.web.officer import Officer


def write_old_files():
    """Writes events without IDs or types. The last has a slip in one name."""
    files = {}
    for number, (event,) in enumerate(filter(None, MONTHS)):
        rows = [[row[0], *row[2:6], row[7], *row[9:]] for row in game_rows(event)]
        if number == 2:
            rows = [[str(cell).replace("Karadaş", "Karadaaş") for cell in row] for row in rows]
        files[f"{number}/games.csv"] = layouts.save_file(Path("x.csv"), rows).read_bytes()
    Path("old.zip").write_bytes(pages.make_zip(files))


@slow.browser_details
def test_from_a_zip_to_a_website(page):
    write_old_files()
    officer = Officer(page, "tr")
    with running_app() as address:
        officer.open_app(address)
        officer.click("create")
        page.get_by_label(officer.words("federation_name"), exact=True).fill("Moda")
        page.get_by_label(officer.words("rules_club")).check()
        officer.click("create")
        officer.check_layout("first-day")
        officer.click("import.title")
        page.set_input_files("input[name=files]", "old.zip")
        page.get_by_label(officer.words("import.tick_all")).check()
        officer.check_layout("import")
        officer.click("import.set_type")
        officer.sees("saved")
        officer.click("import.place")
        officer.sees("import.questions_left", count=1)
        officer.check_layout("import-questions")
        officer.click("button.is")
        officer.click("import.make")
        page.wait_for_url("**/website*")

    (list_path,) = Path("home").rglob("public/ratings-2026-04.csv")
    rows = read_csv(list_path)
    assert {row["type"] for row in rows} == {"standard"}
    assert len(rows) == 7
    assert (list_path.parent / "site" / "index.html").exists()


@slow.large_input
def test_a_folder_of_a_thousand_files_arrives_whole(page):
    init_club()
    pages.write_files({f"Şubat/{number}.pdf": b"%PDF" for number in range(1000)})
    save_games("in/Şubat/cup.csv", DECEMBER_CUP)
    officer = Officer(page, "en")
    with running_app("club") as address:
        page.goto(address)
        officer.click("import.title")
        page.set_input_files("input[name=folder]", "in")
        officer.sees("import.unused", count=1000)
        assert page.locator(".events tbody .path").all_inner_texts() == ["Şubat/cup.csv"]
