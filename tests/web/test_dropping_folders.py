"""In a real browser, the officer drops and chooses folders, slips, and undoes the slips."""

from pathlib import Path

import pytest

from tests.support import club, layouts, pages, slow
from tests.support.running import run_cli
from tests.web.conftest import running_app
from tests.web.officer import Officer

SWISS = club.swiss_event()
ROUND_ROBIN = club.round_robin_event()


def write_folder(name, contents):
    for inner_name, content in contents.items():
        path = Path(name, inner_name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name).absolute()


def drop(page, *paths):
    """Drops files and folders on the page, as the desktop does."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": data})


@slow.browser_details
@pytest.mark.parametrize("language", ["en", "tr"])
def test_folders_are_dropped_chosen_and_put_right(page, language):
    officer = Officer(page, language)
    club.rating_list().to_csv("list.csv", index=False)
    options = ["--list", "2025-12=list.csv", "--type", "standard", "--lang", language]
    assert run_cli("init", "club", *options).exit_code == 0
    Path("club/2026-01").mkdir()
    # A browser lists a folder a hundred files at a time.
    styles = {f"css/{number}.css": "" for number in range(130)}
    site_files = pages.vega_site(SWISS, club.PLAYERS) | styles
    site = write_folder("Lale Kupası", site_files)
    trf = layouts.trf(ROUND_ROBIN, club.PLAYERS[:4])
    mixed = write_folder("Dörtlü", {"a.csv": "white,black,result\nA,B,won?", "b.trf": trf})
    with running_app("club") as address:
        page.goto(address)
        officer.click("work_on")
        page.wait_for_load_state()
        drop(page, write_folder("empty", {"Thumbs.db": ""}))
        officer.sees("problem.nothing-added")
        page.wait_for_load_state()
        drop(page, site)
        officer.sees("added", names="Lale Kupası")
        officer.sees("show_members", count=len(site_files))
        page.set_input_files("input[name=folder]", site)
        officer.sees("there_already", names="Lale Kupası")
        page.set_input_files("input[name=folder]", mixed)
        officer.sees("faulty")
        officer.check_layout("folders")

        rows = page.locator(".members li")
        rows.filter(has_text="b.trf").get_by_role("button").last.click()
        officer.click("take_back")
        officer.sees("undone")
        rows.filter(has_text="a.csv").get_by_role("button").last.click()
        officer.sees("member_left_out")
        officer.check_layout("member-left-out")

        write_folder(site, {"css/new.css": ""})
        page.set_input_files("input[name=folder]", site)
        officer.sees("has_namesake", other="Lale Kupası")
        officer.check_layout("newer-folder")
        officer.click("replace_namesake")
        officer.sees("replaced", name="Lale Kupası")
        officer.click("remove")
        officer.click("removed_files", count=2)
        officer.check_layout("removed-folders")
        page.get_by_role("button", name=officer.words("restore")).last.click()
        officer.sees("restored")
        officer.publish("2026-01")
        assert officer.download_ratings() == club.reference_ratings(SWISS, ROUND_ROBIN)
