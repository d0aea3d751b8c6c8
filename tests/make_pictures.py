"""Takes the manual's pictures, which show the invented players in `sample_data/`.

    python -m tests.make_pictures

It needs Chromium on the PATH.
"""

import contextlib
import io
import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.running import REPO_ROOT, run_cli, write_file
from tests.web.conftest import chromium, running_app
from tests.web.officer import Officer

SAMPLES_FOLDER = REPO_ROOT / "sample_data"
PICTURES_FOLDER = REPO_ROOT / "docs" / "pictures"
WIDTH = 1150
PALETTE_SIZE = 128
MISSPELT_GAME_CSV = """event,type,start,white,white_rating,black,black_rating,result
Club evening,standard,2026-01-20,"Korkmz, Selim",1409,"Tekin, İlker",,1-0"""

UNTYPED_GAMES_CSV = """event,date,white,black,result
Spring blitz,2026-03-20,"Korkmz, Selim","Tekin, İlker",1-0"""


def take_picture(page, name, height):
    """Saves the top of the page, with few colours so that the file is small."""
    page.wait_for_load_state()
    page.mouse.move(0, 0)
    area = {"x": 0, "y": 0, "width": WIDTH, "height": height}
    screenshot = page.screenshot(full_page=True, clip=area)
    image = Image.open(io.BytesIO(screenshot)).convert("RGB").quantize(PALETTE_SIZE)
    image.save(PICTURES_FOLDER / f"{name}.png", optimize=True)


def publish_january(folder):
    list_options = []
    for path in sorted(SAMPLES_FOLDER.glob("list-*")):
        list_options += ["--list", path]
    run_cli("init", folder, "--name", "Moda Chess Club", *list_options)
    shutil.copytree(SAMPLES_FOLDER / "2026-01", folder / "2026-01")
    assert run_cli("publish", folder).exit_code == 0


def photograph_february(officer):
    page = officer.page
    february = SAMPLES_FOLDER / "2026-02"
    officer.click("work_on")
    officer.add(february / "uludag.xlsx", write_file("poster.pdf", "%PDF"))
    take_picture(page, "files", height=900)

    page.get_by_role("button", name=officer.words("remove"), exact=True).first.click()
    page.get_by_text("poster.pdf was removed").wait_for()
    page.reload()
    officer.add(*february.iterdir(), write_file("evening.csv", MISSPELT_GAME_CSV))
    officer.click("questions")
    take_picture(page, "questions", height=640)

    officer.click("button.is")
    officer.sees("no_questions")
    officer.click("review")
    officer.click("view_changes")
    take_picture(page, "review", height=900)

    officer.publish("2026-02")
    take_picture(page, "published", height=728)


def photograph_player(officer):
    page = officer.page
    officer.click("players")
    page.get_by_label(officer.words("search")).fill("korkmaz selim")
    page.get_by_role("link", name="Korkmaz, Selim").click()
    page.wait_for_selector(".statement")
    take_picture(page, "player", height=1200)


def photograph_correction(officer):
    page = officer.page
    officer.click("lists")
    page.get_by_role("link", name=officer.words("correct"), exact=True).first.click()
    file_card = page.locator(".file", has_text="trakya.trf")
    file_card.get_by_role("button", name=officer.words("remove")).click()
    officer.click("see_who_moves")
    officer.sees("confirm")
    take_picture(page, "correction", height=640)


def write_old_files():
    """Writes a zip of the samples' events, with an older copy of one and a misspelt name."""
    for name in ("2026-01/ege.trf", "2026-01/moda-yildirim.xlsx", "2026-02/uludag.xlsx"):
        write_file(Path("old", name), "").write_bytes((SAMPLES_FOLDER / name).read_bytes())
    shutil.copytree("old/2026-02", "old/kopya")
    write_file("old/evening.csv", UNTYPED_GAMES_CSV)
    return shutil.make_archive("old-events", "zip", "old")


def photograph_first_day(officer, address):
    page = officer.page
    officer.open_app(address)
    officer.click("create")
    page.get_by_label(officer.words("federation_name"), exact=True).fill("Moda Chess Club")
    page.get_by_label(officer.words("rules_club")).check()
    officer.click("create")
    officer.click("import.title")
    page.set_input_files("input[name=files]", write_old_files())
    officer.sees("import.place")
    take_picture(page, "import", height=1050)

    officer.click("import.place")
    page.wait_for_selector(".question")
    take_picture(page, "import-questions", height=700)


def photograph_register(officer):
    officer.click("players")
    officer.sees("people.add")
    take_picture(officer.page, "register", height=620)


def photograph_season(officer):
    officer.click("committee.menu")
    officer.page.wait_for_selector(".chart")
    take_picture(officer.page, "season", height=760)


def main():
    PICTURES_FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        sync_playwright() as playwright,
    ):
        os.environ["RATING_PROCESSOR_HOME"] = str(Path(scratch, "home"))
        browser = playwright.chromium.launch(executable_path=chromium())
        page = browser.new_page(viewport={"width": WIDTH, "height": 400})
        with running_app() as address:
            page.goto(address)
            take_picture(page, "start", height=410)
            photograph_first_day(Officer(page, "en"), address)
        publish_january(Path("club"))
        with running_app("club") as address:
            page.goto(address)
            officer = Officer(page, "en")
            photograph_february(officer)
            photograph_register(officer)
            photograph_player(officer)
            photograph_season(officer)
            photograph_correction(officer)


if __name__ == "__main__":
    main()
