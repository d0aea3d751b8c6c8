"""Takes the manual's pictures, of the invented players in sample_data/:  python -m tests.make_pictures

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

SAMPLES, PICTURES = REPO_ROOT / "sample_data", REPO_ROOT / "docs" / "pictures"
WIDTH = 1150
MISSPELT = """event,type,start,white,white_rating,black,black_rating,result
Club evening,standard,2026-01-20,"Korkmz, Selim",1409,"Tekin, İlker",,1-0"""


def take(page, name, height):
    page.wait_for_load_state()
    page.mouse.move(0, 0)
    shot = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(128).save(
        PICTURES / f"{name}.png", optimize=True
    )


def january(folder):
    lists = [word for path in sorted(SAMPLES.glob("list-*")) for word in ("--list", path)]
    run_cli("init", folder, "--name", "Moda Chess Club", *lists)
    shutil.copytree(SAMPLES / "2026-01", folder / "2026-01")
    assert run_cli("publish", folder).exit_code == 0


def february(officer):
    page = officer.page
    officer.click("work_on")
    officer.add(SAMPLES / "2026-02" / "uludag.xlsx", write_file("poster.pdf", "%PDF"))
    take(page, "files", 900)
    page.get_by_role("button", name=officer.words("remove"), exact=True).first.click()
    page.get_by_text("poster.pdf was removed").wait_for()
    page.reload()
    officer.add(*(SAMPLES / "2026-02").iterdir(), write_file("evening.csv", MISSPELT))
    officer.click("questions")
    take(page, "questions", 640)
    officer.click("button.is")
    officer.sees("no_questions")
    officer.click("review")
    officer.click("view_changes")
    take(page, "review", 900)
    officer.publish("2026-02")
    take(page, "published", 728)


def a_player(officer):
    page = officer.page
    officer.click("players")
    page.get_by_label(officer.words("search")).fill("korkmaz selim")
    page.get_by_role("link", name="Korkmaz, Selim").click()
    page.wait_for_selector(".statement")
    take(page, "player", 1200)


def a_correction(officer):
    page = officer.page
    officer.click("lists")
    page.get_by_role("link", name=officer.words("correct"), exact=True).first.click()
    page.locator(".file", has_text="trakya.trf").get_by_role(
        "button", name=officer.words("remove")
    ).click()
    officer.click("see_who_moves")
    officer.sees("confirm")
    take(page, "correction", 640)


def main():
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        sync_playwright() as playwright,
    ):
        os.environ["RATING_PROCESSOR_HOME"] = str(Path(scratch, "home"))
        page = playwright.chromium.launch(executable_path=chromium()).new_page(
            viewport={"width": WIDTH, "height": 400}
        )
        with running_app() as address:
            page.goto(address)
            take(page, "start", 410)
        january(Path("club"))
        with running_app("club") as address:
            page.goto(address)
            for step in (february, a_player, a_correction):
                step(Officer(page, "en"))


if __name__ == "__main__":
    main()
